"""Tables that were read right, and still cannot be analysed."""

from collections.abc import Callable, Sequence

import numpy as np

from pcaflow.errors import InputError, listed, nearest, quoted
from pcaflow.ingest.parse import Parsed
from pcaflow.ingest.roles import Column
from pcaflow.ingest.spread import Spread
from pcaflow.ledger import Role
from pcaflow.settings import Settings


def check_same_columns(shards: Sequence[Parsed]) -> None:
    def names(shard: Parsed) -> list[str]:
        return [column.name for column in shard.columns if column.role != Role.EXCLUDED]

    first, expected = shards[0], set(names(shards[0]))
    for shard in shards[1:]:
        if differing := expected ^ set(names(shard)):
            name = next(name for name in names(first) + names(shard) if name in differing)
            has, lacks = (first, shard) if name in expected else (shard, first)
            raise InputError(
                f"{lacks.file} has no column {quoted(name)}, which {has.file} has. Tables that are "
                "read as one need the same columns, in any order. Add or rename it."
            )


def check_rows(file: str, rows: int, spread: Spread, names: list[str], settings: Settings) -> None:
    if 2 * spread.usable < rows:
        gaps = rows - spread.filled
        worst = [j for j in np.argsort(-gaps, kind="stable")[:5] if gaps[j]]
        blamed = ", ".join(f"{quoted(names[j])} ({gaps[j]:,} missing)" for j in worst)
        fill = ", or fill the gaps with `missing: impute` or `missing: mean`"
        raise InputError(
            f"{file}: {rows - spread.usable:,} of {rows:,} rows have a gap, so more than half "
            f"would be left out. The columns most to blame are {blamed}. Leave those out with "
            f"`exclude`{fill if settings.gaps == 'drop' else ''}."
        )
    if spread.active < 2:
        raise InputError(
            f"{file} has only {spread.active} row(s) to analyse, and a PCA needs at least 2 rows. "
            "Add rows, or if the individuals are in its columns, set `variables_in: rows`."
        )


def check_supplementary(
    shards: Sequence[Parsed], id_name: str | None, settings: Settings, ids: Callable[[], list[str]]
) -> None:
    if settings.supplementary_rows and id_name is None and len(shards) > 1:
        raise InputError(
            "`supplementary_rows` needs an id column when the input has shards. Set `id`."
        )
    found = {name for shard in shards for name in shard.supplementary_found}
    for name in settings.supplementary_rows:
        if name not in found:
            raise InputError(
                f"The setting `supplementary_rows` names {quoted(name)}, but no row of "
                f"{shards[0].file} has that id. {nearest(name, ids())}"
            )


def check_columns(file: str, columns: dict[str, Column]) -> None:
    roles = [column.role for column in columns.values()]
    if Role.ACTIVE in roles:
        return
    if constant := [name for name, column in columns.items() if column.role == Role.CONSTANT]:
        raise InputError(
            f"{file}: every numeric column ({listed(constant)}) is constant, so there is no "
            "variance to analyse. Check the file."
        )
    raise InputError(
        f"{file} has no numeric column to analyse. Its columns are {listed(columns)}. If they were "
        "split wrongly, set `separator` or `decimal`; otherwise check `columns` and `exclude`."
    )
