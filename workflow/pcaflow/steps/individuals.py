"""About each row: how well the axes show it, how much it shapes them, how unusual it is."""

from pathlib import Path

import numpy as np
import polars as pl

from pcaflow.arrays import Mask, Matrix, Vector
from pcaflow.maths import aids, resampling
from pcaflow.maths import outliers as maths
from pcaflow.maths.outliers import Distances
from pcaflow.results import read_eigenvalues
from pcaflow.settings import Settings
from pcaflow.steps.fitted import StoredFit, cycled, each_repeated, numbers
from pcaflow.store import matrices, tables
from pcaflow.store.seal import seal
from pcaflow.store.tables import Source

_CAUSES = 3
_LIMITS = ("t2_limit", "q_limit", "t2_outlier_limit", "q_outlier_limit")


def limits(limits: Path, settings: Settings, **files: Source) -> None:
    fit = StoredFit(files, settings)
    n, p, k = fit.n, len(fit.variables), len(fit.model.values)
    levels = settings.confidence, maths.outlier_level(n)
    fitted_q = maths.q_moments(read_eigenvalues(fit["eigenpairs"])[k:])
    kinds = [("fitted", maths.t2_limit, fitted_q)]
    if settings.has_unfitted_rows:
        new_q = fitted_q
        # A wide table's new rows leave the fitted space even when its own rows cannot.
        if n < maths.ROWS_PER_VARIABLE * p and (fitted_q[0] > 0 or p > k == n - 1 > 1):
            new_q = maths.sample_moments(resampling.cross_validated_q(fit.for_refitting(k), k))
        kinds.append(("new", maths.new_t2_limit, new_q))
    values = np.array(
        [
            [limit for level in levels for limit in (t2(n, k, level), maths.q_limit(*q, level))]
            for _, t2, q in kinds
        ]
    )
    frame = pl.DataFrame({"rows": [kind for kind, _, _ in kinds], "axes": k})
    frame = frame.with_columns(**{name: numbers(values[:, j]) for j, name in enumerate(_LIMITS)})
    why = "Q is null when the kept axes hold all the variance; the T² limit when n ≤ k + 1"
    tables.write(limits, frame, {"undefined": why} | seal(frame))


class Judge:
    """Holds rows against the stored limits."""

    def __init__(self, fit: StoredFit) -> None:
        self._fit, self._limits = fit, fit.table("limits").select(_LIMITS).to_numpy()
        self._variables = pl.Series(fit.variables)

    def __call__(
        self, ids: pl.Series, y: Matrix, scores: Matrix, squared: Vector, unfitted: Mask
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The rows of `outliers.parquet`, and of `outlier_causes.parquet`."""
        fit = self._fit
        found = Distances(y, scores[:, : len(fit.model.values)], squared, fit.model, fit.n, fit.d)
        near, far = np.split(self._limits.T[:, unfitted.astype(np.intp)], 2)
        values = np.array([found.t2, np.where(np.isnan(near[1]), np.nan, found.q)])
        unjudged = np.flatnonzero(np.isnan(values + near).all(axis=0))

        def flag(limit: Matrix) -> pl.Series:
            flags = pl.Series((values > limit).sum(axis=0) > 0)
            return flags.scatter(unjudged, None) if len(unjudged) else flags

        table = {"id": ids, "t2": numbers(values[0]), "t2_limit": numbers(near[0])}
        table |= {"q": numbers(values[1]), "q_limit": numbers(near[1])}
        table |= {"extreme": flag(near), "outlier": flag(far)}
        rows, statistics = np.nonzero((values > np.fmin(near, far)).T)
        columns, shares = maths.largest(found.shares(rows, statistics == 1), _CAUSES)
        causes = {
            "id": ids.gather(np.repeat(rows, columns.shape[1])),
            "statistic": pl.Series(["t2", "q"]).gather(np.repeat(statistics, columns.shape[1])),
            "variable": self._variables.gather(columns.ravel()),
            "share": numbers(shares),
        }
        return pl.DataFrame(table), pl.DataFrame(causes)


def individuals(
    individuals: Path, outliers: Path, outlier_causes: Path, settings: Settings, **files: Source
) -> None:
    fit = StoredFit(files, settings)
    pairs, judge, k = fit.interpreted, Judge(fit), len(fit.components)
    total_weight = fit.ledger["rows"]["weight"]
    undefined = (
        "cos2 is null for a row at the centre; contribution for a supplementary row; "
        "both on an empty axis"
    )
    with (
        tables.writer(individuals, {"undefined": undefined}) as add_aids,
        tables.writer(outliers, {"undefined": "see limits.parquet"}) as add_outliers,
        tables.writer(outlier_causes) as add_causes,
    ):
        for (ids, y), weights in matrices.weighted_blocks(
            fit["standardized"], fit.optional("weights")
        ):
            weights = np.ones(len(ids)) if weights is None else weights
            scores, squared = pairs.scores(y), np.einsum("ij,ij->i", y, y)
            shares = np.where(weights > 0, weights / total_weight, np.nan)
            frame = {
                "id": each_repeated(ids, k),
                "component": cycled(fit.components, len(ids)),
                "coordinate": numbers(scores * fit.score_unit),
                "distance": np.repeat(np.sqrt(squared) * fit.score_unit, k),
                "cos2": numbers(aids.cos2(scores, squared, pairs.values)),
                "contribution": numbers(
                    aids.contributions(scores, shares, pairs.values * fit.d / fit.n)
                ),
                "supplementary": np.repeat(weights == 0, k),
            }
            add_aids(pl.DataFrame(frame))
            table, causes = judge(ids, y, scores, squared, weights == 0)
            add_outliers(table)
            add_causes(causes)
