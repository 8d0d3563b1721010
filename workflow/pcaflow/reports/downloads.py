"""The table behind each figure of the page, for its CSV button."""

from typing import Any, NamedTuple

import polars as pl

from pcaflow import files
from pcaflow.figures.view import View
from pcaflow.files import StoredFile
from pcaflow.reports.explorer import rounded
from pcaflow.results import Results
from pcaflow.store import matrices, tables
from pcaflow.store.memory import frame_of

_MATRIX_ROWS, _MATRIX_COLUMNS, _LONG_ROWS, _LONGEST_TEXT = 200, 60, 3000, 200
# These have a column for each variable.
_WIDE = (
    files.DATA,
    files.PREPARED,
    files.CENTERED,
    files.STANDARDIZED,
    files.NORMALIZED,
    files.CORRELATION,
)


class Download(NamedTuple):
    header: list[str]
    columns: list[list[Any]]
    whole: bool


def _of(frame: pl.DataFrame, whole: bool) -> Download:
    def cells(column: pl.Series) -> list[Any]:
        if column.dtype == pl.Float64:
            return rounded(column.to_numpy(), 12)
        return (column.str.head(_LONGEST_TEXT) if column.dtype == pl.String else column).to_list()

    return Download(frame.columns, [cells(column) for column in frame.get_columns()], whole)


def _corner(results: Results, file: StoredFile) -> Download:
    names = matrices.names(results[file])
    shown = names[:_MATRIX_COLUMNS]
    ids, values = matrices.corner(results[file], _MATRIX_ROWS + 1, range(len(shown)))
    first = tables.unused_name("id" if file.by_row else "variable", shown)
    frame = frame_of(ids, values, shown, first)
    return _of(frame.head(_MATRIX_ROWS), len(ids) <= _MATRIX_ROWS and shown == names)


def download(view: View, file: StoredFile) -> Download:
    results = view.results
    if file in _WIDE:
        return _corner(results, file)
    if file.by_row:
        return _of(results.take(file, view.rows), len(view.rows) == results.rows)
    start = results.query(file, lambda table: table.head(_LONG_ROWS + 1))
    return _of(start.head(_LONG_ROWS), len(start) <= _LONG_ROWS)
