"""Where the table lies in a text file, found once from a sample of its first lines."""

import unicodedata
from dataclasses import dataclass
from itertools import zip_longest

from pcaflow import capacity
from pcaflow.errors import InputError, one_line, quoted
from pcaflow.ledger import SkippedLine
from pcaflow.reading import text
from pcaflow.reading.header import Sample, find_header, is_units_row
from pcaflow.reading.na_values import every_spelling
from pcaflow.reading.separator import find_separator
from pcaflow.reading.table import skipped_line
from pcaflow.reading.text import PADDING, Record
from pcaflow.settings import Settings


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]  # "" for a first column that has no name
    fields: int  # in a usual line: more than the names when lines end in a separator
    most_fields: int
    header_line: int | None
    first_data_line: int
    above: list[SkippedLine]
    below_header: list[Record]  # rows of text, such as units
    sample: list[Record]  # the first data rows
    headings: list[list[str]]  # the header and the rows of text under it, as written


def wrong_length(file: str, record: Record, expected: int, separator: str) -> InputError:
    found = len(record.cells)
    remedy = (
        f"Remove the extra {quoted(separator)}, or put quotes around the cell that holds it."
        if found > expected
        else "Complete the row: a missing value still needs its separator."
    )
    start = one_line(separator.join(record.cells), 60)
    return InputError(
        f"{file}, line {record.line}: found {found} field(s) where the table has {expected}, in "
        f"{quoted(start)}. {remedy} If the table starts further down, set `skip_rows`."
    )


def _names(
    header: Record | None, body: list[Record], fields: int, file: str, separator: str
) -> list[str]:
    used = max((_filled_length(row.cells) for row in body if len(row.cells) == fields), default=0)
    if header is None:
        return [f"V{position}" for position in range(1, used + 1)]
    names = [unicodedata.normalize("NFC", cell.strip(PADDING)) for cell in header.cells]
    if names[0] == "#" and len(names) > fields:
        del names[0]
    names[0] = names[0].removeprefix("# ")  # as NumPy writes a header
    if len(names) == used - 1 and len({row.cells[0] for row in body}) == len(body):
        names.insert(0, "")  # R names every column but that of the row names
    if len(names) < used:
        raise wrong_length(
            file, next(row for row in body if len(row.cells) == fields), len(names), separator
        )
    names = names[: max(used, _filled_length(names))]
    return [name or (f"V{j + 1}" if j else "") for j, name in enumerate(names)]


def _with_subheadings(header: Record, below: list[Record]) -> Record:
    """Where a heading spans columns, as merged cells do, the row below tells them apart."""
    spanning = header.cells[1 : _filled_length(below[0].cells)] if below else []
    if len(set(spanning) - {""}) == len(spanning):
        return header
    tops = [cell.strip() for cell in header.cells]
    for j in range(1, len(tops)):
        tops[j] = tops[j] or tops[j - 1]
    pairs = zip_longest(tops, below[0].cells, fillvalue="")
    return Record(header.line, [f"{top} {lower}".strip() for top, lower in pairs])


def _filled_length(cells: list[str]) -> int:
    length = len(cells)
    while length and not cells[length - 1].strip(PADDING):
        length -= 1
    return length


def find_layout(head: str, file: str, settings: Settings, separator: str | None = None) -> Layout:
    skip = settings.skip_rows or 0
    *skipped_lines, head = head.split("\n", skip)
    if head.count("\0") > len(head) / 3:
        raise InputError(f"{file} is not {settings.encoding} text. Try `encoding: utf-16-le`.")
    separator = separator or settings.separator or find_separator(head)
    rows = [row for row in text.records(head, separator, skip + 1) if not text.is_blank(row.cells)]
    if not rows:
        below = " below the lines that `skip_rows` skips" if skip else ""
        raise InputError(f"{file} is empty{below}: it has no rows. Check the file.")
    capacity.check_columns(file, max(len(row.cells) for row in rows))

    sample = Sample(rows, every_spelling(settings.na_values))
    if settings.skip_rows is not None and settings.header is not None:
        header, start = (0, 1) if settings.header else (None, 0)
    else:
        header, start = find_header(sample, file, settings.header)
    if header is None and start and settings.header is None:
        # Several words just above the data are its header, even if their number is wrong.
        before = rows[start - 1]
        is_a_sentence = separator == " " and len(before.cells) != sample.fields + 1
        adjacent = before.line + 1 == rows[start].line
        if adjacent and _filled_length(before.cells) > 1 and not is_a_sentence:
            header = start - 1
    units, turned = start, settings.variables_in == "rows"
    while header is not None and units < len(rows) - 1 and is_units_row(sample, units, turned):
        units += 1

    body = rows[units:]
    heading = (
        None
        if header is None
        else _with_subheadings(rows[header], [] if turned else rows[start:units])
    )
    names = _names(heading, body, sample.fields, file, separator)
    above = [SkippedLine(n, "skip_rows", line.strip()) for n, line in enumerate(skipped_lines, 1)]
    above += [
        skipped_line(row, "title", separator) for row in rows[: start if header is None else header]
    ]
    above += [skipped_line(row, "units", separator) for row in rows[start:units]]
    fields = max(sample.fields, len(names))
    return Layout(
        separator,
        names,
        fields,
        max(fields, 0 if header is None else len(rows[header].cells)),
        None if header is None else rows[header].line,
        body[0].line if body else skip + head.count("\n") + 2,
        above,
        rows[start:units],
        [row for row in body if len(names) <= len(row.cells) <= fields],
        [] if header is None else [row.cells for row in rows[header:units]],
    )
