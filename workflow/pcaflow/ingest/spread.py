"""Which rows are complete and which columns vary, in one pass and in a form that merges."""

from dataclasses import dataclass

import numpy as np

from pcaflow.arrays import Indices, Mask, Matrix, Vector


def usable_rows(gaps: Mask, fill: bool) -> Mask:
    """Rows that stay: the complete ones, or with `fill` all that have any value."""
    return np.asarray(~(gaps.all(axis=1) if fill else gaps.any(axis=1)))


@dataclass(frozen=True)
class Spread:
    """Empty columns go before incomplete rows, but only the whole table shows which are empty.

    So each piece judges its rows by the columns that it has values in. If another piece has a
    value in a further column, none of this piece's rows was complete after all.
    """

    filled: Indices  # values in each column
    usable: int
    active: int  # usable, and not supplementary
    low: Vector  # of each column, over the active rows
    high: Vector

    @classmethod
    def of(cls, x: Matrix, supplementary: Mask | None, fill: bool) -> "Spread":
        filled = np.full(x.shape[1], len(x))
        low = x.min(axis=0, initial=np.inf)
        if supplementary is None and not np.isnan(low).any():
            return cls(filled, len(x), len(x), low, x.max(axis=0, initial=-np.inf))
        gaps = np.isnan(x)
        filled -= gaps.sum(axis=0)
        usable = usable_rows(gaps[:, filled > 0], fill)
        active = usable if supplementary is None else usable & ~supplementary
        rows = x.T[:, active]
        low, high = (
            np.fmin.reduce(rows, 1, initial=np.inf),
            np.fmax.reduce(rows, 1, initial=-np.inf),
        )
        return cls(filled, int(usable.sum()), int(active.sum()), low, high)

    def take(self, columns: list[int]) -> "Spread":
        return Spread(
            self.filled[columns], self.usable, self.active, self.low[columns], self.high[columns]
        )

    def merged(self, other: "Spread", fill: bool) -> "Spread":
        filled = self.filled + other.filled
        valid = [
            part for part in (self, other) if fill or ((part.filled > 0) == (filled > 0)).all()
        ]
        nothing = np.full(len(filled), np.inf)
        return Spread(
            filled,
            sum(part.usable for part in valid),
            sum(part.active for part in valid),
            np.min([nothing, *(part.low for part in valid)], axis=0),
            np.max([-nothing, *(part.high for part in valid)], axis=0),
        )


class Ranges:
    """Each column's least and greatest value so far."""

    def __init__(self, columns: int) -> None:
        self.low, self.high = np.full(columns, np.inf), np.full(columns, -np.inf)

    def widen(self, at: list[int] | slice, low: Vector, high: Vector) -> None:
        self.low[at], self.high[at] = np.minimum(self.low[at], low), np.maximum(self.high[at], high)
