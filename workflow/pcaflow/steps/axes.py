"""About the axes themselves: how many to keep, how stable they are, and simpler ones."""

from pathlib import Path

import numpy as np
import polars as pl

from pcaflow import limits
from pcaflow.maths import resampling
from pcaflow.maths import retention as rules
from pcaflow.maths.varimax import varimax
from pcaflow.results import axis_names, read_eigenvalues
from pcaflow.settings import Settings
from pcaflow.steps.fitted import StoredFit, cycled, each_repeated, numbers, on_all_cores
from pcaflow.store import matrices, tables
from pcaflow.store.matrices import Rows
from pcaflow.store.seal import seal
from pcaflow.store.tables import Source


def retention(retention: Path, settings: Settings, **files: Source) -> None:
    fit = StoredFit(files, settings)
    values = read_eigenvalues(fit["eigenpairs"])
    thresholds = {
        "kaiser": rules.kaiser(values, len(fit.variables)),
        "broken_stick": rules.broken_stick(values),
        "parallel": np.full(len(values), np.nan),
    }
    facts: dict[str, object] = {"undefined": "parallel is null unless `components` is parallel"}
    if test := settings.permutation_test:
        thresholds["parallel"] = resampling.parallel_thresholds(
            fit.for_refitting(1), *test, on_all_cores
        )
        facts = {}
    facts["passing"] = {
        rule: rules.passing(values, line)
        for rule, line in thresholds.items()
        if not np.isnan(line[0])
    }
    columns = {rule: numbers(line) for rule, line in thresholds.items()}
    components = axis_names(range(1, len(values) + 1))
    frame = pl.DataFrame({"component": components, "eigenvalue": values, **columns})
    tables.write(retention, frame, facts | (seal(frame) if test else {}))


def rotate(rotated_loadings: Path, settings: Settings, **files: Source) -> None:
    fit = StoredFit(files, settings)
    rotated = varimax(fit.interpreted.loadings())
    names = axis_names(range(1, rotated.shape[1] + 1), "RC")
    matrices.write(rotated_loadings, names, [Rows(pl.Series(fit.variables), rotated)], "variable")


def stability(stability: Path, settings: Settings, **files: Source) -> None:
    fit = StoredFit(files, settings)
    k, p = len(fit.components), len(fit.variables)
    needed = 8 * settings.bootstrap * p * k
    limits.check_memory("The bootstrap", needed, "Lower `bootstrap` or `components`.")
    table = fit.for_refitting(k)
    lower, upper, stable = resampling.bootstrap(
        table, k, settings.bootstrap, settings.seed, settings.confidence, on_all_cores
    )
    lower[:, ~stable] = upper[:, ~stable] = np.nan
    frame = {
        "component": each_repeated(fit.components, 1 + p),
        "variable": pl.concat([pl.Series([None, *fit.variables], dtype=pl.String)] * k),
        "quantity": cycled(["percent"] + ["loading"] * p, k),
        "estimate": numbers(np.vstack([table.pairs.percent[:k], fit.interpreted.loadings()]).T),
        "lower": numbers(lower.T),
        "upper": numbers(upper.T),
    }
    facts = {
        "unstable_axes": (np.flatnonzero(~stable & (fit.interpreted.values > 0)) + 1).tolist(),
        "undefined": "limits are null for an axis that the resamples cannot tell from a neighbour",
    }
    result = pl.DataFrame(frame)
    tables.write(stability, result, facts | seal(result))
