"""Matrix files: a text column of row names, then one Float64 column per variable."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from pcaflow.arrays import Blocks, Matrix, Weights
from pcaflow.store import tables
from pcaflow.store.tables import Facts, Source

_REMEMBERED_CELLS = 2**25
_REMEMBERED_CELLS_OF_A_TALL_FILE = 2**21


class Rows(NamedTuple):
    ids: pl.Series
    values: Matrix  # NaN where the file has null


class _Remembered(NamedTuple):
    identity: tuple[int, int]
    names: list[str]
    blocks: list[Rows]
    cells: int


# The matrices that this process stored last. Opening a file costs time for each column,
# and the next step of a wide table would spend most of its time on that.
_recent: dict[Path, _Remembered] = {}
_recent_lock = threading.Lock()


def _identity(path: Path) -> tuple[int, int]:
    # Not the time of change: Snakemake touches every output when its job ends.
    status = path.stat()
    return status.st_ino, status.st_size


def _remember(path: Path, names: list[str], blocks: list[Rows], cells: int) -> None:
    with _recent_lock:
        _recent[path] = _Remembered(_identity(path), names, blocks, cells)
        while (
            len(_recent) > 3 or sum(entry.cells for entry in _recent.values()) > _REMEMBERED_CELLS
        ):
            del _recent[next(iter(_recent))]


def _recalled(source: Source) -> _Remembered | None:
    files = tables.parts(source)
    entry = _recent.get(files[0]) if len(files) == 1 else None
    return entry if entry and files[0].exists() and entry.identity == _identity(files[0]) else None


def rename(old: Path, new: Path) -> None:
    old.replace(new)
    with _recent_lock:
        _recent.pop(new, None)
        if old in _recent:
            _recent[new] = _recent.pop(old)


def block_rows(columns: int) -> int:
    """Small enough for the processor's cache, and long enough to repay each column's cost."""
    columns = max(columns, 8)
    return max(2**19 // columns, min(2048, 2**22 // columns), 512)


def frame_of(ids: pl.Series, values: Matrix, names: Sequence[str], first: str) -> pl.DataFrame:
    cells, count = np.ravel(values, order="F"), len(ids)
    # Slices of one long column share its memory, and cost half as much as a frame from NumPy.
    flat = pl.Series(cells, nan_to_null=bool(np.isnan(cells.min(initial=0))))
    columns = (flat.slice(j * count, count).alias(name) for j, name in enumerate(names))
    return pl.DataFrame([ids.alias(first), *columns])


def rows_of(frame: pl.DataFrame) -> Rows:
    frame = frame.clone()
    ids = frame.drop_in_place(frame.to_series(0).name)
    values = frame.to_numpy() if frame.width else np.empty((len(ids), 0))
    return Rows(ids, np.asarray(values, dtype=np.float64))


@contextmanager
def writer(
    path: Path,
    names: Sequence[str],
    first: str = "id",
    facts: Facts | None = None,
    stands_for: Path | None = None,
) -> Iterator[Callable[[Rows], None]]:
    """Give a function that appends rows. `stands_for` is the name that the file may take later."""
    first = tables.unused_name(first, names)
    kept: list[Rows] = []
    cells = 0
    with _recent_lock:
        _recent.pop(path, None)

    def append(rows: Rows) -> None:
        nonlocal cells
        append_frame(frame_of(*rows, names, first))
        cells += rows.values.size
        kept.append(rows)
        if cells > (_REMEMBERED_CELLS if len(names) >= 500 else _REMEMBERED_CELLS_OF_A_TALL_FILE):
            kept.clear()

    facts = {**tables.described(stands_for or path), **(facts or {})}
    with tables.writer(path, facts, block_rows(len(names))) as append_frame:
        yield append
    if kept:
        _remember(path, list(names), kept, cells)


def write(
    path: Path,
    names: Sequence[str],
    blocks: Iterable[Rows],
    first: str = "id",
    facts: Facts | None = None,
) -> None:
    with writer(path, names, first, facts) as append:
        for rows in blocks:
            append(rows)


def names(source: Source) -> list[str]:
    entry = _recalled(source)
    return entry.names if entry else tables.column_names(source)[1:]


def _joined(blocks: Sequence[Rows]) -> Rows:
    if len(blocks) == 1:
        return blocks[0]
    values = np.concatenate([rows.values.T for rows in blocks], axis=1).T
    return Rows(pl.concat([rows.ids for rows in blocks]), values)


def _recut(blocks: list[Rows], size: int) -> Iterator[Rows]:
    """The very blocks that reading the file would give, so that sums round the same way."""
    pending: list[Rows] = []
    room, given = size, False
    for ids, values in blocks:
        while len(ids):
            pending.append(Rows(ids[:room], values[:room]))
            ids, values, room = ids[room:], values[room:], room - len(pending[-1].ids)
            if not room:
                yield _joined(pending)
                pending, room, given = [], size, True
    if pending or not given:
        yield _joined(pending or blocks[:1])


def blocks(source: Source, size: int | None = None) -> Iterator[Rows]:
    """The matrix in blocks of rows. They may be shared, so leave them unchanged."""
    size = size or block_rows(len(names(source)))
    if entry := _recalled(source):
        return (Rows(ids, np.asfortranarray(x)) for ids, x in _recut(entry.blocks, size))
    return map(rows_of, tables.frames(source, size))


def read(source: Source) -> Rows:
    entry = _recalled(source)
    return _joined(entry.blocks) if entry else rows_of(tables.read(source))


def corner(source: Source, rows: int, columns: Sequence[int]) -> Rows:
    """The first rows of some columns, counted from 0 after the row names."""
    if entry := _recalled(source):
        ids, values = next(_recut(entry.blocks, rows))
        return Rows(ids, values[:, list(columns)])
    chosen = pl.nth(0, *(column + 1 for column in columns))
    return rows_of(tables.collect(source, lambda table: table.head(rows).select(chosen)))


def weights_in_blocks(weights: Source, size: int) -> Iterator[Weights]:
    if not weights:
        return repeat(None)
    return (frame.to_series().to_numpy() for frame in tables.frames(weights, size, [1]))


def weighted_blocks(source: Source, weights: Source) -> Iterator[tuple[Rows, Weights]]:
    size = block_rows(len(names(source)))
    return zip(blocks(source, size), weights_in_blocks(weights, size), strict=False)


def walkable(source: Source, weights: Source) -> Blocks:
    return lambda: ((rows.values, w) for rows, w in weighted_blocks(source, weights))
