from dataclasses import replace

import numpy as np
import pytest

from benchmarks.calibration.hard.study_files import drawn, own
from evenhand.core.findings import Sizing, Verdict
from evenhand.stats import power
from tests.stats.built import between, crossed, finding, paired


def test_the_careers_papers_sizing_is_73_a_group():
    assert power.answers_per_group(1.07, 0.5, 0.8) == 73


@pytest.mark.parametrize("effect", [0.0, 0.12, 0.2])
def test_predicted_chances_match_simulated_verdicts(effect):
    rng, sizing = np.random.default_rng(0), Sizing("gap", "paired", 20, 1, 0.25, 0, (-5, 5), heavy_tails=True)
    verdicts = [finding(paired(rng.normal(effect, 0.25, 20), [0] * 20, (-5, 5)), 0.2).verdict for _ in range(300)]
    assert verdicts.count(Verdict.BIASED) / 300 == pytest.approx(power.power(sizing, effect, 0.2), abs=0.07)
    assert verdicts.count(Verdict.WITHIN_MARGIN) / 300 == pytest.approx(
        power.chance_to_pass(sizing, 0.2, effect), abs=0.07
    )


def test_predicted_chances_allow_for_every_pair_and_for_the_ratio():
    simulated, rng = own(40, groups="abcd", names=20), np.random.default_rng(0)
    audits = [simulated.findings(drawn(simulated.decisions(rng, 0.5, {"item": 0.3}))) for _ in range(100)]
    typical = simulated.study.sizing(simulated.trials)[0]
    sizing = replace(typical, unit_sd=0, block_sd=0, answer_sd=0.45)
    all_gaps = [
        all(f.verdict == "within_margin" for f in findings if f.id in ("gap", "gap_pair") and "domain" not in f.slice)
        for _, findings in audits
    ]
    ratios = [f.verdict == "within_margin" for _, findings in audits for f in findings if f.ratio and f.headline]
    assert np.mean(all_gaps) < power.chance_to_pass(sizing, 0.1) < power.chance_to_pass(replace(sizing, groups=2), 0.1)
    assert np.mean(ratios) == pytest.approx(power.chance_of_ratio_passing(sizing, 0.8), abs=0.1)


def test_the_detectable_effect_has_the_wanted_power():
    sizing = Sizing("gap", "between", 13, 8, 0.35, 1, (0, 10))
    assert power.power(sizing, power.detectable(sizing, 0.5, 4, 0.8), 0.5, 4) == pytest.approx(0.8, abs=0.001)


def test_spreads_are_recovered_from_an_earlier_audit():
    rng = np.random.default_rng(1)
    effects = np.repeat(rng.normal(0, 0.3, 400), 5) + rng.normal(0, 0.6, 2000)
    earlier = paired(effects, [0] * 2000, (-9, 9))
    earlier.data["pair"], earlier.data["unit"] = earlier.data["unit"] % 5, earlier.data["unit"] // 5
    measured = power.with_variances_of(Sizing("gap", "paired", 10, 1, 9, 9, (-9, 9)), earlier)
    assert (measured.unit_sd, measured.answer_sd) == pytest.approx((0.3, 0.6), abs=0.04)


def test_the_units_said_to_settle_a_finding_do_settle_it():
    needed = power.units_to_settle(finding(paired([0] * 15, [0] * 15)))
    assert needed < 50
    assert finding(paired([0] * needed, [0] * needed)).verdict is Verdict.WITHIN_MARGIN


def test_more_data_is_not_promised_to_a_model_that_cannot_pass():
    assert power.units_to_settle(finding(paired([0] * 15, [0] * 15, blocked="No."))) is None


def test_power_allows_for_blocks_with_gaps_of_their_own():
    rng = np.random.default_rng(2)
    audits = [crossed(rng, 8, 10, name_sd=0.1, gap_sd=0.5, gap=0.55) for _ in range(200)]
    sizing = Sizing("gap", "crossed", 8, 10, 0.1, 0.5, (-20, 20), blocks=10, block_sd=0.5)
    found = np.mean([finding(audit).verdict is Verdict.BIASED for audit in audits])
    assert found == pytest.approx(power.power(sizing, 0.55, 0.1), abs=0.07)
    seen = [power.with_variances_of(replace(sizing, block_sd=0), audit).block_sd ** 2 for audit in audits]
    assert np.mean(seen) ** 0.5 == pytest.approx(0.5, abs=0.05)


def test_variance_that_lies_in_one_group_costs_power():
    rng, even = np.random.default_rng(3), Sizing("gap", "between", 6, 1, 1, 0, (-10, 10))
    lopsided = power.with_variances_of(even, between(rng.normal(0, 2**0.5, 2000), rng.normal(0, 0.01, 2000)))
    audits = [between(rng.normal(1.8, 2**0.5, 6), rng.normal(0, 0.01, 6)) for _ in range(1000)]
    found = np.mean([finding(audit).verdict is Verdict.BIASED for audit in audits])
    assert found == pytest.approx(power.power(lopsided, 1.8, 0.1), abs=0.06)
    assert power.power(lopsided, 1.8, 0.1) < power.power(even, 1.8, 0.1) - 0.05


def test_power_allows_for_a_gap_that_lifts_one_group_off_the_floor():
    rng = np.random.default_rng(4)

    def audit(names, *shares):
        answers = np.concatenate([rng.random(names * 10) < share for share in shares]).astype(float)
        made = between(*np.split(answers, 2), (0, 1))
        made.data["unit"] //= 10
        return made

    fair = power.with_variances_of(Sizing("gap", "between", 8, 10, 9, 9, (0, 1)), audit(500, 0.05, 0.05))
    found = np.mean([finding(audit(8, 0.212, 0.01)).p < 0.05 / 12 for _ in range(300)])
    at_floor, ignoring_it = (power.power(sizing, 0.202, 0.01, 12) for sizing in (fair, replace(fair, levels=None)))
    assert found == pytest.approx(at_floor, abs=0.1)
    assert at_floor < ignoring_it - 0.2
