"""From the means to R: each file from the one before, and what must then hold of it."""

from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from pcaflow.arrays import Matrix
from pcaflow.audit.checks import EPS, Audit, Check, summing
from pcaflow.audit.stored import Block, Stored
from pcaflow.store import tables
from pcaflow.store.matrices import block_rows, rows_of


def _by_variable(stored: Stored, check: Check) -> None:
    check.same_text(stored.table(check.file)["variable"], pl.Series(stored.variables), "variable")


def _cell_by_cell(
    stored: Stored, check: Check, before: str, step: Callable[[Matrix], Matrix]
) -> Iterator[Block]:
    """Check one operation on each cell, and pass the blocks on for further sums."""
    check.require(
        stored.names(check.file) == stored.variables,
        f"its columns are not those of {before}.parquet",
    )
    for block in stored.walk(before, check.file):
        expected = step(block.matrices[0])
        same = np.array_equal(expected, block.matrices[1])
        tolerance = 4 * EPS * np.abs(expected[:1] if same else expected)
        if not same or not check.tolerance:
            check.compare(block.matrices[1], expected, tolerance, block.ids, stored.variables)
        check.same_text(block.other_ids[0], block.ids, "id")
        yield block


def _check_ids_of_weights(stored: Stored, audit: Audit) -> None:
    check = audit.check("weights", "the same ids as data.parquet")
    ids = (tables.frames(stored.parts(name), 2**17, [0]) for name in ("weights", "data"))
    for found, expected in zip(*ids, strict=True):
        check.same_text(found.to_series(), expected.to_series(), "id")


def check_means(stored: Stored, audit: Audit) -> None:
    means, largest = np.zeros(len(stored.variables)), np.zeros(len(stored.variables))
    for block in stored.walk(stored.analysed):
        x = block.matrices[0]
        means += block.w @ x
        largest = np.max([largest, x.max(axis=0), -x.min(axis=0)], axis=0)
    stored.carried["largest"] = largest
    if stored.settings.weighted:
        _check_ids_of_weights(stored, audit)
    check = audit.check("means", "mean = Σ w·x")
    _by_variable(stored, check)
    check.compare(
        stored.means, means, summing(stored.n) * largest[:, None], stored.variables, ["mean"]
    )


def check_centered(stored: Stored, audit: Audit) -> None:
    check = audit.check("centered", "Xc = X − mean")
    # Measured in units of the largest value, so that no square overflows.
    unit = np.where(stored.carried["largest"] > 0, stored.carried["largest"], 1)
    means, squares = np.zeros(len(unit)), np.zeros(len(unit))
    for block in _cell_by_cell(stored, check, stored.analysed, lambda x: x - stored.means):
        scaled = block.matrices[1] / unit
        means += block.w @ scaled
        squares += block.w @ np.square(scaled, out=scaled)
    stored.carried["deviations"] = unit * np.sqrt(squares * stored.n / stored.d)
    stored.carried["off_centre"] = means * unit
    check = audit.check("centered", "each column's mean is 0")
    check.compare(means * unit, 0 * unit, summing(stored.n) * unit, ["mean"], stored.variables)


def check_deviations(stored: Stored, audit: Audit) -> None:
    stored.parts("centered")
    check, expected = (
        audit.check("deviations", "σ = √((n/d)·Σ w·Xc²)"),
        stored.carried["deviations"],
    )
    _by_variable(stored, check)
    check.compare(
        stored.deviations,
        expected,
        summing(stored.n) * expected[:, None],
        stored.variables,
        ["deviation"],
    )


def check_standardized(stored: Stored, audit: Audit) -> None:
    check, divisors = (
        audit.check("standardized", "Y = Xc / σ, as `scale` says"),
        stored.scaling(stored.deviations),
    )
    blocks = _cell_by_cell(stored, check, "centered", lambda xc: xc / divisors)
    variances = (
        sum(block.w @ np.square(block.matrices[1]) for block in blocks) * stored.n / stored.d
    )
    if stored.settings.scale is True:
        check = audit.check("standardized", "each column's variance is 1")
        check.compare(
            variances, np.ones(len(divisors)), 4 * summing(stored.n), ["variance"], stored.variables
        )


def check_normalized(stored: Stored, audit: Audit) -> None:
    check = audit.check("normalized", "Z = Y / √d")
    shown = len(stored.names("correlation")) if stored.has("correlation") else 0
    products = np.zeros((shown, shown))
    for block in _cell_by_cell(stored, check, "standardized", lambda y: y / np.sqrt(stored.d)):
        z = block.matrices[1][:, :shown]
        z = z * np.sqrt(stored.n * block.w)[:, None] if stored.settings.weighted else z
        products += z.T @ z
    stored.carried["products"] = products


def check_correlation(stored: Stored, audit: Audit) -> None:
    stored.parts("normalized")
    names, r = stored.matrix("correlation")
    expected, p = stored.carried.pop("products"), len(stored.variables)
    shown = stored.variables[: 500 if p > max(stored.n, 2000) else p]
    check = audit.check("correlation", "R = Zᵀ·diag(n·w)·Z")
    check.same_text(names, pl.Series(shown), "variable")
    check.require(stored.names("correlation") == shown, "its columns are not the variables")
    sizes = np.sqrt(np.diag(expected))
    tolerance = np.outer(summing(stored.n) * sizes, sizes)
    check.compare(r, expected, tolerance, names, shown)
    audit.check("correlation", "R is symmetric").compare(r, r.T, tolerance, names, shown)
    stored.carried["r"] = r


def weighted_rows(stored: Stored) -> Matrix:
    """All of Z, each row times √(n·w). Only for tables that were decomposed whole."""
    return np.concatenate(
        [b.matrices[0] * np.sqrt(stored.n * b.w)[:, None] for b in stored.walk("normalized")]
    )


def check_full_correlation(stored: Stored, audit: Audit) -> None:
    check = audit.check("correlation_full", "R = Zᵀ·diag(n·w)·Z")
    z, start = weighted_rows(stored), 0
    for names, r in map(rows_of, stored.frames("correlation_full", block_rows(z.shape[1]))):
        part = slice(start, start + len(r))
        start += len(r)
        tolerance = np.outer(summing(stored.n) * stored.spreads[part], stored.spreads)
        check.compare(r, z[:, part].T @ z, tolerance, names, stored.variables)
    check.require(start == z.shape[1], "it has the wrong number of rows")
