"""Contrasts for tests of the statistics."""

import numpy as np
import pandas as pd

from evenhand.core.findings import Contrast, Wording
from evenhand.stats.verdicts import decide

WORDING = Wording("t", "{}", "{}", "units")


def contrast(layout, rows, bounds=(0, 1), **fields):
    return Contrast(fields.pop("id", "gap"), layout, pd.DataFrame(rows), ("a", "b"), bounds, WORDING, **fields)


def paired(a, b, bounds=(0, 1), **fields):
    """One pair for each unit."""
    units = [*range(len(a))] * 2
    return contrast(
        "paired", {"value": [*a, *b], "group": ["a"] * len(a) + ["b"] * len(b), "unit": units}, bounds, **fields
    )


def between(a, b, bounds=(-10, 10)):
    rows = {"value": [*a, *b], "group": ["a"] * len(a) + ["b"] * len(b), "unit": range(len(a) + len(b))}
    return contrast("between", rows, bounds)


def crossed(rng, names, blocks, *, name_sd, gap_sd, gap=0.0):
    unit, block = np.divmod(np.arange(2 * names * blocks), blocks)
    first = unit < names
    value = rng.normal(0, name_sd, 2 * names)[unit] + rng.normal(0, 1, blocks)[block] + rng.normal(0, 0.5, len(unit))
    value += first * rng.normal(gap, gap_sd, blocks)[block]
    rows = {"value": value, "group": np.where(first, "a", "b"), "unit": unit, "block": block}
    return contrast("crossed", rows, (-20, 20))


def finding(of, margin=0.1):
    return decide([of], {"gap": margin})[0]
