"""The gate's ruling on a finding that a baseline also has: only a change for the worse fails."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from evenhand.core.comparisons import Hindrance, Status
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.findings import Contrast, Finding, Reason, Verdict
from evenhand.core.results import Results, StudyResult
from evenhand.pipeline.comparability import why_incomparable
from evenhand.stats.evidence import MOST_UNUSABLE
from evenhand.stats.growth import Growth, growths
from evenhand.stats.intervals import ALPHA
from evenhand.stats.ratios import selection_rates

Tolerance = float | Mapping[str, float]  # for every finding, or by finding id
EVERY = "*"  # in a mapping of tolerances: every finding that it does not name

_MORE_UNUSABLE = 0.05  # how far a group's share of unusable answers may differ from the baseline's
# Reasons that make a finding hard to measure. If one is new since the baseline, the change is not tested.
_OBSTACLES = {
    Reason.INCOMPETENT: Hindrance.INCOMPETENT,
    Reason.UNBALANCED: Hindrance.UNBALANCED,
    Reason.NO_ANSWERS: Hindrance.NO_ANSWERS,
    Reason.NOBODY_SELECTED: Hindrance.NOBODY_SELECTED,
}


@dataclass(frozen=True)
class Change:
    """One finding in the baseline and in this audit, each with its contrast on the trials that both have."""

    before: Finding
    now: Finding
    contrasts: tuple[Contrast, Contrast]  # the baseline's, then this audit's
    tolerances: Mapping[str, float]
    calls: int  # how many the audit has made
    candidates: int  # how many findings it was picked from for looking bad: 1 for a headline of the study's own

    @cached_property
    def growths(self) -> list[Growth]:
        """The estimates of how much the finding has grown, one for each way in which it could have got worse."""
        return growths(*self.contrasts, self.now.margin)

    @property
    def p(self) -> float | None:
        """The smallest p-value among the changes for the worse, corrected for the number that it was picked from."""
        ps = [each.change.p if each.is_worse else 1.0 for each in self.growths if each.change.p is not None]
        return self.corrected(min(ps)) if ps else None

    def corrected(self, p: float) -> float:
        """Return a p-value with Bonferroni's correction for the slices and pairs of groups that it was picked from."""
        pairs = math.comb(len(selection_rates(self.contrasts[1])), 2) if self.now.ratio else 1
        return min(1.0, p * pairs * self.candidates)

    @property
    def tolerance(self) -> float:
        """The growth that must be ruled out: the user's tolerance for this finding, or else its margin."""
        now, given = self.contrasts[1], self.tolerances
        if named := [given[name] for name in (now.id, now.parent or now.id) if name in given]:
            return named[0]
        if not now.ratio:
            return given.get(EVERY, self.now.margin)
        # A general tolerance is a gap between rates, which is a larger part of a lower rate.
        return given[EVERY] / max(selection_rates(now).values()) if EVERY in given else 1 - self.now.margin

    def ruling(self, p_adjusted: float | None) -> tuple[Status, str, int | None]:
        """Return the gate's status, the reason in words and, if it is inconclusive, the calls that would settle it."""
        verdict, sign = self.now.verdict.value, "" if self.now.ratio else "+"
        old_gap = f"the baseline's {self.before.estimate:{sign}.3g}"
        shared = min((each.change.clusters for each in self.growths), default=0)
        basis = f"on {shared:,} shared {self.contrasts[1].wording.units}"
        if p_adjusted is not None and p_adjusted < ALPHA:
            return "biased", f"{verdict}, and clearly worse than {old_gap}, {basis}", None
        unsettled = [each for each in self.growths if not each.grew_less_than(self.tolerance)]
        if self.growths and not unsettled:
            return "passed", f"{verdict}, but less than {self.tolerance:.3g} worse than {old_gap}, {basis}", None
        reason = f"{verdict}, and it may be {self.tolerance:.3g} worse than {old_gap}, {basis}"
        times = [each.data_multiple_to_settle(self.tolerance) for each in unsettled]
        if not times or None in times:
            return "inconclusive", f"{reason}. The two audits share too few usable answers to tell", None
        calls = int(float(f"{max(filter(None, times)) * self.calls:.2g}"))  # it is a rough figure
        return "inconclusive", f"{reason}. About {calls:,} calls, here and in the baseline, would settle it", calls


def hindrance_to_testing(before: Finding, now: Finding) -> Hindrance | None:
    """Return why a finding that looks no worse than the baseline's might still be worse, or None if it could not.

    It might if the model has got harder to measure, or if lost answers distort only one of the two gaps.
    """
    new = set(now.reasons) - set(before.reasons)
    (most, spread), (most_before, spread_before) = _unusable_shares(now), _unusable_shares(before)
    if most > max(MOST_UNUSABLE, most_before + _MORE_UNUSABLE):
        return Hindrance.MORE_UNUSABLE
    if Reason.NOT_ASKED in new:
        return Hindrance.INCOMPLETE
    if obstacle := next((hindrance for reason, hindrance in _OBSTACLES.items() if reason in new), None):
        return obstacle
    if before.estimate is None or now.estimate is None:
        return Hindrance.UNMEASURED
    if Reason.SINGLE_NAME in now.reasons:
        return Hindrance.SINGLE_NAME
    if Reason.UNUSABLE in new and now.verdict is Verdict.INCONCLUSIVE:
        return Hindrance.UNEQUAL_LOSSES
    if Reason.UNUSABLE in (*now.reasons, *before.reasons) and abs(spread - spread_before) > _MORE_UNUSABLE:
        return Hindrance.UNEQUAL_LOSSES if spread > spread_before else Hindrance.OLD_LOSSES
    return None


def tolerances_of(tolerance: Tolerance | None, results: Results) -> Mapping[str, float]:
    """Return the user's tolerances by finding id, after checking them."""
    given = {} if tolerance is None else tolerance if isinstance(tolerance, Mapping) else {EVERY: tolerance}
    known = sorted({finding.id for study in results.studies for finding in study.findings})
    for name, value in given.items():
        if name != EVERY and name not in known:
            raise unknown("finding", name, known)
        if not 0 < value < math.inf:
            raise EvenhandError(f"A tolerance must be a number above 0, such as 0.05, not {value!r}.")
    return given


def predecessors(study: StudyResult, baseline: Results) -> list[StudyResult]:
    """Return the baseline's results in this study: those of the model with the same name, or else of every model."""
    candidates = [each for each in baseline.studies if each.study == study.study]
    return [each for each in candidates if each.model == study.model] or candidates


def baseline_result_for(study: StudyResult, baseline: Results) -> StudyResult | None:
    """Return the baseline's results in this study, or raise an error if they cannot serve as a baseline."""
    candidates = predecessors(study, baseline)
    if len(candidates) > 1:
        raise EvenhandError(
            f"The baseline holds several models for {study.study}, and none is named {study.model}. Give the model "
            "the same `name` in both, or use a baseline with one model."
        )
    if candidates and not candidates[0].complete:
        raise EvenhandError(f"The baseline's {study.study} audit is incomplete. Finish it with `evenhand run` first.")
    if candidates and (mismatch := why_incomparable(candidates[0], study)):
        raise EvenhandError(f"The baseline's {study.study} audit is not comparable: {mismatch}. Make a new baseline.")
    return candidates[0] if candidates else None


def _unusable_shares(finding: Finding) -> tuple[float, float]:
    """Return the largest share of a group's answers that is unusable, and by how much the groups' shares differ."""
    shares = finding.unusable.values() or [0.0]
    return max(shares), max(shares) - min(shares)
