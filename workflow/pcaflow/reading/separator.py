"""Find the mark between fields from a sample of lines."""

import csv
import re
from collections import Counter
from itertools import groupby

import polars as pl

from pcaflow.reading import text
from pcaflow.reading.cells import Kind, classify

_CANDIDATES = ",;\t| "
_JUDGED_CHARACTERS = 20_000
_QUOTED_CELL = re.compile(r'(?<![^,;\t| \n])"(?:[^"]++|"")*+"(?![^,;\t| \r\n])')
_NEAR_TIE = 0.9


def _share_of_numbers(lines: list[str], separator: str) -> float:
    """How much of the text falls into numbers, in rows of one length, when split this way."""
    rows = [record.cells for record in text.records("".join(lines), separator)]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths:
        return 0.0
    width = lengths.most_common(1)[0][0]
    cells = pl.Series([cell for row in rows if len(row) == width for cell in row])
    numbers = cells.filter(classify(cells) >= Kind.BROKEN)
    return float(numbers.str.len_chars().sum() + len(numbers)) / sum(map(len, lines))


def find_separator(sample: str) -> str:
    if declared := re.match(r'"?sep=([ -~\t])"?[,;\t]*\r?\n', sample):
        return declared[1]
    sample = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), sample)
    lines = [line + "\n" for line in sample.split("\n") if re.search("[0-9]", line)]
    judged = max(8, _JUDGED_CHARACTERS * len(lines) // max(len(sample), 1))
    lines = lines[-judged:]
    present = [mark for mark in _CANDIDATES if any(mark in line for line in lines)]
    if "," in present and " " in present and _commas_part_the_header(sample):
        present.remove(" ")
    if present == [","] and _is_one_column_of_decimal_commas(sample):
        return ";"
    if len(present) == 1 and 2 * sum(present[0] in line for line in lines) > len(lines):
        return present[0]
    # The library judges by regularity alone, and in 1,5;2,5 both marks are regular. So it
    # chooses among the marks that give numbers.
    shares = {mark: _share_of_numbers(lines, mark) for mark in present}
    best = sorted((mark for mark in shares if shares[mark]), key=lambda mark: -shares[mark])
    close = [mark for mark in best if shares[mark] >= _NEAR_TIE * shares[best[0]]]
    if not close:
        return max(_CANDIDATES[:-1], key=sample.count)
    try:
        return (
            csv.Sniffer().sniff(_unquoted(lines), "".join(close)).delimiter
            if close[1:]
            else close[0]
        )
    except csv.Error:
        return close[0]


def _commas_part_the_header(sample: str) -> bool:
    """Whether lines such as `plot 1,2` come under `Plot name,Batch`: then 1,2 is no decimal."""
    lines = _QUOTED_CELL.sub("x", sample[:_JUDGED_CHARACTERS]).split("\n")
    runs = groupby(filter(str.strip, lines), key=lambda line: line.count(","))
    table = max((list(run) for commas, run in runs if commas), key=len, default=[])
    return len(table) > 1 and re.search(r"[^0-9\s],|,[^0-9]", table[0]) is not None


def _unquoted(lines: list[str]) -> str:
    # The sniffer's search for quotes takes quadratic time on long lines.
    return re.sub(r'"[^"]*"|\'', "x", "".join(lines[-20:]))


def _is_one_column_of_decimal_commas(sample: str) -> bool:
    header, _, body = sample.partition("\n")
    return "," not in header and all(
        re.fullmatch(r"-?\d*,?\d*\s*", line) for line in body.split("\n")
    )
