"""A whole fit in one call, for methods that repeat it on changed rows or weights."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pcaflow.arrays import Matrix, Vector, Weights
from pcaflow.maths import eigen, method
from pcaflow.maths.eigen import Eigenpairs

# A variance this small beside the mean square is a constant column's rounding noise.
_CONSTANT = 1e-12


@dataclass(frozen=True)
class Refit:
    means: Vector
    divisors: Vector
    pairs: Eigenpairs  # all eigenvalues, with divisor n, and the leading eigenvectors

    def standardized(self, rows: Matrix) -> Matrix:
        return method.standardize(method.center(rows, self.means), self.divisors)


def _divisors(variances: Vector, means: Vector, scale: bool | str, units: Vector | float) -> Vector:
    varies = variances > _CONSTANT * (variances + means**2)
    deviations = np.sqrt(np.where(varies, variances, 1.0))
    return np.asarray(method.divisors(deviations * units, scale) / units)


def refit(
    blocks: Iterable[tuple[Matrix, Weights]],
    wide: bool,
    scale: bool | str,
    axes: int,
    units: Vector | float = 1.0,
) -> Refit:
    """Centre, scale and decompose in one pass over rows that are already roughly centred.

    Only that makes it safe to subtract the means after multiplying. `units` is what the
    columns were already divided by, which Pareto scaling must know.
    """
    if wide:
        return _refit_wide(list(blocks), scale, axes, units)
    products, totals = None, 0.0
    for block, weights in blocks:
        part = method.sum_products(block, weights)
        products = part if products is None else products + part
        totals += (np.ones(len(block)) if weights is None else weights) @ block  # type: ignore[assignment]
    assert products is not None
    means = np.asarray(totals) / products.weight
    covariance = products.total / products.weight - np.outer(means, means)
    divisors = _divisors(np.diag(covariance), means, scale, units)
    r = covariance / np.outer(divisors, divisors)
    pairs = eigen.from_correlation(r, max(products.rows, len(r) + 1))
    return Refit(means, divisors, Eigenpairs(pairs.values, pairs.vectors[:, :axes]))


def _refit_wide(
    blocks: list[tuple[Matrix, Weights]], scale: bool | str, axes: int, units: Vector | float
) -> Refit:
    blocks = [method.active(block, weights) for block, weights in blocks]
    means = method.means(method.summed(method.sum_values, blocks))
    rows = method.weighted_rows((method.center(block, means), w) for block, w in blocks)
    if len(rows) < 2:  # a resample that drew one row every time has no axis
        return Refit(means, np.ones_like(means), Eigenpairs(np.zeros(1), np.zeros((len(means), 1))))
    divisors = _divisors(np.einsum("ij,ij->j", rows, rows) / len(rows), means, scale, units)
    method.standardize(rows, divisors * np.sqrt(len(rows)), out=rows)
    return Refit(means, divisors, eigen.from_rows(rows, axes))
