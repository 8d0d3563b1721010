"""The individuals on the plane: as points, or as a density when they are many."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize, to_rgb
from matplotlib.figure import Figure

from pcaflow import files
from pcaflow.figures import cloud
from pcaflow.figures.drawing import labels, plane
from pcaflow.figures.drawing.canvas import (
    SOFT,
    Canvas,
    scatter,
)
from pcaflow.figures.drawing.data import NO_GROUP, PALETTE, Density, Heading, Points
from pcaflow.figures.spec import Drawing, Spec
from pcaflow.figures.view import View
from pcaflow.words import Words
from pcaflow.words.shorten import short

_MOST_POINTS = 20_000
_ALL_NAMED, _FARTHEST_NAMED, _SUPPLEMENTARY_NAMED = 60, 12, 20
# A row lies far out from so many times the median distance from the centre.
_FAR_OUT = 5
_DENSITY = LinearSegmentedColormap.from_list(
    "density", ["#B5D3EA", "#4A98C9", "#0B559F", "#04173A"]
)


def plan(view: View) -> Drawing:
    results, words, titles = view.results, view.words, view.plane_titles
    if results.rows <= _MOST_POINTS:
        points = cloud.points(results, np.arange(results.rows), view.colour)
        heading = view.heading("f_individuals", view.scale_note)
        return partial(draw_points, heading, words, titles, points, results.ledger.id is not None)
    extra = results.supplementary_rows
    supplementary = cloud.points(results, extra, None) if len(extra) else None
    note = words("f_density", rows=words("rows", count=results.rows))
    heading = view.heading("f_individuals", note, view.scale_note)
    density = cloud.density(results, view.colour)
    return partial(draw_density, heading, words, titles, density, supplementary)


def _name_some(canvas: Canvas, axes: Axes, points: Points, has_ids: bool) -> None:
    distances = np.hypot(*points.xy.T)
    order = np.lexsort((-distances, ~points.supplementary))
    # A row's number says little, unless the row lies far out.
    far = len(order) if has_ids else int((distances > _FAR_OUT * np.median(distances)).sum())
    count = min(_FARTHEST_NAMED, far) + min(points.supplementary.sum(), _SUPPLEMENTARY_NAMED)
    chosen = order if len(order) <= _ALL_NAMED else order[:count]
    named = labels.name_points(axes, points.xy[chosen], [points.ids[i] for i in chosen], points.xy)
    if 0 < len(named) < len(order):
        note = canvas.words("f_named", count=len(named), total=len(order))
        canvas.text(
            canvas.left + canvas.area[0],
            canvas.height - 0.18,
            note,
            color=SOFT,
            ha="right",
            va="top",
        )


def draw_points(
    heading: Heading, words: Words, titles: plane.Titles, points: Points, has_ids: bool
) -> Figure:
    canvas, axes = plane.with_points(heading, words, titles, points, points.xy)
    _name_some(canvas, axes, points, has_ids)
    return canvas.figure


def draw_density(
    heading: Heading,
    words: Words,
    titles: plane.Titles,
    density: Density,
    supplementary: Points | None,
) -> Figure:
    counts = density.counts.sum(axis=0)
    handles = (
        plane.group_markers(density.groups, bool(density.counts[-1].any()), words)
        if density.groups
        else []
    )
    if supplementary:
        handles.append(plane.marker(words("f_supplementary"), colour=PALETTE[4], hollow=True))
    corners = np.array(density.extent).reshape(2, 2).T
    canvas, axes = plane.empty(
        heading, words, titles, corners, handles, density.name, not density.groups
    )
    scale = LogNorm(1, max(counts.max(), 10))
    depth = np.log(np.maximum(counts, 1)) / np.log(scale.vmax)  # type: ignore[arg-type]
    if density.groups:  # each cell mixes its groups' colours, and darkens with its count
        colours = np.array([to_rgb(c) for c in (*PALETTE[: len(density.groups)], NO_GROUP)])
        mixed = np.tensordot(density.counts, colours, (0, 0)) / np.maximum(counts, 1)[..., None]
        image = np.dstack([mixed.clip(0, 1), 0.35 + 0.65 * depth])
    elif density.sums is not None:
        means = np.ma.masked_where(
            density.sums[1] == 0, density.sums[0] / np.maximum(density.sums[1], 1)
        )
        shades = ScalarMappable(Normalize(), plane.NUMBER_COLOURS)
        image = shades.to_rgba(means)
        image[..., 3] = 0.5 + 0.5 * depth
        canvas.colour_bar(shades, short(density.name or ""))
    else:
        image = _DENSITY(depth)
        decades = 10.0 ** np.arange(int(np.log10(scale.vmax)) + 1)  # type: ignore[arg-type]
        canvas.colour_bar(ScalarMappable(scale, _DENSITY), words("f_per_cell"), ticks=decades)
    image[counts == 0, 3] = 0
    limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    pixels = (image * 255).round().astype(np.uint8)
    axes.imshow(pixels, extent=density.extent, origin="lower", interpolation="nearest", zorder=1)
    axes.set(**limits)
    if supplementary:
        xy = supplementary.xy
        scatter(axes, xy, 30, "none", edgecolors=PALETTE[4], lw=1.2, zorder=3)
        named = slice(_SUPPLEMENTARY_NAMED)
        labels.name_points(axes, xy[named], supplementary.ids[named], xy)
    return canvas.figure


FIGURE = Spec(plan, files.PLANE_INDIVIDUALS)
