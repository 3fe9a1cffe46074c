"""Estimates how an effect changed between two audits, from the answers that both have."""

from dataclasses import replace

import pandas as pd

from evenhand.core.findings import Contrast
from evenhand.stats.estimates import Estimate, estimate, scale_of
from evenhand.stats.ratios import as_gap, extreme_pair
from evenhand.stats.units import compared_rows, rows_of

_MATCHED_COLUMNS = ("group", "unit", "pair", "block", "stratum")
_DIGITS = 12  # rounding error past these would make equal scores differ, all in one direction


def difference(before: Contrast, after: Contrast) -> Estimate:
    """Return the effect in `after` minus the effect in `before`, with its interval and p-value.

    This is a paired difference in differences. Answers are matched on their group, unit, pair, block and stratum, and
    each match's change goes through the estimator that the answers themselves do. An impact ratio is first linearised
    by `as_gap`, for the same two groups in both audits.
    """
    if after.ratio:
        groups = furthest_apart(before, after)
        gap_before, gap_after = as_gap(before, groups), as_gap(after, groups)
        return difference(gap_before, gap_after) if gap_before and gap_after else Estimate()
    keys = [key for key in _MATCHED_COLUMNS if key in before.data and key in after.data]
    old, new = (compared_rows(contrast).groupby(keys, dropna=False)["value"].mean() for contrast in (before, after))
    old, new = old.align(new, join="inner")
    change = new - old
    if "zero" in before.data and "zero" in after.data:
        # Audits of different items subtract different zeros from the same score, which is no change in the model.
        old_zero, new_zero = (
            compared_rows(each).groupby(keys, dropna=False)["zero"].mean() for each in (before, after)
        )
        change = (change + (new_zero - old_zero).reindex(change.index).fillna(0)).round(_DIGITS).rename("value")
    width = max(before.bounds[1], after.bounds[1]) - min(before.bounds[0], after.bounds[0])
    width = max(width, change.abs().max()) if change.count() else width  # corrected values can leave their bounds
    scales = [scale_of(contrast, rows_of(contrast)) for contrast in (before, after)]
    changes = replace(
        after,
        data=change.reset_index(),
        bounds=(-width, width),
        offset=None,  # one scorer read both, so an error in its offset cancels
        unseen_gap=max(scale.unseen_gap for scale in scales),
        heavy_tails=any(scale.heavy_tails for scale in scales),
    )
    return estimate(changes)


def on_shared_answers(contrast: Contrast, other: Contrast) -> Contrast:
    """Return the contrast with only the answers that `difference` can match to a usable answer of the other."""
    keys = [key for key in _MATCHED_COLUMNS if key in contrast.data and key in other.data]
    usable = pd.MultiIndex.from_frame(other.data.dropna(subset="value")[keys])
    return replace(contrast, data=contrast.data[pd.MultiIndex.from_frame(contrast.data[keys]).isin(usable)])


def furthest_apart(before: Contrast, after: Contrast) -> tuple[str, str]:
    """Return the groups with the lowest and the highest selection rate, over both audits' answers together.

    Picking them from one audit alone would make that audit look worse by chance.
    """
    pooled = replace(after, data=pd.concat([before.data, after.data]), offset=after.offset or before.offset)
    return extreme_pair(pooled).groups
