"""Settle every column's role from the counts of all files, or say what stops the analysis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np

from pcaflow.errors import InputError, listed, quoted
from pcaflow.ingest import kinds, notices, refusals
from pcaflow.ingest.parse import Parsed
from pcaflow.ingest.roles import NUMBERS, Column, id_candidates
from pcaflow.ingest.spread import Spread
from pcaflow.ledger import ColumnEntry, Notice, Reason, Role
from pcaflow.maths.rounding import is_constant
from pcaflow.settings import Settings

# Parses one file again, given its number, the text columns, and the id (one name or none).
Reparse = Callable[[int, list[str], list[str] | None], Parsed]


@dataclass
class Survey:
    """What the whole table has decided. Each file is then selected from on its own."""

    columns: list[ColumnEntry]
    id: str | None
    checked: list[str]  # a gap in one of these makes a row incomplete
    as_text: list[str]
    rows_before: list[int]  # each file's, and last the total
    usable_rows: int
    active_rows: int
    notices: list[Notice]
    some_ids: list[str]  # by which a sample sheet's key is found

    def named(self, *roles: Role) -> list[str]:
        return [column.name for column in self.columns if column.role in roles]

    def as_record(self) -> dict[str, Any]:
        return vars(self) | {"columns": [column.as_record() for column in self.columns]}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Survey":
        columns = [ColumnEntry.from_record(column) for column in record["columns"]]
        found = [Notice(*notice) for notice in record["notices"]]
        return cls(**{**record, "columns": columns, "notices": found})


def _whole_spread(shards: Sequence[Parsed], names: list[str], fill: bool) -> Spread:
    def of(shard: Parsed) -> Spread:
        at = {name: i for i, name in enumerate(shard.active)}
        return shard.spread.take([at[name] for name in names])

    return reduce(lambda total, part: total.merged(part, fill), map(of, shards))


def _entry(position: int, column: Column) -> ColumnEntry:
    name, role, reason, style = column
    if role in NUMBERS:
        return ColumnEntry(name, position, role, reason, style.decimal, style.unit or None)
    return ColumnEntry(name, position, role, reason)


def _with_role(columns: dict[str, Column], *roles: Role) -> list[str]:
    return [name for name, column in columns.items() if column.role in roles]


def _assign(columns: dict[str, Column], name: str, role: Role, reason: str) -> None:
    columns[name] = columns[name]._replace(role=role, reason=reason)


def _choose_id(
    columns: dict[str, Column],
    shards: list[Parsed],
    settings: Settings,
    names_rows: Callable[[str], bool],
) -> str | None:
    for name, role, reason, _ in id_candidates(list(columns.values()), settings):
        if reason == Reason.TEXT and names_rows(name):
            _assign(columns, name, Role.ID, Reason.ALL_DIFFERENT)
            return name
        if reason != Reason.TEXT and (role == Role.ID or any(shard.id == name for shard in shards)):
            _assign(columns, name, Role.ID, reason)
            return name
    return None


def survey(
    shards: list[Parsed],
    settings: Settings,
    reparse: Reparse,
    names_rows: Callable[[str], bool],
    some_ids: Callable[[], list[str]],
) -> Survey:
    """`names_rows` tells whether a text column's values differ. `shards` is updated in place."""
    file = shards[0].file + (f" and {len(shards) - 1:,} more" if len(shards) > 1 else "")
    if others := shards[0].source.other_sheets:
        file += (
            f" (its sheet {quoted(shards[0].source.sheet)}; `sheet` can choose {listed(others)})"
        )
    refusals.check_same_columns(shards)
    rows_before = [0, *accumulate(shard.rows for shard in shards)]
    rows = rows_before[-1]
    if not rows:
        raise InputError(f"{file} has no rows of data, only a header. Check the file.")

    as_text = kinds.text_columns(shards)
    for index, shard in enumerate(shards):
        if kinds.was_misread(shard, as_text):
            shards[index] = reparse(index, as_text, None)
    columns = {column.name: column for column in shards[0].columns if column.role != Role.EXCLUDED}
    for name in as_text:
        _assign(columns, name, Role.LABEL, Reason.TEXT)
    for name in kinds.empty_columns(shards, _with_role(columns, Role.ACTIVE, Role.COVARIATE)):
        _assign(columns, name, Role.EMPTY, Reason.NO_VALUES)

    id_name = _choose_id(columns, shards, settings, names_rows)
    if settings.supplementary_rows and any(shard.id != id_name for shard in shards):
        named = [] if id_name is None else [id_name]
        shards[:] = [reparse(index, as_text, named) for index in range(len(shards))]
    refusals.check_supplementary(shards, id_name, settings, some_ids)
    refusals.check_columns(file, columns)

    checked = _with_role(columns, Role.ACTIVE)
    spread = _whole_spread(shards, checked, settings.gaps == "fill")
    # A gap under `missing: error` is reported with its line, when the rows are selected.
    if settings.gaps != "error" or spread.usable == rows:
        refusals.check_rows(file, rows, spread, checked, settings)
        # After a transform, prepare looks for constant columns instead.
        if not settings.transformed:
            for j in np.flatnonzero(is_constant(spread.low, spread.high)):
                _assign(columns, checked[j], Role.CONSTANT, f"always {spread.low[j]:.15g}")
        refusals.check_columns(file, columns)

    active = [j for j, name in enumerate(checked) if columns[name].role == Role.ACTIVE]
    found = notices.about_columns(
        [columns[checked[j]] for j in active], spread.take(active), rows, settings
    )
    if mixed := kinds.partly_numeric(shards, [name for name in as_text if name != id_name]):
        found.append(Notice("mixed", names=mixed))
    entries = [
        _entry(j, column if column.role == Role.EXCLUDED else columns[column.name])
        for j, column in enumerate(shards[0].columns, 1)
    ]
    return Survey(
        entries,
        id_name,
        checked,
        as_text,
        rows_before,
        spread.usable,
        spread.active,
        found,
        some_ids()[:1000] if settings.sample_sheet else [],
    )
