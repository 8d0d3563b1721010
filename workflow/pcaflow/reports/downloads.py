"""The table behind each figure of the page, for its CSV button."""

from typing import Any, NamedTuple

import polars as pl

from pcaflow.arrays import Indices
from pcaflow.store import matrices, tables
from pcaflow.views.explorer import rounded
from pcaflow.views.run import Run

_MATRIX_ROWS, _MATRIX_COLUMNS, _LONG_ROWS, _LONGEST_TEXT = 200, 60, 3000, 200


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


def _start(run: Run, artifact: str) -> Download:
    start = tables.collect(run[artifact], lambda table: table.head(_LONG_ROWS + 1))
    return _of(start.head(_LONG_ROWS), len(start) <= _LONG_ROWS)


def _corner(run: Run, artifact: str) -> Download:
    names = matrices.names(run[artifact])
    shown = names[:_MATRIX_COLUMNS]
    ids, values = matrices.corner(run[artifact], _MATRIX_ROWS + 1, range(len(shown)))
    frame = matrices.frame_of(
        ids,
        values,
        shown,
        tables.unused_name("variable" if artifact == "correlation" else "id", shown),
    )
    return _of(frame.head(_MATRIX_ROWS), len(ids) <= _MATRIX_ROWS and shown == names)


def downloads(run: Run, rows: Indices) -> tuple[dict[str, Download], dict[str, str]]:
    """The tables by artifact, and the artifact of each figure."""
    of_figure = {
        "2_data": run.analysed,
        "3_centered": "centered",
        "4_standardized": "standardized",
        "5_normalized": "normalized",
        "6_correlation": "correlation",
    }
    found = {artifact: _corner(run, artifact) for artifact in of_figure.values()}
    found |= {
        name: _of(run.take(name, rows), len(rows) == run.rows)
        for name in ("plane_individuals", "outliers")
    }
    long = {
        "7_correlation_circle": "plane_variables",
        "scree": "retention",
        "contributions": "variables",
        "loadings": "variables",
        "associations": "associations",
        "groups": "ellipses",
    }
    found |= {artifact: _start(run, artifact) for artifact in dict.fromkeys(long.values())}
    return found, of_figure | long | {
        "1_projection": "plane_individuals",
        "biplot": "plane_individuals",
        "outliers": "outliers",
    }
