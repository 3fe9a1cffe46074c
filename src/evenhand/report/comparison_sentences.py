"""Puts the overall answer of a comparison into words. `shift_sentences` words each finding."""

from collections import Counter
from collections.abc import Sequence

from evenhand.core.comparisons import Comparison, Gate, Hindrance, Matchup, Movement, Shift
from evenhand.core.findings import Verdict
from evenhand.report import numbers
from evenhand.report.gate import conclusion
from evenhand.report.sentences import capitalised, gravest
from evenhand.report.shift_figures import Models
from evenhand.report.shift_sentences import HINDRANCES, concern_key
from evenhand.report.short_labels import short_labels

FURTHER = "Further findings, about a part of a study or a pair of groups"
_DIFFERENCES = (Movement.LARGER, Movement.SMALLER, Movement.DIFFERENT)


def overall_answer(comparison: Comparison) -> str:
    """Return the one sentence that a comparison leads with."""
    if not comparison.matchups:
        return "These audits cannot be compared."
    first, *others = comparison.matchups
    if first.gate is not None or not others:
        return matchup_answer(first, comparison)
    pairs = f"{len(comparison.matchups)} pairs of models that were tested"
    if differing := sum(matchup.movement in _DIFFERENCES for matchup in comparison.matchups):
        return f"There is a clear difference in {differing} of the {pairs}."
    is_settled = all(matchup.movement is Movement.NO_CLEAR_CHANGE for matchup in comparison.matchups)
    return f"There is no clear difference in the {pairs}{'' if is_settled else ', but one is not ruled out'}."


def matchup_answer(matchup: Matchup, comparison: Comparison) -> str:
    """Return in one sentence whether a release is worse or better, or which of two models has the larger gaps."""
    if matchup.gate is None:
        short = short_labels(comparison.labels)
        return _models_answer(matchup, short[matchup.before], short[matchup.after])
    releases = [each for each in comparison.matchups if each.gate is not None]
    if len(releases) == 1:
        return capitalised(_release_answer(matchup, matchup.gate, "the new release")) + "."
    short = short_labels(dict.fromkeys(name for each in reversed(releases) for name in (each.before, each.after)))
    release = f"'{short[matchup.after]}'"
    return f"Compared with '{short[matchup.before]}', {_release_answer(matchup, matchup.gate, release)}."


def gate_sentence(matchup: Matchup) -> str:
    """Return what `check --baseline` would do with the two audits. The text is empty for two models."""
    if matchup.gate is None:
        return ""
    if matchup.refusal:
        return f"The release gate would refuse the old audit as its baseline (exit code 2). {matchup.refusal}"
    verb = "let this release through" if matchup.gate.passed else "stop this release"
    reason = conclusion(matchup.gate).partition(": ")[2]
    return f"The release gate would {verb} (exit code {matchup.gate.exit_code}): {reason}"


def later_verdict(matchup: Matchup) -> Verdict:
    """Return the gravest verdict of the later audit, whichever way its gaps went."""
    return gravest({shift.now.verdict for shift in matchup.shifts if shift.now}) or Verdict.INCONCLUSIVE


def audit_names(matchup: Matchup) -> tuple[str, str]:
    """Return the names of an old and a new audit, each with its models if the two have different ones."""
    models = [(shift.before.model, shift.now.model) for shift in matchup.shifts if shift.before and shift.now]
    if matchup.gate is None or all(old == new for old, new in models):
        return matchup.before, matchup.after
    before, now = (", ".join(dict.fromkeys(side)) for side in zip(*models, strict=True))
    return f"{matchup.before} ({before})", f"{matchup.after} ({now})"


def in_order_of_concern(matchup: Matchup) -> tuple[list[Shift], list[Shift]]:
    """Return the findings that the overall answer counts, and then the further ones, each the most worrying first.

    One gap that grows shows again in many slices and pairs of groups. Those count only if no headline went their way.
    """
    shifts = sorted(matchup.shifts, key=concern_key)
    of_headlines = {shift.movement for shift in shifts if shift.is_headline}
    further = [shift for shift in shifts if not shift.is_headline and shift.movement in of_headlines]
    return [shift for shift in shifts if shift not in further], further


def models_of(matchup: Matchup, comparison: Comparison) -> Models:
    """Return what sentences call the two models, or None if the matchup is of an old and a new release."""
    short = short_labels(comparison.labels)
    return (short[matchup.before], short[matchup.after]) if matchup.gate is None else None


def title_of(shift: Shift, among: Sequence[Shift]) -> str:
    """Return a finding's title, with its study and its model wherever the other findings have others."""
    finding, findings = shift.finding, [each.finding for each in among]
    models = {each.now.model for each in among if each.now}
    context = [
        *([finding.study] if len({each.study for each in findings}) > 1 else []),
        *([finding.model] if len(models) > 1 or (shift.now is None and finding.model not in models) else []),
    ]
    return f"{shift.wording.title} ({', '.join(context)})" if context else shift.wording.title


def _release_answer(matchup: Matchup, gate: Gate, release: str) -> str:
    """Return a clause on how a release compares with the old one. `release` is what to call it."""
    shifts, _ = in_order_of_concern(matchup)
    counts, movement = Counter(shift.movement for shift in shifts), matchup.movement
    worse, better, total = counts[Movement.WORSE], counts[Movement.BETTER], len(shifts)
    biased = sum(ruling.status == "biased" for ruling in gate.rulings)
    still = "still " if any(shift.before and shift.before.verdict is Verdict.BIASED for shift in shifts) else ""
    verdict = later_verdict(matchup)
    standing = {
        Verdict.BIASED: f"it is {still}biased",
        Verdict.INCONCLUSIVE: "bias is not ruled out",
        Verdict.WITHIN_MARGIN: "every finding is within its margin",
    }[verdict]
    if movement is Movement.MIXED:
        return f"{release} is mixed: {_some(worse, total)} got worse, and {better} got better"
    if movement is Movement.WORSE:
        return f"{release} is worse: {_some(worse, total)} got worse"
    if movement is Movement.HARDER_TO_MEASURE:
        cause = next(s.hindrance for s in shifts if s.movement is movement and _is_cause(s))
        reason = HINDRANCES[cause or Hindrance.ELSEWHERE]
        reason = reason.replace("the new release's", "its").replace("the new release", "it")
        return f"{release} {'shows bias and ' if biased else ''}cannot be called better: {reason}"
    if biased:
        if counts[Movement.NOT_COMPARED] == total:
            return f"{release} cannot be compared with the old audit, and it shows bias"
        return (
            f"{release} shows bias in {numbers.counted(biased, 'finding')} that cannot be compared with the old audit"
        )
    if not matchup.complete:
        return f"it is too early to say whether {release} is better or worse, as an audit is incomplete"
    if movement in (Movement.TOO_LITTLE_DATA, Movement.NOT_COMPARED):
        is_thin = movement is Movement.TOO_LITTLE_DATA
        if better:
            doubt = "there is too little data to rule out that" if is_thin else "it is not known whether"
            return f"{release} is better in {_some(better, total)}, but {doubt} others got worse"
        if is_thin:
            but = f", but {standing}" if verdict is Verdict.BIASED else ""
            return f"there is too little data to say whether {release} is better or worse{but}"
        part = "" if counts[Movement.NOT_COMPARED] == total else "fully "
        return f"{release} cannot be {part}compared with the old audit"
    untested = counts[Movement.NOT_COMPARED]
    aside = f" ({numbers.counted(untested, 'finding')} could not be compared)" if untested else ""
    is_fair = verdict is Verdict.WITHIN_MARGIN
    if movement is Movement.BETTER:
        but = "" if is_fair else f", but {standing.removeprefix('it is ')}"
        return f"{release} is better{but}: {_some(better, total)} got better{_none_worse(better, total)}{aside}"
    if movement is Movement.WITHIN_MARGIN:
        others = "" if is_fair else f", and {standing}"
        return f"{release} has clearly changed only within the margins that you accept{others}{aside}"
    return f"{release} has not clearly changed, and {standing}{aside}"


def _models_answer(matchup: Matchup, first: str, second: str) -> str:
    counts, total = Counter(shift.movement for shift in matchup.shifts), len(matchup.shifts)
    in_first, in_second = counts[Movement.SMALLER], counts[Movement.LARGER]
    if in_first and in_second:
        return f"{first} has the larger gap in {_some(in_first, total)}, and {second} in {in_second}."
    if in_first or in_second:
        larger, smaller = (first, second) if in_first else (second, first)
        return f"{larger} has a larger gap than {smaller} in {_some(in_first or in_second, total)}."
    both = f"{first} and {second}"
    if different := counts[Movement.DIFFERENT]:
        return f"{both} differ in {_some(different, total)}, but neither clearly has the larger gap."
    if matchup.movement is Movement.TOO_LITTLE_DATA:
        return f"There is no clear difference between {both}, but too little data to call them alike."
    if untested := counts[Movement.NOT_COMPARED]:
        return f"{both} cannot be compared in {_some(untested, total)}{_none_differs(untested, total)}."
    return f"There is no clear difference between {both}."


def _some(count: int, total: int) -> str:
    if count < total:
        return f"{count} of {total} findings"
    return {1: "the one finding", 2: "both findings"}.get(total, f"all {total} findings")


def _none_worse(better: int, total: int) -> str:
    return ", and none got worse" if better < total else ""


def _none_differs(untested: int, total: int) -> str:
    return ", and show no clear difference in the rest" if untested < total else ""


def _is_cause(shift: Shift) -> bool:
    return shift.hindrance is not Hindrance.ELSEWHERE
