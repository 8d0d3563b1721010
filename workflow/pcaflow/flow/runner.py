"""Run a step for a rule: hand it its files and settings by name, and write its receipts."""

import errno
import importlib
import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pcaflow import process, progress
from pcaflow.errors import InputError
from pcaflow.flow import inputs
from pcaflow.flow.folder import Folder
from pcaflow.flow.receipts import Receipts

# The module in `pcaflow.steps` of each step. It is imported only if the step runs.
_MODULES = {
    "ingest": "ingest parse_shard survey_shards ingest_shard ledger",
    "prepare": "fit_preparation prepare",
    "sums": "sum_values sum_squares sum_products",
    "method": "means center deviations standardize normalize correlate full_correlation "
    "decompose project loadings plane_scores plane",
    "axes": "retention rotate stability",
    "individuals": "limits individuals",
    "group_sums": "sum_groups",
    "describe": "describe",
    "ellipses": "ellipses",
    "new_rows": "new_rows",
    "present": "render render_interpretation report index",
    "record": "provenance audit",
}
_MATRICES = ("normalized", "standardized", "centered", "data", "projected")
_MODULE_OF = {step: module for module, steps in _MODULES.items() for step in steps.split()}
_FULL, _FORBIDDEN = (
    (errno.ENOSPC, errno.EDQUOT, errno.EFBIG),
    (errno.EROFS, errno.EACCES, errno.EPERM),
)


@contextmanager
def machine_faults(folder: Path) -> Iterator[None]:
    """A full disk, a read-only folder or too little memory is no bug of ours."""
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise InputError("Memory ran out. Close other programs, or set `top_variables`.") from None
    except Exception as fault:
        # polars passes the system's words on, but not its error number.
        words = next(
            (os.strerror(n) for n in _FULL + _FORBIDDEN if os.strerror(n) in str(fault)), None
        )
        if words is None:
            raise
        full = words in map(os.strerror, _FULL)
        remedy = "Free some disk space" if full else "Make the folder writable"
        where = getattr(fault, "filename", None) or folder
        raise InputError(
            f"Cannot write to {where}: {words.lower()}. {remedy}, "
            "or set `output` to another folder."
        ) from None


def _flat(files: Mapping[str, Any]) -> list[str]:
    return [
        str(file)
        for given in files.values()
        for file in ([given] if isinstance(given, str) else given)
    ]


def _paths(files: Mapping[str, Any]) -> dict[str, Path | list[Path]]:
    return {
        name: Path(given) if isinstance(given, str) else list(map(Path, given))
        for name, given in files.items()
        if given
    }


def _width(read: Mapping[str, Any]) -> int | None:
    """The number of variables in the matrix that a step reads, if it reads one."""
    from pcaflow.store import matrices

    found = (files for name in _MATRICES if (files := _flat({name: read.get(name, ())})))
    file = next(found, [""])[0]
    return len(matrices.names(Path(file))) if file.endswith(".parquet") else None


class Steps:
    """`steps.center(input, output, params)` is all that a rule has to say."""

    def __init__(self, receipts: Receipts, folder: Folder) -> None:
        self._receipts, self._folder = receipts, folder
        self.failure: Callable[[InputError], BaseException] = lambda fault: fault

    def __getattr__(self, step: str) -> Callable[..., None]:
        if step not in _MODULE_OF:
            raise AttributeError(step)

        def for_rule(read: Any, written: Any, params: Any = ()) -> None:
            try:
                self.run(
                    step, dict(read.items()), dict(written.items()), params[0] if params else {}
                )
            except InputError as fault:
                raise self.failure(fault) from None

        return for_rule

    def run(
        self,
        step: str,
        read: Mapping[str, Any],
        written: Mapping[str, Any],
        settings: Mapping[str, Any],
    ) -> None:
        function = getattr(importlib.import_module(f"pcaflow.steps.{_MODULE_OF[step]}"), step)
        parameters = inspect.signature(function).parameters
        arguments: dict[str, Any] = _paths({**read, **written})
        arguments.pop("sheet", None)  # an input only so that it is watched: the settings name it
        if "settings" in parameters:
            arguments["settings"] = SimpleNamespace(**settings)
        tables = [file for file in _flat(read) if self._receipts.is_table(file)]
        before = {file: inputs.signature(file) for file in tables if os.path.exists(file)}

        with (
            machine_faults(self._folder.path),
            progress.shown(step),
            process.blas_for(_width(read)),
            ThreadPoolExecutor(1) as pool,
        ):
            if step == "audit":  # it reads the whole folder, and stores no result
                self._folder.sweep()
                function(**arguments)
                return
            self._folder.drop_audit()
            for file in _flat(written):
                self._receipts.claim(file)
            hashing = pool.submit(lambda: {file: self._receipts.identity(file) for file in tables})
            if process.cores() == 1 or "identities" in parameters:
                hashing.result()
            function(
                **arguments,
                **({"identities": hashing.result()} if "identities" in parameters else {}),
            )
            hashing.result()
            for file, signature in before.items():
                if inputs.signature(file) != signature:
                    raise InputError(f"{file} changed while it was being read. Run again.")
            self._receipts.record(_flat(written), _flat(read), settings)
