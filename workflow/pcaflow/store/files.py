"""Write a file so that its final name never shows a part of it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from pcaflow.errors import InputError


def draft_of(path: Path) -> Path:
    # A fixed name, so that the rerun after a crash overwrites what the crash left.
    return path.with_name(f".{path.name}.partial")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    draft = draft_of(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_bytes(text.encode("utf-8", "replace"))


def write_json(path: Path, record: Mapping[str, Any]) -> None:
    """One line per key, and per entry of a list of records: easy to read and to search."""
    encode = json.JSONEncoder(ensure_ascii=False).encode

    def laid_out(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n    " + ",\n    ".join(map(encode, value)) + "\n  ]"
        if isinstance(value, dict) and len(value) > 6:
            entries = (f"{encode(key)}: {encode(item)}" for key, item in value.items())
            return "{\n    " + ",\n    ".join(entries) + "\n  }"
        return encode(value)

    entries = (f"  {encode(key)}: {laid_out(value)}" for key, value in record.items())
    write_text(path, "{\n" + ",\n".join(entries) + "\n}\n")


def unreadable(path: Path) -> InputError:
    return InputError(f"{path} is damaged or missing. Delete it and run the workflow again.")


@lru_cache(maxsize=2)
def _parsed(content: bytes) -> dict[str, Any]:
    # Many steps read the ledger, and a wide table's is long.
    return dict(json.loads(content))


def read_json(path: Path) -> dict[str, Any]:
    """The record may be shared, so leave it unchanged."""
    try:
        return _parsed(path.read_bytes())
    except (ValueError, TypeError, FileNotFoundError):
        raise unreadable(path) from None
