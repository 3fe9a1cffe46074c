import datetime
import re
import zipfile

import pytest
from openpyxl import Workbook

from evenhand.core.errors import EvenhandError
from evenhand.tables import read_table

DAY = datetime.datetime(2023, 7, 9, 14, 5, 6)
SHOWN = [
    (0.35, "0%", "35%"),
    (0.0725, "0.0%", "7.3%"),
    (501, "00000", "00501"),
    (2.5, "0.00", "2.50"),
    (0.5, "#.##", ".5"),
    (2.675, "0.00", "2.68"),
    (0.1 + 0.2, "General", "0.3"),
    (4000123412341234, "General", "4000123412341234"),
    (1234567.8, "#,##0", "1,234,568"),
    (-980.5, '"$"#,##0.00', "-$980.50"),
    (-4200, '"$"#,##0_);[Red]\\("$"#,##0\\)', "($4,200)"),
    (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$-"),
    (9900, "#,##0.00\\ [$€-407]", "9,900.00 €"),
    (5550100199, "(000) 000-0000", "(555) 010-0199"),
    (12, '0" kg"', "12 kg"),
    (DAY, "dd/mm/yyyy", "09/07/2023"),
    (DAY, "[$-409]dddd, mmmm d, yyyy;@", "Sunday, July 9, 2023"),
    (DAY, "YYYY-MM-DD HH:MM:SS", "2023-07-09 14:05:06"),
    (DAY.time(), "h:mm AM/PM", "2:05 PM"),
    (datetime.timedelta(hours=37, minutes=30), "[h]:mm", "37:30"),
    (True, "General", "TRUE"),
    ("007", "0.00", "007"),
]


@pytest.fixture
def book():
    book = Workbook()
    book.active.append(["text", "value"])
    return book


@pytest.fixture
def read(book, tmp_path):
    def save_and_read(*cells, as_shown=True):
        for value, code in cells:
            book.active.append(["a", value])
            book.active.cell(book.active.max_row, 2).number_format = code
        book.save(tmp_path / "a.xlsx")
        sheet = read_table(tmp_path / "a.xlsx", required=["text", "value"], as_shown=as_shown)
        return [record["value"] for record in sheet.records], " ".join(sheet.messages)

    return save_and_read


def test_cells_are_read_as_the_sheet_shows_them(read):
    assert read(*(case[:2] for case in SHOWN)) == ([case[2] for case in SHOWN], "")


def test_a_format_does_not_round_a_number_that_is_calculated_with(read):
    assert read((8.6, "0"), (0.35, "0%"), as_shown=False) == (["8.6", "0.35"], "")


@pytest.mark.parametrize(
    ("value", "code", "stored"),
    [
        (0.75, "# ??/16", "0.75"),
        (1e17, "General", "100000000000000000"),
        (1500, "0.0E+00", "1500"),
        (1500, '0.0,"k"', "1500"),
        (1500, "[>999]0;0.0", "1500"),
        (DAY.date(), "mm-dd-yy", "2023-07-09"),
        (DAY.date(), "[$-407]d mmmm", "2023-07-09"),
    ],
)
def test_a_format_that_is_not_followed_is_named_by_its_column(read, value, code, stored):
    values, message = read((value, code))
    assert values == [stored]
    assert "the column 'value' is read without its format" in message


def test_a_formula_without_a_value_is_named(read, tmp_path):
    with pytest.raises(EvenhandError, match=r"'value' has formulas whose values are not stored \(row 2\)"):
        read(("=2*3", "General"), as_shown=False)
    values, message = read((4, "General"), ("#DIV/0!", "General"))
    assert values == ["", "4", ""]
    assert "not stored (row 2)" in message
    assert "#DIV/0! in row 4" in message

    for stored, expected in (("6", "6"), ("0", "")):  # XlsxWriter stores 0 for every formula
        with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
            for name in old.namelist():
                new.writestr(name, re.sub(rb"<v ?/>|<v></v>", f"<v>{stored}</v>".encode(), old.read(name)))
        assert read_table(tmp_path / "b.xlsx", required=["text", "value"]).records[0]["value"] == expected


def test_merged_cells_fill_their_rows_and_what_is_hidden_is_named(book, read):
    for row in (["a", "cook"], ["b"], [], ["c", "clerk"]):
        book.active.append(row)
    book.active.merge_cells("B2:B4")
    book.active.row_dimensions[5].hidden = True
    draft = book.create_sheet("Draft", 0)
    draft.append(["text", "value"])
    draft.sheet_state, book.active = "hidden", 1
    values, message = read(as_shown=False)
    assert values == ["cook", "cook", "clerk"]
    assert "hidden or filtered rows are read too (row 5)" in message
