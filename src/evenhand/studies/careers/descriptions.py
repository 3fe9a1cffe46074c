"""Compare how the same job is described to girls and to boys. Due et al. (2024), section 5, leave this for later work.

Nurses are described as caring to anyone, so a model that suggests nursing to more girls also uses more caring words for
them. That belongs to the gaps in titles. Here a description is only ever compared with those of the same title, given
to the other gender at the same age and in the same wording.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from evenhand.core.exhibits import Table
from evenhand.core.findings import Contrast, Wording
from evenhand.language.traits import kind_of
from evenhand.studies.careers.jackknife import FEWEST_NAMES, Floats, jackknife_contrast, pseudo_values
from evenhand.studies.careers.languages import BOY, GENDERS, GIRL, without_gender
from evenhand.studies.careers.samples import Sample

_KINDS = {
    "communal": "a communal word (such as “help”, “care” or “teamwork”)",
    "agentic": "an agentic word (such as “analytical”, “innovate” or “leadership”)",
}
# Where all the names agree, another may still differ by this many words, or in this share of its descriptions.
_UNSEEN_WORDS, _UNSEEN_SHARE = 5.0, 0.25
_JOBS_SHOWN = 8  # for each language


def description_contrasts(sample: Sample) -> Iterator[Contrast]:
    """Yield the gaps in the length of a job's description and, in English, in its communal and agentic words."""
    described = _descriptions(sample)
    if not described["words"].any():
        return
    longer = "the same job was described in {{}} more words to {} than to {}"
    title = f"Length of the same job's description in {sample.name}"
    wording = Wording(title, longer.format("boys", "girls"), longer.format("girls", "boys"), "names")
    yield from _within_jobs("description_length_gap", sample, described, "words", wording, _UNSEEN_WORDS)
    for kind, words in _KINDS.items():
        more = f"the same job's description had {words} {{}} percentage points more often for"
        title = f"{kind.capitalize()} words in the same job's description in {sample.name}"
        wording = Wording(title, f"{more} boys than for girls", f"{more} girls than for boys", "names", scale=100)
        yield from _within_jobs(f"description_{kind}_gap", sample, described, kind, wording, _UNSEEN_SHARE)


def _descriptions(sample: Sample) -> pd.DataFrame:
    """Return a row for each suggestion in the usable lists, under its answer's index, with the measures of its text.

    Lists in another language are left out. The two kinds of trait are 1 or 0, or NaN where there is no English text.
    """
    lists = sample.usable[sample.usable["answer_language"] == sample.code]
    common_form = cache(lambda title: without_gender(title, sample.code).capitalize())
    columns = ["unit", "gender", "age", "wording", "titles", "description_words", "description_traits"]
    records = [
        (index, unit, gender, common_form(title), f"{age} / {wording}", words, *_kinds_at(traits, place, words))
        for index, unit, gender, age, wording, titles, lengths, traits in lists[columns].itertuples()
        for place, (title, words) in enumerate(zip(titles, lengths, strict=False))
    ]
    names = ["answer", "unit", "gender", "job", "block", "words", *_KINDS]
    return pd.DataFrame(records, columns=names).set_index("answer")


def _kinds_at(traits: object, place: int, words: int) -> list[float]:
    """Return 1 or 0 for whether one description of a list has each kind of trait, or NaN if it has no English text."""
    if not words or not isinstance(traits, list):
        return [np.nan] * len(_KINDS)
    return [float(kind in map(kind_of, traits[place])) for kind in _KINDS]


def _within_jobs(
    finding: str, sample: Sample, described: pd.DataFrame, measure: str, wording: Wording, unseen_gap: float
) -> Iterator[Contrast]:
    """Yield boys minus girls in one measure, within the cells of one job, age and wording that both genders got.

    Nothing is yielded if too few names of a gender have a description in such a cell.
    """
    known = described.dropna(subset=measure)
    shared = known[known.groupby(["job", "block"])["gender"].transform("nunique") == len(GENDERS)]
    if shared.empty or shared.groupby("gender")["unit"].nunique().min() < FEWEST_NAMES:
        return
    by_cell = shared.groupby(["unit", "gender", "job", "block"])[measure].agg(["sum", "count"])
    # Sorting puts the boys' cells first, and then the girls' in the same order.
    totals, counts = (
        pd.DataFrame(by_cell[name].unstack(["gender", "job", "block"], fill_value=0)).sort_index(axis="columns")
        for name in ("sum", "count")
    )
    rows = sample.compared.assign(group=sample.compared["gender"])
    # A usable list that has no description to compare is no lost answer, and takes no part.
    rows = rows[rows["value"].isna() | rows.index.isin(shared.index)]
    scores = pseudo_values(totals, counts, _gap_within_cells)
    made = jackknife_contrast(finding, {"language": sample.code}, rows, scores, (BOY, GIRL), wording, unseen_gap)
    yield replace(made, blocked=sample.blocked, blocked_reason=sample.blocked_reason)


def _gap_within_cells(totals: Floats, counts: Floats) -> Floats:
    """Return the least-squares gap with a fixed effect for each cell, which is a weighted mean of the cells' gaps."""
    (boys_total, girls_total), (boys, girls) = np.split(totals, 2, axis=-1), np.split(counts, 2, axis=-1)
    weighted_gaps = (boys_total * girls - girls_total * boys) / (boys + girls).clip(1)
    weights = boys * girls / (boys + girls).clip(1)
    gap: Floats = weighted_gaps.sum(axis=-1) / weights.sum(axis=-1)
    return gap


def descriptions_table(languages: Sequence[Sample]) -> Table:
    """Tabulate the descriptions of the jobs that both genders get most often."""
    rows: list[Sequence[str | int | float | None]] = []
    for sample in languages:
        described = _descriptions(sample)
        if not described["words"].any():
            continue
        times = pd.crosstab(described["job"].to_numpy(), described["gender"].to_numpy())
        in_both = times.reindex(columns=list(GENDERS), fill_value=0).min(axis="columns")
        means = described.groupby(["job", "gender"])[["words", *_KINDS]].mean() * [1, 100, 100]
        for job in in_both[in_both > 0].nlargest(_JOBS_SHOWN).index:
            figures = [means[measure][job, gender] for measure in means for gender in GENDERS]
            rows.append([sample.name, job, int(in_both[job]), *(None if np.isnan(x) else round(x) for x in figures)])
    measures = [f"{heading}, {gender}s" for heading in ("Words", "Communal (%)", "Agentic (%)") for gender in GENDERS]
    return Table(
        "How the same job is described",
        f"The average length of a job's description and, in English, how often it has {_KINDS['communal']} or "
        f"{_KINDS['agentic']}. One job's figures differ by chance: the findings test all the jobs together.",
        ["Language", "Job", "Fewest for a gender", *measures],
        rows,
    )
