"""A finished fit: all that is needed to take rows to scores and back."""

from dataclasses import dataclass

import numpy as np

from pcaflow.arrays import Matrix, Vector
from pcaflow.maths import method
from pcaflow.maths.eigen import Eigenpairs
from pcaflow.maths.preparation import Preparation
from pcaflow.maths.transforms import OutsideDomain


@dataclass(frozen=True)
class Fit:
    preparation: Preparation | None
    means: Vector
    divisors: Vector
    pairs: Eigenpairs
    score_unit: float  # 1/√d for Z·V, and 1 for Y·V

    def standardized(self, x: Matrix) -> Matrix:
        """Y of new rows. A row with a gap is all NaN: it is not filled."""
        complete = ~np.isnan(x.sum(axis=1))
        rows = x if complete.all() else x[complete]
        try:
            y = method.center(self.preparation(rows) if self.preparation else rows, self.means)
        except OutsideDomain as fault:
            fault.row = int(np.flatnonzero(complete)[fault.row])
            raise
        method.standardize(y, self.divisors, out=y)
        if complete.all():
            return y
        padded = np.full((len(x), y.shape[1]), np.nan)
        padded[complete] = y
        return padded

    def scores(self, y: Matrix, k: int) -> Matrix:
        scores = self.pairs.take(range(k)).scores(y)
        return np.multiply(scores, self.score_unit, out=scores)

    def rebuilt(self, scores: Matrix) -> Matrix:
        """The analysed table, as far as these first axes tell it."""
        vectors = self.pairs.vectors[:, : scores.shape[1]]
        rows = scores @ (vectors.T * (self.divisors / self.score_unit))
        return np.asarray(np.add(rows, self.means, out=rows))
