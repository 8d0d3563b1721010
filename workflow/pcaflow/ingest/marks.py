"""What the settings say of each row, as the first pass stores it beside the row's cells."""

from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from pcaflow.arrays import Mask

Marks = NDArray[np.uint8]


class Mark(IntFlag):
    NOT_KEPT = 1
    EXCLUDED = 2
    SUPPLEMENTARY = 4  # unless it is left out
    WITHOUT_ID = 8  # it is left out whichever column holds the ids


LEFT_OUT = Mark.NOT_KEPT | Mark.EXCLUDED
OF_SETTING = {
    "keep_rows": Mark.NOT_KEPT,
    "exclude_rows": Mark.EXCLUDED,
    "supplementary_rows": Mark.SUPPLEMENTARY,
}


def are_chosen(marks: Marks) -> Mask:
    return np.asarray(marks & LEFT_OUT == 0)


def are_supplementary(marks: Marks) -> Mask:
    return np.asarray(marks == Mark.SUPPLEMENTARY)
