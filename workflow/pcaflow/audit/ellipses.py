"""Each group's centre and ellipse on the plane."""

from typing import Any

import numpy as np
import polars as pl

from pcaflow.arrays import Vector
from pcaflow.audit.checks import Audit, Check, summing
from pcaflow.audit.groups import group_sums
from pcaflow.audit.stored import RowReader, Stored
from pcaflow.store import tables

_FEWEST_ROWS, _MOST_GROUPS = 6, 12
# The F quantile is inverted numerically, to about this.
_QUANTILE = 1e-11
_CENTRE, _SHAPE = ["rows", "x", "y"], ["major", "minor", "angle"]


def _check_ellipse(stored: Stored, check: Check, row: dict[str, Any], sums: Vector) -> None:
    """`sums` is the group's rows, twice, then its Σ x, y, x², y² and xy."""
    from scipy.special import fdtri

    rows, (x, y, xx, yy, xy) = sums[0], sums[2:] / sums[0]
    group, size = [f"{row['variable']} = {row['category']}"], np.sqrt(xx + yy)
    tolerance = 8 * summing(stored.n) * size
    centre, shape = (np.array([row[key] for key in keys], float) for keys in (_CENTRE, _SHAPE))
    check.compare(centre, [rows, x, y], [0, tolerance, tolerance], group, _CENTRE)
    if rows < _FEWEST_ROWS:
        check.compare(shape, np.full(3, np.nan), 0, group, _SHAPE)
        return
    # The covariance below has the divisor m, not m − 1.
    radius = 2 * (rows + 1) / (rows - 2) * fdtri(2, rows - 2, stored.settings.confidence)
    a, b, c = np.array([xx - x * x, yy - y * y, xy - x * y]) * radius
    gap, turn = np.hypot(a - b, 2 * c), np.radians(2 * shape[2])
    tolerance = 4 * radius * tolerance * size + _QUANTILE * abs(a + b)
    squares = shape[:2] * np.abs(shape[:2])
    check.compare(squares, [(a + b + gap) / 2, (a + b - gap) / 2], tolerance, group, _SHAPE[:2])
    turned = gap * np.array([np.cos(turn), np.sin(turn)])
    check.compare(turned, [a - b, 2 * c], tolerance, group, ["angle"] * 2)


def check_ellipses(stored: Stored, audit: Audit) -> None:
    table, frames = stored.table("ellipses"), RowReader(stored, "labels")
    labels = {
        name: list(groups)
        for name, groups in stored.ledger.groups.items()
        if len(groups) <= _MOST_GROUPS
    }
    sums: dict[str, Any] = dict.fromkeys(labels, 0)
    for block in stored.walk("plane_individuals") if labels else ():
        frame, (x, y) = frames.take(len(block.w)), block.matrices[0].T
        values = np.column_stack([x, y, x * x, y * y, x * y])
        for name, groups in labels.items():
            sums[name] += group_sums(tables.cells(frame, name), groups, np.sign(block.w), values)
    expected = [
        (name, group, of_group)
        for name, groups in labels.items()
        for group, of_group in zip(groups, sums[name], strict=True)
        if of_group[0]
    ]
    check = audit.check("ellipses", "each group's centre, covariance and F quantile")
    for at, column in enumerate(("variable", "category")):
        names = pl.Series([one[at] for one in expected], dtype=pl.String)
        check.same_text(table[column], names, column)
    for row, (*_, of_group) in zip(table.iter_rows(named=True), expected, strict=True):
        _check_ellipse(stored, check, row, of_group)
