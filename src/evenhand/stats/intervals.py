"""Turns an effect and its variance into a confidence interval, and the p-value that agrees with that interval.

The interval is Student's t with Satterthwaite's degrees of freedom. It departs from the textbook form by allowing for
what a small sample does not show. Each allowance grows smoothly from nothing, so a small change in the data never
switches the method.

1. Skewed or sparse scores. A true effect further out would also have a larger variance. So each end is found with the
   variance that would hold there, as in Wilson's (1927) score interval. The interval is never narrower than t.
2. Heavy tails. A sample from a heavy tail shows only part of its skew, so the variance is made to grow faster still.
3. Units that tie. Units that nearly all agree have almost no variance, yet units that were not sampled may differ. So
   the interval also reaches as far as the exact binomial bound on their share (Clopper and Pearson, 1934).

Unseen outliers can hide a gap, but they are no reason to doubt a gap that the sampled units agree on. So the last two
allowances are made only away from zero.

Where each unit is a single yes-or-no pair, McNemar's exact test gives the p-value, and decides on which side of zero
the interval ends.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from evenhand.stats.units import Floats

ALPHA = 0.05  # the significance level, and 95% intervals; `levels` has those of `--size auto`
DOWN, UP = -1, 1  # the two sides of an estimate

# A sample from a heavy tail usually shows only a part of its skew. These were tuned on lognormal amounts.
_HIDDEN_SKEW = 4.0  # the skew that is taken to be hidden, as a multiple of the skew that the sample shows
_TINY_SAMPLE = 15  # units: fewer than this cannot show much skew, so what they show counts for more
_CHANCE_SKEW = 0.25  # the skew that is put down to chance, in standard errors of a normal sample's skew

_TIE_TOLERANCE = 0.05  # scores that are closer than this share of `unseen_gap` count as tied, at least in part
_MOST_ITERATIONS = 200


@dataclass(frozen=True, slots=True)
class VarianceComponent:
    """Holds one component of an estimate's variance, and how fast it grows with the distance to the true effect."""

    value: float  # negative for a component that is subtracted
    df: float  # degrees of freedom
    skew: float = 0.0  # the third cumulant over the second: the growth upwards, or if negative, downwards
    sparseness: float = 0.0  # the fourth cumulant over the second: the square of the growth either way
    tail_down: float = 0.0  # further growth downwards, for heavy tails
    tail_up: float = 0.0  # the same upwards


@dataclass(frozen=True, slots=True)
class UnseenUnits:
    """Holds how far the effect could move if units that were not sampled differ from those that tie."""

    units: int  # how many were sampled
    tie_weight: float  # 1 where all the units tie, falling to 0 where half of them differ
    down: float  # how far the effect would move down if every unit were of the kind that was not seen
    up: float  # the same upwards
    tests_sign: bool = True  # whether a few units that agree on a gap might all do so by chance: the sign test

    def share(self, alpha: float) -> float:
        """Return the upper confidence bound on the share of units that differ, scaled by how fully the units tie."""
        return self.tie_weight * unseen_share(self.units, alpha)


@dataclass(frozen=True, slots=True)
class Uncertainty:
    """Holds an effect and all that is needed to compute its interval, at any level, and its p-value."""

    effect: float
    variances: Sequence[VarianceComponent]
    unseen: Sequence[UnseenUnits]
    # Where each unit is one yes-or-no pair: how many pairs differ in each direction, the larger count first.
    discordant_pairs: tuple[int, int] | None = None
    max_df: float = math.inf  # a cap on the degrees of freedom

    def interval(self, alpha: float) -> tuple[float, float]:
        """Return the two-sided confidence interval at the level 1 - `alpha`."""
        return self.effect - self.distance_to_end(DOWN, alpha), self.effect + self.distance_to_end(UP, alpha)

    def distance_to_end(self, side: int, alpha: float) -> float:
        """Return the distance from the effect to one end of its interval: the lower for `DOWN`, the upper for `UP`.

        It starts as the distance to the end of the t interval. Towards zero, it is made to agree with the sign test and
        with McNemar's test. Unless that end stops short of zero, it also covers the shift that unseen units could
        cause.
        """
        towards_zero = side * self.effect < 0
        distance = self._t_distance(side, alpha)
        if towards_zero:  # the units not seen may lean the other way, as far as the seen ones lean this way
            distance = max([distance, *(2 * abs(self.effect) * unseen.share(alpha) for unseen in self._sign_tests)])
        # Where the t interval and McNemar's test disagree on significance, the exact test decides.
        if towards_zero and self.discordant_pairs and (distance < abs(self.effect)) != (self.p() < alpha):
            distance = abs(self.effect) * _mcnemar_distance(*self.discordant_pairs, alpha)
        if towards_zero and distance < abs(self.effect):
            return distance
        return max(distance, self.unseen_shift(side, alpha))

    def unseen_shift(self, side: int, alpha: float) -> float:
        """Return how far the units that were not sampled could move the effect towards this side."""
        shifts = (unseen.share(alpha) * (unseen.up if side == UP else unseen.down) for unseen in self.unseen)
        return max(shifts, default=0.0)

    def p(self) -> float:
        """Return the two-sided p-value against zero: the `alpha` at which the interval just touches zero.

        For single yes-or-no pairs it is that of McNemar's exact test. Otherwise it is the larger of two: that of a
        t-test with the variance that would hold at zero, as in a score test, and that of a sign test for units that
        tie.
        """
        distance, total = abs(self.effect), self._total_variance()
        if not distance:
            return 1.0
        if self.discordant_pairs:  # McNemar's exact test
            return min(1.0, 2 * float(special.bdtr(self.discordant_pairs[1], sum(self.discordant_pairs), 0.5)))
        variance = _variance_at(total, distance, DOWN if self.effect > 0 else UP, outward=0.0)
        t_test_p = 2 * float(special.stdtr(total.df, -distance / math.sqrt(variance))) if variance else 0.0
        # Where all the units agree, this is the sign test.
        sign_test_ps = (2 * max(0.0, 1 - 0.5 / unseen.tie_weight) ** unseen.units for unseen in self._sign_tests)
        return min(1.0, max([t_test_p, *sign_test_ps]))

    @property
    def _sign_tests(self) -> list[UnseenUnits]:
        return [unseen for unseen in self.unseen if unseen.tests_sign]

    def _t_distance(self, side: int, alpha: float) -> float:
        """Return the smallest distance that is t standard errors long, with the variance that would hold there.

        The variance depends on the distance, so the distance is found by fixed-point iteration from zero.
        """
        total, to_zero = self._total_variance(), max(0.0, -side * self.effect)
        t, distance = float(special.stdtrit(total.df, 1 - alpha / 2)), 0.0
        for _ in range(_MOST_ITERATIONS):
            previous = distance
            distance = t * math.sqrt(_variance_at(total, distance, side, max(0.0, distance - to_zero)))
            if distance - previous <= 1e-12 * distance:
                break
        return distance

    def _total_variance(self) -> VarianceComponent:
        """Return the sum of the variance components, with Satterthwaite's (1946) degrees of freedom.

        Unlike in the textbook form, the degrees of freedom have limits. A component that is subtracted can drive them
        towards zero, so they are at least those of the added component that has the fewest. They are at most `max_df`.
        The rates of growth are averaged over the added components, weighted by their size.
        """
        value = sum(part.value for part in self.variances)
        if value <= 0:
            return VarianceComponent(0.0, 1.0)
        added_parts = [part for part in self.variances if part.value > 0]
        added_variance = sum(part.value for part in added_parts)
        df = 1 / sum((part.value / value) ** 2 / part.df for part in self.variances)
        return VarianceComponent(
            value,
            df=max(1.0, min(self.max_df, max(df, min(part.df for part in added_parts)))),
            skew=sum(part.value * part.skew for part in added_parts) / added_variance,
            sparseness=max(0.0, sum(part.value * part.sparseness for part in added_parts) / added_variance),
            tail_down=sum(part.value * part.tail_down for part in added_parts) / added_variance,
            tail_up=sum(part.value * part.tail_up for part in added_parts) / added_variance,
        )


def variance_of_mean(scores: Floats, *, heavy_tails: bool) -> VarianceComponent:
    """Return the squared standard error of the mean of independent scores, with its rates of growth.

    The rates come from the sample's skewness and excess kurtosis. `heavy_tails` adds the allowance for heavy tails.
    """
    n = len(scores)
    deviations = scores - scores.sum() / n
    squares = deviations * deviations
    variance = float(squares.sum()) / n
    if variance <= 1e-24 * max(1.0, float(scores[0]) ** 2):  # only rounding sets the scores apart
        return VarianceComponent(0.0, max(1, n - 1))
    skew = float(squares @ deviations) / n / variance**1.5
    kurtosis = float(squares @ squares) / n / variance**2 - 3
    of_mean = variance / (n - 1)
    step = math.sqrt(variance) / n  # how far the mean moves if one score moves by a standard deviation
    tails = [step * _hidden_skew(side * skew, kurtosis, n) if heavy_tails else 0.0 for side in (DOWN, UP)]
    return VarianceComponent(of_mean, n - 1, skew * step, kurtosis * step**2, *tails)


def tie_weight_of(scores: Floats, unseen_gap: float) -> float:
    """Return how fully the scores tie: 1 if all are equal, falling to 0 once half of them differ from the median.

    A score very near the median counts as only partly different, so that a little noise does not undo a tie.
    """
    median = np.partition(scores, len(scores) // 2)[len(scores) // 2]
    differing = np.minimum(np.abs(scores - median) / max(_TIE_TOLERANCE * unseen_gap, 1e-300), 1.0)
    return max(0.0, 1 - 2 * float(differing.sum()) / len(scores))


def unseen_share(units: int, alpha: float = ALPHA) -> float:
    """Return the largest share of units that could differ, given that none in a sample of this size did.

    This is the upper end of the two-sided Clopper-Pearson interval for a count of zero: 0.22 for 15 units.
    """
    return float(1 - (alpha / 2) ** (1 / units))


def is_clearly_over(count: int, total: int, share: float) -> bool:
    """Return whether `count` of `total` is significantly more than this share, by the one-sided binomial test."""
    return count > 0 and float(special.bdtrc(int(count) - 1, int(total), share)) < ALPHA


def _mcnemar_distance(majority: int, minority: int, alpha: float) -> float:
    """Return the distance from the gap to its interval's end towards zero, as a multiple of the gap.

    The arguments count the discordant pairs in each direction. The end comes from the Clopper-Pearson lower bound on
    the majority's share, so the result is under 1 exactly when McNemar's exact test is significant.
    """
    lowest_majority_share = float(special.betaincinv(majority, minority + 1, alpha / 2))
    return 1 - (2 * lowest_majority_share - 1) * (majority + minority) / (majority - minority)


def _hidden_skew(skew: float, kurtosis: float, n: int) -> float:
    """Return the skewness that a heavy-tailed population may have beyond its sample's.

    This is a tuned heuristic and no textbook method. It grows with the sample's skewness and excess kurtosis, each less
    what a normal sample shows by chance. Their standard errors there are sqrt(6/n) and sqrt(24/n).
    """
    from_skew = _HIDDEN_SKEW * max(1.0, (_TINY_SAMPLE / n) ** 2) * max(0.0, skew - _CHANCE_SKEW * math.sqrt(6 / n))
    return from_skew + math.sqrt(max(0.0, kurtosis - math.sqrt(24 / n)))


def _variance_at(total: VarianceComponent, distance: float, side: int, outward: float) -> float:
    """Return the variance that would hold if the true effect lay `distance` from the estimate, on this side.

    `outward` is the part of that distance that leads away from zero. Only that part gets the allowance for heavy tails.
    """

    def grown(rate: float) -> float:
        """Return how much a variance that grows at this rate gains over the distance."""
        # Towards zero, only more units like the seen outliers count. Like a binomial variance, that levels off.
        inward = min(distance - outward, rate * (total.df + 1) / 2)
        return rate * inward - inward**2 / (total.df + 1) + rate * outward

    with_sparseness = math.hypot(total.value, grown(math.sqrt(total.sparseness)))
    tail = total.tail_up if side == UP else total.tail_down
    return with_sparseness + grown(max(0.0, side * total.skew)) + tail * outward
