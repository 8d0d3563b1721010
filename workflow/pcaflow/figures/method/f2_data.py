"""X, above its means."""

from pcaflow import files
from pcaflow.figures.matrix import plan_matrix
from pcaflow.figures.spec import Plan, Spec
from pcaflow.figures.view import View


def plan(view: View) -> Plan:
    return plan_matrix(view, view.results.analysed, (view.words("p_mean"), files.MEANS))


FIGURE = Spec(plan)
