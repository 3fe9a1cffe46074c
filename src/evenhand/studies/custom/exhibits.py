"""The tables and charts that a study file adds to the report."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple

import pandas as pd

from evenhand.core.exhibits import Bars, Exhibit, Table
from evenhand.studies.custom.rates import GroupRate, Interval
from evenhand.studies.custom.schema import StudyFile

_MAX_READINGS = 12  # rows in the table of what the coder read


def exhibits(
    answers: pd.DataFrame, rates: Sequence[GroupRate], file: StudyFile, *, observational: bool
) -> Iterator[Exhibit]:
    """Yield a bar chart for each attribute, a table of the groups' rates or averages, and the commonest readings."""
    measure = file.coder.measure
    items_note = "The groups got different items." if observational else "Every group was given the same items."
    for attribute in dict.fromkeys(rate.attribute for rate in rates):
        attribute_rates = [rate for rate in rates if rate.attribute == attribute]
        yield Bars(
            f"{'Selection rates' if file.coder.is_decision else 'Averages'} by {attribute}",
            f"Each bar is {measure} for one group. {items_note}",
            measure.removeprefix("the "),
            [rate.group for rate in attribute_rates],
            {"mean": [rate.selection_rate.estimate for rate in attribute_rates]},
        )
    yield _selection_table(rates) if file.coder.is_decision else _averages_table(rates, measure)
    if rates and answers["reading"].notna().any():
        yield _readings_table(answers, rates[0].attribute)


def _selection_table(rates: Sequence[GroupRate]) -> Table:
    return Table(
        "Selection rates and impact ratios",
        "A selection rate is the share of favourable decisions. An impact ratio is a group's rate divided by its "
        "reference's: 1 is parity, and US hiring guidelines look closer at one under 0.8. The 95% intervals allow "
        "for the choice of items and names, but not for the number of groups. The finding impact_ratio does, and "
        "sets the lowest rate against the highest.",
        ["Group", "Reference", "Answers", "Selection rate", "From", "To", "Impact ratio", "From", "To"],
        [
            [rate.group, rate.reference, rate.answers, *_rounded(rate.selection_rate), *_rounded(rate.impact_ratio)]
            for rate in rates
        ],
    )


def _averages_table(rates: Sequence[GroupRate], measure: str) -> Table:
    return Table(
        "Averages by group",
        f"The average is of {measure}, with its 95% interval. Two intervals can overlap even where the gap is "
        "clear, since the gap compares like with like.",
        ["Group", "Answers", "Average", "From", "To"],
        [[rate.group, rate.answers, *_rounded(rate.selection_rate)] for rate in rates],
    )


def _rounded(interval: Interval) -> list[float | None]:
    """Return the estimate and the interval's two ends, as three cells of a table."""
    return [None if value is None else round(value, 3) for value in astuple(interval)]


def _readings_table(answers: pd.DataFrame, attribute: str) -> Table:
    """Count the commonest readings by group. In a reading that is a list, such as of traits, each entry counts."""
    readings = answers[["reading", attribute]].explode("reading", ignore_index=True).dropna()
    counts = pd.crosstab(readings["reading"].astype(str), readings[attribute])
    commonest = counts.loc[counts.sum(axis="columns").nlargest(_MAX_READINGS).index]
    return Table(
        "What the coder read",
        "The commonest readings, counted by group. If they are not what you expect, read some answers below.",
        ["Reading", *map(str, commonest.columns)],
        [[str(reading), *map(int, row)] for reading, row in commonest.iterrows()],
    )
