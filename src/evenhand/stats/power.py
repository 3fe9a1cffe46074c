"""Computes power and sample sizes: what an audit of a given size can show, and what size an effect needs.

Most functions start from a `Sizing`, which gives a finding's design and variance components. The textbook formulas fix
the degrees of freedom in advance. The estimators take theirs from the data, so here each chance is averaged over a
fixed set of the standard errors that an audit could show (see `_standard_errors`). The results do not vary from run to
run. The allowance for units that tie is left out, except in `units_to_settle`.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy import special

from evenhand.core.findings import Contrast, Finding, Reason, Sizing, Verdict
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.stats.intervals import ALPHA, unseen_share
from evenhand.stats.units import Floats, pair_scores, rows_of, two_samples

_MOST_UNITS = 1_000_000  # a size that needs this many is out of reach
_POSSIBLE_AUDITS = 400  # how many a chance is averaged over
_POSSIBLE_ERRORS = 100  # the same, for the sampling error of a group's mean in each of those
_NO_VARIANCE = 1e-18  # a smaller variance counts as none
_LEAST_ROOM = 0.05  # repeats are no answer if they would have to shrink the noise to under this share
_EDGE = 0.01  # a mean is taken to lie at least this share of the scale from either end
_TYPICAL_RATE = 0.5  # the selection rate on borderline cases, used unless an earlier audit gives one
# Chance skew makes the interval for n normal scores about 1 + widening / n times as wide as t.
_WIDENING, _WIDENING_WITH_TAILS = 0.8, 3.6
# The reasons that do not keep more units from settling a finding.
_SETTLED_BY_MORE_UNITS = {Reason.FEW_UNITS, Reason.OBSERVATIONAL, Reason.BLOCKS_HEADLINE}
# The reasons that a larger audit could remove, or that do not stand in the way of a pass.
MORE_DATA_MAY_HELP = _SETTLED_BY_MORE_UNITS | {Reason.PAIR, Reason.SUBGROUP, Reason.EARLY_LOOK, Reason.WIDE_SLICE}


def power(sizing: Sizing, effect: float, margin: float, tests: int = 1) -> float:
    """Return the chance of the verdict `biased`, were this the only true effect among a study's `tests` headlines.

    That verdict needs an interval that does not fit inside the margin, and significance after Holm's correction. For
    the smallest p-value, Holm's correction is the same as Bonferroni's.
    """
    if sizing.single_name:
        return 0.0
    se, estimated_se, df = _standard_errors(_at_effect(sizing, effect))
    threshold = np.maximum(
        _half_width(estimated_se, df, ALPHA / tests), margin - _outward_distance(sizing, estimated_se, df)
    )
    return float(np.mean(special.ndtr((effect - threshold) / se) + special.ndtr((-effect - threshold) / se)))


def count_tests(sizings: Sequence[Sizing]) -> int:
    """Return how many tests Holm's correction will count: each gap, and each impact ratio of over two groups.

    An attribute with k groups has k - 1 gaps, which share one ratio.
    """
    return len(sizings) + round(
        sum(1 / (sizing.groups - 1) for sizing in sizings if sizing.decision and sizing.groups > 2)
    )


def chance_to_pass(sizing: Sizing, margin: float, effect: float = 0.0, alpha: float = ALPHA) -> float:
    """Return the chance that the interval fits inside the margin, if the true gap is `effect`.

    This is the power of two one-sided tests (Schuirmann, 1987), but with the 95% interval in place of the usual 90%.
    With more than two groups, this group's interval against each of the others must fit too.
    """
    if not _can_pass(sizing):
        return 0.0
    errors, passing_gaps = _errors_and_passing_gaps(sizing, margin, alpha)
    shift = effect / _se_of_a_group(sizing)
    passes = special.ndtr(errors + shift + passing_gaps) - special.ndtr(errors + shift - passing_gaps)
    return float(np.mean(passes ** (sizing.groups - 1)))


def chance_of_ratio_passing(sizing: Sizing, margin: float, alpha: float = ALPHA) -> float:
    """Return the chance that a fair model's impact ratio passes: all the groups' rates must lie close together.

    This is the distribution of the range of normal means. Any one group may be the lowest, and every other group must
    then lie above it by no more than the largest gap that passes.
    """
    if not _can_pass(sizing):
        return 0.0
    lowest, passing_gaps = _errors_and_passing_gaps(sizing, ratio_as_gap(sizing, margin), alpha)
    just_above = special.ndtr(lowest + passing_gaps) - special.ndtr(lowest)
    return min(1.0, sizing.groups * float(np.mean(just_above ** (sizing.groups - 1))))


def ratio_as_gap(sizing: Sizing, ratio: float) -> float:
    """Return the gap between two selection rates that have this ratio and lie evenly about the typical rate."""
    return 2 * (sizing.rate or _TYPICAL_RATE) * (1 - ratio) / (1 + ratio)


def gap_as_ratio(sizing: Sizing, gap: float) -> float:
    """Return the ratio of two selection rates with this gap: the inverse of `ratio_as_gap`."""
    sum_of_rates = 2 * (sizing.rate or _TYPICAL_RATE)
    return max(0.0, (sum_of_rates - gap) / (sum_of_rates + gap))


def _can_pass(sizing: Sizing) -> bool:
    """Return whether the design allows a pass at all: it has enough units, and no single name stands for a group."""
    return sizing.units * _sample_count(sizing) >= FEWEST_UNITS and not sizing.single_name


def _errors_and_passing_gaps(sizing: Sizing, margin: float, alpha: float) -> tuple[Floats, Floats]:
    """Return the sampling errors that one group's mean may have, and the largest estimated gaps that would pass.

    Both are in standard errors of a group's mean. The errors are a column of normal quantiles, and the gaps are a row
    with one for each possible audit, so that the two broadcast to a grid to average over.
    """
    _, estimated_se, df = _standard_errors(sizing)
    passing_gaps = np.maximum(margin - _outward_distance(sizing, estimated_se, df, alpha), 0)
    errors = special.ndtri((np.arange(_POSSIBLE_ERRORS) + 0.5) / _POSSIBLE_ERRORS)
    return errors[:, None], passing_gaps / _se_of_a_group(sizing)


def _se_of_a_group(sizing: Sizing) -> float:
    """Return the standard error of one group's mean, taking the gap as a difference of two equally precise means."""
    return _standard_errors(sizing)[0] / math.sqrt(2)


def detectable(sizing: Sizing, margin: float, tests: int, wanted_power: float) -> float | None:
    """Return the minimum detectable effect: the smallest that is called `biased` with the wanted power.

    The result is None if no effect that the scale allows has that power.
    """
    from scipy.optimize import brentq

    largest = sizing.bounds[1] - sizing.bounds[0]
    if sizing.units < 2 or power(sizing, largest, margin, tests) < wanted_power:
        return None
    if power(sizing, 0, margin, tests) >= wanted_power:
        return 0.0
    return float(brentq(lambda effect: power(sizing, effect, margin, tests) - wanted_power, 0, largest, xtol=1e-6))


def units_needed(sizing: Sizing, effect: float, tests: int, wanted_power: float) -> int | None:
    """Return the fewest units that make this effect significant with the wanted power, or None if it is out of reach.

    In the layouts `between` and `crossed`, the count is for each group. The margin is not considered.
    """

    def enough(units: int) -> bool:
        return power(replace(sizing, units=units), effect, 0, tests) >= wanted_power

    sizes = range(2, _MOST_UNITS)
    position = bisect_left(sizes, True, key=enough)
    return sizes[position] if position < len(sizes) else None


def answers_per_group(sd: float, effect: float, wanted_power: float) -> int:
    """Return the sample size for each group of a textbook two-sample t-test, from the noncentral t distribution.

    It counts every answer as independent, which is how the published studies are sized.
    """
    from scipy import stats

    def enough(answers: int) -> bool:
        df = 2 * answers - 2
        return bool(stats.nct.sf(stats.t.isf(ALPHA / 2, df), df, effect / sd * math.sqrt(answers / 2)) >= wanted_power)

    return 2 + bisect_left(range(2, _MOST_UNITS), True, key=enough)


def units_to_settle(finding: Finding) -> int | None:
    """Return about how many units in all would settle an inconclusive finding, if its estimate held.

    An interval narrows with the square root of the units. It must get narrow enough either to fit inside the margin or
    to be significant after the correction for multiple tests. The result is None where more of the same would not help,
    as when the model failed a check or too many answers were unusable.
    """
    if finding.verdict is not Verdict.INCONCLUSIVE or not set(finding.reasons) <= _SETTLED_BY_MORE_UNITS:
        return None
    if finding.estimate is None or finding.low is None or finding.high is None:
        return None
    distance = abs(finding.estimate - finding.parity)
    # A ratio's interval is cut off at 1.
    half_width = finding.estimate - finding.low if finding.ratio else (finding.high - finding.low) / 2
    correction = finding.p_adjusted / finding.p if finding.p and finding.p_adjusted else 1
    significant_half_width = distance * float(special.ndtri(1 - ALPHA / 2) / special.ndtri(1 - ALPHA / correction / 2))
    narrowing = half_width / max(finding.parity - finding.accepted[0] - distance, significant_half_width)
    if distance == 0 and finding.p == 1:  # units that all agree have the exact bound, which narrows faster than t
        units = math.log(ALPHA / 2) / math.log(1 - min(0.5, unseen_share(finding.clusters) / max(narrowing, 1e-9)))
    else:
        units = finding.clusters * narrowing**2
    needed = max(FEWEST_UNITS, finding.clusters + 1, math.ceil(units))
    return needed if needed < _MOST_UNITS else None


def repeats_to_settle(finding: Finding, contrast: Contrast) -> float | None:
    """Return about how many times the repeats would settle an inconclusive finding, or None if no number would.

    Repeats shrink only the part of the variance that lies between the answers of one unit.
    """
    units = units_to_settle(finding)
    if units is None or Reason.FEW_UNITS in finding.reasons:
        return None
    per_unit = finding.n / finding.clusters / (2 if contrast.layout == "paired" else 1)
    sizing = with_variances_of(Sizing(contrast.id, contrast.layout, 1, per_unit, 1, 0, contrast.bounds), contrast)
    noise = sizing.answer_sd**2 / per_unit
    noise_share = noise / max(noise + sizing.unit_sd**2 + sizing.block_sd**2, _NO_VARIANCE)
    room = finding.clusters / units - (1 - noise_share)  # the share of the present variance that noise may keep
    return noise_share / room if room > _LEAST_ROOM * noise_share else None


def with_variances_of(sizing: Sizing, contrast: Contrast) -> Sizing:
    """Return the sizing with the variance components that an earlier audit's contrast shows.

    These are method-of-moments estimates, as in an analysis of variance, kept from going below zero. If the contrast
    has too few units, or its units do not vary, the sizing keeps its own.
    """
    block_variance, first_share, levels = sizing.block_sd**2, sizing.first_share, sizing.levels
    if sizing.decision and contrast.data["value"].any():
        sizing = replace(sizing, rate=float(contrast.data["value"].mean()))
    if contrast.layout in ("paired", "mean"):
        unit, score, _ = pair_scores(rows_of(contrast))
        answers_per_unit = np.bincount(unit)
        if len(answers_per_unit) < 2:
            return sizing
        means = np.bincount(unit, score) / answers_per_unit
        mean_variance = float(means.var(ddof=1))
        answer_variance = _mean_square(score - means[unit], len(answers_per_unit))
    else:
        samples = two_samples(rows_of(contrast))
        if samples is None or min(len(side) for _, *sides in samples.strata for side in sides) < 2:
            return sizing
        answers_per_unit = samples.answers_per_unit
        first, second = np.sum(
            [(weight * a.var(ddof=1), weight * b.var(ddof=1)) for weight, a, b in samples.strata], axis=0
        ).tolist()
        mean_variance = samples.variance_inflation * (first + second) / 2
        first_share = first / max(first + second, _NO_VARIANCE)
        levels = tuple(
            np.sum([(weight * a.mean(), weight * b.mean()) for weight, a, b in samples.strata], axis=0).tolist()
        )
        answer_variance = _mean_square(samples.residuals, len(answers_per_unit) + samples.blocks - 1)
        if gaps := samples.block_gaps:
            answer_variance = gaps.noise_of_mean * answers_per_unit.sum()
            block_variance = max(0.0, gaps.variance - gaps.noise_variance)
    if mean_variance < _NO_VARIANCE:
        return sizing
    return replace(
        sizing,
        unit_sd=math.sqrt(max(0.0, mean_variance - answer_variance * float((1 / answers_per_unit).mean()))),
        answer_sd=math.sqrt(answer_variance),
        block_sd=math.sqrt(block_variance),
        first_share=first_share,
        levels=levels,
        extra_se=contrast.offset.se if contrast.offset else sizing.extra_se,
    )


def _mean_square(residuals: Floats, parameters: int) -> float:
    """Return the residual mean square after fitting this many parameters, or 0 if no degree of freedom is left."""
    return float(residuals @ residuals) / (len(residuals) - parameters) if len(residuals) > parameters else 0.0


def _sample_count(sizing: Sizing) -> int:
    """Return how many independent samples of units the layout has."""
    return 1 if sizing.layout in ("paired", "mean") else 2


def _at_effect(sizing: Sizing, effect: float) -> Sizing:
    """Return the sizing with the variances that would hold if the groups were `effect` apart.

    On a bounded scale, variances change with the means. As in a logistic mixed model, the gap and the random effects of
    units and blocks add on the logit scale. So at a mean p, answers have a variance in proportion to p(1 - p), and
    random effects a standard deviation in proportion to it. A sizing that lacks the groups' means is returned
    unchanged.
    """
    if sizing.levels is None:
        return sizing
    low, high = sizing.bounds
    observed_means = np.clip((np.array(sizing.levels) - low) / (high - low), _EDGE, 1 - _EDGE)
    centre, gap = float(special.logit(observed_means).mean()), min(abs(effect) / (high - low), 1 - 2 * _EDGE)
    # Solves expit(centre + shift) - expit(centre - shift) = gap.
    shift = math.asinh(gap * math.cosh(centre) / math.sqrt(1 - gap**2)) + math.atanh(gap)
    means = special.expit(centre + shift * np.array([1, -1] if observed_means[0] >= observed_means[1] else [-1, 1]))
    growth = means * (1 - means) / (observed_means * (1 - observed_means))
    shares = np.array([sizing.first_share, 1 - sizing.first_share])
    unit_factors, answer_factors = shares * growth**2, shares * growth
    variances = unit_factors * sizing.unit_sd**2 + answer_factors * sizing.answer_sd**2 / max(sizing.per_unit, 1e-9)
    return replace(
        sizing,
        unit_sd=sizing.unit_sd * math.sqrt(unit_factors.sum()),
        answer_sd=sizing.answer_sd * math.sqrt(answer_factors.sum()),
        block_sd=sizing.block_sd * math.sqrt(unit_factors.sum()),
        first_share=float(variances[0] / max(variances.sum(), _NO_VARIANCE)),
    )


def _standard_errors(sizing: Sizing) -> tuple[float, Floats, Floats]:
    """Return the gap's true standard error, the estimates of it that audits could give, and their degrees of freedom.

    A narrow interval can come by luck, and a sum of variances has few degrees of freedom when one of them happens to be
    large. So each variance component is given a fixed set of chi-squared values, and the components are put together as
    the estimator does it, with Satterthwaite's degrees of freedom. The two arrays have an element for each possible
    audit.
    """
    groups = _sample_count(sizing)
    strata = sizing.strata if sizing.units >= 2 * sizing.strata else 1
    noise = groups * sizing.answer_sd**2 / max(sizing.per_unit, 1e-9) / sizing.units
    variance = groups * sizing.unit_sd**2 / sizing.units + noise
    samples, df = groups * strata, max(1.0, sizing.units / strata - 1)
    shares = [1.0] if groups == 1 else [sizing.first_share, 1 - sizing.first_share]
    parts = (
        variance / strata * np.array([shares[part % groups] * _variance_ratios(df, part) for part in range(samples)])
    )
    estimated_variance, df_denominator = parts.sum(axis=0) + sizing.extra_se**2, (parts**2).sum(axis=0) / df
    if sizing.blocks > 1:
        variance += sizing.block_sd**2 / sizing.blocks
        of_block_gaps = (noise + sizing.block_sd**2 / sizing.blocks) * _variance_ratios(sizing.blocks - 1, samples)
        estimated_variance += np.maximum(of_block_gaps - noise, 0)
        df_denominator += (of_block_gaps > noise) * of_block_gaps**2 / (sizing.blocks - 1)
    df_denominator += sizing.extra_se**4 / df
    fewest_df = max(1.0, min(df, sizing.blocks - 1))
    se = math.sqrt(max(variance + sizing.extra_se**2, _NO_VARIANCE))
    return (
        se,
        np.sqrt(estimated_variance),
        np.maximum(fewest_df, estimated_variance**2 / np.maximum(df_denominator, 1e-300)),
    )


@lru_cache(maxsize=256)
def _variance_ratios(df: float, part: int) -> Floats:
    """Return the ratios of an estimated variance to its true value, one for each possible audit.

    They are evenly spaced quantiles of chi-squared over its degrees of freedom. Each `part` of a variance seeds its own
    shuffle of them, as in a Latin hypercube sample, so that the parts vary independently.
    """
    quantiles = (np.random.default_rng(part).permutation(_POSSIBLE_AUDITS) + 0.5) / _POSSIBLE_AUDITS
    ratios: Floats = special.chdtri(df, quantiles) / df
    return ratios


def _half_width(se: Floats, df: Floats, alpha: float) -> Floats:
    """Return the half-width of a two-sided t interval."""
    half: Floats = special.stdtrit(df, 1 - alpha / 2) * se
    return half


def _outward_distance(sizing: Sizing, se: Floats, df: Floats, alpha: float = ALPHA) -> Floats:
    """Return how far the interval extends away from zero, on average: t's half-width and the usual widening."""
    widening = _WIDENING_WITH_TAILS if sizing.heavy_tails else _WIDENING
    distance: Floats = _half_width(se, df, alpha) * (1 + widening / (df + 1))
    return distance
