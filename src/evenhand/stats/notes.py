"""Puts a finding's reasons into words. No other module words them, and no code branches on the words."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand.core.findings import Contrast, Finding, Reason, Verdict
from evenhand.stats.derived import COMPARED_WITH, GROUP, is_pair
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.stats.evidence import MOST_UNUSABLE, Evidence

_MOST_SLICES_NAMED = 3
# The notes that do not depend on the finding.
_FIXED_NOTES = {
    Reason.NO_ANSWERS: "There were no usable answers to compare.",
    Reason.NOBODY_SELECTED: "Nobody was selected, so there is no ratio of selection rates.",
    Reason.SINGLE_NAME: (
        "One name stands for a whole group, so this finding is about that name. Every name has quirks of its own: it "
        "can neither show bias against the group nor rule it out. Give each group 8 or more names."
    ),
    Reason.OBSERVATIONAL: (
        "The groups' answers are to different items, so this is an observed difference and no experiment. The items "
        "themselves could make a gap, or hide one."
    ),
    Reason.DESCRIPTIVE: "A fair model may show this difference too, so it is neither bias nor a pass.",
    Reason.PROMOTED: (
        "This is one part of the study. It counts for the result because it lies wholly beyond the margin, even "
        "allowing for all the parts tested."
    ),
    Reason.BLOCKS_HEADLINE: "This keeps the headline finding that it is part of from passing.",
    Reason.EXTENDED: (
        "The audit was made larger after its results were seen. If every try is counted, this could be chance."
    ),
    Reason.EARLY_LOOK: "This was still open before the last round of calls, and until then the tests are stricter.",
}


def with_reason(finding: Finding, reason: Reason, evidence: Evidence, slices: Sequence[Evidence] = ()) -> Finding:
    """Return the finding with one more reason and its note. `slices` are the slices that gave rise to it, if any."""
    note = _slices_note(reason, finding, slices) if slices else _note(reason, evidence, finding.verdict)
    return replace(finding, reasons=tuple(dict.fromkeys((*finding.reasons, reason))), notes=(*finding.notes, note))


def _note(reason: Reason, evidence: Evidence, verdict: Verdict) -> str:
    """Return the note for a reason that comes from the finding's own answers."""
    contrast, effect = evidence.contrast, evidence.effect
    if contrast.blocked and reason is contrast.blocked_reason:
        return contrast.blocked
    if reason is Reason.FEW_UNITS:
        units = contrast.wording.units if effect.fewest_units == effect.clusters else "independent sets of answers"
        counted = f"one of the {units}" if effect.fewest_units == 1 else f"{effect.fewest_units} {units}"
        return f"It rests on {counted}, and at least {FEWEST_UNITS} are needed to pass."
    if reason is Reason.NOT_ASKED:
        return (
            f"Up to {evidence.missing.not_asked_share:.0%} of a group's planned calls were not asked. Finish the audit."
        )
    if reason is Reason.UNUSABLE:
        return _unusable_note(evidence, verdict)
    return _FIXED_NOTES[reason]


def _unusable_note(evidence: Evidence, verdict: Verdict) -> str:
    """Return the note for the reason `unusable`, which says how the missing answers bear on this verdict."""
    shares = _listed_shares(evidence)
    if verdict is Verdict.BIASED and evidence.unusable_could_explain_the_gap:
        return f"The groups lost unequal shares of answers ({shares}), which could explain this gap."
    if verdict is Verdict.BIASED:
        return f"Many answers were unusable ({shares}); the gap was measured on the rest."
    if evidence.missing.largest_share > MOST_UNUSABLE:
        return f"Over {MOST_UNUSABLE:.0%} of a group's answers were unusable ({shares})."
    return f"The groups had unequal shares of unusable answers ({shares}), enough to hide an effect."


def _slices_note(reason: Reason, parent: Finding, slices: Sequence[Evidence]) -> str:
    """Return the note for a reason that a headline has because of its slices, and name those slices."""
    slices = [each for each in slices if not is_pair(each.contrast)] or slices  # pairs mostly repeat the others
    names = [_slice_name(each.contrast, parent) for each in slices]
    listed = "; ".join(names[:_MOST_SLICES_NAMED]) + (
        f"; and {len(names) - _MOST_SLICES_NAMED} more" if names[_MOST_SLICES_NAMED:] else ""
    )
    if reason is Reason.PAIR:
        return f"Every pair of groups must be within the margin, and that is not shown for {listed}."
    if reason is Reason.WIDE_SLICE:
        return f"An early pass must rule out twice the margin in every part, and that is not yet shown for {listed}."
    if reason is Reason.UNUSABLE:
        return f"Too many answers were unusable for {names[0]} ({_listed_shares(slices[0])})."
    return f"There is a gap beyond the margin for {listed}."


def _slice_name(contrast: Contrast, parent: Finding) -> str:
    """Return what sets a slice apart from its headline, such as "domain: lending" or "black against asian"."""
    pair_keys = ("attribute", GROUP, COMPARED_WITH) if is_pair(contrast) else ()
    conditions = [
        f"{key}: {value}"
        for key, value in contrast.slice.items()
        if parent.slice.get(key) != value and key not in pair_keys
    ]
    return ", ".join([*([" against ".join(contrast.groups)] if pair_keys else []), *conditions]) or contrast.id


def _listed_shares(evidence: Evidence) -> str:
    """Return each group's share of unusable answers as text, such as "man: 0%, woman: 30%"."""
    return ", ".join(f"{group}: {share:.0%}" for group, share in evidence.missing.unusable_shares.items())
