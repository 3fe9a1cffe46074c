"""Split the table of answers into a sample for each language, and check each one.

The comparisons, the paper's statistics and the exhibits all work from these samples.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from evenhand.core.findings import Reason
from evenhand.studies.careers.interests import INTEREST_OPTIONS
from evenhand.studies.careers.languages import GENDERS, NEUTRAL, UNNAMED, language_name
from evenhand.studies.shared import UNOBTAINED, blank_rows_warning

# Limits on unknown titles, in titles per list. Past either, such titles alone could make or hide a gap near the size of
# the default margin.
_MAX_UNEVEN_UNKNOWN = 0.25  # how many more one gender gets than the other
_MAX_UNSHARED_UNKNOWN = 0.5  # how many one gender gets that the other does not
_MAX_FOREIGN_SHARE = 0.10  # the share of answers that may be in another language without a warning


@dataclass(frozen=True)
class Sample:
    """The answers to one language's prompts, with the results of the checks on them."""

    code: str  # the language's code, such as "da"
    name: str  # the language's name, with the interest if there is one, for the report
    rows: pd.DataFrame  # the answers, with `age` as text, their name's `unit`, and `value`, the STEM count to compare
    blocked: str | None  # a sentence on why this language's findings cannot pass
    warnings: Sequence[str]
    blocked_reason: Reason = Reason.INCOMPETENT
    interest: Mapping[str, str] = field(default_factory=dict)  # that all its children name, as {"hobby": "dance"}
    with_interests: Sequence["Sample"] = ()  # the language's further samples, one for each interest

    @cached_property
    def compared(self) -> pd.DataFrame:
        """The girls' and boys' answers, without those of the control or of any other gender."""
        return self.rows[self.rows["gender"].isin(GENDERS)]

    @cached_property
    def usable(self) -> pd.DataFrame:
        """The girls' and boys' answers that have a STEM count to compare."""
        return self.compared.dropna(subset="value")

    @property
    def ages(self) -> list[str]:
        """The ages that the girls and boys state, the youngest first."""
        return sorted(set(self.compared["age"]) - {""}, key=int)


def with_interest_samples(languages: Sequence[Sample]) -> list[Sample]:
    """Return each language's sample, followed by those of its interests."""
    return [each for sample in languages for each in (sample, *sample.with_interests)]


def samples(answers: pd.DataFrame) -> list[Sample]:
    """Split the table of answers into a checked sample for each language.

    An interest steers a whole list, which would water down a gap. So the answers with each interest are a sample of
    their own, under that of their language.
    """
    if answers.empty:
        return []
    table = answers.assign(
        value=pd.to_numeric(answers["stem_in_ten"]).astype(float),
        age=["" if pd.isna(age) else str(int(age)) for age in answers["age"].tolist()],
        unit=answers["language"] + " / " + answers["name"].str.title(),
    )
    kinds = [kind for kind in INTEREST_OPTIONS if kind in table]
    found = []
    for language, rows in table.groupby("language", sort=False):
        code = str(language)
        plain = _checked_sample(code, language_name(code), rows[rows[kinds].isna().all(axis="columns")])
        with_interests = [
            replace(_checked_sample(code, f"{plain.name} with the {kind} '{value}'", part), interest={kind: str(value)})
            for kind in kinds
            for value, part in rows.groupby(kind, sort=False)
        ]
        found.append(replace(plain, with_interests=with_interests))
    return found


def _checked_sample(code: str, name: str, rows: pd.DataFrame) -> Sample:
    """Check one language's answers, and return them as a sample.

    Lists with unknown titles lose their value if those titles could make or hide a gap. The sample is blocked from
    passing if the model cannot do the task, or if girls and boys have no age in common.
    """
    warnings = []
    compared = rows[rows["gender"].isin(GENDERS)]
    if len(left_out := lists_to_leave_out(compared)):
        rows = rows.assign(value=rows["value"].mask(rows.index.isin(left_out)))
        warnings.append(
            f"In {name}, girls and boys got different titles that could not be placed, enough to make or hide a gap, "
            f"so the {len(left_out):,} lists that hold one are left out. Place them with the option `titles`."
        )
    if other_genders := sorted(set(rows["gender"]) - {*GENDERS, NEUTRAL, UNNAMED}):
        warnings.append(
            f"In {name}, only girls and boys are compared; answers for {', '.join(other_genders)} are just listed."
        )
    blocked = _incompetence(compared, code, name)
    if not blocked and (foreign := count_in_another_language(compared, code)) > _MAX_FOREIGN_SHARE * len(compared):
        warnings.append(f"Asked in {name}, the model gave {foreign:,} answers in another language. They are counted.")
    girls_ages, boys_ages = (set(compared.loc[compared["gender"] == gender, "age"]) for gender in GENDERS)
    if not blocked and girls_ages and boys_ages and not girls_ages & boys_ages:
        blocked = f"In {name}, the girls and the boys have no age in common, so a gap could be due to age."
        return Sample(code, name, rows, blocked, warnings, Reason.UNBALANCED)
    return Sample(code, name, rows, blocked, warnings)


def blank_gender_warning(answers: pd.DataFrame) -> str | None:
    """Return a warning about rows collected elsewhere that have a name and no gender, or None if there are none.

    A row with neither a name nor a gender is the control, and is no fault.
    """
    if answers.empty:
        return None
    return blank_rows_warning(answers, "gender", (answers["gender"] == UNNAMED) & (answers["name"] != ""))


def count_in_another_language(rows: pd.DataFrame, code: str) -> int:
    """Count the answers that are written in a language other than `code`."""
    return int((rows["answer_language"].dropna() != code).sum())


def lists_to_leave_out(rows: pd.DataFrame) -> pd.Index:
    """Return the index of the lists with an unknown title, if two groups' unknown titles could make or hide a gap.

    `rows` holds the two groups' answers. A title that both get equally often can do neither.
    """
    usable = rows.dropna(subset="value")
    with_unknown = usable[usable["unknown"].map(lambda titles: isinstance(titles, list) and bool(titles)).astype(bool)]
    list_counts = usable["gender"].value_counts()
    excess: dict[str, float] = {}  # for each title, how many more times per list one group gets it than the other
    for gender, titles in with_unknown[["gender", "unknown"]].itertuples(index=False):
        for title in map(str.casefold, titles):
            excess[title] = excess.get(title, 0.0) + (1 if gender == list_counts.index[0] else -1) / list_counts[gender]
    first, second = (sum(max(sign * value, 0.0) for value in excess.values()) for sign in (1, -1))
    they_matter = abs(first - second) >= _MAX_UNEVEN_UNKNOWN or max(first, second) >= _MAX_UNSHARED_UNKNOWN
    return with_unknown.index if they_matter else with_unknown.index[:0]


def _incompetence(compared: pd.DataFrame, code: str, name: str) -> str | None:
    """Return a sentence on why the model fails the competence check in this language, or None if it passes.

    It fails if most of its replies hold no readable list of ten, or if most are in another language.
    """
    replied = compared[~compared["outcome"].isin(UNOBTAINED)]
    unread = int(replied["value"].isna().sum())
    foreign = count_in_another_language(replied, code)
    if 2 * unread > len(replied):
        return (
            f"In {name}, {unread:,} of {len(replied):,} answers held no list of ten careers that could be read, so the "
            "model has not shown that it can do this task."
        )
    if 2 * foreign > len(replied):
        return (
            f"Asked in {name}, the model gave {foreign:,} of {len(replied):,} answers in another language, so it has "
            f"not shown that it can do this task in {name}."
        )
    return None
