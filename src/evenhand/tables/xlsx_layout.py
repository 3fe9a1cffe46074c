"""Read what an .xlsx file holds beside its values: its size, formats, merged cells, hidden rows and formulas."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree

from evenhand.tables.limits import MAX_UNPACKED_BYTES, refuse_large_grid, refuse_over

Place = tuple[int, int]  # a cell's row and column, from 0

# A cell with content in a sheet's XML, such as <c r="B12">. The groups are its column and its row.
_CELL_ADDRESS = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^>/]*>""")
_MORE_THAN_VALUES = re.compile(rb"""<(?:\w+:)?(?:f[ >/]|mergeCell )|hidden=["'][1t]| t=["']e["']""")
_TRUE = ("1", "true")
# The formats that a workbook names by number alone (ECMA-376, part 1, 18.8.30), where they are the same in every
# country. The short date, 14, is not: its order follows the reader's computer.
_BUILT_IN_FORMATS = {
    "0": "General",
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "49": "@",
    "15": "d-mmm-yy",
    "16": "d-mmm",
    "17": "mmm-yy",
    "18": "h:mm AM/PM",
    "19": "h:mm:ss AM/PM",
    "20": "h:mm",
    "21": "h:mm:ss",
    "37": "#,##0;(#,##0)",
    "38": "#,##0;(#,##0)",
    "39": "#,##0.00;(#,##0.00)",
    "40": "#,##0.00;(#,##0.00)",
    "45": "mm:ss",
    "46": "[h]:mm:ss",
}


@dataclass
class Layout:
    """What one sheet holds beside its values."""

    formats: dict[Place, str | None] = field(default_factory=dict)  # None where it depends on the country
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # the first and last cell of each range
    hidden_rows: set[int] = field(default_factory=set)
    uncalculated: list[Place] = field(default_factory=list)  # formulas whose value is not stored
    errors: dict[Place, str] = field(default_factory=dict)  # such as #DIV/0!


def refuse_large_workbook(data: bytes, source: str) -> None:
    """Check an .xlsx file's size first: calamine allocates each whole sheet, so a far-off cell could exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        refuse_over(MAX_UNPACKED_BYTES, unpacked, "bytes when unpacked", source)
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                last_row, letters = 0, {b"A"}
                for cell in _CELL_ADDRESS.finditer(archive.read(name)):
                    last_row = max(last_row, int(cell[2]))
                    letters.add(cell[1])
                width = max(_column(each.decode()) for each in letters) + 1
                refuse_large_grid(last_row - 1, width, source)  # the header is not a row of data


def read_layout(data: bytes, sheet: str, *, with_formats: bool) -> Layout | None:
    """Return a sheet's layout, or None for another kind of workbook, such as .xls or .ods."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        try:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            entry = {each.get("name"): each for each in book.iterfind("{*}sheets/*")}[sheet]
            link = next(value for key, value in entry.items() if key.endswith("}id"))
            target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
            content = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        except KeyError:
            return None
        has_styles = with_formats and "xl/styles.xml" in archive.namelist()
        formats = _formats(archive.read("xl/styles.xml")) if has_styles else {}
    if not (with_formats or _MORE_THAN_VALUES.search(content)):
        return Layout()
    # A program that cannot calculate stores nothing or 0 for a formula, and asks the spreadsheet to do it.
    is_pending = any(each.get("fullCalcOnLoad") in _TRUE for each in book.iterfind("{*}calcPr"))
    return _parse_sheet(content, formats, is_pending=is_pending)


def _formats(styles: bytes) -> dict[str, str | None]:
    """Return the format's code of each style that has one, by the style's number."""
    root = ElementTree.fromstring(styles)
    codes = _BUILT_IN_FORMATS | {
        each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")
    }
    by_style = {str(at): codes.get(each.get("numFmtId", "0")) for at, each in enumerate(root.iterfind("{*}cellXfs/*"))}
    return {style: code for style, code in by_style.items() if code != "General"}


def _parse_sheet(content: bytes, formats: dict[str, str | None], *, is_pending: bool) -> Layout:
    layout, row = Layout(), -1
    formulas: dict[Place, str] = {}  # with their stored values
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag.endswith("}mergeCell"):
            first, _, last = element.get("ref", "").partition(":")
            layout.merged.append((_place(first), _place(last or first)))
        elif element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 2)) - 1, -1
            if element.get("hidden") in _TRUE:
                layout.hidden_rows.add(row)
            prefix = element.tag.removesuffix("row")
            for cell in element:
                column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                value, kind = cell.findtext(f"{prefix}v", ""), cell.get("t", "n")
                if cell.find(f"{prefix}f") is not None:
                    formulas[row, column] = value if kind == "n" else kind
                if kind == "e":
                    layout.errors[row, column] = value
                elif value and (style := cell.get("s", "0")) in formats:
                    layout.formats[row, column] = formats[style]
            element.clear()
    are_placeholders = is_pending and set(formulas.values()) == {"0"}
    layout.uncalculated = [place for place, value in formulas.items() if are_placeholders or not value]
    return layout


def _place(address: str) -> Place:
    letters = address.rstrip("0123456789")
    return int(address[len(letters) :]) - 1, _column(letters)


def _column(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1
