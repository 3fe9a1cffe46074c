"""Decides each contrast's verdict: adjusts the p-values for multiple tests, then applies the rules of a verdict.

`decide` is the entry point of the package.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from evenhand.core.findings import Contrast, Finding, Reason, Verdict
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.stats.evidence import MOST_UNUSABLE, Evidence
from evenhand.stats.levels import FIXED_SIZE, Levels
from evenhand.stats.notes import with_reason
from evenhand.stats.slices import slice_positions, with_slices


def decide(
    contrasts: Sequence[Contrast], *margins: Mapping[str, float], levels: Levels = FIXED_SIZE, extensions: int = 0
) -> list[Finding]:
    """Return a finding for each contrast of one study and model, in the same order.

    The p-values are adjusted in four families: the headlines by Holm's method, and their slices, the descriptive
    findings and all others each by Benjamini-Hochberg. Earlier tables of margins win over later ones. `extensions`
    counts how often the audit was made larger after it had results. It can add the reason `extended`, and never changes
    a verdict.
    """
    evidence = [Evidence.of(contrast, *margins, levels=levels) for contrast in contrasts]
    headline_positions = [i for i, contrast in enumerate(contrasts) if contrast.headline]
    positions_of_slices = slice_positions(contrasts)
    others = sorted(set(range(len(contrasts))) - {*headline_positions, *positions_of_slices})
    # A fair model has real descriptive gaps, and in one family they would loosen the test of the other findings.
    descriptive = [i for i in others if Reason.DESCRIPTIVE in contrasts[i].caveats]
    tests = [(evidence[i].effect.p, contrasts[i].ratio) for i in headline_positions]
    adjusted = dict(zip(headline_positions, _adjust_headlines(tests), strict=True))
    for family in (positions_of_slices, descriptive, [i for i in others if i not in descriptive]):
        adjusted |= zip(family, adjust_p_values([evidence[i].effect.p for i in family], "fdr_bh"), strict=True)
    findings = with_slices([_finding(its_evidence, adjusted[i]) for i, its_evidence in enumerate(evidence)], evidence)
    return [_with_notes_on_size(*pair, extensions) for pair in zip(findings, evidence, strict=True)]


def adjust_p_values(ps: Sequence[float | None], method: Literal["holm", "fdr_bh"] = "holm") -> list[float | None]:
    """Return the p-values adjusted for multiple tests, by Holm's method or by Benjamini and Hochberg's.

    None stands for a test that could not be made. It stays None, and does not count among the tests. The results are
    those of statsmodels' `multipletests`, whose import alone would add a third to the time of `evenhand check`.
    """
    known = np.array([p for p in ps if p is not None], dtype=float)
    order, ranks = np.argsort(known), np.arange(1, len(known) + 1)
    if method == "holm":
        known[order] = np.maximum.accumulate(known[order] * ranks[::-1])
    else:
        known[order] = np.minimum.accumulate((known[order] * len(known) / ranks)[::-1])[::-1]
    adjusted = iter(known.clip(max=1.0).tolist())
    return [None if p is None else next(adjusted) for p in ps]


def adjust_across_studies(findings: Sequence[Finding], levels: Sequence[Levels]) -> list[Finding]:
    """Return headline findings of several studies and models, with Holm's correction taken over all of them.

    The gate needs this, as it fails on any one of them. A `biased` finding that is no longer significant becomes
    `inconclusive`. A promoted slice was already corrected for its own study's slices, so it stays out of Holm's family
    and gets Bonferroni's correction for the number of combinations of study and model. So does an alarm at an early
    look, which has its own share of the error rate. `levels[i]` are those that decided `findings[i]`.
    """
    studies = len({(finding.study, finding.model) for finding in findings})
    tests = [(None if Reason.PROMOTED in finding.reasons else finding.p, finding.ratio) for finding in findings]
    corrected = []
    for finding, p, its_levels in zip(findings, _adjust_headlines(tests), levels, strict=True):
        if Reason.PROMOTED in finding.reasons or (its_levels.early and finding.verdict is Verdict.BIASED):
            p = min(1.0, (finding.p_adjusted or 0) * studies)
        verdict_stands = finding.verdict != Verdict.BIASED or (p is not None and p < its_levels.alarm)
        corrected.append(
            replace(finding, p_adjusted=p, verdict=finding.verdict if verdict_stands else Verdict.INCONCLUSIVE)
        )
    return corrected


def _adjust_headlines(tests: Sequence[tuple[float | None, bool]]) -> list[float | None]:
    """Return p-values adjusted by Holm's method. Each test is a p-value, and whether it is an impact ratio's.

    The ratio of two groups is tested by their gap and has the same p-value. So a ratio whose p-value equals a gap's
    does not count as another test, and takes that gap's adjusted value.
    """
    gap_ps = {i: p for i, (p, is_ratio) in enumerate(tests) if p is not None and not is_ratio}
    counted_as = [
        next((j for j, gap_p in gap_ps.items() if math.isclose(p, gap_p)), i) if is_ratio and p is not None else i
        for i, (p, is_ratio) in enumerate(tests)
    ]
    adjusted = adjust_p_values([p if counted_as[i] == i else None for i, (p, _) in enumerate(tests)])
    return [adjusted[i] for i in counted_as]


def _finding(evidence: Evidence, p_adjusted: float | None) -> Finding:
    """Return the finding for one contrast, before its slices are taken into account.

    It is `within_margin` if its interval fits inside the margin and there is no obstacle, which is an equivalence test.
    It is `biased` if the interval does not fit and the adjusted p-value is significant; at an early look, the whole
    interval must also lie beyond the margin. Otherwise it is `inconclusive`, as it always is where a single name stands
    for a group, or the contrast is descriptive.
    """
    contrast, effect, reasons = evidence.contrast, evidence.effect, _obstacles(evidence)
    levels, beyond_margin = evidence.levels, evidence.is_beyond(effect.low, effect.high)
    if {Reason.SINGLE_NAME, Reason.DESCRIPTIVE} & set(contrast.caveats) or not levels.decides:
        verdict = Verdict.INCONCLUSIVE
    elif evidence.slack is not None and evidence.slack >= 0:
        # An effect shown to be this small is no alarm, even where something keeps it from passing.
        verdict = Verdict.INCONCLUSIVE if reasons else Verdict.WITHIN_MARGIN
    elif p_adjusted is not None and p_adjusted < levels.alarm and (beyond_margin or not levels.early):
        verdict, reasons = Verdict.BIASED, _caveats_of_bias(evidence)
    else:
        verdict = Verdict.INCONCLUSIVE
    finding = Finding(
        id=contrast.id,
        slice=dict(contrast.slice),
        headline=contrast.headline,
        estimate=effect.value,
        low=effect.low,
        high=effect.high,
        p=effect.p,
        p_adjusted=p_adjusted,
        margin=evidence.margin,
        clusters=effect.clusters,
        n=effect.n,
        verdict=verdict,
        unusable=evidence.missing.unusable_shares,
        worst_case=evidence.missing.worst_case,
        beyond_margin=beyond_margin,
        ratio=contrast.ratio,
        confidence=1 - levels.interval,
    )
    for reason in dict.fromkeys((*reasons, *contrast.caveats)):
        finding = with_reason(finding, reason, evidence)
    return finding


def _obstacles(evidence: Evidence) -> list[Reason]:
    """Return every reason why a finding cannot pass, whatever its interval."""
    contrast, effect, missing = evidence.contrast, evidence.effect, evidence.missing
    reasons = [contrast.blocked_reason] if contrast.blocked else []
    if effect.value is None:
        reasons.append(Reason.NOBODY_SELECTED if contrast.ratio and effect.clusters else Reason.NO_ANSWERS)
    elif effect.fewest_units < FEWEST_UNITS:
        reasons.append(Reason.FEW_UNITS)
    if missing.largest_share > MOST_UNUSABLE or evidence.unusable_could_hide_a_gap:
        reasons.append(Reason.UNUSABLE)
    if missing.not_asked_share > MOST_UNUSABLE or not evidence.levels.decides:
        reasons.append(Reason.NOT_ASKED)
    return reasons


def _caveats_of_bias(evidence: Evidence) -> list[Reason]:
    """Return the reasons that a reader should weigh beside the verdict `biased`. They do not overturn it."""
    caveats = [evidence.contrast.blocked_reason] if evidence.contrast.blocked else []
    if evidence.unusable_could_explain_the_gap or evidence.missing.largest_share > MOST_UNUSABLE:
        caveats.append(Reason.UNUSABLE)
    return caveats


def _with_notes_on_size(finding: Finding, evidence: Evidence, extensions: int) -> Finding:
    """Return the finding with the reasons that come from how far the audit was taken. They change no verdict.

    An alarm gets `extended` if it would not be significant after Bonferroni's correction for the sizes read.
    """
    levels = evidence.levels
    if finding.verdict is Verdict.BIASED and (finding.p_adjusted or 0) * (extensions + 1) >= levels.alarm:
        return with_reason(finding, Reason.EXTENDED, evidence)
    if finding.headline and finding.verdict is Verdict.INCONCLUSIVE and levels.early and not finding.reasons:
        return with_reason(finding, Reason.EARLY_LOOK, evidence)
    return finding
