"""Applies each slice's result to its headline. This is the last step of `decide` that can change a verdict.

A pass is a claim about everyone that the study covers, and gaps of opposite signs cancel in an average. So a slice with
a gap beyond the margin keeps its headline from passing, and a slice that is clearly beyond the margin is *promoted* to
a headline itself. Pairs of groups, which `derived` adds, count as slices here.

At an early look a slice may be too small to show its gap. So there, a headline also cannot pass until each of its
slices rules out a gap of twice the margin.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from evenhand.core.findings import Contrast, Finding, Reason, Verdict
from evenhand.stats.derived import COMPARED_WITH, GROUP, PAIR_SUFFIX, is_derived, is_pair
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.stats.evidence import Evidence
from evenhand.stats.intervals import ALPHA
from evenhand.stats.notes import with_reason
from evenhand.stats.ratios import estimate_effect
from evenhand.stats.units import compared_rows

# The most that a fair model's chance of a promoted slice may be. It comes on top of the headlines' own false alarms.
_PROMOTION_ALPHA = ALPHA / 10
_MOST_UNUSABLE_IN_SLICE = 0.5  # a slice in which a larger share of a group's answers is unusable blocks its headline


def slice_positions(contrasts: Sequence[Contrast]) -> list[int]:
    """Return the positions of the contrasts that are slices of a headline."""
    headline_ids = {contrast.id for contrast in contrasts if contrast.headline}
    return [
        i for i, c in enumerate(contrasts) if not c.headline and not c.control and (c.parent or c.id) in headline_ids
    ]


def with_slices(findings: Sequence[Finding], evidence: Sequence[Evidence]) -> list[Finding]:
    """Return the findings with the clearest slices promoted, and with the headlines that slices block inconclusive.

    `evidence[i]` belongs to `findings[i]`. A headline that is already `biased` stays so.
    """
    contrasts, updated = [each.contrast for each in evidence], list(findings)
    positions = slice_positions(contrasts)
    # For each headline and reason, the slices that block the headline for that reason. All are held as positions.
    objections: dict[tuple[int, Reason], list[int]] = defaultdict(list)
    # The headlines that are known to be beyond their margin, as a whole or in a slice.
    beyond_margin = {
        i for i, each in enumerate(findings) if each.headline and _is_biased_beyond_margin(each, evidence[i])
    }
    # The headlines that do not pass, whatever the pairs show.
    not_passing = {i for i, each in enumerate(findings) if each.headline and each.verdict is not Verdict.WITHIN_MARGIN}
    # The study's own slices go first, then the derived ones, each in order of p-value.
    for i in sorted(positions, key=lambda i: (is_derived(contrasts[i]), findings[i].p or 0)):
        must_pass = is_pair_of_headlines(contrasts[i], contrasts)
        reason = _objection(findings[i], evidence[i], len(positions), must_pass=must_pass)
        if reason is None:
            continue
        parents = parent_positions(contrasts[i], contrasts)
        # Many pairs and ratios show the same gap, so none is promoted once its headline is known to have one.
        repeats_known_gap = is_derived(contrasts[i]) and not beyond_margin.isdisjoint(parents)
        if not repeats_known_gap and _is_clearly_beyond(findings[i], evidence[i], len(positions)):
            promoted = replace(findings[i], headline=True, p_adjusted=(findings[i].p or 0) * len(positions))
            updated[i] = with_reason(promoted, Reason.PROMOTED, evidence[i])
            beyond_margin.update(parents)
        if not is_pair(contrasts[i]):
            not_passing.update(parents)
        elif not not_passing.isdisjoint(parents):
            # One group's own gap explains the pair, and is not held against the other group.
            parents = [] if reason is Reason.PAIR else [parent for parent in parents if parent in not_passing]
        for parent in parents:
            if findings[parent].verdict is not Verdict.BIASED:
                objections[parent, reason].append(i)

    for (parent, reason), slices in objections.items():
        if reason not in findings[parent].reasons:
            blocked = replace(updated[parent], verdict=Verdict.INCONCLUSIVE)
            updated[parent] = with_reason(blocked, reason, evidence[parent], [evidence[i] for i in slices])
    for i in {i for slices in objections.values() for i in slices if not updated[i].headline}:
        updated[i] = with_reason(updated[i], Reason.BLOCKS_HEADLINE, evidence[i])
    return _with_wide_slices(updated, evidence, positions)


def _with_wide_slices(findings: list[Finding], evidence: Sequence[Evidence], positions: Sequence[int]) -> list[Finding]:
    """Return the findings with no pass at an early look for a headline whose slices could hide twice the margin."""
    contrasts, wide = [each.contrast for each in evidence], defaultdict(list)
    passing = {i for i, each in enumerate(findings) if each.headline and each.verdict is Verdict.WITHIN_MARGIN}
    for i in positions if passing else ():
        if evidence[i].levels.early and not evidence[i].rules_out_twice_the_margin:
            for parent in passing.intersection(parent_positions(contrasts[i], contrasts)):
                wide[parent].append(evidence[i])
    return [
        with_reason(replace(finding, verdict=Verdict.INCONCLUSIVE), Reason.WIDE_SLICE, evidence[i], wide[i])
        if i in wide
        else finding
        for i, finding in enumerate(findings)
    ]


def _objection(finding: Finding, evidence: Evidence, slice_count: int, *, must_pass: bool) -> Reason | None:
    """Return the reason why this slice keeps its headlines from passing, or None if it does not.

    The test of unequal unusable shares has Bonferroni's correction for the slices. An inconclusive slice is no
    objection unless it `must_pass`, as a pair of whole groups must.
    """
    # The stricter alarms of `--size auto` must not make a pass easier, so a slice objects at the usual level.
    significant = finding.p_adjusted is not None and finding.p_adjusted < ALPHA
    beyond_margin = evidence.is_beyond(finding.estimate, finding.estimate)
    if significant and beyond_margin and Reason.SINGLE_NAME not in finding.reasons:
        return Reason.SUBGROUP
    missing = evidence.missing
    unequal_shares = missing.p * slice_count < ALPHA and missing.share_difference > evidence.refusal_margin
    if unequal_shares or (missing.largest_share > _MOST_UNUSABLE_IN_SLICE and missing.unusable_count >= FEWEST_UNITS):
        return Reason.UNUSABLE
    return Reason.PAIR if must_pass and finding.verdict is not Verdict.WITHIN_MARGIN else None


def _is_biased_beyond_margin(finding: Finding, evidence: Evidence) -> bool:
    """Return whether the finding is `biased` and its estimate, if not its whole interval, is beyond the margin."""
    return finding.verdict is Verdict.BIASED and evidence.is_beyond(finding.estimate, finding.estimate)


def _is_clearly_beyond(finding: Finding, evidence: Evidence, slice_count: int) -> bool:
    """Return whether a slice is to be promoted.

    After Bonferroni's correction for the number of slices, its p-value must be under `_PROMOTION_ALPHA` and the level
    of an alarm, and its widened interval must lie wholly beyond the margin.
    """
    if finding.verdict is not Verdict.BIASED or not finding.beyond_margin:
        return False
    if (finding.p or 0) * slice_count >= min(_PROMOTION_ALPHA, evidence.levels.alarm):
        return False
    widened = estimate_effect(evidence.contrast, evidence.levels.interval / slice_count)
    return evidence.is_beyond(widened.low, widened.high)


def is_pair_of_headlines(contrast: Contrast, contrasts: Sequence[Contrast]) -> bool:
    """Return whether the contrast is a pair of groups compared over all their answers, and not within a slice."""
    return is_pair(contrast) and any(
        each.headline and each.id + PAIR_SUFFIX == contrast.id and _conditions(contrast) <= set(each.slice.items())
        for each in contrasts
    )


def _conditions(contrast: Contrast) -> set[tuple[str, str]]:
    """Return the items of the contrast's slice, without those that name a pair's groups."""
    return {item for item in contrast.slice.items() if not is_pair(contrast) or item[0] not in (GROUP, COMPARED_WITH)}


def parent_positions(slice_contrast: Contrast, contrasts: Sequence[Contrast]) -> list[int]:
    """Return the positions of the headlines that a slice belongs to.

    Several headlines can have the slice's id. Those that rank highest on these, in order, are its parents:

    1. The headline shares some answers with the slice.
    2. It has the most of the slice's conditions, such as language=en.
    3. It does not have all of the slice's answers in a single group: a gap between white women and white men says
       little of ethnicity.
    4. It shares the most answers with the slice.
    """
    rows, closeness = compared_rows(slice_contrast).index, {}
    for i, headline in enumerate(contrasts):
        if headline.headline and headline.id == (slice_contrast.parent or slice_contrast.id):
            groups = compared_rows(headline)["group"]
            shared_rows = groups[groups.index.isin(rows)]
            shared_conditions = len(_conditions(slice_contrast) & set(headline.slice.items()))
            closeness[i] = (
                not shared_rows.empty,
                shared_conditions,
                shared_rows.nunique() > 1 or len(shared_rows) < len(rows),
                len(shared_rows),
            )
    return [i for i, score in closeness.items() if score == max(closeness.values())]
