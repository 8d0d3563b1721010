"""The steps of the method, from the means to the plane."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from pcaflow import limits
from pcaflow.arrays import Matrix, Vector
from pcaflow.artifacts import PRIVATE
from pcaflow.errors import InputError, quoted
from pcaflow.maths import eigen, method, retention
from pcaflow.maths.eigen import Eigenpairs
from pcaflow.results import Results, axis_names, read_eigenvalues, read_pairs, read_vector
from pcaflow.settings import Settings
from pcaflow.steps import sums
from pcaflow.steps.covariates import covariations
from pcaflow.store import matrices, tables
from pcaflow.store.files import read_json
from pcaflow.store.matrices import Rows
from pcaflow.store.tables import Facts, Source

_COPIES_OF_A_WIDE_TABLE = 4
_FORMULAS = {False: "Y = Xc", "pareto": "Y = Xc / √σ"}


def _active_rows(ingest: Path) -> int:
    return int(read_json(ingest)["rows"]["active"])


def _map_rows(
    source: Path,
    target: Path,
    function: Callable[[Matrix], Matrix],
    names: list[str] | None = None,
    facts: Facts | None = None,
) -> None:
    blocks = (Rows(ids, function(values)) for ids, values in matrices.blocks(source))
    matrices.write(target, names or matrices.names(source), blocks, facts=facts)


def _write_by_variable(path: Path, names: list[str], column: str, values: Vector) -> None:
    if len(lost := np.flatnonzero(~np.isfinite(values))):
        raise InputError(
            f"The values of {quoted(names[lost[0]])} are too large to add up. Change their unit."
        )
    tables.write(path, pl.DataFrame({"variable": names, column: values}))


def means(data: Source, means: Path, weights: Source = ()) -> None:
    names, total = sums.pooled(data, weights, method.sum_values)
    _write_by_variable(means, names, "mean", method.means(total))


def center(data: Path, means: Path, centered: Path) -> None:
    mean = read_vector(means)[1]
    _map_rows(data, centered, lambda x: method.center(x, mean))


def deviations(
    centered: Source, deviations: Path, settings: Settings, weights: Source = ()
) -> None:
    names, total = sums.pooled(centered, weights, method.sum_squares)
    _write_by_variable(deviations, names, "deviation", method.deviations(total, settings.ddof))


def standardize(centered: Path, deviations: Path, standardized: Path, settings: Settings) -> None:
    divisors = method.divisors(read_vector(deviations)[1], settings.scale)
    facts = {"formula": _FORMULAS[settings.scale]} if settings.scale in _FORMULAS else None
    _map_rows(centered, standardized, lambda xc: method.standardize(xc, divisors), facts=facts)


def normalize(standardized: Path, ingest: Path, normalized: Path, settings: Settings) -> None:
    d = _active_rows(ingest) - settings.ddof
    _map_rows(standardized, normalized, lambda y: method.normalize(y, d))


def correlate(normalized: Source, ingest: Path, correlation: Path, weights: Source = ()) -> None:
    names, total = sums.pooled(normalized, weights, sums.products(_active_rows(ingest)))
    r = method.correlation(total)
    shown = names[: len(r)]
    facts = {}
    if len(shown) < len(names):
        facts["part"] = f"the first {len(shown)} of {len(names)} variables"
    # R is symmetric, and its transpose lies column by column, as it is stored.
    matrices.write(correlation, shown, [Rows(pl.Series(shown), r.T)], "variable", facts)


def _whole(normalized: Source, weights: Source, n: int) -> Matrix:
    p = len(matrices.names(normalized))
    needed = 8 * n * p * _COPIES_OF_A_WIDE_TABLE
    limits.check_memory(f"A PCA of {n:,} × {p:,} values", needed, "Set `top_variables`.")
    return method.weighted_rows(matrices.walkable(normalized, weights)())


def full_correlation(
    normalized: Source, ingest: Path, correlation_full: Path, weights: Source = ()
) -> None:
    names = matrices.names(normalized)
    limits.check_disk(correlation_full.parent / PRIVATE, 8 * len(names) ** 2)
    z, size = _whole(normalized, weights, _active_rows(ingest)), matrices.block_rows(len(names))
    starts = range(0, len(names), size)
    blocks = (Rows(pl.Series(names[j : j + size]), (z.T @ z[:, j : j + size]).T) for j in starts)
    matrices.write(correlation_full, names, blocks, "variable")


def decompose(eigenpairs: Path, settings: Settings, **files: Source) -> None:
    stored, weights = Results(files), files.get("weights", ())
    n, names, spreads = stored.n, stored.variables, stored.spreads(settings.scale)
    eigen.check_range(spreads, names)
    r = matrices.read(stored["correlation"]).values
    if len(names) > n:
        pairs = eigen.from_rows(_whole(stored["normalized"], weights, n))
    else:
        pairs = eigen.from_correlation(r, n)
    effective = stored.ledger["rows"]["effective"]
    first_axis = pairs.take(range(1)).correlations(spreads)[:, 0]
    unseen = spreads**2 <= eigen.zero_cut(pairs.values[0], n, len(names))
    facts = {
        # Imputation ties the variables together, so it is the table before it that counts.
        "structure": (stored.preparation or {}).get("structure", True)
        and retention.has_structure(r, first_axis, effective),
        "tied_axes": eigen.tied_axes(pairs.values),
        "close_axes": retention.close_axes(pairs.values, effective),
        "below_rounding": [names[j] for j in np.flatnonzero(unseen)],
    }
    frame = {
        "component": axis_names(range(1, len(pairs.values) + 1)),
        "eigenvalue": pairs.values,
        "percent": pairs.percent,
        "cumulative_percent": pairs.cumulative_percent,
        "eigenvector": pl.Series(np.ascontiguousarray(pairs.vectors.T)).arr.to_list(),
    }
    # Short row groups let a later step read the first axes alone.
    tables.write(eigenpairs, pl.DataFrame(frame), facts, rows=max(10, 2**17 // len(names)))


def chosen_axes(eigenpairs: Source, thresholds: Source, settings: Settings) -> int:
    parallel = tables.read(thresholds)["parallel"].to_numpy() if thresholds else None
    return retention.chosen_axes(read_pairs(eigenpairs, 1), settings.components, parallel)


def kept_pairs(
    eigenpairs: Source, thresholds: Source, settings: Settings, most: int | None = None
) -> Eigenpairs:
    """The axes that `components` keeps: at least one, and under `all` no more than `most`."""
    k = max(1, chosen_axes(eigenpairs, thresholds, settings))
    k = min(k, most or k) if settings.components == "all" else k
    return read_pairs(eigenpairs, k).take(range(k))


def project(
    projected: Path, eigenpairs: Path, scores: Path, settings: Settings, retention: Source = ()
) -> None:
    pairs = kept_pairs(eigenpairs, retention, settings)
    facts = {"formula": "scores = Y·V"} if settings.scores_from == "standardized" else None
    _map_rows(projected, scores, pairs.scores, axis_names(range(1, len(pairs.values) + 1)), facts)


def loadings(
    eigenpairs: Path, means: Path, loadings: Path, settings: Settings, retention: Source = ()
) -> None:
    pairs = kept_pairs(eigenpairs, retention, settings)
    facts = None if chosen_axes(eigenpairs, retention, settings) else {"none_passed": True}
    rows = Rows(pl.Series(read_vector(means)[0]), pairs.loadings())
    matrices.write(loadings, axis_names(range(1, len(pairs.values) + 1)), [rows], "variable", facts)


def plane_pairs(eigenpairs: Source, axes: tuple[int, ...]) -> Eigenpairs:
    most = len(read_eigenvalues(eigenpairs))
    if max(axes) > max(most, 2):
        raise InputError(
            f"The setting `axes` is {list(axes)}, but the maximum for this table is {most}. "
            "Lower it."
        )
    return read_pairs(eigenpairs, max(axes)).take(np.array(axes) - 1)


def plane_scores(
    projected: Path, eigenpairs: Path, plane_individuals: Path, settings: Settings
) -> None:
    pairs = plane_pairs(eigenpairs, settings.axes)
    _map_rows(projected, plane_individuals, pairs.scores, axis_names(settings.axes))


def plane(plane_variables: Path, settings: Settings, **files: Source) -> None:
    stored = Results(files)
    names, extra = stored.variables, stored.columns_with_role("supplementary")
    r = plane_pairs(stored["eigenpairs"], settings.axes).correlations(
        stored.spreads(settings.scale)
    )
    if extra:
        moments = covariations(stored, "plane_individuals", extra)
        r = np.vstack([r, *(moments[name].correlations() for name in extra)])
    frame = matrices.frame_of(pl.Series(names + extra), r, axis_names(settings.axes), "variable")
    if extra:
        frame = frame.with_columns(supplementary=pl.int_range(pl.len()) >= len(names))
    tables.write(plane_variables, frame)
