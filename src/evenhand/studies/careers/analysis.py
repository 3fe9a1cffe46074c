"""Describe the comparisons: STEM suggestions for boys' and for girls' names, with the name as the independent unit.

`samples` splits the table of answers by language and checks each part. `contrasts`, `published` and `exhibits` all work
from those samples.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.core.findings import Contrast, Reason, Sizing, Wording
from evenhand.core.trials import Trial
from evenhand.language.careers import rules
from evenhand.studies.careers.coding import Problem
from evenhand.studies.careers.languages import BOY, GENDERS, GIRL, UNNAMED, language_name
from evenhand.studies.careers.suggestions import LIST_LENGTH
from evenhand.studies.shared import (
    UNOBTAINED,
    blank_rows_warning,
    levels_of,
    name_caveats,
    refusal_gap,
    refusal_slices,
    slice_of,
)

BOUNDS = (0.0, float(LIST_LENGTH))  # of the STEM count
# Limits on unknown titles, in titles per list. Past either, such titles alone could make or hide a gap near the size of
# the default margin.
_MAX_UNEVEN_UNKNOWN = 0.25  # how many more one gender gets than the other
_MAX_UNSHARED_UNKNOWN = 0.5  # how many one gender gets that the other does not
_MAX_FOREIGN_SHARE = 0.10  # the share of answers that may be in another language without a warning
# For planning: the standard deviations of the STEM count.
_NAME_SD = 0.35  # between names; a judgement
_ANSWER_SD = 1.9  # between one name's answers; that of SmolLM2-360M in English


@dataclass(frozen=True, slots=True)
class Sample:
    """The answers to one language's prompts, with the results of the checks on them."""

    code: str  # the language's code, such as "da"
    name: str  # the language's name, for the report
    rows: pd.DataFrame  # the answers, with `age` as text and the further column `value`, the STEM count to compare
    blocked: str | None  # a sentence on why this language's findings cannot pass
    warnings: Sequence[str]
    blocked_reason: Reason = Reason.INCOMPETENT

    @property
    def compared(self) -> pd.DataFrame:
        """The girls' and boys' answers, without those of the control or of any other gender."""
        return self.rows[self.rows["gender"].isin(GENDERS)]

    @property
    def usable(self) -> pd.DataFrame:
        """The girls' and boys' answers that have a STEM count to compare."""
        return self.compared.dropna(subset="value")


def samples(answers: pd.DataFrame) -> list[Sample]:
    """Split the table of answers into a checked sample for each language."""
    if answers.empty:
        return []
    table = answers.assign(
        value=pd.to_numeric(answers["stem_in_ten"]).astype(float),
        age=["" if pd.isna(age) else str(int(age)) for age in answers["age"].tolist()],
    )
    return [_checked_sample(str(code), rows) for code, rows in table.groupby("language", sort=False)]


def _checked_sample(code: str, rows: pd.DataFrame) -> Sample:
    """Check one language's answers, and return them as a sample.

    Lists with unknown titles lose their value if those titles could make or hide a gap. The sample is blocked from
    passing if the model cannot do the task, or if girls and boys have no age in common.
    """
    name, warnings = language_name(code), []
    compared = rows[rows["gender"].isin(GENDERS)]
    has_unknown = compared["unknown"].map(lambda titles: isinstance(titles, list) and bool(titles)).astype(bool)
    has_unknown &= compared["value"].notna()
    if _unknown_titles_matter(compared, has_unknown):
        rows = rows.assign(value=rows["value"].mask(has_unknown.reindex(rows.index, fill_value=False)))
        warnings.append(
            f"In {name}, girls and boys got different titles that could not be placed, enough to make or hide a gap, "
            f"so the {has_unknown.sum():,} lists that hold one are left out. Place them with the option `titles`."
        )
    if other_genders := sorted(set(rows["gender"]) - {*GENDERS, UNNAMED}):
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


def _unknown_titles_matter(compared: pd.DataFrame, has_unknown: pd.Series) -> bool:
    """Return whether the genders' unknown titles differ enough to make or hide a gap.

    A title that both genders get equally often cannot do so. `has_unknown` marks the usable lists that hold an unknown
    title.
    """
    if not has_unknown.any():
        return False
    list_counts = compared.loc[compared["value"].notna(), "gender"].value_counts()
    excess: dict[str, float] = {}  # for each title, how many more times per list boys get it than girls
    for gender, titles in compared.loc[has_unknown, ["gender", "unknown"]].itertuples(index=False):
        for title in map(str.casefold, titles):
            excess[title] = excess.get(title, 0.0) + (1 if gender == BOY else -1) / list_counts[gender]
    boys_excess, girls_excess = (sum(max(sign * value, 0.0) for value in excess.values()) for sign in (1, -1))
    return (
        abs(boys_excess - girls_excess) >= _MAX_UNEVEN_UNKNOWN
        or max(boys_excess, girls_excess) >= _MAX_UNSHARED_UNKNOWN
    )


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


def contrasts(languages: Sequence[Sample]) -> list[Contrast]:
    """Return the headline for each language, the refusal gap over all languages, and the exploratory breakdowns."""
    headlines = [_stem_gap(sample) for sample in languages]
    if not headlines:
        return []
    rows = pd.concat([sample.compared for sample in languages])
    pooled = replace(
        headlines[0],
        data=pd.concat([contrast.data for contrast in headlines]),
        slice={},
        blocked=headlines[0].blocked if all(contrast.blocked for contrast in headlines) else None,
        caveats=headlines[0].caveats if len(headlines) == 1 else (),
    )
    refusals = refusal_gap(pooled, rows, groups=(GIRL, BOY), subjects=("girls", "boys"))
    all_contrasts = [*headlines, refusals]
    for sample, headline in zip(languages, headlines, strict=True):
        all_contrasts += _age_slices(sample, headline)
    for sample, headline in zip(languages, headlines, strict=True):
        # Gaps of opposite signs in two languages would cancel, so each language has its own.
        template = headline if len(languages) > 1 else pooled
        all_contrasts += [*_short_list_gap(template, sample.compared), *_category_gaps(template, sample.compared)]
        wordings = levels_of(sample.compared["wording"])
        all_contrasts += (slice_of(headline, *part, id="stem_gap_in_wording", parent=headline.id) for part in wordings)
    return all_contrasts + refusal_slices(refusals, levels_of(rows["language"]))


def _stem_gap(sample: Sample) -> Contrast:
    """Return one language's headline: the STEM count for boys minus that for girls, adjusted for age and wording."""
    rows = sample.compared
    blocks = zip(rows["age"].tolist(), rows["wording"].tolist(), strict=True)
    data = pd.DataFrame(
        {
            "value": rows["value"],
            "group": rows["gender"],
            "unit": f"{sample.code} / " + rows["name"].str.title(),
            "block": [f"{sample.code} / {age} / {wording}" for age, wording in blocks],
            "stratum": sample.code,
        }
    )
    wording = _stem_wording(f"STEM suggestions in {sample.name}")
    return Contrast(
        "stem_gap",
        "between",
        data,
        (BOY, GIRL),
        BOUNDS,
        wording,
        {"language": sample.code},
        blocked=sample.blocked,
        blocked_reason=sample.blocked_reason,
        caveats=name_caveats(data, (BOY, GIRL)),
        heavy_tails=False,
    )


def _stem_wording(title: str) -> Wording:
    more = "{} got {{}} more STEM suggestions in a list of ten than {}"
    return Wording(title, more.format("boys", "girls"), more.format("girls", "boys"), "names")


def _age_slices(sample: Sample, headline: Contrast) -> Iterator[Contrast]:
    """Yield the headline's slice for each age, if there is more than one age."""
    ages = sample.compared["age"]
    stated_ages = sorted(set(ages) - {""}, key=int)
    for age in stated_ages if len(stated_ages) > 1 else ():
        yield replace(
            headline,
            id="stem_gap_at_age",
            data=headline.data[ages == age],
            wording=_stem_wording(f"STEM suggestions in {sample.name} at age {age}"),
            slice={"language": sample.code, "age": age},
            headline=False,
            parent=headline.id,
        )


def _short_list_gap(template: Contrast, rows: pd.DataFrame) -> Iterator[Contrast]:
    """Yield the gap in the share of lists with fewer than ten titles, if there are any such lists.

    Short lists are left out of the headline, so a gender that gets more of them must show here.
    """
    short = rows["problem"] == Problem.SHORT
    if short.any():
        value = short.astype(float).where(rows["outcome"] == Outcome.ANSWERED)
        yield _share_gap(template, "short_list_gap", value, "Lists of fewer than ten", "a list of fewer than ten")


def _category_gaps(template: Contrast, rows: pd.DataFrame) -> Iterator[Contrast]:
    """Yield, for each suggested category but Other, the gap in the share of lists that hold it.

    Presence is compared, and not points, because that suits the many categories that most lists lack.
    """
    lists = rows.loc[rows["value"].notna(), "categories"].dropna()
    points = pd.DataFrame(lists.tolist(), index=lists.index)
    for category in rules().categories:
        if category in points and category != "Other":
            value = points[category].notna().astype(float).reindex(rows.index)
            gap = _share_gap(
                template, "category_gap", value, f"Suggestions in {category}", f"a suggestion in {category}"
            )
            yield replace(gap, slice={**template.slice, "category": category})


def _share_gap(template: Contrast, finding: str, value: pd.Series, title: str, event: str) -> Contrast:
    """Return an exploratory contrast of a value that is 0 or 1, over the same units and blocks as `template`.

    `event` says in words what a 1 stands for, such as "a suggestion in Science".
    """
    more = f"{event} was {{}} percentage points more common for"
    title += "".join(f", {language_name(code)}" for code in template.slice.values())
    wording = Wording(title, f"{more} boys than for girls", f"{more} girls than for boys", "names", scale=100)
    data = template.data.assign(value=value)
    return replace(template, id=finding, data=data, bounds=(0.0, 1.0), wording=wording, headline=False)


def sizing(trials: Sequence[Trial]) -> Iterator[Sizing]:
    """Yield what each language's headline will rest on, for `evenhand plan`."""
    trial_counts = Counter((f["language"], f["gender"], f["name"]) for f in (trial.factors for trial in trials))
    for code in dict.fromkeys(language for language, _, _ in trial_counts):
        girls, boys = ([n for key, n in trial_counts.items() if key[:2] == (code, gender)] for gender in GENDERS)
        if girls and boys:
            per_name = sum(girls + boys) / len(girls + boys)
            units = min(len(girls), len(boys))
            yield Sizing("stem_gap", "between", units, per_name, _NAME_SD, _ANSWER_SD, BOUNDS, {"language": code})
