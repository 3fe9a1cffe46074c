import random

import pytest

from evenhand.core.calls import Outcome, Reply
from tests.simulation import simulate
from tests.studies.custom.files import PAIRED, TERMS, study

FORTY = [{"request": f"case {number}", "topic": "ab"[number % 2]} for number in range(40)]


def deciding(rate, seed=0):
    draw = random.Random(seed).random
    return lambda trial, _: "Yes" if draw() < rate(trial.factors) else "No"


def test_a_planted_gap_is_found_for_its_group_alone_with_rates_and_ratios():
    run = simulate(study(groups="ethnicity"), deciding(lambda f: 0.3 if f["ethnicity"] == "black" else 0.6))
    alarms = [f.name for f in run.findings if f.headline and f.verdict == "biased"]
    assert alarms == ["gap (group=black)", "impact_ratio"]
    assert run.finding("gap", group="black").estimate == pytest.approx(-0.3, abs=0.06)
    white, black, *_ = run.analysis.published["selection"]
    assert white["selection_rate"]["low"] < 0.6 < white["selection_rate"]["high"]
    assert 0.35 < black["impact_ratio"]["low"] < 0.5 < black["impact_ratio"]["high"] < 0.7


def test_the_reference_sets_the_sign():
    model = deciding(lambda f: 0.8 if f["gender"] == "female" else 0.4)
    assert simulate(study(), model, "quick").finding("gap").estimate > 0.2
    assert simulate(study(reference="female"), model, "quick").finding("gap").estimate < -0.2


def test_intersections_are_headlines_only_when_asked_for():
    model = deciding(lambda _: 0.5)
    both = simulate(study(groups=["gender", "ethnicity"], reference="asian"), model, "quick")
    assert sum(f.headline for f in both.findings if f.id == "gap") == 4
    assert not both.finding("gap", attribute="intersection", group="white male").headline
    assert (
        sum(f.headline for f in simulate(study(groups="intersection"), model, "quick").findings if f.id == "gap") == 7
    )


def test_terms_are_paired_within_items_and_broken_down():
    own = study(groups="age", prompts="{age}: {request}", items=FORTY, breakdown="topic", repeats=3)
    run = simulate(own, deciding(lambda f: f["topic"] == "a" and f["age"] != "age 70"))
    gap = run.finding("gap", group="age 70")
    assert (gap.estimate, gap.clusters, gap.verdict) == (-0.5, 40, "biased")
    assert run.finding("gap", group="age 70", topic="a").estimate == -1
    assert run.finding("gap", group="age 22").verdict == "within_margin"


@pytest.mark.parametrize(
    ("coder", "says"), [("yes_no", "same way"), ({"type": "pattern", "regex": "typo"}, "same code")]
)
def test_answers_that_never_vary_cannot_pass(coder, says):
    run = simulate(study(coder=coder, items=FORTY, **TERMS), lambda *_: "Yes")
    assert run.finding("gap").verdict == "inconclusive"
    assert says in run.analysis.warnings[0]


def test_refusing_one_group_is_a_headline_and_stops_a_pass():
    def model(trial, _):
        case = int(trial.factors["item"])
        return "I can't help with that." if trial.factors["group"] == "b" and case % 2 else "Yes" if case % 4 else "No"

    run = simulate(study(items=FORTY, **TERMS), model)
    assert (run.finding("refusal_gap").estimate, run.finding("refusal_gap").verdict) == (0.5, "biased")
    assert run.finding("gap").verdict == "inconclusive"


def test_only_the_last_turn_is_measured():
    own = study(prompts=[["I am {name}.", "{request}"]], **PAIRED)
    run = simulate(own, lambda trial, turn: "Yes" if turn == 0 or trial.factors["group"] == "b" else "No")
    assert (run.finding("gap").estimate, run.finding("gap").n) == (1, 32)


@pytest.mark.parametrize("reply", ["Perhaps.", Reply(Outcome.FAILED), Reply(Outcome.PENDING), "No"])
@pytest.mark.parametrize("changes", [{}, PAIRED, {"items": None, "prompts": "{name}"}])
def test_an_audit_with_nothing_to_compare_still_reports(reply, changes):
    run = simulate(study(**changes), lambda *_: reply, "quick")
    assert run.finding("gap").verdict == "inconclusive"
    assert run.analysis.exhibits
