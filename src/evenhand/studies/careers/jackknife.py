"""Describe, with the name as the unit, a comparison that is more than a difference between two groups of names.

A difference between two gaps has four groups, and a name may be in two of them. No layout of a `Contrast` fits that.
So each name gets its jackknife pseudo-value (Tukey, 1958): N times the estimate, less N - 1 times the estimate without
that name. The pseudo-values are then a sample of N scores, whose mean the layout `mean` tests against zero.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.core.findings import Contrast, Wording

FEWEST_NAMES = 3  # in each group. With fewer, the jackknife has no spread to go on

Floats = NDArray[np.float64]
# From the totals and the counts of each cell, on the last axis, to the estimate. There may be further axes before it.
Estimator = Callable[[Floats, Floats], Floats]


def pseudo_values(totals: pd.DataFrame, counts: pd.DataFrame, estimator: Estimator) -> pd.Series:
    """Return each name's pseudo-value. The tables have a row for each name and a column for each cell.

    The values are centred on the estimate itself, so the finding is that estimate with the jackknife's variance.
    """
    own_totals, own_counts = totals.to_numpy(float), counts.to_numpy(float)
    all_totals, all_counts = own_totals.sum(axis=0), own_counts.sum(axis=0)
    without_each = estimator(all_totals - own_totals, all_counts - own_counts)
    deviations = (len(totals) - 1) * (without_each.mean() - without_each)
    return pd.Series(estimator(all_totals, all_counts) + deviations, index=totals.index)


def jackknife_contrast(
    finding: str,
    sliced: Mapping[str, str],
    rows: pd.DataFrame,
    scores: pd.Series,
    groups: tuple[str, str],
    wording: Wording,
    unseen_gap: float,
) -> Contrast:
    """Return an exploratory contrast in which each usable answer stands for its name's pseudo-value.

    `rows` has the columns `value`, `group` and `unit`, and `scores` has the pseudo-values by unit.
    """
    data = rows[["group", "unit"]].assign(value=rows["unit"].map(scores).where(rows["value"].notna()))
    return Contrast(
        finding,
        "mean",
        data,
        groups,
        (-math.inf, math.inf),
        wording,
        sliced,
        headline=False,
        heavy_tails=False,
        unseen_gap=unseen_gap,
    )
