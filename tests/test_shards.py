"""Several tables read as one give the one table's results."""

import duckdb
import numpy as np
import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import (
    NUMBERS,
    B,
    Stored,
    analyse,
    close,
    factor_table,
    pcaflow,
    refusal,
    snakemake,
    write,
)

pytestmark = pytest.mark.slow


def split(folder, table, cuts):
    for index, (start, stop) in enumerate(zip([0, *cuts], [*cuts, len(table)], strict=True)):
        part = table[start:stop]
        write(folder, part[:, ::-1] if index % 3 == 2 else part, f"shards/s{index}.csv")
    return "shards/s*.csv"


def same_results(one, several):
    names = [path.stem for path in one.folder.rglob("*.parquet")]
    assert len(names) > 20
    for name in names:
        for expected, found in zip(one.table(name), several.table(name), strict=True):
            if expected.name == "eigenvector":
                close(found.explode(), expected.explode(), 1e-10)
            elif expected.dtype == pl.Float64:
                close(found.to_numpy(), expected.to_numpy(), 1e-10)
            elif expected.name != "line":
                assert found.to_list() == expected.to_list(), (name, expected.name)
    assert several.ledger["columns"] == one.ledger["columns"]


OPTIONS = [
    {},
    {"weights": "w", "supplementary_rows": ["r7"], "supplementary_columns": "s", "scale": False},
    {"missing": "impute", "top_variables": 4, "transform": "log", "bootstrap": 20, "components": 2},
]


@pytest.mark.parametrize("options", OPTIONS, ids=["plain", "weighted", "prepared"])
@settings(max_examples=3)
@given(
    seed=st.integers(0, 1000),
    cuts=st.lists(st.integers(1, 39), min_size=1, max_size=4, unique=True),
    wide=st.booleans(),
)
def test_any_split_gives_the_same_results(tmp_path_factory, options, seed, cuts, wide):
    folder, random = tmp_path_factory.mktemp("split"), np.random.default_rng(seed)
    x = factor_table(seed, 40, 50 if wide else 5) + 100
    x[:, 0] += 1e8
    x[20:, 1] += 50
    x[[0, 13, 30], [2, 3, 2]] = np.nan
    table = pl.DataFrame(x).fill_nan(None).with_columns(
        w=pl.Series(random.uniform(1, 3, 40)), s=pl.Series(random.uniform(1, 2, 40)),
        constant=5, empty=None,
        kind=pl.Series(random.choice(list("abc"), 40)), row=pl.Series([f"r{i}" for i in range(40)]),
    )  # fmt: skip
    targets = [
        "loadings",
        "plane",
        "describe",
        "ellipses",
        "retention",
        *(["stability"] if "bootstrap" in options else []),
    ]
    one = analyse(folder, table, *targets, "project", "individuals", **options)
    pattern = split(folder, table, cuts := sorted({1, *cuts}))
    snakemake(
        folder,
        *targets,
        "many/scores.parquet",
        "individuals",
        input=pattern,
        output="many",
        **options,
    )
    same_results(one, Stored(folder / "many"))
    pcaflow(folder, "audit", "many")


@pytest.mark.snakemake
def test_the_whole_table_decides_each_column(tmp_path):
    write(tmp_path, "a,b,late,batch\n1,5,,1\n2,5,,2\n", "s1.csv")
    write(tmp_path, "a,b,late,batch\n3,6,1,x\n5,6,3,y\n4,7,4,x\n", "s2.csv")
    write(tmp_path, "a,b,late,batch\n", "s3.csv")
    write(tmp_path, "a,b,late,batch\n7,9,2,z\n", "s10.csv")
    snakemake(tmp_path, "audit", input="s*.csv")
    stored = Stored(tmp_path / "results")
    assert stored.table("data").rows() == [
        ("3", 3, 6, 1),
        ("4", 5, 6, 3),
        ("5", 4, 7, 4),
        ("6", 7, 9, 2),
    ]
    assert stored.table("labels")["batch"].to_list() == ["x", "y", "x", "z"]
    assert "s2.csv, line 3" in pcaflow(tmp_path, "trace", "results", "4").stdout
    path = stored.path("scores")
    for ids in (
        pq.read_table(path)["id"].to_pylist(),
        [row[0] for row in duckdb.sql(f"from read_parquet('{path}')").fetchall()],
    ):
        assert ids == ["3", "4", "5", "6"]


@pytest.mark.snakemake
def test_only_a_changed_shard_is_parsed_again_and_old_parts_go(tmp_path):
    table = pl.DataFrame(factor_table(0, 30, 3))
    pattern, stored = split(tmp_path, table, [10, 20]), Stored(tmp_path / "results")
    snakemake(tmp_path, input=pattern)
    assert snakemake(tmp_path, input=pattern).rules == set()
    assert (
        snakemake(tmp_path, "decompose", "-R", "center", input=pattern).log.count(
            "rule center_shard:"
        )
        == 3
    )
    write(tmp_path, table[10:19], "shards/s1.csv")
    assert snakemake(tmp_path, "means", input=pattern).log.count("rule parse_shard:") == 1
    (tmp_path / "shards/s0.csv").unlink()
    assert "parse_shard" not in snakemake(tmp_path, "audit", input=pattern).rules
    assert len(stored.table("scores")) == 19
    snakemake(tmp_path, *NUMBERS, input="shards/s1.csv")
    assert stored.path("scores").is_file()
    snakemake(tmp_path, "audit", input=pattern)
    assert stored.path("scores").is_dir()


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("a,c\n1,2\n", "s2.csv has no column 'b'"),
        ("a,b\n1,oops\n", "s2.csv, line 2, column 'b': 'oops'"),
    ],
)
def test_a_faulty_shard_is_named(tmp_path, second, words):
    assert words in refusal(
        tmp_path, input=[write(tmp_path, B, "s1.csv").name, write(tmp_path, second, "s2.csv").name]
    )
