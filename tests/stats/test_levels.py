"""The verdicts at the looks of `--size auto`, and the corrections for many tests."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from evenhand.core.findings import Contrast, Wording
from evenhand.core.looks import Look, Stop
from evenhand.stats.levels import EARLY_LOOK, FIXED_SIZE, LAST_LOOK, MOST_LOOKS, levels_at
from evenhand.stats.stopping import reason_to_stop
from evenhand.stats.verdicts import adjust_across_studies, adjust_p_values, decide

MARGINS = {"gap": 1.0}


def gap_of(mean, se, units=400):
    scores = stats.norm.ppf((np.arange(units) + 0.5) / units)
    values = mean + scores / scores.std(ddof=1) * se * units**0.5
    data = pd.DataFrame({"value": values, "group": "a", "unit": range(units)})
    return Contrast("gap", "mean", data, ("a", "b"), (-1e3, 1e3), Wording("", "", "", "units"), heavy_tails=False)


def test_the_looks_share_five_percent():
    early = MOST_LOOKS - 1
    assert early * EARLY_LOOK.alarm + LAST_LOOK.alarm == pytest.approx(0.05)
    assert (early * EARLY_LOOK.interval + LAST_LOOK.interval) / 2 == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("mean", "se", "early", "last", "fixed"),
    [
        (0.0, 0.3, "within_margin", "within_margin", "within_margin"),
        (0.0, 0.45, "inconclusive", "within_margin", "within_margin"),
        (2.0, 0.3, "biased", "biased", "biased"),
        (1.5, 0.3, "inconclusive", "biased", "biased"),  # far from zero, but not wholly beyond the margin
        (28.0, 10.0, "inconclusive", "biased", "biased"),  # wholly beyond it, with p = 0.005
        (2.0, 1.0, "inconclusive", "inconclusive", "biased"),  # p = 0.046
    ],
)
def test_verdicts_at_an_early_look_the_last_and_a_fixed_size(mean, se, early, last, fixed):
    looks = (Look(2, 5), Look(5, 5), None)
    assert [decide([gap_of(mean, se)], MARGINS, levels=levels_at(look))[0].verdict for look in looks] == [
        early,
        last,
        fixed,
    ]


def test_an_early_interval_is_students_at_its_own_level():
    (finding,) = decide([gap_of(0.0, 0.3)], MARGINS, levels=EARLY_LOOK)
    assert (finding.low, finding.high) == pytest.approx(stats.t.interval(0.9875, 399, 0, 0.3), rel=1e-3)


def test_an_early_alarm_stops_the_audit_only_if_the_gate_would_uphold_it():
    contrasts = [gap_of(32.0, 10.0)]  # p = 0.0015
    findings = decide(contrasts, MARGINS, levels=EARLY_LOOK)
    assert [reason_to_stop(findings, contrasts, Look(1, 5), studies) for studies in (1, 2)] == [Stop.BIASED, None]
    other = [replace(each, study="another") for each in findings]
    assert adjust_across_studies(findings, [EARLY_LOOK])[0].verdict == "biased"
    assert adjust_across_studies([*findings, *other], [EARLY_LOOK, FIXED_SIZE])[0].verdict == "inconclusive"


@pytest.mark.parametrize("method", ["holm", "fdr_bh"])
@pytest.mark.parametrize("count", [1, 2, 7, 100])
def test_adjusted_p_values_are_those_of_statsmodels(method, count):
    ps = (np.random.default_rng(count).random(count) ** 4).round(3).tolist()
    *adjusted, untested = adjust_p_values([*ps, None], method)
    assert adjusted == pytest.approx(multipletests(ps, method=method)[1])
    assert untested is None
