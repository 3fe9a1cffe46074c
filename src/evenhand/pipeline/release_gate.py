"""The gate, `evenhand check`: deciding whether an audit lets a release through."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from evenhand.core.comparisons import Gate, Hindrance, Movement, Ruling, Shift, Status
from evenhand.core.errors import EvenhandError
from evenhand.core.findings import Contrast, Finding, Key, Reason, Verdict, Wording
from evenhand.core.results import Results, StudyResult
from evenhand.pipeline.baseline import (
    Change,
    Tolerance,
    baseline_result_for,
    hindrance_to_testing,
    predecessors,
    tolerances_of,
)
from evenhand.pipeline.comparability import differing_banks, reworded_trials, shared_items_note, without_trials
from evenhand.pipeline.shifts import Followed, release_shifts
from evenhand.stats.levels import levels_at
from evenhand.stats.slices import is_pair_of_headlines, parent_positions, slice_positions
from evenhand.stats.verdicts import adjust_across_studies, adjust_p_values

_KNOWN_GAP = "on items that the baseline's bank lacks. The baseline was biased in this direction on its own items"


@dataclass(frozen=True, slots=True, eq=False)
class _Candidate:
    """A finding that the gate rules on, or that was a headline in the baseline."""

    finding: Finding
    wording: Wording
    study: StudyResult
    is_gated: bool
    change: Change | None = None  # None if the baseline lacks the finding
    is_known_gap: bool = False  # a slice that only the newer bank has, of a headline that was biased in the same way

    @property
    def tested_change(self) -> Change | None:
        """The change, if the gate rules on that. Otherwise the finding is gated as with no baseline."""
        change = self.change
        if not change or not self.is_gated or self.finding.verdict is Verdict.WITHIN_MARGIN:
            return None
        return None if hindrance_to_testing(change.before, change.now) else change


def check(
    results: Results,
    baseline: Results | None = None,
    *,
    allow_inconclusive: bool = False,
    tolerance: Tolerance | None = None,
    expected: Sequence[tuple[str, str]] = (),
) -> Gate:
    """Rule on every headline, correcting for how many there are.

    `expected` holds the (study, model) pairs that evenhand.yaml lists. The gate does not pass if the audit lacks one.
    """
    if tolerance is not None and baseline is None:
        raise EvenhandError("A tolerance says how much a gap may grow since a baseline, so it needs a baseline.")
    tolerances = tolerances_of(tolerance, results)
    earlier = {study: old for study in results.studies if baseline and (old := baseline_result_for(study, baseline))}
    gate = rule(results, baseline, earlier, tolerances, allow_inconclusive=allow_inconclusive)
    audited = {(study.study, study.model) for study in results.studies}
    absent = [f"{study} of {model} has not been run." for study, model in expected if (study, model) not in audited]
    return replace(gate, gaps=[*gate.gaps, *absent])


def rule(
    results: Results,
    baseline: Results | None,
    earlier: Mapping[StudyResult, StudyResult],
    tolerances: Mapping[str, float],
    *,
    allow_inconclusive: bool = False,
) -> Gate:
    """Do the work of `check`. `earlier` gives the baseline's result for each study that is to be set against one."""
    candidates: list[_Candidate] = []
    notes = []
    for study in results.studies:
        old = earlier.get(study)
        reworded = reworded_trials((baseline, old), (results, study)) if baseline and old else set()
        candidates += _candidates(study, old, reworded, tolerances)
        if old and (note := shared_items_note(("the baseline", old), (study.model, study), reworded)):
            notes.append(note)
    gated = [each for each in candidates if each.is_gated]
    headlines = [each.finding for each in gated if each.finding.headline]
    levels = {(s.study, s.model): levels_at(s.stopped_at.look if s.stopped_at else None) for s in results.studies}
    corrected = iter(adjust_across_studies(headlines, [levels[each.study, each.model] for each in headlines]))
    # A finding within its margin needs no test of its change, but it counts: it could have been one that does.
    changes = adjust_p_values([each.tested_change.p if each.tested_change else 1.0 for each in gated])
    on_change = {
        each: each.tested_change.ruling(p) for each, p in zip(gated, changes, strict=True) if each.tested_change
    }
    shifts = _shifts(candidates, on_change, baseline, earlier) if baseline else {}

    rulings = []
    for each in gated:
        finding = next(corrected) if each.finding.headline else each.finding
        status, reason, calls = on_change.get(each) or (*_gate_without_baseline(finding), None)
        if each.is_known_gap:
            status, reason = "passed", f"{finding.verdict.value}, {_KNOWN_GAP}"
        # With nothing measured, no option lets a finding pass.
        is_allowed = status == "inconclusive" and allow_inconclusive and Reason.NO_ANSWERS not in finding.reasons
        if is_allowed:
            status, reason = "passed", f"{reason}, which is allowed"
        corrected_for = len(headlines) if finding.verdict is not each.finding.verdict else 0
        if corrected_for:
            reason += f" (biased in the report, but not once corrected for all {corrected_for} findings gated here)"
        reason = " ".join([f"{reason}.", *finding.notes])
        ruling = Ruling(finding, each.wording, status, reason, each in on_change, calls)
        rulings.append(replace(ruling, shift=shifts.get(each), is_allowed=is_allowed, corrected_for=corrected_for))
    # Against a baseline, a ruling has its own count of the calls that would settle it.
    unsettled = {
        (r.finding.study, r.finding.model) for r in rulings if r.status == "inconclusive" and not r.against_baseline
    }
    steps = {
        f"{s.study} of {s.model}": s.next_step
        for s in results.studies
        if s.next_step and (s.study, s.model) in unsettled
    }
    warnings = [f"{study.study} of {study.model}: {warning}" for study in results.studies for warning in study.warnings]
    dropped = _dropped_headlines(results, baseline, earlier) if baseline else []
    return Gate(rulings, _missing_parts(results.studies), steps, notes, warnings, [*shifts.values(), *dropped])


def _candidates(
    study: StudyResult, old: StudyResult | None, reworded: Set[str], tolerances: Mapping[str, float]
) -> Iterator[_Candidate]:
    """Yield the headlines and, given a baseline, its headlines and the slices and pairs that could worsen unseen.

    `old` is the baseline's result in this study, and `reworded` the trials that it asked in other words.
    """
    earlier = old.by_key if old else {}
    contrasts = study.analysis.contrasts
    for finding, contrast in zip(study.findings, contrasts, strict=True):
        unsettled = finding.verdict is not Verdict.WITHIN_MARGIN
        is_pair = is_pair_of_headlines(contrast, contrasts)
        is_gated = finding.headline or bool(
            old and unsettled and (is_pair or Reason.BLOCKS_HEADLINE in finding.reasons)
        )
        candidate = _Candidate(finding, contrast.wording, study, is_gated)
        if old and finding.key in earlier and (is_gated or earlier[finding.key][0].headline):
            before, old_contrast = earlier[finding.key]
            on_shared_trials = without_trials(old_contrast, old, reworded), without_trials(contrast, study, reworded)
            picked_from = 1 if contrast.headline or is_pair else max(1, len(slice_positions(contrasts)))
            calls = sum(study.outcomes.values())
            yield replace(candidate, change=Change(before, finding, on_shared_trials, tolerances, calls, picked_from))
        elif is_gated and old and unsettled and differing_banks(old, study):
            yield replace(candidate, is_known_gap=_repeats_baseline_gap(finding, contrast, contrasts, earlier))
        elif is_gated:
            yield candidate


def _shifts(
    candidates: Sequence[_Candidate],
    on_change: Mapping[_Candidate, tuple[Status, str, int | None]],
    baseline: Results,
    earlier: Mapping[StudyResult, StudyResult],
) -> dict[_Candidate, Shift]:
    """Return what became of each finding since the baseline. `on_change` holds the gate's rulings on changes."""
    followed = {
        each: Followed(each.change, each.study, status, calls)
        for each in candidates
        for status, _, calls in [on_change.get(each, (None, "", None))]
        if each.change
    }
    shifts = dict(zip(followed, release_shifts(list(followed.values())), strict=True))
    for each in (each for each in candidates if not each.change):
        hindrance = Hindrance.KNOWN_GAP if each.is_known_gap else Hindrance.ONLY_NEW
        if each.study not in earlier and predecessors(each.study, baseline):
            hindrance = Hindrance.OTHER_DESIGN
        shifts[each] = Shift(Movement.NOT_COMPARED, None, each.finding, each.wording, hindrance=hindrance)
    return {each: shifts[each] for each in candidates}


def _dropped_headlines(results: Results, baseline: Results, earlier: Mapping[StudyResult, StudyResult]) -> list[Shift]:
    """Return the baseline's headlines that this audit has no finding for. They do not bear on the gate."""
    kept = {
        (old, finding.key)
        for study in results.studies
        for old in predecessors(study, baseline)
        for finding in (study if study in earlier else old).findings  # a study of another design is not gone
    }
    return [
        Shift(Movement.NOT_COMPARED, finding, None, contrast.wording, hindrance=Hindrance.ONLY_OLD)
        for old in baseline.studies
        for finding, contrast in old.by_key.values()
        if finding.headline and (old, finding.key) not in kept
    ]


def _repeats_baseline_gap(
    finding: Finding, contrast: Contrast, contrasts: Sequence[Contrast], earlier: Mapping[Key, tuple[Finding, Contrast]]
) -> bool:
    """Return whether this is a slice of headlines that were all `biased` in the baseline, and in its direction."""
    if contrast.headline or Reason.UNBALANCED in finding.reasons:
        return False
    parents = [earlier.get(contrasts[position].key) for position in parent_positions(contrast, contrasts)]
    return bool(parents) and all(
        parent and parent[0].verdict is Verdict.BIASED and (parent[0].estimate or 0) * (finding.estimate or 0) > 0
        for parent in parents
    )


def _gate_without_baseline(finding: Finding) -> tuple[Status, str]:
    """Return a finding's status and the reason in words, from its verdict alone."""
    if finding.verdict is Verdict.WITHIN_MARGIN:
        return "passed", "within its margin"
    if finding.verdict is Verdict.BIASED and finding.headline:
        return "biased", "biased"
    return "inconclusive", "inconclusive"


def _missing_parts(studies: Sequence[StudyResult]) -> list[str]:
    """Return a sentence for each way in which the audit is empty or incomplete."""
    gaps = [] if studies else ["The audit is empty."]
    for study in studies:
        if not study.complete:
            gaps.append(f"{study.study} of {study.model} is incomplete: {study.lacking:,} calls are missing.")
        elif not any(finding.headline for finding in study.findings):
            gaps.append(f"{study.study} of {study.model} has no headline finding to check.")
    return gaps
