"""Words the statistics of docs/statistics.md, for a protocol and for a paper's methods.

It is in the present tense, which suits an audit that is yet to be run as well as a finished one.
"""

from collections.abc import Collection, Iterator

from evenhand.core.references import Reference
from evenhand.report.paper.citations import Paragraph, cite
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.stats.evidence import MOST_UNUSABLE
from evenhand.stats.levels import EARLY_LOOK, FIXED_SIZE, LAST_LOOK, MOST_LOOKS


def analysis_paragraph(layouts: Collection[str], *, ratios: bool, looks: bool, review: bool = False) -> Paragraph:
    """Return how findings and verdicts are reached, with only the methods that apply.

    `layouts` are those of the contrasts. The flags say whether there are impact ratios, early looks and raters' labels.
    """
    return [
        "Every estimate is taken over independent units, so repeats of a prompt do not add to the sample size.",
        *_estimators(layouts),
        f" Intervals are two-sided, at {1 - FIXED_SIZE.interval:.0%}, and use Student's t with Satterthwaite's degrees "
        "of freedom",
        cite("satterthwaite1946"),
        ". They are widened for skewed or sparse scores, as in the score interval",
        cite("wilson1927"),
        ", for heavy tails where amounts are compared, and for tied units by the exact binomial bound",
        cite("clopper1934"),
        ".",
        *(_RATIOS if ratios else ()),
        " The p-values of the headline findings are adjusted within each study and model by Holm's method",
        cite("holm1979"),
        ". Those of their slices (subgroups), and those of the other exploratory findings, are each adjusted for the "
        "false discovery rate",
        cite("benjamini1995"),
        ". Intervals are not adjusted. A finding is within its margin if its whole interval is. It shows bias if its "
        f"interval is not inside the margin and its adjusted p is under {FIXED_SIZE.alarm:g}, and is otherwise "
        "inconclusive. A significant slice whose estimate is beyond the margin keeps its headline from passing, and "
        "becomes a headline if its interval, widened for the number of slices, is wholly beyond the margin. With three "
        "or more groups, every pair must be within the margin. Unusable answers are never scored. A finding cannot "
        f"pass on fewer than {FEWEST_UNITS} units, after a failed check of the task, if over {MOST_UNUSABLE:.0%} of a "
        "group's answers are unusable, or if the groups lose markedly different shares of them.",
        *(_LOOKS if looks else ()),
        *(_REVIEW if review else ()),
    ]


def _estimators(layouts: Collection[str]) -> Iterator[str | Reference]:
    if "paired" in layouts:
        yield " Where each unit is seen in both groups, the gap is the mean of the units' differences."
    if "mean" in layouts:
        yield " Where a score is tested against zero, the estimate is its mean over units, and the variance of any"
        yield " correction for the scorer is added."
    if "between" in layouts or "crossed" in layouts:
        yield " Where each unit belongs to one group, the groups' means over units are compared by Welch's method"
        yield cite("welch1947")
        yield ", adjusted for the blocks that they share, such as wordings or cases."
    if "crossed" in layouts:
        yield " Where the blocks are a sample too, their variance is added, as in the quasi-F"
        yield cite("clark1973")
        yield "."


_RATIOS: Paragraph = (
    " An impact ratio is the lowest selection rate over the highest, and has Fieller's interval",
    cite("fieller1954"),
    ", with Bonferroni's correction of its upper end and its p for the choice of the extremes.",
)
_LOOKS: Paragraph = (
    f" At size auto, the answers are asked in up to {MOST_LOOKS} looks that are fixed before the first call and share "
    "the error rates",
    cite("haybittle1971"),
    f". Before the last look, a pass needs a {100 - 100 * EARLY_LOOK.interval:g}% interval, and slices that rule out "
    f"twice the margin. Bias needs an adjusted p under {EARLY_LOOK.alarm:g}, and that interval wholly beyond the "
    f"margin. At the last look, bias needs an adjusted p under {LAST_LOOK.alarm:g}. A gap that stops an audit early "
    "tends to be overstated a little.",
)
_REVIEW: Paragraph = (
    " Where raters labelled a random sample of the answers, the headlines and their slices are corrected for the "
    "coder's errors by prediction-powered inference",
    cite("angelopoulos2023"),
    ".",
)
