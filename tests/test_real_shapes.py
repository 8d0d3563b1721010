"""Tables shaped like well-known public files: each judgement from both sides."""

import io

import numpy as np
import pandas as pd
import pytest

from pcaflow import PCA
from pcaflow.judgements import missing_code
from pcaflow.judgements.evidence import JUDGED_ROWS, Numbers, Part
from pcaflow.settings import resolve
from support import MISREAD, Stored, close, factor_table, ingest, pcaflow, percents
from test_judgements import first, measured, stop

SYMBOLS = ["TP53", "BRCA1", "EGFR", "MYC", "IL6", "CD8A", "AKT1", "STAT3", "SOX2", "SLC2A1"]
SAMPLES = ["WT_1", "WT_2", "WT_3", "KO_1", "KO_2", "KO_3"]


def levels(ids, heading, columns=SAMPLES):
    """Columns that agree on which rows are large."""
    noise = np.random.default_rng(0).normal(0, 0.3, (len(ids), len(columns)))
    x = np.resize([4, 9, 12, 6, 14, 7.5, 10.5, 5, 13, 8], len(ids))[:, None] + noise
    return pd.DataFrame(x.round(3), pd.Index(ids, name=heading), columns)


def test_a_filtered_frame_is_not_given_its_index_as_a_variable():
    frame = measured(group=["x", "y", "z"] * 10).to_pandas()
    frame = frame[frame["a"] > 19]
    fit = PCA(frame)
    assert fit.variables == ["a", "b", "c"]
    close(fit.eigenvalues, np.linalg.eigvalsh(frame[["a", "b", "c"]].corr())[::-1])


@pytest.mark.parametrize(
    "table",
    [
        levels(SYMBOLS, None),
        levels(list("abcdefghij"), "Compound"),
        levels(range(1, 11), "row ID", [f"{name}.mzML Peak area" for name in SAMPLES]),
        levels(np.linspace(101.0123, 700.5, 10), "mz"),
    ],
)
def test_a_lesser_sign_of_variables_in_rows_stops_the_run(tmp_path, table):
    _, (turn, keep) = stop(tmp_path, table.to_csv())
    close(ingest(tmp_path, table.to_csv(), **turn).matrix("data"), table.T)
    assert len(ingest(tmp_path, table.to_csv(), **keep).matrix("data")) == 10


@pytest.mark.parametrize(
    "table",
    [
        levels(SYMBOLS, "Symbol", range(2015, 2021)),
        levels([f"S{i}" for i in range(10)], None),
        pd.DataFrame(factor_table(0, 10, 6, factors=0), SYMBOLS, SAMPLES),
        levels(SYMBOLS, "Compound") * [1, 100, 1, 0.01, 1, 1],
    ],
)
def test_a_lesser_sign_alone_changes_nothing(tmp_path, table):
    close(ingest(tmp_path, table.to_csv()).matrix("data"), table)


@pytest.mark.parametrize("heading", ["Hugo_Symbol", "clade_name"])
def test_more_headings_of_features(tmp_path, heading):
    table = levels(list("abcdefghij"), heading)
    close(ingest(tmp_path, table.to_csv()).matrix("data"), table.T)


@pytest.mark.parametrize("groups", ["ctl,ctl,ctl,fed,fed,fed", "0,0,0,1,1,1"])
def test_a_row_of_groups_turns_a_file_and_a_frame_alike(tmp_path, groups):
    table = levels(list("abcdefghij"), "Sample")
    text = table.to_csv().replace("\n", f"\nLabel,{groups}\n", 1)
    frame = pd.read_csv(io.StringIO(text))
    frame.to_parquet(tmp_path / "table.parquet")
    for source in (text, tmp_path / "table.parquet"):
        close(ingest(tmp_path, source).matrix("data"), table.T)
    for rows in (frame, frame.set_index("Sample")):
        assert PCA(rows).variables == list("abcdefghij")


def test_ratings_of_a_treatment_are_no_row_of_groups(tmp_path):
    text = "arm,a,b,c,d\nTreatment,1,1,2,2\nPlacebo,3,4,1,5\nNone given,2,5,3,1\n"
    assert ingest(tmp_path, text).matrix("data").shape == (3, 4)


@pytest.mark.parametrize(
    ("code", "top"), [(99, 17), (96, 5), (88, 10), (9996, 40), (-1, 60), (-9.99, 30)]
)
def test_a_short_code_that_recurs_in_one_column(tmp_path, code, top):
    values = np.resize(np.arange(3.0, top + 1), 30)
    values[[3, 9, 20]] = code
    _, (as_missing, _) = stop(tmp_path, measured(x=values))
    close(
        ingest(tmp_path, measured(x=values), **as_missing).matrix("data")[:, 3],
        values[values != code],
    )


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [99, 99, *range(28)]},
        {"x": [99, 99, 99, *range(30, 57)]},
        {"x": [-1, -1, -1, *range(27)]},
        {"x": [9, *np.arange(29) % 7], "y": [*np.arange(29) % 7, 9]},
    ],
)
def test_short_numbers_that_are_data(tmp_path, columns):
    assert len(ingest(tmp_path, measured(**columns)).matrix("data")) == 30


@pytest.mark.parametrize(("late", "is_read_through"), [(9, False), (-999, True)])
def test_ratings_are_cleared_by_their_first_rows(late, is_read_through):
    x = np.r_[np.arange(2 * JUDGED_ROWS) % 9 + 1, late][:, None].astype(float)
    asked = []

    def parts(columns, rows):
        asked.append(rows)
        return [Part("table", "row", np.arange(rows), x[:rows])]

    numbers = Numbers(["rating"], x.min(axis=0), x.max(axis=0), len(x), parts)
    assert bool(missing_code.found(numbers, resolve({}))) == is_read_through
    assert (max(asked) > JUDGED_ROWS) == is_read_through


@pytest.mark.parametrize("name", ["Sample code number", "Station"])
def test_more_numbers_that_name_the_rows(tmp_path, name):
    table = first(measured(**{name: np.random.default_rng(0).integers(6e4, 1e6, 30)}), name)
    assert ingest(tmp_path, table).roles("active") == ["a", "b", "c"]


def test_a_family_of_codes_is_named_in_one_go(tmp_path):
    table = measured(x=[9999, 9999, 9994, *range(1000, 1027)])
    assert stop(tmp_path, table)[1][0] == {"na_values": [9999, 9994]}


def test_the_parts_of_a_date(tmp_path):
    parts = {"YYYY": np.arange(30) // 12 + 2000, "MM": np.arange(30) % 12 + 1}
    table = measured(**parts, DD=np.arange(30) % 7 + 9, year=np.arange(30) / 12 + 2000)
    assert ingest(tmp_path, table).roles("active") == ["a", "b", "c"]
    assert "MM" in ingest(tmp_path, table.drop("YYYY")).roles("active")


def test_a_code_does_not_hide_that_genes_are_in_rows(tmp_path):
    table = levels(SYMBOLS, "Gene")
    table.loc["MYC", "WT_2"] = -999
    message, (as_missing, _) = stop(tmp_path, table.to_csv())
    assert "column 3, variable 'MYC'" in message
    close(ingest(tmp_path, table.to_csv(), **as_missing).matrix("data"), table.T.drop("WT_2"))


def test_a_lone_sum_of_unlike_rows_is_left_out(tmp_path):
    x = np.random.default_rng(0).uniform(10, 900, (20, 4)).round(2)
    with_sum = np.insert(x, 11, x[8:11].sum(axis=0).round(2), axis=0)
    close(ingest(tmp_path, with_sum).matrix("data"), x)


def test_portions_and_dilutions_are_no_totals(tmp_path):
    one = np.array([160.3, 61.7, 445.1])
    menu = np.abs(100 * factor_table(0, 20, 3)).round(1)
    menu[8:11] = np.outer([4, 6, 10], one)
    for x in (menu, np.outer(np.arange(1, 7), one), np.outer(2 ** np.arange(10), one)):
        close(ingest(tmp_path, x).matrix("data"), x)


def test_a_second_table_under_a_title(tmp_path):
    def part(dates, seed):
        return pd.DataFrame(factor_table(seed, len(dates), 3).round(2), dates, ["M", "SMB", "HML"])

    monthly = part(range(192601, 192613), 0)
    text = f"{monthly.to_csv()}\n Annual Factors \n{part([1926, 1927], 1).to_csv()}\nCopyright\n"
    _, (first_alone, as_one) = stop(tmp_path, text)
    close(ingest(tmp_path, text, **first_alone).matrix("data"), monthly)
    assert len(ingest(tmp_path, text, **as_one).matrix("data")) == 14
    text = f"{monthly.to_csv()}\nNext year\n{part([192701, 192702], 1).to_csv()}"
    assert len(ingest(tmp_path, text).matrix("data")) == 14


def test_the_one_cell_with_another_mark_is_the_one_named(tmp_path):
    text = "a;b\n1,5;1,253\n2,5;3.5\n4,1;2,375\n3,3;4,125\n"
    message, _ = stop(tmp_path, text)
    assert "line 3, column 'b': '3.5'" in message and "1,253" not in message


def test_prose_over_several_lines_is_one_cell(tmp_path):
    prose = "Lost.\nIt was lost in a car in 2013, as far as we know, with the keys and a bag."
    text = f'a,note,b\n1,"{prose}",2\n2,x,1\n3,y,5\n'
    close(ingest(tmp_path, text).matrix("data"), [[1, 2], [2, 1], [3, 5]])


def test_a_remedy_may_be_pasted_after_config(tmp_path):
    message, _ = stop(tmp_path, MISREAD / "long_table.csv")
    words = message.split("`")[1].split()
    table = MISREAD / "long_table.csv"
    pcaflow(tmp_path, "run", table, "--target", "ingest", "--config", *words, "na_values: [-999]")
    assert percents(Stored(tmp_path / "results")) == (8, 3, 90.13, 5.42)
