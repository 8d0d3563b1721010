"""A spreadsheet's sheet as CSV text, so that one reader finds the table in both."""

import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

import fastexcel
import polars as pl

from pcaflow import capacity, process
from pcaflow.errors import InputError, nearest, quoted

# Memory for each byte of a workbook's XML, while it is parsed.
_MEMORY_PER_BYTE = 6


def _cells(path: Path, sheet: str, dtype: Literal["string", "float"]) -> pl.DataFrame:
    options: dict[str, Any] = {"header_row": None, "skip_rows": 0, "dtypes": dtype}
    loaded = fastexcel.read_excel(path.read_bytes()).load_sheet(sheet, **options)
    return pl.DataFrame(loaded.to_polars())


def _chosen(path: Path, sheets: list[str], wanted: str | None) -> str:
    by_number = {str(number): name for number, name in enumerate(sheets, 1)}
    if (name := wanted if wanted in sheets else by_number.get(wanted or "1")) is None:
        raise InputError(
            f"The setting `sheet` is {quoted(wanted)}, but {path} has no such sheet. "
            + nearest(wanted, sheets)
        )
    return name


def sheet_as_csv(
    path: Path, wanted: str | None, decimal: str | None
) -> tuple[bytes, str, list[str]]:
    """The content, the sheet's name and the names of the other sheets."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            capacity.check_unpacked(str(path), path.stat().st_size, unpacked)
            capacity.check_memory(f"Reading {path}", _MEMORY_PER_BYTE * unpacked, "Save it as CSV.")
        sheets = fastexcel.read_excel(path.read_bytes()).sheet_names
        sheet = _chosen(path, sheets, wanted)
        # fastexcel's text keeps 007 but rounds numbers to nine decimals, so both are read.
        with ThreadPoolExecutor(min(2, process.cores())) as pool:
            reading_numbers = pool.submit(_cells, path, sheet, "float")
            texts, numbers = (
                pool.submit(_cells, path, sheet, "string").result(),
                reading_numbers.result(),
            )
    except (fastexcel.FastExcelError, zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise InputError(
            f"{path} is not a workbook that can be read. If it is a zip archive, unpack it; "
            "otherwise save it again as .xlsx or CSV."
        ) from None
    columns = [
        _exact(*pair) for pair in zip(texts.get_columns(), numbers.get_columns(), strict=True)
    ]
    if decimal == "," or any(
        column.str.contains(r"^\s*-?[0-9.]+,[0-9]+\s*$").any() for column in columns
    ):
        columns = [_beyond_doubt(column, decimal) for column in columns]
    # Leading lines of bare separators keep each line's number equal to its row in the sheet.
    content = pl.DataFrame(columns).write_csv(include_header=False) if columns else ""
    others = [name for name in sheets if name != sheet]
    return content.encode(), sheet, others


def _exact(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    rounded = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    texts = (
        numbers.cast(pl.String).zip_with(rounded, texts).alias(texts.name)
        if rounded.any()
        else texts
    )
    dates = r"^1899-12-31 (.*)$|^([0-9]{4}-[0-9]{2}-[0-9]{2}) 00:00:00$"  # a time, or a day
    return texts.str.replace_all(r"[\r\n]+", " ").str.replace(dates, "${1}${2}")


def _beyond_doubt(cells: pl.Series, decimal: str | None) -> pl.Series:
    """Beside text with decimal commas, a cell's number 2.125 must not pass for 2125."""
    cells = cells.str.replace(r"^-?[0-9]+\.[0-9]{3}$", "${0}0")
    return cells.str.replace(r"^(-?[0-9]+)\.([0-9e+-]+)$", "${1},${2}") if decimal == "," else cells
