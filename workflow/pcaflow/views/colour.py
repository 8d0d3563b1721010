"""The column that colours the rows."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pcaflow.arrays import Indices, Vector
from pcaflow.errors import InputError, nearest, quoted
from pcaflow.figures.data import PALETTE, Colouring
from pcaflow.store import tables
from pcaflow.views.run import Run
from pcaflow.words import Words
from pcaflow.words.shorten import shortened


@dataclass(frozen=True)
class Colour:
    name: str
    artifact: str
    column: int
    groups: list[str] | None  # None for a number
    other: str | None = None  # the name for all further groups, when there are too many

    @property
    def legend(self) -> list[str] | None:
        return self.groups and shortened(self.groups) + ([self.other] if self.other else [])

    def values(self, cells: pl.Series) -> Vector | Indices:
        if self.groups is None:
            return cells.cast(pl.Float64, strict=False).to_numpy()
        numbers = cells.cast(pl.Enum(self.groups), strict=False).to_physical().cast(pl.Int64)
        return np.where(
            cells.is_null().to_numpy(), -1, numbers.fill_null(len(self.groups)).to_numpy()
        )

    def of_rows(self, run: Run, rows: Indices) -> Colouring:
        cells = tables.cells(run.take(self.artifact, rows, [self.column]), 0)
        return Colouring(self.name, self.legend, self.values(cells))


def first_grouping(run: Run) -> str | None:
    """The first label with 2 to 12 groups, of which some hold more than one row."""
    fitting = (
        name
        for name, groups in run.groups.items()
        if 2 <= len(groups) <= min(len(PALETTE), run.rows - 1)
    )
    return next(fitting, None)


def colour_of(run: Run, name: str | None, words: Words) -> Colour | None:
    if name is None or (name == "none" and name not in run.colourable):
        return None
    if name not in run.colourable:
        raise InputError(
            f"The setting `color_by` names {quoted(name)}, but no column in the analysis has that "
            f"name. {nearest(name, filter(None, run.colourable))}"
        )
    for artifact in (run.analysed, "data", "labels"):
        names = tables.column_names(run[artifact])
        if name in names[1:] or artifact == "labels":
            break
    column = 0 if name == run.ledger["id"] else names.index(name)
    start = tables.collect(
        run[artifact], lambda table: table.select(cell=pl.nth(column)).drop_nulls().head(100_000)
    )
    cells = start.to_series()
    if cells.dtype != pl.String:
        return Colour(name, artifact, column, None)
    as_numbers = cells.cast(pl.Float64, strict=False)
    groups = run.groups.get(name) or cells.unique().sort().to_list()
    if len(groups) > len(PALETTE):
        if not as_numbers.has_nulls():
            return Colour(name, artifact, column, None)
        commonest = cells.value_counts().sort("count", "cell", descending=[True, False])["cell"]
        return Colour(name, artifact, column, sorted(commonest[: len(PALETTE) - 1]), words("other"))
    if not groups:
        return None
    numeric = not pl.Series(groups).cast(pl.Float64, strict=False).has_nulls()
    return Colour(name, artifact, column, sorted(groups, key=float) if numeric else groups)


def chosen_colour(run: Run, words: Words) -> Colour | None:
    return colour_of(run, run.settings.color_by or first_grouping(run), words)
