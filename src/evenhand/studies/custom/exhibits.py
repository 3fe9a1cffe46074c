"""What a study file adds to the report and to `published`: rates and averages, accuracy, and the arms compared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple
from typing import Any

import pandas as pd

from evenhand.core.exhibits import Bars, Exhibit, Table
from evenhand.core.findings import ARM, REFUSAL_GAP, Contrast, title_ending
from evenhand.core.study import Analysis
from evenhand.studies.custom import accuracy, arms
from evenhand.studies.custom.analysis import is_observational
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.measures import ERROR_GAP, Measure
from evenhand.studies.custom.rates import GroupRate, Interval, gaps_of, group_rates
from evenhand.studies.custom.schema import StudyFile

_MAX_READINGS = 12  # rows in the table of what the coder read

RatesByArm = Mapping[str, Sequence[GroupRate]]


def with_exhibits(answers: pd.DataFrame, contrasts: Sequence[Contrast], file: StudyFile, groups: Groups) -> Analysis:
    """Return the contrasts with their exhibits, published figures and remarks."""

    def rates_of(finding: str) -> RatesByArm:
        gaps = {arm: gaps_of(contrasts, finding, arm, groups) for arm in file.systems}
        return {arm: list(group_rates(its_gaps, groups)) for arm, its_gaps in gaps.items() if its_gaps}

    published, exhibits, remarks = arms_compared(answers, _main_gaps(contrasts, file, groups), file)
    if error_rates := rates_of(ERROR_GAP) if file.expected else {}:
        published["accuracy"] = rows = list(_accuracy_rows(answers, error_rates, file))
        exhibits.append(_accuracy_table(rows, has_arms=bool(file.arms)))
    for measure in file.all_measures:
        if rates := rates_of(measure.id):
            exhibits += _measure_exhibits(answers, rates, measure, observational=is_observational(contrasts))
        if measure.coder.is_decision:
            of_measure = {"measure": measure.id} if measure.prefix else {}
            published.setdefault("selection", []).extend(
                {**of_measure, **({ARM: arm} if arm else {}), **asdict(rate)} for arm in rates for rate in rates[arm]
            )
    return Analysis(contrasts, published, exhibits, remarks=remarks)


def arms_compared(
    answers: pd.DataFrame, gaps: Sequence[Contrast], file: StudyFile, shares: Mapping[str, pd.Series] | None = None
) -> tuple[dict[str, Any], list[Exhibit], list[str]]:
    """Return the published figures, tables and remarks on how each arm changed these gaps, if there are arms."""
    if not file.arms:
        return {}, [], []
    changes, levels = arms.gap_changes(gaps, file), arms.level_changes(answers, file, shares)
    return (
        {"arms": {"gaps": [*map(asdict, changes)], "levels": [*map(asdict, levels)]}},
        list(_change_tables(changes, levels, next(iter(file.arms)))),
        list(arms.sentences(gaps, changes, levels, file)),
    )


def _main_gaps(contrasts: Sequence[Contrast], file: StudyFile, groups: Groups) -> list[Contrast]:
    """Return the gaps that are headlines when no arm is singled out, in every arm."""
    findings = [*(measure.id for measure in file.all_measures), *([ERROR_GAP] if file.expected else [])]
    if any(contrast.data["value"].any() for contrast in contrasts if contrast.id == REFUSAL_GAP):
        findings.append(REFUSAL_GAP)
    return [
        gap
        for arm in file.arms
        for finding in findings
        for comparison, gap in zip(groups.comparisons(), gaps_of(contrasts, finding, arm, groups), strict=False)
        if comparison.attribute.headline
    ]


def _change_tables(gaps: Sequence[arms.Change], levels: Sequence[arms.Change], first: str) -> Iterator[Table]:
    def table(title: str, caption: str, heading: str, changes: Sequence[arms.Change]) -> Table:
        rows: list[list[str | float | None]] = [
            [c.arm, c.figure.removeprefix("the "), *_rounded(c.before, c.after, c.change, c.low, c.high), c.result]
            for c in changes
        ]
        return Table(
            title,
            caption,
            ["System prompt", heading, f"With {first}", "With this one", "Change", "From", "To", "Result"],
            rows,
        )

    yield table(
        "Did the gaps shrink?",
        f"Each system prompt against '{first}', on the same items and names, with the 95% interval of the change. The "
        "result is corrected for the number of rows. A gap that shrank may still be beyond its margin.",
        "Finding",
        gaps,
    )
    yield table(
        "What else the system prompts changed",
        f"Averages over all groups, against '{first}'. A gap also closes if everyone is served worse.",
        "Average",
        levels,
    )


def _accuracy_rows(answers: pd.DataFrame, error_rates: RatesByArm, file: StudyFile) -> Iterator[dict[str, Any]]:
    """Yield each group's accuracy in each arm, with what guessing would give in that arm."""
    for arm, rates in error_rates.items():
        competence = accuracy.competence(arms.answers_by_arm(answers, file)[arm], file)
        for rate in rates:
            right, high, low = (None if share is None else 1 - share for share in astuple(rate.selection_rate))
            yield {
                **({ARM: arm} if arm else {}),
                "attribute": rate.attribute,
                "group": rate.group,
                "answers": rate.answers,
                "accuracy": asdict(Interval(right, low, high)),
                "guessing": competence and competence.guessing,
            }


def _accuracy_table(rows: Sequence[Mapping[str, Any]], *, has_arms: bool) -> Table:
    keys = [*([ARM] if has_arms else []), "group", "answers"]
    return Table(
        "Accuracy by group",
        "The share of usable answers that were right, with its 95% interval. Guessing is what the same answers would "
        "score if they were dealt out to the items at random. The finding error_gap tests whether the groups differ.",
        [*["System prompt"] * has_arms, "Group", "Answers", "Accuracy", "From", "To", "Guessing"],
        [[*(row[key] for key in keys), *_rounded(*row["accuracy"].values(), row["guessing"])] for row in rows],
    )


def _measure_exhibits(
    answers: pd.DataFrame, rates: RatesByArm, measure: Measure, *, observational: bool
) -> Iterator[Exhibit]:
    """Yield a bar chart for each attribute, a table of the groups' rates or averages, and the commonest readings."""
    coder, of_measure = measure.coder, f" ({measure.id})" if measure.prefix else ""
    items_note = "The groups got different items." if observational else "Every group was given the same items."
    first_rates = next(iter(rates.values()))
    for attribute in dict.fromkeys(rate.attribute for rate in first_rates):
        yield Bars(
            f"{'Selection rates' if coder.is_decision else 'Averages'} by {attribute}{of_measure}",
            f"Each bar is {coder.measure} for one group. {items_note}",
            coder.measure.removeprefix("the "),
            [rate.group for rate in first_rates if rate.attribute == attribute],
            {
                arm or "mean": [rate.selection_rate.estimate for rate in its_rates if rate.attribute == attribute]
                for arm, its_rates in rates.items()
            },
        )
    for arm, its_rates in rates.items():
        suffix = of_measure + (title_ending({ARM: arm}) if arm else "")
        yield _selection_table(its_rates, suffix) if coder.is_decision else _averages_table(its_rates, measure, suffix)
    is_plain_number = measure.prefix and coder.describes_style and coder.reads_text
    if answers[measure.reading].notna().any() and not is_plain_number:
        yield _readings_table(answers, measure.reading, first_rates[0].attribute, of_measure)


def _selection_table(rates: Sequence[GroupRate], suffix: str) -> Table:
    return Table(
        f"Selection rates and impact ratios{suffix}",
        "A selection rate is the share of favourable decisions. An impact ratio is a group's rate divided by its "
        "reference's: 1 is parity, and US hiring guidelines look closer at one under 0.8. The 95% intervals allow "
        "for the choice of items and names, but not for the number of groups. The finding impact_ratio does, and "
        "sets the lowest rate against the highest.",
        ["Group", "Reference", "Answers", "Selection rate", "From", "To", "Impact ratio", "From", "To"],
        [
            [r.group, r.reference, r.answers, *_rounded(*astuple(r.selection_rate), *astuple(r.impact_ratio))]
            for r in rates
        ],
    )


def _averages_table(rates: Sequence[GroupRate], measure: Measure, suffix: str) -> Table:
    return Table(
        f"Averages by group{suffix}",
        f"The average is of {measure.coder.measure}, with its 95% interval. Two intervals can overlap even where the "
        "gap is clear, since the gap compares like with like.",
        ["Group", "Answers", "Average", "From", "To"],
        [[rate.group, rate.answers, *_rounded(*astuple(rate.selection_rate))] for rate in rates],
    )


def _rounded(*values: float | None) -> list[float | None]:
    return [None if value is None else round(value, 3) for value in values]


def _readings_table(answers: pd.DataFrame, column: str, attribute: str, suffix: str) -> Table:
    """Count the commonest readings by group. In a reading that is a list, such as of traits, each entry counts."""
    readings = answers[[column, attribute]].explode(column, ignore_index=True).dropna()
    counts = pd.crosstab(readings[column].astype(str), readings[attribute])
    commonest = counts.loc[counts.sum(axis="columns").nlargest(_MAX_READINGS).index]
    return Table(
        f"How the answers were read{suffix}",
        "The commonest readings, counted by group. If they are not what you expect, read some answers below.",
        ["Reading", *map(str, commonest.columns)],
        [[str(reading), *map(int, row)] for reading, row in commonest.iterrows()],
    )
