"""Estimates impact ratios: one group's selection rate over another's.

The interval is Fieller's (1954). A ratio a/b is at least r exactly when a - r*b is at least zero. That is a gap like
any other, so the study's own estimator tests it, and the interval holds every r that the test does not reject. Unlike
in the textbook form, the ends are found by a numerical search, because the gap's interval has allowances that depend on
the data (see `intervals`).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations

import numpy as np

from evenhand.core.findings import Contrast, Offset
from evenhand.stats.estimates import Estimate, Fit, ValueScale, estimate, fit
from evenhand.stats.intervals import ALPHA, DOWN, UP, Uncertainty
from evenhand.stats.units import ContrastRows, means_by, rows_of

_YES_NO_SCALE = ValueScale((0.0, 1.0), unseen_gap=1.0, heavy_tails=False)
_PRECISION = 1e-4  # to which the ends of a ratio's interval are found
_LARGEST_RATIO = 1e3  # stands for a ratio whose second group was never selected


@dataclass(frozen=True)
class Ratio:
    """Estimates the first group's selection rate over the second's, for two groups in a contrast's data."""

    contrast: Contrast
    groups: tuple[str, str]

    @cached_property
    def gap(self) -> Fit:
        """Return the fit of the first group's rate minus the second's."""
        return self._fit(1.0)

    @cached_property
    def rates(self) -> tuple[float, float]:
        """Return the two selection rates as the estimator weights and adjusts them, so that they differ by the gap."""
        first = self._fit(0.0).estimate.value or 0.0
        return max(0.0, first), max(0.0, first - (self.gap.estimate.value or 0.0))

    @property
    def value(self) -> float | None:
        """Return the ratio, or None if the second group was never selected."""
        first, second = self.rates
        return first / second if second else None

    def reversed(self) -> "Ratio":
        """Return the ratio of the same groups the other way round."""
        other = Ratio(self.contrast, self.groups[::-1])
        vars(other)["_rows"] = replace(self._rows, in_first_group=~self._rows.in_first_group)  # saves finding them anew
        return other

    def low(self, alpha: float, at_most: float | None = None) -> float:
        """Return the lower end of the two-sided interval, or `at_most` if that is lower.

        The end allows for unseen units as the gap's interval does.
        """
        unseen_shift = self.gap.uncertainty.unseen_shift(DOWN, alpha) if self.gap.uncertainty else math.inf

        def lowest_gap(ratio: float) -> float:
            _, uncertainty = self._fit(ratio)
            if uncertainty is None:
                return -1.0
            return uncertainty.effect - max(_t_interval_distance(uncertainty, DOWN, alpha), unseen_shift)

        if at_most is None:
            at_most = _LARGEST_RATIO if self.value is None else self.value
        return _zero_crossing(lowest_gap, 0.0, at_most)

    def high(self, alpha: float) -> float:
        """Return the upper end of the two-sided interval, capped at 1. It is under 1 only for a significant gap."""
        _, gap = self.gap
        if gap is None or gap.effect >= 0 or gap.p() >= alpha:
            return 1.0
        at_parity = gap.distance_to_end(UP, alpha)
        unseen_shift = min(gap.unseen_shift(UP, alpha), at_parity)

        def highest_gap(ratio: float) -> float:
            uncertainty = self._fit(ratio).uncertainty or gap
            return uncertainty.effect + max(_t_interval_distance(uncertainty, UP, alpha), unseen_shift)

        return min(_zero_crossing(highest_gap, self.value or 0.0, 1.0), 1 - _PRECISION)

    @cached_property
    def _rows(self) -> ContrastRows:
        return rows_of(self.contrast, self.groups)

    def _fit(self, ratio: float) -> Fit:
        """Estimate the first group's rate minus `ratio` times the second's."""
        rows = self._rows
        return fit(
            self.contrast, replace(rows, value=rows.value * np.where(rows.in_first_group, 1.0, ratio)), _YES_NO_SCALE
        )


def estimate_effect(contrast: Contrast, alpha: float = ALPHA) -> Estimate:
    """Return the contrast's impact ratio if it describes one, and otherwise its gap."""
    return impact_ratio(contrast, alpha) if contrast.ratio else estimate(contrast, alpha)


def impact_ratio(contrast: Contrast, alpha: float = ALPHA) -> Estimate:
    """Return the lowest selection rate among the contrast's groups over the highest, with its interval.

    The lower end must hold for every pair of groups, so it is the lowest among the pairs that include an extreme group,
    each taken either way round. The extreme pair was picked from all the pairs, so the upper end and the p-value carry
    Bonferroni's correction.
    """
    rates = selection_rates(contrast)
    if len(rates) < 2:
        return Estimate()
    extreme, pair_count = extreme_pair(contrast), math.comb(len(rates), 2)
    effect, uncertainty = extreme.gap
    if effect.value is None or extreme.value is None:
        return replace(effect, value=None)
    other_pairs = [Ratio(contrast, pair) for pair in combinations(rates, 2) if len({*pair} & {*extreme.groups}) == 1]
    comparable = [ratio for ratio in (extreme, *other_pairs) if ratio.gap.estimate.value is not None]
    effect = replace(
        effect, value=extreme.value, fewest_units=min(ratio.gap.estimate.fewest_units for ratio in comparable)
    )
    if uncertainty is None:
        return effect
    low = extreme.value
    for ratio in (*comparable, *(ratio.reversed() for ratio in comparable)):
        low = ratio.low(alpha, at_most=low)
    return replace(effect, low=low, high=extreme.high(alpha / pair_count), p=min(1.0, uncertainty.p() * pair_count))


def selection_rates(contrast: Contrast) -> dict[str, float]:
    """Return the mean value of each group that has a usable answer, lowest first. Ties go by the group's name."""
    value = contrast.data["value"].to_numpy(float)
    usable = ~np.isnan(value)
    if not usable.any():
        return {}
    group_numbers, groups = contrast.data["group"].array[usable].factorize()
    return dict(
        sorted(zip(groups, means_by(group_numbers, value[usable]).tolist(), strict=True), key=lambda item: item[::-1])
    )


def extreme_pair(contrast: Contrast) -> Ratio:
    """Return the ratio of the group with the lowest selection rate to the group with the highest.

    The groups are picked by their raw rates, and swapped if the estimator's adjusted rates put them the other way
    round.
    """
    groups = list(selection_rates(contrast))
    ratio = Ratio(contrast, (groups[0], groups[-1]) if len(groups) > 1 else contrast.groups)
    return ratio.reversed() if (ratio.gap.estimate.value or 0) > 0 else ratio


def as_gap(contrast: Contrast, groups: tuple[str, str]) -> Contrast | None:
    """Return a contrast whose gap is these groups' ratio minus 1, with the ratio's standard error to first order.

    This is linearisation, or the delta method. It lets two audits' ratios be compared answer by answer. The result is
    None if the second group was never selected.
    """
    ratio = Ratio(contrast, groups)
    if ratio.value is None:
        return None
    second_rate, data = ratio.rates[1], contrast.data[contrast.data["group"].isin(groups)]
    scaled = data["value"] / second_rate
    value = (scaled + ratio.value - 1).where(data["group"] == groups[0], scaled * ratio.value)
    offset = Offset(contrast.offset.se / second_rate, contrast.offset.df) if contrast.offset else None
    linearised = {"data": data.assign(value=value), "bounds": (-math.inf, math.inf), "unseen_gap": 1 / second_rate}
    return replace(contrast, **linearised, groups=groups, offset=offset, ratio=False)


def _t_interval_distance(uncertainty: Uncertainty, side: int, alpha: float) -> float:
    """Return the distance to one end of the interval, without the allowance for ties and without McNemar's test."""
    return replace(uncertainty, unseen=(), discordant_pairs=None).distance_to_end(side, alpha)


def _zero_crossing(falling: Callable[[float], float], start: float, end: float) -> float:
    """Return where a falling function crosses zero (Brent's method), or the nearer end if it does not cross."""
    from scipy.optimize import brentq

    falling = cache(falling)
    if falling(end) >= 0:
        return end
    return start if falling(start) <= 0 else float(brentq(falling, start, end, xtol=_PRECISION))
