"""`orient`: sign an axis so that a variable, or another numeric column, rises along it."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import polars as pl

from pcaflow.arrays import Matrix, Vector
from pcaflow.errors import InputError, nearest, quoted
from pcaflow.maths.eigen import TIE, Eigenpairs
from pcaflow.maths.interpretation import covariate_correlations
from pcaflow.maths.moments import Moments
from pcaflow.reading.names import Matcher
from pcaflow.steps.covariates import add_covariates

# Given a column's name: the scaled rows in blocks, with their weights and that column.
WithColumn = Callable[[str], Iterable[tuple[Matrix, Vector, pl.DataFrame]]]


def check_names(orient: Mapping[str, str] | None, known: Sequence[str]) -> None:
    for name in (orient or {}).values():
        if not Matcher(known, "").exact(name):
            raise InputError(
                f"The setting `orient` names {quoted(name)}, but the analysis has no such variable "
                f"or column. {nearest(name, filter(None, known))}"
            )


def _correlation(name: str, axis: Eigenpairs, blocks: WithColumn) -> float:
    moments: dict[str, Moments] = {}
    for rows, weights, column in blocks(name):
        add_covariates(moments, [name], axis.scores(rows), weights, column)
    return float(covariate_correlations(moments[name])[0])


def oriented(
    pairs: Eigenpairs,
    spreads: Vector,
    variables: list[str],
    orient: Mapping[str, str],
    others: list[str],
    blocks: WithColumn,
) -> Eigenpairs:
    """`others` names the columns that `blocks` can give."""
    known, signs = [*variables, *others], np.ones(len(pairs.values))
    check_names(orient, known)
    for component, name in orient.items():
        k, j = int(component.removeprefix("PC")) - 1, Matcher(known, "").one("orient", name)
        if k >= len(signs):
            raise InputError(
                f"The setting `orient` names {component}, but the last axis of this table is "
                f"PC{len(signs)}. Remove it."
            )
        axis = pairs.take(range(k, k + 1))
        is_active = j < len(variables)
        r = axis.correlations(spreads)[j, 0] if is_active else _correlation(known[j], axis, blocks)
        if not abs(r) > TIE:
            raise InputError(
                f"The setting `orient` names {quoted(name)} for {component}, but it neither rises "
                "nor falls along that axis. Name a numeric column that does."
            )
        signs[k] = np.sign(r)
    return Eigenpairs(pairs.values, pairs.vectors * signs + 0.0)
