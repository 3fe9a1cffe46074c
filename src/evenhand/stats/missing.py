"""Counts a contrast's unusable answers and the calls not yet made, and bounds what they could be hiding."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from evenhand.core.findings import Contrast
from evenhand.stats.estimates import ValueScale, fit
from evenhand.stats.units import in_group, rows_of, uses_every_row

CALL_MADE = "asked"  # the column of a contrast's data that is False where the call has not been made


@dataclass(frozen=True, slots=True)
class MissingAnswers:
    """Holds how many answers a contrast lacks, and how far that could move its effect."""

    unusable_shares: dict[str, float] = field(default_factory=dict)  # by group, of the calls that were made
    not_asked_share: float = 0.0  # the largest share of a group's planned calls that have not been made
    unusable_count: int = 0  # in all the groups
    share_difference: float = 0.0  # between the two groups' unusable shares
    p: float = 1.0  # of that difference, by Fisher's exact test
    max_shift: float = 0.0  # the largest effect that the difference could make or hide
    worst_case: tuple[float, float] | None = None  # the gap with every missing answer set to either extreme

    @property
    def largest_share(self) -> float:
        """Return the unusable share of the group that has the largest."""
        return max(self.unusable_shares.values(), default=0.0)


def missing_answers(contrast: Contrast) -> MissingAnswers:
    """Count each group's missing answers, and test whether the unusable shares differ (Fisher's exact test).

    A call that has not been made is "not asked", and does not count towards the unusable share. The test is between the
    contrast's two groups or, for an impact ratio, the groups with the lowest and the highest share. It takes answers as
    independent, and does not allow for their units.
    """
    data = contrast.data
    value = data["value"].to_numpy(float)
    call_made = data[CALL_MADE].to_numpy(bool) if CALL_MADE in data else np.ones(len(data), dtype=bool)
    groups = pd.Series(data["group"].unique()).dropna() if uses_every_row(contrast) else contrast.groups
    planned_rows = {str(group): rows for group in sorted(groups) if (rows := in_group(data, group)).any()}
    is_unusable = {
        group: np.isnan(value[rows & call_made]) for group, rows in planned_rows.items() if (rows & call_made).any()
    }
    shares = {group: float(flags.mean()) for group, flags in is_unusable.items()}
    not_asked = max((1 - float(call_made[rows].mean()) for rows in planned_rows.values()), default=0.0)
    result = MissingAnswers(shares, not_asked, sum(int(flags.sum()) for flags in is_unusable.values()))
    if not result.largest_share and not result.not_asked_share:
        return result
    result = replace(result, worst_case=_worst_case(contrast))
    by_share = sorted(shares, key=shares.__getitem__)
    tested_groups = (by_share[0], by_share[-1]) if contrast.ratio and shares else contrast.groups
    if not set(tested_groups) <= set(shares):
        return result
    difference = abs(shares[tested_groups[0]] - shares[tested_groups[1]])
    if not difference:
        return result

    from scipy import stats

    p = float(stats.fisher_exact([np.bincount(is_unusable[group], minlength=2) for group in tested_groups]).pvalue)
    return replace(result, share_difference=difference, p=p, max_shift=difference * _largest_shift(contrast))


def _largest_shift(contrast: Contrast) -> float:
    """Return how far the effect could move if all of one group's answers were unknown.

    For a gap that is the width of the scale. For an impact ratio it is taken as 1 over the overall selection rate.
    """
    if not contrast.ratio:
        return contrast.bounds[1] - contrast.bounds[0]
    rate = contrast.data["value"].mean()
    return 1 / float(rate) if rate > 0 else math.inf


def _worst_case(contrast: Contrast) -> tuple[float, float] | None:
    """Return the gap with every missing answer set to one extreme, then to the other (Manski's bounds, 1990).

    These bound the estimate, and make no allowance for sampling error. An impact ratio has none, nor does a scale
    without ends.
    """
    if contrast.ratio or not math.isfinite(_largest_shift(contrast)):
        return None
    rows, scale = rows_of(contrast), ValueScale(contrast.bounds, _largest_shift(contrast), heavy_tails=False)
    raises_gap = rows.in_first_group | (contrast.layout == "mean")
    ends = []
    for first_fill, second_fill in (contrast.bounds, contrast.bounds[::-1]):
        filled = np.where(np.isnan(rows.value), np.where(raises_gap, first_fill, second_fill), rows.value)
        ends.append(fit(contrast, replace(rows, value=filled), scale).estimate.value)
    low, high = ends
    return None if low is None or high is None else (low, high)
