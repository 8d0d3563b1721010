"""A Parquet file, with what pandas and partitioned folders say about its columns."""

import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from pcaflow import capacity, process
from pcaflow.errors import InputError, one_line
from pcaflow.ledger import Notice
from pcaflow.reading.typed import Frames
from pcaflow.settings import Settings

_CELLS_PER_BLOCK = 2**20
# What polars calls an INTERVAL, whose values it then fails to read.
_INTERVAL = pl.Struct({"months": pl.Int32, "days": pl.Int32, "nanoseconds": pl.Duration("ns")})
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is a damaged Parquet file. Copy or save it again.")


@contextmanager
def _faults_worded(path: Path) -> Iterator[None]:
    try:
        yield
    except pl.exceptions.DuplicateError as fault:
        raise InputError(f"{path}: {one_line(str(fault), 200)}. Rename one.") from None
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as fault:
        for switch, column in process.PARQUET_SWITCHES.items():
            if switch in str(fault):
                raise InputError(
                    f"{path} has {column}, which polars reads only with {switch}=1 in the "
                    "environment. Set that, or save the column as text."
                ) from None
        if "precision must be" in str(fault):
            raise InputError(
                f"{path} has decimals of more than 38 digits. Save them as floating-point numbers."
            ) from None
        raise _damaged(path) from None


@contextmanager
def _panics_unprinted() -> Iterator[None]:
    """polars prints a Rust traceback for some damaged files, straight to the error stream."""
    # In a job's thread, this would hide what the other jobs have to say.
    if threading.current_thread() is not threading.main_thread() or sys.stderr is None:
        yield
        return
    stream = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(stream, 2)
        os.close(stream)


def _labels_of_pandas(metadata: dict[str, str]) -> set[str]:
    """The index levels and categories, which are no measurements even when they are numbers."""
    try:
        about = json.loads(metadata["pandas"])
        return {level for level in about["index_columns"] if isinstance(level, str)} | {
            column["field_name"]
            for column in about["columns"]
            if column["pandas_type"] == "categorical"
        }
    except (KeyError, TypeError, ValueError):  # not written by pandas
        return set()


def _partitions(path: Path) -> dict[str, str | None]:
    """The columns that a partitioned folder keeps in its names: `site=north/part-0.parquet`."""
    folders = takewhile(re.compile("[^=]+=").match, reversed(path.absolute().parent.parts))
    pairs = (folder.split("=", 1) for folder in reversed(list(folders)))
    return {
        unquote(key): None if value == _NO_PARTITION else unquote(value) for key, value in pairs
    }


def open_parquet(path: Path, settings: Settings) -> Frames:
    with _panics_unprinted(), _faults_worded(path):
        table = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        stored = table.collect_schema()
        capacity.check_columns(str(path), len(stored))
        rows = table.select(pl.len()).collect().item()
        intervals = [name for name, dtype in stored.items() if dtype == _INTERVAL]
        table = table.drop(pl.selectors.by_name(intervals))
        added = {key: value for key, value in _partitions(path).items() if key not in stored}
        table = table.with_columns(pl.lit(v, pl.String).alias(key) for key, v in added.items())
        head = table.head(1000).collect()
        with path.open("rb") as file:
            labels = _labels_of_pandas(pl.read_parquet_metadata(file)) | added.keys()

    def frames() -> Iterator[pl.DataFrame]:
        size, read = max(_CELLS_PER_BLOCK // max(head.width, 1), 512), 0
        with _faults_worded(path):
            for frame in table.collect_batches(chunk_size=size) if rows > head.height else [head]:
                read += frame.height
                yield frame
        if read != rows:  # when one of its threads fails, polars ends the batches without a word
            raise _damaged(path)

    notices = [Notice("unreadable_columns", names=intervals)] if intervals else None
    return Frames(str(path), head, frames, rows, settings, labels, notices)
