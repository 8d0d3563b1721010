"""Numbers with marks, signs, flags and units: read right, or stopped, and labels left alone."""

import numpy as np
import pytest

from pcaflow import InputError
from support import MISREAD, file_notices, ingest, percents, write


def table(cells, separator=";"):
    """These cells as the column `x`, beside a column that settles the decimal mark."""
    mark = "," if separator == ";" else "."
    rows = (f"{i * 7 % 11}{mark}5{separator}{cell}\n" for i, cell in enumerate(cells))
    return f"a{separator}x\n" + "".join(rows)


def column(folder, cells, separator=";", **settings):
    return ingest(folder, table(cells, separator), **settings).table("data")["x"].to_list()


def test_mixed_marks_stop_and_each_remedy_works(tmp_path):
    path = MISREAD / "mixed_marks.csv"
    with pytest.raises(InputError, match=r"line 4, column 'a': '3.125'.*`thousands: point`"):
        ingest(tmp_path, path)
    for settings in ({"thousands": "point"}, {"as_is": ["mixed_marks"]}):
        assert ingest(tmp_path, path, **settings).table("data")["a"][2] == 3125
    corrected = path.read_text().replace("3.125", "3,125")
    assert ingest(tmp_path, corrected).table("data")["a"][2] == 3.125


@pytest.mark.parametrize("seed", range(12))
def test_a_decimal_with_the_other_mark_is_found_in_any_row(tmp_path, seed):
    random = np.random.default_rng(seed)
    separator, mark, other = [(";", ",", "."), ("\t", ".", ",")][seed % 2]
    values = random.uniform(1, 10 ** random.integers(1, 4), 8)
    cells, row = [f"{value:.3f}".replace(".", mark) for value in values], seed % 8
    cells[row] = cells[row].replace(mark, other)
    with pytest.raises(InputError, match=f"line {row + 2}, column 'x': '{cells[row]}'"):
        column(tmp_path, cells, separator)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12", "0", "3.125", "7"], [12, 0, 3125, 7]),
        (["1.253", "2.481", "3.125", "14.002"], [1253, 2481, 3125, 14002]),
        (["950,5", "1.200", "870,25", "1.050"], [950.5, 1200, 870.25, 1050]),
        (["0,5", "1.200", "12,25", "1.050,75"], [0.5, 1200, 12.25, 1050.75]),
        (["12", "3,5", "250", "1.200", "40"], [12, 3.5, 250, 1200, 40]),
    ],
)
def test_true_thousands_are_not_stopped(tmp_path, cells, values):
    assert column(tmp_path, cells) == values


def test_mixed_marks_stop_a_sample_sheet_too(tmp_path):
    path = write(tmp_path, "name;c;d\nr0;1;5\nr1;7;2\nr2;3;4\nr3;2;8\nr4;6;1\n")
    sheet = MISREAD / "mixed_marks.csv"
    with pytest.raises(InputError, match=r"mixed_marks.csv, line 4, column 'a'"):
        ingest(tmp_path, path, sample_sheet=sheet)
    stored = ingest(tmp_path, path, sample_sheet=sheet, thousands="point")
    assert stored.table("labels")["a"][2] == 3125


def test_trailing_minus(tmp_path):
    stored = ingest(tmp_path, MISREAD / "trailing_minus.csv")
    assert percents(stored) == (10, 3, 81.64, 14.68)
    assert file_notices(stored) == {"trailing_minus": ["balance"]}
    cells = ["1.234,50-", "7 -", "3,5", "12,-", "–2,5", "-"]
    assert column(tmp_path, cells) == [-1234.5, -7, 3.5, 12, -2.5]


def test_flags_are_taken_off_and_named(tmp_path):
    stored = ingest(tmp_path, MISREAD / "flagged_values.tsv")
    assert percents(stored) == (10, 4, 82.17, 9.57)
    assert file_notices(stored) == {"flags": ["2022 (p)"]}
    stored = ingest(tmp_path, table(["1,5 ep", "2,5*", ": c", "4 (e)", "-3 b", "6"]))
    assert stored.table("data")["x"].to_list() == [1.5, 2.5, 4, -3, 6]
    assert file_notices(stored) == {"flags": ["x ((e), *, b, c, ep)"]}
    assert column(tmp_path, ["1200 p", "340 p", "5600 e"]) == [1200, 340, 5600]
    assert column(tmp_path, ["12 p", "7 p", "31 p", "9", "4 p"]) == [12, 7, 31, 9, 4]


def test_a_flag_beyond_the_sample_is_named(tmp_path):
    stored = ingest(tmp_path, table(["1,25"] * 70_000 + ["2,5 p", "3"]))
    assert (stored.table("data")["x"][-2], file_notices(stored)) == (2.5, {"flags": ["x (p)"]})


@pytest.mark.parametrize(
    "cells",
    [
        ["12 B", "14 A", "3 C", "7 B", "9 A", "21 D"],
        ["3 kg", "5 kg"] * 4,
        ["0", "7 d", "14 d"] * 3,
        ["0.5 u", "2.5 u"] * 4,
        ["1 b", "1 c", "2 b", "2 c", "3 b", "3 c"],
        ["0.5 mM", "1.5 mM", "2.5 mM"] * 3,
        ["1.1 Food", "1.2 Drink", "2.1 Rent", "2.2 Water", "3.1 Cars", "3.2 Rail"],
        ["1.5-2.5", "2.5-3.5", "3.5-4.5", "4.5-5.5", "5.5-6.5", "6.5-7.5"],
        [f"0{day}.03.2024" for day in range(1, 8)],
        ["1+", "2+", "3+"] * 2,
    ],
)
def test_a_label_that_starts_with_a_number_stays_as_typed(tmp_path, cells):
    stored = ingest(tmp_path, table(cells, ","), id="none")
    assert (stored.table("labels")["x"].to_list(), file_notices(stored)) == (cells, {})


@pytest.mark.parametrize(("form", "unit"), [("{} kg", "kg"), ("{}°C", "°C"), ("EUR {}", "EUR")])
def test_measurements_with_one_unit_are_a_variable(tmp_path, form, unit):
    values = [72.5, 80.1, 64.0, 91.3, 58.8, 77.2]
    stored = ingest(tmp_path, table(map(form.format, values), ","))
    assert stored.table("data")["x"].to_list() == values
    assert file_notices(stored) == {"units_in_cells": [f"x ({unit})"]}


def test_whole_numbers_with_a_unit_are_pointed_out_and_can_be_chosen(tmp_path):
    cells = [f"{value} kg" for value in (72, 80, 64, 91, 58, 77)]
    assert file_notices(ingest(tmp_path, table(cells))) == {"numbers_with_unit": ["x (kg)"]}
    assert column(tmp_path, cells, columns=["a", "x"]) == [72, 80, 64, 91, 58, 77]


@pytest.mark.parametrize(
    "cells",
    [
        [f"{value} ± 0.2" for value in (1.5, 2.5, 3.1, 4.7, 5.2, 6.3)],
        [f"{value} ± 2" for value in (15, 25, 31, 47, 52, 63)],
        ["1.2 k", "3.4 M", "5.6 k", "7.8 k", "9.1 M", "2.3 k"],
        ["1.2 k", "950", "5.6 k", "7.8 k", "9.1 k", "2.3 k"],
        ["10.6E", "11.2E", "9.1", "8.4F", "7.7E", "12.5"],
    ],
)
def test_measurements_that_cannot_be_read_stop_and_can_be_made_a_label(tmp_path, cells):
    with pytest.raises(InputError, match=r"column 'x': .* is not a number.*`labels`"):
        column(tmp_path, cells, ",")
    assert ingest(tmp_path, table(cells, ","), labels="x").table("labels")["x"].to_list() == cells


def test_two_columns_are_split_at_their_commas(tmp_path):
    sheet = MISREAD / "two_column_sheet.csv"
    stored = ingest(tmp_path, MISREAD / "two_column_table.csv", sample_sheet=sheet, labels="Batch")
    assert stored.table("labels")["Batch"].to_list() == list("123123")
    french = ingest(tmp_path, "Essai 3, mars\nnom masse\nu 1,5\nv 2,5\nw 4,25\n")
    assert french.table("data")["masse"].to_list() == [1.5, 2.5, 4.25]
