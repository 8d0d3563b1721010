"""How each variable goes with each axis: a map, or curves when the variables are wavelengths."""

from functools import partial

import numpy as np

from pcaflow.figures import numbers
from pcaflow.figures.drawing import grid
from pcaflow.figures.drawing.curves import curves
from pcaflow.figures.drawing.data import Cells, Colouring
from pcaflow.figures.spec import Plan, Spec
from pcaflow.figures.view import MAP_AXES, MAP_ROWS, View, by_axis
from pcaflow.reading.names import positions_along_axis

_CURVES = 3


def plan(view: View) -> Plan:
    words, variables = view.words, view.results.variables
    loadings = by_axis(view.active_variables, "coordinate")[:, :MAP_AXES]
    axes: list[str] = [words.axis(axis + 1) for axis in range(loadings.shape[1])]
    first = words("csv_variable")
    if positions := positions_along_axis(variables):
        lines = loadings.T[:_CURVES]
        titles = [view.axis_title(axis + 1) for axis in range(len(lines))]
        legend = Colouring("", titles, np.arange(len(lines)))
        heading = view.heading("f_loadings", words("f_loadings_note"))
        drawn = partial(curves, heading, words, positions, lines, legend, "V·√λ")
        return Plan(
            drawn, numbers.of_matrix(first, view.names[: len(variables)], axes[:_CURVES], lines.T)
        )
    top = np.sort(np.argsort(-np.square(loadings).sum(axis=1), kind="stable")[:MAP_ROWS])
    r = by_axis(view.active_variables, "correlation")[top, :MAP_AXES]
    cells = Cells(r, [view.short_names[j] for j in top], axes)
    heading = view.heading("f_variables_and_axes", view.largest_note(len(top), len(variables)))
    table = numbers.of_matrix(first, [view.names[j] for j in top], axes, r)
    return Plan(partial(grid.correlations, heading, words, cells), table)


FIGURE = Spec(plan, place=2)
