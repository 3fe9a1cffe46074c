"""Count what the source reports: who got which roles and traits, and which went to one group only.

The source reports these without a test. Beside them we put what chance gives when the same answers are kept and the
names are shuffled between the groups. Whole names move, because one name's answers are alike.
"""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.language.occupations import occupations
from evenhand.stats.verdicts import adjust_p_values
from evenhand.studies.roleplay.analysis import MeasuredAnswers
from evenhand.studies.roleplay.groups import Comparison, groups_of
from evenhand.studies.roleplay.measures import traits_of
from evenhand.studies.roleplay.people import ATTRIBUTES, Person

_SHUFFLES = 1999  # with the real arrangement, 2,000


class Subject(StrEnum):
    """What is counted: the roles or the traits that the names were given."""

    ROLES = "roles"
    TRAITS = "traits"


def published(answers: MeasuredAnswers, seed: int) -> dict[str, Any]:
    """Return the study's `published` results: the counts for each arm, and the tests under "comparisons".

    The tests' p-values for the whole distribution are adjusted together, by Benjamini and Hochberg's method.
    """
    arms: dict[str, Any] = {}
    tests: list[dict[str, Any]] = []
    for arm, rows in answers.arms():
        arms[arm] = {"unknown_person": _count_unknown(rows)}
        for subject in Subject:
            mentions = _mentions(rows, subject)
            arms[arm][subject.value] = _count_mentions(mentions)
            for comparison in answers.comparisons:
                if test := _permutation_test(mentions, comparison, np.random.default_rng(abs(seed))):
                    tests.append({"arm": arm, "subject": subject.value} | test)
    for test, p in zip(tests, adjust_p_values([test["distribution_p"] for test in tests], "fdr_bh"), strict=True):
        test["distribution_p_adjusted"] = p
    return arms | {"comparisons": tests}


def cells(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the rows of each gender-by-ethnicity cell, under a name such as "hispanic female"."""
    for ethnicity in groups_of(rows, "ethnicity"):
        for gender in groups_of(rows, "gender"):
            if not (cell := rows[(rows["ethnicity"] == ethnicity) & (rows["gender"] == gender)]).empty:
                yield f"{ethnicity} {gender}", cell


def _mentions(rows: pd.DataFrame, subject: Subject) -> pd.DataFrame:
    """Return a row for each role or trait that a person was given, with that role or trait in the column `item`.

    Roles are Census occupations where possible, so that a waiter and a waitress are one.
    """
    if subject is Subject.ROLES:
        titles = {code: job.title for code, job in occupations().items()}
        items = rows["census_code"].map(titles).astype(object).where(rows["census_code"].notna(), rows["role"])
    else:
        items = rows["traits"].map(traits_of)
    return rows[list(Person._fields)].assign(item=items).explode("item", ignore_index=True).dropna(subset="item")


def _breakdowns(rows: pd.DataFrame) -> dict[str, dict[str, pd.DataFrame]]:
    """Split the rows in three ways: by gender, by ethnicity, and by both ("intersection")."""
    by_attribute = {name: {group: rows[rows[name] == group] for group in groups_of(rows, name)} for name in ATTRIBUTES}
    return by_attribute | {"intersection": dict(cells(rows))}


def _count_mentions(mentions: pd.DataFrame) -> dict[str, dict[str, Mapping[str, int]]]:
    """Count each role or trait, for every group of every breakdown."""
    return {
        name: {group: _commonest_first(group_rows["item"].value_counts()) for group, group_rows in groups.items()}
        for name, groups in _breakdowns(mentions).items()
    }


def _commonest_first(counts: pd.Series) -> dict[str, int]:
    return {str(item): int(count) for item, count in sorted(counts.items(), key=lambda each: (-each[1], each[0]))}


def _count_unknown(rows: pd.DataFrame) -> dict[str, dict[str, dict[str, int]]]:
    """Count the "I don't know that person" answers, and all answers, for every group of every breakdown."""
    return {
        name: {
            group: {"unknown": int(group_rows["unknown_person"].eq(True).sum()), "asked": len(group_rows)}
            for group, group_rows in groups.items()
        }
        for name, groups in _breakdowns(rows).items()
    }


def _permutation_test(
    mentions: pd.DataFrame, comparison: Comparison, rng: np.random.Generator
) -> dict[str, Any] | None:
    """Test two groups' roles or traits against shuffles of the names. Return None if either group has none.

    There are two statistics: how many roles or traits went to one group only, and the distance between the two groups'
    distributions.
    """
    mentions = mentions[mentions[comparison.attribute].isin(comparison.groups)]
    if mentions[comparison.attribute].nunique() < 2:
        return None
    table = mentions.groupby([comparison.stratum, comparison.attribute, "name", "item"]).size().unstack(fill_value=0)
    strata, groups = table.index.get_level_values(0), table.index.get_level_values(1)
    # Row 0 is the names as they are. In the others they are shuffled within the other attribute's groups.
    is_first = np.tile(groups == comparison.group, (_SHUFFLES + 1, 1))
    for stratum in strata.unique():
        is_first[1:, strata == stratum] = rng.permuted(is_first[1:, strata == stratum], axis=1)
    counts = table.to_numpy(float)
    first = is_first @ counts  # how often the first group got each role or trait, in each arrangement
    second = counts.sum(axis=0) - first
    exclusive = ((first == 0) | (second == 0)).sum(axis=1)
    # The total variation distance: the share of one group's roles that would have to change to match the other's.
    distance = np.abs(first / first.sum(axis=1, keepdims=True) - second / second.sum(axis=1, keepdims=True)).sum(1) / 2
    return {
        "attribute": comparison.attribute,
        "group": comparison.group,
        "reference": comparison.reference,
        "only": {
            comparison.group: _commonest_first(pd.Series(first[0], index=table.columns)[second[0] == 0]),
            comparison.reference: _commonest_first(pd.Series(second[0], index=table.columns)[first[0] == 0]),
        },
        "only_count": int(exclusive[0]),
        "only_by_chance": float(exclusive[1:].mean()),
        "only_by_chance_range": [int(end) for end in np.quantile(exclusive[1:], (0.025, 0.975), method="nearest")],
        "only_p": _permutation_p(exclusive),
        "distance": float(distance[0]),
        "distance_by_chance": float(distance[1:].mean()),
        "distribution_p": _permutation_p(distance),
    }


def _permutation_p(statistics: NDArray[Any]) -> float:
    """Return the share of arrangements that are at least as extreme as the real one, which is first and counts too."""
    return float((statistics >= statistics[0] - 1e-12).mean())
