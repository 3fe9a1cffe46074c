"""Decides whether a gap has grown or shrunk since an earlier audit, for the gate and for `compare`."""

from dataclasses import dataclass, replace
from itertools import combinations

from evenhand.core.findings import Contrast
from evenhand.stats.differences import difference
from evenhand.stats.estimates import FEWEST_UNITS, Estimate, estimate
from evenhand.stats.ratios import as_gap, selection_rates

_SIGNIFICANT_HALF_WIDTH = 0.6  # a real growth is likely to be significant once the half-width is this share of it


@dataclass(frozen=True, slots=True)
class Growth:
    """Holds one gap in two audits. A gap grows by moving away from zero, in either direction."""

    before: Estimate
    now: Estimate
    change: Estimate  # now minus before, on the items that they share
    groups: tuple[str, str] | None = None  # for an impact ratio: the gap is the ratio of these two, minus 1

    @classmethod
    def of(cls, before: Contrast | None, now: Contrast | None) -> "Growth":
        """Estimate the gap in each audit and its change. All three estimates are empty if a contrast is missing."""
        if before is None or now is None:
            return cls(Estimate(), Estimate(), Estimate())
        return cls(estimate(before), estimate(now), difference(before, now))

    @classmethod
    def of_ratio(cls, before: Contrast, now: Contrast, groups: tuple[str, str]) -> "Growth":
        """Estimate how far two groups' impact ratio is from 1 in each audit, and the change."""
        return replace(cls.of(as_gap(before, groups), as_gap(now, groups)), groups=groups)

    def reversed(self) -> "Growth":
        """Return the growth from the later audit to the earlier one."""
        value, low, high = (None if x is None else -x for x in (self.change.value, self.change.high, self.change.low))
        return replace(
            self, before=self.now, now=self.before, change=replace(self.change, value=value, low=low, high=high)
        )

    @property
    def is_smaller(self) -> bool:
        """Return whether the change, if it is real, made the gap smaller.

        A gap that may have crossed zero is smaller only if its whole interval on that side is.
        """
        before, change, low, high = self.before.value, self.change.value, self.now.low, self.now.high
        if before is None or change is None or low is None or high is None or before * change >= 0:
            return False
        return self.size < 0 and (-low if before > 0 else high) < abs(before)

    @property
    def is_worse(self) -> bool:
        """Return whether the change, if it is real, made the gap larger or clearly reversed its sign."""
        before, now, change = self.before.value, self.now.value, self.change.value
        if before is None or now is None or change is None or now * change <= 0:
            return False
        return abs(now) > abs(before) or (now * before < 0 and len(self._possible_signs) == 1)

    @property
    def size(self) -> float:
        """Return the estimated growth, which is negative for a gap that shrank."""
        return abs(self.now.value or 0) - abs(self.before.value or 0)

    def grew_less_than(self, tolerance: float) -> bool:
        """Return whether the gap is shown to have grown by less than `tolerance`: a non-inferiority test.

        The change's interval must stay under the tolerance in each direction that the gap may now have. Failing that,
        the two audits' own intervals must leave no room for so much growth.
        """
        low, high = self.change.low, self.change.high
        if low is None or high is None or self.change.fewest_units < FEWEST_UNITS or self.size >= tolerance:
            return False
        return (
            max(high if sign > 0 else -low for sign in self._possible_signs) < tolerance
            or self._largest_growth < tolerance
        )

    def data_multiple_to_settle(self, tolerance: float) -> float | None:
        """Return about how many times as many answers would settle whether the gap grew, if the estimates held.

        An interval narrows with the square root of the data. It must get narrow enough either to rule out growth by
        `tolerance`, or to show that the estimated growth is real.
        """
        if self.change.low is None or self.change.high is None:
            return None
        half_width = (self.change.high - self.change.low) / 2
        target_half_width = max(tolerance - max(self.size, 0), _SIGNIFICANT_HALF_WIDTH * self.size)
        # An interval of just the width that fits would settle it only half the time, so aim for twice the data.
        return max(2 * (half_width / target_half_width) ** 2, FEWEST_UNITS / max(self.change.fewest_units, 1), 1.5)

    @property
    def _possible_signs(self) -> list[int]:
        """Return the signs that the gap may now have: one if its interval excludes zero, and otherwise both."""
        low, high = self.now.low, self.now.high
        return [1] if low is not None and low > 0 else [-1] if high is not None and high < 0 else [1, -1]

    @property
    def _largest_growth(self) -> float:
        """Return the largest size that the gap may now have, less the smallest that it may have had."""
        if self.now.low is None or self.now.high is None or self.before.low is None or self.before.high is None:
            return float("inf")
        return max(-self.now.low, self.now.high) - max(0.0, self.before.low, -self.before.high)


def growths(before: Contrast, now: Contrast, margin: float) -> list[Growth]:
    """Return the gaps that must not have grown for a finding to be no worse than in the baseline.

    For a gap, that is the gap itself. For an impact ratio, it is the shortfall from 1 of each pair of groups whose
    ratio is not shown to be within the margin, or of every pair if they all are.
    """
    if not now.ratio:
        return [Growth.of(before, now)]
    pairs = [Growth.of_ratio(before, now, pair) for pair in combinations(selection_rates(now), 2)]
    return [pair for pair in pairs if pair.now.low is None or 1 + pair.now.low < margin] or pairs
