"""`prepared.parquet` from `data.parquet`."""

from functools import cached_property
from typing import Any

import numpy as np

from pcaflow.arrays import Matrix, Vector
from pcaflow.audit.checks import EPS, Audit, Broken, summing
from pcaflow.audit.stored import Stored
from pcaflow.store.disk import read_json

# Imputation stops when a round moves its model by 1e-10 of a deviation.
_IMPUTED = 1e-8
# A chain of transforms may lose this many digits to cancellation: snv of nearly flat rows does.
_CHAIN = 1e5 * EPS


def _smoothed(x: Matrix, width: int, order: int, derivative: int) -> Matrix:
    """Fit a polynomial to each window; the first and last windows also serve the ends."""
    half, polynomials = width // 2, np.polynomial.legendre
    places = np.linspace(-1, 1, width)
    fit = np.linalg.pinv(polynomials.legvander(places, order))
    weights = polynomials.legval(places, polynomials.legder(fit, derivative, 1 / max(half, 1)))
    middle = np.lib.stride_tricks.sliding_window_view(x, width, axis=1) @ weights[:, half]
    return np.hstack(
        [x[:, :width] @ weights[:, :half], middle, x[:, -width:] @ weights[:, half + 1 :]]
    )


class Preparer:
    """The transforms, by the statistics in preparation.json."""

    def __init__(self, stored: Stored) -> None:
        self.fitted: dict[str, Any] = read_json(stored.parts("preparation")[0])["fitted"]
        self.kept = np.array(self.fitted["varying"])[self.fitted["top"]]

    def transformed(self, x: Matrix, steps: int | None = None) -> Matrix:
        for step in self.fitted["transforms"][:steps]:
            name, options = step["name"], step["options"]
            if name == "log":
                x = np.log(x)
            elif name == "log2p1":
                x = np.log1p(x) / np.log(2)
            elif name == "snv":
                x = (x - np.nanmean(x, axis=1)[:, None]) / np.nanstd(x, axis=1, ddof=1)[:, None]
            elif name == "median_ratio":
                logs = np.log(x[:, options["reference"]]) - options["mean_logs"]
                finite = np.isfinite(logs)
                middle = (
                    np.median(logs, axis=1)
                    if finite.all()
                    else np.nanmedian(np.where(finite, logs, np.nan), axis=1)
                )
                x = x / np.exp(middle)[:, None]
            else:
                x = _smoothed(x, **options)
        return x

    @cached_property
    def model(self) -> tuple[Vector, Vector, Matrix]:
        means, divisors, axes = (
            np.array(self.fitted["filler"][key]) for key in ("means", "divisors", "axes")
        )
        return means, divisors, axes

    def filled(self, x: Matrix) -> Matrix:
        """A gap holds the value that the model rebuilds from the row that includes it."""
        gaps = np.isnan(x)
        if not gaps.any():
            return x
        means, divisors, axes = self.model
        known = np.where(gaps, 0, (x - means) / divisors) @ axes
        unknown = np.tensordot(gaps.astype(float), np.einsum("jk,jl->jkl", axes, axes), 1)
        t = np.linalg.solve(np.eye(axes.shape[1]) - unknown, known[..., None])[..., 0]
        return np.where(gaps, t @ axes.T * divisors + means, x)


def _check_references(stored: Stored, audit: Audit, preparer: Preparer) -> None:
    names = np.array(stored.names("data"), dtype=object)
    for index, step in enumerate(preparer.fitted["transforms"]):
        if step["name"] == "median_ratio":
            blocks = (
                preparer.transformed(b.matrices[0][b.w > 0], index) for b in stored.walk("data")
            )
            logs = sum(np.log(x).sum(axis=0) for x in blocks) / stored.n
            reference = np.flatnonzero(np.isfinite(logs))
            check = audit.check("preparation", "median_ratio's reference is the mean log")
            check.compare(
                step["options"]["mean_logs"],
                np.take(logs, reference),
                1000 * summing(stored.n),
                names[reference],
                ["mean_logs"],
            )


def check_prepared(stored: Stored, audit: Audit) -> None:
    preparer, names, settings = Preparer(stored), stored.names("data"), stored.settings
    fitted = preparer.fitted
    check = audit.check("prepared", "X after transform, filling and top_variables")
    asked = [step if isinstance(step, str) else "savgol" for step in settings.transform]
    if [step["name"] for step in fitted["transforms"]] != asked or [
        names[j] for j in preparer.kept
    ] != stored.variables:
        raise Broken("prepared", "its columns or transforms are not those of the settings")
    low, high = np.full(len(names), np.nan), np.full(len(names), np.nan)
    origin, sums, squares = np.empty(0), np.zeros(1), np.zeros(1)
    for block in stored.walk("data", "prepared"):
        x = preparer.transformed(block.matrices[0])
        active = x if block.w.all() else x[block.w > 0]
        low, high = (
            np.fmin(low, np.fmin.reduce(active, initial=np.nan)),
            np.fmax(high, np.fmax.reduce(active, initial=np.nan)),
        )
        x = preparer.filled(x[:, fitted["varying"]])
        expected = x[:, fitted["top"]]
        sizes = np.abs(expected).max(axis=1, keepdims=True)
        if "savgol" in asked:  # a derivative is a small difference of the values as read
            sizes = np.maximum(sizes, np.nanmax(np.abs(block.matrices[0]), axis=1, keepdims=True))
        tolerance = _CHAIN * (sizes if asked else np.abs(expected).max(axis=0))
        check.compare(block.matrices[1], expected, tolerance, block.ids, stored.variables)
        check.same_text(block.other_ids[0], block.ids, "id")
        origin = origin if len(origin) else x[0]
        x = x - origin
        sums, squares = sums + block.w @ x, squares + block.w @ np.square(x, out=x)
    _check_references(stored, audit, preparer)

    varying = np.array(names, dtype=object)[fitted["varying"]]
    variances = np.asarray(squares - np.square(sums))
    check = audit.check("preparation", "only constant and low-variance columns are left out")
    dropped = np.setdiff1d(np.arange(len(names)), fitted["varying"])
    scale = np.nanmax(np.abs([low, high]))
    check.compare(
        high[dropped], low[dropped], _CHAIN * scale, [names[j] for j in dropped], ["range"]
    )
    check.require(
        len(fitted["top"]) == min(settings.top_variables or len(varying), len(varying)),
        "top_variables is not met",
    )
    if len(rest := np.delete(np.arange(len(varying)), fitted["top"])):
        best = rest[variances[rest].argmax()]
        slack = 1e-9 * np.max(squares)
        check.require(
            variances[best] <= variances[fitted["top"]].min() + slack,
            "it varies more than a kept variable",
            varying[best],
        )
    if fitted["filler"]:
        means = origin + sums
        tolerance = _IMPUTED * np.sqrt(np.maximum(variances, 0)) + summing(stored.n) * np.abs(means)
        check = audit.check("preparation", "the filling's means are those of the filled table")
        check.compare(preparer.model[0], means, tolerance[:, None], varying, ["means"])
