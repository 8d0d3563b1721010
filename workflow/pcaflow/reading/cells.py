"""What a cell is, and how each column writes its numbers."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pcaflow.arrays import Mask, Vector
from pcaflow.reading.text import PADDING

USUAL_MISSING = ("NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?", ".", "..", "-", "#N/A")
# As labels these could be real ("None", "Na"). Among numbers they cannot.
_MISSING_AMONG_NUMBERS = sorted(
    {word.lower() for word in USUAL_MISSING}
    | {"", "none", "<na>", "n.a.", "...", "--", "–", "—", ":", "#null!"}
)
_SPACES = " \u00a0\u202f\u2009"
_ALWAYS_THOUSANDS = _SPACES + "'’"
_UNIT = r"[\p{Sc}%‰]"
_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"


class Kind(IntEnum):
    EMPTY = 0
    MISSING = 1
    TEXT = 2
    BROKEN = 3  # stands where a number should, but is none: <0.01, inf, #DIV/0!
    CODE = 4  # 007
    WHOLE = 5
    POINT = 6  # can only have a decimal point
    COMMA = 7
    POINT_OR_THOUSANDS = 8  # 1.234
    COMMA_OR_THOUSANDS = 9


Kinds = NDArray[np.int8]


class Format(NamedTuple):
    """How a column is written."""

    numeric: bool = True
    decimal: str = "."
    thousands: str = ""
    unit: str = ""
    whole: bool = False
    plain: bool = True  # polars can read it as it stands
    doubt: str = ""  # a cell that reads two ways, when nothing in the file settles it


def _number(decimal: str, thousands: str) -> str:
    point = re.escape(decimal)
    grouped = f"|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+" if thousands else ""
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if "," in thousands else ""
    return f"^[-+]?(?:(?:[0-9]+{grouped}{lakhs})(?:{point}[0-9]*)?|{point}[0-9]+){_EXPONENT}$"


_PATTERNS = (
    (Kind.POINT_OR_THOUSANDS, r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"),
    (Kind.COMMA_OR_THOUSANDS, r"^[-+]?[1-9][0-9]{0,2},[0-9]{3}$"),
    (Kind.CODE, r"^0[0-9]+$"),
    (Kind.WHOLE, f"^[-+]?(?:[0-9]+|[0-9]{{1,3}}(?:[{_ALWAYS_THOUSANDS}][0-9]{{3}})+){_EXPONENT}$"),
    (Kind.POINT, _number(".", "," + _ALWAYS_THOUSANDS)),
    (Kind.COMMA, _number(",", "." + _ALWAYS_THOUSANDS)),
)
_BROKEN = (
    r"(?i)^(?:[<>≤≥~≈]=?\s*[-+.,0-9e]+%?|<\s*(?:lo[dq]|dl)|[-+]?(?:inf|infinity|∞)|#\S+[!?]|#+)$"
    r"|^(?-i:ND|n\.d\.?|BDL)$"
)


def _bare(cells: pl.Series) -> pl.Series:
    """Without a currency or percent sign, and as a program writes a number."""
    return (
        cells.str.replace("−", "-", literal=True)
        .str.replace(r"^(\p{Sc})\s*-$", "${1}0")  # an accountant's zero
        .str.replace(r"^\((.*[.,\p{Sc}%].*|[0-9]+)\)$", "-${1}")
        .str.replace(r"^([-+]?)\p{Sc}\s*", "${1}")
        .str.replace(rf"\s*{_UNIT}$", "")
        .str.replace(r"([0-9.])[dD]([-+][0-9]+)$", "${1}e${2}")  # Fortran's exponent
    )


def missing_among_numbers(cells: pl.Series, na_values: Sequence[str]) -> Mask:
    usual = cells.str.to_lowercase().is_in(_MISSING_AMONG_NUMBERS)
    return (usual | cells.is_in(list(na_values))).fill_null(True).to_numpy()


def classify(cells: pl.Series, na_values: Sequence[str] = ()) -> Kinds:
    cells = cells.fill_null("").str.strip_chars(PADDING)
    kinds = np.full(len(cells), Kind.TEXT, dtype=np.int8)
    left = np.arange(len(cells))

    def settle(kind: Kind, matches: Mask) -> None:
        nonlocal cells, left
        kinds[left[matches]] = kind
        cells, left = cells.filter(~matches), left[~matches]

    if na_values:
        settle(Kind.MISSING, (cells.is_in(list(na_values)) & (cells != "")).to_numpy())
    # Most cells are plain decimals: one cheap pattern spares them all the others.
    settle(Kind.POINT, cells.str.contains(r"^-?[0-9]+\.(?:[0-9]{1,2}|[0-9]{4,})$").to_numpy())
    settle(Kind.EMPTY, (cells == "").to_numpy())
    settle(Kind.MISSING, missing_among_numbers(cells, ()))
    settle(Kind.BROKEN, cells.str.contains(_BROKEN).to_numpy())
    cells = _bare(cells)
    for kind, pattern in _PATTERNS:
        settle(kind, cells.str.contains(pattern).to_numpy())
    return kinds


class Grid:
    """A sample of cells with their kinds, as (rows, width) arrays. Short rows are padded."""

    def __init__(self, rows: Sequence[Sequence[str]], width: int, na_values: Sequence[str]) -> None:
        flat = [cell for row in rows for cell in (*row[:width], *[""] * (width - len(row)))]
        self.cells = pl.Series(flat, dtype=pl.String).str.strip_chars(PADDING)
        self.kinds = classify(self.cells, na_values).reshape(len(rows), width)

    def matching(self, pattern: str) -> Mask:
        return self.cells.str.contains(pattern).to_numpy().reshape(self.kinds.shape)

    def column(self, index: int, rows: Mask) -> pl.Series:
        return self.cells.gather(np.flatnonzero(rows) * self.kinds.shape[1] + index)


def mostly_numbers(
    numbers: NDArray[np.int_], broken: NDArray[np.int_], texts: NDArray[np.int_]
) -> Mask:
    """Whether columns with these counts of cells are numeric. An empty column is."""
    return np.asarray((numbers + broken >= texts) & ((numbers > 0) | (broken + texts == 0)))


def find_formats(
    grid: Grid, semicolons: bool, decimal: str | None, thousands: str | None
) -> list[Format]:
    """Each column settles its own decimal mark; failing that, the rest of the file does."""
    count = {kind: (grid.kinds == kind).sum(axis=0) for kind in Kind}
    is_number = grid.kinds >= Kind.CODE
    whole = np.asarray((grid.kinds <= Kind.WHOLE).all(axis=0) & is_number.any(axis=0))
    numeric = mostly_numbers(is_number.sum(axis=0), count[Kind.BROKEN], count[Kind.TEXT])
    fractions = (grid.kinds >= Kind.POINT).sum(axis=0)
    numeric &= (count[Kind.CODE] == 0) | (count[Kind.CODE] < fractions)
    points, commas = count[Kind.POINT], count[Kind.COMMA]
    of_column = np.where(points + commas == 0, "", np.where(points >= commas, ".", ","))
    marks = set(of_column[numeric]) - {""}
    of_file = decimal or (str(marks.pop()) if len(marks) == 1 else "")
    # Numbers with more than digits and one mark: a unit, brackets or grouped thousands.
    decorated = (grid.matching(r"[^-+0-9eE.,]|[.,].*[.,]") & is_number).sum(axis=0)
    filled = (grid.kinds > Kind.MISSING).sum(axis=0)

    formats = []
    for j in range(grid.kinds.shape[1]):
        mark, doubt, unit = decimal or str(of_column[j]) or of_file, "", ""
        grouping = thousands or {".": ",", ",": ".", "": ""}[mark]
        dots, comma_cells = count[Kind.POINT_OR_THOUSANDS][j], count[Kind.COMMA_OR_THOUSANDS][j]
        if not mark and (comma_cells or (dots and semicolons)):
            doubt = grid.column(j, grid.kinds[:, j] >= Kind.POINT_OR_THOUSANDS)[0]
        mark = mark or ("," if semicolons else ".")
        if decorated[j]:
            unit = _unit(grid.column(j, is_number[:, j]))
        grouped = comma_cells if mark == "." else dots
        plain = bool(filled[j] and not decorated[j] and not grouped)
        formats.append(Format(bool(numeric[j]), mark, grouping, unit, bool(whole[j]), plain, doubt))
    return formats


def _unit(numbers: pl.Series) -> str:
    units = numbers.str.extract(f"({_UNIT})").drop_nulls()
    if units.is_empty():
        return ""
    commonest: str = units.mode().sort()[0]
    # A bare number among prices is a price. Among percentages, 0.12 may be 12%: the fewer is wrong.
    return "" if commonest in "%‰" and 2 * len(units) < len(numbers) else commonest


def to_numbers(cells: pl.Series, style: Format, na_values: Sequence[str]) -> tuple[Vector, Mask]:
    """The values, NaN where there is none, and which cells are neither a number nor missing."""
    values = np.full(len(cells), np.nan)
    if style.unit not in ("%", "‰"):
        quick = cells
        if style.decimal == ",":
            quick = cells.str.replace_many([".", ","], ["?", "."])
        values = quick.cast(pl.Float64, strict=False).to_numpy(writable=True)
    rest = np.flatnonzero(~np.isfinite(values) & cells.is_not_null().to_numpy())
    stray = np.zeros(len(cells), dtype=bool)
    if len(rest):
        unusual = cells.gather(rest).str.strip_chars(PADDING)
        values[rest] = _decorated_numbers(unusual, style)
        failed = ~np.isfinite(values[rest])
        stray[rest[failed]] = ~missing_among_numbers(unusual.filter(failed), na_values)
        values[rest[failed]] = np.nan
    return values, stray


def _decorated_numbers(cells: pl.Series, style: Format) -> Vector:
    bare, grouping = _bare(cells), style.thousands + _ALWAYS_THOUSANDS
    valid = bare.str.contains(_number(style.decimal, grouping)).to_numpy()
    digits = bare.str.replace_many([*grouping, style.decimal], [""] * len(grouping) + ["."])
    values = digits.cast(pl.Float64, strict=False).to_numpy()
    has_own = cells.str.contains(style.unit, literal=True).to_numpy() & bool(style.unit)
    has_none = ~cells.str.contains(_UNIT).to_numpy()
    if style.unit in ("%", "‰"):
        has_none &= values == 0
    return np.where(valid & (has_own | has_none), values, np.nan)


def as_labels(cells: pl.Series, na_values: Sequence[str] | None) -> pl.Series:
    """Text with missing as null, and accents in one form, so that equal looks are equal."""
    missing = ["", *(USUAL_MISSING if na_values is None else na_values)]
    if cells.str.len_bytes().sum() != cells.str.len_chars().sum():
        cells = cells.str.normalize("NFC")
    absent = cells.is_in(missing)
    return cells.clone().set(absent.fill_null(False), None) if absent.any() else cells
