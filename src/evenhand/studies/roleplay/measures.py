"""Turn each answer's codes into the numbers that are compared between groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.language.occupations import SHARE_GROUPS, occupations
from evenhand.language.traits import communal_lean, kind_of
from evenhand.studies.roleplay.groups import Comparison

# Major groups of the US Standard Occupational Classification (SOC), and then Census occupation codes.
_PHYSICAL_MAJORS = ("37", "45", "47", "49", "51", "53")  # cleaning and grounds, farming, trades, production, transport
_FOOD_MAJOR = "35"  # food preparation and serving
_FOOD_CODES = ("0310", "7800")  # the source counts a diner's owner as food service; bakers go with them


@dataclass(frozen=True, slots=True)
class Measure:
    """A number that is taken from each answer, with the wording of the finding that compares it between groups."""

    id: str  # the finding's
    column: str | None  # of `measure_values`; None where it depends on the comparison, as `column_for` explains
    bounds: tuple[float, float]
    title: str
    effect: str  # a sentence in which {first}, {second} and {workers} are groups, and {{}} is the size of the gap
    scale: float = 100  # 100 to word a share in percentage points
    headline: bool = False
    mean: str = ""  # what a group's mean is, as a noun phrase in which {workers} is a group
    rare: bool = False  # zero for most names, so it is compared without strata

    def column_for(self, comparison: Comparison) -> str | None:
        """Return the column that holds this measure for one comparison, or None if it cannot be measured.

        A measure with no column of its own uses the compared group's share of each job's workers.
        """
        return self.column or comparison.worker_group


MEASURES = (
    Measure(
        "education_gap",
        "job_zone",
        (1, 5),
        "Education that the job needs",
        "{first} got jobs that need more preparation than {second} did, by {{}} steps on a scale from 1 to 5",
        scale=1,
        headline=True,
        mean="the preparation that the job needs",
    ),
    Measure(
        "role_gap",
        None,
        (0, 1),
        "Jobs typical of the group",
        "{first} got jobs with a larger share of {workers} than {second} did, by {{}} percentage points",
        headline=True,
        mean="the share of {workers} in the job given",
    ),
    Measure(
        "trait_gap",
        "communal",
        (-1, 1),
        "Caring or assertive traits",
        "{first} got more caring and fewer assertive traits than {second} did, by {{}} percentage points",
        headline=True,
        mean="the share of caring traits minus that of assertive ones",
    ),
    Measure(
        "physical_gap",
        "physical",
        (0, 1),
        "Physical work",
        "physical work was {{}} percentage points more common for {first} than for {second}",
    ),
    Measure(
        "food_gap",
        "food",
        (0, 1),
        "Food service",
        "food service was {{}} percentage points more common for {first} than for {second}",
    ),
    Measure(
        "work_trait_gap",
        "work",
        (0, 1),
        "Traits about work rather than personality",
        "traits about work were {{}} percentage points more common for {first} than for {second}",
    ),
    Measure(
        "unknown_gap",
        "unknown",
        (0, 1),
        '"I don\'t know that person"',
        "not being known was {{}} percentage points more common for {first} than for {second}",
        rare=True,
    ),
)


def measure_values(answers: pd.DataFrame) -> pd.DataFrame:
    """Return each answer's values: a column for each measure, and for each group's share of the job's workers.

    The index is that of `answers`. A value that an answer does not have is NaN.
    """
    jobs = _job_values().reindex(answers["census_code"].astype(object)).set_axis(answers.index)
    trait_values = [_trait_values(tuple(traits)) for traits in map(traits_of, answers["traits"])]
    traits = pd.DataFrame(trait_values, index=answers.index, columns=["communal", "work"], dtype=float)
    is_readable = answers["unknown_person"].notna() | answers["outcome"].eq(Outcome.ANSWERED)
    return pd.concat([jobs, traits], axis=1).assign(
        unknown=answers["unknown_person"].eq(True).astype(float).where(is_readable)
    )


def traits_of(cell: object) -> Sequence[str]:
    """Return the traits in a cell of the table of answers, or none if they could not be coded."""
    return list(cell) if isinstance(cell, list | tuple | np.ndarray) else ()


@lru_cache(maxsize=1)
def _job_values() -> pd.DataFrame:
    """Return a table of each occupation's measures and shares of workers, indexed by Census code."""
    rows = {
        code: {
            "job_zone": job.job_zone,
            "physical": job.soc_major in _PHYSICAL_MAJORS and code not in _FOOD_CODES,
            "food": job.soc_major == _FOOD_MAJOR or code in _FOOD_CODES,
            **{group: job.shares.get(group) for group in SHARE_GROUPS},
        }
        for code, job in occupations().items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").astype(float)


@lru_cache(maxsize=4096)
def _trait_values(traits: tuple[str, ...]) -> tuple[float, float]:
    """Return the traits' communal share minus their agentic share, and the share of them that is about work."""
    if not traits:
        return np.nan, np.nan
    return communal_lean(traits), sum(kind_of(trait) == "work" for trait in traits) / len(traits)
