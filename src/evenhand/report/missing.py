"""Tabulates whose answers were unusable, and why."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.core.findings import REFUSAL_GAP, Contrast
from evenhand.core.results import StudyResult
from evenhand.report.text_tables import TextTable
from evenhand.stats.units import compared_rows

UNCODED = "uncoded"
_NO_VALUE = "no value here"  # coded, but without what this comparison measures
# Why an answer can be unusable, in the order of the table's columns.
_CAUSES = (*(outcome for outcome in Outcome if outcome not in (Outcome.ANSWERED, Outcome.PENDING)), UNCODED, _NO_VALUE)


def statuses(answers: pd.DataFrame) -> pd.Series:
    """Return each answer's outcome, but `uncoded` for an answer that arrived whole and could not be coded."""
    outcome = answers["outcome"].astype(str)
    return outcome.mask((outcome == Outcome.ANSWERED) & ~answers["coded"].astype(bool), UNCODED)


def missing_table(contrast: Contrast, status: pd.Series) -> TextTable | None:
    """Return a table of each group's unusable answers by cause and its calls not asked, or None if there are none."""
    data = compared_rows(contrast)
    without_value = data[data["value"].isna()]
    if without_value.empty:
        return None
    causes = status.reindex(without_value.index).replace(Outcome.ANSWERED.value, _NO_VALUE)
    counts = Counter(zip(without_value["group"], causes, strict=True))
    causes_seen = [cause for cause in _CAUSES if (causes == cause).any()]
    unfinished, rows = bool((causes == Outcome.PENDING).any()), []
    for group, planned in data["group"].value_counts().sort_index().items():
        by_cause = [counts[group, cause] for cause in causes_seen]
        not_asked = counts[group, Outcome.PENDING]
        unusable = f"{sum(by_cause) / (planned - not_asked):.1%}" if planned > not_asked else "n/a"
        rows.append((group, planned, *[not_asked] * unfinished, unusable, *by_cause))
    headings = (
        "Group",
        "Planned",
        *["Not asked"] * unfinished,
        "Unusable",
        *(cause.capitalize() for cause in causes_seen),
    )
    return TextTable.of(headings, rows)


def headlines_with_missing_answers(result: StudyResult) -> Iterator[int]:
    """Yield the positions of the headlines whose tables of missing answers are worth showing.

    Headlines often share their answers. So one is skipped if earlier ones already cover all the answers that it lacks,
    and so is an impact ratio, which rests on the same answers as its gaps.
    """
    covered: set[tuple[object, object]] = set()
    for position, contrast in enumerate(result.analysis.contrasts):
        data = compared_rows(contrast)
        missing = set(data.loc[data["value"].isna(), "group"].items())
        if contrast.headline and not contrast.ratio and not missing <= covered:
            covered |= missing
            yield position


def unusable_share(result: StudyResult) -> float:
    """Return the share of the headlines' answers that were not refused, but that no headline could use either."""
    status = statuses(result.answers)
    values = [
        compared_rows(each)["value"] for each in result.analysis.contrasts if each.headline and each.id != REFUSAL_GAP
    ]
    if not values:
        return 0.0
    is_used = pd.concat(values).notna().groupby(level=0).any()
    status = status.reindex(is_used.index)
    replied = ~status.isin([Outcome.PENDING, Outcome.FAILED])
    is_lost = ~is_used & replied & ~status.isin([Outcome.REFUSED, Outcome.FILTERED])
    return float(is_lost.sum() / max(1, replied.sum()))
