"""Checksums of whole files. They tell an edit from our own work, and are no guard against fraud."""

import hashlib
import os
import re
import zlib
from pathlib import Path

import xxhash

# A text that carries its own checksum is hashed with this in that place.
BLANK_SEAL = "own-xxh128:" + "0" * 32
_SEAL = re.compile(rb"own-xxh128:[0-9a-f]{32}")
_FINGERPRINTED_BYTES = 2**20


def checksum(file: str | Path) -> str:
    """XXH3, which keeps up with reading from memory. `xxhsum -H128` prints the same."""
    with open(file, "rb") as content:
        return hashlib.file_digest(content, xxhash.xxh3_128).hexdigest()


def fingerprint(file: str | Path) -> list[int]:
    """All that a receipt of format 1 knows of its file: the size, and a CRC of the end."""
    with open(file, "rb") as content:
        size = os.fstat(content.fileno()).st_size
        content.seek(max(0, size - _FINGERPRINTED_BYTES))
        return [size, zlib.crc32(content.read())]


def signature(file: str | Path) -> list[int]:
    """Changes whenever the content may have. ctime moves even when `cp -p` keeps mtime."""
    status = os.stat(file)
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def _with_seal(content: bytes, seal: str) -> bytes:
    """The last seal is ours. One before it could only be a user's text."""
    last = list(_SEAL.finditer(content))[-1]
    return content[: last.start()] + seal.encode() + content[last.end() :]


def sealed(content: bytes) -> bytes:
    """The content with its own checksum in the place of its seal."""
    digest = xxhash.xxh3_128_hexdigest(_with_seal(content, BLANK_SEAL))
    return _with_seal(content, f"own-xxh128:{digest}")


def sealed_page(text: str) -> bytes:
    """HTML or Markdown, with its own checksum in a last comment."""
    return sealed(f"{text}\n<!-- {BLANK_SEAL} -->\n".encode("utf-8", "replace"))


def has_seal(content: bytes) -> bool:
    return _SEAL.search(content) is not None


def is_sealed(content: bytes) -> bool:
    """Whether the content carries a checksum, and still fits it."""
    return has_seal(content) and sealed(content) == content
