"""Hold a user's table once it is read, and read the numbers in its cells."""

import math
import re
import unicodedata
from dataclasses import dataclass, field

from evenhand.core.errors import EvenhandError
from evenhand.tables.grid import row_error

_NO_NUMBER = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_PLAIN = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?")  # 9.5, 9,5 or 1e1
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")  # 1.234,5 or 1 234 567
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")  # 1,234


@dataclass(frozen=True)
class Sheet:
    """The rows of a table, all as text. `source` names the file in messages."""

    source: str
    columns: list[str]
    """The columns that the file has, in its order. An absent optional column is not among them."""
    records: list[dict[str, str]]
    """Each row's cells by column, exactly as written; "" where a cell is empty or an optional column absent."""
    messages: list[str]
    """What was skipped or guessed, for the user to see."""
    places: list[tuple[int, int | None]] = field(repr=False)
    """Each record's row number, and its line in a text file."""
    blank_rows: list[int] = field(default_factory=list, repr=False)
    """The numbers of the table's rows that have no record, as every wanted cell is empty."""

    def error(self, index: int, cause: str) -> EvenhandError:
        """Return the error, with its file and row, for a fault in `records[index]`."""
        return row_error(self.source, *self.places[index], cause)


def parse_number(cell: str) -> float | None:
    """Return a cell's number, or None for "", "NA" and the like. Raise ValueError with the cause and the fix."""
    text = unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-")
    if text in _NO_NUMBER:
        return None
    if _AMBIGUOUS.fullmatch(text):
        raise ValueError(
            f"'{text}' could mean {text.replace(',', '')} or {text.replace(',', '.')}. Write one of those."
        )
    if _PLAIN.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
        return value
    if grouped := _GROUPED.fullmatch(text):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    raise ValueError(f"{cell.strip()[:40]!r} is not a number. Write a number, or leave the cell empty.")
