"""The steps up to R. Each is a function of one block of rows, or a sum that adds across blocks.

A block is (rows, p). Weights are raw: the finishing functions divide by their total.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pcaflow.arrays import Matrix, Vector, Weights

_SMALLEST_SAFE_SQUARE = 1e-280


@dataclass(frozen=True)
class Sums:
    """A weighted sum over rows, with the count and the weight of the active rows in it."""

    rows: int
    weight: float
    total: NDArray[Any]

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.rows + other.rows, self.weight + other.weight, self.total + other.total)


Summand = Callable[[Matrix, Weights], Sums]


def summed(summand: Summand, blocks: Iterable[tuple[Matrix, Weights]]) -> Sums:
    return reduce(Sums.__add__, (summand(block, weights) for block, weights in blocks))


def active(block: Matrix, weights: Weights) -> tuple[Matrix, Weights]:
    """The rows that shape the axes."""
    if weights is None or weights.all():
        return block, weights
    return block[weights > 0], weights[weights > 0]


def _weight(block: Matrix, weights: Weights) -> float:
    return float(len(block) if weights is None else weights.sum())


def rooted(block: Matrix, weights: Weights) -> Matrix:
    """Each row times √w, so that a plain product of the result is a weighted one."""
    return block if weights is None else block * np.sqrt(weights)[:, None]


def sum_values(x: Matrix, weights: Weights) -> Sums:
    """Σ w·x, kept in extended precision so that the mean does not depend on the split."""
    x, weights = active(x, weights)
    origin = x[0 if weights is None else weights.argmax()] if len(x) else np.zeros(x.shape[1])
    # Summing distances from the heaviest row loses nothing when the mean dwarfs the spread.
    offsets = (np.ones(len(x)) if weights is None else weights) @ (x - origin)
    weight = np.longdouble(len(x)) if weights is None else weights.sum(dtype=np.longdouble)
    return Sums(len(x), weight, origin * weight + offsets)  # type: ignore[arg-type]


def means(values: Sums) -> Vector:
    return np.asarray(values.total / values.weight, dtype=np.float64)


def center(x: Matrix, means: Vector, out: Matrix | None = None) -> Matrix:
    """Xc = X − mean."""
    return np.subtract(x, means, out=out)


def sum_squares(centered: Matrix, weights: Weights) -> Sums:
    """Σ w·Xc² for each column."""
    centered, weights = active(centered, weights)
    weighted = rooted(centered, weights)
    total = np.einsum("ij,ij->j", weighted, weighted).astype(np.longdouble)
    out_of_range = np.isinf(total) | (total < _SMALLEST_SAFE_SQUARE)
    total[out_of_range] = np.square(weighted[:, out_of_range].astype(np.longdouble)).sum(axis=0)
    return Sums(len(centered), _weight(centered, weights), total)


def deviations(squares: Sums, ddof: int) -> Vector:
    """σ = √((n/d)·Σ w·Xc²)."""
    variances = squares.total / squares.weight * squares.rows / (squares.rows - ddof)
    return np.asarray(np.sqrt(variances), dtype=np.float64)


def divisors(deviations: Vector, scale: bool | str) -> Vector:
    """What each centred column is divided by: σ, √σ (Pareto) or 1."""
    if scale == "pareto":
        return np.sqrt(deviations)
    return deviations if scale else np.ones_like(deviations)


def standardize(centered: Matrix, divisors: Vector, out: Matrix | None = None) -> Matrix:
    """Y = Xc / σ."""
    return np.divide(centered, divisors, out=out)


def normalize(standardized: Matrix, d: int, out: Matrix | None = None) -> Matrix:
    """Z = Y / √d."""
    return np.divide(standardized, np.sqrt(d), out=out)


def sum_products(z: Matrix, weights: Weights) -> Sums:
    """Σ w·z·zᵀ, of shape (p, p)."""
    z, weights = active(z, weights)
    weighted = rooted(z, weights)
    return Sums(len(z), _weight(z, weights), weighted.T @ weighted)


def correlation(products: Sums) -> Matrix:
    """R = Zᵀ·diag(n·w)·Z."""
    return np.asarray(products.total * (products.rows / products.weight))


def active_rows(blocks: Iterable[tuple[Matrix, Weights]]) -> tuple[Matrix, Weights]:
    """All the active rows in one matrix, with their weights."""
    parts = [active(block, weights) for block, weights in blocks]
    if len(parts) == 1:
        return parts[0]
    rows = np.concatenate([block for block, _ in parts])
    weights = [weights for _, weights in parts if weights is not None]
    return rows, np.concatenate(weights) if weights else None


def weighted_rows(blocks: Iterable[tuple[Matrix, Weights]]) -> Matrix:
    """All active rows times √(n·w), so that R is the result's plain product with itself."""
    rows, weights = active_rows(blocks)
    return rows if weights is None else rooted(rows, weights / weights.mean())


def score_unit(d: int, scores_from: str) -> float:
    """What F = Y·V is multiplied by to give the scores: Z·V is F/√d."""
    return 1.0 if scores_from == "standardized" else float(d**-0.5)
