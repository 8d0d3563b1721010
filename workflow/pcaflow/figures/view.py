"""What several figures, and the page, pick from the results in the same way."""

from functools import cached_property

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.arrays import Indices, Matrix
from pcaflow.figures import cloud
from pcaflow.figures.colour import Colour, colour_of, first_grouping
from pcaflow.figures.drawing.data import Heading
from pcaflow.ledger import Role
from pcaflow.results import Results
from pcaflow.words import Words
from pcaflow.words.shorten import shortened

# A map of things against axes shows at most so many of each.
MAP_ROWS, MAP_AXES = 30, 10
_NEW_ROWS_SHOWN = 2000


def by_axis(table: pl.DataFrame, column: str) -> Matrix:
    """A long table's column as (things, axes)."""
    return table[column].to_numpy().reshape(-1, table["component"].n_unique())


class View:
    def __init__(self, results: Results) -> None:
        self.results, self.settings = results, results.settings
        self.words = Words(results.settings.language)

    @cached_property
    def colour(self) -> Colour | None:
        name = self.settings.color_by or first_grouping(self.results)
        return colour_of(self.results, name, self.words)

    @cached_property
    def rows(self) -> Indices:
        """The rows that are drawn one by one."""
        return cloud.shown_rows(self.results)

    @cached_property
    def new_rows(self) -> pl.DataFrame | None:
        if files.NEW_ROWS not in self.results:
            return None
        return self.results.query(
            files.NEW_ROWS, lambda t: t.drop_nulls("t2").head(_NEW_ROWS_SHOWN)
        )

    @cached_property
    def active_variables(self) -> pl.DataFrame:
        return self.results.table(files.VARIABLES).filter(~pl.col("supplementary"))

    @cached_property
    def short_names(self) -> list[str]:
        """The active variables' names for a figure, then the supplementary ones'."""
        return shortened(self.results.variables + self.results.ledger.named(Role.SUPPLEMENTARY))

    @cached_property
    def by_contribution(self) -> list[int]:
        """The active variables, those that contribute most to the plane first."""
        p = len(self.results.variables)
        lengths = np.hypot(*self.results.plane_correlations[:p].T) * self.results.spreads
        if not lengths.any():
            return list(range(p))
        # Rounded, so that variables which tie keep their order on every machine.
        return list(np.argsort(-(lengths / lengths.max()).round(12), kind="stable").tolist())

    def axis_title(self, axis: int) -> str:
        words, percent = self.words, self.results.percent_of(axis)
        if not percent:
            return words("axis_empty", axis=words.axis(axis))
        share = words.percent(percent, 1 if percent >= 0.1 else 3)
        return words("axis_title", axis=words.axis(axis), percent=share)

    @property
    def plane_titles(self) -> tuple[str, str]:
        first, second = self.settings.axes
        return self.axis_title(first), self.axis_title(second)

    @property
    def scale_note(self) -> str:
        return self.words(f"f_scale_{self.settings.scores_from}")

    @property
    def sample_note(self) -> str:
        shown, total = len(self.rows), self.results.rows
        return self.words("f_sampled", count=shown, total=total) if shown < total else ""

    def largest_note(self, shown: int, total: int) -> str:
        return self.words("f_largest", count=shown, total=total) if shown < total else ""

    def heading(self, title_key: str, *notes: str) -> Heading:
        return Heading(self.words(title_key), " ".join(filter(None, notes)))
