"""Seeded random tables in random dialects, and mangled bytes."""

import contextlib
import csv
import gzip
import io
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcaflow import InputError
from support import DATA, ingest

pytestmark = pytest.mark.slow


@settings(max_examples=200)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t |"),
    marks=st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", "\u00a0")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    extras=st.sets(
        st.sampled_from(["bom", "title", "footnote", "trailing", "gzip", "ids", "label", "unit"])
    ),
)
def test_the_same_numbers_come_back(
    tmp_path_factory, seed, separator, marks, quoting, line_end, extras
):
    generator = np.random.default_rng(seed)
    n, p = generator.integers(4, 30), generator.integers(2, 7)
    x = (generator.normal(size=(n, p)) * 10.0 ** generator.integers(0, 7, p)).round(2)
    translation = str.maketrans({".": marks[0], ",": marks[1]})
    rows = [[f"col {j}" for j in range(p)]]
    rows += [
        [f"{value:,.2f}".translate(translation) + "%" * ("unit" in extras) for value in row]
        for row in x
    ]
    if "ids" in extras:
        rows = [[f"row; {i}, a", *row] for i, row in enumerate(rows)]
    if "label" in extras:
        rows = [[*row, ['5" x', "two\nlines"][i % 2]] for i, row in enumerate(rows)]
    rows = [row + [""] * ("trailing" in extras) for row in rows]
    rows = (
        [["Results of the survey"], []] * ("title" in extras)
        + rows
        + [[], ["Source: us"]] * ("footnote" in extras)
    )
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    content = ("\ufeff" * ("bom" in extras) + text.getvalue().replace("\n", line_end)).encode()
    stored = ingest(
        tmp_path_factory.mktemp("dialect"), gzip.compress(content) if "gzip" in extras else content
    )
    assert stored.roles("active") == [f"col {j}" for j in range(p)]
    assert stored.matrix("data").tolist() == x.tolist()


def mangled(content, generator):
    content = bytearray(content)
    for _ in range(generator.choice([1, 1, 3, 20])):
        start = generator.randrange(len(content) + 1)
        pieces = [b"", b'"', b"\n", b"\r", b",", b";", b"\t", b" ", b"\0", b"#", b"e999", b"Total"]
        piece = generator.choice(
            [*pieces, generator.randbytes(2), content[: generator.randrange(80)]]
        )
        content[start : start + generator.choice([0, 0, 1, 5, 60, 10**4])] = piece
    return bytes(content)


def test_mangled_bytes_give_a_result_or_a_message(tmp_path):
    generator, read = random.Random(0), 0
    iris = (DATA / "iris15.csv").read_bytes()
    originals = [
        iris,
        iris.replace(b",", b";").replace(b".", b","),
        iris.replace(b",", b" "),
        (DATA / "usarrests.csv").read_bytes()[:300],
    ]
    for index in range(1200):
        turned = {"variables_in": "rows"} if index % 7 == 0 else {}
        with contextlib.suppress(InputError):
            stored = ingest(tmp_path, mangled(generator.choice(originals), generator), **turned)
            assert np.isfinite(stored.matrix("data")).all()
            read += 1
    assert 100 < read < 1100
