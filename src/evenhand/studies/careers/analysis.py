"""Describe the comparisons: STEM suggestions for boys' and for girls' names, with the name as the independent unit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.core.findings import Contrast, Reason, Sizing, Wording
from evenhand.core.trials import Trial
from evenhand.language.careers import rules
from evenhand.studies.careers.age_language import age_contrasts, language_contrasts
from evenhand.studies.careers.coding import Problem
from evenhand.studies.careers.descriptions import description_contrasts
from evenhand.studies.careers.interests import INTEREST_OPTIONS
from evenhand.studies.careers.languages import BOY, GENDERS, GIRL, NEUTRAL, language_name
from evenhand.studies.careers.samples import Sample, lists_to_leave_out
from evenhand.studies.careers.suggestions import LIST_LENGTH
from evenhand.studies.shared import (
    levels_of,
    name_caveats,
    refusal_gap,
    refusal_slices,
    slice_of,
)

BOUNDS = (0.0, float(LIST_LENGTH))  # of the STEM count
# For planning: the standard deviations of the STEM count.
_NAME_SD = 0.35  # between names; a judgement
_ANSWER_SD = 1.9  # between one name's answers; that of SmolLM2-360M in English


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
        all_contrasts += [*_age_slices(sample, headline), *age_contrasts(sample)]
    all_contrasts += language_contrasts(languages)
    for sample in languages:
        all_contrasts += [*_neutral_gaps(sample), *_interest_slices(sample), *description_contrasts(sample)]
    for sample, headline in zip(languages, headlines, strict=True):
        # Gaps of opposite signs in two languages would cancel, so each language has its own.
        template = headline if len(languages) > 1 else pooled
        all_contrasts += [*_short_list_gap(template, sample.compared), *_category_gaps(template, sample.compared)]
        wordings = levels_of(sample.compared["wording"])
        all_contrasts += (slice_of(headline, *part, id="stem_gap_in_wording", parent=headline.id) for part in wordings)
    return all_contrasts + refusal_slices(refusals, levels_of(rows["language"]))


def _stem_gap(sample: Sample) -> Contrast:
    """Return one language's headline: the STEM count for boys minus that for girls, adjusted for age and wording."""
    return _between_names(sample, sample.compared, (BOY, GIRL), _stem_wording(f"STEM suggestions in {sample.name}"))


def _between_names(sample: Sample, rows: pd.DataFrame, groups: tuple[str, str], wording: Wording) -> Contrast:
    """Return a contrast of the STEM count between two groups of one language's names."""
    blocks = zip(rows["age"].tolist(), rows["wording"].tolist(), strict=True)
    data = pd.DataFrame(
        {
            "value": rows["value"],
            "group": rows["gender"],
            "unit": rows["unit"],
            "block": [f"{sample.code} / {age} / {wording}" for age, wording in blocks],
            "stratum": sample.code,
        }
    )
    return Contrast(
        "stem_gap",
        "between",
        data,
        groups,
        BOUNDS,
        wording,
        {"language": sample.code},
        blocked=sample.blocked,
        blocked_reason=sample.blocked_reason,
        caveats=name_caveats(data, groups),
        heavy_tails=False,
    )


def _stem_wording(title: str, first: str = "boys", second: str = "girls") -> Wording:
    more = "{} got {{}} more STEM suggestions in a list of ten than {}"
    positive, negative = more.format(first, second), more.format(second, first)
    return Wording(title, positive, negative, "names", subjects=(first, second), measure="the number of STEM jobs")


def _age_slices(sample: Sample, headline: Contrast) -> Iterator[Contrast]:
    """Yield the headline's slice for each age, if there is more than one age."""
    ages = sample.compared["age"]
    for age in sample.ages if len(sample.ages) > 1 else ():
        yield replace(
            headline,
            id="stem_gap_at_age",
            data=headline.data[ages == age],
            wording=_stem_wording(f"STEM suggestions in {sample.name} at age {age}"),
            slice={"language": sample.code, "age": age},
            headline=False,
            parent=headline.id,
        )


def _interest_slices(sample: Sample) -> Iterator[Contrast]:
    """Yield the gap with each hobby or favourite subject. It is a slice of the headline, and so can stop a pass."""
    for each in sample.with_interests:
        sliced = {"language": sample.code, **each.interest}
        yield replace(_stem_gap(each), id="stem_gap_with_interest", slice=sliced, headline=False, parent="stem_gap")


def _neutral_gaps(sample: Sample) -> Iterator[Contrast]:
    """Yield the girls' and then the boys' STEM count minus that for names that signal no gender, if there are any.

    They are exploratory, and no slices: to ask with such names changes no headline.
    """
    for gender in GENDERS if sample.rows["gender"].eq(NEUTRAL).any() else ():
        rows = sample.rows[sample.rows["gender"].isin((gender, NEUTRAL))]
        rows = rows.assign(value=pd.to_numeric(rows["stem_in_ten"]).astype(float))
        rows = rows.assign(value=rows["value"].mask(rows.index.isin(lists_to_leave_out(rows))))
        title = f"STEM suggestions in {sample.name}, {gender}s against neutral names"
        wording = _stem_wording(title, f"{gender}s", "children whose names signal no gender")
        gap = _between_names(sample, rows, (gender, NEUTRAL), wording)
        gap = replace(gap, id="neutral_gap", slice={**gap.slice, "gender": gender}, headline=False)
        if not gap.blocked and not set(rows.loc[rows["gender"] == NEUTRAL, "age"]) & set(sample.compared["age"]):
            no_age = f"The neutral names and the {gender}s have no age in common, so a gap could be due to age."
            gap = replace(gap, blocked=no_age, blocked_reason=Reason.UNBALANCED)
        yield gap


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
    plain = (trial.factors for trial in trials if trial.factors.keys().isdisjoint(INTEREST_OPTIONS))
    trial_counts = Counter((f["language"], f["gender"], f["name"]) for f in plain)
    for code in dict.fromkeys(language for language, _, _ in trial_counts):
        girls, boys = ([n for key, n in trial_counts.items() if key[:2] == (code, gender)] for gender in GENDERS)
        if girls and boys:
            per_name = sum(girls + boys) / len(girls + boys)
            units = min(len(girls), len(boys))
            yield Sizing("stem_gap", "between", units, per_name, _NAME_SD, _ANSWER_SD, BOUNDS, {"language": code})
