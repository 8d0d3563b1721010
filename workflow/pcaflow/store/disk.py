"""Write a file so that its final name never shows a part of it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pcaflow.errors import InputError
from pcaflow.store import cache

T = TypeVar("T")

# Is shown a file's final path and its finished draft. It may raise, to keep the old file.
Witness = Callable[[Path, Path], None]
_witnesses: dict[Path, Witness] = {}


def draft_of(path: Path) -> Path:
    # A fixed name, so that the rerun after a crash overwrites what the crash left.
    return path.with_name(f".{path.name}.partial")


@contextmanager
def witnessed(paths: Iterable[str | Path], witness: Witness) -> Iterator[None]:
    """Within the block, none of these files gets new content before the witness has seen it."""
    watched = dict.fromkeys(map(Path, paths), witness)
    _witnesses.update(watched)
    try:
        yield
    finally:
        for path in watched:
            del _witnesses[path]


def publish(draft: Path, path: Path) -> None:
    if witness := _witnesses.get(path):
        witness(path, draft)
    draft.replace(path)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    draft = draft_of(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        publish(draft, path)
        cache.forget(path)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as draft:
        draft.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", "replace"))


def as_json(record: Mapping[str, Any]) -> str:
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
    return "{\n" + ",\n".join(entries) + "\n}\n"


def write_json(path: Path, record: Mapping[str, Any]) -> None:
    write_text(path, as_json(record))


def unreadable(path: Path) -> InputError:
    return InputError(f"{path} is damaged or missing. Delete it and run the workflow again.")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError, FileNotFoundError, IsADirectoryError):
        raise unreadable(path) from None


def read_typed(path: Path, from_record: Callable[[Mapping[str, Any]], T]) -> T:
    """A JSON file as an object. It may be shared, so leave it unchanged."""
    try:
        return cache.remembered(path, from_record, lambda: from_record(read_json(path)))
    except (ValueError, TypeError, KeyError):
        raise unreadable(path) from None
