"""The stored fit as the interpretation steps need it."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from pcaflow import process, progress
from pcaflow.arrays import Matrix
from pcaflow.maths import method
from pcaflow.maths.eigen import Eigenpairs
from pcaflow.maths.fit import Fit
from pcaflow.maths.preparation import Preparation
from pcaflow.maths.resampling import Fitted
from pcaflow.results import Results, axis_names, read_pairs, read_vector
from pcaflow.settings import Settings
from pcaflow.steps.method import kept_pairs
from pcaflow.store import matrices
from pcaflow.store.tables import Source

# Under `components: all`, so many axes are interpreted, and so many form the model of T² and Q.
INTERPRETED_AXES, MODEL_AXES = 5, 2
# A table that is refitted many times is held in memory, up to this many cells.
_HELD_CELLS = 55_000_000


class StoredFit(Results):
    def __init__(self, files: dict[str, Source], settings: Settings) -> None:
        super().__init__(files)
        self.settings = settings

    @cached_property
    def interpreted(self) -> Eigenpairs:
        return kept_pairs(
            self["eigenpairs"], self.optional("retention"), self.settings, INTERPRETED_AXES
        )

    @cached_property
    def model(self) -> Eigenpairs:
        """The axes against which a row is unusual: those kept that have any variance."""
        k = int(np.count_nonzero(self.interpreted.values))
        return self.interpreted.take(
            range(min(k, MODEL_AXES) if self.settings.components == "all" else k)
        )

    @property
    def components(self) -> list[str]:
        return axis_names(range(1, len(self.interpreted.values) + 1))

    def independent(self, rows: float) -> float:
        """How many equally weighted rows would tell as much as so many of these."""
        return float(rows * self.ledger["rows"]["effective"] / self.n)

    @property
    def d(self) -> int:
        return self.n - self.settings.ddof

    @property
    def score_unit(self) -> float:
        return method.score_unit(self.d, self.settings.scores_from)

    def for_refitting(self, axes: int) -> Fitted:
        walk = matrices.walkable(self["standardized"], self.optional("weights"))
        held = list(walk()) if self.n * len(self.variables) <= _HELD_CELLS else None
        scale = self.settings.scale
        return Fitted(
            lambda: held or walk(),
            self.n,
            self.settings.ddof,
            scale,
            self.divisors(scale),
            self.spreads(scale),
            read_pairs(self["eigenpairs"], axes),
        )


def on_all_cores(task: Callable[[int], Matrix], count: int) -> Iterator[Matrix]:
    """Whole repeats side by side are faster than one at a time on a threaded BLAS."""
    with threadpool_limits(1), ThreadPoolExecutor(process.cores()) as pool:
        try:
            yield from progress.tracked(pool.map(task, range(count)), count)
        finally:
            pool.shutdown(cancel_futures=True)


def numbers(values: ArrayLike) -> pl.Series:
    """A column, row after row, with null where a value is undefined."""
    flat = np.ravel(np.asarray(values, dtype=np.float64))
    return pl.Series(flat, nan_to_null=bool(np.isnan(flat.min(initial=0))))


def each_repeated(values: pl.Series | list[str], times: int) -> pl.Series:
    column = values if isinstance(values, pl.Series) else pl.Series(values, dtype=pl.String)
    return column.gather(np.repeat(np.arange(len(values), dtype=np.uint32), times))


def cycled(values: list[str], times: int) -> pl.Series:
    return pl.Series(values).gather(np.tile(np.arange(len(values), dtype=np.uint32), times))


def restore_fit(stored: Results, settings: Settings, pairs: Eigenpairs) -> tuple[Fit, list[str]]:
    """The fit, and the columns that a new row must have."""
    names, means = read_vector(stored["means"])
    preparation = None
    if stored.preparation is not None and stored.preparation["fitted"]["transforms"]:
        # A transform works along the whole row, so it needs the columns that it later drops.
        preparation = Preparation.from_record(stored.preparation["fitted"])
        names = stored.columns_with_role("active")
    unit = method.score_unit(stored.n - settings.ddof, settings.scores_from)
    return Fit(preparation, means, stored.divisors(settings.scale), pairs, unit), names
