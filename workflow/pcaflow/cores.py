"""Keep polars, BLAS and our own threads within `--cores`."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext

_NARROW = 200
_POLARS = "POLARS_MAX_THREADS"
_BLAS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def limit(cores: int) -> None:
    """Call before polars is imported: it sizes its pool once."""
    os.environ.update(dict.fromkeys((_POLARS, *_BLAS), str(cores)))
    # Idle OpenBLAS threads otherwise spin, on the cores that polars needs between products.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # Having freed one large buffer, glibc keeps smaller ones for reuse. Otherwise each block of
    # rows gets fresh pages from the kernel.
    bytes(30 * 2**20)
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(cores)


def available() -> int:
    return int(os.environ.get(_POLARS) or os.cpu_count() or 1)


def blas_for(columns: int | None) -> AbstractContextManager[object]:
    """A narrow table's products are too small to share out, and polars needs the other cores."""
    if columns is None or columns >= _NARROW:
        return nullcontext()
    from threadpoolctl import threadpool_limits

    limited: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limited
