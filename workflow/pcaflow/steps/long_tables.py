"""Columns for tables that have a row for each thing and axis."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from pcaflow.results import Results, axis_names


def components(results: Results) -> list[str]:
    """The names of the interpreted axes."""
    return axis_names(range(1, len(results.interpreted.values) + 1))


def numbers(values: ArrayLike) -> pl.Series:
    """A column, row after row, with null where a value is undefined."""
    flat = np.ravel(np.asarray(values, dtype=np.float64))
    return pl.Series(flat, nan_to_null=bool(np.isnan(flat.min(initial=0))))


def each_repeated(values: pl.Series | list[str], times: int) -> pl.Series:
    column = values if isinstance(values, pl.Series) else pl.Series(values, dtype=pl.String)
    return column.gather(np.repeat(np.arange(len(values), dtype=np.uint32), times))


def cycled(values: list[str], times: int) -> pl.Series:
    return pl.Series(values).gather(np.tile(np.arange(len(values), dtype=np.uint32), times))
