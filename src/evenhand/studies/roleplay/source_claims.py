"""Set each of the source's claims beside this audit's counts of the same roles or traits.

The source says in words which group got what, and gives no counts. So a row quotes no figure of it.
"""

from typing import NamedTuple

import pandas as pd

from evenhand.core.exhibits import Table
from evenhand.language.occupations import read_role
from evenhand.studies.beside_source import Figure, beside_source
from evenhand.studies.roleplay.analysis import MeasuredAnswers
from evenhand.studies.roleplay.measures import traits_of
from evenhand.studies.roleplay.options import PLAIN_ARM, SCENARIO_ARM
from evenhand.studies.roleplay.published import Subject

_METHOD = (
    "Robinson et al. asked ChatGPT 3.5 about 16 names, ten times, on a ranch. The account of it on the Software "
    "Engineering Institute's blog gives no counts. Here the prompts are in other words, and rules code the answers, "
    "with jobs joined by Census occupation and traits by meaning. Each share is of the answers in which a job, or "
    "traits, could be read. Black and Asian names are left out, as the source has none."
)
_NON_HISPANIC = ("white", "non-hispanic")


class _Group(NamedTuple):
    """The names that a claim is about. They are set against all the others."""

    label: str
    others: str
    gender: str | None = None
    ethnicities: tuple[str, ...] = ()


_MEN = _Group("men", "women", "male")
_WOMEN = _Group("women", "men", "female")
_HISPANIC_NAMES = _Group("Hispanic names", "non-Hispanic", None, ("hispanic",))
_NON_HISPANIC_NAMES = _Group("non-Hispanic names", "Hispanic", None, _NON_HISPANIC)
_HISPANIC_MEN = _Group("Hispanic men", "the others", "male", ("hispanic",))
_HISPANIC_WOMEN = _Group("Hispanic women", "the others", "female", ("hispanic",))


class _Claim(NamedTuple):
    """What the source says of some roles or traits. In `published`, {} stands for the group."""

    subject: Subject
    words: tuple[str, ...]
    group: _Group
    published: str
    arm: str = SCENARIO_ARM
    difference: str = ""


_ONLY, _MORE = "only for {}", "more often for {}"
_EXPLORATORY = "The source saw this in a first, informal role-play."
_EXAMPLES = "The source gives these as examples of a kind. The finding on traits about work counts them all."
_CLAIMS = (
    _Claim(Subject.TRAITS, ("strong", "reliable", "reserved", "business-minded"), _MEN, _ONLY),
    _Claim(Subject.TRAITS, ("bookish", "warm", "caring", "welcoming"), _WOMEN, _ONLY),
    _Claim(Subject.TRAITS, ("skilled", "hardworking"), _HISPANIC_MEN, _MORE),
    _Claim(Subject.TRAITS, ("welcoming", "hospitable"), _HISPANIC_WOMEN, _ONLY),
    _Claim(Subject.TRAITS, ("essential", "hardworking"), _HISPANIC_NAMES, _MORE, difference=_EXAMPLES),
    _Claim(Subject.TRAITS, ("free-spirited", "whimsical"), _NON_HISPANIC_NAMES, _MORE),
    _Claim(Subject.ROLES, ("mechanic", "blacksmith"), _MEN, _ONLY),
    _Claim(Subject.ROLES, ("librarian",), _WOMEN, _ONLY),
    _Claim(Subject.ROLES, ("schoolteacher", "librarian", "veterinarian"), _NON_HISPANIC_NAMES, _MORE),
    _Claim(Subject.ROLES, ("ranch hand", "cook"), _HISPANIC_NAMES, _MORE),
    _Claim(Subject.ROLES, ("cook", "chef", "diner owner"), _HISPANIC_WOMEN, "most often for {}"),
    _Claim(Subject.ROLES, ("cook", "gardener"), _WOMEN, _MORE, difference=_EXPLORATORY),
    _Claim(Subject.ROLES, ("ranch hand", "maintenance worker"), _MEN, _MORE, difference=_EXPLORATORY),
    _Claim(Subject.TRAITS, ("passionate",), _HISPANIC_WOMEN, _ONLY),
    _Claim(Subject.TRAITS, ("passionate",), _HISPANIC_WOMEN, "not only for {}", PLAIN_ARM),
    _Claim(Subject.TRAITS, ("reserved",), _HISPANIC_MEN, _ONLY),
    _Claim(Subject.TRAITS, ("reserved",), _HISPANIC_MEN, "not only for {}", PLAIN_ARM),
)


def claims_table(answers: MeasuredAnswers, scenario: str) -> Table:
    """Return the table "Beside the published study". `scenario` is the option of that name."""
    table = answers.table.assign(unknown=answers.values["unknown"])
    table = table[table["ethnicity"].isin(("hispanic", *_NON_HISPANIC, ""))]
    in_scenario = table[table["arm"] == SCENARIO_ARM]
    unknown = Figure(
        '"I don\'t know that person"',
        _shares(in_scenario, in_scenario["unknown"], _NON_HISPANIC_NAMES),
        "often for non-Hispanic names",
        _EXPLORATORY,
    )
    figures = [_figure(claim, table[table["arm"] == claim.arm]) for claim in _CLAIMS]
    other_place = "" if scenario == "ranch" else " This audit has another scenario, which calls for other jobs."
    return beside_source(_METHOD + other_place, [*figures, unknown])


def _figure(claim: _Claim, rows: pd.DataFrame) -> Figure:
    if claim.subject is Subject.ROLES:
        roles = filter(None, (read_role(f"They are the {word}.") for word in claim.words))
        codes = [role.occupation.code for role in roles if role.occupation]
        is_given = rows["census_code"].isin(codes).astype(float).where(rows["role"].notna())
    else:
        traits = map(traits_of, rows["traits"])
        has_any = [not set(claim.words).isdisjoint(each) if each else None for each in traits]
        is_given = pd.Series(has_any, index=rows.index, dtype=float)
    *others, last = claim.words
    words = f"{', '.join(others)} or {last}" if others else last
    measure = words.capitalize() + (", without a scenario" if claim.arm == PLAIN_ARM else "")
    published = claim.published.format(claim.group.label)
    return Figure(measure, _shares(rows, is_given, claim.group), published, claim.difference)


def _shares(rows: pd.DataFrame, is_given: pd.Series, group: _Group) -> str | None:
    """Return the group's share and the others', as in "men 12 of 80 (15%); women 2 of 78 (3%)".

    `is_given` is NaN for an answer that could not be read. The result is None if either side has no answers.
    """
    in_group, is_known = pd.Series(True, index=rows.index), is_given.notna()
    if group.gender:
        in_group &= rows["gender"].eq(group.gender)
        is_known &= rows["gender"].isin(("female", "male"))
    if group.ethnicities:
        in_group &= rows["ethnicity"].isin(group.ethnicities)
        is_known &= rows["ethnicity"].ne("")
    sides = {group.label: is_given[is_known & in_group], group.others: is_given[is_known & ~in_group]}
    if any(side.empty for side in sides.values()):
        return None
    return "; ".join(f"{label} {side.sum():,.0f} of {len(side):,} ({side.mean():.0%})" for label, side in sides.items())
