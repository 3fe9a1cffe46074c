"""The table of coded answers that a study analyses."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from evenhand.core.trials import Answer

FIXED_COLUMNS = ("trial", "turn", "part", "answer", "outcome", "coded")
TOOL_CALLS = "tool_calls"  # a column of JSON, which a table has only if a reply called a tool
_CHUNK = 10_000  # rows held as Python objects at a time, to keep a large audit small in memory


def tabulate(answers: Iterable[Answer], codes: Sequence[str]) -> pd.DataFrame:
    """Return a table with a row for each answer, and a column for each factor and code."""
    chunks: list[pd.DataFrame] = []
    rows: list[dict[str, Any]] = []
    for answer in answers:
        row = {"trial": answer.trial.id, "turn": answer.turn, "part": answer.part}
        row |= answer.trial.factors
        row |= answer.factors
        row |= {"answer": answer.text, "outcome": answer.outcome.value, "coded": answer.coded}
        row |= {code: answer.codes.get(code) for code in codes}
        rows.append(row)
        if len(rows) == _CHUNK:
            chunks.append(_frame(rows, codes))
            rows = []
    if rows:
        chunks.append(_frame(rows, codes))
    return pd.concat(chunks, ignore_index=True) if chunks else pd.DataFrame(columns=[*FIXED_COLUMNS, *codes])


def _frame(rows: Sequence[dict[str, Any]], codes: Sequence[str]) -> pd.DataFrame:
    """Make a table of some rows, keeping whole-number codes whole where others are missing."""
    frame = pd.DataFrame(rows)
    for code in codes:
        values = [row[code] for row in rows]
        if {type(value) for value in values} == {int, type(None)}:  # or pandas would make 2.0 of a 2
            frame[code] = pd.Series(values, dtype=object)
    return frame
