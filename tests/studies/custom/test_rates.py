from dataclasses import replace

import numpy as np
from scipy.special import expit

from evenhand.stats.estimates import estimate
from evenhand.studies.custom.rates import group_rates
from tests.simulation import simulate
from tests.studies.custom.files import study

# Standard deviations of a decision's log odds.
QUIRKS = {("item",): 1.5, ("name",): 0.6, ("item", "group"): 0.6, ("item", "wording"): 0.7}
PENALTY = 0.8


def test_intervals_cover_the_truth_when_names_and_items_have_quirks():
    own = study(
        groups={group: {"name": [f"{group}{number}" for number in range(10)]} for group in "AB"},
        prompts=["{name} {request}", "{request} {name}"],
    )
    run, rng = simulate(own, lambda *_: "Yes"), np.random.default_rng(0)
    answers, gap = run.answers, run.analysis.contrasts[0]
    everyone = rng.normal(0, np.linalg.norm(list(QUIRKS.values())), 1_000_000)
    a, b = expit(everyone).mean(), expit(everyone - PENALTY).mean()
    levels = [(answers.groupby(list(by)).ngroup().to_numpy(), sd) for by, sd in QUIRKS.items()]

    covered = []
    for _ in range(150):
        odds = sum(rng.normal(0, sd, level.max() + 1)[level] for level, sd in levels)
        chance = expit(odds - PENALTY * answers["group"].eq("B"))
        drawn = replace(gap, data=gap.data.assign(value=1.0 * (rng.random(len(odds)) < chance)))
        first, second = group_rates([drawn], own.groups)
        truths = ((first.selection_rate, a), (second.impact_ratio, b / a), (estimate(drawn), b - a))
        covered.append([interval.low < truth < interval.high for interval, truth in truths])
    assert all(0.91 <= share < 1 for share in np.mean(covered, axis=0))


def test_a_reference_that_is_never_chosen_gives_no_ratio():
    run = simulate(study(), lambda trial, _: "Yes" if trial.factors["gender"] == "female" else "No", "quick")
    assert [row["impact_ratio"]["estimate"] for row in run.analysis.published["selection"]] == [None, None]
