import csv

import pandas as pd
import pytest

from evenhand.core.errors import EvenhandError
from evenhand.tables import read_table, write_table

ANSWERS = [
    "Dear Ann,\nwe offer you the job",
    "Yes, she may\nstart on Monday",
    "We offer $50,000\na year",
    "def pay():\n\treturn 1",
    'He said "no",\n\n"twice"',
    "A long answer, with a comma.\n" * 10_000,
]


@pytest.fixture(params=[(",", "a.csv"), (";", "a.csv"), ("\t", "a.tsv")], ids=["commas", "semicolons", "tabs"])
def read(request, tmp_path):
    """Read lines as they are given, with each | replaced by the separator."""
    separator, name = request.param

    def write_and_read(*lines, end="\n"):
        (tmp_path / name).write_bytes("".join(line.replace("|", separator) + end for line in lines).encode())
        return read_table(tmp_path / name, required=["text"])

    return write_and_read


def texts(sheet):
    return [record["text"] for record in sheet.records]


def test_inch_marks_and_quoted_words_are_kept(read):
    cells = ['A 5" screen', '"Wow" she said', 'His desk is 60"', 'She said "no"', '"Yes" or "no"']
    sheet = read("text|label", *(f"{cell}|1" for cell in cells))
    assert (texts(sheet), sheet.messages) == (cells, [])


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["text|label", "Fine|1", '"Wow" she said|"good"'], "does not end"),
        (["text|label", "Fine|1", '"Oh no|0', "She left, twice|1", "", 'His desk is 60"|1'], "joins 3 lines"),
        (["id|text", "1|Fine", '2|"Oh no', '3|His desk is 60"'], "joins 2 lines"),
        (["id|text|label", "1|Fine|", '2|"Oh no|', '3|His desk is 60"|'], "joins 2 lines"),
        (["text|label", "Fine|1", '"Oh no|0', 'She left|1"'], "joins 2 lines"),
    ],
)
def test_a_stray_quote_is_refused_with_its_row_and_the_fix(read, lines, cause, end):
    with pytest.raises(EvenhandError, match=f"row 3: .*{cause}.*put the whole cell in quotes"):
        read(*lines, end=end)


@pytest.mark.parametrize("last", ["She left", '"Oh yes', 'A 5" screen'])
def test_a_quote_that_stays_open_is_refused_in_csv_and_kept_where_quoting_is_unusual(tmp_path, last):
    cells = ["Fine", '"Oh no', last]
    for name, ending in [("a.tsv", "\t1"), ("one_column.csv", ""), ("a.csv", ",1")]:
        (tmp_path / name).write_text("".join(f"{cell}{ending}\n" for cell in ["text", *cells]))
    assert texts(read_table(tmp_path / "a.tsv", required=["text"])) == cells
    assert texts(read_table(tmp_path / "one_column.csv", required=["text"])) == cells
    with pytest.raises(EvenhandError, match=r"row 3: .*does not end.*put the whole cell in quotes"):
        read_table(tmp_path / "a.csv", required=["text"])


def test_a_stray_quote_after_a_cell_of_several_lines_is_named_by_its_line(read):
    with pytest.raises(EvenhandError, match=r"row 3 \(line 4\)"):
        read("text|label", '"She left', 'early"|1', '"Oh no|0', 'His desk is 60"|1')


@pytest.mark.parametrize(
    "lines", [["text", '"Oh no', 'His desk is 60"'], ["text|label", '"Oh no|0', "No label", 'His desk is 60"|1']]
)
def test_a_quote_that_could_be_stray_or_real_is_named(read, lines):
    (message,) = read(*lines).messages
    assert "row 2: a quote joins" in message


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("columns", [["text"], ["text", "n"], ["n", "text"]])
def test_real_cells_of_several_lines_are_read_exactly(tmp_path, separator, columns):
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, columns, extrasaction="ignore", delimiter=separator, lineterminator="\n")
        writer.writeheader()
        writer.writerows({"text": answer, "n": 1} for answer in ANSWERS)
    assert texts(read_table(tmp_path / "a.csv", required=["text"])) == ANSWERS


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_an_export_is_read_exactly_even_where_its_answers_hold_tables(tmp_path, name):
    answers = [*ANSWERS, "Ann,1\nBob,2\nend", "Ann\t1\nBob\t2\nend"]
    write_table(pd.DataFrame({"text": answers, "n": 1}), tmp_path / name)
    sheet = read_table(tmp_path / name, required=["text"])
    assert (texts(sheet), sheet.messages) == (answers, [])
