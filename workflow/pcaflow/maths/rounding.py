"""Tell a spread from the noise that rounding leaves."""

import numpy as np

from pcaflow.arrays import EPSILON, Mask, Vector

# How far apart, beside their size, a few operations leave values that should be equal: the sum of
# a row's shares is 1 in one row and 0.9999999999999998 in the next.
NOISE = 8 * EPSILON
_LARGEST_EXACT_WHOLE = 2.0**53


def is_constant(low: Vector, high: Vector) -> Mask:
    """Whether each range is no wider than rounding. Whole numbers are exact, so 1 is a spread."""
    size = np.maximum(np.abs(low), np.abs(high))
    exact = (low == np.floor(low)) & (high == np.floor(high)) & (size <= _LARGEST_EXACT_WHOLE)
    # An empty column's range is infinite, and is not constant.
    return np.asarray(np.isfinite(size) & (high <= low + np.where(exact, 0, NOISE * size)))
