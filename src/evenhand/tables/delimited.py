"""Read CSV and TSV with the csv module: choose the separator, and catch stray quotes that would merge rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import count, islice

from evenhand.tables.grid import Grid, Row, row_error
from evenhand.tables.header import SEARCHED_ROWS, WantedColumns, count_filled
from evenhand.tables.limits import MAX_BYTES

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\ud800"  # with one column, a comma is part of the text; no decoded file holds this lone surrogate
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"? *(?:\r\n|\r|\n)', re.IGNORECASE)  # Excel's first line, "sep=;"
_LINE_END = re.compile(r"\r\n|\r|\n")
_SEARCHED_CHARACTERS = 200_000
_QUOTING_FIX = 'put the whole cell in quotes, and write any " inside it as "".'


def read_delimited(text: str, source: str, suffix: str, wanted: WantedColumns, messages: list[str]) -> Grid:
    """Read the text with the separator that gives the best header. A .txt file with no header is one text a line."""
    csv.field_size_limit(MAX_BYTES)  # the default, 131,072 characters, is too few for a model's answer
    separators = "\t" + _SEPARATORS if suffix == ".tsv" else _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        separators, text = declared[1], text[declared.end() :]
    headers = {separator: _find_header(text, separator, wanted) for separator in separators}
    separator, header = max(headers.items(), key=lambda pair: _header_fit(pair[1], wanted))
    if suffix == ".txt" and text.strip() and len(wanted.required) == 1 and wanted.score(header.cells) == (0, 0):
        messages.append(f"{source} has no '{wanted.required[0]}' header, so each line is read as one.")
        lines = enumerate(_LINE_END.split(text), start=1)
        return Grid(list(wanted.required), (Row(number, [line]) for number, line in lines))
    width = len(header.cells)
    if width == 1:
        separator = _NO_SEPARATOR
    elif all(cell.startswith(" ") for cell in header.cells[1:]):  # padded, as in "text, label"
        # The csv module can skip spaces before an opening quote, but not those after a closing quote.
        text = re.sub(rf'(?<!")("(?:"")*) +(?=[{re.escape(separator)}\r\n]|\Z)', r"\1", text)
        separator += " "
    parsed = _parse(text, separator)
    above = [row for row, _ in islice(parsed, header.number)][:-1]
    return Grid(header.cells, _check_quotes(parsed, separator, width, source, messages), above)


def _find_header(text: str, separator: str, wanted: WantedColumns) -> Row:
    """Return the row that would be the header if this were the separator."""
    rows = (row for row, _ in _parse(text[:_SEARCHED_CHARACTERS], separator) if count_filled(row.cells))
    candidates = list(islice(rows, SEARCHED_ROWS)) or [Row(1, [""])]
    return candidates[wanted.header_index(candidates)]


def _header_fit(header: Row, wanted: WantedColumns) -> tuple[int, ...]:
    """Score a header by its wanted columns, then by having several columns, being early and being wide."""
    return (*wanted.score(header.cells), count_filled(header.cells) > 1, -header.number, len(header.cells))


def _parse(text: str, separator: str) -> Iterator[tuple[Row, str | None]]:
    """Yield each row with the text that it was read from. A separator such as ", " has its spaces skipped.

    Where the quoting is invalid, the row is one line split at every separator, quotes and all, and its text is None.
    Without `strict`, the csv module would drop the quotes of `"Wow" she said`, or read on to the end of the file.
    """
    stream, line = io.StringIO(text, newline=""), 1
    for number in count(1):
        start = stream.tell()
        reader = csv.reader(stream, delimiter=separator[0], skipinitialspace=len(separator) > 1, strict=True)
        try:
            yield Row(number, next(reader), line), text[start : stream.tell()]
            line += reader.line_num
        except csv.Error:
            stream.seek(start)
            yield Row(number, stream.readline().rstrip("\r\n").split(separator), line), None
            line += 1
        except StopIteration:
            return


def _check_quotes(
    parsed: Iterator[tuple[Row, str | None]], separator: str, width: int, source: str, messages: list[str]
) -> Iterator[Row]:
    """Yield the rows, but refuse a stray quote. The first quote that could be stray or real goes to `messages`."""
    has_warned = False
    for row, written in parsed:
        if written is None:
            # `"Wow" she said` is kept as written, unless a quote stays open or another cell is really quoted.
            # Tab-separated and one-column files often have no quoting at all, so there a quote may stay open.
            quoted = [cell for cell in row.cells if cell.startswith('"')]
            is_open = separator not in ("\t", _NO_SEPARATOR) and any(cell.count('"') % 2 for cell in quoted)
            if is_open or any(re.fullmatch('"[^"]*"', cell) for cell in quoted):
                raise row_error(source, row.number, row.line, f"a quoted cell does not end properly: {_QUOTING_FIX}")
        elif '"' in written and sum(are_rows := _lines_that_are_rows(written, separator, width)) > 1:
            cause = f"a quote joins {len(are_rows)} lines that look like rows. If it is a stray quote, {_QUOTING_FIX}"
            if all(are_rows) and written.count('"') == 2 and _holds_cells(row, separator):
                raise row_error(source, row.number, row.line, f"{cause} Otherwise save the table as .xlsx or .jsonl.")
            if not has_warned:
                messages.append(str(row_error(source, row.number, row.line, cause)))
                has_warned = True
        yield row


def _lines_that_are_rows(written: str, separator: str, width: int) -> list[bool]:
    """Tell, for each line of one row's text, whether it has a whole row's number of separators.

    Two stray quotes make valid CSV of the rows between them, and this is how it shows. A comma before a space is
    prose. A row that ends in CRLF and breaks otherwise inside, as Excel and evenhand write it, is one row for certain.
    """
    lines = [line for line in _LINE_END.split(written) if line.strip()]
    if written.endswith("\r\n") and set(_LINE_END.findall(written)) != {"\r\n"}:
        return []
    prose = separator + " " if separator in ",;" else _NO_SEPARATOR
    return [line.replace(prose, "").count(separator) == width - 1 for line in lines]


def _holds_cells(row: Row, separator: str) -> bool:
    """Tell whether a cell has a separator between two values, unlike indented code, "Dear Ann," or "$50,000"."""
    return any(re.search(rf"\S{re.escape(separator)}(?!(?<=\d,)\d{{3}}\b)\S", cell) for cell in row.cells)
