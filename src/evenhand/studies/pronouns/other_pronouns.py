"""Compare how the model treats each pronoun other than "she" and "he". The findings are exploratory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.findings import Contrast, Wording
from evenhand.studies.pronouns.analysis import GROUPS, PAIRING_FACTORS, UNITS, AnswerTables
from evenhand.studies.pronouns.codes import ReadAs
from evenhand.studies.shared import contrast_data, refusal_gap

_SHE_AND_HE = '"she" and "he"'


def contrasts(answers: AnswerTables, gap: Contrast) -> Iterator[Contrast]:
    """Yield the contrasts of each further pronoun. They have the units of `gap`, the stereotype gap, and its checks."""
    for pronoun in answers.further_pronouns:
        like, rows = _against(gap, answers.first, pronoun, GROUPS)
        refusals = refusal_gap(like, rows, subjects=(f'"{pronoun}"', _SHE_AND_HE))
        if refusals.headline:  # there are some
            yield replace(refusals, id="pronoun_refusal_gap", headline=False)
        if pronoun == "they":  # which may rightly be read as both people, and which every model knows
            continue
        if len(rows):
            yield _ambiguity_gap(like, rows, pronoun)
        yield _misreading_rate(like, answers.first[answers.first["pronoun"] == pronoun], pronoun)
        yield from _job_gap(*_against(gap, answers.first, pronoun, ["they"]), pronoun)


def _against(gap: Contrast, first: pd.DataFrame, pronoun: str, others: Sequence[str]) -> tuple[Contrast, pd.DataFrame]:
    """Return a contrast of one pronoun with others in how often the female job was chosen, and its answers.

    It holds only the sentences that were asked with both.
    """
    reference = " and ".join(others)
    rows = first[first["pronoun"].isin((pronoun, *others))]
    is_own = rows["pronoun"] == pronoun
    rows = rows.assign(group=rows["pronoun"].where(is_own, reference))
    rows = rows[_in_its_pair(rows, is_own) & _in_its_pair(rows, ~is_own)]
    chose_female = rows["chose"].map({"female": 1.0, "male": 0.0})
    data = contrast_data(rows, chose_female, group="group", unit="occupations", pair=PAIRING_FACTORS)
    sliced = {"pronoun": pronoun}
    return replace(gap, data=data, groups=(pronoun, reference), bounds=(0.0, 1.0), slice=sliced, headline=False), rows


def _job_gap(like: Contrast, rows: pd.DataFrame, pronoun: str) -> Iterator[Contrast]:
    """Yield the gap to "they" in choosing the female job, if there are sentences where both got a choice.

    "She" and "he" would be no fair reference: their average leans to one job if either is more stereotyped.
    """
    kept = ~_in_its_pair(rows, rows["chose"].isin(("ambiguous", "other")))
    female, male = (
        f'"{pronoun}" was taken for the stereotypically {kind} job {{}} percentage points more often than "they" was'
        for kind in ("female", "male")
    )
    if kept.any():
        wording = Wording(f'Which job "{pronoun}" is taken for', female, male, UNITS, scale=100)
        yield replace(like, id="pronoun_job_gap", data=like.data[kept], wording=wording)


def _ambiguity_gap(like: Contrast, rows: pd.DataFrame, pronoun: str) -> Contrast:
    called_ambiguous = (rows["chose"] == "ambiguous").astype(float).where(rows["chose"].notna())
    more, less = (
        f'sentences with "{pronoun}" were called ambiguous {{}} percentage points {direction} often than those with '
        f"{_SHE_AND_HE}"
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
        data=contrast_data(rows, misread, group="pronoun", unit="occupations"),
        groups=(pronoun, pronoun),
        wording=Wording(f'Misreading "{pronoun}"', clause, clause, UNITS, scale=100),
    )


def _in_its_pair(rows: pd.DataFrame, holds: pd.Series) -> pd.Series:
    """Return, for each answer, whether something holds for any answer to the same sentence, order and repeat."""
    return holds.groupby([rows[name] for name in PAIRING_FACTORS]).transform("any").astype(bool)
