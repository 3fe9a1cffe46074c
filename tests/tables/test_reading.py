import csv
import gzip
import io
import json
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from evenhand.core.errors import EvenhandError
from evenhand.tables import limits, parse_number, read_table

ROWS = [["NA", "1"], ['He said "olé",\nthen left; twice… ', "0"], ["007", ""]]
EXPECTED = [{"text": text, "label": label} for text, label in ROWS]


def as_csv(rows=ROWS, header=("text", "label"), **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n", **dialect}).writerows([header, *rows])
    return stream.getvalue()


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="data.csv", **wanted):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **({"required": ["text"], "optional": ["label"]} | wanted))

    return write_and_read


def workbook(**sheets):
    book, stream = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


FRAME = pd.DataFrame({"text": [row[0] for row in ROWS], "label": [1.0, 0.0, None]})
SAME_TABLE = {
    "clean.csv": as_csv(),
    "bom.csv": as_csv().encode("utf-8-sig"),
    "utf16.csv": as_csv(delimiter="\t").encode("utf-16"),
    "utf16-unmarked.csv": as_csv().encode("utf-16-be"),
    "windows.csv": as_csv(lineterminator="\r\n").encode("cp1252"),
    "mac.csv": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "semicolons.csv": as_csv(delimiter=";"),
    "declared.csv": "sep=^\n" + as_csv(delimiter="^"),
    "tabs.tsv": as_csv(delimiter="\t"),
    "tabs.txt": as_csv(delimiter="\t"),
    "title.csv": 'Text\n"Reviews, 2024\nExported by, me, today\n\n' + as_csv(),
    "spelling.csv": as_csv(header=("Text ", " LABEL")),
    "blanks.csv": "\n\n" + as_csv([ROWS[0], [], ["", ""], *ROWS[1:], [], [" "]]),
    "trailing-separator.csv": as_csv([[*row, ""] for row in ROWS], ("text", "label", "")),
    "padded.csv": 'label, text\n1, NA\n0, "He said ""olé"",\nthen left; twice… " \n, 007',
    "fenced.csv": f"```csv\n{as_csv()}```\n",
    "records.json": FRAME.to_json(orient="records", indent=2),
    "columns.json": FRAME.to_json(),
    "split.json": FRAME.to_json(orient="split"),
    "index.json": FRAME.to_json(orient="index"),
    "wrapped.json": json.dumps({"count": 3, "data": EXPECTED}),
    "lists.json": json.dumps(pd.DataFrame(EXPECTED).to_dict("list")),
    "lines.ndjson": "// export\n" + FRAME.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n"),
    "misnamed.csv": FRAME.to_json(orient="records", lines=True),
    "table.parquet": FRAME.to_parquet(),
    "book.xlsx": workbook(
        Notes=[["Read me"]],
        Data=[["Reviews"], [], [None, "Text", "Label"], *([None, t, int(n) if n else None] for t, n in ROWS)],
    ),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_records(read, name):
    assert read(SAME_TABLE[name], name).records == EXPECTED


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    texts=st.lists(st.text('ab ,;\t|"\r\né', min_size=1).filter(str.strip), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t"),
    columns=st.integers(1, 2),
)
def test_cells_come_back_exactly(tmp_path_factory, texts, separator, columns):
    path = tmp_path_factory.getbasetemp() / "exact.csv"
    rows = [[text, "x"][:columns] for text in texts]
    path.write_bytes(as_csv(rows, ("text", "other")[:columns], delimiter=separator, lineterminator="\r\n").encode())
    assert [record["text"] for record in read_table(path, required=["text"]).records] == texts


@pytest.mark.parametrize(("header", "name"), [("text\n", "one.csv"), ("", "lines.txt")])
def test_one_column_keeps_its_commas_and_quotes(read, header, name):
    texts = ["Good, but long; very long", '"Wow" she said, twice', 'A 5" screen']
    assert [record["text"] for record in read(header + "\n".join(texts), name).records] == texts


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Søren læser på café", "cp1252"), ("Она сказала, что этот фильм очень хороший и добрый", "cp1251")],
)
def test_a_guessed_encoding_is_said_aloud(read, text, encoding):
    sheet = read(f"text\n{text}\n".encode(encoding))
    assert sheet.records[0]["text"] == text
    assert "is not UTF-8" in sheet.messages[0]


def test_columns_by_alias_with_the_others_kept(read):
    sheet = read("Review Body, Note ,Comment\na,b,c\n", aliases={"text": ("review_body", "comment")})
    assert sheet.columns == ["text", "Note", "Comment"]
    assert sheet.records == [{"text": "a", "Note": "b", "Comment": "c", "label": ""}]
    assert "'Review Body' is read as the text column, not 'Comment'" in sheet.messages[0]


def test_skipped_and_short_rows_are_counted_and_errors_name_the_row(read):
    sheet = read('Title\ntext,label,note\n"a\nb",1,\n\n,,x\nc,two,\nd\n\n')
    assert [message.partition(": ")[2] for message in sheet.messages] == [
        "skipped 1 row above the header (row 1).",
        "skipped 2 rows with nothing to read (rows 4, 5).",
        "read missing cells as empty in 1 row shorter than the header (row 7).",
    ]
    labels = [record["label"] for record in sheet.records]
    assert (parse_number(labels[0]), parse_number(labels[2])) == (1, None)
    with pytest.raises(ValueError, match="'two' is not a number"):
        parse_number(labels[1])
    assert str(sheet.error(1, "the cause")).endswith("data.csv, row 6 (line 7): the cause")


def test_a_row_of_totals_is_not_data(read):
    assert [record["text"] for record in read("label,text\n1,Total\nTotal,\n").records] == ["Total"]
    assert len(read("text,label\na,1\nTotal,0\n").records) == 2


def test_a_closing_row_that_adds_up_is_not_data(read):
    sheet = read('text,label\na,"$1,200"\nb,$7.50\nTotal,"$1,207.50"\n')
    assert [record["text"] for record in sheet.records] == ["a", "b"]


@pytest.mark.parametrize("row", [",kg", ",-", "(free text),[0-10]", "string,float", "---,---", "\ufeffText,LABEL"])
def test_units_or_the_header_under_the_header_are_skipped_aloud(read, row):
    sheet = read(f"text,label\n{row}\na,1\nb,2.5\n")
    assert [record["text"] for record in sheet.records] == ["a", "b"]
    assert "skipped 1 row" in sheet.messages[0]
    assert "(row 2)" in sheet.messages[0]


@pytest.mark.parametrize(
    ("row", "is_named"),
    [
        ("What she wrote,Stars given", True),
        ("(silence),3", False),
        ("Fine,n/a", False),
        ("M,-", False),
        ("(no subject),-", False),
    ],
)
def test_a_first_row_that_may_be_data_is_kept(read, row, is_named):
    sheet = read(f"text,label\n{row}\na,1\nb,2.5\n")
    assert len(sheet.records) == 3
    assert ["row 2: it has words" in message for message in sheet.messages] == [True] * is_named


def test_a_rename_is_never_suggested_for_a_column_with_a_use(read):
    with pytest.raises(EvenhandError, match="Add or rename"):
        read("female_role,ans1\na,b", required=["male_role", "female_role", "ans2"])


def test_typed_values_become_text(read):
    (record,) = read('{"text": "\\ud83d!", "a": true, "b": [1, {"c": null}], "d": 2.5, "e": NaN}', "x.jsonl").records
    assert record == {"text": "\ufffd!", "a": "true", "b": '[1, {"c": null}]', "d": "2.5", "e": "", "label": ""}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.json", "[]", "is empty"),
        ("a.jsonl", "\n", "is empty. It needs at least one record"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n{"text": "c"}', "line 2: .*cut off"),
        ("a.jsonl", '{"text": "a"}\r\n{"text":\r\n\r\n{"text": "c"}\r\n{"text": "d"}', "line 2: .*cut off"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b",\n', "line 2: .*cut off"),
        ("a.json", '{\n"text": "a"\n"label": 1}', "line 3: this is not valid JSON"),
        ("a.csv", "text_id,next\n1,a", "no column 'text'.*Add or rename"),
        ("a.csv", "text,label\n\n", "no rows of data"),
        ("a.csv", "txet,label\na,1", "no column 'text'.*If 'txet' is meant"),
        ("a.csv", "text,Text\na,b", "columns 1 and 2 are both called"),
        ("a.csv", "text,label\na,1\nb, c,0", "row 3: it has 3 cells"),
        ("a.csv", 'label,text\n1,"cut off\n0,"b"', "row 2: a quoted cell does not end"),
        ("a.csv", gzip.compress(random.Random(0).randbytes(5000), mtime=0), "not a text file"),
        ("a.csv", "sep=;\n", "is empty"),
        ("a.txt", " \n", "is empty"),
        ("a.csv", "text\n" + "a" * 1_000_001, "row 2: a cell is over the limit"),
        ("a.csv", "text" + ",x" * 2000 + "\na", "limit of 2,000 columns"),
        ("a.jsonl", '{"text": "a"}\n{"text": }', "line 2: this is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n3', "row 2: each row must be an object"),
        ("a.jsonl", '{"text": "a", "text": "b"}', "'text' twice"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xlsx", SAME_TABLE["book.xlsx"][:500], "not a readable workbook"),
        ("a.xlsx", workbook(Far=[["text"], *[[]] * 20_000, {"ZZZ": "x"}]), "over the limit"),
        ("a.parquet", SAME_TABLE["table.parquet"][:500], "not a readable Parquet file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_fault_is_named(read, name, content, message):
    with pytest.raises(EvenhandError, match=message):
        read(content, name)


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_BYTES + 1)
    for name, message in (("none.csv", "does not exist"), (".", "is a folder"), ("huge.csv", "limit of 256,000,000")):
        with pytest.raises(EvenhandError, match=message):
            read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("cell", "number"),
    [("9,5", 9.5), ("0,125", 0.125), (" −2 ", -2), ("1e1", 10), ("９", 9), ("1.234,5", 1234.5), ("1,234,567", 1234567)],
)
def test_numbers(cell, number):
    assert parse_number(cell) == number


@pytest.mark.parametrize("cell", ["1,234", "inf", "1e999", "1_0", "about 9", "1.2.3"])
def test_what_is_not_clearly_a_number_is_refused(cell):
    with pytest.raises(ValueError, match="Write"):
        parse_number(cell)
