"""Settings of the whole process: how many cores it uses, and how it reuses memory."""

import atexit
import gc
import os
from contextlib import AbstractContextManager

_NARROW = 200
_POLARS = "POLARS_MAX_THREADS"
_BLAS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def limit_cores(count: int) -> None:
    """Call before polars is imported: it sizes its pool once. BLAS is limited step by step."""
    os.environ.update(dict.fromkeys((_POLARS, *_BLAS), str(count)))


def cores() -> int:
    return int(os.environ.get(_POLARS) or os.cpu_count() or 1)


def blas_for(columns: int | None) -> AbstractContextManager[object]:
    """A narrow table's products are too small to share out, and polars needs the other cores."""
    from threadpoolctl import threadpool_limits

    narrow = columns is not None and columns < _NARROW
    limited: AbstractContextManager[object] = threadpool_limits(1 if narrow else cores(), "blas")
    return limited


def tune_memory() -> None:
    # Snakemake and the libraries leave a million lasting objects. Searching them for garbage
    # would take a fifth of a small run, half of it at exit.
    gc.freeze()
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Having freed one large buffer, glibc keeps smaller ones for reuse. Otherwise each block of
    # rows gets fresh pages from the kernel.
    bytes(30 * 2**20)
    # Read when polars is imported: hand freed blocks back soon, or the steps' peaks add up.
    os.environ["_RJEM_MALLOC_CONF"] = "dirty_decay_ms:100,muzzy_decay_ms:0"
