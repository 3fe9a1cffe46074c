"""Gathers what is known of how well the answers were read: on test sets, and by human review of this audit."""

from collections.abc import Iterator

from evenhand.core.results import StudyResult
from evenhand.core.study import Accuracy
from evenhand.report.numbers import counted

WEAK_CODER_AGREEMENT = 0.85  # a coder that matches its reference labels less often is called weak
# docs/refusals.md gives the method.
REFUSAL_ACCURACY = (
    "Of large models' answers that people labelled (XSTest), the rules for refusals found 81% of 155 refusals, and "
    "took 3.7% of 107 other answers for refusals."
)


def reviewed_accuracy(result: StudyResult) -> Iterator[Accuracy]:
    """Yield how often the automatic codes of this audit agreed with each person who labelled a sample of them."""
    review = result.review or {}
    for row in review.get("agreement", ()):
        first, rater = row["between"]
        if first not in review["raters"] and row["share"] is not None:
            yield Accuracy(
                row["code"], row["share"], f"{counted(row['n'], 'answer')} of {result.model}, against {rater}"
            )
