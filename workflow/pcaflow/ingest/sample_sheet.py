"""A second table of labels, joined to the rows by id."""

from pathlib import Path

import numpy as np
import polars as pl

from pcaflow.errors import InputError, listed, quoted
from pcaflow.reading.cells import Format, Kind, as_labels, classify, to_numbers
from pcaflow.reading.names import Matcher, is_id_like
from pcaflow.reading.opening import open_table
from pcaflow.reading.table import Reading, Table
from pcaflow.settings import Settings, changed


def _open(path: Path, settings: Settings) -> Table:
    return open_table(
        path, Settings(encoding=settings.encoding, header=True, na_values=settings.na_values)
    )


def column_names(settings: Settings) -> list[str]:
    return _open(Path(settings.sample_sheet), settings).names if settings.sample_sheet else []


def without_sheet_columns(settings: Settings, table: Table) -> Settings:
    """`labels` and `exclude` reach the sheet too: leave out the names that only it has."""
    in_sheet, in_table = Matcher(column_names(settings), ""), Matcher(table.names, "")

    def for_table(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if not in_sheet.find(name) or in_table.find(name))

    return changed(settings, labels=for_table(settings.labels), exclude=for_table(settings.exclude))


class SampleSheet:
    def __init__(
        self, path: Path, settings: Settings, id_name: str | None, taken: list[str]
    ) -> None:
        """`taken` holds the table's own column names, which the sheet's must not hide."""
        table = _open(path, settings)
        every = list(range(len(table.names)))
        blocks = list(table.blocks(Reading({}, every)))
        cells = [pl.concat([block.texts[j] for block in blocks]) for j in every]
        lines = np.concatenate([block.lines for block in blocks])
        match = Matcher(table.names, table.file)
        key = (
            match.exact(id_name or "\0") or [j for j in every if is_id_like(table.names[j])] or [0]
        )[0]
        self.file, self.key_name, self.ids = table.file, table.names[key], cells[key].fill_null("")
        if len(
            repeated := np.flatnonzero((self.ids.is_duplicated() & (self.ids != "")).to_numpy())
        ):
            name = self.ids[int(repeated[0])]
            first, second = lines[(self.ids == name).to_numpy()][:2]
            raise InputError(
                f"{self.file}, {table.place}s {first} and {second}, "
                f"column {quoted(self.key_name)}: "
                f"the id {quoted(name)} is there twice. Keep one of the two."
            )
        as_text = {j for name in settings.labels for j in match.find(name)}
        self.excluded = {j for name in settings.exclude for j in match.find(name)} - {key}
        self.excluded_names = [table.names[j] for j in sorted(self.excluded)]
        self.columns, used = [], set(taken)
        for j, style in enumerate(table.formats({})):
            if j != key and j not in self.excluded:
                name = table.names[j]
                while name in used:
                    name += " (sheet)"
                used.add(name)
                numeric = j not in as_text and not is_id_like(table.names[j])
                self.columns.append(_typed(cells[j], style, numeric, settings).alias(name))

    def rows_for(self, ids: pl.Series) -> tuple[list[pl.Series], pl.Series]:
        """The sheet's columns in the order of `ids`, and which ids it has."""
        places = pl.DataFrame({"id": self.ids}).with_row_index("place").filter(pl.col("id") != "")
        place = (
            ids.alias("id").to_frame().join(places, "id", "left", maintain_order="left")["place"]
        )
        return [
            column.alias("").gather(place).alias(column.name) for column in self.columns
        ], place.is_not_null()

    def refuse_no_match(self, table_ids: list[str]) -> InputError:
        return InputError(
            f"No id in {self.file} matches a row of the table. Its column {quoted(self.key_name)} "
            f"has {listed(self.ids, 3)}, and the table has {listed(table_ids, 3)}. "
            "Spell them alike."
        )


def _typed(cells: pl.Series, style: Format, may_be_numeric: bool, settings: Settings) -> pl.Series:
    na_values = settings.na_values or ()
    values, stray = to_numbers(cells, style, na_values)
    is_code = (classify(cells) == Kind.CODE).any() and style.whole
    if may_be_numeric and not (stray.any() or is_code or style.doubt):
        return pl.Series(values, nan_to_null=True)
    return as_labels(cells, settings.na_values)
