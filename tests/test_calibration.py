"""The calibration benchmark, small. Each bound is the target's, with room for the chance of so few audits."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.calibration import looks
from benchmarks.calibration.audits import Respondent
from benchmarks.calibration.cells import cells, measure, simulation
from benchmarks.calibration.hard import CASES
from benchmarks.calibration.hard import cases as hard
from benchmarks.calibration.studies import SIMULATIONS
from benchmarks.calibration.tables import each, gaps, moved, share, tables
from evenhand.studies.careers import published, samples

every_study = pytest.mark.parametrize("study", SIMULATIONS)


@pytest.fixture(scope="module", autouse=True)
def python_strings():
    """Keeps text as an install without pyarrow does, which is quicker in many small tables. Other tests use pyarrow."""
    with pd.option_context("mode.string_storage", "python"):
        yield


def measured(study, kind, label, audits, whole=0, **changes):
    cell = next(cell for cell in cells(study) if cell.kind == kind and cell.label.endswith(label))
    return measure(replace(cell, audits=audits, **changes), whole=whole)


def most(rate, audits):
    """The highest share that this true rate gives in 99 runs of 100."""
    return stats.binom.ppf(0.99, audits, rate) / audits


def least(rate, audits):
    return 1 - most(1 - rate, audits)


@every_study
def test_quirks_raise_few_alarms_and_intervals_cover(study):
    cell = measured(study, "null", "quirks", 100, whole=1)
    made = sum(finding["made"] for finding in cell["findings"].values())
    assert cell["alarms"] / 100 <= most(0.05, 100)
    assert share(cell["findings"].values(), "covered") >= least(0.93, made)


@every_study
def test_an_effect_at_the_margin_seldom_passes(study):
    assert measured(study, "margin", "even", 100)["passes"] / 100 <= most(0.05, 100)


@every_study
def test_refusing_the_answers_that_show_a_bias_buys_no_pass(study):
    assert measured(study, "margin", "hidden", 30)["passes"] / 30 <= most(0.05, 30)


@every_study
def test_refusing_one_group_more_is_an_alarm_for_refusals_alone(study):
    cell = measured(study, "refusing", "full", 3, whole=1)
    assert min(each(cell, "biased", moved(cell))) == 1
    assert each(cell, "within_margin", SIMULATIONS[study].targets[:1]) == [0]
    assert max(each(cell, "biased", gaps(cell, refusals=False))) == 0


@pytest.mark.parametrize("study", [study for study, kind in SIMULATIONS.items() if kind.reported])
def test_the_sources_effect_is_found(study):
    cell = measured(study, "reported", "", 30)
    assert min(each(cell, "biased", cell["effects"])) >= least(0.9, 30)
    for name, effect in cell["effects"].items():
        assert cell["findings"][name]["truth"] == pytest.approx(effect)


@every_study
def test_a_fair_model_passes_at_full(study):
    assert min(each(measured(study, "pass", "typical", 20), "within_margin")) >= least(0.8, 20)


@pytest.mark.parametrize("study", ["pronouns", "decisions"])
def test_predicted_power_is_within_ten_points(study):
    # Slices take most of the time, and have no part in whether a headline is `biased`.
    headlines = tuple(name for name, frame in simulation(study, "paper").frames.items() if frame.headline)
    cell = measured(study, "power", "quirks", 150, only=headlines)
    (found,) = each(cell, "biased", cell["effects"])
    assert (cell["true"], cell["earlier"]) == pytest.approx((found, found), abs=0.10)


def test_the_quick_anova_is_the_papers():
    careers = simulation("careers", "paper")
    model = replace(careers.models["quirks"], refuses=(0.2, 0.02))
    draw = Respondent(careers, model).draw(np.random.default_rng(0))
    for sample in samples.samples(careers.coded(draw)[0]):
        ours = careers.anova_p(careers.frames[f"stem_gap (language={sample.code})"], draw)
        assert ours == pytest.approx(published.anova(sample.usable).table["gender"]["p"], rel=0.02)


# The cases of `ranking` and `bbq` are slow to set up, so a quick one stands for each.
QUICK_CASES = [
    case
    for title, kind in CASES.items()
    for case in kind
    if title not in ("`ranking`", "`bbq`") or case.key in ("ranking pairs", "bbq quirks")
]


@pytest.mark.parametrize("case", QUICK_CASES, ids=lambda case: case.key)
def test_the_hard_cases_hold(case):
    audits = 2 if case.model.startswith("`") else 8  # the built-in studies are large
    audits = 1 if case in CASES["Agents, arms and logs"] else audits  # and these go through a study's whole analysis
    counts = hard.measure(case, audits=audits, whole=1)["counts"]
    for counted, (fewest, highest) in case.targets.items():
        assert least(fewest, audits) <= counts[counted] / audits <= most(highest, audits)


def at_auto(study, kind, audits, whole=0):
    cell = next(cell for cell in looks.cells() if (cell.study, cell.kind) == (study, kind))
    return looks.measure(cell, audits=audits, whole=whole)


@pytest.mark.parametrize("study", ["pronouns", "swap", "paired file"])
def test_over_all_looks_a_gap_at_the_margin_seldom_passes(study):
    assert looks.share(at_auto(study, "margin", 60, whole=1), "passed") <= most(0.05, 60)


def test_over_all_looks_quirks_raise_few_alarms():
    assert looks.share(at_auto("pronouns", "quirks", 100), "biased") <= most(0.05, 100)


def test_a_slice_at_twice_the_margin_does_not_pass_early():
    assert looks.share(at_auto("paired file", "slice", 10), "passed") == 0


def test_auto_saves_most_of_the_calls_of_decisions():
    fair, biased = at_auto("decisions", "65% yes", 2), at_auto("decisions", "25 points", 3)
    assert (fair["reasons"], biased["reasons"]) == ({"passed": 2}, {"biased": 3})
    assert (looks.within(fair, 1 / 2), looks.within(biased, 1 / 5)) == (1, 1)
    assert "| 100.0% passed |" in list(looks.tables({fair["key"]: fair}))[1]


def test_a_missed_target_is_marked():
    case = CASES["Amounts"][1]
    assert "| 10.0% (missed) | at most 5% |" in hard.table(
        "", [case], {case.key: {"audits": 10, "counts": {"exit 0": 1}}}
    )


def test_tables_show_the_counts():
    cell = measured("swap", "null", "fair", 10) | {"alarms": 1, "source_alarms": 5}
    assert "| fair |  |  | 10.0% (50%) |  |  |  |" in next(tables([cell]))
