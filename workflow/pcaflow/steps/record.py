"""The record of a run, and the check of it."""

import platform
from collections.abc import Mapping, Sequence
from pathlib import Path

from pcaflow import files, process
from pcaflow.errors import InputError
from pcaflow.results import Results
from pcaflow.settings.declared import OF_ONE_ANALYSIS
from pcaflow.store.seal import digest
from pcaflow.versions import code_hash, versions


def provenance(results: Results, inputs: Sequence[Mapping[str, object]]) -> None:
    """`inputs` gives each table's `file`, `sha256` and `bytes`."""
    first = results.ledger.inputs[0].as_record()
    found = {key: first[key] for key in ("separator", "sheet", "header_line") if key in first}
    record = {
        "program": "pcaflow",
        "format_version": files.FORMAT_VERSION,
        "inputs": list(inputs),
        "settings": {name: getattr(results.settings, name) for name in OF_ONE_ANALYSIS},
        "found": found | {"id": results.ledger.id},
        "ledger_sha256": digest(results.record(files.LEDGER)),
        "versions": versions(),
        "code_sha256": code_hash(),
        "machine": {
            "system": platform.system(),
            "processor": platform.machine(),
            "cores": process.cores(),
        },
        "working_directory": Path.cwd().as_posix(),
        "repeat": f"pcaflow repeat DIR --output NEW_DIR --cores {process.cores()}",
    }
    results.write_record(files.PROVENANCE, record)


def audit(folder: Path) -> None:
    from pcaflow.audit import run_audit  # every run writes the provenance, and few are audited

    if fault := run_audit(folder):
        raise InputError(fault)
