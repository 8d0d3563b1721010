"""The rows and variables that the lesson shows: the first ones, and one of each special kind."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.arrays import Vector
from pcaflow.files import StoredFile
from pcaflow.results import Results
from pcaflow.store import matrices, tables
from pcaflow.store.memory import Rows

_ALL_ROWS, _FIRST_ROWS = 16, 8
COLUMNS = 5


def _first_row(results: Results, file: StoredFile, column: int, test: pl.Expr) -> list[int]:
    """`test` is on the `column` of the file, which it calls `cell`."""
    found = results.query(
        file,
        lambda table: table.select(cell=pl.nth(column)).with_row_index().filter(test).head(1),
    )
    return found["index"].to_list()


class Window:
    def __init__(self, results: Results) -> None:
        self._results = results
        self.read_variables = matrices.names(results[files.DATA])
        # Of a very wide table, only the first variables are in the stored R.
        in_r = matrices.names(results[files.CORRELATION])
        with_gaps = {name for row in results.ledger.filled_rows for name in row.missing}
        with_gaps |= results.preparation.get("filled", {}).keys()
        filled = [j for j, name in enumerate(in_r) if name in with_gaps][:1]
        self.columns = list(range(min(len(in_r), COLUMNS)))
        if filled and filled[0] >= COLUMNS:
            self.columns[-1] = filled[0]
        self.has_all_columns = len(self.columns) == len(results.variables)

        rows = set(range(results.rows if results.rows <= _ALL_ROWS else _FIRST_ROWS))
        for j in filled:
            is_gap = pl.col("cell").is_nan().fill_null(True)
            column = self.read_variables.index(in_r[j]) + 1
            rows.update(_first_row(results, files.DATA, column, is_gap))
        if len(results.supplementary_rows):
            rows.add(int(results.supplementary_rows[0]))
            rows.update(_first_row(results, files.WEIGHTS, 1, pl.col("cell") > 0))
        self.rows = sorted(rows)
        self.has_all_rows = len(rows) == results.rows

        self.weights: Vector = np.ones(len(rows))
        if files.WEIGHTS in results:
            self.weights = self.read(files.WEIGHTS, [0]).values[:, 0]
        # The places, among the rows shown, of those that shape the axes.
        self.active: list[int] = np.flatnonzero(self.weights).tolist()

    def read(self, file: StoredFile, columns: Sequence[int] | None = None) -> Rows:
        """The shown rows of a row-wise file: by default, in the shown variables."""
        columns = self.columns if columns is None else columns
        source = self._results[file]
        first = sum(place == row for place, row in enumerate(self.rows))
        parts = [matrices.corner(source, first, columns)]
        if later := self.rows[first:]:
            chosen = pl.nth(0, *(column + 1 for column in columns))
            frame = tables.collect(
                source, lambda table: pl.concat(table.slice(row, 1).select(chosen) for row in later)
            )
            parts.append(matrices.rows_of(frame))
        ids, values = zip(*parts, strict=True)
        return Rows(pl.concat(ids), np.vstack(values))
