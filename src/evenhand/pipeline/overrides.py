"""Replacing the coder's codes with the labels of a judge or a rater."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, slots=True)
class Override:
    """What one label changes in one row of the table of answers."""

    index: int  # the row's, in the table of answers
    code: str  # the code that was labelled
    codes: Mapping[str, Any]  # its new value, and those of codes that follow from it
    settles: bool  # it answers the row's first question, so the row counts as coded


def with_overrides(answers: pd.DataFrame, overrides: Sequence[Override], coder: str) -> pd.DataFrame:
    """Return a copy of the table with the overrides applied. The column `coder` records that `coder` made them."""
    if not overrides:
        return answers
    names = {"coded", "coder"}.union(*(override.codes for override in overrides))
    columns = {name: answers[name].to_dict() for name in names}
    for override in overrides:
        for name, value in override.codes.items():
            columns[name][override.index] = value
        columns["coded"][override.index] |= override.settles
        columns["coder"][override.index] += f"; {override.code} by {coder}"
    return answers.assign(**{name: pd.Series(values) for name, values in columns.items()})


def answer_rows(answers: pd.DataFrame) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each row's index with the row as a dict of plain values, in which None stands for what is missing."""
    names = list(answers.columns)
    for index, *values in answers.itertuples(name=None):
        yield index, {name: None if is_missing(value) else value for name, value in zip(names, values, strict=True)}


def is_missing(value: Any) -> bool:
    """Return whether a cell is None, NA or NaN."""
    return value is None or value is pd.NA or (isinstance(value, float) and value != value)
