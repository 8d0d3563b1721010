"""Hotelling's T² (far along the kept axes) and Q (far from them). NaN means undefined."""

from dataclasses import dataclass

import numpy as np

from pcaflow.arrays import Indices, Matrix, Vector
from pcaflow.maths.eigen import Eigenpairs

# Below this many rows per variable, fitted rows sit much closer to the axes than new ones.
ROWS_PER_VARIABLE = 50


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


@dataclass(frozen=True)
class Distances:
    """T² and Q of a block of standardized rows, on the axes of `model`."""

    model: Eigenpairs
    y: Matrix
    weighted_scores: Matrix  # F / var(F)
    residuals: Matrix
    t2: Vector
    q: Vector

    @classmethod
    def of(cls, y: Matrix, scores: Matrix, model: Eigenpairs, n: int, d: int) -> "Distances":
        weighted = scores / (model.values * d / (n - 1))
        residuals = (model.vectors @ scores.T).T
        np.subtract(y, residuals, out=residuals)
        t2 = np.einsum("ij,ij->i", weighted, scores)
        return cls(model, y, weighted, residuals, t2, np.einsum("ij,ij->i", residuals, residuals))

    def t2_shares(self, rows: Indices) -> Matrix:
        """Each variable's percentage of T². They sum to 100, and some may be negative."""
        parts = self.y[rows] * (self.weighted_scores[rows] @ self.model.vectors.T)
        return np.asarray(parts * (100 / self.t2[rows, None]))

    def q_shares(self, rows: Indices) -> Matrix:
        return np.asarray(np.square(self.residuals[rows]) * (100 / self.q[rows, None]))


def largest(shares: Matrix, count: int) -> tuple[Indices, Matrix]:
    """The `count` largest shares of each row, and their columns. Overwrites `shares`."""
    rows, columns, values = np.arange(len(shares)), [], []
    for _ in range(min(count, shares.shape[1])):
        columns.append(shares.argmax(axis=1))
        values.append(shares[rows, columns[-1]])
        shares[rows, columns[-1]] = -np.inf
    return np.column_stack(columns), np.column_stack(values)
