"""Write a file so that its final name never shows a part of it."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pcaflow.errors import InputError
from pcaflow.store import cache

T = TypeVar("T")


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
        cache.forget(path)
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


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError, FileNotFoundError):
        raise unreadable(path) from None


def read_typed(path: Path, from_record: Callable[[Mapping[str, Any]], T]) -> T:
    """A JSON file as an object. It may be shared, so leave it unchanged."""
    try:
        return cache.remembered(path, from_record, lambda: from_record(read_json(path)))
    except (ValueError, TypeError, KeyError):
        raise unreadable(path) from None
