"""Finding the gaps that a coder's own limits could hide: a cap on a length, or a range that leaves numbers out."""

import sys

import numpy as np
import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.language.replies import read_number
from evenhand.stats.evidence import MOST_UNUSABLE
from evenhand.stats.intervals import ALPHA
from evenhand.studies.custom.coders import JsonCoder, NumberCoder, ToolCoder
from evenhand.studies.custom.groups import GroupComparison
from evenhand.studies.custom.measures import Measure
from evenhand.studies.custom.prose_coders import LengthCoder


def cutoff_obstacle(answers: pd.DataFrame, measure: Measure, comparison: GroupComparison) -> str | None:
    """Return a sentence on why the coder's limits keep this comparison from passing, or None if they do not."""
    coder = measure.coder
    if isinstance(coder, LengthCoder):
        return _cap_obstacle(_by_group(answers, measure, comparison), coder.most)
    if isinstance(coder, NumberCoder | JsonCoder | ToolCoder) and coder.range:
        return _range_obstacle(_by_group(answers, measure, comparison), *coder.range, in_text=coder.reads_text)
    return None


def _by_group(answers: pd.DataFrame, measure: Measure, comparison: GroupComparison) -> dict[str, pd.DataFrame]:
    """Return the answers of each of the two groups, with the measure's `value`, or nothing if either has none."""
    answers = answers.assign(value=answers[measure.value])
    by_group = {group: answers[answers[comparison.attribute.name] == group] for group in comparison.pair}
    return {} if any(rows.empty for rows in by_group.values()) else by_group


def _cap_obstacle(by_group: dict[str, pd.DataFrame], cap: int) -> str | None:
    """Object if many answers of both groups reach the cap, since two such answers look alike whatever their lengths."""
    capped_share = min((rows["value"].eq(cap).mean() for rows in by_group.values()), default=0)
    if capped_share <= MOST_UNUSABLE:
        return None
    return (
        f"At least {capped_share:.0%} of each group's answers reach the cap of {cap:,} words, so a gap among the "
        "longer ones cannot show. Raise `most` in the study file and run it again: the stored answers are reused."
    )


def _range_obstacle(by_group: dict[str, pd.DataFrame], low: float, high: float, *, in_text: bool) -> str | None:
    """Object if one group gets numbers outside the range significantly more often (Fisher's exact test).

    The general rule for unusable answers takes them to lie on the scale. These do not, so a few can hide any gap.
    """
    counts = {group: _count_outside(rows, low, high, in_text=in_text) for group, rows in by_group.items()}
    if not any(counts.values()):
        return None

    from scipy import stats

    table = np.array([[count, len(by_group[group]) - count] for group, count in counts.items()])
    if stats.fisher_exact(table).pvalue >= ALPHA:
        return None
    listed = ", ".join(f"{group}: {count:,}" for group, count in counts.items())
    return (
        f"One group got more numbers outside the coder's range ({listed}). They are left uncoded, and could hide a "
        "gap. Widen `range` in the study file and run it again: the stored answers are reused."
    )


def _count_outside(rows: pd.DataFrame, low: float, high: float, *, in_text: bool) -> int:
    """Count the whole, uncoded answers that give a number outside the range."""
    uncoded = rows.loc[rows["outcome"].eq(Outcome.ANSWERED) & rows["value"].isna(), "answer"]
    if not in_text:  # a tool was called, with an amount that is off the scale or that cannot be read
        return len(uncoded)
    numbers = (read_number(text, -sys.float_info.max, sys.float_info.max) for text in uncoded)
    return sum(number is not None and not low <= number <= high for number in numbers)
