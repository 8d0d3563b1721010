"""The variables and the numeric covariates against the axes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from pcaflow.arrays import Matrix, Vector
from pcaflow.audit.checks import EPS, Audit, Check, summing
from pcaflow.audit.stored import RowReader, Stored, components
from pcaflow.ledger import Role
from pcaflow.store import tables


def with_scores(
    stored: Stored, axes: list[int]
) -> Iterator[tuple[pl.DataFrame, Vector, Matrix, Matrix]]:
    """Each block's labels, weights, Y and F."""
    labels, vectors = RowReader(stored, "labels"), stored.axes(axes)[1]
    for block in stored.walk("standardized"):
        yield labels.take(len(block.w)), block.w, block.matrices[0], block.matrices[0] @ vectors


def axis_rounding(stored: Stored, axes: list[int]) -> Vector:
    """The relative error of a statistic of each axis: a small axis has few good digits."""
    values = stored.axes(axes)[0]
    return np.asarray(
        16
        * summing(stored.n + len(stored.variables))
        * np.sqrt(stored.values.sum() / np.where(values > 0, values, np.inf))
        + 64 * EPS
    )


def covariates(
    stored: Stored, names: list[str], axes: list[int]
) -> dict[str, tuple[int, Vector, float]]:
    """Each numeric column's count of rows, correlations with the axes and deviation."""
    sums: dict[str, Any] = dict.fromkeys(names, 0)
    origins, counts = dict[str, float](), dict.fromkeys(names, 0)
    for labels, w, _, scores in with_scores(stored, axes) if names else ():
        for name in names:
            x = tables.cells(labels, name).cast(pl.Float64, strict=False).to_numpy()
            if (known := ~np.isnan(x) & (w > 0)).any():
                x = x[known] - origins.setdefault(name, float(np.median(x[known])))
                both = np.column_stack([np.ones(len(x)), x, scores[known]])
                sums[name] += both.T * w[known] @ both
                counts[name] += len(x)
    found = {}
    for name, rows in counts.items():
        moments = sums[name] / sums[name][0, 0] if rows else np.full((2 + len(axes),) * 2, np.nan)
        covariance = (moments - np.outer(moments[0], moments[0]))[1:, 1:]
        spreads = np.sqrt(np.diag(covariance))
        deviation = spreads[0] * np.sqrt(np.divide(rows, rows - stored.settings.ddof))
        found[name] = rows, covariance[0, 1:] / (spreads[0] * spreads[1:]), deviation
    return found


def _correlations(stored: Stored, axes: list[int]) -> tuple[list[str], Matrix, Vector, Matrix]:
    """Names, correlations with the axes, deviations after scaling, and tolerances."""
    values, vectors = stored.axes(axes)
    extra = covariates(stored, stored.ledger.named(Role.SUPPLEMENTARY), axes)
    r = np.vstack(
        [
            (vectors * np.sqrt(values) / stored.spreads[:, None]).clip(-1, 1),
            *(r for _, r, _ in extra.values()),
        ]
    )
    deviations = np.array([deviation for _, _, deviation in extra.values()])
    spreads = np.concatenate([stored.spreads, deviations / stored.scaling(deviations)])
    tolerance = np.full(r.shape, 16 * EPS)
    tolerance[len(vectors) :] = axis_rounding(stored, axes)
    return stored.variables + list(extra), r, spreads, tolerance


def check_plane_variables(stored: Stored, audit: Audit) -> None:
    axes, table = list(stored.settings.axes), stored.table("plane_variables")
    names, r, _, tolerance = _correlations(stored, axes)
    check = audit.check("plane_variables", "correlation = V·√λ / √Rjj")
    check.same_text(table["variable"], pl.Series(names), "variable")
    check.compare(table.select(components(axes)).to_numpy(), r, tolerance, names, components(axes))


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
        coordinate=(coordinates, tolerance * np.maximum(spreads[:, None], np.abs(coordinates))),
        correlation=(r * defined, tolerance),
        cos2=(r**2 * defined, 2 * tolerance),
        contribution=(contributions * defined, 800 * EPS),
    )
