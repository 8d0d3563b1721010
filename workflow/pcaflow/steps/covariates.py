"""Walk a stored matrix together with its rows' weights and some of their other columns."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.arrays import Matrix, Vector
from pcaflow.files import StoredFile
from pcaflow.maths.interpretation import covariate_moments
from pcaflow.maths.moments import Moments
from pcaflow.results import Results
from pcaflow.store import matrices, tables


def with_labels(
    results: Results, matrix: StoredFile, names: Sequence[str]
) -> Iterator[tuple[Matrix, Vector, pl.DataFrame]]:
    at = {name: j for j, name in enumerate(tables.column_names(results[files.LABELS]))}
    size = matrices.block_rows(len(matrices.names(results[matrix])))
    labels = tables.frames(results[files.LABELS], size, [at[name] for name in names])
    for (rows, weights), frame in zip(results.weighted_blocks(matrix), labels, strict=True):
        yield rows.values, np.ones(len(frame)) if weights is None else weights, frame


def add_covariates(
    total: dict[str, Moments],
    names: Sequence[str],
    scores: Matrix,
    weights: Vector,
    labels: pl.DataFrame,
) -> None:
    for name in names:
        column = tables.cells(labels, name).cast(pl.Float64, strict=False).to_numpy()
        part = covariate_moments(column, scores, weights)
        total[name] = total[name] + part if name in total else part
