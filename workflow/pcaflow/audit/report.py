"""The audit's lines on the terminal, and `audit.md`."""

import os
from pathlib import Path

from pcaflow import files
from pcaflow.audit.checks import Audit, Check
from pcaflow.integrity import audit_file
from pcaflow.terminal import say
from pcaflow.words import Words


def _cells(check: Check) -> list[str]:
    verdict = "skip" if check.skipped else "FAIL" if check.wrong_cells else "ok"
    numbers = ["", ""] if check.skipped else [f"{check.error:.1e}", f"{check.tolerance:.1e}"]
    fault = f"{check.cell.removeprefix(', ')}: {check.detail}".removeprefix(": ")
    return [verdict, Path(files.RESULTS[check.file].path).name, check.claim, *numbers, fault]


def publish(audit: Audit, folder: Path) -> None:
    rows = [_cells(check) for check in audit.checks]
    counts = {verdict: sum(row[0] == verdict for row in rows) for verdict in ("ok", "FAIL", "skip")}
    summary = "Checks passed: {ok}. Failed: {FAIL}. Skipped: {skip}.".format(**counts)
    for verdict, file, claim, error, tolerance, fault in rows:
        numbers = f" error {error}  tolerance {tolerance}" if error else ""
        say(
            f"{verdict:<4} {file:<26} {claim:<52}{numbers}".rstrip()
            + (f"\n     {fault}" if fault else "")
        )
    say(summary)

    escape = Words(markup="markdown").text
    table = [["result", "file", "check", "error", "tolerance", "fault"], ["---"] * 6]
    table += [[escape(cell.replace("`", ""), 400) for cell in row] for row in rows]
    path = folder / files.AUDIT.path
    if os.path.lexists(path) and not audit_file.is_ours(path):
        say(f"{path} was edited or is someone else's, so it stays. Move it to save this report.")
        return
    try:
        audit_file.write(
            path, f"{summary}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in table)
        )
    except OSError as fault:
        say(f"{path} could not be saved: {fault.strerror}.")
