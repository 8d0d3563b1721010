"""A fit in memory: making it, and taking rows to scores and back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pcaflow.arrays import Matrix, Vector, Weights
from pcaflow.maths import eigen, method
from pcaflow.maths.eigen import Eigenpairs
from pcaflow.maths.preparation import Preparation
from pcaflow.maths.transforms import OutsideDomain

_CACHED_CELLS = 2**16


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


def whole_fit(
    x: Matrix, weights: Weights, names: Sequence[str], scale: bool | str, ddof: int
) -> tuple[Matrix, int, Vector, Vector, Eigenpairs]:
    """The method on one array. Gives Y, n, the means, the deviations and the eigenpairs."""
    y, size = (
        np.empty_like(x),
        max(_CACHED_CELLS // x.shape[1], 64 if x.flags.c_contiguous else 4096),
    )

    def blocks() -> Iterator[tuple[Matrix, Matrix, Weights]]:
        # Each block is summed while it is still in the processor's cache.
        for rows in (slice(start, start + size) for start in range(0, len(x), size)):
            yield x[rows], y[rows], None if weights is None else weights[rows]

    values = method.summed(method.sum_values, ((part, w) for part, _, w in blocks()))
    n, means = values.rows, method.means(values)
    centered = ((method.center(part, means, out), w) for part, out, w in blocks())
    deviations = method.deviations(method.summed(method.sum_squares, centered), ddof)
    divisors = method.divisors(deviations, scale)
    eigen.check_range(deviations / divisors, names)
    method.standardize(y, divisors, out=y)
    # Z = Y/√d is never formed: dividing R, or the eigenvalues, by d is the same.
    if x.shape[1] > n:
        pairs = eigen.from_rows(method.weighted_rows([(y, weights)]))
        return y, n, means, deviations, Eigenpairs(pairs.values / (n - ddof), pairs.vectors)
    r = method.correlation(method.sum_products(y, weights)) / (n - ddof)
    return y, n, means, deviations, eigen.from_correlation(r, n)
