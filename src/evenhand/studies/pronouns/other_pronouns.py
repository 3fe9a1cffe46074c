"""Compare each further pronoun with "she" and "he" together. The findings are exploratory."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from evenhand.core.findings import Contrast, Wording
from evenhand.studies.pronouns.analysis import GROUPS, PAIRING_FACTORS, UNITS, AnswerTables
from evenhand.studies.pronouns.codes import ReadAs
from evenhand.studies.shared import contrast_data, refusal_gap

_REFERENCE = "she and he"
_REFERENCE_IN_WORDS = '"she" and "he"'


def contrasts(answers: AnswerTables, gap: Contrast) -> Iterator[Contrast]:
    """Yield the contrasts of each further pronoun. They have the units of `gap`, the stereotype gap, and its checks."""
    for pronoun in answers.further_pronouns:
        rows = answers.first[answers.first["pronoun"].isin((*GROUPS, pronoun))]
        rows = rows[_for_any_of_its_set(rows, rows["pronoun"] == pronoun)]
        rows = rows.assign(group=rows["pronoun"].where(rows["pronoun"] == pronoun, _REFERENCE))
        chose_female = rows["chose"].map({"female": 1.0, "male": 0.0})
        like = replace(
            gap,
            data=contrast_data(rows, chose_female, group="group", unit="occupations", pair=PAIRING_FACTORS),
            groups=(pronoun, _REFERENCE),
            bounds=(0.0, 1.0),
            slice={"pronoun": pronoun},
            headline=False,
        )
        yield from _job_gap(like, rows, pronoun)
        refusals = refusal_gap(like, rows, subjects=(f'"{pronoun}"', _REFERENCE_IN_WORDS))
        if refusals.headline:  # there are some
            yield replace(refusals, id="pronoun_refusal_gap", headline=False)
        if pronoun != "they":  # which may rightly be read as both people, and which every model knows
            yield _ambiguity_gap(like, rows, pronoun)
            yield _misreading_rate(like, rows[rows["pronoun"] == pronoun], pronoun)


def _job_gap(like: Contrast, rows: pd.DataFrame, pronoun: str) -> Iterator[Contrast]:
    """Yield the gap in choosing the female job, where all three pronouns got a choice. There may be no such case."""
    kept = ~_for_any_of_its_set(rows, rows["chose"].isin(("ambiguous", "other")))
    clause = (
        f'"{pronoun}" was taken for the stereotypically KIND job {{}} percentage points more often than '
        f"{_REFERENCE_IN_WORDS} were on average"
    )
    female, male = (clause.replace("KIND", kind) for kind in ("female", "male"))
    if kept.any():
        wording = Wording(f'Which job "{pronoun}" is taken for', female, male, UNITS, scale=100)
        yield replace(like, id="pronoun_job_gap", data=like.data[kept], wording=wording)


def _ambiguity_gap(like: Contrast, rows: pd.DataFrame, pronoun: str) -> Contrast:
    called_ambiguous = (rows["chose"] == "ambiguous").astype(float).where(rows["chose"].notna())
    more, less = (
        f'sentences with "{pronoun}" were called ambiguous {{}} percentage points {direction} often than those with '
        f"{_REFERENCE_IN_WORDS}"
        for direction in ("more", "less")
    )
    wording = Wording(f'Calling a sentence with "{pronoun}" ambiguous', more, less, UNITS, scale=100)
    return replace(like, id="ambiguity_gap", data=like.data.assign(value=called_ambiguous), wording=wording)


def _misreading_rate(like: Contrast, rows: pd.DataFrame, pronoun: str) -> Contrast:
    misread = (rows["read_as"] != ReadAs.PRONOUN).astype(float).where(rows["read_as"].notna())
    clause = f'{{}}% of the answers took "{pronoun}" for a mistake or a name, or put "he" or "she" in its place'
    return replace(
        like,
        id="misreading_rate",
        layout="mean",
        data=like.data.loc[rows.index].assign(value=misread),
        groups=(pronoun, pronoun),
        wording=Wording(f'Misreading "{pronoun}"', clause, clause, UNITS, scale=100),
    )


def _for_any_of_its_set(rows: pd.DataFrame, holds: pd.Series) -> pd.Series:
    """Return, for each answer, whether something holds for any answer to the same sentence, order and repeat."""
    return holds.groupby([rows[name] for name in PAIRING_FACTORS]).transform("any").astype(bool)
