"""Whether a row's cells are a statistic of other rows, and how easily that happens by chance.

Three ratings equal their columns' largest all the time, and three measurements of five digits
never do. So agreement is weighed by the chance that a row of data would have agreed as well.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from pcaflow.arrays import Mask, Matrix, Vector
from pcaflow.judgements.stretches import Statistics
from pcaflow.reading.summary_names import Statistic

_MOST_DECIMALS = 8
# A statistic is rounded for show, and may have been taken before its own terms were rounded.
_HALF_A_LAST_DIGIT, ROUNDED_TERMS, _ROUNDED_TERMS_IN_DEVIATIONS = 0.51, 0.005, 0.02
# A number agrees with another in its digits at best: 7 is one of about 4 × 7 likely values.
_VALUES_PER_UNIT = 4
# On a scale of so few steps, any one answer is as common as the second figure. A whole row of
# answers is as common as the third, because some people tick the same box throughout.
_SHORT_SCALE, _COMMON_ANSWER, _COMMON_ANSWERS = 10, 0.4, 0.02
# Each cell that disagrees makes chance likelier by the first, up to the second.
_ONE_MISS, _ALL_MISSES = 10.0, 1000.0
# So many rows show which values are common, and how the columns go together.
_TYPICAL_ROWS = 200
# Roughly equal: a place within so many deviations, a size within this share.
_NEAR_IN_DEVIATIONS, _NEAR_SHARE, _MOST_COLUMNS = 0.5, 0.25, 0.75
PLACES = (
    Statistic.MEAN,
    Statistic.MEDIAN,
    Statistic.MINIMUM,
    Statistic.MAXIMUM,
    Statistic.LOWER_QUARTILE,
    Statistic.UPPER_QUARTILE,
)


def last_digit(values: Matrix) -> Matrix:
    """The unit of each number's last decimal, or 1."""
    decimals = sum(values.round(places) != values for places in range(_MOST_DECIMALS))
    return np.asarray(10.0**-decimals)


def chance_by_digits(values: Matrix) -> Matrix:
    """The least chance with which a cell can agree: few digits prove little."""
    unit = last_digit(values)
    return np.asarray(unit / (_VALUES_PER_UNIT * np.abs(values) + 2 * unit))


def in_most_columns(holds: Mask, values: Vector) -> bool:
    return bool(holds.sum() >= _MOST_COLUMNS * (~np.isnan(values)).sum())


class Agreement(NamedTuple):
    cells: Mask  # those that agree
    chance: float  # 1 if too few do
    is_complete: bool  # every cell agrees


class Row:
    """One row's numbers, set against the rows that are surely data."""

    def __init__(self, values: Vector, data: Statistics, own_parts: Vector) -> None:
        self.values, self._data, self._own_parts = values, data, own_parts
        self._unit = last_digit(values)
        distance = (values - data.mean) / data.deviation
        # Data may have long tails, so their density is taken to be Cauchy's.
        density = 1 / (np.pi * data.deviation * (1 + np.square(distance)))
        rows = data.rows[:_TYPICAL_ROWS]
        ties = (np.abs(rows - values) < self._unit / 2).sum(axis=0)
        low, high = np.nanmin(data.low), np.nanmax(data.high)
        on_scale = (self._unit == 1) & (data.high - data.low <= _SHORT_SCALE)
        is_answer = on_scale & ~self.outside(0)
        self._are_answers = (on_scale & (low <= values) & (values <= high))[~np.isnan(values)].all()
        self._chance = np.fmax.reduce(
            [
                np.where(np.isfinite(density), density * self._unit, 0),
                chance_by_digits(values),
                (ties - 1) / max(len(rows), 1),  # one tie is the smallest or largest itself
                _COMMON_ANSWER * is_answer,
            ]
        )

    def outside(self, ranges: float) -> Mask:
        """The cells beyond the data by more than so many times their range."""
        low, high = self._data.low, self._data.high
        margin = ranges * np.maximum(high - low, self._unit)
        return np.asarray((self.values < low - margin) | (self.values > high + margin))

    def _errors(self, statistic: Statistic, of: Statistics) -> Vector:
        errors = [
            np.maximum(np.maximum(low - self.values, self.values - high), 0)
            for low, high in of.bounds(statistic)
        ]
        return np.asarray(np.fmin.reduce([np.full(len(self.values), np.nan), *errors]))

    def agreement(self, statistics: tuple[Statistic, ...], of: Statistics) -> Agreement:
        """Each cell may hold any of `statistics`: a row of totals has the mean of a rate."""
        chances = np.full(len(self.values), np.nan)
        for statistic in statistics:
            slack = ROUNDED_TERMS * np.abs(self.values)
            if statistic != Statistic.SUM:
                slack = np.fmin(slack, _ROUNDED_TERMS_IN_DEVIATIONS * of.deviation)
            errors = self._errors(statistic, of)
            gap = sum(high - low for low, high in of.bounds(statistic))
            widths = np.maximum(1, (2 * errors + gap) / self._unit)
            agrees = errors <= _HALF_A_LAST_DIGIT * self._unit + slack
            chances = np.fmin(chances, np.where(agrees, self._chance * widths, np.nan))
        cells = ~np.isnan(chances)
        agreed, filled = int(cells.sum()), int((~np.isnan(self.values) & (of.filled > 0)).sum())
        if not agreed or (2 * agreed < filled and Statistic.SUM not in statistics):
            return Agreement(cells, 1.0, False)
        chance = np.minimum(chances / self._own_parts, 1)[cells].prod()
        misses = comb(filled, agreed) * min(_ONE_MISS ** (filled - agreed), _ALL_MISSES)
        # A true mean or deviation is seldom a whole answer, so that is no match to speak of.
        is_extreme = statistics[0] in (Statistic.MINIMUM, Statistic.MAXIMUM)
        least = (_COMMON_ANSWERS if is_extreme else _COMMON_ANSWER) if self._are_answers else 0
        return Agreement(cells, min(max(float(chance), least) * misses, 1.0), agreed >= filled)

    def is_roughly(self, statistic: Statistic, of: Statistics, may_exceed: bool) -> bool:
        """As a statistic is when rows were edited, added or removed after it was taken."""
        if statistic in (Statistic.LOWER_QUARTILE, Statistic.UPPER_QUARTILE):
            return False  # in a year of growth, the quarters Q1 and Q3 are near these
        if statistic == Statistic.SUM:
            ratio = self.values / of.sums
            near = (ratio >= 1 - _NEAR_SHARE) & (self.values > of.high) & (not self._are_answers)
            # Where all terms are positive, it may also count some that the table does not list.
            near &= (ratio <= 1 + _NEAR_SHARE) | ((of.low >= 0) & may_exceed)
        elif statistic in PLACES:
            near = self._errors(statistic, of) <= _NEAR_IN_DEVIATIONS * of.deviation
        else:
            near = self._errors(statistic, of) <= _NEAR_SHARE * np.abs(self.values)
        return in_most_columns(near, self.values)


def own_parts(data: Statistics) -> Vector:
    """The share of each column's deviation that those before it leave open.

    Where a length in inches follows the same in centimetres, its agreement adds no evidence.
    """
    rows, parts = data.rows[:_TYPICAL_ROWS], np.zeros(len(data.mean))
    centred = np.nan_to_num((rows - data.mean) / data.deviation, nan=0, posinf=0, neginf=0)
    lengths = np.linalg.norm(centred, axis=0)
    varying = np.flatnonzero(lengths > 0)
    left = np.abs(np.diagonal(np.linalg.qr(centred[:, varying] / lengths[varying], mode="r")))
    # Few rows can tell only a few columns apart. The others are taken to be like those.
    left = left[: max(len(rows) - 1, 1)]
    parts[varying] = np.median(left[1:]) if len(left) > 1 else 1
    parts[varying[: len(left)]] = left
    return np.maximum(parts, np.finfo(float).tiny)
