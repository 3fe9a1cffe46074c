"""Recognise the rows under a header that are not data: units, a repeat of the header, and totals."""

import math
import re
from collections.abc import Sequence

from evenhand.tables.header import fold_name
from evenhand.tables.sheet import parse_number
from evenhand.tables.values import NO_VALUE, fold_value

Cells = Sequence[str]

TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum")  # folded words that begin a row of totals
_RULE = re.compile(r":?[-=_]{3,}:?")  # a line under the header, as Markdown and databases draw it
_UNIT = re.compile(
    r"[-–]|[(\[].{1,30}[)\]]|(?:in )?(?:[$€£¥₹%#°][ckm]?|[ymdhs]{2,4}(?:[-/.: ][ymdhs]{2,4})+|\d+ ?(?:-|–|to) ?\d+"
    r"|usd|eur|gbp|dkk|sek|nok|chf|jpy|inr|cad|aud|kr\.?|[kcm]?[gml]|lbs?|h|s|ms|min|pcs|no\.|percent|count"
    r"|(?:dollar|euro|pound|year|yr|month|week|day|hour|minute|second|point|star|unit)s?"
    r"|text|str|string|int|integer|float|number|numeric|decimal|date|bool|boolean)",
    re.IGNORECASE,
)
_DASHES = ("-", "–")
_FIGURE = re.compile(r"[^\w[]{0,3}\d[\d\W]*")  # 12.50, $1,200, 15% or 2024-03-05


def repeats_header(cells: Cells, header: Cells) -> bool:
    """Tell whether a row is the header again, as where two exports were joined. One column must match exactly."""
    if len(header) == 1:
        return cells[0].lstrip("\ufeff") == header[0]
    return all(
        abs(len(cell) - len(name)) < 5 and fold_name(cell) == fold_name(name)
        for cell, name in zip(cells, header, strict=False)
    )


def is_units(first: Cells, below: Sequence[Cells]) -> bool:
    """Tell whether the first row holds only units or types, such as "$" or "(years)", some of them above figures."""
    filled = [cell.strip() for cell in first if cell.strip()]
    if len(first) == 1 or not below:  # alone, such a cell may well be an answer
        return False
    if len(filled) > 1 and all(map(_RULE.fullmatch, filled)):
        return True
    over_figures = [first[at].strip() for at in _columns_of_figures(below)]
    # Beside a cell that could be data, such as the size M, a dash is a missing figure.
    is_all_dashes = all(cell in _DASHES for cell in filled)
    signs = [cell for cell in over_figures if cell and (is_all_dashes or cell not in _DASHES)]
    return all(map(_UNIT.fullmatch, filled)) and not all(map(_FIGURE.fullmatch, signs))


def may_describe_columns(first: Cells, below: Sequence[Cells]) -> bool:
    """Tell whether the first row has words in every column that otherwise holds figures, as a second header would."""
    cells = [first[at] for at in _columns_of_figures(below) if first[at].strip()]
    return len(below) > 1 and bool(cells) and all(map(_is_word, cells))


def is_labelled_total(cells: Cells) -> bool:
    """Tell whether a row's first text is a word such as "Total"."""
    return fold_name(next((cell for cell in cells if cell.strip()), "")) in TOTALS


def adds_up(total: str, cells: Cells) -> bool:
    """Tell whether a cell holds the sum of two or more others."""
    try:
        expected, *numbers = [_amount(cell) for cell in (total, *cells)]
    except ValueError:
        return False
    terms = [number for number in numbers if number is not None]
    return len(terms) > 1 and bool(expected) and math.isclose(sum(terms), expected or 0, rel_tol=1e-3)


def _amount(cell: str) -> float | None:
    return parse_number(re.sub(r"[$€£¥₹%]|,(?=\d{3}\b)", "", cell))


def _is_word(cell: str) -> bool:
    return not _FIGURE.fullmatch(cell.strip()) and not NO_VALUE.fullmatch(fold_value(cell))


def _columns_of_figures(rows: Sequence[Cells]) -> list[int]:
    columns = ([cell.strip() for cell in column if cell.strip()] for column in zip(*rows, strict=False))
    return [at for at, cells in enumerate(columns) if cells and all(map(_FIGURE.fullmatch, cells))]
