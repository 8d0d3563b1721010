"""The variables that shape each axis most."""

from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from pcaflow.arrays import Vector
from pcaflow.figures import numbers
from pcaflow.figures.drawing.canvas import Canvas, widest
from pcaflow.figures.drawing.data import PALE, PALETTE, Heading
from pcaflow.figures.spec import Plan, Spec
from pcaflow.figures.view import View, by_axis
from pcaflow.words import Words
from pcaflow.words.shorten import short

_BARS = 15


class Panel(NamedTuple):
    title: str
    names: list[str]
    contributions: Vector


def plan(view: View) -> Plan:
    words, shares = view.words, by_axis(view.active_variables, "contribution")
    p, interpreted = shares.shape

    def that_exist(axes: tuple[int, ...]) -> list[int]:
        return [axis for axis in axes if axis <= interpreted and view.results.percent_of(axis)]

    panels = []
    parts: list[numbers.Numbers] = []
    for axis in that_exist(view.settings.axes) or that_exist((1, 2)):
        top = np.argsort(-shares[:, axis - 1].round(10), kind="stable")[:_BARS]
        title = words("f_contribution", axis=words.axis(axis))
        panels.append(Panel(title, [view.short_names[j] for j in top], shares[top, axis - 1]))
        parts.append(
            [
                (words("csv_variable"), [view.names[j] for j in top]),
                (words("f_axis"), [words.axis(axis)] * len(top)),
                (words("csv_contribution"), shares[top, axis - 1]),
            ]
        )
    notes = view.largest_note(_BARS, p), words("f_contributions_note", count=p)
    drawn = partial(draw, view.heading("f_contributions", *notes), words, panels, 100 / p)
    return Plan(drawn, numbers.stacked(*parts))


def draw(heading: Heading, words: Words, panels: list[Panel], equal_share: float) -> Figure:
    rooms = [widest(map(short, panel.names)) + 0.3 for panel in panels]
    width, height = 2.4, max(0.22 * len(panels[0].names), 1.0)
    canvas = Canvas(heading, words, (sum(rooms) + width * len(panels), height), 0, 0.2)
    for index, (title, names, values) in enumerate(panels):
        axes = canvas.axes(sum(rooms[: index + 1]) + width * index, 0, (width, height))
        colours = [PALETTE[0] if value > equal_share else PALE for value in values]
        axes.barh(range(len(names)), values, 0.7, color=colours)
        axes.axvline(equal_share, color=PALETTE[4], ls="--", lw=1)
        axes.set_yticks(range(len(names)), map(short, names))
        axes.tick_params(axis="y", length=0)
        axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=title)
        canvas.numeric_ticks(axes.xaxis, 4)
    return canvas.figure


FIGURE = Spec(plan, place=1)
