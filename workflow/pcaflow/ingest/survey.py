"""Settle every column's role from the counts of all files, or say what stops the analysis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np

from pcaflow.errors import InputError, listed, nearest, quoted
from pcaflow.ingest import notices
from pcaflow.ingest.parse import Parsed
from pcaflow.ingest.roles import (
    BY_NUMBERS,
    BY_TEXT,
    NOT_CHOSEN,
    NUMBERS,
    Column,
    Role,
    id_candidates,
)
from pcaflow.ingest.spread import Spread
from pcaflow.reading.cells import mostly_numbers
from pcaflow.settings import Settings

_FROM_CELLS = (BY_NUMBERS, BY_TEXT, NOT_CHOSEN)
# Parses one file again, given its number, the text columns, and the id (one name or none).
Reparse = Callable[[int, list[str], list[str] | None], Parsed]


@dataclass
class Survey:
    """What the whole table has decided. Each file is then selected from on its own."""

    columns: list[dict[str, Any]]  # the ledger's entries
    id: str | None
    checked: list[str]  # a gap in one of these makes a row incomplete
    as_text: list[str]
    rows_before: list[int]  # each file's, and last the total
    usable_rows: int
    active_rows: int
    notices: list[dict[str, Any]]

    def named(self, *roles: Role) -> list[str]:
        return [column["name"] for column in self.columns if column["role"] in roles]


def _refuse_other_columns(shards: Sequence[Parsed]) -> None:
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


def _positions(shard: Parsed) -> dict[str, int]:
    return {column.name: j for j, column in enumerate(shard.columns)}


def _totals(shards: Sequence[Parsed], names: list[str]) -> tuple[Any, set[str]]:
    """Each column's counts of numbers, broken numbers and words, and the columns of codes."""
    counts, coded = np.zeros((len(names), 3), dtype=np.int64), set[str]()
    for shard in shards:
        at = _positions(shard)
        counts += np.array([shard.counts[at[name]] for name in names], dtype=np.int64).reshape(
            -1, 3
        )
        coded.update(shard.columns[j].name for j in shard.coded)
    return counts, coded


def _text_columns(shards: Sequence[Parsed]) -> list[str]:
    """The columns that the whole table shows to be text. A stray cell in another is an error."""
    columns = [c for c in shards[0].columns if c.reason in _FROM_CELLS or c.role in NUMBERS]
    counts, coded = _totals(shards, [column.name for column in columns])
    as_text = []
    unchosen = {c.name for shard in shards for c in shard.columns if c.reason == NOT_CHOSEN}
    numeric = mostly_numbers(*counts.T).tolist()
    for column, is_numeric, (_, broken, words) in zip(
        columns, numeric, counts.tolist(), strict=True
    ):
        name, has_stray = column.name, broken + words > 0
        if column.reason in _FROM_CELLS and (
            not is_numeric or name in coded or (has_stray and name in unchosen)
        ):
            as_text.append(name)
        elif has_stray:
            raise _stray_cell(shards, column)
        elif column.reason == BY_TEXT:  # typed as text by its source
            as_text.append(name)
    return as_text


def _stray_cell(shards: Sequence[Parsed], column: Column) -> InputError:
    shard, (line, cell) = next(
        (shard, stray)
        for shard in shards
        if (stray := shard.strays[_positions(shard)[column.name]])
    )
    remedy = "Correct it, add it to `na_values` if it means missing, or "
    if cell.strip() == column.name:
        remedy = "It repeats the header: delete that line, or "
    elif shard.facts.get("header_line", 0) is None and line == 1:
        remedy = (
            "If this line holds the column names, set `header: true`. Otherwise correct it, or "
        )
    last = (
        "list the column under `labels` or `exclude`."
        if column.reason in _FROM_CELLS
        else f"choose another column: this one is {column.reason}."
    )
    return InputError(
        f"{shard.file}, {shard.place} {line}, column {quoted(column.name)}: {quoted(cell)} is not "
        f"a number as the column writes them. {remedy}{last}"
    )


def _misread(shard: Parsed, as_text: list[str]) -> bool:
    text = set(as_text)
    return any(
        column.name in text and column.role in NUMBERS and any(counts)
        for column, counts in zip(shard.columns, shard.counts, strict=True)
    )


def _whole_spread(shards: Sequence[Parsed], names: list[str], fill: bool) -> Spread:
    def of(shard: Parsed) -> Spread:
        at = {name: i for i, name in enumerate(shard.active)}
        return shard.spread.take([at[name] for name in names])

    return reduce(lambda total, part: total.merged(part, fill), map(of, shards))


def _check_rows(file: str, rows: int, spread: Spread, names: list[str], settings: Settings) -> None:
    if 2 * spread.usable < rows and settings.gaps != "error":
        gaps = np.where(spread.filled > 0, rows - spread.filled, 0)
        worst = [j for j in np.argsort(-gaps, kind="stable")[:5] if gaps[j]]
        blamed = ", ".join(f"{quoted(names[j])} ({gaps[j]:,} missing)" for j in worst)
        fill = ", or fill the gaps with `missing: impute` or `missing: mean`"
        raise InputError(
            f"{file}: {rows - spread.usable:,} of {rows:,} rows have a gap, so more than half "
            f"would be left out. The columns most to blame are {blamed}. Leave those out with "
            f"`exclude`{fill if settings.gaps == 'drop' else ''}."
        )
    if spread.active < 2 and not (settings.gaps == "error" and spread.usable < rows):
        raise InputError(
            f"{file} has only {spread.active} row(s) to analyse, and a PCA needs at least 2 rows. "
            "Add rows, or if the individuals are in its columns, set `variables_in: rows`."
        )


def _check_supplementary(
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


def _entry(position: int, column: Column) -> dict[str, Any]:
    entry = {
        "name": column.name,
        "position": position,
        "role": column.role,
        "reason": column.reason,
    }
    if column.role in NUMBERS:
        entry["decimal"] = column.style.decimal
        if column.style.unit:
            entry["unit"] = column.style.unit
    return entry


def survey(
    shards: list[Parsed],
    settings: Settings,
    reparse: Reparse,
    all_different: Callable[[str], bool],
    some_ids: Callable[[], list[str]],
) -> Survey:
    """`all_different` tells whether a text column could name the rows."""
    file = shards[0].file + (f" and {len(shards) - 1:,} more" if len(shards) > 1 else "")
    _refuse_other_columns(shards)
    rows_before = [0, *accumulate(shard.rows for shard in shards)]
    if not (rows := rows_before[-1]):
        raise InputError(f"{file} has no rows of data, only a header. Check the file.")
    as_text = _text_columns(shards)
    for index, shard in enumerate(shards):
        if _misread(shard, as_text):
            shards[index] = reparse(index, as_text, None)

    text = set(as_text)
    columns = {
        c.name: c._replace(role=Role.LABEL, reason=BY_TEXT) if c.name in text else c
        for c in shards[0].columns
        if c.role != Role.EXCLUDED
    }
    names = [name for name, column in columns.items() if column.role == Role.ACTIVE]
    spread = _whole_spread(shards, names, settings.gaps == "fill")
    for name, counts in zip(columns, _totals(shards, list(columns))[0].any(axis=1), strict=True):
        if not counts and columns[name].role in (Role.ACTIVE, Role.COVARIATE):
            columns[name] = columns[name]._replace(role=Role.EMPTY, reason="has no values")

    def names_rows(column: Column) -> bool:
        if column.reason == BY_TEXT:
            return all_different(column.name)
        return column.role == Role.ID or any(shard.id == column.name for shard in shards)

    chosen = next(filter(names_rows, id_candidates(list(columns.values()), settings)), None)
    id_name = None if chosen is None else chosen.name
    if chosen is not None:
        why = (
            "the first text column whose values all differ"
            if chosen.reason == BY_TEXT
            else chosen.reason
        )
        columns[chosen.name] = chosen._replace(role=Role.ID, reason=why)
    if settings.supplementary_rows and any(shard.id != id_name for shard in shards):
        named = [] if id_name is None else [id_name]
        shards[:] = [reparse(index, as_text, named) for index in range(len(shards))]
        spread = _whole_spread(shards, names, settings.gaps == "fill")
    _check_supplementary(shards, id_name, settings, some_ids)

    checked = [name for name in names if columns[name].role == Role.ACTIVE]
    if not checked:
        raise InputError(
            f"{file} has no numeric column to analyse. Its columns are {listed(columns)}. If they "
            "were split wrongly, set `separator` or `decimal`; "
            "otherwise check `columns` and `exclude`."
        )
    _check_rows(file, rows, spread, names, settings)
    # After a transform, prepare looks for constant columns instead.
    for j in np.flatnonzero((spread.low == spread.high) & (not settings.transformed)):
        reason = f"always {spread.low[j]:.15g}"
        columns[names[j]] = columns[names[j]]._replace(role=Role.CONSTANT, reason=reason)
    active = [j for j, name in enumerate(names) if columns[name].role == Role.ACTIVE]
    if not active and (settings.gaps != "error" or spread.usable == rows):
        raise InputError(
            f"{file}: every numeric column ({listed(checked)}) is constant, so there is no "
            "variance to analyse. Check the file."
        )
    found = notices.about_columns(
        [columns[names[j]] for j in active], spread.take(active), rows, settings
    )
    entries = [
        _entry(j, column if column.role == Role.EXCLUDED else columns[column.name])
        for j, column in enumerate(shards[0].columns, 1)
    ]
    return Survey(
        entries, id_name, checked, as_text, rows_before, spread.usable, spread.active, found
    )
