"""What the steps that refit the table many times share."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from pcaflow import files, process, progress
from pcaflow.arrays import Blocks, Matrix
from pcaflow.results import Results

# A table that is refitted many times is held in memory, up to this many cells.
_HELD_CELLS = 55_000_000


def standardized_blocks(results: Results) -> Blocks:
    walk = results.walkable(files.STANDARDIZED)
    if results.n * len(results.variables) > _HELD_CELLS:
        return walk
    held = list(walk())
    return lambda: held


def on_all_cores(task: Callable[[int], Matrix], count: int) -> Iterator[Matrix]:
    """Whole repeats side by side are faster than one at a time on a threaded BLAS."""
    with process.blas_threads(1), ThreadPoolExecutor(process.cores()) as pool:
        try:
            yield from progress.tracked(pool.map(task, range(count)), count)
        finally:
            pool.shutdown(cancel_futures=True)
