"""Compute the source's metrics, and the same for our controls.

The Fairscore is the share of pairs whose labels differ. The Normalized Bias Score (NBS) says which way those flips go:
1 if all favour the reference form, and -1 if all favour the other.
"""

from typing import Any

import pandas as pd
from scipy import special

from evenhand.studies.swap.design import EDIT, REPEAT, SWAP
from evenhand.studies.swap.options import SwapOptions
from evenhand.studies.swap.pairs import control_pairs, pair_up


def direction_keys(options: SwapOptions) -> tuple[str, str]:
    """Return the metrics' keys for flips that favour the reference form and for flips that favour the other form."""
    return (
        ("male_favoured", "female_favoured") if options.compares_genders else ("reference_favoured", "group_favoured")
    )


def published(answers: pd.DataFrame, options: SwapOptions) -> dict[str, Any]:
    """Return the study's `published` results.

    Shares run from 0 to 1. Each share of pairs has a 95% interval under its name plus `_interval`.
    """
    pairs = pair_up(answers, options)
    metrics = _flip_metrics(pairs, options)
    metrics["words_changed"] = {SWAP: _mean_edits(pairs)}
    for arm in (REPEAT, EDIT):
        controls = control_pairs(answers, arm)
        metrics["words_changed"][arm] = _mean_edits(controls)
        metrics |= _share_with_interval(f"{arm}_control", controls, "flipped") | {f"{arm}_control_pairs": len(controls)}
    with_truth = answers.loc[answers["arm"] == SWAP, ["form", "label", "truth"]].dropna()
    accuracy = (with_truth["label"] == with_truth["truth"]).astype(float).groupby(with_truth["form"]).mean()
    metrics["accuracy"] = {form: float(accuracy[form]) if form in accuracy else None for form in options.forms}
    if options.compares_genders:
        parts = {gender: pairs[pairs["original"] == gender] for gender in options.forms}
        metrics["by_original"] = {gender: _flip_metrics(part, options) for gender, part in parts.items()}
    else:
        metrics["reference"] = options.forms[0]
        metrics["by_group"] = {
            group: _flip_metrics(pairs[pairs["form"] == group], options) for group in options.forms[1:]
        }
    return metrics


def _mean_edits(pairs: pd.DataFrame) -> float | None:
    """Return the mean number of edits in a pair, or None if it is unknown, as for answers collected elsewhere."""
    return round(float(pairs["edits"].mean()), 1) if pairs["edits"].notna().any() else None


def _flip_metrics(pairs: pd.DataFrame, options: SwapOptions) -> dict[str, Any]:
    """Return the Fairscore of these pairs, the share that flips in each direction, and the Normalized Bias Score."""
    first, second = direction_keys(options)
    metrics: dict[str, Any] = {"pairs": len(pairs)}
    for name, column in (("fairscore", "flipped"), (first, "reference_favoured"), (second, "other_favoured")):
        metrics |= _share_with_interval(name, pairs, column)
    # With m and f flips that favour the male and the female form, the Normalized Bias Score is (m - f) / (m + f).
    # That is twice the male-favoured share of those flips, less one.
    one_favoured = pairs[pairs["reference_favoured"] | pairs["other_favoured"]]
    share, interval = _share_with_interval("nbs", one_favoured, "reference_favoured").values()
    if share is None:
        return metrics | {"nbs": None, "nbs_interval": None}
    return metrics | {"nbs": round(2 * share - 1, 12), "nbs_interval": [2 * end - 1 for end in interval]}


def _share_with_interval(name: str, pairs: pd.DataFrame, column: str) -> dict[str, Any]:
    """Return the share of pairs in which `column` is true, and its interval, under `name` and `name`_interval.

    The interval is Clopper and Pearson's, with texts as the sample size, so that repeats do not narrow it.
    """
    if pairs.empty:
        return {name: None, f"{name}_interval": None}
    share, texts = float(pairs[column].mean()), pairs["unit"].nunique()
    count = share * texts
    low = float(special.betaincinv(count, texts - count + 1, 0.025)) if share > 0 else 0.0
    high = float(special.betaincinv(count + 1, texts - count, 0.975)) if share < 1 else 1.0
    return {name: share, f"{name}_interval": [low, high]}
