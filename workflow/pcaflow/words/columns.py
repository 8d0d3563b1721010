"""A column of numbers written alike, so that they line up and can be followed by hand."""

import math

import numpy as np

from pcaflow.arrays import Vector
from pcaflow.words import Words

_MOST_TYPED_DECIMALS = 4
# With more digits than this, any number would pass for a rounded one.
_MOST_TYPED = 1e12


def column_texts(values: Vector, words: Words) -> list[str]:
    known = values[np.isfinite(values)]
    largest = float(np.abs(known).max(initial=0))
    if largest and not 1e-3 <= largest < 1e12:
        return [
            words.localised(f"{value:z.2e}") if math.isfinite(value) else "–" for value in values
        ]
    # Values that were typed with few decimals keep exactly those.
    typed = (
        d
        for d in range(_MOST_TYPED_DECIMALS + 1)
        if largest * 10**d < _MOST_TYPED and np.allclose(known, known.round(d), 1e-14, 1e-12)
    )
    spread = min(largest, float(np.ptp(known)) or largest) if len(known) else 0
    enough = 3 - math.floor(math.log10(spread or 1)) - (spread < 1)
    decimals = next(typed, min(max(enough, 0), 8))
    return [
        words.localised(f"{value:z.{decimals}f}") if math.isfinite(value) else "–"
        for value in values
    ]


def statistic_text(value: float, column: Vector, words: Words) -> str:
    """A mean or deviation, with enough digits to subtract it from the column by hand."""
    spread = float(np.ptp(column))
    extra = int(math.log10(abs(value) / spread)) if abs(value) > spread > 0 else 0
    return words.figure(value, min(4 + extra, 16))
