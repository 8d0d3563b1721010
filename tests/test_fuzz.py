"""Any damaged table gives a result or our own message. PCAFLOW_FUZZ sets the number of trials."""

import gzip
import io
import os
import random
import re
import zipfile

import polars as pl
import pytest
import xlsxwriter

from pcaflow import InputError
from support import ingest

TRIALS = int(os.environ.get("PCAFLOW_FUZZ", 40))
ROWS = [["name", "a", "b", "c", "kind"]] + [
    [f"r{i}", i * 1.25 - 4, i * i % 7, 1000 + i * 37.5, "xy"[i % 2]] for i in range(9)
]
PIECES = [
    *(bytes([byte]) for byte in b',;\t "\n\r\0#-.%()*:<>/=9\xff'),
    *(word.encode() for word in ("NA", "1e999", "1.234", " p", " kg", "Total", "é", "\ufeff")),
    *(b"\n\n", b'""', b"999999999", b"sep=;\n", b"XFD", b"007", b"\xff\xff\xff\x7f"),
]  # fmt: skip
SETTINGS = [
    *[{}] * 4,
    {"variables_in": "rows"},
    {"decimal": ","},
    {"header": False},
    {"skip_rows": 1},
    {"missing": "mean", "na_values": {"*": [0, "x"]}},
]


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 4, 12])):
        at = chance.randrange(len(content) + 1)
        span = slice(at, at + chance.choice([0, 1, 1, 3, 20]))
        piece = chance.choice(PIECES)
        match chance.randrange(8):
            case 0:
                del content[span]
            case 1:
                content[at:at] = content[span] * chance.randint(1, 3)
            case 2 | 3:
                content[span] = chance.randbytes(len(content[span]))
            case 4 if chance.random() < 0.3:
                del content[at:]
            case _:
                content[span] = piece
    return bytes(content)


def text(chance):
    separator = chance.choice(",,;\t ")
    content = "".join(separator.join(map(str, row)) + "\n" for row in ROWS)
    return damaged((content.replace(".", ",") if separator == ";" else content).encode(), chance)


def packed(chance):
    content = gzip.compress(text(chance), mtime=0)
    return damaged(content, chance) if chance.random() < 0.7 else content


def parquet(chance):
    frame = pl.DataFrame(ROWS[1:], ROWS[0], orient="row")
    frame.write_parquet(saved := io.BytesIO(), compression=chance.choice(["uncompressed", "zstd"]))
    # Most damage that changes the length only moves the footer, so bytes are overwritten.
    content = bytearray(saved.getvalue())
    for _ in range(chance.randint(1, 3)):
        content[chance.randrange(len(content))] = chance.randrange(256)
    return bytes(content) if chance.random() < 0.8 else damaged(content, chance)


def workbook(chance):
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(ROWS):
            sheet.write_row(index, 0, row)
        sheet.merge_range("E2:E4", "x")
        sheet.write_column("B2", [0.1, 0.2, 0.4, 0.3, 0.7], book.add_format({"num_format": 9}))
    source, content = zipfile.ZipFile(saved), io.BytesIO()
    parts = [name for name in source.namelist() if re.match("xl/(?!theme)", name)]
    chosen = chance.choice([None, *parts, *["xl/worksheets/sheet1.xml"] * 5])
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in parts:
            xml = source.read(name)
            archive.writestr(zipfile.ZipInfo(name), damaged(xml, chance) if name == chosen else xml)
        archive.writestr(zipfile.ZipInfo("_rels/.rels"), source.read("_rels/.rels"))
    return content.getvalue() if chosen else damaged(content.getvalue(), chance)


@pytest.mark.parametrize("kind", [text, packed, parquet, workbook])
def test_a_damaged_table_gives_a_result_or_our_message(tmp_path, kind):
    read = 0
    for seed in range(TRIALS):
        chance = random.Random(seed)
        try:
            stored = ingest(tmp_path, kind(chance), **chance.choice(SETTINGS))
        except InputError as fault:
            assert "\n" not in str(fault), seed
        else:
            assert len(stored.table("data")) >= 2, seed
            read += 1
    assert 0 < read < TRIALS  # or the damage is too heavy, or too light, to show anything
