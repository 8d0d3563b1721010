"""Faults that show before any job starts, and so before anything stored is replaced."""

from pathlib import Path

from pcaflow import limits
from pcaflow.artifacts import stored_parts
from pcaflow.errors import InputError, nearest, quoted
from pcaflow.ingest import sample_sheet
from pcaflow.ingest.roles import Role, plan_columns
from pcaflow.maths.retention import chosen_axes
from pcaflow.results import Results, read_pairs
from pcaflow.settings import Settings
from pcaflow.steps.ingest import opened
from pcaflow.steps.method import plane_pairs

_MATRICES = ("data", "centered", "standardized", "normalized")


def check_colour(settings: Settings, known: list[str]) -> None:
    if settings.color_by not in (None, "none", *known):
        raise InputError(
            f"The setting `color_by` names {quoted(settings.color_by)}, but no column in the "
            f"analysis has that name. {nearest(settings.color_by, filter(None, known))}"
        )


def check_input(files: list[str], settings: Settings) -> None:
    """The settings against the first table's header, and the room that its steps will need."""
    first = Path(files[0])
    table = opened(first, settings, keep=True)
    numeric = len(table.names)
    if settings.variables_in == "columns":
        columns = plan_columns(table, sample_sheet.without_sheet_columns(settings, table), {}, ())
        known = [column.name for column in columns if column.role != Role.EXCLUDED]
        check_colour(settings, known + sample_sheet.column_names(settings))
        numeric = sum(column.role == Role.ACTIVE for column in columns)
    tables = (
        sum(Path(file).stat().st_size for file in files if Path(file).exists())
        / first.stat().st_size
    )
    copies = 1 if settings.top_variables else len(_MATRICES) + (settings.components == "all")
    copies += settings.prepared + (len(files) > 1)
    folder = Path(settings.output)
    replaced = sum(part.stat().st_size for name in _MATRICES for part in stored_parts(folder, name))
    limits.check_disk(folder, 8 * table.estimated_rows() * numeric * tables * copies - replaced)


def check_against_ledger(ledger: Path, settings: Settings) -> None:
    if settings.color_by is not None:
        check_colour(settings, Results({"ingest": ledger}).colourable)


def check_against_fit(eigenpairs: Path, settings: Settings) -> None:
    plane_pairs(eigenpairs, settings.axes)
    if isinstance(settings.components, int):
        chosen_axes(read_pairs(eigenpairs, 1), settings.components, None)
