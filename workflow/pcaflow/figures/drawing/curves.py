"""Rows as curves along their variables, such as spectra."""

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pcaflow.arrays import Matrix
from pcaflow.figures.drawing.canvas import COLOUR_BAR_ROOM, Canvas, legend_room
from pcaflow.figures.drawing.data import NO_GROUP, PALETTE, Colouring, Heading
from pcaflow.words import Words
from pcaflow.words.shorten import short


def curves(
    heading: Heading,
    words: Words,
    positions: list[float],
    values: Matrix,
    colouring: Colouring | None,
    y_title: str,
) -> Figure:
    """One curve for each row of `values`."""
    groups = colouring.groups if colouring else None
    labels = [short(name) for name in (colouring.name, *groups)] if colouring and groups else []
    right = COLOUR_BAR_ROOM if colouring and not groups else legend_room(labels)
    canvas = Canvas(heading, words, (5.8, 3.4), 0.8, max(right, 0.25))
    axes = canvas.plot(words("f_position"), y_title)
    paths = np.stack([np.broadcast_to(positions, values.shape), values], axis=-1)
    few = len(values) <= 12
    lines = LineCollection(list(paths), linewidths=1.1 if few else 0.55, alpha=1 if few else 0.6)
    if colouring and groups:
        lines.set_color([(*PALETTE, NO_GROUP)[int(group)] for group in colouring.values])
        canvas.legend(
            [
                Line2D([], [], color=c, label=name)
                for c, name in zip(PALETTE, labels[1:], strict=False)
            ],
            labels[0],
        )
    elif colouring:
        lines.set(array=colouring.values, cmap=colormaps["viridis"].with_extremes(bad=NO_GROUP))
        canvas.colour_bar(lines, short(colouring.name))
    else:
        lines.set_color(PALETTE[0])
    axes.add_collection(lines)
    axes.autoscale_view()
    axes.set_xlim(positions[0], positions[-1])
    return canvas.figure
