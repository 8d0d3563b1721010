"""Open a file as the kind of table that its first bytes show."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from pcaflow import capacity
from pcaflow.errors import InputError
from pcaflow.ledger import InputFile, Ledger
from pcaflow.reading import text
from pcaflow.reading.delimited import Delimited
from pcaflow.reading.table import Table
from pcaflow.reading.typed import Frames
from pcaflow.settings import Settings, changed

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_ARCHIVE = (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")
# Numbers pack to about a third of their size.
_GZIP_RATIO = 3
_CELLS_PER_BLOCK = 2**20


class _Worksheet(Delimited):
    place = "row"

    def __init__(self, path: Path, settings: Settings) -> None:
        from pcaflow.reading.workbook import sheet_as_csv

        content, self._sheet, self._other_sheets = sheet_as_csv(
            path, settings.sheet, settings.decimal
        )

        def pieces(size: int) -> Iterator[bytes]:
            return (content[start : start + size] for start in range(0, len(content), size))

        super().__init__(str(path), pieces, len(content), settings, ",")

    def described(self) -> InputFile:
        return InputFile(
            file=self.file,
            place=self.place,
            kind="workbook",
            sheet=self._sheet,
            other_sheets=self._other_sheets,
            header_line=self.layout.header_line,
        )


def _parquet(path: Path, settings: Settings) -> Table:
    damaged = InputError(f"{path} is a damaged Parquet file. Copy or save it again.")
    try:
        table = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        head, rows = table.head(1000).collect(), table.select(pl.len()).collect().item()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise damaged from None
    capacity.check_columns(str(path), head.width)

    def frames() -> Iterator[pl.DataFrame]:
        size = max(_CELLS_PER_BLOCK // max(head.width, 1), 512)
        try:
            yield from table.collect_batches(chunk_size=size) if rows > head.height else [head]
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            raise damaged from None

    return Frames(str(path), head, frames, rows, settings)


def open_table(path: Path, settings: Settings) -> Table:
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"PAR1\x15"):
        return _parquet(path, settings)
    if start.startswith(_WORKBOOK):
        return _Worksheet(path, settings)
    if start.startswith(_OTHER_ARCHIVE):
        raise InputError(
            f"{path} is packed in a way that pcaflow cannot read. Unpack it, or use gzip."
        )
    size = path.stat().st_size * (_GZIP_RATIO if start.startswith(b"\x1f\x8b") else 1)

    def pieces(size: int) -> Iterator[bytes]:
        return text.as_utf8(text.file_pieces(path, size), str(path), settings.encoding)

    return Delimited(str(path), pieces, size, settings)


def open_further_rows(path: Path, settings: Settings, ledger: Ledger) -> Table:
    """A table of new rows. Where it lies is found anew, and a doubtful 2.500 is read as it was."""
    found_anew = changed(settings, skip_rows=None, sheet=None, separator=None)
    table = open_table(path, found_anew)
    marks = {column.decimal for column in ledger.columns if column.decimal}
    separator = table.described().separator
    same_kind = separator is not None and separator == ledger.inputs[0].separator
    if same_kind and len(marks) == 1 and not any(style.thousands for style in table.formats({})):
        return open_table(path, changed(found_anew, decimal=marks.pop()))
    return table
