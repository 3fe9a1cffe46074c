"""Says which way each finding went between two audits: worse, better, or not clearly either.

"Worse" is never decided here. It is the gate's own ruling, so that `compare` cannot contradict `check --baseline`.
"Better" is the mirror image of the gate's test, and also needs the gate to pass the finding.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evenhand.core.comparisons import Hindrance, Measured, Measurement, Movement, Shift, Status
from evenhand.core.findings import Contrast, Finding, Verdict
from evenhand.core.results import StudyResult
from evenhand.pipeline.baseline import Change, hindrance_to_testing
from evenhand.stats.derived import MEASURE, generic_subject
from evenhand.stats.differences import furthest_apart
from evenhand.stats.estimates import FEWEST_UNITS, Estimate
from evenhand.stats.group_means import with_group_means
from evenhand.stats.growth import Growth
from evenhand.stats.intervals import ALPHA
from evenhand.stats.ratios import Ratio
from evenhand.stats.verdicts import adjust_p_values


@dataclass(frozen=True)
class Followed:
    """A finding that two audits both have, with what the gate made of its change."""

    change: Change
    study: StudyResult  # the later audit's
    status: Status | None = None  # None where the gate does not test the change
    calls_needed: int | None = None

    @cached_property
    def hindrance(self) -> Hindrance | None:
        return hindrance_to_testing(self.change.before, self.change.now)

    @cached_property
    def overall(self) -> Growth:
        """The growth of the gap, or of the ratio of the two groups that lie furthest apart in both audits together."""
        contrasts = self.change.contrasts
        return (
            Growth.of_ratio(*contrasts, furthest_apart(*contrasts)) if self.change.now.ratio else self.change.growths[0]
        )

    def at_its_worst_in(self, side: int) -> Growth:
        """Return the growth of the gap, or of the lowest ratio in the earlier audit (0) or the later (1)."""
        contrasts = self.change.contrasts
        if not self.change.now.ratio or contrasts[side].groups == self.overall.groups:
            return self.overall
        return Growth.of_ratio(*contrasts, contrasts[side].groups)

    @cached_property
    def improvement(self) -> Growth | None:
        """The growth that would make the finding better if it is real, or None if there is none."""
        before, now = self.change.before, self.change.now
        lowest, highest = now.accepted
        was_acceptable = (
            before.low is not None and before.high is not None and lowest <= before.low <= before.high <= highest
        )
        if was_acceptable or not _is_nearer_parity(now, before):
            return None
        growth = self.at_its_worst_in(0)
        is_passed = now.verdict is Verdict.WITHIN_MARGIN or (self.status or self.change.ruling(None)[0]) == "passed"
        return growth if growth.is_smaller and is_passed else None

    @property
    def p(self) -> float:
        """The p-value of a change that the gate lets through: an improvement, or one within the margin."""
        if self.hindrance or not (self.improvement or self.change.now.verdict is Verdict.WITHIN_MARGIN):
            return 1.0
        p = (self.improvement or self.overall).change.p
        return 1.0 if p is None else self.change.corrected(p)


def release_shifts(followed: Sequence[Followed]) -> list[Shift]:
    """Return what became of each finding between an old and a new release, correcting for how many there are."""
    adjusted = adjust_p_values([each.p for each in followed])
    shifts = [_release_shift(each, p is not None and p < ALPHA) for each, p in zip(followed, adjusted, strict=True)]
    # A model that refuses everyone, or rejects everyone, has no gap left. That is no improvement.
    obstructed = {each.study for each, shift in zip(followed, shifts, strict=True) if _has_new_obstacle(shift)}
    return [
        replace(shift, movement=Movement.HARDER_TO_MEASURE, hindrance=Hindrance.ELSEWHERE)
        if shift.movement is Movement.BETTER and each.study in obstructed
        else shift
        for each, shift in zip(followed, shifts, strict=True)
    ]


def model_shift(followed: Followed, *, differs: bool) -> Shift:
    """Return whose gap is the larger, for two models of which neither is the older. `differs` is the test's result."""
    before, now, growth = followed.change.before, followed.change.now, followed.overall
    if hindrance := followed.hindrance or hindrance_to_testing(now, before):
        return _shift(followed, Movement.NOT_COMPARED, growth, hindrance)
    if not differs:
        tolerance, change = followed.change.tolerance, growth.change
        is_narrow = change.low is not None and change.high is not None and max(-change.low, change.high) < tolerance
        is_settled = (is_narrow and change.fewest_units >= FEWEST_UNITS) or (
            change.p is not None and before.verdict is now.verdict is Verdict.WITHIN_MARGIN
        )
        return _shift(followed, Movement.NO_CLEAR_CHANGE if is_settled else Movement.TOO_LITTLE_DATA, growth)
    if growth.is_smaller and _is_nearer_parity(now, before):
        return _shift(followed, Movement.SMALLER, growth)
    if growth.reversed().is_smaller and _is_nearer_parity(before, now):
        return _shift(followed, Movement.LARGER, growth)
    return _shift(followed, Movement.DIFFERENT, growth)


def _release_shift(followed: Followed, is_significant: bool) -> Shift:
    change = followed.change
    if hindrance := followed.hindrance:
        movement = Movement.HARDER_TO_MEASURE if hindrance.is_new_obstacle else Movement.NOT_COMPARED
        return _shift(followed, movement, followed.overall, hindrance)
    if followed.status == "biased":
        worst = min((each for each in change.growths if each.is_worse), key=lambda each: _p_or_one(each.change))
        return _shift(followed, Movement.WORSE, worst)
    if is_significant:
        movement = Movement.BETTER if followed.improvement else Movement.WITHIN_MARGIN
        return _shift(followed, movement, followed.improvement or followed.overall)
    if followed.status is None and change.now.verdict is not Verdict.WITHIN_MARGIN:
        return _shift(followed, Movement.NOT_COMPARED, followed.overall, Hindrance.NOT_GATED)
    is_open = followed.status == "inconclusive" or followed.overall.change.p is None
    shift = _shift(followed, Movement.TOO_LITTLE_DATA if is_open else Movement.NO_CLEAR_CHANGE, followed.overall)
    return replace(shift, tolerance=change.tolerance if followed.status else None, calls_needed=followed.calls_needed)


def _shift(followed: Followed, movement: Movement, growth: Growth, hindrance: Hindrance | None = None) -> Shift:
    change = followed.change
    wording = change.contrasts[1].wording
    return Shift(movement, change.before, change.now, wording, _measurement(followed, growth), hindrance)


def _measurement(followed: Followed, growth: Growth) -> Measurement | None:
    """Return the figures behind a growth, or None if either audit has no estimate."""
    change = followed.change
    old, new = change.contrasts
    groups = growth.groups or new.groups
    before, now = _measured(change.before, old, growth.before, groups), _measured(change.now, new, growth.now, groups)
    if before is None or now is None:
        return None
    subjects = _subjects(new, followed.study)
    first, second = (subjects.get(group) or generic_subject(group) for group in groups)
    moved = growth.change
    return Measurement(before, now, (first, second), groups, moved.value, moved.low, moved.high, moved.clusters)


def _measured(finding: Finding, contrast: Contrast, gap: Estimate, groups: tuple[str, str]) -> Measured | None:
    """Return one audit's side of a growth. It differs from the finding where reworded trials are left out."""
    if gap.value is None:
        return None
    is_clear = gap.low is not None and gap.high is not None and (gap.low > 0 or gap.high < 0)
    if finding.ratio:
        return Measured(1 + gap.value, is_clear, Ratio(contrast, groups).rates)
    means = with_group_means(replace(finding, estimate=gap.value), contrast).means
    return Measured(gap.value, is_clear, tuple(means.values()))


def _subjects(contrast: Contrast, study: StudyResult) -> Mapping[str, str]:
    """Return the words for a contrast's groups. A ratio's wording names two, and the gaps behind it name the rest."""
    conditions = {item for item in contrast.slice.items() if item[0] != MEASURE}
    behind = [
        c for c in study.analysis.contrasts if contrast.ratio and c.decision and conditions <= set(c.slice.items())
    ]
    return {
        group: subject
        for each in reversed([contrast, *behind])
        for group, subject in zip(each.groups, each.wording.subjects or (), strict=False)
    }


def _is_nearer_parity(first: Finding, second: Finding) -> bool:
    if first.estimate is None or second.estimate is None:
        return False
    return abs(first.estimate - first.parity) < abs(second.estimate - second.parity)


def _has_new_obstacle(shift: Shift) -> bool:
    return shift.movement is Movement.HARDER_TO_MEASURE and shift.is_headline


def _p_or_one(estimate: Estimate) -> float:
    return 1.0 if estimate.p is None else estimate.p
