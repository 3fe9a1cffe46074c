"""Write tables, in a form that is safe to open in a spreadsheet."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.files import replacing
from evenhand.core.json_values import json_safe
from evenhand.tables.parquet import write_parquet

if TYPE_CHECKING:
    import pandas as pd

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx")
_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")  # a start that a spreadsheet may take for a formula
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XLSX_MAX_ROWS = 1_048_575  # below the header
_XLSX_MAX_CHARACTERS = 32_767
_XLSX_MEASURED_ROWS = 100  # a column is as wide as the text in these
_XLSX_WIDEST_COLUMN = 50
_CUT_MARK = " [cut]"


def write_table(frame: "pd.DataFrame", path: Path | str) -> None:
    """Write in the format that the extension names. The file appears whole or not at all."""
    target, suffix = Path(path), Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise unknown("table format", target.suffix, _SUFFIXES)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as draft:
            if suffix == ".parquet":
                write_parquet(frame, draft)
            elif suffix == ".xlsx":
                _write_xlsx(frame, draft)
            else:
                with draft.open("w", encoding="utf-8", errors="replace", newline="") as stream:
                    if suffix in (".csv", ".tsv"):
                        write_csv(frame, stream, separator="\t" if suffix == ".tsv" else ",")
                    else:
                        write_jsonl(frame, stream)
    except OSError as error:
        raise EvenhandError(f"{path} cannot be written: {error.strerror or error}. Choose another place.") from error


def write_csv(frame: "pd.DataFrame", stream: TextIO, *, separator: str = ",") -> None:
    """Write CSV with RFC 4180's line end, which also gets a cell that holds a lone carriage return quoted."""
    csv.writer(stream, delimiter=separator, lineterminator="\r\n").writerows(_spreadsheet_rows(frame))


def write_jsonl(frame: "pd.DataFrame", stream: TextIO) -> None:
    """Write one JSON object a row, with every text exactly as it is."""
    for row in frame.itertuples(index=False, name=None):
        print(json.dumps(json_safe(dict(zip(frame.columns, row, strict=True))), ensure_ascii=False), file=stream)


def _spreadsheet_rows(frame: "pd.DataFrame") -> Iterator[list[Any]]:
    yield [_spreadsheet_cell(str(name)) for name in frame.columns]
    for row in frame.itertuples(index=False, name=None):
        yield [_spreadsheet_cell(value) for value in json_safe(row)]


def _spreadsheet_cell(value: Any) -> Any:
    """Turn a nested value into JSON. Put an apostrophe before an answer that could run as a formula."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value


def _write_xlsx(frame: "pd.DataFrame", path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    if len(frame) > _XLSX_MAX_ROWS:
        raise EvenhandError(f"A workbook holds at most {_XLSX_MAX_ROWS:,} rows. Write .csv or .parquet instead.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for number, cells in enumerate(zip(*_spreadsheet_rows(frame.head(_XLSX_MEASURED_ROWS)), strict=True), start=1):
        longest = max(len(cell) for cell in cells if isinstance(cell, str))
        sheet.column_dimensions[get_column_letter(number)].width = min(max(longest + 2, 10), _XLSX_WIDEST_COLUMN)
    for row in _spreadsheet_rows(frame):
        sheet.append([_xlsx_text(value) if isinstance(value, str) else value for value in row])
    book.save(path)


def _xlsx_text(text: str) -> str:
    """Replace the characters that a workbook cannot hold, and cut the text to the length of a cell."""
    text = _NOT_IN_XML.sub("\ufffd", text)
    return text if len(text) <= _XLSX_MAX_CHARACTERS else text[: _XLSX_MAX_CHARACTERS - len(_CUT_MARK)] + _CUT_MARK
