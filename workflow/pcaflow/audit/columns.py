"""The variables, and the labels and covariates against the axes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from pcaflow.arrays import Matrix, Vector
from pcaflow.audit.checks import EPS, Audit, Check, summing
from pcaflow.audit.stored import Stored, Taker, components
from pcaflow.store import tables


def _with_scores(
    stored: Stored, axes: list[int]
) -> Iterator[tuple[pl.DataFrame, Vector, Matrix, Matrix]]:
    """Each block's labels, weights, Y and F."""
    labels, vectors = Taker(stored, "labels"), stored.axes(axes)[1]
    for block in stored.walk("standardized"):
        yield labels.take(len(block.w)), block.w, block.matrices[0], block.matrices[0] @ vectors


def _rounding(stored: Stored, axes: list[int]) -> Vector:
    """The relative error of a statistic of each axis: a small axis has few good digits."""
    values = stored.axes(axes)[0]
    return np.asarray(
        16
        * summing(stored.n + len(stored.variables))
        * np.sqrt(stored.values.sum() / np.where(values > 0, values, np.inf))
        + 64 * EPS
    )


def _covariates(
    stored: Stored, names: list[str], axes: list[int]
) -> dict[str, tuple[int, Vector, float]]:
    """Each numeric column's count of rows, correlations with the axes and deviation."""
    sums: dict[str, Any] = dict.fromkeys(names, 0)
    origins, counts = dict[str, float](), dict.fromkeys(names, 0)
    for labels, w, _, scores in _with_scores(stored, axes) if names else ():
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
    extra = _covariates(stored, stored.with_role("supplementary"), axes)
    r = np.vstack(
        [
            (vectors * np.sqrt(values) / stored.spreads[:, None]).clip(-1, 1),
            *(own for _, own, _ in extra.values()),
        ]
    )
    deviations = np.array([deviation for _, _, deviation in extra.values()])
    spreads = np.concatenate([stored.spreads, deviations / stored.scaling(deviations)])
    tolerance = np.full(r.shape, 16 * EPS)
    tolerance[len(vectors) :] = _rounding(stored, axes)
    return stored.variables + list(extra), r, spreads, tolerance


def check_plane_variables(stored: Stored, audit: Audit) -> None:
    axes, table = list(stored.settings.axes), stored.table("plane_variables")
    names, r, _, tolerance = _correlations(stored, axes)
    check = audit.check("plane_variables", "correlation = V·√λ / √Rjj")
    check.same_text(table["variable"], pl.Series(names), "variable")
    check.compare(table.select(components(axes)).to_numpy(), r, tolerance, names, components(axes))


def _compare_long(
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
    check.same_text(table["variable"].gather_every(len(axes)), pl.Series(names), "variable")
    _compare_long(
        check,
        table,
        names,
        axes,
        coordinate=(coordinates, tolerance * np.maximum(spreads[:, None], np.abs(coordinates))),
        correlation=(r * defined, tolerance),
        cos2=(r**2 * defined, 2 * tolerance),
        contribution=(contributions * defined, 800 * EPS),
    )


def _group_sums(labels: pl.Series, groups: list[str], w: Vector, values: Matrix) -> Matrix:
    """A row for each group: its count of rows, Σ w, then Σ w·values."""
    codes = (
        labels.cast(pl.Enum(groups), strict=False)
        .to_physical()
        .cast(pl.Int64)
        .fill_null(len(groups))
        .to_numpy()
    )
    columns = (w > 0, w, *(values * w[:, None]).T)
    return np.column_stack([np.bincount(codes, column, len(groups) + 1)[:-1] for column in columns])


def _groups_in(stored: Stored, names: pl.Series) -> dict[str, list[str]]:
    wanted = set(names)
    return {
        label["name"]: list(label["groups"])
        for label in stored.ledger["labels"]
        if label["name"] in wanted
    }


def check_groups(stored: Stored, audit: Audit) -> None:
    from scipy.special import fdtrc

    axes, categories, tests = (
        stored.interpreted,
        stored.table("categories"),
        stored.table("associations"),
    )
    k, values, rounding = len(axes), stored.axes(axes)[0], _rounding(stored, axes)
    labels = _groups_in(stored, tests.filter(kind="eta2")["variable"])
    sums: dict[str, Any] = dict.fromkeys(labels, 0)
    total, least = stored.ledger["rows"]["weight"], np.inf
    for frame, w, y, scores in _with_scores(stored, axes) if labels else ():
        least = min(least, w.min(initial=np.inf, where=w > 0) * total)
        for name, groups in labels.items():
            sums[name] += _group_sums(
                tables.cells(frame, name), groups, w, np.hstack([scores**2, y])
            )

    check = audit.check("categories", "each category's centre, cos² and v-test")
    freedom, strengths, spread = {}, {}, np.sqrt(stored.values.sum())
    deviations = np.where(values > 0, np.sqrt(values * stored.d / stored.n), np.nan)
    for name, groups in labels.items():
        present = sums[name][:, 0] > 0
        rows, w, squares, y = np.split(sums[name][present], [1, 2, 2 + k], axis=1)
        centres, size = y / w @ stored.axes(axes)[1], w * total
        lengths = np.linalg.norm(y / w, axis=1, keepdims=True)
        factor = np.where(
            np.isclose(w, 1, 1e-11, 0) | (least < 1 - 1e-12),
            np.nan,
            np.sqrt(size * (total - 1) / (total - size)),
        )
        # Near the centre, a cos² is a ratio of two rounding errors.
        unsure = np.where(lengths < 1e-9 * spread, np.inf, rounding[0] * spread / lengths)
        _compare_long(
            check,
            categories.filter(variable=name),
            [f"{name} = {group}" for group, there in zip(groups, present, strict=True) if there],
            axes,
            coordinate=(centres * stored.unit, rounding[0] * (spread + lengths) * stored.unit),
            cos2=((centres / lengths) ** 2 * (deviations / deviations), unsure + rounding[0]),
            v_test=(
                centres / deviations * factor,
                rounding * factor * (1 + lengths / spread) / (1 - w),
            ),
        )
        mean = (w * centres).sum(axis=0) / w.sum()
        eta2 = (w * (centres - mean) ** 2).sum(axis=0) / (squares.sum(axis=0) - w.sum() * mean**2)
        strengths[name], freedom[name] = (
            eta2 * (1 if len(w) > 1 else np.nan),
            (len(w) - 1, rows.sum() - len(w)),
        )
    numeric = tests.filter(kind="correlation")["variable"].unique(maintain_order=True).to_list()
    for name, (count, r, _) in _covariates(stored, numeric, axes).items():
        strengths[name], freedom[name] = r, (1, count - 2)

    check = audit.check("associations", "η² or r, its p-value and the adjusted one")
    for name, strength in strengths.items():
        own, (above, below) = tests.filter(variable=name), freedom[name]
        share = own["strength"].to_numpy() ** (1 if name in labels else 2)
        p = (
            fdtrc(above, below, share / (1 - share) * below / above)
            if min(above, below) > 0
            else share * np.nan
        )
        _compare_long(
            check,
            own,
            [name],
            axes,
            strength=(strength, rounding),
            p_value=(p, 1e-9 * p + 1e-300 + 1e-7 * (share < 1e-6)),
        )
    p = tests["p_value"].to_numpy()
    ranked = np.sort(p[~np.isnan(p)])
    steps = np.append(
        np.minimum.accumulate((ranked * len(ranked) / np.arange(1, len(ranked) + 1))[::-1])[::-1],
        np.nan,
    )
    adjusted = steps[np.searchsorted(ranked, p)].reshape(-1, k)
    _compare_long(
        check,
        tests,
        tests["variable"].gather_every(k).to_list(),
        axes,
        p_adjusted=(adjusted, 8 * EPS * adjusted + 1e-300),
    )


def check_ellipses(stored: Stored, audit: Audit) -> None:
    table, frames = stored.table("ellipses"), Taker(stored, "labels")
    labels = _groups_in(stored, table["variable"])
    sums: dict[str, Any] = dict.fromkeys(labels, 0)
    for block in stored.walk("plane_individuals") if labels else ():
        frame, (x, y) = frames.take(len(block.w)), block.matrices[0].T
        for name, groups in labels.items():
            sums[name] += _group_sums(
                tables.cells(frame, name),
                groups,
                block.w,
                np.column_stack([x, y, x * x, y * y, x * y]),
            )
    check, radius = (
        audit.check("ellipses", "each group's centre and covariance"),
        -2 * np.log(1 - stored.settings.confidence),
    )
    scale = np.sqrt(stored.values[0]) * stored.unit
    for row in table.iter_rows(named=True):
        rows, weight, *moments = sums[row["variable"]][
            labels[row["variable"]].index(row["category"])
        ]
        x, y, xx, yy, xy = np.array(moments) / weight
        group, size = [f"{row['variable']} = {row['category']}"], np.sqrt(xx + yy) + scale
        tolerance = 8 * summing(stored.n) * size
        check.compare(
            [row["rows"], row["x"], row["y"]],
            [rows, x, y],
            [0, tolerance, tolerance],
            group,
            ["rows", "x", "y"],
        )
        if rows > 2:
            a, b, c = np.array([xx - x * x, yy - y * y, xy - x * y]) * radius * rows / (rows - 1)
            gap, tolerance = np.hypot(a - b, 2 * c), 4 * radius * tolerance * size
            squares = np.square([row["major"], row["minor"]])
            check.compare(
                squares,
                [(a + b + gap) / 2, (a + b - gap) / 2],
                tolerance,
                group,
                ["major", "minor"],
            )
            turn = np.radians(2 * row["angle"])
            check.compare(
                gap * np.array([np.cos(turn), np.sin(turn)]),
                [a - b, 2 * c],
                tolerance,
                group,
                ["angle"] * 2,
            )
