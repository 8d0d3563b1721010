"""The correlation of each pair of variables."""

from functools import partial

from pcaflow import files
from pcaflow.figures.drawing import grid
from pcaflow.figures.drawing.data import Cells
from pcaflow.figures.spec import Drawing, Spec
from pcaflow.figures.view import View


def plan(view: View) -> Drawing:
    words, r, p = view.words, view.results.correlations, len(view.results.variables)
    if len(r) < p:
        note: str = words("f_correlation_part", count=len(r), total=p)
    else:
        note = words("variables", count=p) + "."
    names = view.short_names[: len(r)]
    heading = view.heading("f_correlation", note)
    return partial(grid.correlations, heading, words, Cells(r, names, names))


FIGURE = Spec(plan, files.CORRELATION)
