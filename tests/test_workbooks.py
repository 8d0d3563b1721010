"""Workbooks as people make them: hidden sheets, charts, merged cells, percentages, stray cells."""

import io
import zipfile

import pytest
import xlsxwriter

from pcaflow import InputError
from support import MISREAD, file_notices, ingest, percents

ROWS = [["name", "a", "b"], ["u", 1.5, 2], ["v", 2.5, 1], ["w", 3.5, 4], ["z", 4.25, 3]]
X = [row[1:] for row in ROWS[1:]]


def workbook(change=lambda book, sheet: None, rows=ROWS, before=lambda book: None, corner=(0, 0)):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        before(book)
        sheet = book.add_worksheet("data")
        for index, row in enumerate(rows, corner[0]):
            sheet.write_row(index, corner[1], row)
        change(book, sheet)
    return content.getvalue()


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def ods_cell(value, kind="float", more=""):
    said = "office:string-value" if kind == "string" else "office:value"
    return f'<table:table-cell office:value-type="{kind}" {said}="{value}" {more}/>'


def ods_row(*cells, repeated=1):
    start = f'<table:table-row table:number-rows-repeated="{repeated}">'
    return start + "".join(cells) + "</table:table-row>"


def test_a_hidden_sheet_is_read_only_when_it_is_asked_for(tmp_path):
    path = MISREAD / "hidden_sheet.xlsx"
    stored = ingest(tmp_path, path)
    assert percents(stored) == (10, 3, 73.24, 16.86)
    assert stored.ledger["inputs"][0]["other_sheets"] == ["lookup"]
    assert ingest(tmp_path, path, sheet=1).ledger["inputs"][0]["sheet"] == "lookup"


def test_charts_and_empty_sheets_are_passed_over(tmp_path):
    def chart_first(book):
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=data!$B$2:$B$5"})
        book.add_chartsheet("plot").set_chart(chart)
        book.add_worksheet("blank")

    content = workbook(before=chart_first)
    assert ingest(tmp_path, content).matrix("data").tolist() == X
    with pytest.raises(InputError, match=r"is a chart.*'data'"):
        ingest(tmp_path, content, sheet="plot")


def test_merged_cells_fill_the_rows_that_they_span(tmp_path):
    path = MISREAD / "merged_groups.xlsx"
    stored = ingest(tmp_path, path)
    assert list(stored.ledger["labels"][0]["groups"].values()) == [6, 6]
    assert file_notices(stored) == {"merged_cells": ["A2:A7", "A8:A13"]}
    as_is = ingest(tmp_path, path, as_is="merged_cells")
    assert (as_is.table("labels")[:, 1].null_count(), file_notices(as_is)) == (10, {})


def test_merged_titles_headings_and_notes_are_not_repeated(tmp_path):
    def merge(book, sheet):
        sheet.merge_range("C1:E2", "A title")
        sheet.merge_range("C4:C5", "site")
        sheet.merge_range("D4:E4", "Size")
        sheet.merge_range("C6:C7", "north")
        sheet.merge_range("C8:C9", "south")
        sheet.merge_range("C11:E13", "Source: our lab")
        sheet.write("C14", "* provisional")

    stored = ingest(tmp_path, workbook(merge, ROWS, corner=(4, 2)))
    assert (stored.roles("active"), stored.matrix("data").tolist()) == (["a", "b"], X)
    assert stored.table("labels")["site"].to_list() == ["north", "north", "south", "south"]
    assert file_notices(stored) == {"merged_cells": ["C4:C5", "C6:C7", "C8:C9"]}


def test_groups_merged_over_the_samples_of_a_turned_table(tmp_path):
    def merge(book, sheet):
        sheet.merge_range("B2:C2", "ctl")
        sheet.merge_range("D2:E2", "trt")

    rows = [["gene", *"pqrs"], ["group"], ["g1", 1, 5, 3, 4], ["g2", 2, 1, 7, 3]]
    stored = ingest(tmp_path, workbook(merge, rows), variables_in="rows")
    assert stored.table("labels")["group"].to_list() == ["ctl", "ctl", "trt", "trt"]


def test_xls_has_hidden_sheets_and_merged_cells_too(tmp_path):
    stored = ingest(tmp_path, MISREAD / "merged_groups.xls")
    assert stored.matrix("data").tolist() == X
    assert stored.table("labels")["group"].to_list() == ["ctl", "ctl", "trt", "trt"]


def test_an_xls_that_claims_a_huge_sheet_does_not_end_the_process(tmp_path):
    content = (MISREAD / "merged_groups.xls").read_bytes()
    at = content.rindex(b"\x00\x02\x0e\x00") + 8  # the last row, in the record of dimensions
    with pytest.raises(InputError, match="is damaged"):
        ingest(tmp_path, content[:at] + b"\xff\xff\xff\x7f\0\0\xff\0" + content[at + 8 :])


def test_ods_has_merged_cells_percentages_and_stray_cells_too(tmp_path):
    rows = ods_row(*(ods_cell(name, "string") for name in ("group", "a", "b")))
    for index, (a, b) in enumerate(X):
        group = ods_cell(f"g{index}", "string", 'table:number-rows-spanned="2"')
        first = "<table:covered-table-cell/>" if index % 2 else group
        rows += ods_row(first, ods_cell(a), ods_cell(b / 100, "percentage"))
    rows += ods_row('<table:table-cell table:number-columns-repeated="1024"/>', repeated=10**6)
    stored = ingest(tmp_path, ods(rows))
    assert stored.matrix("data").tolist() == X
    assert stored.table("labels")["group"].to_list() == ["g0", "g0", "g2", "g2"]
    with pytest.raises(InputError, match="the cell A1000006 lies far"):
        ingest(tmp_path, ods(rows + ods_row(ods_cell(1))))


@pytest.mark.parametrize(("shown", "factor"), [(9, 100), ("0.0 %", 100), ('0.00"%"', 1)])
def test_a_percentage_is_read_as_it_is_shown(tmp_path, shown, factor):
    def in_percent(book, sheet):
        sheet.write("C1", 2024)
        sheet.write_column("C2", [0.07, 0.125, 0.29], book.add_format({"num_format": shown}))
        sheet.write("C5", 0.58)

    stored = ingest(tmp_path, content := workbook(in_percent))
    expected = [7, 12.5, 29, 58] if factor == 100 else [0.07, 0.125, 0.29, 0.58]
    assert stored.table("data")["2024"].to_list() == expected
    assert ingest(tmp_path, content, as_is="percent_cells").table("data")["2024"][0] == 0.07


@pytest.mark.parametrize("cell", ["XFD1048576", "A1048576", "XFD1", "Z60000"])
def test_a_stray_far_cell_is_named(tmp_path, cell):
    with pytest.raises(InputError, match=f"sheet 'data': the cell {cell} lies far"):
        ingest(tmp_path, workbook(lambda book, sheet: sheet.write(cell, "x")))


def test_far_formatting_and_far_cells_of_other_sheets_do_no_harm(tmp_path):
    def far(book, sheet):
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
        book.add_worksheet().write_row("A1", [1])
        book.worksheets()[1].write("XFD1048576", 1)

    assert ingest(tmp_path, workbook(far)).matrix("data").tolist() == X


def test_a_packed_bomb_is_refused_whatever_size_it_claims(tmp_path):
    source = zipfile.ZipFile(io.BytesIO(workbook()))

    def bomb(claimed):
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name in source.namelist():
                archive.writestr(name, source.read(name) + b" " * 10**5)
            archive.getinfo("xl/sharedStrings.xml").file_size = claimed
        return content.getvalue()

    with pytest.raises(InputError, match="unpacks to over"):
        ingest(tmp_path, bomb(10**9))
    with pytest.raises(InputError, match="not a workbook that can be read"):
        ingest(tmp_path, bomb(10**4))
