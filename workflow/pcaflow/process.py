"""Settings of the whole process: how many cores it uses, and how it reuses memory."""

import atexit
import gc
import os
import sys
from contextlib import AbstractContextManager, nullcontext

_NARROW = 200
_POLARS = "POLARS_MAX_THREADS"
_BLAS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def limit_cores(count: int) -> None:
    """Call before polars is imported: it sizes its pool once."""
    os.environ.update(dict.fromkeys((_POLARS, *_BLAS), str(count)))
    # Idle OpenBLAS threads otherwise spin, on the cores that polars needs between products.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(count)


def cores() -> int:
    return int(os.environ.get(_POLARS) or os.cpu_count() or 1)


def blas_for(columns: int | None) -> AbstractContextManager[object]:
    """A narrow table's products are too small to share out, and polars needs the other cores."""
    if columns is None or columns >= _NARROW:
        return nullcontext()
    from threadpoolctl import threadpool_limits

    limited: AbstractContextManager[object] = threadpool_limits(1, "blas")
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
