"""What each rule asks of a cluster, from the size of its input, and which share a job."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from pcaflow.artifacts import artifact_at
from pcaflow.flow.analysis import Analysis
from pcaflow.flow.inputs import key_of

# A shard's steps between two merges make one cluster job. Keyed by the first file of each rule.
_GROUPS = {
    "numbers": None,
    "data": "load",
    "sums of data": "load",
    "prepared": "prepare",
    "centered": "center",
    "sums of centered": "center",
    "standardized": "scale",
    "normalized": "scale",
    "sums of normalized": "scale",
    "scores": "project",
    "plane_individuals": "project",
    "individuals": "project",
    "sums of groups": "project",
}
_BASE_MEMORY_MB, _MOST_STREAMED_MB, _MEMORY_PER_MB = 1000, 500, 4
_BASE_MINUTES, _MB_PER_MINUTE = 5, 200
_MB_PER_THREAD, _MOST_THREADS = 100, 4


class Needs(NamedTuple):
    local: bool
    group: str | None
    threads: Callable[..., int]
    mem_mb: Callable[..., int]
    runtime: Callable[..., int]


def _key(path: Path) -> str:
    if path.parent.name == "shards":
        return "sums of " + path.name.partition("-")[0]
    artifact = artifact_at(path)
    return Path(artifact.file).stem if artifact else path.stem.rpartition("-")[2]


def needs(analysis: Analysis, first_output: str) -> Needs:
    files, settings = analysis.files, analysis.settings
    # These refit or impute, and so read every row many times.
    heavy = first_output in (files.stability, files.preparation, files.thresholds)
    by_key = {key_of(table): table for table in files.tables} if "{table}" in first_output else {}
    key = _key(Path(first_output))
    group = "prepare" if settings.prepared and key == "sums of data" else _GROUPS.get(key)
    row_wise = key in _GROUPS

    def megabytes(wildcards: Any) -> float:
        tables = files.tables
        if shard := wildcards.get("shard"):
            tables = [tables[int(shard)]]
        elif table := wildcards.get("table"):
            tables = [by_key[table]]
        return sum(os.path.getsize(file) for file in tables if os.path.exists(file)) / 1e6

    def threads(wildcards: Any) -> int:
        return (
            _MOST_THREADS
            if heavy
            else min(1 + int(megabytes(wildcards) / _MB_PER_THREAD), _MOST_THREADS)
        )

    def mem_mb(wildcards: Any, attempt: int) -> int:
        # Tall tables stream. A wide one is held whole, and gets more on its next attempt.
        return attempt * int(
            _BASE_MEMORY_MB + _MEMORY_PER_MB * min(megabytes(wildcards), _MOST_STREAMED_MB)
        )

    def runtime(wildcards: Any, attempt: int) -> int:
        return (
            attempt
            * (20 if heavy else 1)
            * int(_BASE_MINUTES + megabytes(wildcards) / _MB_PER_MINUTE)
        )

    return Needs(not (row_wise or heavy), group, threads, mem_mb, runtime)
