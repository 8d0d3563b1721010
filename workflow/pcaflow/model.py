"""`pcaflow.PCA`: the same method in memory, on the same functions as the rules."""

from pathlib import Path
from typing import Any

import numpy as np

from pcaflow.arrays import Matrix, Vector
from pcaflow.errors import InputError
from pcaflow.ingest import in_memory
from pcaflow.maths import method, resampling, retention
from pcaflow.maths.fit import Fit, whole_fit
from pcaflow.maths.preparation import Preparation, fit_preparation
from pcaflow.maths.transforms import OutsideDomain
from pcaflow.settings import resolve
from pcaflow.settings.declared import ROLES
from pcaflow.terminal import say
from pcaflow.words import Words

_SETTINGS = {
    *ROLES,
    *(
        "na_values",
        "decimal",
        "thousands",
        "missing",
        "impute_components",
        "transform",
        "top_variables",
    ),
    *("scale", "ddof", "scores_from", "components", "seed", "confidence", "language"),
}


class PCA:
    """Fit rows given as lists, a NumPy array, or a polars or pandas frame.

    The keywords are the workflow's settings of the same names. After the fit:

    - `eigenvalues`: (axes,), largest first
    - `eigenvectors`: (variables, axes), one axis in each column
    - `variables`: the names of the active variables
    - `left_out`: a sentence for each kind of row or column that the fit does not use
    """

    def __init__(self, rows: Any, **settings: Any) -> None:
        self._settings = resolve(settings)
        for key in settings.keys() - _SETTINGS:
            raise InputError(
                f"The setting `{key}` is for the workflow. Use `pcaflow run`, then `PCA.load`."
            )
        table = in_memory.ingest(rows, self._settings)
        self._inputs, self._all_columns, self.left_out = (
            table.names,
            table.all_columns,
            table.left_out,
        )
        self._folder: Path | None = None
        try:
            self._fit_table(table)
        except OutsideDomain as fault:
            raise fault.message(f"Row {table.positions[fault.row] + 1}", table.names) from None

    def _fit_table(self, table: in_memory.Ingested) -> None:
        settings, x, weights = self._settings, table.x, table.weights
        preparation: Preparation | None = None
        self.variables = table.names
        if settings.prepared:
            preparation = fit_preparation(
                lambda: [(table.x, weights)],
                settings.transform,
                settings.imputed_from,
                settings.top_variables,
                settings.scale,
            )
            x, self.variables = preparation(x), [table.names[j] for j in preparation.kept]
            if dropped := sorted(set(table.names) - set(self.variables)):
                self.left_out.append(
                    f"Left out as constant or by `top_variables`: {Words().names(dropped, 20)}."
                )
        self._y, n, means, deviations, pairs = whole_fit(
            x, weights, self.variables, settings.scale, settings.ddof
        )
        y, divisors, d = self._y, method.divisors(deviations, settings.scale), n - settings.ddof
        parallel = None
        if test := settings.permutation_test:
            fitted = resampling.Fitted(
                lambda: [(y, weights)],
                n,
                settings.ddof,
                settings.scale,
                divisors,
                deviations / divisors,
                pairs,
            )
            parallel = resampling.parallel_thresholds(fitted, *test)
        self._kept = max(1, retention.chosen_axes(pairs, settings.components, parallel))
        if not settings.transformed:
            preparation, self._inputs = None, self.variables
        self._fit = Fit(
            preparation, means, divisors, pairs, method.score_unit(d, settings.scores_from)
        )

    @classmethod
    def load(cls, folder: str | Path) -> "PCA":
        """The fit stored in a results folder. Nothing is refitted."""
        from pcaflow.reports.account import left_out
        from pcaflow.results import Results, read_pairs
        from pcaflow.steps.fitted import restore_fit
        from pcaflow.steps.method import chosen_axes
        from pcaflow.views.run import Run

        stored, self = Run.of(Results.open(Path(folder))), cls.__new__(cls)
        self._settings, self._folder = stored.settings, Path(folder)
        thresholds = stored["retention"] if stored.settings.permutation_test else ()
        self._kept = max(1, chosen_axes(stored["eigenpairs"], thresholds, stored.settings))
        self._fit, self._inputs = restore_fit(
            stored, stored.settings, read_pairs(stored["eigenpairs"])
        )
        self._all_columns = stored.columns_with_role("active", "constant", "empty")
        self.variables = stored.variables
        self.left_out = [
            line for line in left_out(stored, Words(), 20) if line != Words()("nothing_left_out")
        ]
        return self

    @property
    def eigenvalues(self) -> Vector:
        return self._fit.pairs.values.copy()

    @property
    def eigenvectors(self) -> Matrix:
        vectors = self._fit.pairs.vectors.view()
        vectors.flags.writeable = False
        return vectors

    def inspect(self) -> None:
        """Print the variance that each number of components keeps, and what was left out."""
        lines = Words(self._settings.language).keeping(self._fit.pairs.cumulative_percent)
        say("\n".join([*lines, *self.left_out]))

    def transform(self, rows: Any = None, number_of_components: int | None = None) -> Matrix:
        """The scores, (rows, components), of the fitted rows or of new ones.

        Frames are matched by column name, and arrays by position. A new row with a gap gets NaN.
        """
        k = self._kept if number_of_components is None else number_of_components
        if not isinstance(k, int | np.integer) or not 1 <= k <= len(self._fit.pairs.values):
            raise InputError(
                f"number_of_components is {k}, but it must be from 1 to the maximum, "
                f"{len(self._fit.pairs.values)}."
            )
        if rows is None:
            return self._fit.scores(self._fitted_rows(), k)
        x = in_memory.new_rows(rows, self._inputs, self._all_columns, self._settings)
        try:
            return self._fit.scores(self._fit.standardized(x), k)
        except OutsideDomain as fault:
            raise fault.message(f"Row {fault.row + 1}", self._inputs) from None

    def inverse_transform(self, scores: Any) -> Matrix:
        """The active variables as the given first scores rebuild them, after any `transform`."""
        values, most = in_memory.as_matrix(scores), len(self._fit.pairs.values)
        if values.shape[1] > most:
            raise InputError(
                f"The scores have {values.shape[1]} columns, but the maximum is {most}."
            )
        return self._fit.rebuilt(values)

    def _fitted_rows(self) -> Matrix:
        if self._folder is None:
            return self._y
        from pcaflow.results import Results
        from pcaflow.store import matrices, tables

        return matrices.rows_of(tables.read(Results.open(self._folder)["standardized"])).values
