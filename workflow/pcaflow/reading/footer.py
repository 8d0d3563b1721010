"""What people put below a table: empty rows and footnotes."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from pcaflow.ledger import SkippedLine
from pcaflow.reading import text
from pcaflow.reading.cells import Kind, classify
from pcaflow.reading.layout import Layout
from pcaflow.reading.summary_names import summary_name
from pcaflow.reading.table import skipped_line
from pcaflow.reading.text import PADDING, Chunk, Record

_MARKED = re.compile(r"(?i)[#*!`†‡©(]|[^:]*:(\s|$)|(sources?|notes?)\b")
_MOST_FOOTNOTES = 200


def is_named_as_summary(record: Record) -> bool:
    name = next(filter(None, (cell.strip(PADDING) for cell in record.cells)), "")
    return summary_name(name) is not None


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
) -> tuple[Chunk, list[SkippedLine]]:
    """Part the last chunk into its body and the notes below it."""
    data, end, line = chunk.data, len(chunk.data), chunk.first_line + chunk.lines
    notes: list[SkippedLine] = []
    nothing = PADDING.encode() + layout.separator.encode() + b'"'
    footnotes = 0
    while end and footnotes < _MOST_FOOTNOTES:
        start, line_after = text.record_start(data, end), line
        line -= data.count(b"\n", start, end)
        found = text.records(text.decoded(data[start:end], file, line), layout.separator, line)
        if len(found) > 1:  # two stray quotes, and no cell that spans lines
            line, record = found[-1].line, found[-1]
            start = data.rfind(b"\n", 0, end - 1) + 1
        else:
            record = found[0]
        before = data[data.rfind(b"\n", 0, max(start - 1, 0)) + 1 : start]
        if text.is_blank(record.cells):
            notes.append(SkippedLine(line, "blank"))
        elif _is_footnote(record, layout, numeric, bool(start) and not before.strip(nothing)):
            notes.append(skipped_line(record, "footnote", layout.separator))
            footnotes += 1
        else:
            line = line_after
            break
        end = start
    return Chunk(data[:end], chunk.first_line, line - chunk.first_line, True), notes
