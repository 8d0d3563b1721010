"""The correlation of each pair of variables."""

from functools import partial

from pcaflow.figures import numbers
from pcaflow.figures.drawing import grid
from pcaflow.figures.drawing.data import Cells
from pcaflow.figures.spec import Plan, Spec
from pcaflow.figures.view import View


def plan(view: View) -> Plan:
    words, r, p = view.words, view.results.correlations, len(view.results.variables)
    if len(r) < p:
        note: str = words("f_correlation_part", count=len(r), total=p)
    else:
        note = words("variables", count=p) + "."
    names = view.short_names[: len(r)]
    heading = view.heading("f_correlation", note)
    in_full = view.names[: len(r)]
    table = numbers.of_matrix(words("csv_variable"), in_full, in_full, r)
    return Plan(partial(grid.correlations, heading, words, Cells(r, names, names)), table)


FIGURE = Spec(plan)
