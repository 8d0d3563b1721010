"""The correlation circle."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from pcaflow.figures import numbers
from pcaflow.figures.drawing import labels
from pcaflow.figures.drawing.canvas import FAINT, INK, SMALL, SOFT, Canvas, scatter, widest
from pcaflow.figures.drawing.data import PALETTE, Arrows, Heading
from pcaflow.figures.drawing.plane import draw_arrows
from pcaflow.figures.spec import Plan, Spec
from pcaflow.figures.view import View
from pcaflow.words import Words
from pcaflow.words.shorten import short

_RADIUS = 2.15  # inches
_ALL_NAMED, _MOST_NAMED, _MOST_NAMED_AT_TIPS = 32, 20, 16
# Past this many, the unnamed variables are dots: their arrows would fill the circle.
_MOST_ARROWS = 1000
_ACTIVE, _SUPPLEMENTARY, _UNNAMED = PALETTE[0], "#B84F00", "#8FB6D3"


def plan(view: View) -> Plan:
    words, names, p = view.words, view.short_names, len(view.results.variables)
    extra = list(range(p, len(names)))
    named = view.by_contribution[: p if p <= _ALL_NAMED else _MOST_NAMED]
    notes = [words("f_circle_note")]
    if len(named) < p:
        notes.append(words("f_circle_named", count=len(named), total=p))
        if len(names) > _MOST_ARROWS:
            notes.append(words("f_circle_dots"))
    tips = np.nan_to_num(view.results.plane_correlations)
    arrows = Arrows(tips, {j: names[j] for j in named + extra[:_MOST_NAMED]}, set(extra))
    # The named variables come first, in case the page has no room for all.
    order = np.array(named + extra + view.by_contribution[len(named) :])
    r, in_full = view.results.plane_correlations[order], [view.names[j] for j in order]
    table = numbers.of_matrix(words("csv_variable"), in_full, view.plane_names, r)
    table.append(numbers.kinds(words, order >= p))
    heading = view.heading("f_circle", *notes)
    return Plan(partial(draw, heading, words, view.plane_titles, arrows), table)


def _frame(
    heading: Heading, words: Words, titles: tuple[str, str], sides: tuple[float, float], top: float
) -> tuple[Canvas, Axes]:
    canvas = Canvas(heading, words, (sum(sides) * _RADIUS, 2 * top * _RADIUS), 0.65)
    axes = canvas.plot(*titles)
    ticks = [-1, -0.5, 0, 0.5, 1]
    axes.set(
        xlim=(-sides[0], sides[1]), ylim=(-top, top), xticks=ticks, yticks=ticks, aspect="equal"
    )
    axes.add_patch(Circle((0, 0), 1, fill=False, ec=SOFT, lw=0.8))
    axes.add_collection(
        LineCollection([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]], colors=FAINT, lw=0.6, zorder=0)
    )
    return canvas, axes


def _add_variables(canvas: Canvas, axes: Axes, arrows: Arrows) -> None:
    tips, extra = arrows.tips, sorted(arrows.supplementary)
    named = [index for index in arrows.named if index not in arrows.supplementary]
    others = np.delete(tips, named + extra, axis=0)
    if len(tips) > _MOST_ARROWS:
        axes.plot(
            *others.T, ls="", marker="o", ms=1.6, mew=0, color=_UNNAMED, alpha=0.5, rasterized=True
        )
    else:
        draw_arrows(axes, others, _UNNAMED, 0.006, 0.55)
    draw_arrows(axes, tips[named], _ACTIVE, 0.014 if len(named) <= 15 else 0.010)
    if extra:
        axes.add_collection(
            LineCollection(
                [[(0, 0), tip] for tip in tips[extra]], colors=_SUPPLEMENTARY, lw=1, ls=(0, (3, 2))
            )
        )
        scatter(axes, tips[extra], 22, "white", edgecolors=_SUPPLEMENTARY, lw=1, zorder=4)
        handle = Line2D(
            [],
            [],
            color=_SUPPLEMENTARY,
            ls=(0, (3, 2)),
            lw=1,
            label=canvas.words("f_supplementary"),
        )
        corner = (canvas.left + canvas.area[0]) / canvas.width, 1 - 0.1 / canvas.height
        canvas.figure.legend(handles=[handle], loc="upper right", bbox_to_anchor=corner)


def draw(heading: Heading, words: Words, titles: tuple[str, str], arrows: Arrows) -> Figure:
    tips, names = arrows.tips[list(arrows.named)], list(arrows.named.values())
    colours = [_SUPPLEMENTARY if index in arrows.supplementary else INK for index in arrows.named]

    def room(side: int) -> float:
        return (
            widest(
                short(name)
                for name, tip in zip(names, tips, strict=True)
                if (tip[0] >= 0) == (side > 0)
            )
            / _RADIUS
        )

    apart = np.hypot(*(tips[:, None] - tips[None]).T)
    crowded = ((apart < 0.07).sum(axis=0) > 2).any()
    if len(arrows.tips) <= _MOST_NAMED_AT_TIPS and not crowded:
        reach = np.abs(tips[:, 0].clip(None, 0)).max(), tips[:, 0].clip(0, None).max()
        sides = max(1.15, reach[0] + room(-1) + 0.12), max(1.15, reach[1] + room(1) + 0.12)
        canvas, axes = _frame(heading, words, titles, sides, 1.15)
        if labels.name_beyond_tips(axes, tips, names, colours):
            _add_variables(canvas, axes, arrows)
            return canvas.figure
    most_on_a_side = max((tips[:, 0] >= 0).sum(), (tips[:, 0] < 0).sum())
    top = max(1.2, (most_on_a_side + 2) * SMALL * 1.3 / 72 / _RADIUS / 2)
    canvas, axes = _frame(heading, words, titles, (1.2 + room(-1), 1.2 + room(1)), top)
    labels.name_around_circle(axes, tips, names, colours)
    _add_variables(canvas, axes, arrows)
    return canvas.figure


FIGURE = Spec(plan)
