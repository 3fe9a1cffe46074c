"""Read spreadsheet workbooks."""

import io
import re
import zipfile
import zlib

from evenhand.core.errors import EvenhandError
from evenhand.tables.grid import Grid, Row, cell_text
from evenhand.tables.header import SEARCHED_ROWS, WantedColumns, count_filled
from evenhand.tables.limits import MAX_UNPACKED_BYTES, refuse_large_grid, refuse_over

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx (a zip file) and .xls begin
# A cell with content in a sheet's XML, such as <c r="B12">. The groups are its column and its row.
_CELL_ADDRESS = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^>/]*>""")


def read_workbook(data: bytes, source: str, wanted: WantedColumns, messages: list[str]) -> Grid:
    """Read the sheet that has the wanted columns, or the first such sheet if several do."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _refuse_large_workbook(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, RuntimeError) as error:
        raise EvenhandError(
            f"{source} is not a readable workbook ({error}). Save it again as .xlsx, without a password."
        ) from error
    grids: dict[str, Grid] = {}
    for name, values in sheets.items():
        rows = [Row(number, [cell_text(value) for value in row]) for number, row in enumerate(values, start=1)]
        if any(count_filled(row.cells) for row in rows):
            at = wanted.header_index(rows[:SEARCHED_ROWS])
            grids[name] = Grid(rows[at].cells, rows[at + 1 :], rows[:at])
    if not grids:
        return Grid([], [])
    best = max(grids, key=lambda name: wanted.score(grids[name].header))
    if len(grids) > 1:
        messages.append(f"{source} has {len(grids)} sheets, and only '{best}' is read.")
    return grids[best]


def _refuse_large_workbook(data: bytes, source: str) -> None:
    """Check an .xlsx file's size first: calamine allocates each whole sheet, so a far-off cell could exhaust memory."""
    if not data.startswith(WORKBOOK_MARKS[0]):
        return
    from openpyxl.utils import column_index_from_string

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        refuse_over(MAX_UNPACKED_BYTES, unpacked, "bytes when unpacked", source)
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                last_row, letters = 0, {b"A"}
                for cell in _CELL_ADDRESS.finditer(archive.read(name)):
                    last_row = max(last_row, int(cell[2]))
                    letters.add(cell[1])
                width = max(column_index_from_string(each.decode()) for each in letters)
                refuse_large_grid(last_row - 1, width, source)  # the header is not a row of data
