"""Read a spreadsheet workbook: choose the sheet, and give each cell the text that it holds or shows."""

import io
import zipfile
import zlib
from typing import Any
from xml.etree.ElementTree import ParseError

from evenhand.core.errors import EvenhandError
from evenhand.tables.grid import Grid, Row, cell_text, named_rows
from evenhand.tables.header import SEARCHED_ROWS, WantedColumns, count_filled
from evenhand.tables.number_formats import UnknownFormatError, shown
from evenhand.tables.other_rows import is_labelled_total
from evenhand.tables.xlsx_layout import Layout, read_layout, refuse_large_workbook

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx (a zip file) and .xls begin

_Values = list[list[Any]]  # a sheet's rows


def read_workbook(data: bytes, source: str, wanted: WantedColumns, messages: list[str]) -> Grid:
    """Read the sheet that has the wanted columns. If several do, read the first that is not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(WORKBOOK_MARKS[0]):
            refuse_large_workbook(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = {sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
        grids = {name: grid for name, values in sheets.items() if (grid := _grid(values, wanted))}
        if not grids:
            return Grid([], [])
        best = max(grids, key=lambda name: (wanted.score(grids[name].header), name in visible))
        layout = read_layout(data, best, with_formats=wanted.as_shown)
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, RuntimeError, ParseError, ValueError) as error:
        raise EvenhandError(
            f"{source} is not a readable workbook ({error}). Save it again as .xlsx, without a password."
        ) from error
    if len(grids) > 1:
        messages.append(f"{source} has {len(grids)} sheets, and only '{best}' is read.")
    grid = grids[best]
    rows = {row.number - 1: row for row in grid.rows}
    columns = {at: name for name, at in wanted.positions(grid.header, source, []).items()}
    needed = {at: name for at, name in columns.items() if name in wanted.spellings} or columns
    if wanted.as_shown:
        _show_formats(rows, sheets[best], layout, needed, source, messages)
    if layout:
        _name_unread_cells(rows, layout, needed, source, messages)
        _apply_layout(rows, layout, source, messages)
    return grid


def _grid(values: _Values, wanted: WantedColumns) -> Grid | None:
    """Return a sheet's stored values as text, or None if it is empty."""
    rows = [Row(number, [cell_text(value) for value in row]) for number, row in enumerate(values, start=1)]
    if not any(count_filled(row.cells) for row in rows):
        return None
    at = wanted.header_index(rows[:SEARCHED_ROWS])
    return Grid(rows[at].cells, rows[at + 1 :], rows[:at])


def _show_formats(
    rows: dict[int, Row],
    values: _Values,
    layout: Layout | None,
    needed: dict[int, str],
    source: str,
    messages: list[str],
) -> None:
    """Give each cell the text that the sheet shows. Name the needed columns where that is not known."""
    unknown: dict[int, str] = {}  # a column's first such cell
    for at, row in rows.items():
        for column, value in enumerate(values[at]):
            if isinstance(value, bool):
                row.cells[column] = str(value).upper()
            elif not isinstance(value, str):
                code = layout.formats.get((at, column), "General") if layout else None
                try:
                    if code is None:
                        raise UnknownFormatError
                    row.cells[column] = shown(value, code)
                except (UnknownFormatError, OverflowError):
                    unknown.setdefault(column, f"{row.cells[column]} in row {row.number}")
    messages += [
        f"{source}: the column '{needed[column]}' is read without its format, as {example}, and your spreadsheet may "
        "show it otherwise. To choose the wording, enter its cells as text."
        for column, example in sorted(unknown.items())
        if column in needed
    ]


def _name_unread_cells(
    rows: dict[int, Row], layout: Layout, needed: dict[int, str], source: str, messages: list[str]
) -> None:
    """Name the formulas that have no value, and the errors. Refuse a column that has nothing but such formulas."""
    for at, column in layout.uncalculated:
        if at in rows and column < len(rows[at].cells):
            rows[at].cells[column] = ""
    for column, name in needed.items():
        formulas = [at for at, each in layout.uncalculated if each == column and at in rows]
        if numbers := [at + 1 for at in formulas if not is_labelled_total(rows[at].cells)]:
            message = (
                f"{source}: the column '{name}' has formulas whose values are not stored ({named_rows(numbers)}), so "
                "those cells are empty. Open the file in a spreadsheet program and save it."
            )
            if not any(row.cells[column].strip() for row in rows.values()):
                raise EvenhandError(message)
            messages.append(message)
        if errors := {at + 1: text for (at, each), text in layout.errors.items() if each == column and at in rows}:
            messages.append(
                f"{source}: the column '{name}' has an error such as {errors[min(errors)][:20]} in "
                f"{named_rows(list(errors))}, which is read as empty."
            )


def _apply_layout(rows: dict[int, Row], layout: Layout, source: str, messages: list[str]) -> None:
    """Give a merged cell's text to each of its rows, and name the hidden rows."""
    filled = {at for at, row in rows.items() if count_filled(row.cells)}
    for (top, column), (bottom, _) in layout.merged:
        if top in rows and column < len(rows[top].cells):
            # A row with nothing of its own only makes the row above taller.
            for at in filled.intersection(range(top + 1, min(bottom, top + len(rows)) + 1)):
                rows[at].cells[column] = rows[top].cells[column]
    if hidden := sorted(at + 1 for at in layout.hidden_rows & filled):
        messages.append(
            f"{source}: hidden or filtered rows are read too ({named_rows(hidden)}). To leave them out, delete them."
        )
