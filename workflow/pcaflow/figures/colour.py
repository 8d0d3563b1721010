"""The column that colours the rows."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.arrays import Indices, Vector
from pcaflow.errors import InputError, nearest, quoted
from pcaflow.figures.drawing.data import PALETTE, Colouring
from pcaflow.files import StoredFile
from pcaflow.results import Results
from pcaflow.store import tables
from pcaflow.words import Words
from pcaflow.words.shorten import shortened


@dataclass(frozen=True)
class Colour:
    name: str
    file: StoredFile
    column: int
    groups: list[str] | None  # None for a number
    other: str | None = None  # the name for all further groups, when there are too many

    @property
    def legend(self) -> list[str] | None:
        return self.groups and shortened(self.groups) + ([self.other] if self.other else [])

    def values(self, cells: pl.Series) -> Vector | Indices:
        if self.groups is None:
            return cells.cast(pl.Float64, strict=False).to_numpy()
        numbers = cells.cast(pl.Enum(self.groups), strict=False).to_physical().cast(pl.Int64)
        return np.where(
            cells.is_null().to_numpy(), -1, numbers.fill_null(len(self.groups)).to_numpy()
        )

    def of_rows(self, results: Results, rows: Indices) -> Colouring:
        cells = tables.cells(results.take(self.file, rows, [self.column]), 0)
        texts = cells.to_list() if self.groups else None
        return Colouring(results.shown([self.name])[0], self.legend, self.values(cells), texts)


def first_grouping(results: Results) -> str | None:
    """The first label with 2 to 12 groups, of which some hold more than one row."""
    fitting = (
        name
        for name, groups in results.ledger.groups.items()
        if 2 <= len(groups) <= min(len(PALETTE), results.rows - 1)
    )
    return next(fitting, None)


def check_colour(name: str | None, known: list[str]) -> None:
    if name not in (None, "none", *known):
        raise InputError(
            f"The setting `color_by` names {quoted(name)}, but no column in the analysis has that "
            f"name. {nearest(name, filter(None, known))}"
        )


def colour_of(results: Results, name: str | None, words: Words) -> Colour | None:
    known = results.ledger.stored_columns
    check_colour(name, known)
    if name is None or name not in known:
        return None
    for file in (results.analysed, files.DATA, files.LABELS):
        names = tables.column_names(results[file])
        if name in names[1:] or file == files.LABELS:
            break
    column = 0 if name == results.ledger.id else names.index(name)
    start = tables.collect(
        results[file], lambda table: table.select(cell=pl.nth(column)).drop_nulls().head(100_000)
    )
    cells = start.to_series()
    if cells.dtype != pl.String:
        return Colour(name, file, column, None)
    as_numbers = cells.cast(pl.Float64, strict=False)
    groups = list(results.ledger.groups.get(name, ())) or cells.unique().sort().to_list()
    if len(groups) > len(PALETTE):
        if not as_numbers.has_nulls():
            return Colour(name, file, column, None)
        commonest = cells.value_counts().sort("count", "cell", descending=[True, False])["cell"]
        return Colour(name, file, column, sorted(commonest[: len(PALETTE) - 1]), words("other"))
    if not groups:
        return None
    numeric = not pl.Series(groups).cast(pl.Float64, strict=False).has_nulls()
    return Colour(name, file, column, sorted(groups, key=float) if numeric else groups)
