"""Varimax rotation with Kaiser normalisation."""

from itertools import combinations

import numpy as np

from pcaflow.arrays import Matrix
from pcaflow.errors import InputError
from pcaflow.maths.eigen import signed

_MOST_SWEEPS = 10_000
_FLAT = 1e-13


def _turn(columns: Matrix, first: int, second: int) -> bool:
    """Rotate two axes by the best angle for them (Kaiser 1958); False if it is 0 already."""
    pair = columns[:, first] + 1j * columns[:, second]
    squares = pair**2
    fourth = (squares**2).sum() - squares.sum() ** 2 / len(pair)
    noise = _FLAT * len(pair)
    if abs(fourth.imag) <= noise and fourth.real >= -noise:
        return False
    pair *= np.exp(-1j * np.angle(fourth) / 4)
    columns[:, first], columns[:, second] = pair.real, pair.imag
    return True


def varimax(loadings: Matrix) -> Matrix:
    """Rotate (p, k) loadings until no turn of two axes makes them simpler.

    Columns come largest variance first, signed as eigenvectors are.
    """
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    columns = np.asfortranarray(loadings / np.where(lengths > 0, lengths, 1))
    pairs = list(combinations(np.flatnonzero(loadings.any(axis=0)).tolist(), 2))
    for _ in range(_MOST_SWEEPS):
        if not sum(_turn(columns, first, second) for first, second in pairs):
            rotated = columns * lengths
            return signed(rotated[:, np.argsort(-np.square(rotated).sum(axis=0), kind="stable")])
    raise InputError("Varimax did not settle. Rotate fewer axes, with `components`.")
