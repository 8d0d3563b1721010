"""Bytes to whole lines of UTF-8, and lines to records."""

import codecs
import csv
import gzip
import io
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pcaflow import capacity, progress
from pcaflow.errors import InputError

PADDING = " \t\r\n\0\u00a0\u202f\u200b\ufeff\x1a"
# A quote that stays open for more lines than this is a stray one.
_LINES_IN_A_CELL = 200
_field_limit_lock = threading.Lock()


class Chunk(NamedTuple):
    data: bytes  # whole records, each ended by LF or CRLF
    first_line: int
    lines: int
    last: bool


class Record(NamedTuple):
    line: int
    cells: list[str]


def count(data: bytes, character: str) -> int:
    if character.encode() not in data:
        return 0
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def file_pieces(path: Path, size: int) -> Iterator[bytes]:
    total = path.stat().st_size
    for piece, reached in _unpacked(path, size):
        progress.reach(reached, total)
        yield piece


def refuse_bomb(path: Path) -> None:
    """Unpack the start of a gzip file without parsing it, which would take twenty times longer."""
    with path.open("rb") as file:
        file.seek(-min(4, path.stat().st_size), io.SEEK_END)
        claimed = int.from_bytes(file.read(), "little")  # gzip ends with its unpacked size
    claims_too_much = claimed > capacity.most_unpacked(path.stat().st_size)
    for _, reached in _unpacked(path, 2**20):
        if (
            reached * capacity.MOST_UNPACKED_RATIO > capacity.MOST_UNPACKED_BYTES
            and not claims_too_much
        ):
            return


def _unpacked(path: Path, size: int) -> Iterator[tuple[bytes, int]]:
    """Pieces of a file, each with the number of bytes read from the disk so far."""
    unpacked = 0
    with path.open("rb") as raw:
        packed = raw.peek(2).startswith(b"\x1f\x8b")
        stream = gzip.GzipFile(fileobj=raw) if packed else raw
        try:
            # Ending at a line's end spares the chunks a copy.
            while piece := stream.read(size) + stream.readline(size // 16):
                unpacked += len(piece)
                capacity.check_unpacked(str(path), raw.tell(), unpacked)
                yield piece, raw.tell()
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError(f"{path} is a damaged gzip file. Copy or pack it again.") from None


def _undecodable(file: str, encoding: str, fault: UnicodeError, first_line: int) -> InputError:
    where = f"{file}: the text"
    if isinstance(fault, UnicodeDecodeError):
        before = fault.object[: fault.start]
        line = first_line + (before.count(b"\n") or before.count(b"\r"))
        where = f"{file}, line {line}: the byte 0x{fault.object[fault.start]:02X}"
    return InputError(
        f"{where} is not {encoding}. Set the file's encoding, such as `encoding: cp1252` "
        "(Excel's CSV in Western Europe) or `encoding: utf-16` (its Unicode text)."
    )


def as_utf8(pieces: Iterable[bytes], file: str, encoding: str) -> Iterator[bytes]:
    if encoding == "utf-8":  # checked where it is parsed
        yield from pieces
        return
    line = 1
    try:
        for text in codecs.iterdecode(pieces, encoding):
            yield text.encode()
            line += text.count("\n")
    except UnicodeError as fault:
        raise _undecodable(file, encoding, fault, line) from None


def _without_lone_returns(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    codes = np.frombuffer(data, np.uint8)
    if not ((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any():
        return data
    # A CR at the very end may be the first half of a CRLF.
    data = data.replace(b"\r\n", b"\n")
    return data[:-1].replace(b"\r", b"\n") + data[-1:]


def record_start(data: bytes, end: int) -> int:
    """Where the record that ends at `end` starts: its quoted cells may span lines."""
    start = line_start = data.rfind(b"\n", 0, end - 1) + 1
    for _ in range(_LINES_IN_A_CELL):
        if data.count(b'"', start, end) % 2 == 0:
            return start
        start = data.rfind(b"\n", 0, max(start - 1, 0)) + 1
    return line_start  # a stray quote, as in 5" pipe


def _last_record_end(data: bytes) -> int:
    end = cut = data.rfind(b"\n") + 1
    quotes = count(data, '"') - data.count(b'"', end)
    for _ in range(_LINES_IN_A_CELL):
        if quotes % 2 == 0:
            return cut
        previous = data.rfind(b"\n", 0, max(cut - 1, 0)) + 1
        quotes, cut = quotes - data.count(b'"', previous, cut), previous
    return end


def _with_line_ends(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Join the pieces of a long line in one go."""
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if b"\n" in piece or b"\r" in piece or size > capacity.LONGEST_LINE:
            yield b"".join(held)
            held, size = [], 0
    if held:
        yield b"".join(held)


def _refuse_long_line(data: bytes, file: str, first_line: int) -> None:
    start = 0
    while len(data) - start > capacity.LONGEST_LINE:
        ends = (data.rfind(end, start, start + capacity.LONGEST_LINE + 1) for end in b"\n\r")
        if (last := max(ends)) < 0:
            line = first_line + data.count(b"\n", 0, start)
            raise InputError(
                f"{file}, line {line}: the line is longer than the limit of "
                f"{capacity.LONGEST_LINE >> 20} MiB. Check that the file is a table."
            )
        start = last + 1


def chunks(pieces: Iterable[bytes], file: str) -> Iterator[Chunk]:
    """Cut at ends of records. The last chunk is long enough to hold all that follows a table."""
    pieces = _with_line_ends(pieces)
    data, line = next(pieces, b"").removeprefix(codecs.BOM_UTF8), 1
    _refuse_long_line(data, file, line)
    held = next(pieces, None)
    while held is not None:
        following = next(pieces, None)
        data = _without_lone_returns(data)
        if following is not None and (cut := _last_record_end(data)):
            whole = data[:cut]
            lines = count(whole, "\n")
            yield Chunk(whole, line, lines, False)
            data, line = data[cut:], line + lines
        data, held = data + held, following
        _refuse_long_line(data, file, line)
    data = _without_lone_returns(data if data.endswith(b"\n") else data + b"\n")
    yield Chunk(data, line, count(data, "\n"), True)


def decoded(data: bytes, file: str, first_line: int) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as fault:
        raise _undecodable(file, "UTF-8", fault, first_line) from None


@contextmanager
def _fields_of_any_length() -> Iterator[None]:
    """The csv module's limit belongs to the whole process, so it is raised only for a moment."""
    with _field_limit_lock:
        previous = csv.field_size_limit(2**31 - 1)
        try:
            yield
        finally:
            csv.field_size_limit(previous)


def records(text: str, separator: str, first_line: int = 1) -> list[Record]:
    lines: Iterable[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    found, line = [], first_line
    with _fields_of_any_length():
        for cells in reader:
            found.append(Record(line, cells))
            line = first_line + reader.line_num
    return found


def is_blank(cells: list[str]) -> bool:
    return not any(cell.strip(PADDING) for cell in cells)
