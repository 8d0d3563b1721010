"""The record of a run, and the check of it."""

import platform
from pathlib import Path

from pcaflow import process
from pcaflow.artifacts import FORMAT_VERSION
from pcaflow.errors import InputError
from pcaflow.flow.versions import code_hash, versions
from pcaflow.settings import Settings
from pcaflow.store.files import read_json, write_json


def provenance(
    ingest: Path,
    tables: list[Path],
    provenance: Path,
    settings: Settings,
    identities: dict[str, dict[str, object]],
) -> None:
    ledger = read_json(ingest)
    first = ledger["inputs"][0]
    found = {key: first[key] for key in ("separator", "sheet", "header_line") if key in first}
    record = {
        "program": "pcaflow",
        "format_version": FORMAT_VERSION,
        "inputs": [{"file": str(file), **identities[str(file)]} for file in tables],
        "settings": vars(settings),
        "found": found | {"id": ledger["id"]},
        "versions": versions(),
        "code_sha256": code_hash(),
        "machine": {
            "system": platform.system(),
            "processor": platform.machine(),
            "cores": process.cores(),
        },
        "working_directory": str(Path.cwd()),
        "repeat": f"pcaflow repeat DIR --output NEW_DIR --cores {process.cores()}",
    }
    write_json(provenance, record)


def audit(report: Path, **_: object) -> None:
    from pcaflow.audit import run_audit

    if fault := run_audit(report.parent):
        raise InputError(fault)
