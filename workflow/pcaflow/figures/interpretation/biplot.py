"""Individuals and variables on one plane."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pcaflow.arrays import Matrix
from pcaflow.figures import numbers
from pcaflow.figures.drawing import labels, plane
from pcaflow.figures.drawing.canvas import INK, scatter
from pcaflow.figures.drawing.data import Arrows, Heading, Points
from pcaflow.figures.spec import Plan, Spec
from pcaflow.figures.view import View
from pcaflow.results import axis_names
from pcaflow.words import Words

_ARROWS = 12
# Among more points than this, a name cannot avoid them all.
_MOST_POINTS_AVOIDED = 200


def plan(view: View) -> Plan:
    results, words = view.results, view.words
    top = view.by_contribution[:_ARROWS]
    loadings = results.plane_correlations[top] * results.spreads[top, None]
    points = view.points(view.colour)
    longest = np.hypot(*loadings.T).max() or 1
    tips = loadings * (0.8 * np.quantile(np.hypot(*points.xy.T), 0.98) / longest)
    arrows = Arrows(tips, {index: view.short_names[j] for index, j in enumerate(top)})

    axes, names = view.plane_names, [view.names[j] for j in top]
    of_arrows = numbers.of_marks(words, words("csv_arrow"), names, axes, tips)
    of_arrows += zip([words("csv_loading", axis=axis) for axis in axes], loadings.T, strict=True)
    parts = [of_arrows, numbers.of_points(words, axes, points)]
    columns, new = axis_names(view.settings.axes), None
    if view.new_rows is not None and set(columns) <= set(view.new_rows.columns):
        new = view.new_rows.select(columns).to_numpy()
        parts.append(numbers.of_marks(words, words("csv_new"), view.new_rows["id"], axes, new))
    heading = view.heading(
        "f_biplot",
        words("f_biplot_note"),
        view.largest_note(len(top), len(results.variables)),
        view.scale_note,
        view.sample_note(view.colour),
        "" if new is None else view.new_rows_note,
    )
    drawn = partial(draw, heading, words, view.plane_titles, points, arrows, new)
    return Plan(drawn, numbers.stacked(*parts))


def draw(
    heading: Heading,
    words: Words,
    titles: plane.Titles,
    points: Points,
    arrows: Arrows,
    new: Matrix | None,
) -> Figure:
    tips = arrows.tips
    reach, extra = np.vstack([points.xy, 1.3 * tips]), []
    if new is not None:
        reach = np.vstack([reach, new])
        extra.append(Line2D([], [], ls="", marker="x", color=INK, ms=4, label=words("f_new_rows")))
    canvas, axes = plane.with_points(heading, words, titles, points, reach, extra, faded=True)
    if new is not None:
        scatter(axes, new, 16, INK, marker="x", lw=0.8, zorder=3)
    plane.draw_arrows(axes, tips, INK)
    obstacles = np.vstack([tips, points.xy]) if len(points.xy) <= _MOST_POINTS_AVOIDED else tips
    labels.name_points(axes, tips, list(arrows.named.values()), obstacles, size=8, spokes=tips)
    return canvas.figure


FIGURE = Spec(plan, place=3)
