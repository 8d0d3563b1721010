"""From the input to `data.parquet`, `labels.parquet`, `rows.parquet` and the ledger.

One table takes one job, `ingest`. Shards take the same stages as separate jobs.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pcaflow.artifacts import PRIVATE
from pcaflow.ingest import ledger as ledgers
from pcaflow.ingest.parse import Keep, Parsed, parse, upright
from pcaflow.ingest.roles import are_names
from pcaflow.ingest.sample_sheet import SampleSheet, without_sheet_columns
from pcaflow.ingest.select import Account, Selector
from pcaflow.ingest.survey import Survey, survey
from pcaflow.reading.opening import open_table
from pcaflow.reading.table import Table
from pcaflow.settings import Settings
from pcaflow.settings.declared import LAYOUT
from pcaflow.store import matrices, tables
from pcaflow.store.files import read_json, write_json
from pcaflow.store.matrices import Rows

_IDS_COMPARED_AT_ONCE = 4_000_000
_last_opened: dict[tuple[object, ...], Table] = {}


class _Cells(NamedTuple):
    """A parsed file: its active numbers, and every other column."""

    numbers: Path
    others: Path

    @classmethod
    def scratch(cls, folder: Path, suffix: str = "") -> "_Cells":
        return cls(*(folder / f"{name}{suffix}.partial" for name in cls._fields))

    def delete(self) -> None:
        for path in self:
            path.unlink(missing_ok=True)


def opened(path: Path, settings: Settings, keep: bool = False) -> Table:
    """Open a table. With `keep` the next call reuses it: a workbook is slow to open."""
    key = (path, path.stat().st_ctime_ns, *(getattr(settings, name) for name in LAYOUT))
    table = _last_opened.pop(key, None) or open_table(path, settings)
    if keep:
        _last_opened.clear()
        _last_opened[key] = table
    return table


def _parse(
    path: Path,
    cells: _Cells,
    settings: Settings,
    as_text: Sequence[str] = (),
    id_name: Sequence[str] | None = None,
) -> Parsed:
    @contextmanager
    def spool(names: list[str]) -> Iterator[Keep]:
        with (
            matrices.writer(cells.numbers, names, stands_for=Path("data.parquet")) as add_numbers,
            tables.writer(cells.others) as add_others,
        ):

            def keep(rows: Rows, others: pl.DataFrame) -> None:
                add_numbers(rows)
                add_others(others)

            yield keep

    table = opened(path, settings)
    table, settings = upright(table, without_sheet_columns(settings, table))
    return parse(table, settings, spool, as_text, id_name)


def _all_different(column: pl.LazyFrame, rows: int) -> bool:
    filled = column.filter(pl.first() != "")
    if filled.head(10_000).collect().is_duplicated().any():
        return False
    # Comparing a share of the hashes at a time keeps memory flat.
    shares, distinct, count = -(-rows // _IDS_COMPARED_AT_ONCE), 0, 0
    for share in range(shares):
        hashes = filled.select(pl.first().hash()).filter(pl.first() % shares == share).collect()
        distinct, count = distinct + hashes.n_unique(), count + len(hashes)
    return are_names(distinct, count, rows)


def _survey(
    shards: list[Parsed], cells: list[_Cells], scratch: Callable[[int], _Cells], settings: Settings
) -> Survey:
    def reparse(index: int, as_text: list[str], id_name: list[str] | None) -> Parsed:
        cells[index] = scratch(index)
        return _parse(Path(shards[index].file), cells[index], settings, as_text, id_name)

    def names_rows(name: str) -> bool:
        keys = [str([column.name for column in shard.columns].index(name)) for shard in shards]
        stored = [
            (key, own.others)
            for key, own, shard in zip(keys, cells, shards, strict=True)
            if shard.rows
        ]
        if not all(key in tables.column_names(path) for key, path in stored):
            return False
        parts = [tables.scan(path).select(cell=pl.col(key).cast(pl.String)) for key, path in stored]
        return _all_different(pl.concat(parts), sum(shard.rows for shard in shards))

    def some_ids() -> list[str]:
        first = next(own for own, shard in zip(cells, shards, strict=True) if shard.rows)
        return matrices.corner(first.numbers, 10_000, []).ids.to_list()

    return survey(shards, settings, reparse, names_rows, some_ids)


def _sheet(decided: Survey, settings: Settings) -> SampleSheet | None:
    if settings.sample_sheet is None:
        return None
    taken = [column["name"] for column in decided.columns if column["role"] != "excluded"]
    return SampleSheet(Path(settings.sample_sheet), settings, decided.id, decided.some_ids, taken)


def _select(selector: Selector, cells: _Cells, outputs: dict[str, Path], may_move: bool) -> Account:
    moved = may_move and selector.keeps_all
    size = (
        tables.ROWS_PER_GROUP if moved else matrices.block_rows(len(matrices.names(cells.numbers)))
    )
    numbers = (
        repeat(None) if moved else (rows.values for rows in matrices.blocks(cells.numbers, size))
    )
    with ExitStack() as stack:
        add = {
            name: stack.enter_context(tables.writer(path))
            for name, path in outputs.items()
            if name != "data"
        }
        if not moved:
            add_data = stack.enter_context(matrices.writer(outputs["data"], selector.names))
        for selection in selector.select(
            zip(numbers, tables.frames(cells.others, size), strict=False)
        ):
            for name, append in add.items():
                append(getattr(selection, name))
            if selection.data is not None:
                add_data(selection.data)
    if moved:
        matrices.rename(cells.numbers, outputs["data"])
    return selector.account


def ingest(table: Path, ingest: Path, settings: Settings, **outputs: Path) -> None:
    cells = _Cells.scratch(ingest.parent / PRIVATE)
    try:
        shards = [_parse(table, cells, settings)]
        decided = _survey(shards, [cells], lambda _: cells, settings)
        joined = _sheet(decided, settings)
        account = _select(Selector(decided, 0, shards[0], settings, joined), cells, outputs, True)
        write_json(ingest, ledgers.build(decided, shards, [account], joined))
    finally:
        cells.delete()


def parse_shard(table: Path, numbers: Path, others: Path, counts: Path, settings: Settings) -> None:
    write_json(counts, _parse(table, _Cells(numbers, others), settings).as_record())


def survey_shards(
    counts: list[Path], numbers: list[Path], others: list[Path], survey: Path, settings: Settings
) -> None:
    def scratch(index: int) -> _Cells:
        return _Cells.scratch(survey.parent, f"-{index}")

    shards = [Parsed.from_record(read_json(path)) for path in counts]
    cells = list(map(_Cells, numbers, others))
    try:
        decided = _survey(shards, cells, scratch, settings)
    finally:
        again = [index for index, own in enumerate(cells) if own == scratch(index)]
        for index in again:
            cells[index].delete()
    files = [shard.file for shard in shards]
    write_json(survey, {"survey": vars(decided), "files": files, "parsed_again": again})


def ingest_shard(
    survey: Path,
    counts: Path,
    numbers: Path,
    others: Path,
    account: Path,
    settings: Settings,
    **outputs: Path,
) -> None:
    record, parsed = read_json(survey), Parsed.from_record(read_json(counts))
    decided, index = Survey(**record["survey"]), record["files"].index(parsed.file)
    cells = _Cells(numbers, others)
    scratch = _Cells.scratch(account.parent, f"-{index}")
    try:
        if index in record["parsed_again"]:  # the whole table overturned what this file suggested
            cells, id_name = scratch, [] if decided.id is None else [decided.id]
            parsed = _parse(Path(parsed.file), cells, settings, decided.as_text, id_name)
        selector = Selector(decided, index, parsed, settings, _sheet(decided, settings))
        write_json(account, vars(_select(selector, cells, outputs, False)))
    finally:
        scratch.delete()


def ledger(
    survey: Path,
    counts: list[Path],
    accounts: list[Path],
    ingest: Path,
    settings: Settings,
) -> None:
    decided = Survey(**read_json(survey)["survey"])
    shards = [Parsed.from_record(read_json(path)) for path in counts]
    merged = [Account(**read_json(path)) for path in accounts]
    write_json(ingest, ledgers.build(decided, shards, merged, _sheet(decided, settings)))
