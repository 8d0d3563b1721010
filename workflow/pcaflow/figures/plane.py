"""Individuals on two axes: as points, as a density, with arrows or with ellipses."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse

from pcaflow.arrays import Matrix
from pcaflow.figures import labels
from pcaflow.figures.circle import draw_arrows
from pcaflow.figures.data import NO_GROUP, PALETTE, Arrows, Density, Heading, Points
from pcaflow.figures.sheet import (
    COLOUR_BAR_ROOM,
    FAINT,
    INK,
    SOFT,
    Sheet,
    legend_room,
    scatter,
)
from pcaflow.words import Words
from pcaflow.words.shorten import short

Titles = tuple[str, str]
_MARKERS = "os^DvP<X>hp*"
_WIDTH, _HEIGHTS = 5.8, (2.9, 5.8)
_ALL_NAMED, _FARTHEST_NAMED = 60, 12
_FAR_OUT = 5
_LEGEND_ROW = 0.19
_DENSITY = LinearSegmentedColormap.from_list(
    "density", ["#B5D3EA", "#4A98C9", "#0B559F", "#04173A"]
)
_NUMBERS = colormaps["viridis"].with_extremes(bad=NO_GROUP)


def marker(label: str, shape: str = "o", colour: str = SOFT, hollow: bool = False) -> Line2D:
    face = "none" if hollow else colour
    return Line2D(
        [], [], ls="", marker=shape, color=colour, mfc=face, ms=5, mew=0.9 * hollow, label=label
    )


def _group_markers(groups: Sequence[str], has_missing: bool, words: Words) -> list[Artist]:
    handles: list[Artist] = [
        marker(short(g), _MARKERS[i], PALETTE[i]) for i, g in enumerate(groups)
    ]
    return handles + [marker(words("missing"), "o", NO_GROUP)] * has_missing


def _frame(
    heading: Heading,
    words: Words,
    titles: Titles,
    reach: Matrix,
    handles: Sequence[Artist],
    name: str | None,
    bar: bool,
) -> tuple[Sheet, Axes]:
    """Axes with equal units that hold all of `reach`, and a legend beside them."""
    low, high = np.minimum(reach.min(axis=0), 0), np.maximum(reach.max(axis=0), 0)
    spans = np.maximum(high - low, (high - low).max() * 1e-3) * 1.16
    least = max(_HEIGHTS[0], (len(handles) + 1) * _LEGEND_ROW + 2.2 * bar * bool(handles))
    height = float(np.clip(_WIDTH * spans[1] / spans[0], least, _HEIGHTS[1]))
    half = max(spans / (_WIDTH, height)) * np.array((_WIDTH, height)) / 2
    title = short(name) if name is not None and not bar else None
    room = legend_room(
        [str(handle.get_label()) for handle in handles] + [title or ""] * bool(handles)
    )
    sheet = Sheet(heading, words, (_WIDTH, height), 0.8, max(room, COLOUR_BAR_ROOM * bar, 0.2))
    axes = sheet.plot(*titles)
    middle = (low + high) / 2
    axes.set(
        xlim=(middle[0] - half[0], middle[0] + half[0]),
        ylim=(middle[1] - half[1], middle[1] + half[1]),
    )
    axes.set_aspect("equal")
    axes.axhline(0, color=FAINT, lw=0.6, zorder=0)
    axes.axvline(0, color=FAINT, lw=0.6, zorder=0)
    if handles:
        sheet.legend(handles, title, 2.2 * bar)
    return sheet, axes


def _scatter(
    heading: Heading,
    words: Words,
    titles: Titles,
    points: Points,
    reach: Matrix,
    extra: Sequence[Artist] = (),
    faded: bool = False,
) -> tuple[Sheet, Axes]:
    colouring, xy, hollow = points.colouring, points.xy, points.supplementary
    groups = colouring.groups if colouring else None
    handles = (
        _group_markers(groups, bool((colouring.values < 0).any()), words)
        if colouring and groups
        else []
    )
    handles += [marker(words("f_supplementary"), hollow=True)] * bool(hollow.any()) + list(extra)
    by_number = colouring is not None and groups is None
    sheet, axes = _frame(
        heading, words, titles, reach, handles, colouring.name if colouring else None, by_number
    )

    size = float(np.clip(260 / np.sqrt(len(xy)), 3, 34))
    alpha = (0.9 if len(xy) <= 500 else 0.6) * (0.7 if faded else 1)
    numbers = colouring.values.astype(int) if colouring and groups else np.zeros(len(xy), dtype=int)
    colours = np.array([to_rgb(colour) for colour in (*PALETTE, NO_GROUP)])[numbers]
    if colouring and by_number:
        shades = ScalarMappable(Normalize(), _NUMBERS)
        colours = shades.to_rgba(np.ma.masked_invalid(colouring.values))[:, :3]
        sheet.colour_bar(shades, short(colouring.name))
    # The largest group first, so that it hides no small one.
    for number in sorted(set(numbers.tolist()), key=lambda number: -np.sum(numbers == number)):
        shape = _MARKERS[max(number, 0)]
        if (rows := (numbers == number) & ~hollow).any():
            colour = colours[rows] if by_number else [colours[rows][0]]
            scatter(
                axes,
                xy[rows],
                size,
                colour,
                marker=shape,
                alpha=alpha,
                lw=0,
            )
        if (rows := (numbers == number) & hollow).any():
            scatter(
                axes,
                xy[rows],
                max(size, 24),
                "none",
                marker=shape,
                edgecolors=colours[rows],
                lw=1,
                zorder=3,
            )
    return sheet, axes


def _name_some(sheet: Sheet, axes: Axes, points: Points, has_ids: bool) -> None:
    distances = np.hypot(*points.xy.T)
    order = np.lexsort((-distances, ~points.supplementary))
    # A row's number says little, unless the row lies far out.
    far = len(order) if has_ids else int((distances > _FAR_OUT * np.median(distances)).sum())
    few = len(order) <= _ALL_NAMED
    chosen = (
        order if few else order[: min(_FARTHEST_NAMED, far) + min(points.supplementary.sum(), 20)]
    )
    named = labels.name_points(axes, points.xy[chosen], [points.ids[i] for i in chosen], points.xy)
    if 0 < len(named) < len(order):
        count = sheet.words("f_named", count=len(named), total=len(order))
        sheet.text(
            sheet.left + sheet.area[0], sheet.height - 0.18, count, color=SOFT, ha="right", va="top"
        )


def individuals(
    heading: Heading, words: Words, titles: Titles, points: Points, has_ids: bool
) -> Figure:
    sheet, axes = _scatter(heading, words, titles, points, points.xy)
    _name_some(sheet, axes, points, has_ids)
    return sheet.figure


def density(
    heading: Heading, words: Words, titles: Titles, cloud: Density, supplementary: Points | None
) -> Figure:
    counts = cloud.counts.sum(axis=0)
    handles = (
        _group_markers(cloud.groups, bool(cloud.counts[-1].any()), words) if cloud.groups else []
    )
    handles += [marker(words("f_supplementary"), colour=PALETTE[4], hollow=True)] * bool(
        supplementary
    )
    corners = np.array(cloud.extent).reshape(2, 2).T
    sheet, axes = _frame(heading, words, titles, corners, handles, cloud.name, not cloud.groups)
    scale = LogNorm(1, max(counts.max(), 10))
    depth = np.log(np.maximum(counts, 1)) / np.log(scale.vmax)  # type: ignore[arg-type]
    if cloud.groups:  # each cell mixes its groups' colours, and darkens with its count
        colours = np.array([to_rgb(c) for c in (*PALETTE[: len(cloud.groups)], NO_GROUP)])
        mixed = np.tensordot(cloud.counts, colours, (0, 0)) / np.maximum(counts, 1)[..., None]
        image = np.dstack([mixed.clip(0, 1), 0.35 + 0.65 * depth])
    elif cloud.sums is not None:
        means = np.ma.masked_where(cloud.sums[1] == 0, cloud.sums[0] / np.maximum(cloud.sums[1], 1))
        shades = ScalarMappable(Normalize(), _NUMBERS)
        image = shades.to_rgba(means)
        image[..., 3] = 0.5 + 0.5 * depth
        sheet.colour_bar(shades, short(cloud.name or ""))
    else:
        image = _DENSITY(depth)
        decades = 10.0 ** np.arange(int(np.log10(scale.vmax)) + 1)  # type: ignore[arg-type]
        sheet.colour_bar(ScalarMappable(scale, _DENSITY), words("f_per_cell"), ticks=decades)
    image[counts == 0, 3] = 0
    limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    pixels = (image * 255).round().astype(np.uint8)
    axes.imshow(pixels, extent=cloud.extent, origin="lower", interpolation="nearest", zorder=1)
    axes.set(**limits)
    if supplementary:
        xy = supplementary.xy
        scatter(axes, xy, 30, "none", edgecolors=PALETTE[4], lw=1.2, zorder=3)
        labels.name_points(axes, xy[:20], supplementary.ids[:20], xy)
    return sheet.figure


def biplot(
    heading: Heading,
    words: Words,
    titles: Titles,
    points: Points,
    arrows: Arrows,
    new: Matrix | None,
) -> Figure:
    longest = np.hypot(*arrows.tips.T).max() or 1
    tips = arrows.tips * (0.8 * np.quantile(np.hypot(*points.xy.T), 0.98) / longest)
    reach = np.vstack([points.xy, 1.3 * tips, *([] if new is None else [new])])
    extra = (
        []
        if new is None
        else [Line2D([], [], ls="", marker="x", color=INK, ms=4, label=words("f_new_rows"))]
    )
    sheet, axes = _scatter(heading, words, titles, points, reach, extra, faded=True)
    if new is not None:
        scatter(axes, new, 16, INK, marker="x", lw=0.8, zorder=3)
    draw_arrows(axes, tips, INK)
    obstacles = np.vstack([tips, points.xy[: 200 * (len(points.xy) <= 200)]])
    labels.name_points(axes, tips, list(arrows.named.values()), obstacles, size=8, spokes=tips)
    return sheet.figure


def groups(
    heading: Heading, words: Words, titles: Titles, points: Points, shapes: Matrix, level: str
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
    sheet, axes = _scatter(heading, words, titles, points, reach, extra, faded=True)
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
    return sheet.figure
