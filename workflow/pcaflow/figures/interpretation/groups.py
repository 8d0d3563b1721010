"""Each group's centre and ellipse."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse

from pcaflow import files
from pcaflow.arrays import Matrix
from pcaflow.figures import cloud
from pcaflow.figures.colour import colour_of, first_grouping
from pcaflow.figures.drawing import plane
from pcaflow.figures.drawing.canvas import (
    INK,
    SOFT,
    message,
)
from pcaflow.figures.drawing.data import PALETTE, Heading, Points
from pcaflow.figures.spec import Drawing, Spec
from pcaflow.figures.view import View
from pcaflow.words import Words


def _grouping(view: View) -> str | None:
    """The label that colours the rows if its groups can be drawn, or else the first that can."""
    chosen = view.settings.color_by
    if chosen and 0 < len(view.results.ledger.groups.get(chosen, ())) <= len(PALETTE):
        return chosen
    return first_grouping(view.results)


def has_content(view: View) -> bool:
    return bool(_grouping(view))


def plan(view: View) -> Drawing:
    results, words = view.results, view.words
    colour = colour_of(results, _grouping(view), words)
    if colour is None or colour.groups is None:
        return partial(message, view.heading("f_groups", words("f_no_group")), words)
    ellipses = results.table(files.ELLIPSES).filter(variable=colour.name)
    in_order = pl.DataFrame({"category": colour.groups})
    table = in_order.join(ellipses, "category", "left", maintain_order="left")
    small = table.filter(pl.col("major").is_null())["category"].to_list()
    too_small = words("f_no_ellipse", names=words.names(small)) if small else ""
    heading = view.heading("f_groups", view.scale_note, too_small, view.sample_note)
    shapes = table.select("x", "y", "major", "minor", "angle").to_numpy()
    points, level = cloud.points(results, view.rows, colour), words.level(view.settings.confidence)
    return partial(draw, heading, words, view.plane_titles, points, shapes, level)


def draw(
    heading: Heading, words: Words, titles: plane.Titles, points: Points, shapes: Matrix, level: str
) -> Figure:
    """`shapes` has a row for each group: its centre, half-axes and angle, or NaN."""
    x, y, major, minor, angle = shapes.T
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    half = np.nan_to_num(
        np.column_stack([np.hypot(major * cos, minor * sin), np.hypot(major * sin, minor * cos)])
    )
    centres = np.nan_to_num(shapes[:, :2])
    extra = [
        Line2D([], [], ls="", marker="+", color=INK, ms=8, mew=1.2, label=words("f_centre")),
        Line2D([], [], color=SOFT, lw=1.1, label=words("f_ellipse", level=level)),
    ]
    reach = np.vstack([points.xy, centres + half, centres - half])
    canvas, axes = plane.with_points(heading, words, titles, points, reach, extra, faded=True)
    for index in np.flatnonzero(~np.isnan(major)):
        colour = to_rgb(PALETTE[index])
        size = 2 * major[index], 2 * minor[index]
        axes.add_patch(
            Ellipse(
                (x[index], y[index]),
                *size,
                angle=angle[index],
                fc=(*colour, 0.07),
                ec=colour,
                lw=1.1,
            )
        )
    axes.scatter(x, y, 70, INK, marker="+", lw=1.2, zorder=4)
    return canvas.figure


FIGURE = Spec(plan, files.ELLIPSES, place=4, has_content=has_content)
