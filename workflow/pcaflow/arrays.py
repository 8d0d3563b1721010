"""The array types that every layer shares."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]
Vector: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]

# Raw row weights: None when all rows count equally, 0 for a supplementary row.
Weights: TypeAlias = Vector | None

# A table that can be walked again and again, one block of rows at a time.
Blocks: TypeAlias = Callable[[], Iterable[tuple[Matrix, Weights]]]

EPSILON = float(np.finfo(np.float64).eps)
