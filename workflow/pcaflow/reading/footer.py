"""What people put below a table: empty rows, footnotes and a row of totals."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from pcaflow.arrays import Vector
from pcaflow.errors import InputError, quoted
from pcaflow.reading import text
from pcaflow.reading.cells import Kind, classify
from pcaflow.reading.layout import Layout
from pcaflow.reading.table import Block, Skipped
from pcaflow.reading.text import PADDING, Chunk, Record

_TOTAL = re.compile(
    r"(?i)(grand |sub)?(totals?|totale|totaux|sums?|somme|summe|gesamt|insgesamt|suma|"
    r"means?|average|avg|moyenne|mittelwert)( général| general)?\s*:?"
)
_OTHER_SUMMARY = re.compile(r"(?i)(sd|std|stdev|se|sem|cv|min|max|median|n|count|écart.type)\.?:?")
_PROSE = re.compile(r"(?i)[#*!`†‡©(]|[^:]*:(\s|$)|(sources?|notes?)\b|(\S+\s+){3}")
# Fewer rows than this may add up to the last one by chance.
_ROWS_ABOVE_AN_UNNAMED_TOTAL = 4
_MOST_FOOTNOTES = 200


def _named(record: Record, pattern: re.Pattern[str]) -> bool:
    return any(
        pattern.fullmatch(cell.strip(PADDING)) for cell in record.cells[:8] + record.cells[-3:]
    )


def _is_footnote(record: Record, layout: Layout, numeric: Sequence[int], after_gap: bool) -> bool:
    cells = [cell.strip(PADDING) for cell in record.cells]
    first, fits = next(filter(None, cells)), len(layout.names) <= len(cells) <= layout.most_fields
    kinds = classify(pl.Series(cells))
    has_values = np.isin(
        kinds[[j for j in numeric if j < len(cells)]], (Kind.EMPTY, Kind.TEXT), invert=True
    ).any()
    if fits and has_values:
        return False
    if _PROSE.match(first):
        return True
    if has_values:
        return False
    in_words = " " in first or (layout.separator == " " and len(cells) > 1)
    return after_gap or (in_words and (not fits or (0 in numeric and bool(cells[0]))))


def split_footer(
    chunk: Chunk, layout: Layout, numeric: Sequence[int], file: str
) -> tuple[Chunk, list[Record], list[Skipped]]:
    """Part the last chunk into its body, the last rows (which may be totals) and the notes."""
    data, end, line = chunk.data, len(chunk.data), chunk.first_line + chunk.lines
    last_rows: list[Record] = []
    notes: list[Skipped] = []
    nothing = PADDING.encode() + layout.separator.encode() + b'"'
    footnotes = 0
    while end and footnotes < _MOST_FOOTNOTES:
        start = text.record_start(data, end)
        line -= data.count(b"\n", start, end)
        found = list(
            text.records(text.decoded(data[start:end], file, line), layout.separator, line)
        )
        if len(found) > 1:  # two stray quotes, and no cell that spans lines
            line, record = found[-1].line, found[-1]
            start = data.rfind(b"\n", 0, end - 1) + 1
        else:
            record = found[0]
        before = data[data.rfind(b"\n", 0, max(start - 1, 0)) + 1 : start]
        end = start
        if text.is_blank(record.cells):
            notes.append(Skipped(line, "blank"))
        elif not last_rows and _is_footnote(
            record, layout, numeric, bool(start) and not before.strip(nothing)
        ):
            notes.append(Skipped.of(record, "footnote", layout.separator))
            footnotes += 1
        else:
            last_rows.insert(0, record)
            if (
                not (_named(record, _TOTAL) or _named(record, _OTHER_SUMMARY))
                or len(last_rows) > 12
            ):
                break
    return Chunk(data[:end], chunk.first_line, line - chunk.first_line, True), last_rows, notes


class Totals:
    """Running column sums, against which the last rows are tested."""

    def __init__(self) -> None:
        self.rows = 0
        self.sums: Vector = np.zeros(1)
        self.counts: Vector = np.zeros(1)
        self._latest: list[Vector] = []
        self._found = False

    def add(self, block: Block) -> None:
        sums, counts = block.numbers.sum(axis=0), np.full(block.numbers.shape[1], len(block.lines))
        if np.isnan(sums).any():
            known = ~np.isnan(block.numbers)
            sums, counts = np.where(known, block.numbers, 0).sum(axis=0), known.sum(axis=0)
        self.rows, self.sums, self.counts = (
            self.rows + len(block.lines),
            self.sums + sums,
            self.counts + counts,
        )
        self._latest = [*self._latest[-1:], block.numbers]

    def is_summary(self, record: Record, values: Vector, file: str) -> bool:
        """Whether a row sums up those above. A name alone is not enough: Total is also a firm."""
        known = ~np.isnan(values) & (self.counts > 0)
        if self._found and (_named(record, _TOTAL) or _named(record, _OTHER_SUMMARY)):
            return True
        if self.rows < 2:
            return False
        values, sums, counts = values[known], self.sums[known], self.counts[known]
        if _named(record, _TOTAL):
            # A sheet shows rounded values, and adds up the exact ones.
            agree = np.isclose(values, sums, 0.01) | np.isclose(values, sums / counts, 0.02, 0.05)
            if known.any() and not agree.any():
                raise InputError(
                    f"{file}, line {record.line}: the row {quoted(', '.join(record.cells[:4]))} is "
                    "named like a total, but does not hold the sums or means of the rows above. "
                    "Delete the line if it is a summary, or rename it if it is data."
                )
            self._found = True
        elif self.rows >= _ROWS_ABOVE_AN_UNNAMED_TOTAL and np.isclose(values, sums, 1e-6, 0).all():
            largest = np.fmax.reduce(np.abs(np.concatenate(self._latest)))[known]
            self._found = (np.abs(values) > largest).sum() > 1
        return bool(self._found)
