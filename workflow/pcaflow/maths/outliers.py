"""Hotelling's T² (far along the kept axes) and Q (far from them). NaN means undefined."""

import numpy as np

from pcaflow.arrays import Indices, Mask, Matrix, Vector
from pcaflow.maths.eigen import Eigenpairs

# Below this many rows per variable, fitted rows sit much closer to the axes than new ones.
ROWS_PER_VARIABLE = 50
_CLOSE_TO_THE_AXES = 1e-3


def outlier_level(n: int) -> float:
    """The level at which a clean table of n rows passes a limit once in a hundred times."""
    return float(0.99 ** (1 / n))


def t2_limit(n: int, k: int, level: float) -> float:
    """For a fitted row: (n − 1)²/n · Beta(k/2, (n − k − 1)/2)."""
    from scipy.special import betaincinv

    if n - k - 1 <= 0:
        return np.nan
    return float((n - 1) ** 2 / n * betaincinv(k / 2, (n - k - 1) / 2, level))


def new_t2_limit(n: int, k: int, level: float) -> float:
    """For a row that did not shape the axes: k(n² − 1)/(n(n − k)) · F(k, n − k)."""
    from scipy.special import fdtri

    return float(k * (n**2 - 1) / (n * (n - k)) * fdtri(k, n - k, level))


def q_moments(other_values: Vector) -> tuple[float, float]:
    """Q's mean θ₁ and deviation √(2θ₂), from the eigenvalues of the axes left out."""
    total = float(other_values.sum())
    if total == 0:
        return np.nan, np.nan
    return total, total * float(np.sqrt(2 * np.square(other_values / total).sum()))


def sample_moments(q: Vector) -> tuple[float, float]:
    return float(q.mean()), float(q.std(ddof=1))


def q_limit(mean: float, deviation: float, level: float) -> float:
    """Box's g·χ²(h), with g and h matched to Q's mean and deviation."""
    from scipy.special import chdtri

    if not deviation > 0:
        return mean
    h = 2 * (mean / deviation) ** 2
    return float(mean / h * chdtri(h, 1 - level))


class Distances:
    """T² and Q of a block of standardized rows, on the axes of `model`."""

    def __init__(
        self, y: Matrix, scores: Matrix, squared: Vector, model: Eigenpairs, n: int, d: int
    ) -> None:
        """`scores` is Y·V, and `squared` each row's squared distance from the centre."""
        self._y, self._scores, self._vectors = y, scores, model.vectors
        self._precisions = (n - 1) / (model.values * d)
        squares = np.square(scores)
        self.t2: Vector = squares @ self._precisions
        self.q: Vector = squared - squares.sum(axis=1)
        # Pythagoras loses digits for a row that lies almost on the axes.
        close = np.flatnonzero(self.q < _CLOSE_TO_THE_AXES * squared)
        self.q[close] = self._squared_residuals(close).sum(axis=1)

    def _squared_residuals(self, rows: Indices) -> Matrix:
        return np.square(self._y[rows] - self._scores[rows] @ self._vectors.T)

    def shares(self, rows: Indices, of_q: Mask) -> Matrix:
        """Each variable's percentage of a row's T² or Q. Those of T² may be negative."""
        along, away = rows[~of_q], rows[of_q]
        parts = np.empty((len(rows), self._y.shape[1]))
        parts[~of_q] = self._y[along] * (self._scores[along] * self._precisions @ self._vectors.T)
        parts[of_q] = self._squared_residuals(away)
        parts *= 100 / np.where(of_q, self.q[rows], self.t2[rows])[:, None]
        return parts


def largest(shares: Matrix, count: int) -> tuple[Indices, Matrix]:
    """The `count` largest shares of each row, and their columns. Overwrites `shares`."""
    rows, columns, values = np.arange(len(shares)), [], []
    for _ in range(min(count, shares.shape[1])):
        columns.append(shares.argmax(axis=1))
        values.append(shares[rows, columns[-1]])
        shares[rows, columns[-1]] = -np.inf
    return np.column_stack(columns), np.column_stack(values)
