import csv
import io

import pytest
from openpyxl import load_workbook

from handoffs.formats.spreadsheets import to_csv, to_xlsx

FORMULAS = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"]


def csv_rows(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def sheet_of(rows, name="Claims"):
    return load_workbook(io.BytesIO(to_xlsx(iter(rows), name))).active


def test_csv_has_the_mark_and_line_ends_that_excel_expects():
    assert to_csv([["Größe", 'a "b", c'], ["x\ny", ""]]) == '\ufeffGröße,"a ""b"", c"\r\n"x\ny",\r\n'.encode()


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_csv_cell_cannot_start_a_formula(formula):
    [[cell]] = csv_rows(to_csv([[formula]]))
    assert (cell[0], cell.replace("'", "")) == ("'", formula)


def test_no_formula_appears_where_excel_splits_at_semicolons():
    assert csv_rows(to_csv([["a", "b;=1+1;c"]]), ";") == [["a,b", "'=1+1", "c"]]


def test_csv_writes_out_what_cannot_be_encoded():
    assert csv_rows(to_csv([["a\x00\ud800"]])) == [[r"a\u0000\ud800"]]


def test_every_xlsx_cell_is_text():
    texts = ["=1+1", "#N/A", "007", "2026-10-01", "TRUE", " two\nlines "]
    assert [(cell.value, cell.data_type, cell.number_format) for cell in sheet_of([texts])[1]] == [
        (text, "s", "@") for text in texts
    ]


def test_xlsx_survives_illegal_characters_and_long_cells():
    odd, long = next(sheet_of([["a\x00\x0b\ud800\uffff", "😀" * 20_000]]).values)
    assert odd == "a\ufffd\ufffd\ufffd\ufffd"
    assert long == "😀" * 16_370 + " [cut: too long for a cell]"


def test_the_header_is_bold_and_columns_fit():
    sheet = sheet_of([["Id", "Claim", "Quote"], ["1", "x" * 20, "x" * 500]])
    assert [sheet["A1"].font.bold, sheet["A2"].font.bold, sheet.freeze_panes] == [True, False, "A2"]
    assert [sheet.column_dimensions[column].width for column in "ABC"] == [10, 22, 60]


@pytest.mark.parametrize(
    ("name", "title"), [("'Q3: a/b [x]'", "Q3 a b x"), ("x" * 40, "x" * 31), ("?", "Sheet"), ("History", "History 1")]
)
def test_any_name_becomes_a_sheet_name_that_excel_accepts(name, title):
    assert sheet_of([], name).title == title
