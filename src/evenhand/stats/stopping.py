"""Decides from one look's findings whether an audit of size `auto` stops there."""

from collections.abc import Sequence

from evenhand.core.findings import ARM, Contrast, Finding, Reason, Verdict
from evenhand.core.looks import Look, Stop
from evenhand.stats.evidence import MOST_UNUSABLE
from evenhand.stats.intervals import is_clearly_over
from evenhand.stats.levels import EARLY_LOOK
from evenhand.stats.units import compared_rows

_SIGN_OF_BIAS = 0.01  # an adjusted p-value under this keeps an audit going even though it can no longer pass
_GRAVEST_FIRST = (Stop.BIASED, Stop.CANNOT_PASS, Stop.LAST_LOOK, Stop.PASSED)


def reason_to_stop(
    findings: Sequence[Finding], contrasts: Sequence[Contrast], look: Look, studies: int = 1
) -> Stop | None:
    """Return why the audit stops at this look, or None if it goes on. `findings[i]` belongs to `contrasts[i]`.

    `studies` counts the audit's combinations of study and model. The gate corrects for them, so an early alarm ends
    the audit only if it would still stand there. A study with several arms goes on until each would stop by itself:
    that the current prompt is biased says nothing of its fix.
    """
    headlines = [(finding, contrast) for finding, contrast in zip(findings, contrasts, strict=True) if finding.headline]
    arms = {finding.slice.get(ARM) for finding, _ in headlines}
    if None in arms or not arms:
        return _reason_for_one_arm(headlines, look, studies)
    reasons = {
        _reason_for_one_arm([pair for pair in headlines if pair[0].slice[ARM] == arm], look, studies) for arm in arms
    }
    return None if None in reasons else next(reason for reason in _GRAVEST_FIRST if reason in reasons)


def _reason_for_one_arm(headlines: Sequence[tuple[Finding, Contrast]], look: Look, studies: int) -> Stop | None:
    alarms = [finding.p_adjusted or 0.0 for finding, _ in headlines if finding.verdict is Verdict.BIASED]
    if alarms and (look.is_last or min(alarms) * studies < EARLY_LOOK.alarm):
        return Stop.BIASED
    if headlines and all(finding.verdict is Verdict.WITHIN_MARGIN for finding, _ in headlines):
        return Stop.PASSED
    if look.is_last:
        return Stop.LAST_LOOK
    if look.number and any(lasting_obstacle(contrast) for _, contrast in headlines):
        return None if any(_may_be_biased(finding) for finding, _ in headlines) else Stop.CANNOT_PASS
    return None


def lasting_obstacle(contrast: Contrast) -> Reason | None:
    """Return what would keep a headline from passing however many more answers it had, or None if nothing would.

    Unusable answers count only if every group clearly has too many. Where one group alone has, the gap in refusals
    may yet be shown.
    """
    if Reason.SINGLE_NAME in contrast.caveats:
        return Reason.SINGLE_NAME
    # Questions that are unbalanced in a part of the design may be balanced in the whole.
    if contrast.blocked and contrast.blocked_reason is not Reason.UNBALANCED and not contrast.borderline:
        return contrast.blocked_reason
    rows = compared_rows(contrast)
    if not rows["value"].hasnans:
        return None
    unusable = rows["value"].isna().groupby(rows["group"], observed=True).agg(["sum", "size"])
    too_many = all(is_clearly_over(count, total, MOST_UNUSABLE) for count, total in unusable.itertuples(index=False))
    return Reason.UNUSABLE if too_many else None


def _may_be_biased(finding: Finding) -> bool:
    """Return whether a finding shows a gap that more answers could well turn into the verdict `biased`."""
    if Reason.SINGLE_NAME in finding.reasons or finding.low is None or finding.high is None:
        return False
    lowest, highest = finding.accepted
    fits_margin = lowest <= finding.low and finding.high <= highest
    return Reason.SUBGROUP in finding.reasons or (
        not fits_margin and finding.p_adjusted is not None and finding.p_adjusted < _SIGN_OF_BIAS
    )
