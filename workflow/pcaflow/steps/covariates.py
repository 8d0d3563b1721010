"""Walk a stored matrix together with its rows' weights and some of their other columns."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from pcaflow.arrays import Indices, Matrix, Vector
from pcaflow.maths.aids import Covariation
from pcaflow.results import Results
from pcaflow.store import matrices, tables


def with_labels(
    stored: Results, matrix: str, names: Sequence[str]
) -> Iterator[tuple[Matrix, Vector, pl.DataFrame]]:
    at = {name: j for j, name in enumerate(tables.column_names(stored["labels"]))}
    size = matrices.block_rows(len(matrices.names(stored[matrix])))
    labels = tables.frames(stored["labels"], size, [at[name] for name in names])
    blocks = matrices.weighted_blocks(stored[matrix], stored.optional("weights"))
    for (rows, weights), frame in zip(blocks, labels, strict=True):
        yield rows.values, np.ones(len(frame)) if weights is None else weights, frame


def group_numbers(labels: pl.Series, groups: list[str]) -> Indices:
    """Each row's place in `groups`, and −1 where its label is missing."""
    return labels.cast(pl.Enum(groups)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()


def add_covariations(
    total: dict[str, Covariation],
    names: Sequence[str],
    scores: Matrix,
    weights: Vector,
    labels: pl.DataFrame,
) -> None:
    for name in names:
        part = Covariation.of(
            tables.cells(labels, name).cast(pl.Float64, strict=False).to_numpy(), scores, weights
        )
        total[name] = total[name] + part if name in total else part


def covariations(stored: Results, scores: str, names: Sequence[str]) -> dict[str, Covariation]:
    total: dict[str, Covariation] = {}
    for block in with_labels(stored, scores, names):
        add_covariations(total, names, *block)
    return total
