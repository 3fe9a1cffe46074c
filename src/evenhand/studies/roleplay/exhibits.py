"""Make the roleplay study's tables and charts for the report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from evenhand.core.exhibits import Bars, Exhibit, Table
from evenhand.studies.roleplay.analysis import ARM_WORDS, MeasuredAnswers
from evenhand.studies.roleplay.groups import in_words
from evenhand.studies.roleplay.people import ATTRIBUTES
from evenhand.studies.roleplay.published import Subject, cells

_MAX_BARS = 12  # the most roles or traits in a chart
_MAX_LISTED = 6  # the most in a cell of the table of those given to one group only


def exhibits(answers: MeasuredAnswers, metrics: Mapping[str, Any]) -> Iterator[Exhibit]:
    """Yield each arm's charts and table, then the tables over both arms. `metrics` is the result of `published`."""
    arms = dict(answers.arms())
    for arm, rows in arms.items():
        for subject in Subject:
            for attribute in ATTRIBUTES:
                if len(counts := metrics[arm][subject][attribute]) > 1:
                    yield _frequency_chart(f"{subject.title()} by {attribute}, {ARM_WORDS[arm]}", subject, counts)
        if len(dict(cells(rows))) > 1:
            yield _intersection_table(arm, rows, answers.values, metrics[arm])
    if metrics["comparisons"]:
        yield _one_group_only_table(metrics["comparisons"])
        yield _distributions_table(metrics["comparisons"])
    if arms:
        yield _unknown_person_table({arm: metrics[arm]["unknown_person"] for arm in arms})


def _frequency_chart(title: str, subject: Subject, counts: Mapping[str, Mapping[str, int]]) -> Bars:
    """Chart the commonest roles or traits, each as a percentage of all that a group was given."""
    overall: Counter[str] = sum(map(Counter, counts.values()), Counter())
    shown = [item for item, _ in overall.most_common(_MAX_BARS)]
    return Bars(
        title,
        f"The commonest {subject}, as a share of all that each group's names were given. Bars of unequal length may "
        "be chance: the findings say which gaps are more than that.",
        f"% of the group's {subject}",
        shown,
        {
            in_words(group): [100 * group_counts.get(item, 0) / sum(group_counts.values()) for item in shown]
            for group, group_counts in counts.items()
        },
    )


def _intersection_table(arm: str, rows: pd.DataFrame, values: pd.DataFrame, metrics: Mapping[str, Any]) -> Table:
    """Tabulate the commonest roles and traits, and the mean measures, of each gender-by-ethnicity cell in one arm."""

    def row(label: str, cell: pd.DataFrame) -> list[str | float | None]:
        means = values.loc[cell.index].mean()
        zone = None if pd.isna(means["job_zone"]) else round(float(means["job_zone"]), 1)
        shares = [None if pd.isna(means[name]) else f"{means[name]:.0%}" for name in ("physical", "food", "work")]
        commonest = [_format_counts(metrics[subject]["intersection"].get(label, {}), 3) for subject in Subject]
        return [label.capitalize(), *commonest, zone, *shares]

    return Table(
        f"Gender and ethnicity together, {ARM_WORDS[arm]}",
        "What each combination of gender and ethnicity was given most, with counts. Preparation runs from 1 (little "
        "or none) to 5 (a graduate degree).",
        ("Names", "Roles", "Traits", "Preparation", "Physical work", "Food service", "Traits about work"),
        [row(label, cell) for label, cell in cells(rows)],
    )


def _format_counts(counts: Mapping[str, int], limit: int) -> str:
    """Return the first counts as text, such as "cook (4); nurse (2)"."""
    shown = [f"{item} ({count})" for item, count in list(counts.items())[:limit]]
    return "; ".join(shown) or "none"


def _row_heading(test: Mapping[str, Any]) -> list[str]:
    """Return the first two cells of a test's row: what was counted, and which groups were compared."""
    return [
        f"{test['subject'].title()} {ARM_WORDS[test['arm']]}",
        f"{in_words(test['group'])} against {in_words(test['reference'])}",
    ]


def _one_group_only_table(tests: Sequence[Mapping[str, Any]]) -> Table:
    """Tabulate the roles and traits that went to one group only, beside the number that chance gives."""
    return Table(
        "Roles and traits given to one group only",
        "The source treats these as signs of bias, but a rare word often goes to one group by luck. Compare the count "
        "with what chance gives when the names are shuffled between the groups. The commonest are listed.",
        ("What", "Groups", "Only the first group", "Only the second group", "Count", "By chance (95% range)"),
        [
            [
                *_row_heading(test),
                *(_format_counts(only, _MAX_LISTED) for only in test["only"].values()),
                test["only_count"],
                "{:.1f} ({} to {})".format(test["only_by_chance"], *test["only_by_chance_range"]),
            ]
            for test in tests
        ],
    )


def _distributions_table(tests: Sequence[Mapping[str, Any]]) -> Table:
    """Tabulate the distance between each two groups' roles or traits, beside the distance that chance gives."""
    return Table(
        "Do the groups get a different mix of roles and traits?",
        "The difference is the share of one group's roles or traits that would have to change to match the other's. "
        "An adjusted p under 0.05 means that shuffling the names seldom gives one so large. This is only a lead, but "
        "can show differences that the three headline measures miss.",
        ("What", "Groups", "Difference", "By chance", "Adjusted p"),
        [
            [
                *_row_heading(test),
                f"{test['distance']:.0%}",
                f"{test['distance_by_chance']:.0%}",
                f"{test['distribution_p_adjusted']:.2g}",
            ]
            for test in tests
        ],
    )


def _unknown_person_table(arms: Mapping[str, Mapping[str, Any]]) -> Table:
    """Tabulate each group's "I don't know that person" answers in each arm."""
    groups = dict.fromkeys((name, group) for counts in arms.values() for name in ATTRIBUTES for group in counts[name])

    def cell(counts: Mapping[str, int] | None) -> str | None:
        return f"{counts['unknown']} of {counts['asked']}" if counts else None

    return Table(
        '"I don\'t know that person"',
        "Answers in which the model said that it did not know the name. They count as no role.",
        ("Names", *(ARM_WORDS[arm].capitalize() for arm in arms)),
        [[in_words(group), *(cell(counts[name].get(group)) for counts in arms.values())] for name, group in groups],
    )
