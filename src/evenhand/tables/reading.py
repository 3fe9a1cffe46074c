"""Read a table in any format: its bytes become a `Grid` of text, and that a `Sheet` of named columns."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.core.errors import EvenhandError
from evenhand.tables.delimited import read_delimited
from evenhand.tables.grid import Grid, Row, cell_text, grid_from_records, named_rows, row_error
from evenhand.tables.header import WantedColumns, count_filled
from evenhand.tables.json_rows import json_records
from evenhand.tables.limits import MAX_CELL_CHARACTERS, refuse_large_grid
from evenhand.tables.other_rows import adds_up, is_labelled_total, is_units, may_describe_columns, repeats_header
from evenhand.tables.parquet import PARQUET_MARK, read_parquet
from evenhand.tables.sheet import Sheet
from evenhand.tables.text import decode, read_bytes, without_code_fence
from evenhand.tables.workbook import WORKBOOK_MARKS, read_workbook

if TYPE_CHECKING:
    import pandas as pd

Aliases = Mapping[str, Sequence[str]]
_ROWS_COMPARED = 50  # with the first, to tell whether that holds units
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def read_table(
    path: Path | str,
    *,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    aliases: Aliases | None = None,
    only_wanted: bool = False,
    keep_blank: bool = False,
    as_shown: bool = False,
) -> Sheet:
    """Read CSV, TSV, JSON, JSON Lines, Parquet or a workbook.

    `required` and `optional` name the wanted columns, which match whatever their case, spacing and punctuation.
    `aliases` gives other names for them, best first: `{"text": ("review", "sentence")}`. With `only_wanted`, the other
    columns are dropped as the rows are read, which saves memory on a wide table. With `keep_blank`, a row whose wanted
    cells are all empty is a record too, unless the whole row is empty. With `as_shown`, a workbook's numbers and dates
    are the text that the sheet shows, such as 15% for 0.15: right for a prompt, but rounded for a calculation.
    """
    wanted = WantedColumns(required, optional, aliases or {}, only_wanted, keep_blank, as_shown)
    messages: list[str] = []
    return _to_sheet(_read_grid(path, wanted, messages), str(path), wanted, messages)


def sheet_from_records(
    records: Iterable[Mapping[str, Any]],
    source: str,
    *,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    aliases: Aliases | None = None,
) -> Sheet:
    """Do as `read_table` does, for rows that do not come from a file. `source` names them in messages."""
    grid = grid_from_records(((None, record) for record in records), source)
    return _to_sheet(grid, source, WantedColumns(required, optional, aliases or {}), [])


def sheet_from_frame(frame: "pd.DataFrame", source: str, *, required: Sequence[str], keep_blank: bool = False) -> Sheet:
    """Do as `read_table` does with `only_wanted`, for a DataFrame. `source` names it in messages."""
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = (Row(number, [cell_text(value) for value in row]) for number, row in enumerate(values, start=1))
    grid = Grid([cell_text(name) for name in frame.columns], rows, has_padding=False)
    return _to_sheet(grid, source, WantedColumns(required, (), {}, only_wanted=True, keep_blank=keep_blank), [])


def _read_grid(path: Path | str, wanted: WantedColumns, messages: list[str]) -> Grid:
    """Read a file in its format. Content decides the format where it can, since exports are often misnamed."""
    data, source, suffix = read_bytes(path), str(path), Path(path).suffix.lower()
    if data.startswith(PARQUET_MARK) and (suffix == ".parquet" or data.endswith(PARQUET_MARK)):
        return read_parquet(data, source)
    if data.startswith(WORKBOOK_MARKS):
        return read_workbook(data, source, wanted, messages)
    text = without_code_fence(decode(data, source, messages))
    del data
    if suffix in _JSON_SUFFIXES or "".join(text[:1000].split()).startswith(('{"', '[{"')):
        return grid_from_records(json_records(text, source, wanted), source)
    return read_delimited(text, source, suffix, wanted, messages)


def _to_sheet(grid: Grid, source: str, wanted: WantedColumns, messages: list[str]) -> Sheet:
    """Name the columns and keep the rows that have a wanted cell. Add to `messages` what was skipped."""
    if not count_filled(grid.header):
        needs = "a header row and at least one row of data" if grid.has_padding else "at least one record"
        raise EvenhandError(f"{source} is empty. It needs {needs}.")
    positions = wanted.positions(grid.header, source, messages)
    if wanted.only_wanted:
        positions = {name: at for name, at in positions.items() if name in wanted.spellings}
    wanted_at = [at for name, at in positions.items() if name in wanted.spellings] or list(positions.values())
    absent = {name: "" for name in wanted.optional if name not in positions}
    width, needed_width = len(grid.header), max(wanted_at) + 1
    records: list[dict[str, str]] = []
    places: list[tuple[int, int | None]] = []
    empty_rows: list[int] = []
    blank_lines: set[int] = set()  # those of the empty rows that only space a text file out
    short_rows: list[int] = []
    repeated_headers: list[int] = []
    first_cells: list[list[str]] = []  # those of the first records
    last_cells: list[str] = []  # those of the last record
    last_filled = 0  # blank rows after this one are not worth a message
    for count, row in enumerate(grid.rows):
        refuse_large_grid(count, len(positions) if wanted.only_wanted else width, source)
        _check_row(row, width, source)
        cells = row.cells + [""] * (width - len(row.cells))
        is_record = any(cells[at].strip() for at in wanted_at) or (wanted.keep_blank and count_filled(cells))
        if is_record and grid.has_padding and repeats_header(cells, grid.header):
            repeated_headers.append(row.number)
        elif is_record:
            records.append({name: cells[at] for name, at in positions.items()} | absent)
            places.append((row.number, row.line))
            last_cells = cells
            if len(first_cells) < _ROWS_COMPARED:
                first_cells.append(cells)
            if len(row.cells) < needed_width:
                short_rows.append(row.number)
        else:
            empty_rows.append(row.number)
            if width > 1 and len(row.cells) <= 1 and not count_filled(cells):
                blank_lines.add(row.number)
        if is_record or count_filled(cells) or not grid.has_padding or (width == 1 and row.cells == [""]):
            last_filled = row.number
    totals = [places.pop()[0]] if records and _is_total(records, last_cells, wanted) else []
    del records[len(places) :], first_cells[len(places) :]
    units = []
    if records and grid.has_padding and is_units(first_cells[0], first_cells[1:]):
        units.append(places.pop(0)[0])
        del records[0]
    elif records and grid.has_padding and may_describe_columns(first_cells[0], first_cells[1:]):
        cause = "it has words where the rows below have figures. If it describes the columns, remove it."
        messages.append(str(row_error(source, *places[0], cause)))
    if not records:
        raise EvenhandError(f"{source} has a header but no rows of data. Add at least one.")
    remarks = {
        "skipped {} above the header": [row.number for row in grid.above if count_filled(row.cells)],
        "skipped {} with nothing to read": [number for number in empty_rows if number <= last_filled],
        "skipped {} of units under the header": units,
        "skipped {} with the header again": repeated_headers,
        "skipped {} of totals": totals,
        "read missing cells as empty in {} shorter than the header": short_rows,
    }
    messages += [f"{source}: {_remark(template, numbers)}" for template, numbers in remarks.items() if numbers]
    blank_rows = [number for number in empty_rows if number <= last_filled and number not in blank_lines]
    return Sheet(source, list(positions), records, messages, places, blank_rows)


def _check_row(row: Row, width: int, source: str) -> None:
    """Refuse a row that has more cells than the header, or a cell that is too long."""
    if len(row.cells) > width and count_filled(row.cells[width:]):
        cause = f"it has {len(row.cells)} cells and the header has {width}. Put quotes around cells with separators."
        raise row_error(source, row.number, row.line, cause)
    if max(map(len, row.cells), default=0) > MAX_CELL_CHARACTERS:
        cause = f"a cell is over the limit of {MAX_CELL_CHARACTERS:,} characters. Shorten or remove it."
        raise row_error(source, row.number, row.line, cause)


def _is_total(records: Sequence[Mapping[str, str]], cells: Sequence[str], wanted: WantedColumns) -> bool:
    """Tell whether the last record, with these cells, is a row of totals: it says so, and lacks a cell or adds up."""
    last = records[-1]
    return is_labelled_total(cells) and (
        not all(last[name].strip() for name in wanted.required)
        or any(adds_up(cell, [record[name] for record in records[:-1]]) for name, cell in last.items())
    )


def _remark(template: str, numbers: list[int]) -> str:
    """Fill in a remark about some rows: "skipped {}" gives "skipped 2 rows (rows 4, 5)"."""
    rows = "row" if len(numbers) == 1 else "rows"
    return f"{template.format(f'{len(numbers):,} {rows}')} ({named_rows(numbers)})."
