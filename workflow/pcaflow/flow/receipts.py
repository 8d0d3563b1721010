"""What each stored file was made from, so that no stale file passes for a current one.

A receipt holds the code's hash, the settings that the step used, the SHA-256 of the tables that
it read and the token of each stored file that it read. Its own token is the hash of all that.
A file with no receipt is not ours. One with an empty receipt is ours, and unfinished.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pcaflow.artifacts import ARTIFACTS, PRIVATE
from pcaflow.flow import inputs
from pcaflow.flow.versions import code_hash
from pcaflow.provenance import sha256
from pcaflow.store.files import write_text

_FINGERPRINTED_BYTES = 2**20


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return {}


def _fingerprint(file: str | Path) -> list[int]:
    """Enough to tell that a file was edited or replaced, without reading a large one."""
    with open(file, "rb") as content:
        size = os.fstat(content.fileno()).st_size
        content.seek(max(0, size - _FINGERPRINTED_BYTES))
        return [size, zlib.crc32(content.read())]


class Receipts:
    def __init__(
        self,
        folder: Path,
        tables: Iterable[str],
        setting: Callable[[str], Any],
        nested: Iterable[str],
    ) -> None:
        """`nested` names the folders of `analyses`, which keep receipts of their own."""
        self._nested = set(nested)
        self.folder, self._tables, self._setting = folder, set(tables), setting
        self._root = folder / PRIVATE / "receipts"
        self._tokens: dict[str, str | None] = {}
        self._hashes: dict[str, dict[str, Any]] = {}
        self._values: dict[str, Any] = {}

    def _name(self, file: str | Path) -> str:
        return os.path.relpath(file, self.folder)

    def _own(self, files: list[str]) -> list[str]:
        names = (self._name(file) for file in files if file not in self._tables)
        return [name for name in names if name.partition(os.sep)[0] not in self._nested]

    def _path(self, name: str) -> Path:
        return self._root / (name.replace(os.sep, "+") + ".json")

    def is_table(self, file: str) -> bool:
        return file in self._tables

    def is_ours(self, file: str | Path) -> bool:
        """A figure, report or page that someone has edited has become theirs."""
        if not self._path(self._name(file)).exists():
            return False
        return str(file).endswith((".parquet", ".json", ".npz")) or not self.was_edited(file)

    def was_edited(self, file: str | Path) -> bool:
        recorded = _read(self._path(self._name(file))).get("fingerprint")
        return recorded is not None and os.path.isfile(file) and recorded != _fingerprint(file)

    def files(self) -> Iterator[Path]:
        for path in self._root.glob("*.json"):
            yield self.folder / path.stem.replace("+", os.sep)

    def claim(self, file: str | Path) -> None:
        write_text(self._path(self._name(file)), "{}")

    def release(self, file: Path) -> None:
        self._path(self._name(file)).unlink(missing_ok=True)

    def record(
        self, outputs: Iterable[str], read: Iterable[str], settings: Mapping[str, Any]
    ) -> None:
        read = sorted(set(read))
        stored = self._own(read)
        receipt = {
            "code": code_hash(),
            "settings": settings,
            "tables": {file: self.content_hash(file) for file in read if file in self._tables},
            "files": {name: _read(self._path(name)).get("token") for name in stored},
        }
        token = hashlib.sha256(json.dumps(receipt, default=str).encode()).hexdigest()
        for file in outputs:
            own = {"token": token, "fingerprint": _fingerprint(file)}
            text = json.dumps(receipt | own, default=str)
            write_text(self._path(self._name(file)), text)
        self.save_hashes()

    def content_hash(self, file: str) -> str | None:
        """A table's SHA-256, worked out again only when the file may have changed."""
        known = self._hashes.get(file) or _read(self._hash_path(file))
        # A table that another rule made may be gone, as temporary. That is no change.
        if os.path.exists(file) and known.get("signature") != (now := inputs.signature(file)):
            known = {"signature": now, "sha256": sha256(file), "unsaved": True}
        self._hashes[file] = known
        return known.get("sha256")

    def identity(self, file: str) -> dict[str, Any]:
        return {"sha256": self.content_hash(file), "bytes": self._hashes[file]["signature"][0]}

    def _hash_path(self, file: str) -> Path:
        return self.folder / PRIVATE / "tables" / f"{inputs.key_of(file)}.json"

    def save_hashes(self) -> None:
        for file, known in list(self._hashes.items()):
            if known.pop("unsaved", False):
                write_text(self._hash_path(file), json.dumps(known))

    def is_current(self, file: str | Path) -> bool:
        """Whether a run from scratch would make this very file."""
        return self._token(self._name(file)) is not None

    def are_stale(self, outputs: list[str], read: list[str]) -> bool:
        """Whether a job that reads these files must replace outputs that are there."""
        if not any(map(os.path.exists, outputs)):
            return False
        if not all(map(self.is_current, outputs)):
            return True
        receipt = _read(self._path(self._name(outputs[0])))
        wanted = {*self._tables.intersection(read), *self._own(read)}
        return wanted != {*receipt["tables"], *receipt["files"]}

    def forget(self) -> None:
        """Call when jobs have run since `is_current` was last asked."""
        self._tokens.clear()

    def _token(self, name: str) -> str | None:
        if name not in self._tokens:
            receipt = _read(self._path(name))
            # Under `analyses`, the top folder keeps nothing but the index.
            asked = not self._nested or name == ARTIFACTS["index"].file
            self._tokens[name] = receipt["token"] if asked and self._holds(receipt) else None
        return self._tokens[name]

    def _value(self, key: str) -> Any:
        if key not in self._values:
            self._values[key] = json.loads(json.dumps(self._setting(key), default=str))
        return self._values[key]

    def _holds(self, receipt: dict[str, Any]) -> bool:
        return (
            receipt.get("code") == code_hash()
            and all(self._value(key) == value for key, value in receipt["settings"].items())
            and all(
                token and self._token(name) == token for name, token in receipt["files"].items()
            )
            and all(
                file in self._tables and self.content_hash(file) == recorded
                for file, recorded in receipt["tables"].items()
            )
        )
