"""The aids to reading axes, as FactoMineR defines them. F = Y·V; NaN means undefined."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pcaflow.arrays import Indices, Matrix, Vector

# A row this much nearer the centre than a typical one is on it, but for rounding.
_AT_THE_CENTRE = 1e-24


def ratio(top: ArrayLike, bottom: ArrayLike) -> Matrix:
    """top / bottom, undefined where bottom is not positive."""
    return np.asarray(np.divide(top, np.where(np.greater(bottom, 0), bottom, np.nan)))


def cos2(scores: Matrix, squared_distances: Vector, values: Vector) -> Matrix:
    """The share of each point's squared distance from the centre that lies along each axis."""
    away = squared_distances > _AT_THE_CENTRE * values.sum()
    shares = ratio(np.square(scores), (squared_distances * away)[:, None])
    shares[:, values == 0] = np.nan
    return shares


def contributions(scores: Matrix, shares: Vector | float, variances: Vector) -> Matrix:
    """100·w·F² / Σ w·F², given each row's w and each axis's Σ w·F²."""
    return np.asarray(np.square(scores) * ratio(100, variances) * np.reshape(shares, (-1, 1)))


def group_sums(groups: Indices, count: int, weights: Vector, values: Matrix) -> Matrix:
    """Σ w·values in each group, (count, columns). A group of −1 is a missing label."""
    known = groups >= 0
    if count <= 16:
        return np.asarray(((groups == np.arange(count)[:, None]) * weights) @ values)
    from scipy.sparse import csr_array

    members = (weights[known], (groups[known], np.flatnonzero(known)))
    return np.asarray(csr_array(members, shape=(count, len(groups))) @ values)


def v_tests(centres: Matrix, sizes: Vector, total: float, variances: Vector) -> Matrix:
    """How many standard errors a group's centre lies from that of a random group of its size."""
    others = np.where(np.isclose(sizes, total, rtol=1e-12), 0, total - sizes)
    factor = np.sqrt(ratio(sizes * max(total - 1, 0), others))
    return np.asarray(centres * ratio(1, np.sqrt(variances)) * factor[:, None])


def eta2(weights: Vector, sums: Matrix, squares: Matrix) -> Vector:
    """The share of each axis's variance that lies between groups, from Σ w, Σ w·F, Σ w·F²."""
    mean = sums.sum(axis=0) / weights.sum()
    between = weights @ np.square(sums / weights[:, None] - mean)
    return np.minimum(ratio(between, squares.sum(axis=0) - weights.sum() * mean**2), 1)


def p_value(explained: Vector, parameters: int, rows: float) -> Vector:
    """The F test of η² over `parameters` groups, or of r² with 2."""
    from scipy.special import betainc

    if rows <= parameters or parameters < 2:
        return np.full(len(explained), np.nan)
    return np.asarray(betainc((rows - parameters) / 2, (parameters - 1) / 2, 1 - explained))


def benjamini_hochberg(p_values: Vector) -> Vector:
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(-p_values[tested], kind="stable")]
    adjusted = np.full(len(p_values), np.nan)
    scaled = p_values[order] * len(order) / np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum.accumulate(scaled)
    return adjusted


@dataclass(frozen=True)
class Covariation:
    """Weighted moments of one numeric column, then the scores, over the rows that have it."""

    rows: int
    weight: float
    means: Vector
    products: Matrix  # about the means

    @classmethod
    def of(cls, column: Vector, scores: Matrix, weights: Vector) -> "Covariation":
        used = ~np.isnan(column) & (weights > 0)
        values = np.vstack([column, scores.T])
        if not used.all():
            values, weights = values[:, used], weights[used]
        if not used.any():
            return cls(0, 0.0, np.zeros(len(values)), np.zeros((len(values), len(values))))
        # Measured from the first row, so that a constant column has exactly no variance.
        origin = values[:, 0].copy()
        values -= origin[:, None]
        offsets = values @ weights / weights.sum()
        values -= offsets[:, None]
        return cls(len(weights), weights.sum(), origin + offsets, values * weights @ values.T)

    def __add__(self, other: "Covariation") -> "Covariation":
        weight = self.weight + other.weight
        share, step = other.weight / (weight or 1), other.means - self.means
        products = self.products + other.products + np.outer(step, step) * self.weight * share
        return Covariation(self.rows + other.rows, weight, self.means + step * share, products)

    def correlations(self) -> Vector:
        spreads = np.sqrt(np.diag(self.products))
        return np.asarray(np.clip(ratio(self.products[0, 1:], spreads[0] * spreads[1:]), -1, 1))

    def deviation(self, ddof: int) -> NDArray[Any]:
        return np.sqrt(ratio(self.products[0, 0] * self.rows, self.weight * (self.rows - ddof)))


def ellipse(covariance: Matrix, confidence: float) -> tuple[float, float, float]:
    """Half-axes and angle in degrees of the ellipse around that share of a normal group."""
    values, vectors = np.linalg.eigh(covariance)
    minor, major = np.sqrt(np.maximum(values, 0) * -2 * np.log1p(-confidence))
    return float(major), float(minor), float(np.degrees(np.arctan2(*vectors[::-1, 1])) % 180)
