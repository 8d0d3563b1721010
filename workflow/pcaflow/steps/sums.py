"""Sums over all rows: taken from the one matrix file, or added up from each shard's own."""

import json
from functools import reduce
from pathlib import Path

import numpy as np

from pcaflow import limits
from pcaflow.arrays import Matrix, Weights
from pcaflow.maths import method
from pcaflow.maths.method import Summand, Sums
from pcaflow.store import matrices, tables
from pcaflow.store.files import atomic, read_json
from pcaflow.store.tables import Source

# R of a table wider than it is tall and than this is not needed, and would be huge.
_WIDEST_WHOLE_CORRELATION = 2000
_CORRELATION_CORNER = 500
# R, its eigenvectors, and LAPACK's work space.
_SQUARES_IN_MEMORY = 6


def _of_file(matrix: Source, weights: Source, summand: Summand) -> tuple[list[str], Sums]:
    return matrices.names(matrix), method.summed(summand, matrices.walkable(matrix, weights)())


def _load(path: Path) -> tuple[list[str], Sums]:
    with np.load(path) as stored:
        sums = Sums(int(stored["rows"]), stored["weight"][()], stored["total"])
        return json.loads(str(stored["names"])), sums


def pooled(source: Source, weights: Source, summand: Summand) -> tuple[list[str], Sums]:
    """The variables' names, and the sum."""
    files = tables.parts(source)
    if files[0].suffix != ".npz":
        return _of_file(source, weights, summand)
    return _load(files[0])[0], reduce(Sums.__add__, (_load(path)[1] for path in files))


def products(n: int) -> Summand:
    def summand(z: Matrix, weights: Weights) -> Sums:
        p = z.shape[1]
        shown = _CORRELATION_CORNER if p > max(n, _WIDEST_WHOLE_CORRELATION) else p
        if shown > _WIDEST_WHOLE_CORRELATION:
            needed = 8 * shown**2 * _SQUARES_IN_MEMORY
            limits.check_memory(f"A PCA of {p:,} variables", needed, "Set `top_variables`.")
        return method.sum_products(z[:, :shown], weights)

    return summand


def _store(matrix: Path, weights: Source, summand: Summand, sums: Path) -> None:
    names, total = _of_file(matrix, weights, summand)
    with atomic(sums) as draft, draft.open("wb") as file:
        np.savez(file, names=json.dumps(names), **vars(total))


def sum_values(data: Path, sums: Path, weights: Source = ()) -> None:
    _store(data, weights, method.sum_values, sums)


def sum_squares(centered: Path, sums: Path, weights: Source = ()) -> None:
    _store(centered, weights, method.sum_squares, sums)


def sum_products(normalized: Path, ingest: Path, sums: Path, weights: Source = ()) -> None:
    _store(normalized, weights, products(read_json(ingest)["rows"]["active"]), sums)
