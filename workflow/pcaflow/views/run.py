"""A run as the figures and reports see it."""

from functools import cached_property

import numpy as np
import polars as pl

from pcaflow.arrays import Indices, Matrix, Vector
from pcaflow.results import Results
from pcaflow.settings import Settings
from pcaflow.store import matrices, tables
from pcaflow.store.tables import Source
from pcaflow.words import Words
from pcaflow.words.shorten import shortened

# Correlations are read for at most so many axes and variables.
_MOST_AXES, _MOST_CORRELATED = 10, 1000


class Run(Results):
    def __init__(self, files: dict[str, Source], settings: Settings) -> None:
        super().__init__(files)
        self.settings = settings

    @classmethod
    def of(cls, stored: Results) -> "Run":
        return cls({name: stored[name] for name in stored.names}, stored.settings)

    @property
    def rows(self) -> int:
        """Active and supplementary."""
        return int(self.n + self.ledger["rows"]["supplementary"])

    @property
    def analysed(self) -> str:
        return "prepared" if "prepared" in self else "data"

    @cached_property
    def kept(self) -> int:
        return len(matrices.names(self["loadings"]))

    @cached_property
    def percent(self) -> Vector:
        return self.eigenvalues["percent"].to_numpy()

    def percent_of(self, axis: int) -> float:
        return float(self.percent[axis - 1]) if axis <= len(self.percent) else 0.0

    def axis_title(self, axis: int, words: Words) -> str:
        if not (percent := self.percent_of(axis)):
            return words("axis_empty", axis=words.axis(axis))
        return words(
            "axis_title",
            axis=words.axis(axis),
            percent=words.percent(percent, 1 if percent >= 0.1 else 3),
        )

    def fit_fact(self, key: str) -> list:  # type: ignore[type-arg]
        return list(tables.fact(self["eigenpairs"], key, []))

    @cached_property
    def variable_spreads(self) -> Vector:
        return self.spreads(self.settings.scale)

    @cached_property
    def plane_variables(self) -> tuple[list[str], Matrix]:
        """Names and correlations of the active variables, then of the supplementary ones."""
        frame = self.table("plane_variables")
        return frame.to_series(0).to_list(), frame[:, 1:3].to_numpy()

    @cached_property
    def axis_correlations(self) -> dict[int, Vector]:
        """The active variables' correlations with the first kept axes and those of the plane."""
        p, shown = len(self.variables), range(min(self.kept, _MOST_AXES))
        loadings = matrices.corner(self["loadings"], p, shown).values
        found = dict(enumerate(loadings.T / self.variable_spreads, 1))
        found |= dict(zip(self.settings.axes, self.plane_variables[1][:p].T, strict=True))
        return dict(sorted(found.items()))

    @cached_property
    def correlations(self) -> Matrix:
        """The stored R, or its corner, as correlations whatever `scale` is."""
        shown = min(len(matrices.names(self["correlation"])), _MOST_CORRELATED)
        spreads = self.variable_spreads[:shown]
        return np.asarray(
            matrices.corner(self["correlation"], shown, range(shown)).values
            / spreads
            / spreads[:, None]
        )

    @cached_property
    def associations(self) -> pl.DataFrame:
        """With `explained`, the share of the axis's variance: η², or r²."""
        power = pl.when(pl.col("kind") == "eta2").then(1).otherwise(2)
        return self.table("associations").with_columns(explained=pl.col("strength").pow(power))

    @cached_property
    def short_names(self) -> list[str]:
        """The active variables' names for a figure, then the supplementary ones'."""
        return shortened(self.variables + self.columns_with_role("supplementary"))

    @cached_property
    def supplementary_rows(self) -> Indices:
        if not self.ledger["rows"]["supplementary"]:
            return np.empty(0, dtype=np.intp)
        found = tables.collect(
            self["weights"], lambda t: t.with_row_index().filter(pl.col("weight") == 0)
        )
        return found["index"].to_numpy().astype(np.intp)

    def take(self, name: str, rows: Indices, columns: list[int] | None = None) -> pl.DataFrame:
        """Some rows of a row-wise artifact, by their rising positions."""
        found, start = [], 0
        size = matrices.block_rows(len(columns or tables.column_names(self[name])))
        for frame in tables.frames(self[name], size, columns):
            first, last = np.searchsorted(rows, (start, start + frame.height))
            found.append(frame[rows[first:last] - start])
            if (start := start + frame.height) > rows[-1]:
                break
        return pl.concat(found)
