"""The scree plot, the contributions and the chart of unusual rows."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pcaflow.arrays import Indices, Mask, Matrix, Vector
from pcaflow.figures import labels
from pcaflow.figures.data import PALETTE, Heading
from pcaflow.figures.plane import marker
from pcaflow.figures.sheet import INK, SOFT, Sheet, legend_room, scatter, widest
from pcaflow.words import Words
from pcaflow.words.shorten import short

_PALE = "#BBD4E6"
_THRESHOLDS = {
    "kaiser": (PALETTE[4], "--"),
    "broken_stick": (INK, ":"),
    "parallel": (PALETTE[2], "-"),
}
_STATES = (
    ("f_ordinary", "o", "#7FA9C9"),
    ("f_extreme", "^", PALETTE[1]),
    ("f_outlier", "D", "#B2182B"),
)
_NAMED_ROWS, _FARTHEST = 12, 4


def _room(handles: Sequence[Artist]) -> float:
    return legend_room([str(handle.get_label()) for handle in handles])


def scree(
    heading: Heading,
    words: Words,
    percent: Vector,
    kept: int,
    thresholds: dict[str, Vector],
    intervals: Matrix | None,
    level: str,
) -> Figure:
    places = np.arange(1, len(percent) + 1)
    handles: list[Artist] = [Patch(color=PALETTE[0], label=words("f_kept"))]
    handles += [Patch(color=_PALE, label=words("f_not_kept"))] * (kept < len(percent))
    styles = {
        rule: {"color": _THRESHOLDS[rule][0], "ls": _THRESHOLDS[rule][1], "lw": 1.2}
        for rule in thresholds
    }
    handles += [Line2D([], [], label=words(f"f_{rule}"), **style) for rule, style in styles.items()]  # type: ignore[arg-type]
    if intervals is not None:
        handles.append(
            Line2D(
                [],
                [],
                ls="",
                marker="|",
                ms=9,
                mew=1.3,
                color=INK,
                label=words("f_interval", level=level),
            )
        )
    sheet = Sheet(
        heading, words, (float(np.clip(0.55 * len(percent), 3.2, 5.6)), 3.2), right=_room(handles)
    )
    axes = sheet.plot(words("f_axis"), words("f_share"))
    axes.bar(
        places, percent, 0.72, color=[PALETTE[0] if place <= kept else _PALE for place in places]
    )
    edges = np.arange(len(percent) + 1) + 0.5
    for rule, line in thresholds.items():
        if rule == "kaiser" or len(places) == 1:
            axes.plot(edges[[0, -1]], line[[0, 0]], **styles[rule])  # type: ignore[arg-type]
        else:
            axes.plot(places, line, **styles[rule])  # type: ignore[arg-type]
    if intervals is not None:
        axes.vlines(places[: len(intervals)], *intervals.T, color=INK, lw=1.3)
    axes.set(xlim=(edges[0], edges[-1]), xticks=places)
    sheet.legend(handles)
    return sheet.figure


def contributions(
    heading: Heading, words: Words, panels: list[tuple[str, list[str], Vector]], equal: float
) -> Figure:
    """Each panel is an axis's title, the variables' names and their contributions."""
    rooms = [widest(map(short, names)) + 0.3 for _, names, _ in panels]
    width, height = 2.4, max(0.22 * len(panels[0][1]), 1.0)
    sheet = Sheet(heading, words, (sum(rooms) + width * len(panels), height), 0, 0.2)
    for index, (title, names, values) in enumerate(panels):
        axes = sheet.axes(sum(rooms[: index + 1]) + width * index, 0, (width, height))
        axes.barh(
            range(len(names)),
            values,
            0.7,
            color=[PALETTE[0] if value > equal else _PALE for value in values],
        )
        axes.axvline(equal, color=PALETTE[4], ls="--", lw=1)
        axes.set_yticks(range(len(names)), map(short, names))
        axes.tick_params(axis="y", length=0)
        axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=title)
        sheet.numeric_ticks(axes.xaxis, 4)
    return sheet.figure


def outliers(
    heading: Heading,
    words: Words,
    titles: tuple[str, str],
    xy: Matrix,
    ids: list[str],
    states: Indices,
    unfitted: Mask,
    limits: list[tuple[str, str, float, float]],
) -> Figure:
    """A state is 0, 1 or 2: ordinary, extreme or outlier. A limit is (label, style, x, y)."""
    handles: list[Artist] = [marker(words(key), shape, colour) for key, shape, colour in _STATES]
    handles += [marker(words("f_unfitted"), hollow=True)] * bool(unfitted.any())
    handles += [
        Line2D([], [], color=SOFT, ls=style, lw=0.9, label=label) for label, style, _, _ in limits
    ]
    # A few wild rows would squeeze all the others into a corner.
    edge = np.nan_to_num(_FARTHEST * np.fmax.reduce([limit[2:] for limit in limits]), nan=np.inf)
    if (xy > edge).any():
        xy, heading = (
            np.minimum(xy, edge),
            Heading(heading.title, f"{heading.note} {words('f_at_edge', count=_FARTHEST)}"),
        )
    sheet = Sheet(heading, words, (5.2, 4.0), 0.8, _room(handles))
    axes = sheet.plot(*titles)
    size = float(np.clip(260 / np.sqrt(len(xy)), 5, 28))
    for state, (_, shape, colour) in enumerate(_STATES):
        rows = (states == state) & ~unfitted
        scatter(
            axes,
            xy[rows],
            size * (1 + (state == 2) * (size < 15)),
            colour,
            marker=shape,
            lw=0,
            alpha=0.85,
        )
        if (rows := (states == state) & unfitted).any():
            scatter(axes, xy[rows], size, "none", marker=shape, edgecolors=colour, lw=0.9)
    for _, style, x, y in limits:
        axes.axvline(x, color=SOFT, ls=style, lw=0.9)
        axes.axhline(y, color=SOFT, ls=style, lw=0.9)
    reach = np.fmax.reduce(np.vstack([xy, *(limit[2:] for limit in limits)]))
    axes.set(xlim=(-0.02 * reach[0], 1.15 * reach[0]), ylim=(-0.02 * reach[1], 1.12 * reach[1]))
    worst = np.lexsort((-(xy / reach).max(axis=1), -states))[
        : min(_NAMED_ROWS, int((states > 0).sum()))
    ]
    labels.name_points(axes, xy[worst], [ids[row] for row in worst], xy)
    sheet.legend(handles)
    return sheet.figure
