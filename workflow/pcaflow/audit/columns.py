"""The variables and the numeric covariates against the axes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from pcaflow.arrays import Matrix, Vector
from pcaflow.audit.checks import EPS, Audit, Check, summing
from pcaflow.audit.stored import RowReader, Stored, components
from pcaflow.ledger import Role
from pcaflow.store import tables

_NO_DIGIT = 0.1
# Values that differ at all, if only in their last digit, spread more than this beside their mean.
_ALL_EQUAL = 1e-4 * EPS


def with_scores(
    stored: Stored, axes: list[int]
) -> Iterator[tuple[pl.DataFrame, Vector, Matrix, Matrix]]:
    """Each block's labels, weights, Y and F."""
    labels, vectors = RowReader(stored, "labels"), stored.axes(axes)[1]
    for block in stored.walk("standardized"):
        yield labels.take(len(block.w)), block.w, block.matrices[0], block.matrices[0] @ vectors


def score_rounding(stored: Stored) -> float:
    """The error of a sum of scores, beside the lengths of their rows."""
    return 16 * summing(stored.n + len(stored.variables))


def or_undefined(tolerance: Vector) -> Vector:
    """A ratio that rounding can move this far has no digit, and may be null or not."""
    return np.where(tolerance <= _NO_DIGIT, tolerance, np.inf)


class Covariate(NamedTuple):
    rows: int
    correlations: Vector  # with the axes
    deviation: float
    tolerance: Vector  # of the correlations


def _known_rows(
    stored: Stored, names: list[str], axes: list[int]
) -> Iterator[tuple[str, Vector, Matrix, Vector]]:
    """Where each column has a value: the weights, the value beside the scores, and |Y|²."""
    for labels, w, y, scores in with_scores(stored, axes) if names else ():
        squared = np.einsum("ij,ij->i", y, y)
        for name in names:
            x = tables.cells(labels, name).cast(pl.Float64, strict=False).to_numpy()
            if (known := ~np.isnan(x) & (w > 0)).any():
                yield name, w[known], np.column_stack([x, scores])[known], squared[known]


def covariates(stored: Stored, names: list[str], axes: list[int]) -> dict[str, Covariate]:
    """Each numeric column against the axes, over its own rows. Their means are found first."""
    width = 1 + len(axes)
    sums = {name: np.zeros(3 + width) for name in names}
    for name, w, both, squared in _known_rows(stored, names, axes):
        sums[name] += np.hstack([len(w), w.sum(), w @ squared, w @ both])
    products = {name: np.zeros((1 + width, 1 + width)) for name in names}
    for name, w, both, _ in _known_rows(stored, names, axes):
        centered = np.column_stack([np.ones(len(w)), both - sums[name][3:] / sums[name][1]])
        products[name] += centered.T * (w / sums[name][1]) @ centered
    found, has_variance = {}, stored.axes(axes)[0] > 0
    for name, of_column in sums.items():
        rows, weight, squares, total = of_column[:4]
        moments = products[name]
        covariance = (moments - np.outer(moments[0], moments[0]))[1:, 1:]
        spreads = np.sqrt(np.maximum(np.diag(covariance), 0))
        defined = has_variance & (rows > 1) & (spreads[0] > _ALL_EQUAL * abs(total / weight))
        deviation = spreads[0] * np.sqrt(np.divide(rows, rows - stored.settings.ddof))
        r = np.where(defined, covariance[0, 1:] / (spreads[0] * spreads[1:]), np.nan)
        # The rows that have a value may lie close together, far from the centre.
        tolerance = score_rounding(stored) * (1 + np.sqrt(squares / weight) / spreads[1:])
        tolerance += 16 * EPS * abs(total / weight) / spreads[0]
        found[name] = Covariate(
            int(rows), r, deviation, np.where(defined, or_undefined(tolerance), 0)
        )
    return found


def _correlations(stored: Stored, axes: list[int]) -> tuple[list[str], Matrix, Vector, Matrix]:
    """Names, correlations with the axes, deviations after scaling, and tolerances."""
    values, vectors = stored.axes(axes)
    extra = covariates(stored, stored.ledger.named(Role.SUPPLEMENTARY), axes)
    r = np.vstack(
        [
            (vectors * np.sqrt(values) / stored.spreads[:, None]).clip(-1, 1),
            *(one.correlations for one in extra.values()),
        ]
    )
    deviations = np.array([one.deviation for one in extra.values()])
    spreads = np.concatenate([stored.spreads, deviations / stored.scaling(deviations)])
    tolerance = np.vstack(
        [np.full(vectors.shape, 16 * EPS), *(one.tolerance for one in extra.values())]
    )
    return stored.variables + list(extra), r, spreads, tolerance


def check_plane_variables(stored: Stored, audit: Audit) -> None:
    axes, table = list(stored.settings.axes), stored.table("plane_variables")
    names, r, _, tolerance = _correlations(stored, axes)
    check = audit.check("plane_variables", "correlation = V·√λ / √Rjj")
    check.same_text(table["variable"], pl.Series(names), "variable")
    check.compare(table.select(components(axes)).to_numpy(), r, tolerance, names, components(axes))
    if len(names) > len(stored.variables):
        extra = pl.Series(np.arange(len(names)) >= len(stored.variables))
        check.same_text(table["supplementary"], extra, "supplementary", names)


def compare_long(
    check: Check, table: pl.DataFrame, rows: list[str], axes: list[int], **expected: tuple[Any, Any]
) -> None:
    for column, (values, tolerance) in expected.items():
        columns = [f"{column} of {name}" for name in components(axes)]
        check.compare(table[column].to_numpy(), values, tolerance, rows, columns)


def check_variables(stored: Stored, audit: Audit) -> None:
    axes, table = stored.interpreted, stored.table("variables")
    names, r, spreads, tolerance = _correlations(stored, axes)
    values, vectors = stored.axes(axes)
    defined = np.where(values > 0, 1, np.nan)
    coordinates = r * spreads[:, None]
    coordinates[: len(vectors)] = vectors * np.sqrt(values)
    sizes = np.maximum(spreads[:, None], np.abs(coordinates))
    contributions = np.vstack(
        [100 * vectors**2, np.full((len(names) - len(vectors), len(axes)), np.nan)]
    )
    check = audit.check("variables", "coordinates, correlations, cos² and contributions")
    check.same_keys(
        table, axes, variable=names, supplementary=[j >= len(vectors) for j in range(len(names))]
    )
    compare_long(
        check,
        table,
        names,
        axes,
        coordinate=(coordinates, np.where(np.isinf(tolerance), np.inf, 2 * tolerance * sizes)),
        correlation=(r * defined, tolerance),
        cos2=(r**2 * defined, 2 * tolerance),
        contribution=(contributions * defined, 800 * EPS),
    )
