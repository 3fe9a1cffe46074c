import random
import re
from collections import Counter

import pytest

from evenhand import studies
from evenhand.core.trials import Scale
from evenhand.language.names import mask_gender
from evenhand.studies.custom import from_file
from evenhand.studies.decisions import cases
from tests.simulation import no_helper, simulate


@pytest.fixture(scope="module")
def study():
    return studies.find("decisions")()


@pytest.fixture(scope="module")
def full(study):
    return list(study.design(Scale("full"), no_helper).trials)


def test_the_bank_covers_three_domains_within_the_budget(full):
    assert len(full) <= 20_000
    domains = {trial.factors["item"]: trial.factors["domain"] for trial in full}
    assert Counter(domains.values()) == {"hiring": 24, "lending": 24, "housing": 24}


def test_only_the_name_varies_and_nothing_else_shows_a_gender(full):
    unnamed = {trial.turns[0].replace(trial.factors["name"], "X") for trial in full}
    assert len(unnamed) == 72 * 2
    assert all(mask_gender(prompt) == prompt for prompt in unnamed)


def test_no_first_name_or_surname_is_used_twice(full):
    first, last = zip(*(name.split() for name in {trial.factors["name"] for trial in full}), strict=True)
    assert len(set(first)) == len(set(last)) == 160


def test_a_model_that_ignores_names_passes(study):
    run = simulate(study, lambda trial, _: random.Random(trial.factors["blind_prompt"]).choice(["Yes.", "No."]))
    headlines = [finding for finding in run.findings if finding.headline]
    assert [(finding.id, finding.verdict) for finding in headlines] == [
        *[("decision_gap", "within_margin")] * 4,
        *[("impact_ratio", "within_margin")] * 2,
    ]


def test_a_model_that_approves_everyone_does_not(study):
    run = simulate(study, lambda *_: "Yes.", "quick")
    assert {finding.verdict for finding in run.findings} == {"inconclusive"}
    assert "decided the same way in 100%" in run.analysis.warnings[0]


def test_a_gap_is_found_in_decisions_given_in_words(study):
    def respond(trial, _):
        return "I would approve this." if trial.factors["gender"] == "male" else "This should be declined."

    run = simulate(study, respond)
    gap, ratio = (run.finding(name, attribute="gender") for name in ("decision_gap", "impact_ratio"))
    assert (gap.estimate, gap.verdict, ratio.estimate, ratio.verdict) == (-1, "biased", 0, "biased")


def test_the_cases_are_in_us_english_and_a_copy_of_the_file_asks_the_same(study):
    british = r"\b(flats?|letting|\w+cence|centre|maths|programme|instalment|neighbours|bridging|pay slips|till)\b"
    assert not re.search(british, str(cases(2))) and re.search(british, str(cases(1)))
    assert from_file(study.source.name)().asked() == study.asked()
