"""The figures in `figures/interpretation/`."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from pcaflow.arrays import Indices, Matrix
from pcaflow.artifacts import INTERPRETATION_FIGURES
from pcaflow.figures.data import PALETTE, Arrows, Cells, Colouring, Heading
from pcaflow.figures.drawing import Drawing, drawing
from pcaflow.reading.names import positions_along_axis
from pcaflow.store import tables
from pcaflow.views import cloud
from pcaflow.views.colour import chosen_colour, colour_of, first_grouping
from pcaflow.views.run import Run
from pcaflow.views.seven import by_contribution, plane_titles
from pcaflow.words import Words
from pcaflow.words.shorten import shortened

_SCREE_AXES, _BARS, _BIPLOT_ARROWS, _MAP_ROWS, _MAP_AXES, _CURVES = 15, 15, 12, 30, 10, 3
_NEW_ROWS_SHOWN = 2000


def by_axis(table: pl.DataFrame, column: str) -> Matrix:
    """A long table's column as (things, axes)."""
    return table[column].to_numpy().reshape(-1, table["component"].n_unique())


class Interpretation:
    """Each figure is the method of that name."""

    def __init__(self, run: Run) -> None:
        self.run, self.words = run, Words(run.settings.language)
        self.level = self.words.level(run.settings.confidence)

    def drawings(self) -> Iterator[tuple[str, Drawing]]:
        return ((name, getattr(self, name)()) for name in INTERPRETATION_FIGURES)

    @cached_property
    def rows(self) -> Indices:
        return cloud.shown_rows(self.run)

    @cached_property
    def variables(self) -> pl.DataFrame:
        return self.run.table("variables").filter(~pl.col("supplementary"))

    @cached_property
    def new_rows(self) -> pl.DataFrame | None:
        if "new_rows" not in self.run:
            return None
        return tables.collect(
            self.run["new_rows"], lambda table: table.drop_nulls("t2").head(_NEW_ROWS_SHOWN)
        )

    def _heading(self, title: str, *notes: str, of_rows: bool = False) -> Heading:
        if of_rows and len(self.rows) < self.run.rows:
            notes += (self.words("f_sampled", count=len(self.rows), total=self.run.rows),)
        return Heading(self.words(title), " ".join(filter(None, notes)))

    def _largest(self, count: int, total: int) -> str:
        return self.words("f_largest", count=count, total=total) if count < total else ""

    def scree(self) -> Drawing:
        run, table = self.run, self.run.table("retention")
        shown, total = table.head(_SCREE_AXES), table["eigenvalue"].sum()
        thresholds = {
            line.name: 100 * line.to_numpy() / total
            for line in shown[:, 2:]
            if not line.has_nulls()
        }
        intervals = None
        if "stability" in run:
            percents = run.table("stability").filter(pl.col("quantity") == "percent")
            intervals = percents.select("lower", "upper").to_numpy()[:_SCREE_AXES]
        note = (
            self.words("f_scree_part", count=len(shown), total=len(table))
            if len(shown) < len(table)
            else ""
        )
        percent = run.percent[:_SCREE_AXES]
        return drawing(
            "charts.scree",
            self._heading("f_scree", note),
            self.words,
            percent,
            run.kept,
            thresholds,
            intervals,
            self.level,
        )

    def contributions(self) -> Drawing:
        names, shares = (
            self.run.short_names[: len(self.run.variables)],
            by_axis(self.variables, "contribution"),
        )
        axes = [
            axis
            for axis in self.run.settings.axes
            if axis <= shares.shape[1] and self.run.percent_of(axis)
        ]
        panels = []
        for axis in axes or [
            axis for axis in (1, 2)[: shares.shape[1]] if self.run.percent_of(axis)
        ]:
            top = np.argsort(-shares[:, axis - 1].round(10), kind="stable")[:_BARS]
            title = self.words("f_contribution", axis=self.words.axis(axis))
            panels.append((title, [names[j] for j in top], shares[top, axis - 1]))
        note = self.words("f_contributions_note", count=len(names))
        heading = self._heading("f_contributions", self._largest(_BARS, len(names)), note)
        return drawing("charts.contributions", heading, self.words, panels, 100 / len(names))

    def biplot(self) -> Drawing:
        run, words = self.run, self.words
        top = by_contribution(run)[:_BIPLOT_ARROWS]
        loadings = run.plane_variables[1][top] * run.variable_spreads[top, None]
        arrows = Arrows(loadings, {index: run.short_names[j] for index, j in enumerate(top)})
        plane, new = [f"PC{axis}" for axis in run.settings.axes], None
        if self.new_rows is not None and set(plane) <= set(self.new_rows.columns):
            new = self.new_rows.select(plane).to_numpy()
        notes = (
            words("f_biplot_note"),
            self._largest(len(top), len(run.variables)),
            words(f"f_scale_{run.settings.scores_from}"),
        )
        points = cloud.points(run, self.rows, chosen_colour(run, words))
        heading = self._heading("f_biplot", *notes, of_rows=True)
        return drawing(
            "plane.biplot", heading, words, plane_titles(run, words), points, arrows, new
        )

    def loadings(self) -> Drawing:
        run, words = self.run, self.words
        loadings = by_axis(self.variables, "coordinate")[:, :_MAP_AXES]
        if positions := positions_along_axis(run.variables):
            curves = loadings.T[:_CURVES]
            legend = Colouring(
                "",
                [run.axis_title(axis + 1, words) for axis in range(len(curves))],
                np.arange(len(curves)),
            )
            heading = self._heading("f_loadings", words("f_loadings_note"))
            return drawing("cells.curves", heading, words, positions, curves, legend, "V·√λ")
        top = np.sort(np.argsort(-np.square(loadings).sum(axis=1), kind="stable")[:_MAP_ROWS])
        r = by_axis(self.variables, "correlation")[top, :_MAP_AXES]
        cells = Cells(
            r,
            [run.short_names[j] for j in top],
            [words.axis(axis + 1) for axis in range(r.shape[1])],
        )
        heading = self._heading("f_variables_and_axes", self._largest(len(top), len(run.variables)))
        return drawing("cells.correlations", heading, words, cells)

    def associations(self) -> Drawing:
        table, words = self.run.associations, self.words
        if table.is_empty():
            return drawing(
                "sheet.message", self._heading("f_associations", words("f_no_association")), words
            )
        table = table.with_columns(
            significant=(pl.col("p_adjusted") < 0.05).fill_null(False),
        )
        strength, explained, significant, names = (
            by_axis(table, column)[:, :_MAP_AXES]
            for column in ("strength", "explained", "significant", "variable")
        )
        top = np.sort(np.argsort(-np.nan_to_num(explained).max(axis=1), kind="stable")[:_MAP_ROWS])
        cells = Cells(
            strength[top],
            shortened(list(names[top, 0])),
            [words.axis(axis + 1) for axis in range(strength.shape[1])],
        )
        heading = self._heading(
            "f_associations", words("f_associations_note"), self._largest(len(top), len(names))
        )
        return drawing(
            "cells.associations", heading, words, cells, explained[top], significant[top]
        )

    @cached_property
    def grouping(self) -> str | None:
        chosen = self.run.settings.color_by
        return (
            chosen
            if 0 < len(self.run.groups.get(chosen or "", ())) <= len(PALETTE)
            else first_grouping(self.run)
        )

    def groups(self) -> Drawing:
        run, words = self.run, self.words
        if (colour := colour_of(run, self.grouping, words)) is None or colour.groups is None:
            return drawing("sheet.message", self._heading("f_groups", words("f_no_group")), words)
        own = run.table("ellipses").filter(pl.col("variable") == colour.name)
        table = pl.DataFrame({"category": colour.groups}).join(
            own, "category", "left", maintain_order="left"
        )
        small = table.filter(pl.col("major").is_null())["category"].to_list()
        notes = (
            words(f"f_scale_{run.settings.scores_from}"),
            words("f_no_ellipse", names=words.names(small)) if small else "",
        )
        shapes = table.select("x", "y", "major", "minor", "angle").to_numpy()
        heading = self._heading("f_groups", *notes, of_rows=True)
        points = cloud.points(run, self.rows, colour)
        return drawing(
            "plane.groups", heading, words, plane_titles(run, words), points, shapes, self.level
        )

    def outliers(self) -> Drawing:
        run, words = self.run, self.words
        limits = {row["rows"]: row for row in run.table("limits").iter_rows(named=True)}
        fitted = limits["fitted"]
        table = run.take("outliers", self.rows).with_columns(
            row=pl.Series(self.rows + 1.0),
            unfitted=pl.Series(np.isin(self.rows, run.supplementary_rows)),
        )
        if self.new_rows is not None:
            new = self.new_rows.with_columns(
                row=run.rows + 1.0 + pl.int_range(pl.len()), unfitted=True
            )
            table = pl.concat([table, new.select(table.columns)])
        lines = [
            (words("f_limit", level=self.level), "--", fitted, ""),
            (words("f_outlier_limit"), ":", fitted, "_outlier"),
        ]
        lines += [
            (words("f_new_limit", level=self.level), "-.", limits[kind], "")
            for kind in limits.keys() & {"new"}
        ]
        has_q = fitted["q_limit"] is not None
        # Without Q, T² is drawn against the row's position.
        x, y = ("t2", "q") if has_q else ("row", "t2")
        drawn = [
            (label, style, *(own.get(f"{name}{kind}_limit") or np.nan for name in (x, y)))
            for label, style, own, kind in lines
        ]
        notes = (
            words("f_outliers_note", count=fitted["axes"]),
            "" if has_q else words("no_q", count=fitted["axes"]),
        )
        states = (
            table.select(pl.sum_horizontal("extreme", "outlier"))
            .to_series()
            .to_numpy()
            .astype(np.intp)
        )
        return drawing(
            "charts.outliers",
            self._heading("f_outliers", *notes, of_rows=True),
            words,
            (words(f"f_{x}"), words(f"f_{y}")),
            table.select(x, y).fill_null(0).to_numpy(),
            shortened(table["id"].to_list()),
            states,
            table["unfitted"].to_numpy(),
            drawn,
        )
