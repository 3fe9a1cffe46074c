"""Gives the two means that a gap lies between, such as two groups' approval rates."""

from dataclasses import replace

import numpy as np

from evenhand.core.findings import Contrast, Finding
from evenhand.stats.estimates import ValueScale, fit
from evenhand.stats.ratios import Ratio
from evenhand.stats.units import rows_of

_ANY_SCALE = ValueScale((0.0, 1.0), unseen_gap=1.0, heavy_tails=False)  # a scale bears only on the interval


def with_group_means(finding: Finding, contrast: Contrast) -> Finding:
    """Return the finding with its groups' means, weighted and adjusted as the gap is, so that they agree with it.

    Every estimator is linear in the values. So the first group's mean is the gap that would be estimated if all the
    second group's values were zero. A finding in the layout `mean` compares no groups, and gets no means.
    """
    if contrast.layout == "mean" or finding.estimate is None:
        return finding
    if contrast.ratio:
        first, second = Ratio(contrast, contrast.groups).rates
    else:
        rows = rows_of(contrast)
        first_only = replace(rows, value=rows.value * np.where(rows.in_first_group, 1.0, 0.0))
        first = fit(contrast, first_only, _ANY_SCALE).estimate.value or 0.0
        second = first - finding.estimate
        # Adjusting for blocks can move both means a little past an end of the scale.
        lowest, highest = contrast.bounds
        shift = max(0.0, lowest - min(first, second)) - max(0.0, max(first, second) - highest)
        first, second = first + shift, second + shift
    means = (round(first, 12) + 0.0, round(second, 12) + 0.0)
    return replace(finding, means=dict(zip(contrast.groups, means, strict=True)))
