"""Y: each centred column over its divisor."""

from pcaflow import files
from pcaflow.figures.matrix import plan_matrix
from pcaflow.figures.spec import Plan, Spec
from pcaflow.figures.view import View


def plan(view: View) -> Plan:
    return plan_matrix(view, files.STANDARDIZED)


FIGURE = Spec(plan)
