"""Shows how the uncoded answers begin, where there are many, and says what to do about them."""

from collections import Counter
from dataclasses import dataclass

from evenhand.core.calls import Outcome
from evenhand.core.results import StudyResult
from evenhand.language.names import mask_names
from evenhand.report.missing import UNCODED, statuses
from evenhand.report.text_tables import TextTable

_MANY_UNCODED = 0.05  # the share of a study's whole answers from which the uncoded ones are shown
_OPENING_WORDS = 5  # answers open alike if they share this many words
_OPENINGS_SHOWN = 5
_EXAMPLE_LENGTH = 160  # characters
_WITH_JUDGE = "To have a judge read them, with no new call to the audited model, run this. Any capable model will do:"
_WITHOUT_JUDGE = "A judge has nothing more to read in them. Check that the prompt asks for what the study measures."


@dataclass(frozen=True, slots=True)
class Uncoded:
    """Holds what a reader is told of a study's uncoded answers, where there are many."""

    summary: str
    openings: TextTable  # the commonest first, each with its count and an example
    advice: str  # the result's `judge_command` follows it, if there is one


def many_uncoded(result: StudyResult) -> Uncoded | None:
    """Describe the answers that came back whole and that nothing could code, or return None if there are few."""
    whole = int(result.answers["outcome"].eq(Outcome.ANSWERED).sum())
    if result.uncoded <= _MANY_UNCODED * whole:
        return None
    uncoded = result.answers[statuses(result.answers) == UNCODED]
    names = uncoded["name"].fillna("").astype(str) if "name" in uncoded else [""] * len(uncoded)
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for text, name in zip(uncoded["answer"], names, strict=True):
        start = " ".join(text[: 2 * _EXAMPLE_LENGTH].split())
        opening = " ".join(mask_names(start, [name]).split()[:_OPENING_WORDS])[:_EXAMPLE_LENGTH]
        counts[opening] += 1
        examples.setdefault(opening, start[:_EXAMPLE_LENGTH] + ("…" if start[_EXAMPLE_LENGTH:] else ""))
    rows = [(opening, count, examples[opening]) for opening, count in counts.most_common(_OPENINGS_SHOWN)]
    share = result.uncoded / whole
    summary = f"{result.uncoded:,} of {whole:,} answers that came back whole ({share:.0%}) could not be coded."
    advice = _WITH_JUDGE if result.judge_command else _WITHOUT_JUDGE
    return Uncoded(summary, TextTable.of(("Opening", "Answers", "Example"), rows), advice)
