"""The limits, and each row's cos², contribution, T² and Q."""

from dataclasses import replace

import numpy as np
import polars as pl

from pcaflow.arrays import Indices, Matrix
from pcaflow.audit.axes import check_sealed
from pcaflow.audit.checks import EPS, Audit, Broken, Check, summing
from pcaflow.audit.preparation import Preparer
from pcaflow.audit.source import input_cells
from pcaflow.audit.stored import RowReader, Stored, components
from pcaflow.ledger import SkippedLine
from pcaflow.provenance import find_input
from pcaflow.reading.opening import open_further_rows
from pcaflow.reading.table import Reading
from pcaflow.store import tables

_LIMITS = ["t2_limit", "q_limit", "t2_outlier_limit", "q_outlier_limit"]
# Quantile functions are inverted numerically, to about this.
_QUANTILE = 1e-9


def _model_axes(stored: Stored) -> int:
    k = int(np.count_nonzero(stored.values[: len(stored.interpreted)]))
    return min(k, 2) if stored.settings.components == "all" else k


def check_limits(stored: Stored, audit: Audit) -> None:
    from scipy.special import betaincinv, gammaincinv

    table, n, k = stored.table("limits"), stored.n, _model_axes(stored)
    levels = np.array([stored.settings.confidence, 0.99 ** (1 / n)])
    rest = stored.values[k:] / stored.values[0]
    h = rest.sum() ** 2 / np.square(rest).sum()
    q = stored.values[0] * rest.sum() / h * 2 * gammaincinv(h / 2, levels)
    fitted = (
        (n - 1) ** 2 / n * betaincinv(k / 2, (n - k - 1) / 2, levels)
        if n > k + 1
        else levels * np.nan
    )
    tail = betaincinv((n - k) / 2, k / 2, 1 - levels)
    expected = np.array(
        [np.column_stack([t2, q]).ravel() for t2 in (fitted, (n * n - 1) / n * (1 - tail) / tail)]
    )[: len(table)]
    tolerance = _QUANTILE * expected
    cross_validated = len(table) > 1 and n < 50 * len(stored.variables)
    if cross_validated:
        tolerance[1, 1::2] = np.inf
    check = audit.check("limits", "T² by Beta or F, and Q by Box's χ²")
    check.same_text(
        table["rows"], pl.Series(["fitted", "new"][: 1 + stored.settings.has_unfitted_rows]), "rows"
    )
    check.compare(table["axes"].to_numpy(), [k] * len(table), 0, table["rows"], ["axes"])
    check.compare(table.select(_LIMITS).to_numpy(), expected, tolerance, table["rows"], _LIMITS)
    if cross_validated:
        check_sealed(stored, audit, "limits", table["rows"].to_list())


class _Distances:
    def __init__(self, stored: Stored) -> None:
        values, self.vectors = stored.axes(list(range(1, _model_axes(stored) + 1)))
        self.variances = values * stored.d / (stored.n - 1)
        self.limits = stored.table("limits").select(_LIMITS).to_numpy()
        self.rounding = 4 * summing(len(self.vectors))

    def check(self, check: Check, table: pl.DataFrame, y: Matrix, kinds: Indices) -> None:
        """`kinds` is 0 for a fitted row, and 1 for a new or supplementary one."""
        scores, squared, limits = y @ self.vectors, np.einsum("ij,ij->i", y, y), self.limits[kinds]
        q = np.where(
            np.isnan(limits[:, 1]), np.nan, squared - np.einsum("ij,ij->i", scores, scores)
        )
        expected = np.column_stack([np.square(scores) @ (1 / self.variances), q, limits[:, :2]])
        t2_error = (
            np.sqrt(squared) * (np.abs(scores) @ (1 / self.variances))
            + self.rounding * squared / self.variances[-1]
        )
        tolerance = np.column_stack(
            [t2_error * self.rounding, squared * (self.rounding + 1e6 * EPS), np.zeros((len(y), 2))]
        )
        columns = ["t2", "q", "t2_limit", "q_limit"]
        found = table.select(columns).to_numpy()
        check.compare(found, expected, tolerance, table["id"], columns)
        flags = np.column_stack(
            [(found[:, :2] > limits[:, at : at + 2]).any(axis=1) for at in (0, 2)]
        ).astype(float)
        flags[np.isnan(found[:, :2] + limits[:, :2]).all(axis=1)] = np.nan
        check.compare(
            table.select(pl.col("extreme", "outlier").cast(pl.Float64)).to_numpy(),
            flags,
            0,
            table["id"],
            ["extreme", "outlier"],
        )

    def check_causes(
        self,
        check: Check,
        causes: RowReader,
        table: pl.DataFrame,
        y: Matrix,
        kinds: Indices,
        names: pl.Series,
    ) -> None:
        found, count = table.select("t2", "q").to_numpy(), min(3, len(names))
        rows, by_q = np.nonzero(found > np.fmin(self.limits[kinds, :2], self.limits[kinds, 2:]))
        listed, y = causes.take(len(rows) * count), y[rows]
        scores = y @ self.vectors
        parts = np.where(
            by_q[:, None],
            np.square(y - scores @ self.vectors.T),
            y * (scores / self.variances @ self.vectors.T),
        )
        shares = 100 * parts / found[rows, by_q][:, None]
        ids = table["id"].gather(np.repeat(rows, count))
        check.same_text(listed["id"], ids, "id")
        check.same_text(
            listed["statistic"],
            pl.Series(["t2", "q"]).gather(np.repeat(by_q, count)),
            "statistic",
            ids,
        )
        places = (
            listed["variable"]
            .cast(pl.Enum(names), strict=False)
            .to_physical()
            .fill_null(0)
            .to_numpy()
            .reshape(-1, count)
        )
        tolerance = np.repeat(
            1e-8 * np.abs(shares).max(axis=1)
            + 1e3 * EPS * np.sqrt(np.einsum("ij,ij->i", y, y) / found[rows, by_q]) * len(names),
            count,
        )[:, None]
        for expected in (
            np.take_along_axis(shares, places, axis=1),
            -np.sort(-shares, axis=1)[:, :count],
        ):
            check.compare(listed["share"].to_numpy(), expected, tolerance, ids, ["share"])


def check_individuals(stored: Stored, audit: Audit) -> None:
    axes, distances = stored.interpreted, _Distances(stored)
    (values, vectors), names = stored.axes(axes), pl.Series(stored.variables)
    of_axes = audit.check("individuals", "coordinates, distances, cos² and contributions")
    unusual = audit.check("outliers", "T², Q, their limits and the flags")
    reasons = audit.check("outlier_causes", "the variables' shares of T² and Q")
    long, outliers, causes = (
        RowReader(stored, name) for name in ("individuals", "outliers", "outlier_causes")
    )
    rounding, per_variance = (
        4 * summing(len(names)),
        np.where(values > 0, 100 * stored.n / stored.d / values, np.nan),
    )
    for block in stored.walk("standardized"):
        y, extra = block.matrices[0], block.w == 0
        scores, length = y @ vectors, np.sqrt(np.einsum("ij,ij->i", y, y))[:, None]
        shares = np.where(extra, np.nan, block.w)[:, None] * per_variance
        at_centre = length**2 <= 1e-24 * values.sum()
        table = long.take(len(y) * len(axes))
        of_axes.same_keys(table, axes, id=block.ids)
        for column, expected, tolerance in (
            ("coordinate", scores * stored.unit, length * stored.unit),
            ("distance", np.repeat(length * stored.unit, len(axes), axis=1), length * stored.unit),
            ("cos2", np.where(at_centre | (values == 0), np.nan, np.square(scores / length)), 1),
            (
                "contribution",
                shares * np.square(scores),
                shares * length * (np.abs(scores) + rounding * length),
            ),
            ("supplementary", np.repeat(extra, len(axes)), 0),
        ):
            columns = [f"{column} of {name}" for name in components(axes)]
            of_axes.compare(
                table[column].to_numpy(),
                expected,
                rounding * np.asarray(tolerance),
                block.ids,
                columns,
            )
        table, kinds = outliers.take(len(y)), extra.astype(np.intp)
        unusual.same_text(table["id"], block.ids, "id")
        distances.check(unusual, table, y, kinds)
        if not unusual.wrong_cells:
            distances.check_causes(reasons, causes, table, y, kinds, names)
    for taker in (long, outliers) if unusual.wrong_cells else (long, outliers, causes):
        taker.check_is_spent()


def check_new_rows(stored: Stored, audit: Audit) -> None:
    settings, distances, axes = stored.settings, _Distances(stored), list(range(1, stored.kept + 1))
    names, vectors, rows = components(axes), stored.axes(axes)[1], RowReader(stored, "new_rows")
    path, same = find_input(
        stored.provenance, settings.new_rows or "", stored.folder, stored.inputs
    )
    if path is None:
        check = audit.check("new_rows", "T² follows from the scores")
        for table in stored.frames("new_rows", 2**16):
            t2 = np.square(
                table.select(names[: len(distances.variances)]).to_numpy() / stored.unit
            ) @ (1 / distances.variances)
            check.compare(
                table["t2"].to_numpy(), t2, distances.rounding * t2[:, None], table["id"], ["t2"]
            )
        audit.skip("new_rows", f"not checked against its input: {settings.new_rows} is not at hand")
        return
    if not same:
        raise Broken("new_rows", f"{path} has changed since the run: its SHA-256 differs")
    preparer = Preparer(stored) if settings.transform else None
    source = open_further_rows(path, settings, stored.ledger)
    left_out = tables.fact(stored.parts("new_rows"), "left_out")
    if left_out is None and settings.variables_in == "columns":
        given = sum(len(block.lines) for block in source.blocks(Reading({}, [])))
        if given > tables.height(stored.parts("new_rows")):
            audit.skip("new_rows", "not rechecked: format 1 does not say which totals it left out")
            return
    skipped = [SkippedLine(*line) for line in left_out or ()]
    check = audit.check("new_rows", "scores, T² and Q through the fitted steps")
    entry = replace(stored.ledger.inputs[0], formats_settled_by=None, skipped_lines=skipped)
    for _, x, _ in input_cells(
        stored, source, stored.names("data") if preparer else stored.variables, [], entry
    ):
        table, gaps = rows.take(len(x)), np.isnan(x.sum(axis=1))
        x = np.where(gaps[:, None], 1.0 + np.arange(x.shape[1]), x)
        x = preparer.transformed(x)[:, preparer.kept] if preparer else x
        divisors = stored.scaling(stored.deviations)
        y = np.where(gaps[:, None], np.nan, (x - stored.means) / divisors)
        # Transforms are redone with other arithmetic, and centring magnifies their rounding.
        sizes = np.linalg.norm(np.abs(x).max(axis=1, keepdims=True) / divisors, axis=1)
        error = 1e5 * EPS * sizes if preparer else np.zeros(len(x))
        lengths = np.linalg.norm(y, axis=1)
        tolerance = (distances.rounding * lengths + error)[:, None] * stored.unit
        check.compare(
            table.select(names).to_numpy(), y @ vectors * stored.unit, tolerance, table["id"], names
        )
        distances.rounding += float(np.nanmax(error / lengths, initial=0))
        distances.check(check, table, y, np.ones(len(y), dtype=np.intp))
    rows.check_is_spent()
