"""Statistics for reading axes, as FactoMineR defines them. F = Y·V; NaN means undefined."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pcaflow.arrays import Indices, Matrix, Vector
from pcaflow.maths.moments import Moments
from pcaflow.maths.rounding import NOISE

# An adjusted p-value under this is a finding.
SIGNIFICANT = 0.05
# A row this much nearer the centre than a typical one is on it, but for rounding.
_AT_THE_CENTRE = 1e-24
# A variance this small beside the mean square has hardly a digit left.
_NO_VARIANCE = 1e-13
# Up to so many groups, a dense product is faster than loading and building a sparse one.
_FEW_GROUPS = 16


def ratio(top: ArrayLike, bottom: ArrayLike) -> Matrix:
    """top / bottom, undefined where bottom is not positive."""
    return np.asarray(np.divide(top, np.where(np.greater(bottom, 0), bottom, np.nan)))


def cos2(scores: Matrix, squared_distances: Vector, values: Vector) -> Matrix:
    """The share of each point's squared distance from the centre that lies along each axis."""
    away = squared_distances > _AT_THE_CENTRE * values.sum()
    shares = ratio(np.square(scores), np.where(away, squared_distances, 0)[:, None])
    shares[:, values == 0] = np.nan
    return shares


def contributions(scores: Matrix, shares: Vector | float, variances: Vector) -> Matrix:
    """100·w·F² / Σ w·F², given each row's w and each axis's Σ w·F²."""
    return np.asarray(np.square(scores) * ratio(100, variances) * np.reshape(shares, (-1, 1)))


def counting_columns(weights: Vector) -> tuple[Vector, Vector]:
    """Two columns whose weighted sums are the number of active rows, and their weight."""
    return np.nan_to_num(ratio(1, weights)), np.ones(len(weights))


def group_sums(groups: Indices, count: int, weights: Vector, values: Matrix) -> Matrix:
    """Σ w·values in each group, (count, columns). A group of −1 is a missing label."""
    if count <= _FEW_GROUPS:
        is_member = groups == np.arange(count)[:, None]
        return np.asarray(np.where(is_member, weights, 0.0) @ values)
    from scipy.sparse import csr_array

    known = groups >= 0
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
    total = squares.sum(axis=0) - weights.sum() * mean**2
    # The labelled rows may all lie at one place, and their variance is then rounding alone.
    return np.minimum(ratio(between, total * (total > _NO_VARIANCE * squares.sum(axis=0))), 1)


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


def covariate_moments(column: Vector, scores: Matrix, weights: Vector) -> Moments:
    """The moments of one numeric column and then the scores, over the active rows that have it."""
    used = ~np.isnan(column) & (weights > 0)
    values = np.vstack([column, scores.T])
    if not used.all():
        values, weights = values[:, used], weights[used]
    return Moments.of_all_pairs(values.T, weights)


def covariate_correlations(moments: Moments) -> Vector:
    """That column's correlation with each axis."""
    spreads = np.sqrt(np.diag(moments.products))
    # What is constant up to rounding over these rows is correlated with nothing.
    spreads[spreads <= NOISE / 2 * np.abs(moments.means) * np.sqrt(moments.weight)] = 0
    return np.asarray(np.clip(ratio(moments.products[0, 1:], spreads[0] * spreads[1:]), -1, 1))


def covariate_deviation(moments: Moments, ddof: int) -> NDArray[Any]:
    rows = moments.rows
    return np.sqrt(ratio(moments.products[0, 0] * rows, moments.weight * (rows - ddof)))


def ellipse(covariance: Matrix, rows: int, confidence: float) -> tuple[float, float, float]:
    """Half-axes and angle in degrees of the ellipse that holds that share of a normal group.

    The centre and covariance are estimated from m rows, so the squared radius is
    2(m² − 1)/(m(m − 2)) · F(2, m − 2), whose quantile has a closed form.
    """
    squared_radius = (rows**2 - 1) / rows * np.expm1(-2 * np.log1p(-confidence) / (rows - 2))
    values, vectors = np.linalg.eigh(covariance)
    minor, major = np.sqrt(np.maximum(values, 0) * squared_radius)
    return float(major), float(minor), float(np.degrees(np.arctan2(*vectors[::-1, 1])) % 180)
