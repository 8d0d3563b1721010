"""A spreadsheet's sheet as CSV text, so that one reader finds the table in both."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from pcaflow.ledger import InputFile, Notice
from pcaflow.reading.delimited import Delimited
from pcaflow.reading.workbook import load_sheet
from pcaflow.settings import Settings

_MERGES_LISTED = 1000


def _beyond_doubt(cells: pl.Series, decimal: str | None) -> pl.Series:
    """Beside text with decimal commas, a cell's number 2.125 must not pass for 2125."""
    cells = cells.str.replace(r"^(-?[0-9]+\.[0-9]{3})(%?)$", "${1}0${2}")
    if decimal != ",":
        return cells
    return cells.str.replace(r"^(-?[0-9]+)\.([0-9e+-]+%?)$", "${1},${2}")


def _as_csv(columns: list[pl.Series], decimal: str | None) -> bytes:
    if decimal == "," or any(
        column.str.contains(r"^\s*-?[0-9.]+,[0-9]+\s*%?$").any() for column in columns
    ):
        columns = [_beyond_doubt(column, decimal) for column in columns]
    # Leading lines of bare separators keep each line's number equal to its row in the sheet.
    return pl.DataFrame(columns).write_csv(include_header=False).encode() if columns else b""


class Worksheet(Delimited):
    place = "row"

    def __init__(self, path: Path, settings: Settings) -> None:
        self._sheet = load_sheet(path, settings.sheet)
        self._find_table(path, settings)
        # Titles and headings are merged too, and years stand over percentages. So these two come
        # after the first row of data is known.
        shown = [] if "percent_cells" in settings.as_is else self._show_percents()
        filled = [] if "merged_cells" in settings.as_is else self._fill_merged()
        found = {"merged_cells": filled[:_MERGES_LISTED], "percent_cells": shown}
        self._of_sheet = [Notice(kind, names=names) for kind, names in found.items() if names]
        if self._of_sheet:
            self._find_table(path, settings)
        self._sheet.cells.clear()

    def _find_table(self, path: Path, settings: Settings) -> None:
        content = _as_csv(list(self._sheet.cells.values()), settings.decimal)

        def pieces(size: int) -> Iterator[bytes]:
            return (content[start : start + size] for start in range(0, len(content), size))

        super().__init__(str(path), pieces, len(content), settings, ",")

    def _show_percents(self) -> list[str]:
        """A cell that shows 12% holds 0.12. Write it as shown, as saving to CSV would."""
        cells, start, names = self._sheet.cells, self.layout.first_data_line - 1, []
        for name, j in zip(self.names, cells, strict=False):
            if not (count := self._sheet.map.percents[j]):
                continue
            above, rows = cells[j][:start], cells[j][start:]
            numbers = rows.cast(pl.Float64, strict=False)
            if 2 * count > numbers.count() > 0:
                shown = (numbers * 100).round_sig_figs(15).cast(pl.String) + "%"
                cells[j] = pl.concat([above, shown.fill_null(rows).alias(above.name)])
                names.append(name)
        return names

    def _fill_merged(self) -> list[str]:
        """Repeat a merged cell down the rows of data, or along a row of groups under the header."""
        cells, start = self._sheet.cells, self.layout.first_data_line - 1
        under_header, filled = range(self.layout.header_line or start, start), []
        if not self._sheet.map.merged:
            return []
        frame = pl.DataFrame(list(cells.values()))
        in_use = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_list()
        columns: dict[int, list[str | None]] = {}

        def column(j: int) -> list[str | None]:
            if j not in columns:
                columns[j] = cells[j].to_list()
            return columns[j]

        for span in sorted(self._sheet.map.merged):
            if span.left not in cells or not 0 <= span.top < len(cells[span.left]):
                continue
            value, places = column(span.left)[span.top], []
            if span.top >= start:
                end = min(span.bottom + 1, len(cells[span.left]))
                places = [(row, span.left) for row in range(span.top + 1, end)]
            elif span.top < under_header.start - 1 <= span.bottom and self.layout.header_line:
                places = [(under_header.start - 1, span.left)]  # a heading two rows high
            elif span.top in under_header:
                places = [(span.top, j) for j in cells if span.left < j <= span.right]
            # A merged note under the table has empty rows beside it, and they stay empty.
            if value and (places := [(i, j) for i, j in places if in_use[i]]):
                filled.append(str(span))
                for row, j in places:
                    column(j)[row] = value
        cells |= {j: pl.Series(cells[j].name, texts, pl.String) for j, texts in columns.items()}
        return filled

    def described(self) -> InputFile:
        as_text = super().described()
        return replace(
            as_text,
            kind="workbook",
            encoding=None,
            separator=None,
            sheet=self._sheet.name,
            other_sheets=self._sheet.others,
            notices=[*(as_text.notices or ()), *self._of_sheet] or None,
        )
