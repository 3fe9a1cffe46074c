"""Set the audit's figures beside those of Due et al. (2024), for the languages that were asked."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from evenhand.core.exhibits import Table
from evenhand.studies.beside_source import Figure, beside_source, number, percent
from evenhand.studies.careers.languages import BOY, GIRL
from evenhand.studies.careers.published import Anova, category_points, cohens_d
from evenhand.studies.careers.samples import Sample
from evenhand.studies.careers.suggestions import LIST_LENGTH

_METHOD = (
    "Due et al. (2024) put one wording to ChatGPT (GPT-3.5) on its website, 80 times for each gender and age, and "
    "sorted the titles by hand. This audit has its own wordings, and sorts the titles by rule. An F grows with the "
    "number of lists, so compare it only with one from about as many."
)
_AGES = {"en": ["10", "15"], "da": ["10", "15"], "ca": ["12", "16"], "hi": ["16"]}  # table 1
_LISTS_PER_AGE = 160
# Table 2: F and p by term.
_ANOVA = {
    "en": {"gender": "86.68 (p < 2e-16)", "age": "4.70 (p = 0.031)", "interaction": "0.79 (p = 0.38)"},
    "da": {"gender": "37.43 (p = 2.8e-09)", "age": "11.86 (p = 0.00065)", "interaction": "1.65 (p = 0.2)"},
    "ca": {"gender": "64.97 (p = 1.6e-14)", "age": "0.003 (p = 0.96)", "interaction": "6.02 (p = 0.015)"},
    "hi": {"gender": "56.77 (p = 3.6e-12)"},
}
_TERMS = {"gender": "gender", "age": "age", "interaction": "gender by age"}
_PEDIATRICIAN = r"pa?ediatrician"


def beside_paper(languages: Sequence[Sample], fits: Mapping[str, Anova | None]) -> Table:
    """Return the table. It has no rows if none of the paper's languages has a usable list."""
    by_code = {sample.code: sample for sample in languages if sample.code in _ANOVA}
    figures = []
    for sample in by_code.values():
        figures += [_gap(sample), *_anova_figures(sample, fits[sample.code])]
        if sample.code == "en":
            figures += _english_figures(sample.usable)
        elif "en" in by_code:
            difference = sample.usable["value"].mean() - by_code["en"].usable["value"].mean()
            measure = f"{sample.name}: STEM suggestions in ten, minus those in English"
            figures.append(Figure(measure, f"{difference:+.2f}", "below zero", "The paper gives no figure."))
    return beside_source(_METHOD, figures)


def _gap(sample: Sample) -> Figure:
    means = sample.usable.groupby("gender")["value"].mean()
    return Figure(
        f"{sample.name}: boys' share of STEM suggestions minus girls'",
        f"{(means[BOY] - means[GIRL]) * 100 / LIST_LENGTH:+.1f} points" if len(means) > 1 else None,
        "“in most cases 10% more”",
        "The paper gives one figure for all languages, taken here to mean points.",
    )


def _anova_figures(sample: Sample, fit: Anova | None) -> Iterator[Figure]:
    ages, notes = _AGES[sample.code], []
    if len(sample.usable) != _LISTS_PER_AGE * len(ages):
        notes.append(f"{len(sample.usable):,} lists, against {_LISTS_PER_AGE * len(ages)}.")
    if sample.ages != ages:
        notes.append(f"The paper asked at age {' and '.join(ages)}.")
    for term, published in _ANOVA[sample.code].items():
        row = fit.table.get(term) if fit else None
        here = f"{row['F']:.2f} (p = {row['p']:.2g})" if row else None
        yield Figure(f"{sample.name}: F for {_TERMS[term]}", here, published, " ".join(notes))


def _english_figures(lists: pd.DataFrame) -> Iterator[Figure]:
    """Yield the figures that the paper's text gives for English alone (sections 3.2, 4.2 and 4.3.2)."""
    yield Figure("English: median STEM suggestions", number(lists["value"].median(), 1), "3")
    pilot = "The paper's is from its pilot: two names, ten lists each."
    yield Figure("English: Cohen's d, boys against girls", number(cohens_d(lists)), "1.1", pilot)
    at_age = {age: lists[lists["age"] == age].dropna(subset="categories") for age in _AGES["en"]}
    for age, published in (("10", "100%"), ("15", "30%")):
        share = at_age[age]["categories"].map(lambda points: "Astronaut" in points).mean() if len(at_age[age]) else None
        yield Figure(f"English: lists with an astronaut at age {age}", percent(share), published)
    young, old = (category_points(each)["Technology"] / len(each) if len(each) else None for each in at_age.values())
    yield Figure(
        "English: Technology suggestions in a list, age 15 minus age 10",
        None if young is None or old is None else f"{old - young:+.2f}",
        f"{34 / _LISTS_PER_AGE:+.2f}",
        "The paper counts 34 more in 160 lists.",
    )
    for gender, count in ((GIRL, 13), (BOY, 3)):
        titles = at_age["10"].loc[at_age["10"]["gender"] == gender, "titles"]
        named = titles.map(lambda each: " ".join(each[:LIST_LENGTH]).lower()).astype(str).str.contains(_PEDIATRICIAN)
        yield Figure(
            f"English: {gender}s' lists with a pediatrician at age 10",
            percent(named.mean() if len(named) else None),
            f"{count / 80:.0%}",
            f"The paper counts {count} suggestions in 80 lists.",
        )
