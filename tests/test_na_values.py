"""`na_values` reaches the cells that it names, and no others."""

import numpy as np
import polars as pl
import pytest

from pcaflow import PCA, InputError
from pcaflow.reading.na_values import NaValues
from pcaflow.settings import resolve
from support import MISREAD, Stored, close, ingest, pcaflow, percents, write

TABLE = "id,a,b,kind\nu,1.5,9,x\nv,9,1,NA\nw,3.5,4,9\nz,4.5,2,x\nq,0.5,7,x\nr,2.5,3,lost\n"
TURNED = "gene,s1,s2,s3,s4,s5\ng1,1.5,9,3.5,4.5,0.5\ng2,9,1,4,2,7\ng3,2,5,n.d.,1,3\n"


def dropped(stored):
    return {row["id"]: row["missing"] for row in stored.ledger["dropped_rows"]}


def test_a_number_in_the_plain_list_reaches_no_label_or_id(tmp_path):
    table = MISREAD / "nine_is_missing.csv"
    stored = ingest(tmp_path, table, na_values=[9], labels=["region"], id="household")
    assert percents(stored) == (57, 5, 47.31, 17.41)
    labels = stored.table("labels")
    assert "9" in labels["id"] and "9" in labels["region"] and not labels["region"].has_nulls()


def test_a_code_is_found_in_single_precision(tmp_path):
    stored = ingest(tmp_path, MISREAD / "float32_code.parquet", na_values=[-999.9])
    assert percents(stored) == (9, 3, 77.21, 18.09)
    # 99999999 rounds to 1e8 in single precision, and 1e8 is data.
    assert not dropped(ingest(tmp_path, "a,b\n1e8,1\n2e8,3\n3e8,2\n", na_values=[99999999]))


@pytest.mark.parametrize(
    ("setting", "gaps", "kinds"),
    [
        ([9], {"u": ["b"], "v": ["a"]}, ["9", "x", "x", "lost"]),
        ([8], {}, ["x", None, "9", "x", "x", "lost"]),
        ([8, "lost"], {}, ["x", "NA", "9", "x", "x", None]),
        ([], {}, ["x", "NA", "9", "x", "x", "lost"]),
        ({"b": 9}, {"u": ["b"]}, [None, "9", "x", "x", "lost"]),
        ({"kind": [9]}, {}, ["x", "NA", None, "x", "x", "lost"]),
        ({"?": [9], "a": []}, {"u": ["b"]}, [None, "9", "x", "x", "lost"]),
        ({"a,b": [9], "b": [7]}, {"u": ["b"], "v": ["a"], "q": ["b"]}, ["9", "x", "lost"]),
    ],
)
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_each_column_has_its_own_spellings(tmp_path, setting, gaps, kinds, kind):
    path = write(tmp_path, TABLE)
    if kind == "parquet":
        pl.read_csv(path).write_parquet(path := tmp_path / "table.parquet")
    stored = ingest(tmp_path, path, na_values=setting)
    assert (dropped(stored), stored.table("labels")["kind"].to_list()) == (gaps, kinds)


def test_a_word_is_a_gap_only_in_its_own_column(tmp_path):
    content = TABLE + "s,n.d.,1,x\nt,2,n.d.,x\ny,1,1,x\n"
    with pytest.raises(InputError, match=r"line 9, column 'b': 'n.d.'"):
        ingest(tmp_path, content, na_values={"a": "n.d."})
    assert list(dropped(ingest(tmp_path, content, na_values={"?": "n.d."}))) == ["s", "t"]


def test_an_empty_list_is_not_the_same_as_none():
    def declared(setting):
        na_values = NaValues(resolve({"na_values": setting}).na_values, ["a", "b"])
        return [na_values.is_declared_empty(name) for name in "ab"]

    assert [declared(setting) for setting in (None, [], [9], {"a": []}, {"*": [], "a": [9]})] == [
        [False, False], [True, True], [False, False], [True, False], [False, True],
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("setting", "words"),
    [({"knid": [9]}, "Did you mean 'kind'"), ("{*: [9]}", "mapping"), ({"a:9": ""}, "mapping")],
)
def test_a_mistyped_mapping_is_refused(tmp_path, setting, words):
    with pytest.raises(InputError, match=words):
        ingest(tmp_path, TABLE, na_values=setting)


def test_a_turned_table_takes_variables_and_samples(tmp_path):
    def gaps(setting):
        return dropped(ingest(tmp_path, TURNED, variables_in="rows", na_values=setting))

    assert gaps({"g1": [9], "g3": ["n.d."]}) == {"s2": ["g1"], "s3": ["g3"]}
    assert gaps({"s1": [9], "s3": ["n.d."]}) == {"s1": ["g2"], "s3": ["g3"]}
    assert gaps({"*": [9, "n.d."], "g1": []}) == {"s1": ["g2"], "s3": ["g3"]}
    with pytest.raises(InputError, match=r"'n.d.' is not a number"):
        gaps({"g1": ["n.d."]})


def test_a_sample_sheet_takes_them_too(tmp_path):
    sheet = write(tmp_path, "id,mass,site\nu,-1,9\nv,2.5,A\nw,3.5,B\n", "sheet.csv")
    for setting, site in (({"mass": [-1], "site": [9]}, None), ([-1, 9.0], "9")):
        labels = ingest(tmp_path, TABLE.replace("9", "8"), sample_sheet=sheet, na_values=setting)
        assert labels.table("labels").select("mass", "site").row(0) == (None, site)


def test_the_class_takes_them_for_its_rows_and_for_new_ones():
    x = np.array([[1.5, 9], [9, 1], [3.5, 4], [4.5, 2], [0.5, 7]])
    fitted = PCA(x, na_values={"V2": [9]})
    close(fitted.eigenvalues, np.linalg.eigvalsh(np.corrcoef(x[1:].T))[::-1])
    assert np.isnan(fitted.transform(x[:2])).all(axis=1).tolist() == [True, False]
    assert x[0, 1] == 9


@pytest.mark.slow
def test_a_mapping_from_the_command_line_with_shards_and_new_rows(tmp_path):
    for name in ("one.csv", "two.csv", "new.csv"):
        write(tmp_path, TABLE, name)
    given = "--config", "na_values={b: [9], kind: [lost], a: []}", "new_rows=new.csv"
    pcaflow(tmp_path, "run", "one.csv", "two.csv", *given)
    stored = Stored(tmp_path / "results")
    assert [row["missing"] for row in stored.ledger["dropped_rows"]] == [["b"], ["b"]]
    assert stored.table("new_rows")["PC1"].is_null().to_list() == [True] + [False] * 5
    pcaflow(tmp_path, "audit", "results")
    pcaflow(tmp_path, "repeat", "results", "--output", "again")
    assert Stored(tmp_path / "again").table("labels").equals(stored.table("labels"))
