"""A file is ours only while its content is what we wrote.

Each file's receipt in `.pcaflow/` has its checksum. `provenance.json` lists the checksums again,
for a folder that was copied without its hidden files.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pcaflow import files
from pcaflow.integrity import checksums
from pcaflow.store.disk import write_text

# A smaller file is hashed each time, which costs less than keeping a note of it.
_NOTED_BYTES = 2**18


@dataclass(frozen=True)
class Receipt:
    """What a file was made from, and what it holds."""

    code: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each that was read
    files: dict[str, str] = field(default_factory=dict)  # the token of each that was read
    token: str = ""  # the hash of the four above
    checksum: str = ""
    size: int = 0
    # Of content that is about to get the file's name, so that a crash just then disowns nothing.
    next_checksum: str = ""
    fingerprint: list[int] = field(default_factory=list)  # format 1 has this for a checksum

    @property
    def knows_content(self) -> bool:
        return bool(self.checksum or self.fingerprint)


_KINDS = {name: type(value) for name, value in vars(Receipt()).items()}


def read_note(path: Path) -> dict[str, Any]:
    """Our bookkeeping counts as lost when it is damaged."""
    with suppress(OSError, ValueError, RecursionError):
        if path.is_file() and isinstance(note := json.loads(path.read_bytes()), dict):
            return note
    return {}


def _as_receipt(note: dict[str, Any]) -> Receipt:
    return Receipt(**{key: value for key, value in note.items() if type(value) is _KINDS.get(key)})


class Ownership:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._receipts = folder / files.PRIVATE / "receipts"
        self.may_write = False  # only a run that holds the folder keeps notes in it
        self._hashed: dict[str, dict[str, Any]] = {}
        self._just_written: dict[str, dict[str, Any]] = {}

    def name(self, file: str | Path) -> str:
        return os.path.relpath(file, self.folder).replace(os.sep, "/")

    def _note_path(self, kind: str, name: str) -> Path:
        return self.folder / files.PRIVATE / kind / (name.replace("/", "+") + ".json")

    # Receipts.

    @property
    def has_receipts(self) -> bool:
        return os.path.isdir(self._receipts)

    def names(self) -> Iterator[str]:
        """Of all the files that have a receipt."""
        for path in self._receipts.glob("*.json"):
            name = path.stem.replace("+", "/")
            if not {"", ".", ".."} & set(name.split("/")):
                yield name

    def _stored_receipt(self, name: str) -> Receipt:
        return _as_receipt(read_note(self._note_path("receipts", name)))

    def receipt(self, name: str) -> Receipt:
        stored = self._stored_receipt(name)
        if name not in self.copied:
            return stored
        listed = Receipt(checksum=self.copied[name])
        return listed if not stored.knows_content or self.fits(name, listed) else stored

    def save(self, name: str, receipt: Receipt) -> None:
        filled = {key: value for key, value in vars(receipt).items() if value}
        write_text(self._note_path("receipts", name), json.dumps(filled, default=str))

    def release(self, name: str) -> None:
        for kind in ("receipts", "hashed"):
            self._note_path(kind, name).unlink(missing_ok=True)

    # Copies.

    def _sealed_copy(self, name: str) -> dict[str, str]:
        """The checksum of a file that carries its own, and that no receipt here knows."""
        path = self.folder / name
        with suppress(OSError):
            is_unknown = path.is_file() and not self.fits(name, self._stored_receipt(name), True)
            if is_unknown and checksums.is_sealed(path.read_bytes()):
                return {name: checksums.checksum(path)}
        return {}

    @cached_property
    def copied(self) -> dict[str, str]:
        """The checksums of files that came here without their receipts."""
        provenance = self._sealed_copy(files.PROVENANCE.path)
        listed = {}
        if provenance or not self.has_receipts:
            listed = read_note(self.folder / files.PROVENANCE.path).get("files", {})
        entries = listed.items() if isinstance(listed, dict) else ()
        results = {name: str(value) for name, value in entries if files.is_result_name(name)}
        return results | self._sealed_copy(files.INDEX.path) | provenance

    def adopt(self) -> None:
        """Give the files of a copy their receipts, before a run replaces the list."""
        for name in self.copied:  # the provenance is the last
            self.save(name, self.receipt(name))
        self.copied = {}

    # Content.

    def checksum(self, name: str) -> str:
        """Worked out again only when a large file may have changed."""
        now = checksums.signature(path := self.folder / name)
        if now[0] < _NOTED_BYTES:
            return checksums.checksum(path)
        known = self._hashed.get(name) or read_note(self._note_path("hashed", name))
        if known.get("signature") != now:
            known = {"signature": now, "checksum": checksums.checksum(path)}
            self._remember(name, known)
        return str(known.get("checksum"))

    def _remember(self, name: str, known: dict[str, Any]) -> None:
        self._hashed[name] = known
        if self.may_write:
            with suppress(OSError):  # two jobs may write it at once, and it only saves time
                write_text(self._note_path("hashed", name), json.dumps(known))

    def fits(self, name: str, receipt: Receipt, or_next: bool = False) -> bool:
        """Whether the file is there, and holds what the receipt says."""
        path = self.folder / name
        accepted = {receipt.checksum, receipt.next_checksum if or_next else ""} - {""}
        with suppress(OSError):
            if path.is_file():
                return (bool(accepted) and self.checksum(name) in accepted) or (
                    bool(receipt.fingerprint) and receipt.fingerprint == checksums.fingerprint(path)
                )
        return False

    def is_ours(self, file: str | Path) -> bool:
        name = self.name(file)
        return self.fits(name, self.receipt(name), or_next=True)

    def is_theirs(self, file: str | Path) -> bool:
        """Whether anything else has this name: an edited or foreign file, a folder or a link."""
        return os.path.lexists(file) and not self.is_ours(file)

    def announce(self, file: str | Path, draft: Path) -> None:
        """Call just before a finished draft gets the file's name."""
        name = self.name(file)
        receipt = self.receipt(name)
        if receipt.next_checksum and not self.fits(name, receipt):  # a crash left that content
            receipt = Receipt(checksum=receipt.next_checksum)
        self.save(name, replace(receipt, next_checksum=checksums.checksum(draft)))

    def confirm(self, file: str | Path, receipt: Receipt) -> None:
        """Call once the file has the content that was announced."""
        name, now = self.name(file), checksums.signature(file)
        content = self._stored_receipt(name).next_checksum
        assert content, f"{file} was written past store.disk.publish"
        self.save(name, replace(receipt, checksum=content, size=now[0]))
        if now[0] >= _NOTED_BYTES:
            self._just_written[name] = {"signature": now, "checksum": content}

    def allow_for_touch(self) -> None:
        """Snakemake touches a job's outputs as it ends. Call next, to save hashing them again."""
        for name in list(self._just_written):
            with suppress(KeyError, OSError):  # another job's thread was first, or the file is gone
                known, now = self._just_written.pop(name), checksums.signature(self.folder / name)
                (size, *_, inode), (size_now, *_, inode_now) = known["signature"], now
                if (size, inode) == (size_now, inode_now):
                    self._remember(name, known | {"signature": now})
