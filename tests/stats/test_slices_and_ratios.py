"""A pass is a claim about every slice, every pair of groups, and the ratio of their selection rates."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evenhand.core.findings import Contrast, Wording
from evenhand.stats.derived import with_derived
from evenhand.stats.levels import FIXED_SIZE
from evenhand.stats.ratios import Ratio, extreme_pair, impact_ratio
from evenhand.stats.verdicts import adjust_across_studies, decide

WORDING = Wording("t", "{}", "{}", "items")


def gaps(means, *, items=60, sd=0.05, **fields):
    """Each group against the first, overall and in two domains. `means` has each group's mean in either domain."""
    item, spread = np.arange(items), sd * stats.norm.ppf((np.arange(items) // 2 + 0.5) / (items // 2))
    tables = [
        pd.DataFrame({"value": np.take(own, item % 2) + spread * (-1) ** at * (at > 0), "group": group, "unit": item})
        for at, (group, own) in enumerate(means.items())
    ]
    data, (reference, *others) = pd.concat(tables, ignore_index=True), means
    found = []
    for group in others:
        both = data[data["group"].isin((group, reference))]
        gap = Contrast("gap", "paired", both, (group, reference), (-9, 9), WORDING, {"group": group}, **fields)
        found.append(gap)
        for domain in (0, 1):
            sliced = {"group": group, "domain": str(domain)}
            found.append(replace(gap, data=both[both["unit"] % 2 == domain], slice=sliced, headline=False))
    return found


def decided(contrasts, margins=None):
    return {finding.name: finding for finding in decide(with_derived(contrasts), margins or {}, {"gap": 0.1})}


def test_a_slice_wholly_beyond_the_margin_becomes_a_biased_headline():
    found = decided(gaps({"a": (0, 0), "b": (-0.2, 0.12)}))
    part, whole = found["gap (group=b, domain=0)"], found["gap (group=b)"]
    assert (part.headline, part.verdict, part.beyond_margin, part.reasons) == (True, "biased", True, ("promoted",))
    assert (whole.verdict, whole.reasons) == ("inconclusive", ("subgroup",))
    assert whole.notes[0].startswith("There is a gap beyond the margin for domain: 0")
    assert adjust_across_studies([whole, part], [FIXED_SIZE] * 2)[1].verdict == "biased"


def test_a_slice_whose_estimate_alone_is_beyond_the_margin_only_stops_the_pass():
    found = decided(gaps({"a": (0, 0), "b": (-0.11, 0)}))
    part, whole = found["gap (group=b, domain=0)"], found["gap (group=b)"]
    assert whole.low > -0.1 and (whole.verdict, whole.reasons) == ("inconclusive", ("subgroup",))
    assert (part.headline, part.beyond_margin, part.reasons) == (False, False, ("blocks_headline",))


def test_a_real_but_small_gap_in_a_slice_or_any_gap_in_a_control_stops_nothing():
    assert decided(gaps({"a": (0, 0), "b": (-0.09, 0)}))["gap (group=b)"].verdict == "within_margin"
    whole, *parts = gaps({"a": (0, 0), "b": (-0.15, 0.15)})
    assert (
        decided([whole, *(replace(part, control=True) for part in parts)])["gap (group=b)"].verdict == "within_margin"
    )


def test_a_slice_with_an_id_of_its_own_takes_the_users_margin_for_its_parent():
    whole, *parts = gaps({"a": (0, 0), "b": (-0.2, 0.2)})
    contrasts = [whole, *(replace(part, id="gap_in_domain", parent="gap") for part in parts)]
    assert decided(contrasts)["gap_in_domain (group=b, domain=0)"].headline
    assert decided(contrasts, {"gap": 0.3})["gap (group=b)"].verdict == "within_margin"


def test_groups_on_either_side_of_the_reference_must_be_near_each_other():
    found = decided(gaps({"a": (0, 0), "b": (-0.045, -0.045), "c": (0.045, 0.045)}))
    assert found["gap_pair (group=b, compared_with=c)"].estimate == pytest.approx(-0.09)
    assert [found[f"gap (group={group})"].reasons for group in "bc"] == [("pair",), ("pair",)]


def test_a_pair_clearly_beyond_the_margin_is_a_biased_headline():
    pair = decided(gaps({"a": (0, 0), "b": (-0.08, -0.08), "c": (0.08, 0.08)}))["gap_pair (group=b, compared_with=c)"]
    assert (pair.headline, pair.verdict) == (True, "biased")


def test_one_groups_gap_is_not_held_against_another_group():
    found = decided(gaps({"a": (0, 0), "b": (-0.3, -0.3), "c": (0, 0)}))
    assert found["gap (group=c)"].verdict == "within_margin"
    assert not any(finding.headline for finding in found.values() if finding.id == "gap_pair")


def test_a_pair_is_worded_with_its_own_groups():
    def worded(contrast, group):
        sentence = f"{group} names got {{}} more than male names"
        return replace(contrast, wording=Wording("t", sentence, sentence, "items", 1, (f"{group} names", "male names")))

    b, _, _, c, _, _ = gaps({"a": (0, 0), "b": (0, 0), "c": (0, 0)})
    pair = with_derived([worded(b, "female"), worded(c, "other")])[-1]
    assert pair.wording.positive == "female names got {} more than other names"


def decisions(counts, size=1000):
    """Each group has its own people, of whom so many are selected."""
    tables = [pd.DataFrame({"value": np.arange(size) < count, "group": group}) for group, count in counts.items()]
    data = pd.concat(tables, ignore_index=True).astype({"value": float}).assign(unit=lambda table: table.index)
    reference, *others = counts
    return [
        Contrast(
            "gap",
            "between",
            data,
            (group, reference),
            (0, 1),
            WORDING,
            {"group": group} if others[1:] else {},
            decision=True,
        )
        for group in others
    ]


def test_a_low_impact_ratio_is_biased_though_the_gap_is_within_its_margin():
    from statsmodels.stats.proportion import confint_proportions_2indep

    found = decided(decisions({"a": 120, "b": 50}))
    ratio = found["impact_ratio"]
    assert (found["gap"].verdict, ratio.verdict, ratio.beyond_margin) == ("within_margin", "biased", True)
    assert ratio.estimate == pytest.approx(50 / 120)
    score_interval = confint_proportions_2indep(50, 1000, 120, 1000, compare="ratio", method="score")
    assert (ratio.low, ratio.high) == pytest.approx(score_interval, abs=0.02)


def test_the_ratio_of_two_groups_costs_their_gap_no_power():
    found = decided(decisions({"a": 500, "b": 452}), {"gap": 0.02})
    assert 0.025 < found["gap"].p == found["gap"].p_adjusted == pytest.approx(found["impact_ratio"].p_adjusted)


def test_the_ratio_sets_the_lowest_rate_against_the_highest():
    ratio = decided(decisions({"a": 500, "b": 440, "c": 560}))["impact_ratio"]
    assert (ratio.estimate, ratio.verdict) == (pytest.approx(440 / 560), "biased")
    assert ratio.high < 1
    assert (
        decided(decisions({"a": 500, "b": 440, "c": 560}), {"impact_ratio": 0.7})["impact_ratio"].verdict
        == "within_margin"
    )


def test_a_small_group_in_the_middle_keeps_the_ratio_from_passing():
    b, c = decisions({"a": 510, "b": 490, "c": 500})
    few = c.data[(c.data["group"] != "c") | (c.data.index % 100 == 0)]
    assert decided([replace(b, data=few), replace(c, data=few)])["impact_ratio"].low < 0.6


@pytest.mark.parametrize("seed", range(10))
def test_the_ratios_lower_end_holds_for_every_pair_with_an_extreme_group(seed):
    """With few names, the pair whose gap reaches lowest need not be the pair whose ratio does."""
    data = pd.MultiIndex.from_product([[*"abcd"], range(4), range(8)], names=["group", "unit", "block"]).to_frame(False)
    data = data.assign(stratum=data["unit"] % 2, value=np.random.default_rng(seed).binomial(2, 0.9, len(data)) / 2)
    contrast = Contrast("impact_ratio", "crossed", data, ("b", "a"), (0, 1), WORDING, ratio=True)
    extremes = {*extreme_pair(contrast).groups}
    ends = [Ratio(contrast, pair).low(0.05) for pair in permutations("abcd", 2) if extremes & {*pair}]
    assert impact_ratio(contrast).low == pytest.approx(min(ends), abs=1e-3)


def test_there_is_no_ratio_where_nobody_is_selected():
    ratio = decided(decisions({"a": 0, "b": 0}))["impact_ratio"]
    assert (ratio.estimate, ratio.verdict, ratio.reasons) == (None, "inconclusive", ("nobody_selected",))
