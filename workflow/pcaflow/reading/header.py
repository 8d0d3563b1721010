"""Tell the header from the titles above it and the data below."""

import re
from collections import Counter

import numpy as np
import polars as pl

from pcaflow.arrays import Mask, Vector
from pcaflow.errors import InputError, quoted
from pcaflow.reading import text
from pcaflow.reading.cells import Grid, Kind
from pcaflow.reading.names import is_id_like
from pcaflow.reading.text import PADDING, Record

_YEARS = (1800, 2100)
# So many numbers in order are no accident.
_LONG_RUN = 8


class Sample:
    """The sample's rows that are not blank, with the cells of each sorted into kinds."""

    def __init__(self, rows: list[Record], na_values: tuple[str, ...]) -> None:
        self.rows = rows
        with_digits = [row for row in rows[1:] if re.search("[0-9]", "".join(row.cells[:50]))]
        lengths = Counter(len(row.cells) for row in reversed(with_digits or rows))
        tied = [n for n, count in lengths.items() if count == max(lengths.values())]
        self.fields = len(rows[0].cells) if len(rows[0].cells) in tied else tied[0]
        self.grid = Grid([row.cells for row in rows], self.fields, na_values)
        self.kinds = self.grid.kinds
        self.numbers, self.texts = self.kinds >= Kind.BROKEN, self.kinds == Kind.TEXT
        self.fits = np.array([self._fits(row.cells) for row in rows])
        body = self.fits & self.numbers.any(axis=1)
        body[0] &= body.sum() == 1
        numbers = self.numbers[body].sum(axis=0)
        self.numeric = (numbers > 0) & (numbers >= self.texts[body].sum(axis=0))
        self.width = max(1, int(self.numeric.sum()))

    def _fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.fields - 1 and text.is_blank(cells[self.fields :])

    def first_full_row(self) -> int | None:
        """The first row with numbers in most numeric columns."""
        numbers = self.numbers[:, self.numeric].sum(axis=1)
        for enough in (2 * numbers > self.width, numbers > self.texts[:, self.numeric].sum(axis=1)):
            if (enough & self.fits).any():
                return int((enough & self.fits).argmax())
        return None

    def is_text_row(self, index: int) -> bool:
        """Whether words stand where most rows have numbers. R's header stands one field left."""
        short = len(self.rows[index].cells) == self.fields - 1
        words = self.kinds[index] == Kind.TEXT
        over_numbers = max(words[self.numeric].sum(), short * words[:-1][self.numeric[1:]].sum())
        return bool(self.fits[index] and 2 * over_numbers >= self.width)

    def names_every_number(self, index: int) -> bool:
        """A header beyond doubt. The first column may lack a name, as R and pandas leave it."""
        filled = self.kinds[index] != Kind.EMPTY
        if len(self.rows[index].cells) == self.fields - 1:
            filled = np.roll(filled, 1)
        return bool(filled[1:][self.numeric[1:]].all()) and self.merit_as_header(index)[2]

    def merit_as_header(self, index: int) -> tuple[bool, int, bool, int]:
        row, following = self.rows[index], self.rows[index + 1 : index + 2]
        first = row.cells[0].strip()
        names = {cell.strip(PADDING) for cell in row.cells} - {""}
        adjacent = not following or following[0].line == row.line + 1
        return not (first.startswith("#") or first.endswith(":")), len(names), adjacent, -index

    def values(self, rows: slice) -> Vector:
        cells = self.grid.cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        return np.asarray(cells.to_numpy().reshape(self.kinds.shape)[rows][:, self.numeric])


def _numbers_are_names(sample: Sample, index: int, file: str) -> bool:
    """Whether a row of numbers is a header of years, wavelengths, doses or positions."""
    row, below = sample.rows[index], sample.values(slice(index + 1, None))
    if not len(below):
        return False
    first, rest = row.cells[0].strip(PADDING), sample.kinds[index + 1 :, 0]
    ids_below = bool(np.isin(rest, (Kind.TEXT, Kind.WHOLE, Kind.CODE)).all()) and (
        len({other.cells[0] for other in sample.rows[index + 1 :]}) == len(rest) > 2
    )
    if (is_id_like(first) and (first or ids_below)) or len(row.cells) == sample.fields - 1 > 2:
        return bool(first or ids_below) and len(row.cells) >= sample.fields - ids_below
    values = sample.values(slice(index, index + 1))[0]
    known = np.isfinite(values)
    values, below = values[known], below[:, known]
    if not len(values):
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    outside = (values < 2 * low - high) | (values > 2 * high - low)
    whole = values % 1 == 0
    years = whole & (_YEARS[0] <= values) & (values <= _YEARS[1])
    steps = np.diff(values)
    in_order = _in_order(values[None])[0]
    if years.all() and (outside.all() or (in_order and len(values) > 2)):
        return not (_in_order(below).all() and np.nanmin(below) >= _YEARS[0] and not outside.all())
    if not in_order or len(values) < 2:
        return False
    unlike = outside | (whole & ((below > np.floor(below)).mean(axis=0) > 0.7))
    even = len(values) > 2 and np.ptp(steps) <= 1e-6 * abs(steps[0])
    if len(values) >= _LONG_RUN:
        return bool(even or _in_order(below).mean() < 0.5 or unlike.all())
    if len(below) > 2 and unlike.all():
        return True
    if values[0] in (0, 1) and (steps == 1).all() and (even or not sample.numeric[0]):
        raise InputError(
            f"{file}, line {row.line}: {quoted(', '.join(row.cells[:9]))} may be column names or "
            "data. Say which, with `header: true` or `header: false`."
        )
    return False


def _in_order(rows: Vector) -> Mask:
    steps = np.diff(rows, axis=1)
    return np.asarray((steps > 0).all(axis=1) | (steps < 0).all(axis=1))


def find_header(sample: Sample, file: str, wanted: bool | None) -> tuple[int | None, int]:
    """The header's index among the sample's rows, and the index from which data may start."""
    full = sample.first_full_row()
    above = range(len(sample.rows) if full is None else full)
    candidates = [index for index in above if sample.is_text_row(index)]
    if full is None:
        return (None, 0) if wanted is False else (header := (candidates or [0])[0], header + 1)
    if wanted is not False:
        best = max(candidates, key=sample.merit_as_header, default=None)
        complete = best is not None and sample.names_every_number(best)
        if not complete and ((wanted and best is None) or _numbers_are_names(sample, full, file)):
            return full, full + 1
        if best is not None:
            return best, best + 1
    start = full
    while start and sample.fits[start - 1] and _is_incomplete_row(sample, start - 1):
        start -= 1
    return None, start


def _is_incomplete_row(sample: Sample, index: int) -> bool:
    adjacent = sample.rows[index + 1].line == sample.rows[index].line + 1
    return adjacent and bool(
        np.isin(sample.kinds[index, sample.numeric], (Kind.EMPTY, Kind.TEXT), invert=True).any()
    )


def is_units_row(sample: Sample, index: int) -> bool:
    """A row of words under the header, unless it is a sample that only has `n.d.` to show."""
    if not sample.fits[index] or sample.numbers[index].any():
        return False
    cells = np.array((sample.rows[index].cells + [""] * sample.fields)[: sample.fields])
    words = {cell.strip() for cell in cells[sample.numeric]}
    if not sample.is_text_row(index):  # a dash stands for no unit
        return "-" in words and not sample.texts[index, ~sample.numeric].any()
    bracketed = all(word[:1] in "([" for word in words)
    has_own_labels = sample.texts[index, ~sample.numeric].all() and not sample.numeric.all()
    return bracketed or (sample.width > 1 and not (has_own_labels and len(words) == 1))
