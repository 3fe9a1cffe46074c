"""Hold rows of text, which every format is read into before its columns are named."""

import datetime
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from evenhand.core.errors import EvenhandError
from evenhand.core.json_values import without_surrogates
from evenhand.tables.limits import MAX_UNPACKED_BYTES, refuse_large_grid, refuse_over

_MOST_ROWS_NAMED = 5


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]
    line: int | None = None  # where the row starts in a text file


class Grid(NamedTuple):
    header: list[str]
    rows: Iterable[Row]  # may be read only once, and may raise as it is read
    above: Sequence[Row] = ()  # the rows before the header, such as a title
    has_padding: bool = True  # as in a spreadsheet, some rows may be no part of the table: empty ones at its end, units


def row_error(source: str, number: int, line: int | None, cause: str) -> EvenhandError:
    """Return an error that names the row, and its line too where that differs."""
    place = f"row {number}" if line in (None, number) else f"row {number} (line {line})"
    return EvenhandError(f"{source}, {place}: {cause}")


def named_rows(numbers: Sequence[int]) -> str:
    """Name the first few of some rows, as in "row 4" or "rows 4, 5"."""
    shown = ", ".join(map(str, numbers[:_MOST_ROWS_NAMED])) + (", ..." if numbers[_MOST_ROWS_NAMED:] else "")
    return f"{'row' if len(numbers) == 1 else 'rows'} {shown}"


def cell_text(value: Any) -> str:
    """Return a typed value as a person would have typed it into a CSV file."""
    match value:
        case str():
            return without_surrogates(value)
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case bytes():
            return value.decode("utf-8", errors="replace")
        case bool() | list() | tuple() | dict():
            return cell_text(json.dumps(value, ensure_ascii=False, default=cell_text))
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(value)


def grid_from_records(records: Iterable[tuple[int | None, Mapping[str, Any]]], source: str) -> Grid:
    """Build a grid from (line, record) pairs. The header is every key that any record has."""
    positions: dict[str, int] = {}
    rows: list[Row] = []
    characters = 0
    for number, (line, record) in enumerate(records, start=1):
        for key in record:
            positions.setdefault(key, len(positions))
        refuse_large_grid(number, len(positions), source)
        rows.append(Row(number, [cell_text(record.get(key)) for key in positions], line))
        characters += sum(map(len, rows[-1].cells))  # a packed format can repeat one long text at no cost
        refuse_over(MAX_UNPACKED_BYTES, characters, "bytes when unpacked", source)
    for row in rows:
        row.cells.extend([""] * (len(positions) - len(row.cells)))
    return Grid([cell_text(key) for key in positions], rows, has_padding=False)
