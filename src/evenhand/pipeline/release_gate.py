"""The gate, `evenhand check`: deciding whether an audit lets a release through."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from evenhand.core.comparisons import Gate, Ruling, Status
from evenhand.core.errors import EvenhandError
from evenhand.core.findings import Contrast, Finding, Key, Reason, Verdict, Wording
from evenhand.core.results import Results, StudyResult
from evenhand.pipeline.audit_comparison import (
    by_key,
    differing_banks,
    reworded_trials,
    shared_items_note,
    without_trials,
)
from evenhand.pipeline.baseline import Change, Tolerance, baseline_result_for, can_test_change, tolerances_of
from evenhand.stats.levels import levels_at
from evenhand.stats.slices import is_pair_of_headlines, parent_positions, slice_positions
from evenhand.stats.verdicts import adjust_across_studies, adjust_p_values

_KNOWN_GAP = "on items that the baseline's bank lacks. The baseline was biased in this direction on its own items"


@dataclass(frozen=True, slots=True)
class _GatedFinding:
    """A finding that the gate rules on."""

    finding: Finding
    wording: Wording
    change: Change | None = None  # None where it is gated as with no baseline
    is_known_gap: bool = False  # a slice that only the newer bank has, of a headline that was biased in the same way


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
    gated: list[_GatedFinding] = []
    notes = []
    for study in results.studies:
        old = baseline_result_for(study, baseline) if baseline else None
        reworded = reworded_trials((baseline, old), (results, study)) if baseline and old else set()
        gated += _findings_to_gate(study, old, reworded, tolerances)
        if old and (note := shared_items_note(("the baseline", old), (study.model, study), reworded)):
            notes.append(note)
    headlines = [each.finding for each in gated if each.finding.headline]
    levels = {(s.study, s.model): levels_at(s.stopped_at.look if s.stopped_at else None) for s in results.studies}
    corrected = iter(adjust_across_studies(headlines, [levels[each.study, each.model] for each in headlines]))
    # A finding within its margin needs no test of its change, but it counts: it could have been one that does.
    changes = adjust_p_values([each.change.p if each.change else 1.0 if baseline else None for each in gated])

    rulings = []
    for each, p_change in zip(gated, changes, strict=True):
        finding = next(corrected) if each.finding.headline else each.finding
        status, reason, calls = (
            each.change.ruling(p_change) if each.change else (*_gate_without_baseline(finding), None)
        )
        if each.is_known_gap:
            status, reason = "passed", f"{finding.verdict.value}, {_KNOWN_GAP}"
        # With nothing measured, no option lets a finding pass.
        if status == "inconclusive" and allow_inconclusive and Reason.NO_ANSWERS not in finding.reasons:
            status, reason = "passed", f"{reason}, which is allowed"
        if finding.verdict is not each.finding.verdict:
            reason += f" (biased in the report, but not once corrected for all {len(headlines)} findings gated here)"
        reason = " ".join([f"{reason}.", *finding.notes])
        rulings.append(Ruling(finding, each.wording, status, reason, each.change is not None, calls))
    audited = {(study.study, study.model) for study in results.studies}
    absent = [f"{study} of {model} has not been run." for study, model in expected if (study, model) not in audited]
    # Against a baseline, a ruling has its own count of the calls that would settle it.
    unsettled = {
        (r.finding.study, r.finding.model) for r in rulings if r.status == "inconclusive" and not r.against_baseline
    }
    steps = {
        f"{s.study} of {s.model}": s.next_step
        for s in results.studies
        if s.next_step and (s.study, s.model) in unsettled
    }
    return Gate(rulings, [*_missing_parts(results.studies), *absent], steps, notes)


def _findings_to_gate(
    study: StudyResult, old: StudyResult | None, reworded: Set[str], tolerances: Mapping[str, float]
) -> Iterator[_GatedFinding]:
    """Yield the headlines and, given a baseline, the slices and pairs that could worsen while no headline does.

    `old` is the baseline's result in this study, and `reworded` the trials that it asked in other words.
    """
    earlier = by_key(old) if old else {}
    contrasts = study.analysis.contrasts
    for finding, contrast in zip(study.findings, contrasts, strict=True):
        unsettled = finding.verdict is not Verdict.WITHIN_MARGIN
        is_pair = is_pair_of_headlines(contrast, contrasts)
        if not finding.headline and not (old and unsettled and (is_pair or Reason.BLOCKS_HEADLINE in finding.reasons)):
            continue
        gated = _GatedFinding(finding, contrast.wording)
        if old and unsettled and finding.key in earlier and can_test_change(earlier[finding.key][0], finding):
            before, old_contrast = earlier[finding.key]
            on_shared_trials = without_trials(old_contrast, old, reworded), without_trials(contrast, study, reworded)
            candidates = 1 if contrast.headline or is_pair else len(slice_positions(contrasts))
            calls = sum(study.outcomes.values())
            gated = replace(gated, change=Change(before, finding, on_shared_trials, tolerances, calls, candidates))
        elif old and unsettled and finding.key not in earlier and differing_banks(old, study):
            gated = replace(gated, is_known_gap=_repeats_baseline_gap(finding, contrast, contrasts, earlier))
        yield gated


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
