"""The labels against the axes: categories, associations and ellipses."""

from typing import Any

import numpy as np
import polars as pl

from pcaflow.arrays import Matrix, Vector
from pcaflow.audit.checks import EPS, Audit, summing
from pcaflow.audit.columns import axis_rounding, compare_long, covariates, with_scores
from pcaflow.audit.stored import RowReader, Stored
from pcaflow.store import tables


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
    return {name: list(groups) for name, groups in stored.ledger.groups.items() if name in wanted}


def check_groups(stored: Stored, audit: Audit) -> None:
    from scipy.special import fdtrc

    axes, categories, tests = (
        stored.interpreted,
        stored.table("categories"),
        stored.table("associations"),
    )
    k, values, rounding = len(axes), stored.axes(axes)[0], axis_rounding(stored, axes)
    labels = _groups_in(stored, tests.filter(kind="eta2")["variable"])
    sums: dict[str, Any] = dict.fromkeys(labels, 0)
    total, least = stored.ledger.rows.weight, np.inf
    for frame, w, y, scores in with_scores(stored, axes) if labels else ():
        least = min(least, w.min(initial=np.inf, where=w > 0) * total)
        for name, groups in labels.items():
            sums[name] += _group_sums(
                tables.cells(frame, name), groups, w, np.hstack([scores**2, y])
            )

    check = audit.check("categories", "each category's centre, cos² and v-test")
    kish = stored.ledger.rows.effective / stored.n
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
        named = [group for group, there in zip(groups, present, strict=True) if there]
        check.same_keys(categories.filter(variable=name), axes, category=named)
        # Near the centre, a cos² is a ratio of two rounding errors.
        unsure = np.where(lengths < 1e-9 * spread, np.inf, rounding[0] * spread / lengths)
        compare_long(
            check,
            categories.filter(variable=name),
            [f"{name} = {group}" for group in named],
            axes,
            coordinate=(centres * stored.unit, rounding[0] * (spread + lengths) * stored.unit),
            cos2=(np.where(values > 0, (centres / lengths) ** 2, np.nan), unsure + rounding[0]),
            v_test=(
                centres / deviations * factor,
                rounding * factor * (1 + lengths / spread) / (1 - w),
            ),
        )
        mean = (w * centres).sum(axis=0) / w.sum()
        eta2 = (w * (centres - mean) ** 2).sum(axis=0) / (squares.sum(axis=0) - w.sum() * mean**2)
        strengths[name], freedom[name] = (
            eta2 if len(w) > 1 else np.full(k, np.nan),
            (len(w) - 1, rows.sum() * kish - len(w)),
        )
    numeric = tests.filter(kind="correlation")["variable"].unique(maintain_order=True).to_list()
    for name, (count, r, _) in covariates(stored, numeric, axes).items():
        strengths[name], freedom[name] = r, (1, count * kish - 2)

    check = audit.check("associations", "η² or r, its p-value and the adjusted one")
    kinds = ["eta2" if name in labels else "correlation" for name in strengths]
    check.same_keys(tests, axes, variable=list(strengths), kind=kinds)
    for name, strength in strengths.items():
        found, (above, below) = tests.filter(variable=name), freedom[name]
        share = found["strength"].to_numpy() ** (1 if name in labels else 2)
        p = (
            fdtrc(above, below, share / (1 - share) * below / above)
            if min(above, below) > 0
            else np.full(k, np.nan)
        )
        compare_long(
            check,
            found,
            [name],
            axes,
            strength=(strength, rounding),
            p_value=(p, 1e-9 * p + 1e-300 + np.where(share < 1e-6, 1e-7, 0)),
        )
    p = tests["p_value"].to_numpy()
    ranked = np.sort(p[~np.isnan(p)])
    steps = np.append(
        np.minimum.accumulate((ranked * len(ranked) / np.arange(1, len(ranked) + 1))[::-1])[::-1],
        np.nan,
    )
    adjusted = steps[np.searchsorted(ranked, p)].reshape(-1, k)
    compare_long(
        check,
        tests,
        tests["variable"].gather_every(k).to_list(),
        axes,
        p_adjusted=(adjusted, 8 * EPS * adjusted + 1e-300),
    )


def check_ellipses(stored: Stored, audit: Audit) -> None:
    table, frames = stored.table("ellipses"), RowReader(stored, "labels")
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
