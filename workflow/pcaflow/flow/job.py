"""Around each step: give it its files and settings, and write its receipts."""

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pcaflow import files, interruption, process, progress
from pcaflow.errors import InputError
from pcaflow.flow import inputs
from pcaflow.flow.analysis import Analysis
from pcaflow.flow.faults import machine_faults
from pcaflow.settings.declared import only

if TYPE_CHECKING:
    from pcaflow.results import Results

# A rule's `input` or `output`: one path, or several, under each name.
Named = Mapping[str, Any]

_STORED = files.RESULTS | files.BETWEEN_SHARD_JOBS
_MATRICES = (files.NORMALIZED, files.STANDARDIZED, files.CENTERED, files.PREPARED, files.DATA)


def _listed(paths: Any) -> list[str]:
    return [str(paths)] if isinstance(paths, str) else list(map(str, paths))


def _results(read: Named, written: Named, settings: Mapping[str, Any]) -> "Results":
    from pcaflow.results import Results

    sources = {
        _STORED[name]: list(map(Path, _listed(paths)))
        for name, paths in read.items()
        if name in _STORED
    }
    outputs = {_STORED[name]: Path(path) for name, path in written.items() if name in _STORED}
    return Results(only(settings), sources, outputs)


def _width(results: "Results") -> int | None:
    """The number of variables in the matrix that a step reads, if it reads one."""
    from pcaflow.store import matrices

    matrix = next((file for file in _MATRICES if file in results), None)
    return None if matrix is None else len(matrices.names(results[matrix]))


@contextmanager
def running(
    analysis: Analysis, rule: str, read: Named, written: Named, settings: Mapping[str, Any]
) -> Iterator["Results"]:
    interruption.heed()
    receipts = analysis.receipts
    sources = [path for name, paths in read.items() if name != "due" for path in _listed(paths)]
    outputs = [path for paths in written.values() for path in _listed(paths)]
    tables = [file for file in sources if file in analysis.tables]
    before = {file: inputs.signature(file) for file in tables if os.path.exists(file)}
    # Snakemake refuses an output that is older than an input, and the clock may be ahead.
    os.utime(analysis.paths.clock, (0, 0))

    with machine_faults(analysis.folder.path), ThreadPoolExecutor(1) as pool:
        results = _results(read, written, settings)
        analysis.folder.drop_audit()
        for path in outputs:
            receipts.claim(path)
        # With a second core, a table is hashed while it is read.
        hashing = pool.submit(lambda: [receipts.content_hash(file) for file in tables])
        if process.cores() == 1:
            hashing.result()
        with progress.shown(rule), process.blas_for(_width(results)):
            yield results
        hashing.result()
        for file, signature in before.items():
            if inputs.signature(file) != signature:
                raise InputError(f"{file} changed while it was being read. Run again.")
        receipts.record(outputs, sources, settings)
