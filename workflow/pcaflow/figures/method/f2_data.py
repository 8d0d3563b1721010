"""X, above its means."""

from pcaflow import files
from pcaflow.figures.matrix import plan_matrix
from pcaflow.figures.spec import Drawing, Spec
from pcaflow.figures.view import View


def plan(view: View) -> Drawing:
    return plan_matrix(view, view.results.analysed, (view.words("p_mean"), files.MEANS))


FIGURE = Spec(plan, files.DATA)
