"""A column of any type as the text of a label."""

import re
from datetime import timedelta

import polars as pl

# From 1970, well past the year 9999 that stands for no end.
_MOST_DAYS = 10**7


def _periods_as_text(counts: pl.Series, frequency: str) -> pl.Series:
    """pandas stores a Period as a count of quarters, months or days from 1970."""
    if frequency == "Q":
        return (counts // 4 + 1970).cast(pl.String) + "Q" + (counts % 4 + 1).cast(pl.String)
    if frequency not in ("Y", "M", "D", "h", "s"):
        return counts.cast(pl.String)
    dates = counts.fill_null(0).to_numpy().astype(f"datetime64[{frequency}]").astype(str)
    return pl.Series(counts.name, dates).set(counts.is_null(), None)


def _extension_as_text(column: pl.Series, dtype: pl.BaseExtension) -> pl.Series:
    stored, about = column.ext.storage(), dtype.ext_metadata() or ""
    if dtype.ext_name() == "pandas.period" and (frequency := re.search(r': ?"([A-Za-z]+)', about)):
        return _periods_as_text(stored, frequency[1])
    if dtype.ext_name() == "pandas.interval":
        left, right = map(as_text, stored.struct.unnest())
        return (left + " to " + right).alias(column.name)
    return as_text(stored)


def _times_as_text(column: pl.Series, dtype: pl.Datetime) -> pl.Series:
    """polars cannot show a time in a zone such as +05:30, so the offset is added here."""
    offset = re.fullmatch(r"([-+])([0-9]{2}):?([0-9]{2})", dtype.time_zone or "")
    if offset is None:
        return column.cast(pl.String)
    shift = timedelta(hours=int(offset[2]), minutes=int(offset[3])) * int(offset[1] + "1")
    local = column.to_physical().cast(pl.Datetime(dtype.time_unit)) + shift
    return local.cast(pl.String) + offset[0]


def _is_beyond_the_calendar(column: pl.Series) -> bool:
    """Databases write `infinity` as the largest time that they can hold."""
    per_day = {"ms": 864e5, "us": 864e8, "ns": 864e11}.get(
        getattr(column.dtype, "time_unit", ""), 1
    )
    return bool((column.to_physical().cast(pl.Float64).abs() > _MOST_DAYS * per_day).any())


def as_text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.BaseExtension):
        return _extension_as_text(column, column.dtype)
    if column.dtype in (pl.Date, pl.Datetime, pl.Duration) and _is_beyond_the_calendar(column):
        return column.to_physical().cast(pl.String)
    if isinstance(column.dtype, pl.Datetime):
        return _times_as_text(column, column.dtype)
    if column.dtype.is_nested() and re.search("Datetime|Duration|Extension", str(column.dtype)):
        column = column.to_physical()  # what lies inside may be any of the above
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
        cells = [None if cell is None else str(cell) for cell in column.to_list()]
        return pl.Series(column.name, cells, dtype=pl.String)
    return column.cast(pl.String)
