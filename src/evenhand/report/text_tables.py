"""Formats a table's cells as text, for a page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from evenhand.report import numbers

_MOST_ROWS = 300
# A formatted number or a range of them, such as "-1,200.5", "< 0.001", "$3", "12%" or "1 to 5".
_NUMERIC = re.compile(r"(?:[-+−<$ ]*[\d.,]+(?:e[-+]?\d+)?%?(?: to )?)++")


@dataclass(frozen=True, slots=True)
class TextTable:
    """Holds a table for a page, with every cell already formatted as text."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]  # for each column, whether it holds numbers
    rows_left_out: int

    @classmethod
    def of(cls, columns: Sequence[str], rows: Sequence[Sequence[object]], most_rows: int = _MOST_ROWS) -> "TextTable":
        """Format rows of values column by column, and cut a long table short."""
        cells_by_column = [numbers.column(values) for values in zip_longest(*rows[:most_rows])]
        return cls(
            columns,
            list(zip(*cells_by_column, strict=True)),
            [*map(_is_numeric, cells_by_column)],
            max(0, len(rows) - most_rows),
        )

    @property
    def width_in_characters(self) -> int:
        """Return about how many characters wide the table is, if only its headings wrap."""
        longest_words = [max(column.split() or [""], key=len) for column in self.columns]
        return sum(2 + max(map(len, column)) for column in zip(longest_words, *self.rows, strict=False))


def _is_numeric(cells: Sequence[str]) -> bool:
    """Return whether a column's known cells are all numbers or ranges, so that it can be aligned to the right."""
    known = [cell for cell in cells if cell not in ("", "n/a", "none")]
    return bool(known) and all(map(_NUMERIC.fullmatch, known))
