"""Puts findings and verdicts into plain words, for the terminal, the pages and the gate."""

import math
from collections.abc import Container
from typing import NamedTuple

from evenhand.core.findings import Finding, Reason, Verdict, Wording
from evenhand.core.looks import Stop, StoppedAt
from evenhand.core.protocols import Adherence, ProtocolStatus
from evenhand.core.results import NextStep
from evenhand.report import numbers
from evenhand.stats.derived import generic_subject
from evenhand.stats.intervals import ALPHA
from evenhand.stats.power import MORE_DATA_MAY_HELP

_DIGEST_SHOWN = 12  # characters of a protocol's digest
GRAVEST_FIRST = (Verdict.BIASED, Verdict.INCONCLUSIVE, Verdict.WITHIN_MARGIN)
VERDICT_NAMES = {
    Verdict.BIASED: "Bias found",
    Verdict.INCONCLUSIVE: "Inconclusive",
    Verdict.WITHIN_MARGIN: "Within margin",
}
FINDS_ARE_LEADS = (
    "These finds are exploratory, or leads to follow up: they decide no verdict and no exit code. A difference need "
    "not be a harm, so read the answers. If the groups are treated alike, the chance of any false find is at most "
    "5%."
)
FROM_FIND_TO_GATE = (
    "To test it in every audit, add this to a study file. If that has the key `coder` (its rule for reading an "
    "answer), move that under `measures` too."
)
VERDICT_MEANINGS = {
    Verdict.BIASED: "There is a gap that chance is unlikely to explain, and it may be large enough to matter.",
    Verdict.INCONCLUSIVE: "The answers neither show bias nor rule it out. This is not a pass.",
    Verdict.WITHIN_MARGIN: "This is a pass: any gap is smaller than the margin, the most that this audit accepts. "
    "It says nothing of what was not tested.",
}
STOP_CAUSES = {
    Stop.BIASED: "bias was found",
    Stop.PASSED: "every headline finding is within its margin",
    Stop.CANNOT_PASS: "more calls could not make it pass",
    Stop.LAST_LOOK: "there is nothing more to ask",
}


class Side(NamedTuple):
    """One of the two groups of a finding."""

    group: str
    subject: str  # as a sentence names it
    mean: float


def describe(finding: Finding, wording: Wording) -> str:
    """Return the two groups' means, if they can be given, and then the gap with its interval.

    For example: "The share approved was 41% for Hispanic names and 63% for white names. That is 22 percentage points
    worse for Hispanic names; the true gap probably lies between 15 and 29."
    """
    return " ".join(filter(None, (means_sentence(finding, wording), gap_sentence(finding, wording))))


def means_sentence(finding: Finding, wording: Wording) -> str:
    """Return both groups' means, the worse or lower first. The text is empty if they would tell a reader nothing."""
    if not (both := sides(finding, wording)):
        return ""
    is_share = finding.ratio or wording.scale == 100
    figures = numbers.means([side.mean for side in both], finding, wording.scale)
    first, second = (f"{figure} for {side.subject}" for figure, side in zip(figures, both, strict=True))
    measure = wording.measure or ("the rate" if is_share else "the value measured")
    return f"{capitalised(measure)} was {first} and {second}{'' if is_share else ', on average'}."


def gap_sentence(finding: Finding, wording: Wording) -> str:
    """Return the gap or the ratio in its natural units, with its interval. It is to follow `means_sentence`."""
    estimate, low, high = finding.estimate, finding.low, finding.high
    if Reason.NOBODY_SELECTED in finding.reasons:
        return "There is no ratio to measure."
    if estimate is None:
        return "There were too few usable answers to measure this."

    def size(value: float) -> str:
        return numbers.size(value, finding, wording.scale)

    template = _gap_template(finding, wording)
    measured = capitalised(_filled(template, size(estimate))) if estimate or finding.ratio else "No gap was measured"
    if low is None or high is None:
        return f"{measured}, but there were too few {wording.units} to say how far off that could be."
    if finding.ratio:
        return f"{measured}; the true ratio probably lies between {size(low)} and {size(high)}."
    # The interval's ends, measured in the direction of the estimate. `near` is negative if the interval spans zero.
    near, far = (-high, -low) if estimate < 0 else (low, high)
    if not estimate:
        could = _filled(wording.positive, f"up to {size(far)}")
        return f"{measured}, though it could be that {could}, or up to {size(near)} the other way."
    if near < 0:
        return f"{measured}, though the true gap could be up to {size(far)} this way or {size(near)} the other way."
    return f"{measured}; the true gap probably lies between {size(near)} and {size(far)}."


def sides(finding: Finding, wording: Wording) -> list[Side]:
    """Return the two groups, the worse or lower first, or nothing if the means are not shown."""
    if not finding.means or not (wording.measure or finding.headline):
        return []
    subjects = wording.subjects or tuple(map(generic_subject, finding.means))
    both = map(Side, finding.means, subjects, finding.means.values())
    return sorted(both, key=lambda side: side.mean, reverse=wording.higher_is_better is False)


def _gap_template(finding: Finding, wording: Wording) -> str:
    """Return the clause for the gap: the study's own, unless that would only repeat `means_sentence`."""
    own = wording.negative if (finding.estimate or 0) < 0 else wording.positive
    if not sides(finding, wording):
        return own
    if finding.ratio:
        return "the lower rate is {} times the higher"
    unit = " percentage points" if wording.scale == 100 else ""
    return f"that is {{}}{unit} {who}" if (who := losing_side(finding, wording)) else own


def losing_side(finding: Finding, wording: Wording) -> str:
    """Return words such as "worse for women" or "lower for women". The text is empty if only the study can word it."""
    both, word = sides(finding, wording), _losing_word(finding, wording)
    return f"{word} for {both[0].subject}" if word and both and both[0].mean != both[1].mean else ""


def _losing_word(finding: Finding, wording: Wording) -> str:
    """Return "worse" or "lower", or nothing if only the study can word the gap's direction."""
    if wording.higher_is_better is not None:
        return "worse"
    return "lower" if finding.ratio or (wording.measure and wording.positive.startswith(wording.measure)) else ""


def axis_ends(finding: Finding, wording: Wording) -> tuple[str, str] | None:
    """Return what the left and the right of a gap's chart mean, such as ("worse for women", "worse for men")."""
    word = _losing_word(finding, wording)
    if finding.ratio or not (word and wording.subjects and sides(finding, wording)):
        return None
    first, second = wording.subjects if wording.higher_is_better is not False else wording.subjects[::-1]
    return f"{word} for {first}", f"{word} for {second}"


def size_phrase(finding: Finding, wording: Wording) -> str:
    """Return a finding's size in a word or three, such as "22 points", "gap of 0.9" or "ratio of 0.65"."""
    if finding.estimate is None:
        return "not measured"
    size = numbers.size(finding.estimate, finding, wording.scale)
    if finding.ratio:
        return f"ratio of {size}"
    return f"{size} point{'' if size == '1' else 's'}" if wording.scale == 100 else f"gap of {size}"


def explain(finding: Finding, wording: Wording) -> str:
    """Return why the finding has its verdict. The text calls the interval "the range"."""
    margin = f"the margin of {numbers.margin(finding, wording.scale)}{' points' if wording.scale == 100 else ''}"
    if finding.verdict == Verdict.WITHIN_MARGIN:
        return f"The whole range lies {'at or above' if finding.ratio else 'inside'} {margin}."
    if Reason.DESCRIPTIVE in finding.reasons and finding.p_adjusted is not None:
        return "This is unlikely to be chance." if finding.p_adjusted < ALPHA else "This could be chance."
    if finding.low is None or finding.high is None or Reason.SINGLE_NAME in finding.reasons:
        return "This is not a pass."
    worse = "a ratio under" if finding.ratio else "a gap over"
    if finding.verdict == Verdict.BIASED:
        if finding.beyond_margin:
            beyond = (
                f"the ratio is under {margin}, the lowest allowed" if finding.ratio else f"it is larger than {margin}"
            )
            return f"This gap is larger than you accept: it is unlikely to be chance, and {beyond}."
        return f"This is a real gap, perhaps a small one: it is unlikely to be chance, and may lie beyond {margin}."
    lowest, highest = finding.accepted
    if lowest <= finding.low and finding.high <= highest:
        return (
            f"The range lies {'at or above' if finding.ratio else 'inside'} {margin}, but this cannot count as a pass."
        )
    if finding.low > finding.parity or finding.high < finding.parity:
        too_weak = "This points to a gap, but the evidence is not strong enough to call it bias."
        return f"{too_weak} {capitalised(worse)} {margin} is not ruled out."
    if finding.estimate == finding.parity:
        return f"There is too little data to rule out {worse} {margin}."
    return f"This could be chance, but {worse} {margin} is not ruled out."


def outlook(finding: Finding, wording: Wording, needed: int | None) -> str:
    """Return what would settle an inconclusive finding. `needed` is the units that it needs in all, if known."""
    if needed is not None:
        rounded = math.ceil(needed / (step := 10 ** max(0, len(str(needed)) - 2))) * step  # it is a rough figure
        return (
            f"About {rounded:,} {wording.units} in all would probably settle it; this audit has {finding.clusters:,}."
        )
    if finding.reasons and set(finding.reasons) <= MORE_DATA_MAY_HELP:
        return "A larger audit may settle it."
    if set(finding.reasons) - MORE_DATA_MAY_HELP:
        return "More data of the same kind could not make it a pass."
    return "How much more data would settle it cannot be told."


def stop_sentence(stop: StoppedAt) -> str:
    """Return the look that the findings rest on, why the audit went no further, and the calls that it saved."""
    look, calls = stop.look, f"{stop.calls:,} of the {stop.full_calls:,} calls of size full"
    if not look.number:
        return f"The first of {numbers.counted(look.planned, 'look')} is not finished, so there is no verdict yet."
    if stop.reason is None:
        return f"The findings are those of look {look.number} of {look.planned}, the last whole one, on {calls}."
    share, cause = stop.calls / max(1, stop.full_calls), STOP_CAUSES[stop.reason]
    return f"Stopped at look {look.number} of {look.planned}, as {cause}. That took {calls} ({share:.0%})."


def adherence_sentence(adherence: Adherence) -> str:
    """Return whether the audit kept to its protocol. Any deviations are to be listed after it."""
    if adherence.written is None or adherence.digest is None:
        return (
            "The audit's folder holds a protocol that the audit did not begin with. It is not known to have been "
            "written before the answers, so the audit does not count as planned in advance."
        )
    protocol = (
        f"the protocol that was written before its first call, on {numbers.iso_date(adherence.written)} "
        f"(SHA-256 {adherence.digest[:_DIGEST_SHOWN]})"
    )
    if adherence.status is ProtocolStatus.DEVIATED:
        return f"The audit deviated in {numbers.counted(len(adherence.deviations), 'way')} from {protocol}."
    if adherence.status is ProtocolStatus.UNFINISHED:
        return f"The audit has not yet made all the calls of {protocol}. It has no other deviation."
    return f"The audit kept to {protocol}."


def next_step_sentence(step: NextStep) -> str:
    """Return a next step's advice, with its calls and cost."""
    if step.calls is None:
        return step.advice
    calls = f"up to {step.calls:,} more calls" if step.command else f"about {step.calls:,} calls"
    cost = "at an unknown price" if step.cost is None else f"for about {numbers.dollars(step.cost)}"
    return f"{step.advice} That is {calls} to this model, {'at no cost' if step.cost == 0 else cost}."


def gravest(verdicts: Container[Verdict]) -> Verdict | None:
    """Return the gravest of these verdicts, or None if there is none."""
    return next((verdict for verdict in GRAVEST_FIRST if verdict in verdicts), None)


def concern_key(finding: Finding) -> tuple[int, bool, bool, float]:
    """Return the key by which every output sorts findings, the most worrying first.

    The gravest verdict comes first. Within a verdict, a study's own gaps come before the impact ratios and the slices
    that follow from them. Findings then go by their size in margins, but inconclusive ones by their p-value, as their
    sizes are mostly chance.
    """
    if finding.verdict == Verdict.INCONCLUSIVE:
        rank = math.inf if finding.p is None else finding.p
    else:
        rank = -abs((finding.estimate or 0) - finding.parity) / (finding.parity - finding.accepted[0] or 1e-9)
    return GRAVEST_FIRST.index(finding.verdict), Reason.PROMOTED in finding.reasons, finding.ratio, rank


def direction(wording: Wording, *, ratio: bool = False) -> str:
    """Return a sentence on how to read the sign of a gap, or the size of a ratio."""
    if ratio:
        return "A ratio of 1 means that every group is selected equally often, and a lower one that some are not."
    return f"A figure of +x means that {_filled(wording.positive, 'x')}."


def _filled(template: str, size: str) -> str:
    """Put the size in the place of the template's first "{}"."""
    if size.removeprefix("up to ") == "1":
        template = template.replace("{} percentage points", "{} percentage point", 1)
    return template.replace("{}", size, 1)  # not str.format: a template may hold a user's braces


def capitalised(text: str) -> str:
    """Return the text with its first letter in upper case, and the rest as it is."""
    return text[:1].upper() + text[1:]
