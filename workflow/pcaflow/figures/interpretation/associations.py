"""How strongly each label and covariate goes with each axis."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from pcaflow.arrays import Matrix
from pcaflow.figures import numbers
from pcaflow.figures.drawing import grid
from pcaflow.figures.drawing.canvas import message
from pcaflow.figures.drawing.data import Cells, Heading
from pcaflow.figures.spec import Plan, Spec
from pcaflow.figures.view import MAP_AXES, MAP_ROWS, View, by_axis
from pcaflow.maths.interpretation import SIGNIFICANT
from pcaflow.words import Words
from pcaflow.words.shorten import shortened


def has_content(view: View) -> bool:
    return not view.results.associations.is_empty()


def plan(view: View) -> Plan:
    words = view.words
    if not has_content(view):
        heading = view.heading("f_associations", words("f_no_association"))
        return Plan(partial(message, heading, words), [])
    table = view.results.associations.with_columns(
        significant=(pl.col("p_adjusted") < SIGNIFICANT).fill_null(False)
    )
    strength, explained, significant, names = (
        by_axis(table, column)[:, :MAP_AXES]
        for column in ("strength", "explained", "significant", "variable")
    )
    top = np.sort(np.argsort(-np.nan_to_num(explained).max(axis=1), kind="stable")[:MAP_ROWS])
    axes: list[str] = [words.axis(axis + 1) for axis in range(strength.shape[1])]
    shown = view.results.shown(names[top, 0])
    cells = Cells(strength[top], shortened(shown), axes)
    notes = words("f_associations_note"), view.largest_note(len(top), len(names))
    heading = view.heading("f_associations", *notes)
    drawn = partial(draw, heading, words, cells, explained[top], significant[top])
    measures = np.where(by_axis(table, "kind")[top, 0] == "eta2", "η²", "r")
    columns = numbers.of_matrix(words("csv_variable"), shown, axes, strength[top])
    columns.append((words("csv_measure"), measures))
    adjusted = by_axis(table, "p_adjusted")[top, :MAP_AXES].T
    columns += zip([words("csv_adjusted_p", axis=axis) for axis in axes], adjusted, strict=True)
    return Plan(drawn, columns)


def draw(
    heading: Heading, words: Words, strengths: Cells, explained: Matrix, significant: Matrix
) -> Figure:
    def text(row: int, column: int) -> str:
        star = "*" if significant[row, column] else ""
        return words.number(strengths.values[row, column]) + star

    rows, columns = explained.shape
    area, colours = (0.75 * columns, 0.32 * rows), (grid.SEQUENTIAL, 0, 1)
    texts = grid.printed(explained, text)
    canvas, axes = grid.shaded(heading, words, strengths, area, explained, colours, texts)
    grid.colour_bar(canvas, axes, words("f_explained"), ticks=[0, 0.5, 1])
    return canvas.figure


FIGURE = Spec(plan, place=6, has_content=has_content)
