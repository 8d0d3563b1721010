"""The first pass over one file: typed cells out, and the counts that decide every role."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from pcaflow.arrays import Vector
from pcaflow.ingest.orientation import has_variables_in_rows
from pcaflow.ingest.roles import (
    NUMBERS,
    Column,
    could_name_rows,
    id_candidates,
    plan_columns,
)
from pcaflow.ingest.set_aside import likely_set_aside
from pcaflow.ingest.spread import Spread, ends
from pcaflow.ingest.transposed import Transposed
from pcaflow.judgements.other_rows import data_blocks, rereading
from pcaflow.ledger import InputFile, Reason, Role
from pcaflow.reading.cells import Format
from pcaflow.reading.na_values import NaValues
from pcaflow.reading.pivoted import pivoted
from pcaflow.reading.table import Block, Reading, Table
from pcaflow.settings import Settings
from pcaflow.store.memory import Rows

# Takes a block's active numbers, and its `line` with every other column under its position.
Keep = Callable[[Rows, pl.DataFrame], None]
# Opens a place for the cells, given the names of the active columns.
Spool = Callable[[list[str]], AbstractContextManager[Keep]]

_FORMAT_REVISIONS = 3


class Imposed(NamedTuple):
    """What the whole table has decided, where one file's first rows suggested otherwise."""

    as_text: Sequence[str] = ()
    aside: Mapping[str, Role] | None = None  # numeric columns, with the roles that they get instead
    id_name: Sequence[str] | None = None  # one name, or none


@dataclass
class Parsed:
    """All that is known of one file, but for its cells."""

    source: InputFile
    columns: list[Column]  # before any is set aside
    aside: Mapping[str, Role]
    counts: list[list[int]]  # for each column: numbers, broken numbers, words
    coded: list[int]
    strays: list[list[tuple[int, str]]]  # each column's first cells that are not numbers
    low: Vector  # of each column, in all rows
    high: Vector
    spread: Spread  # of the active columns
    id: str | None  # the column that named the rows in this pass
    supplementary_found: list[str]

    @property
    def file(self) -> str:
        return self.source.file

    @property
    def rows(self) -> int:
        return self.source.rows

    @cached_property
    def active(self) -> list[str]:
        return _active(self.columns, self.aside)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {column.name: j for j, column in enumerate(self.columns)}

    def as_record(self) -> dict[str, Any]:
        spread = {key: np.asarray(value).tolist() for key, value in vars(self.spread).items()}
        record = {field.name: getattr(self, field.name) for field in fields(self)}
        ranges = {"low": self.low.tolist(), "high": self.high.tolist()}
        return record | ranges | {"source": self.source.as_record(), "spread": spread}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Parsed":
        parts: dict[str, Any] = {
            k: np.array(v) if isinstance(v, list) else v for k, v in record["spread"].items()
        }
        typed = {
            "source": InputFile.from_record(record["source"]),
            "columns": [
                Column(name, Role(role), why, Format(*style))
                for name, role, why, style in record["columns"]
            ],
            "low": np.array(record["low"]),
            "high": np.array(record["high"]),
            "spread": Spread(**parts),
        }
        return cls(**{**record, **typed})


def _active(columns: list[Column], aside: Collection[str]) -> list[str]:
    return [c.name for c in columns if c.role == Role.ACTIVE and c.name not in aside]


def upright(table: Table, settings: Settings) -> tuple[Table, Settings]:
    """The table with a row for each individual, and the settings as they apply to that."""
    if not has_variables_in_rows(table, settings):
        return pivoted(table, settings), settings
    turned = Transposed(table.with_variables_in_rows(), settings)
    return turned, turned.settings


def row_names(cells: pl.Series | None, lines: Any, before: int, place: str) -> pl.Series:
    """Ids as typed, or with no id column each row's position among the data rows."""
    if cells is None:
        return pl.int_range(before + 1, before + len(lines) + 1, eager=True).cast(pl.String)
    named = (cells != "").fill_null(False)
    if named.all():
        return cells
    return cells.zip_with(named, f"{place} " + pl.Series(lines).cast(pl.String))


def likely_id(
    block: Block, texts: list[int], columns: list[Column], settings: Settings
) -> int | None:
    """The id as far as the first block shows. The whole table has the last word."""
    cells = {columns[j].name: (j, text) for j, text in zip(texts, block.texts, strict=True)}
    for column in id_candidates(columns, settings):
        j, text = cells[column.name]
        if could_name_rows(text) if column.reason == Reason.TEXT else (text != "").any():
            return j
    return None


def _one_pass(
    table: Table,
    columns: list[Column],
    settings: Settings,
    keep: Keep,
    aside: Mapping[str, Role],
    id_name: Collection[str] | None,
) -> tuple[Parsed, Reading]:
    numbers = {j: column.style for j, column in enumerate(columns) if column.role in NUMBERS}
    texts = [j for j, column in enumerate(columns) if column.role in (Role.ID, Role.LABEL)]
    doubtful = {j for j in texts if columns[j].reason == Reason.TEXT}
    labels = [name for name, role in aside.items() if role == Role.LABEL]
    reading = Reading(numbers, texts, NaValues(settings.na_values, table.names, labels), doubtful)
    is_active = [columns[j].role == Role.ACTIVE and columns[j].name not in aside for j in numbers]
    active = np.flatnonzero(is_active).tolist()
    beside = {i: j for i, j in enumerate(numbers) if not is_active[i]}
    low, high = np.full(len(numbers), np.inf), np.full(len(numbers), -np.inf)
    fill, rows, found = settings.gaps == "fill", 0, set[str]()
    spread = Spread.of(np.empty((0, len(active))), None, fill)
    id_at = next((j for j in texts if columns[j].name in (id_name or ())), None)

    for block in data_blocks(table, reading, settings):
        if id_name is None and not rows:
            id_at = likely_id(block, texts, columns, settings)
        side = {str(j): cells for j, cells in zip(texts, block.texts, strict=True)}
        ids = row_names(side.get(str(id_at)), block.lines, rows, table.place)
        for i, j in beside.items():
            side[str(j)] = pl.Series(block.numbers[:, i], nan_to_null=True)
            reading.counts[j][0] += int(side[str(j)].count())
        values = block.numbers[:, active] if beside else block.numbers
        supplementary = None
        if settings.supplementary_rows:
            supplementary = ids.is_in(list(settings.supplementary_rows)).to_numpy()
            found.update(ids.filter(supplementary))
        here = Spread.of(values, supplementary, fill)
        spread = spread.merged(here, fill)
        # Where every row is active, the spread already has those columns' ranges.
        measured = list(beside) if here.active == len(values) else slice(None)
        for at, (least, most) in (
            (active, (here.low, here.high)),
            (measured, ends(block.numbers[:, measured])),
        ):
            low[at], high[at] = np.minimum(low[at], least), np.maximum(high[at], most)
        rows += len(ids)
        keep(Rows(ids, values), pl.DataFrame({"line": block.lines, **side}))

    positions = list(numbers)
    for i, filled in zip(active, spread.filled.tolist(), strict=True):
        reading.counts[positions[i]][0] += filled
    source = replace(
        reading.described(table),
        rows=rows,
        blank_lines=table.blank_lines,
        skipped_lines=table.skipped,
    )
    every, ranges = range(len(columns)), np.full((2, len(columns)), [[np.inf], [-np.inf]])
    ranges[:, positions] = low, high
    parsed = Parsed(
        source,
        columns,
        aside,
        [reading.counts[j] for j in every],
        sorted(reading.coded),
        [reading.strays.get(j, []) for j in every],
        ranges[0],
        ranges[1],
        spread,
        None if id_at is None else columns[id_at].name,
        sorted(found),
    )
    return parsed, reading


@rereading
def parse(table: Table, settings: Settings, spool: Spool, imposed: Imposed) -> Parsed:
    """Read the table into `spool`: again, if cells beyond the sample change a column's format."""
    more: dict[int, list[str]] = {}
    as_text, aside, id_name = imposed
    columns = plan_columns(table, settings, more, as_text)
    if aside is None:
        aside = likely_set_aside(table, columns, settings)
    for _ in range(_FORMAT_REVISIONS):
        with spool(_active(columns, aside)) as keep:
            parsed, reading = _one_pass(table, columns, settings, keep, aside, id_name)
        if more:
            settled_by = {table.names[j]: list(cells) for j, cells in more.items()}
            parsed.source = replace(parsed.source, formats_settled_by=settled_by)
        strays = {j: cells for j, cells in reading.strays.items() if j in reading.numbers}
        if not strays:
            return parsed
        for j, cells in strays.items():
            more[j] = more.get(j, []) + [cell for _, cell in cells]
        revised = plan_columns(table, settings, more, as_text)
        if all(_marks(revised[j]) == _marks(columns[j]) for j in strays):
            return parsed
        columns = [
            new._replace(role=old.role, reason=old.reason)
            for old, new in zip(columns, revised, strict=True)
        ]
    return parsed


def _marks(column: Column) -> tuple[str, str, str]:
    return column.style.decimal, column.style.thousands, column.style.unit
