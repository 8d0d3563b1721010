"""`3.125` among `1,253` and `0,375`: three thousand, or a decimal typed with the other mark?"""

import re

import numpy as np
import polars as pl

from pcaflow.arrays import Mask, Vector

# Thousands are believed when they lie within this factor of the column's other values.
_NEAR = 10


def reads_two_ways(mark: str) -> str:
    """The pattern of a cell in which `mark` could part either decimals or thousands."""
    return rf"^[^0-9.,]*[1-9][0-9]{{0,2}}{re.escape(mark)}[0-9]{{3}}[^0-9.,]*$"


def may_be_decimals(thousands: Vector, others: Vector) -> bool:
    """Whether values that were read as thousands would suit the column's others as decimals."""
    thousands, others = np.abs(thousands), np.abs(others[~np.isnan(others)])
    fractions = others != np.floor(others)
    if not fractions.any():
        return False
    stand_apart = thousands.min() > _NEAR * others.max()
    # Where most values have decimals, true thousands would have them too: 3.125,4.
    in_range = fractions.mean() > 0.5 and thousands.min() / 1000 >= others.min() / _NEAR
    return bool(stand_apart or in_range)


def suspects(cells: pl.Series, values: Vector, earlier: Vector, mark: str) -> Mask:
    """The cells of one column whose `mark` is not believed to part thousands."""
    read = ~np.isnan(values)
    marked = cells.str.contains(mark, literal=True).fill_null(False).to_numpy() & read
    two_ways = cells.str.contains(reads_two_ways(mark)).fill_null(False).to_numpy() & read
    is_proved = (marked & ~two_ways).any()  # by 1.234,5 or 1.234.567
    if is_proved or not two_ways.any():
        return np.zeros(len(cells), dtype=bool)
    others = np.concatenate([earlier, values[~two_ways]])
    return np.asarray(two_ways & may_be_decimals(values[two_ways], others))
