"""The settings under which today's reader gives what a folder stored."""

from collections.abc import Mapping
from typing import Any

from pcaflow.ledger import Ledger, Reason, Role
from pcaflow.reading.names import header_number
from pcaflow.settings.checks import JUDGEMENTS


def settings_as_stored(provenance: Mapping[str, Any], ledger: Ledger) -> dict[str, Any]:
    settings = dict(provenance["settings"])
    if provenance["format_version"] == 1:
        settings |= _reading_of_format_1(settings, ledger) | _roles_of_format_1(settings, ledger)
    return settings


def _exactly(word: str) -> str:
    """A number with so many digits that it finds no Float32 that is merely near it."""
    try:
        return word if float(word).is_integer() and len(word) < 10 else f"{float(word):.16e}"
    except ValueError:
        return word


def _reading_of_format_1(settings: Mapping[str, Any], ledger: Ledger) -> dict[str, Any]:
    """It judged only a first or last total, and its `na_values` reached every label."""
    totals = [
        f"{source.file}:{skipped.line}"
        for source in ledger.inputs
        for skipped in source.skipped_lines
        if skipped.reason == "total"
    ]
    found: dict[str, Any] = {"as_is": list(JUDGEMENTS), "skip_lines": totals}
    if words := settings["na_values"]:
        is_typed = ledger.inputs[0].kind == "parquet"
        found["na_values"] = {"*": list(map(_exactly, words)) if is_typed else words}
    for key in ("sheet", "separator"):
        values = {getattr(source, key) for source in ledger.inputs}
        if len(values) == 1 and None not in values:
            found[key] = values.pop()
    if all(source.lacks_header for source in ledger.inputs):
        found["header"] = False
    elif all(header_number(name) is not None for name in ledger.named(Role.ACTIVE)):
        found["header"] = settings["header"] if ledger.inputs[0].is_turned else True
    return found


def _roles_of_format_1(settings: Mapping[str, Any], ledger: Ledger) -> dict[str, Any]:
    """More kinds of cell are numbers now, and Parquet's categories and index are labels."""
    first = ledger.inputs[0]
    if first.is_turned:
        return {"id": first.names_column or settings["id"]}
    texts = [c.name for c in ledger.columns if c.role == Role.LABEL and c.reason == Reason.TEXT]
    found = {"id": "none" if ledger.id is None else ledger.id, "labels": settings["labels"] + texts}
    if first.kind == "parquet":
        found["columns"] = ledger.named(Role.ACTIVE, Role.CONSTANT, Role.EMPTY)
    return found
