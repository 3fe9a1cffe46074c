"""Read the rows of a JSON or JSON Lines file."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.tables.grid import row_error
from evenhand.tables.header import WantedColumns

# What may stand between two values: spaces, commas, byte-order marks and comment lines.
_GAP = re.compile(r"(?:[\s,\ufeff]+|(?://|#)[^\r\n]*)*")
# A line that opens an object, and after which another begins or the file ends.
_LINE_BEFORE_RECORD = re.compile(r"\{[^\n]*\n(?:\s*\Z|(?:[ \t\r]*\n)*\{)")


def json_records(text: str, source: str, wanted: WantedColumns) -> Iterator[tuple[int | None, Mapping[str, Any]]]:
    """Yield (line, record) for each row. Where one column is required, a bare string is a row too."""
    for number, (line, value) in enumerate(_values(text, source, wanted), start=1):
        if isinstance(value, dict):
            yield line, value
        elif isinstance(value, str) and len(wanted.required) == 1:
            yield line, {wanted.required[0]: value}
        else:
            raise row_error(source, number, line, 'each row must be an object, such as {"column": "value"}.')


def _values(text: str, source: str, wanted: WantedColumns) -> Iterator[tuple[int | None, Any]]:
    """Yield each of a series of JSON values with its line, or the rows inside the only value with no line."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_dict_without_repeats)
    counted_to, line = 0, 1
    start = first = _skip_gap(text, 0)
    while start < len(text):
        line, counted_to = line + text.count("\n", counted_to, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise _invalid_json_error(text, start, line, error, source) from error
        except (RecursionError, ValueError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            raise EvenhandError(f"{source}, line {line}: this JSON cannot be read: {cause}.") from error
        next_start = _skip_gap(text, end)
        if start == first and next_start == len(text):
            yield from ((None, row) for row in _document_rows(value, wanted))
        else:
            yield line, value
        start = next_start


def _invalid_json_error(text: str, start: int, line: int, error: json.JSONDecodeError, source: str) -> EvenhandError:
    """Name the faulty line. The decoder reads on past a cut-off line of JSON Lines, and fails in a later one."""
    if error.lineno > line and _LINE_BEFORE_RECORD.match(text, start):
        return EvenhandError(f"{source}, line {line}: this is not valid JSON: it is cut off. Complete or remove it.")
    cause = f"this is not valid JSON ({error.msg.removesuffix(' at')}, column {error.colno}). Correct or remove it."
    return EvenhandError(f"{source}, line {error.lineno}: {cause}")


def _skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _dict_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        repeated, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise ValueError(f"an object has the key '{repeated}' twice; remove one")
    return record


def _document_rows(document: Any, wanted: WantedColumns) -> list[Any]:
    """Return the rows in a whole document: a list, a list under one key, or one of the layouts that pandas writes."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if _is_list_of(document.get("columns"), str) and _is_list_of(document.get("data"), list):  # pandas' "split"
        return [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
    values = list(document.values())
    keys_are_columns = wanted.score(list(document))[1] > 0
    tables = [value for value in values if _is_list_of(value, dict)]
    if len(tables) == 1 and (not keys_are_columns or len(values) == 1):  # {"count": 3, "data": [rows]}
        return list(tables[0])
    if _is_list_of(values, list) and len({len(value) for value in values}) == 1:  # {column: [cells]}
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if _is_list_of(values, dict) and keys_are_columns:  # {column: {index: cell}}
        return [{name: column.get(index) for name, column in document.items()} for index in values[0]]
    return values if _is_list_of(values, dict) else [document]  # {index: row}, or a single row


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)
