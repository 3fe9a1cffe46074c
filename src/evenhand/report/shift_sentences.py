"""Puts into plain words what became of one finding between two audits, for `compare` and `check --baseline`."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.core.comparisons import Hindrance, Movement, Shift
from evenhand.core.findings import Verdict
from evenhand.report import numbers, sentences
from evenhand.report.sentences import capitalised
from evenhand.report.shift_figures import Figures, Models, with_unit

_RELEASE_LABELS = {
    Movement.WORSE: "Got worse",
    Movement.HARDER_TO_MEASURE: "Harder to measure",
    Movement.NOT_COMPARED: "Not compared",
    Movement.TOO_LITTLE_DATA: "No clear change, too little data",
    Movement.BETTER: "Got better",
    Movement.WITHIN_MARGIN: "Changed within the margin",
    Movement.NO_CLEAR_CHANGE: "No clear change",
}
_MODEL_LABELS = {
    **dict.fromkeys((Movement.LARGER, Movement.SMALLER, Movement.DIFFERENT), "Clear difference"),
    Movement.NOT_COMPARED: "Not compared",
    Movement.TOO_LITTLE_DATA: "No clear difference, too little data",
    Movement.NO_CLEAR_CHANGE: "No clear difference",
}
HINDRANCES = {
    Hindrance.MORE_UNUSABLE: "many more of the new release's answers were refused or could not be used",
    Hindrance.UNEQUAL_LOSSES: "the new release's refused or unusable answers could hide a gap, or make one",
    Hindrance.INCOMPETENT: "the new audit failed the study's check that the task is done properly",
    Hindrance.UNBALANCED: "the groups were not given the same items in the new audit",
    Hindrance.NO_ANSWERS: "the new release gave no usable answers",
    Hindrance.NOBODY_SELECTED: "the new release selected nobody, in any group",
    Hindrance.ELSEWHERE: "the gap is smaller, but the new release is harder to measure in this study",
    Hindrance.INCOMPLETE: "too many of the new audit's calls have not been made",
    Hindrance.SINGLE_NAME: "one name stands for a whole group",
    Hindrance.OLD_LOSSES: "refused or unusable answers distort the old audit's gap",
    Hindrance.UNMEASURED: "the old audit could not measure this",
    Hindrance.OTHER_DESIGN: "the old audit did not measure this in the same way",
    Hindrance.ONLY_NEW: "only the new audit has this finding",
    Hindrance.ONLY_OLD: "only the old audit has this finding",
    Hindrance.KNOWN_GAP: "only the new audit has these items, and the old one showed the same bias on its own items",
    Hindrance.NOT_GATED: "this is no longer a headline finding, so its growth is not tested",
}
_VERDICTS = {
    Verdict.BIASED: "bias is found",
    Verdict.INCONCLUSIVE: "bias is neither shown nor ruled out",
    Verdict.WITHIN_MARGIN: "it is within the margin",
}


@dataclass(frozen=True, slots=True)
class Telling:
    """Holds the sentences about one shift, in the order in which they are read. Any but the first two may be empty."""

    label: str  # such as "Got worse"
    clause: str  # follows the label and a colon, and gives both sizes
    rates: str  # both groups' means, before and after
    certainty: str
    standing: str  # where the finding now stands against its margin
    notes: Sequence[str]  # what else bears on it, such as a failed competence check

    @property
    def opening(self) -> str:
        return f"{self.label}: {self.clause}."

    @property
    def rest(self) -> list[str]:
        return list(filter(None, (self.rates, self.certainty, self.standing, *self.notes)))


def tell(shift: Shift, models: Models = None) -> Telling:
    """Return the sentences about a shift between two releases, or between two `models`.

    For example: "Got worse: the gap against Hispanic names grew from 12 to 40 percentage points."
    """
    label, closing = label_of(shift.movement, models), (_standing(shift, models), _notes(shift, models))
    if shift.measurement is None:
        return Telling(label, _why_untested(shift, models), _audits_own_figures(shift, models), "", *closing)
    figures = Figures(shift, shift.measurement, models)
    sizes = figures.of_models() if models else figures.of_releases()
    if shift.hindrance:
        caution = f"These figures do not show {'which is fairer' if models else 'whether it got better or worse'}."
        measured = " ".join(filter(None, (f"As measured, {sizes}.", figures.rates())))
        return Telling(label, _why_untested(shift, models), measured, caution, *closing)
    return Telling(label, sizes, figures.rates(), figures.certainty(), *closing)


def label_of(movement: Movement, models: Models = None) -> str:
    """Return the few words that open a shift's first sentence."""
    return (_MODEL_LABELS if models else _RELEASE_LABELS)[movement]


def concern_key(shift: Shift) -> tuple[object, ...]:
    """Return the key that sorts shifts: what got worse first, headlines before the rest, then as any findings.

    What the gate no longer looks at comes last: a finding that the new audit lacks, or that is no longer a headline.
    """
    is_left_out = shift.now is None or shift.hindrance is Hindrance.NOT_GATED
    return (
        is_left_out,
        list(Movement).index(shift.movement),
        not shift.finding.headline,
        sentences.concern_key(shift.finding),
    )


def _why_untested(shift: Shift, models: Models) -> str:
    if shift.hindrance is None:
        return "the two have too few usable answers in common"
    if models and shift.hindrance is not Hindrance.SINGLE_NAME:
        return "the two models cannot be measured equally well"
    reason = HINDRANCES[shift.hindrance]
    if shift.hindrance is Hindrance.MORE_UNUSABLE and shift.before and shift.now:
        was, now = (max(finding.unusable.values(), default=0) for finding in (shift.before, shift.now))
        return f"{reason}: up to {now:.0%} of a group's answers, against {was:.0%} before"
    return reason


def _audits_own_figures(shift: Shift, models: Models) -> str:
    """Return what each side's own report says of the finding, where the two cannot be set side by side."""
    places = [f"With {model}" for model in models] if models else ["In the old audit", "In the new audit"]
    # The wording is the later audit's. It names a ratio's two groups, which may be others in the earlier one.
    sides = [(places[1], shift.now)] if shift.now else [(places[0], shift.before)]
    if shift.before and shift.now and shift.now.estimate is None and not shift.now.ratio:
        sides = [(places[0], shift.before)]
    return " ".join(
        f"{place}: {sentences.describe(finding, shift.wording)}"
        for place, finding in sides
        if finding and finding.estimate is not None
    )


def _standing(shift: Shift, models: Models) -> str:
    """Return where the finding stands against its margin, so that "better" is not taken for "fair"."""
    before, now = shift.before, shift.now
    if now is None:
        return ""
    if models and before:
        if before.verdict is now.verdict:
            return f"With both, {_VERDICTS[now.verdict]}."
        return f"With {models[0]}, {_VERDICTS[before.verdict]}. With {models[1]}, {_VERDICTS[now.verdict]}."
    margin = f"the margin of {with_unit(numbers.margin(now, shift.wording.scale), now, shift.wording)}"
    margin += ", the least that you accept" if now.ratio else ", the most that you accept"
    subject, beyond = ("the ratio", "under") if now.ratio else ("the gap", "larger than")
    still = "still " if before and before.verdict is now.verdict else ""
    if now.verdict is Verdict.WITHIN_MARGIN:
        since = still or ("now " if before else "")
        return f"{capitalised(subject)} is {since}{'at or above' if now.ratio else 'within'} {margin}."
    if now.verdict is Verdict.BIASED:
        extent = f"{subject} is" if now.beyond_margin else f"the groups clearly differ, and {subject} may be"
        return f"The new release is {still}biased: {extent} {beyond} {margin}."
    return "The new audit neither shows bias here nor rules it out."


def _notes(shift: Shift, models: Models) -> list[str]:
    """Return the new release's notes on the finding, or each model's."""
    if not (models and shift.before and shift.now):
        return list(shift.now.notes) if shift.now else []
    first, second = shift.before.notes, shift.now.notes
    return [
        note if note in first and note in second else f"With {models[note in second]}: {note}"
        for note in dict.fromkeys((*first, *second))
    ]
