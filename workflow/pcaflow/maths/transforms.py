"""Row-wise transforms. A gap (NaN) stays a gap."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pcaflow.arrays import Mask, Matrix, Vector, Weights
from pcaflow.errors import InputError, quoted
from pcaflow.maths import method


class OutsideDomain(Exception):
    """A cell, or a whole row when `column` is None, that a transform cannot take."""

    def __init__(self, row: int, column: int | None, value: float, why: str) -> None:
        self.row, self.column, self.value, self.why = row, column, value, why

    def message(self, row: str, names: list[str]) -> InputError:
        """`row` says where the row is, which only the caller knows."""
        if self.column is not None:
            row += f", variable {quoted(names[self.column])}: the value is {self.value:g}"
        return InputError(f"{row}, and {self.why}.")


@dataclass(frozen=True)
class Transform:
    name: str
    options: dict[str, Any] = field(default_factory=dict)  # the user's, and fitted ones

    def __call__(self, x: Matrix) -> Matrix:
        return _FUNCTIONS[self.name](x, **self.options)


def _refuse_cells(x: Matrix, outside: Mask, why: str) -> None:
    if outside.any():
        row, column = np.argwhere(outside)[0]
        raise OutsideDomain(int(row), int(column), float(x[row, column]), why)


def _refuse_rows(outside: Mask, why: str) -> None:
    if outside.any():
        raise OutsideDomain(int(outside.argmax()), None, np.nan, why)


def _log(x: Matrix) -> Matrix:
    _refuse_cells(x, x <= 0, "`log` needs values above 0. Use `log2p1` where zeros are real")
    return np.log(x)


def _log2p1(x: Matrix) -> Matrix:
    _refuse_cells(x, x <= -1, "`log2p1` needs values above −1. Correct it or exclude the column")
    result = np.log1p(x)
    return np.divide(result, np.log(2), out=result)


def _refuse_negative_counts(x: Matrix) -> None:
    _refuse_cells(x, x < 0, "`median_ratio` needs counts of 0 or more. Apply it before any log")


def _median_ratio(x: Matrix, reference: list[int], mean_logs: list[float]) -> Matrix:
    _refuse_negative_counts(x)
    logs = np.empty((len(x), len(reference)))
    # Turning columns into rows is several times faster in strips that fit the cache.
    for start in range(0, len(reference), 256):
        strip = slice(start, start + 256)
        with np.errstate(divide="ignore"):
            logs[:, strip] = np.log(x[:, reference[strip]]) - mean_logs[strip]
    logs[logs == -np.inf] = np.nan  # a new row's zero gives no ratio
    counted = len(reference) - np.isnan(logs).sum(axis=1)
    _refuse_rows(counted == 0, "`median_ratio` finds no count to size it by. Remove it")
    logs.sort(axis=1)  # gaps go last; vectorised, it beats `np.median`
    rows = np.arange(len(x))
    middles = (logs[rows, (counted - 1) // 2] + logs[rows, counted // 2]) / 2
    return np.asarray(x / np.exp(middles)[:, None])


def fit_median_ratio(blocks: Iterable[tuple[Matrix, Weights]]) -> Transform:
    """The reference of DESeq2's size factors: mean ln x of each variable with no zero or gap."""
    rows, totals = 0, np.zeros(1)
    for block, weights in blocks:
        counts = method.active(block, weights)[0]
        positive = (counts > 0).all(axis=0)
        logs = np.full(counts.shape[1], np.nan)
        logs[positive] = np.log(counts[:, positive]).sum(axis=0)
        rows, totals = rows + len(counts), totals + logs
    reference = np.flatnonzero(~np.isnan(totals))
    if not len(reference):
        raise InputError(
            "`median_ratio` needs a variable that is above 0 in every row, and there is none. "
            "Leave out nearly empty samples, or take `median_ratio` out of `transform`."
        )
    mean_logs: Vector = totals[reference] / rows
    return Transform(
        "median_ratio", {"reference": reference.tolist(), "mean_logs": mean_logs.tolist()}
    )


def _snv(x: Matrix) -> Matrix:
    flat = np.fmin.reduce(x, axis=1) == np.fmax.reduce(x, axis=1)
    _refuse_rows(flat, "`snv` cannot scale a row whose values are all equal. Remove it")
    mean, deviation = (np.nanmean, np.nanstd) if np.isnan(x).any() else (np.mean, np.std)
    centered = x - mean(x, axis=1, keepdims=True)
    return np.asarray(centered / deviation(centered, axis=1, ddof=1, keepdims=True))


def _savgol(x: Matrix, width: int, order: int, derivative: int) -> Matrix:
    from scipy.signal import savgol_filter

    if width > x.shape[1]:
        raise InputError(
            f"The `savgol` width is {width}, but there are {x.shape[1]} variables. Lower it."
        )
    _refuse_cells(x, np.isnan(x), "`savgol` cannot smooth across a gap. Set `missing: drop`")
    if not len(x):
        return x
    return np.asarray(savgol_filter(x, width, order, deriv=derivative, axis=1, mode="interp"))


_FUNCTIONS: dict[str, Callable[..., Matrix]] = {
    "log": _log,
    "log2p1": _log2p1,
    "median_ratio": _median_ratio,
    "snv": _snv,
    "savgol": _savgol,
}
