"""What people put below a table: empty rows, footnotes and a row of totals."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from pcaflow.arrays import Vector
from pcaflow.errors import InputError, quoted
from pcaflow.ledger import SkippedLine
from pcaflow.reading import text
from pcaflow.reading.cells import Kind, classify
from pcaflow.reading.layout import Layout
from pcaflow.reading.names import is_total
from pcaflow.reading.table import Block, Reading, skipped_line
from pcaflow.reading.text import PADDING, Chunk, Record

_OTHER_SUMMARY = re.compile(
    r"(?i)(% ?)?(r?sd|std?\.? ?(dev|err(or)?)?|standard (deviation|error)|sem?|cv|variance|range|"
    r"min(imum)?|max(imum)?|m[eé]diane?|n|count|écart.type)\.?( ?\(?%\)?)?:?"
)
_MARKED = re.compile(r"(?i)[#*!`†‡©(]|[^:]*:(\s|$)|(sources?|notes?)\b")
# Fewer rows than this may add up to the last one by chance.
_ROWS_ABOVE_AN_UNNAMED_TOTAL = 4
_MOST_FOOTNOTES, _MOST_SUMMARY_ROWS = 200, 12
# A total is rounded for show, and may have been taken before its own terms were rounded.
_HALF_A_LAST_DIGIT, _ROUNDED_TERMS = 0.51, 0.002


def _name(record: Record) -> str:
    return next(filter(None, (cell.strip(PADDING) for cell in record.cells)))


def _is_named_as_summary(record: Record) -> bool:
    return is_total(_name(record)) or _OTHER_SUMMARY.fullmatch(_name(record)) is not None


def _is_footnote(record: Record, layout: Layout, numeric: Sequence[int], after_gap: bool) -> bool:
    cells = [cell.strip(PADDING) for cell in record.cells]
    first, fits = next(filter(None, cells)), len(layout.names) <= len(cells) <= layout.most_fields
    kinds = classify(pl.Series(cells))
    has_values = np.isin(
        kinds[[j for j in numeric if j < len(cells)]], (Kind.EMPTY, Kind.TEXT), invert=True
    ).any()
    if fits and has_values:
        return False
    if _MARKED.match(first):
        return True
    if fits and sum(map(bool, cells)) > 1 and layout.separator != " ":
        return False
    if len(first.split()) > 3 or has_values:
        return len(first.split()) > 3
    in_words = " " in first or (layout.separator == " " and len(cells) > 1)
    return after_gap or (in_words and (not fits or (0 in numeric and bool(cells[0]))))


def split_footer(
    chunk: Chunk, layout: Layout, numeric: Sequence[int], file: str
) -> tuple[Chunk, list[Record], list[SkippedLine]]:
    """Part the last chunk into its body, the last rows (which may be totals) and the notes."""
    data, end, line = chunk.data, len(chunk.data), chunk.first_line + chunk.lines
    last_rows: list[Record] = []
    notes: list[SkippedLine] = []
    nothing = PADDING.encode() + layout.separator.encode() + b'"'
    footnotes = 0
    while end and footnotes < _MOST_FOOTNOTES:
        start = text.record_start(data, end)
        line -= data.count(b"\n", start, end)
        found = text.records(text.decoded(data[start:end], file, line), layout.separator, line)
        if len(found) > 1:  # two stray quotes, and no cell that spans lines
            line, record = found[-1].line, found[-1]
            start = data.rfind(b"\n", 0, end - 1) + 1
        else:
            record = found[0]
        before = data[data.rfind(b"\n", 0, max(start - 1, 0)) + 1 : start]
        end = start
        if text.is_blank(record.cells):
            notes.append(SkippedLine(line, "blank"))
        elif not last_rows and _is_footnote(
            record, layout, numeric, bool(start) and not before.strip(nothing)
        ):
            notes.append(skipped_line(record, "footnote", layout.separator))
            footnotes += 1
        else:
            last_rows.insert(0, record)
            if not _is_named_as_summary(record) or len(last_rows) > _MOST_SUMMARY_ROWS:
                break
    return Chunk(data[:end], chunk.first_line, line - chunk.first_line, True), last_rows, notes


class Totals:
    """Running column sums, against which the last rows are tested."""

    def __init__(self) -> None:
        self.rows = 0
        self.sums: Vector = np.zeros(1)
        self.counts: Vector = np.zeros(1)
        self._latest: list[Vector] = []

    def add(self, block: Block) -> None:
        sums, counts = block.numbers.sum(axis=0), np.full(block.numbers.shape[1], len(block.lines))
        if np.isnan(sums).any():
            known = ~np.isnan(block.numbers)
            sums, counts = np.where(known, block.numbers, 0).sum(axis=0), known.sum(axis=0)
        self.rows += len(block.lines)
        self.sums = self.sums + sums
        self.counts = self.counts + counts
        self._latest = [*self._latest[-1:], block.numbers]

    def _agreement(self, values: Vector) -> float:
        """The share of a row's values that are the sums or means above, as rounded for show."""
        known = ~np.isnan(values) & (self.counts > 0)
        values, sums, counts = values[known], self.sums[known], self.counts[known]
        decimals = sum(values.round(places) != values for places in range(7))
        slack = _HALF_A_LAST_DIGIT * 10.0**-decimals + _ROUNDED_TERMS * np.abs(values)
        agree = np.minimum(np.abs(values - sums), np.abs(values - sums / counts)) <= slack
        return float(agree.mean()) if known.any() else 0.0

    def _is_unnamed_summary(self, values: Vector, is_anonymous: bool) -> bool:
        known = ~np.isnan(values) & (self.counts > 0)
        if self.rows < _ROWS_ABOVE_AN_UNNAMED_TOTAL or known.sum() < 2:
            return False
        if is_anonymous and self._agreement(values) == 1:
            return True
        if not np.isclose(values[known], self.sums[known], 1e-6, 0).all():
            return False
        largest = np.fmax.reduce(np.abs(np.concatenate(self._latest)))[known]
        return bool((np.abs(values[known]) > largest).sum() > 1)

    def are_summaries(self, records: list[Record], reading: Reading, layout: Layout) -> bool:
        """Whether these last rows sum up those above.

        The name alone does not settle it, because a row of data may be called Total.
        """
        first = records[0]
        if not _is_named_as_summary(first):
            text_cells = [first.cells[j] for j in reading.texts if j < len(first.cells)]
            lacks_name = bool(text_cells) and text.is_blank(text_cells) and reading.texts[0] == 0
            return self._is_unnamed_summary(reading.values_of(first), lacks_name)
        totals = [record for record in records if is_total(_name(record))]
        # A word that also stands higher up, such as the grade Average, is a label.
        if any(_name(row) == _name(first) for row in layout.sample if row.line < first.line):
            return False
        return self.rows > 1 and any(
            self._agreement(reading.values_of(row)) >= 0.5 for row in totals
        )


def refuse_false_total(record: Record, values: Vector, layout: Layout, file: str) -> None:
    """For a last row that holds no sums: it may be a summary of another kind."""
    repeats = sum(_name(row) == _name(record) for row in layout.sample if row.line < record.line)
    if is_total(_name(record)) and not repeats and not np.isnan(values).all():
        raise InputError(
            f"{file}, line {record.line}: the row {quoted(', '.join(record.cells[:4]))} is named "
            "like a total, but does not hold the sums or means of all the rows above. Delete it, "
            "and any subtotals, if it is a summary. Rename it if it is data."
        )
