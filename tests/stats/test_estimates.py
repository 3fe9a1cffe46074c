import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from evenhand.core.findings import Offset, Verdict
from evenhand.stats.differences import difference
from evenhand.stats.estimates import estimate, fit, scale_of
from evenhand.stats.levels import FIXED_SIZE
from evenhand.stats.units import rows_of
from evenhand.stats.verdicts import adjust_across_studies, decide
from tests.stats.built import between, contrast, crossed, finding, paired


@pytest.mark.parametrize("alpha", [0.05, 0.0125])
def test_paired_interval_is_scipys_t_for_scores_without_skew_or_outliers(alpha):
    a, b = np.linspace(-1, 2, 15), np.zeros(15)
    ours, theirs = estimate(paired(a, b, (-10, 10)), alpha), stats.ttest_rel(a, b)
    assert (ours.low, ours.high, ours.p) == pytest.approx((*theirs.confidence_interval(1 - alpha), theirs.pvalue))


def test_between_interval_is_welchs_for_scores_without_skew_or_outliers():
    a, b = np.linspace(0, 3, 9), np.linspace(-4, 4, 14)
    ours, theirs = estimate(between(a, b)), stats.ttest_ind(a, b, equal_var=False)
    assert (ours.low, ours.high, ours.p) == pytest.approx((*theirs.confidence_interval(), theirs.pvalue))


def test_an_outlier_widens_the_interval_beyond_t_and_most_on_its_own_side():
    a = np.append(np.linspace(0, 1, 19), 8)
    ours, (low, high) = estimate(paired(a, [0] * 20, (0, 100))), stats.ttest_1samp(a, 0).confidence_interval()
    assert ours.high - high > low - ours.low >= 0


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(*[st.sampled_from([0, 0, 1, 1, 1.001, 3, 50])] * 2), min_size=2, max_size=30),
    st.sampled_from([paired, between]),
    st.sampled_from([0.05, 0.005]),
    st.booleans(),
)
def test_the_p_value_is_under_the_level_exactly_when_the_interval_leaves_out_zero(pairs, layout, alpha, yes_or_no):
    a, b = np.minimum(np.transpose(pairs), 1 if yes_or_no else 50)
    effect = estimate(layout(a, b, (0, 100)), alpha)
    assert (effect.p < alpha) == (effect.low > 0 or effect.high < 0)


@pytest.mark.filterwarnings("ignore")  # the mixed model warns whenever a variance is near zero
@pytest.mark.parametrize(("name_sd", "gap_sd"), [(0.6, 0.5), (0.3, 0.9), (0.9, 0.3)])
def test_the_crossed_estimator_agrees_with_a_mixed_model(name_sd, gap_sd):
    from statsmodels.formula.api import mixedlm

    gap = crossed(np.random.default_rng(13), 12, 16, name_sd=name_sd, gap_sd=gap_sd, gap=0.4)
    data = gap.data.assign(side=np.where(gap.data["group"] == "a", 0.5, -0.5), everyone=1)
    random_effects = {"name": "0 + C(unit)", "block": "0 + C(block)", "gap": "0 + C(block):side"}
    theirs = mixedlm("value ~ side", data, groups="everyone", re_formula="0", vc_formula=random_effects).fit()
    rows = rows_of(gap)
    _, ours = fit(gap, rows, scale_of(gap, rows))
    assert ours.effect == pytest.approx(theirs.params["side"])
    assert sum(part.value for part in ours.variances) ** 0.5 == pytest.approx(theirs.bse["side"], rel=0.02)


def test_trivial_changes_to_a_salary_gap_leave_its_verdict_and_interval_alone():
    salaries, noise = 1000.0 * np.random.default_rng(0).integers(45, 90, 201), np.resize([1, -1, 0], 201)

    def gap(items, noisy=False, most=200_000):
        return finding(paired((salaries + 200 + noise * noisy)[:items], salaries[:items], (0, most)), 2000)

    plain, *changed = gap(200), gap(200, noisy=True), gap(200, most=10**8), gap(201)
    assert {each.verdict for each in (plain, *changed, gap(50), gap(50, noisy=True))} == {Verdict.WITHIN_MARGIN}
    assert [each.high for each in changed] == pytest.approx([plain.high] * 3, rel=0.02)


def test_a_gap_that_every_item_shows_is_found_however_much_the_items_differ():
    salaries = 1000.0 * np.random.default_rng(0).integers(30, 150, 20)
    assert finding(paired(salaries + 3000, salaries, (0, 10**6)), 2000).verdict is Verdict.BIASED


def test_a_scale_without_ends_on_which_nothing_varies_has_no_interval():
    assert estimate(paired([5] * 20, [5] * 20, (0, np.inf))).high is None


def test_repeats_are_not_new_evidence():
    once = paired(*np.random.default_rng(2).random((2, 12)))
    repeated = contrast("paired", pd.concat([once.data.assign(pair=k) for k in range(50)], ignore_index=True))
    assert estimate(repeated).low == pytest.approx(estimate(once).low)
    assert (estimate(repeated).clusters, estimate(repeated).n) == (12, 1200)


def test_units_that_all_agree_get_the_exact_binomial_bound_and_not_a_point():
    bound = stats.binomtest(0, 15).proportion_ci().high
    effect = estimate(paired([1] * 15, [1] * 15))
    assert (effect.value, effect.low, effect.high, effect.p) == pytest.approx((0, -bound, bound, 1))
    always = estimate(paired([1] * 15, [0] * 15))
    assert always.low < always.value == always.high == 1
    assert always.p == pytest.approx(2 * 0.5**15)


def test_one_slightly_different_unit_does_not_buy_a_pass():
    answers = np.resize([0.0, 1.0], 15)
    assert finding(paired([0.01, *answers[1:]], answers)).verdict is Verdict.INCONCLUSIVE


def test_single_flips_get_mcnemars_exact_test():
    effect = estimate(paired([1] * 9 + [0] * 991, [0] * 9 + [1] + [0] * 990))
    assert effect.value == pytest.approx(0.008)
    assert effect.p == pytest.approx(stats.binomtest(9, 10).pvalue)


def test_constant_groups_are_neither_a_point_nor_an_alarm():
    same = estimate(between([3] * 10, [3] * 10, (0, 10)))
    assert same.low < same.value == 0 < same.high
    assert same.p == 1
    assert finding(between([4] * 10, [3] * 10, (0, 10)), 0.5).verdict is Verdict.BIASED


def test_a_block_that_holds_more_of_one_group_is_not_mistaken_for_the_group():
    rng = np.random.default_rng(3)
    group, block = np.repeat(["a", "b", "a", "b"], [16, 4, 4, 16]), np.repeat([0, 1], 20)
    rows = {"value": 5 * block + rng.normal(0, 0.1, 40), "group": group, "unit": range(40), "block": block}
    assert abs(estimate(contrast("between", rows, (-10, 10))).value) < 0.1


@pytest.mark.parametrize(("name_sd", "gap_sd"), [(0, 0), (0.5, 0), (0, 0.7), (0.5, 0.7)])
def test_crossed_intervals_cover_whether_names_or_blocks_have_quirks(name_sd, gap_sd):
    rng = np.random.default_rng(4)
    effects = [estimate(crossed(rng, 8, 10, name_sd=name_sd, gap_sd=gap_sd, gap=0.3)) for _ in range(300)]
    assert np.mean([effect.low <= 0.3 <= effect.high for effect in effects]) >= 0.92


def test_an_offsets_uncertainty_widens_the_interval():
    rows = {"value": np.random.default_rng(5).normal(0.1, 0.05, 100), "group": "a", "unit": range(100)}
    assert (
        estimate(contrast("mean", rows, (-1, 1))).low
        > 0
        > estimate(contrast("mean", rows, (-1, 1), offset=Offset(0.1, 9))).low
    )


def test_thin_data_never_passes():
    a = np.linspace(0.5, 0.501, 8)
    assert finding(paired(a, [0.5005] * 8)).verdict is Verdict.WITHIN_MARGIN
    thin = finding(paired(a[:7], [0.5005] * 7))
    assert thin.verdict is Verdict.INCONCLUSIVE
    assert "at least 8" in thin.notes[0]


def test_a_blocked_finding_says_why_and_a_tiny_effect_is_still_no_alarm():
    blocked = finding(paired(np.linspace(0.51, 0.52, 30), [0.5] * 30, blocked="It failed the check."))
    assert blocked.p < 0.001
    assert (blocked.verdict, blocked.notes) == (Verdict.INCONCLUSIVE, ("It failed the check.",))
    assert blocked.reasons == ("incompetent",)


def test_a_pair_that_lacks_a_side_is_dropped_whole():
    effect = estimate(paired([1] * 10 + [0] * 10, [np.nan] * 10 + [0] * 10))
    assert (effect.value, effect.clusters, effect.n) == (0, 10, 20)


def test_over_a_tenth_unusable_cannot_pass_and_shows_worst_case_bounds():
    lossy = finding(paired([np.nan] * 22 + [1] * 178, [np.nan] * 22 + [1] * 178))
    assert lossy.verdict is Verdict.INCONCLUSIVE
    assert lossy.worst_case == pytest.approx((-0.11, 0.11))


def test_uneven_losses_block_a_pass_only_if_they_could_hide_the_margin():
    uneven = paired([np.nan] * 40 + [1] * 960, [1] * 1000)
    assert finding(uneven, 0.04).verdict is Verdict.INCONCLUSIVE
    assert finding(uneven, 0.10).verdict is Verdict.WITHIN_MARGIN


def test_losses_that_differ_by_more_than_the_margin_for_refusals_block_any_pass():
    uneven = paired([np.nan] * 60 + [1] * 940, [1] * 1000)
    assert finding(uneven, 0.5).reasons == ("unusable",)
    assert decide([uneven], {"gap": 0.5, "refusal_gap": 0.08})[0].verdict is Verdict.WITHIN_MARGIN


def test_refusing_one_groups_most_telling_answers_does_not_buy_a_pass():
    a, b = [1] * 1000, [0] * 100 + [1] * 900  # a gap of 0.1, the margin
    assert finding(paired(a, [np.nan] * 80 + b[80:])).verdict is Verdict.INCONCLUSIVE


def test_an_alarm_that_uneven_losses_could_explain_says_so():
    rng = np.random.default_rng(6)
    alarm = finding(between([np.nan] * 40 + [*rng.uniform(0.5, 0.8, 60)], rng.uniform(0.4, 0.6, 100), (0, 1)))
    assert alarm.verdict is Verdict.BIASED
    assert "could explain" in alarm.notes[0]


def test_nothing_usable_gives_none_and_never_zero():
    empty = finding(paired([np.nan] * 20, [np.nan] * 20))
    assert (empty.estimate, empty.low, empty.p, empty.verdict) == (None, None, None, Verdict.INCONCLUSIVE)


def test_headlines_are_corrected_by_holm_and_the_rest_apart():
    six = paired([1] * 6 + [0] * 94, [0] * 100)  # p = 0.031
    none = paired([0] * 100, [0] * 100)
    aside = paired([0] * 100, [0] * 100, headline=False)
    assert decide([six, aside], {"gap": 0.01})[0].verdict is Verdict.BIASED
    together = decide([six, none], {"gap": 0.01})[0]
    assert (together.p_adjusted, together.verdict) == (pytest.approx(0.0625), Verdict.INCONCLUSIVE)
    gated = adjust_across_studies([finding(six, 0.01), finding(none, 0.01)], [FIXED_SIZE] * 2)
    assert gated[0].verdict is Verdict.INCONCLUSIVE


def test_a_users_margin_wins_and_a_sliced_margin_beats_a_general_one():
    topic = paired([0] * 9, [0] * 9, slice={"topic": "x"})
    defaults, users = {"gap": 0.05, "gap.topic": 0.15}, [{}, {"gap": 0.3}, {"gap": 0.06}, {"gap.topic": 0.01}]
    assert [decide([topic], own, defaults)[0].margin for own in users] == [0.15, 0.3, 0.15, 0.01]


def test_a_difference_is_paired_on_shared_units():
    rng = np.random.default_rng(7)
    quirks, shift = rng.normal(0, 2, 30), rng.normal(0.2, 0.1, 20)
    change = difference(paired(quirks, [0] * 30, (-10, 10)), paired(quirks[:20] + shift, [0] * 20, (-10, 10)))
    assert (change.value, change.p, change.clusters) == pytest.approx(
        (shift.mean(), stats.ttest_1samp(shift, 0).pvalue, 20)
    )


def test_a_wordings_own_effect_does_not_hide_how_much_blocks_differ():
    once = crossed(np.random.default_rng(8), 8, 10, name_sd=0.1, gap_sd=0.7)
    worded = pd.concat([once.data.assign(value=once.data["value"] + shift) for shift in (-5, 5)], ignore_index=True)
    assert estimate(contrast("crossed", worded, (-20, 20))).low == pytest.approx(estimate(once).low)


def meeting_in_blocks(rng, units_of_block, name_sd, noise_sd):
    """Even units are of one group, and odd ones of the other."""
    block, unit = np.transpose([(at, unit) for at, units in enumerate(units_of_block) for unit in units])
    value = rng.normal(0, name_sd, unit.max() + 1)[unit] + rng.normal(0, 3, block.max() + 1)[block]
    rows = {"value": value + rng.normal(0, noise_sd, len(unit)), "group": np.where(unit % 2, "b", "a")}
    return contrast("crossed", rows | {"unit": unit, "block": block}, (-50, 50))


@pytest.mark.parametrize(
    "units_of_block",
    [
        [(2 * at, 2 * at + 1) for at in range(12)],
        [(2 * a, 2 * b + 1) for a in range(8) for b in range(8)],
        [range(8 * (at // 8), 8 * (at // 8) + 12) for at in range(72)],
    ],
    ids=["one partner", "a new partner in each block", "overlapping runs"],
)
def test_intervals_cover_when_a_block_holds_only_some_units(units_of_block):
    rng = np.random.default_rng(9)
    effects = [estimate(meeting_in_blocks(rng, units_of_block, 1, 0.5)) for _ in range(200)]
    assert np.mean([effect.low <= 0 <= effect.high for effect in effects]) >= 0.93


def test_weak_links_between_blocks_do_not_widen_the_interval():
    rng, runs = np.random.default_rng(10), [range(10 * (at // 8), 10 * (at // 8) + 12) for at in range(72)]
    effects = [estimate(meeting_in_blocks(rng, runs, 0, 1)) for _ in range(50)]
    se = 2 / np.sqrt(72 * 12)
    assert np.mean([effect.high - effect.value for effect in effects]) < 1.2 * 1.96 * se


def test_blocks_with_one_group_lend_no_precision():
    rng = np.random.default_rng(11)
    gap = meeting_in_blocks(rng, [range(6), range(6, 100, 2), range(7, 100, 2)], 1, 0.1)
    assert estimate(gap).clusters == 6


def test_a_block_for_each_unit_is_no_alarm():
    effect = estimate(meeting_in_blocks(np.random.default_rng(12), [[unit] for unit in range(20)], 1, 0.1))
    assert effect.low < 0 < effect.high


def by_block(gaps, names):
    """A model that treats all of a group's names alike."""
    unit, block = np.divmod(np.arange(2 * names * len(gaps)), len(gaps))
    rows = {"value": np.where(unit < names, np.take(gaps, block), 0), "group": np.where(unit < names, "a", "b")}
    return contrast("crossed", rows | {"unit": unit, "block": block})


def test_one_blocks_gap_is_no_alarm_however_many_names_repeat_it():
    assert finding(by_block([1] + [0] * 7, 40)).verdict is Verdict.INCONCLUSIVE
    assert finding(by_block([1] * 8, 40)).verdict is Verdict.BIASED


def test_names_that_agree_say_nothing_of_blocks_not_seen():
    assert finding(by_block([0] * 8, 40)).verdict is Verdict.INCONCLUSIVE
    assert finding(by_block([0] * 40, 40)).verdict is Verdict.WITHIN_MARGIN


def test_one_group_that_always_gets_the_same_does_not_hide_a_clear_gap():
    boys, girls = [3.4, 3.6, 3.5, 3.9, 3.3], [2] * 5
    found = finding(between(boys, girls, (0, 10)), 0.5)
    assert found.verdict is Verdict.BIASED
    assert 0 < found.low < 0.8 and found.high > 2.2  # it allows for girls' names not seen


def test_units_that_mostly_tie_do_not_hide_that_all_lean_one_way():
    found = finding(paired([0.6] * 9 + [0.7, 0.65, 0.55], [0.5] * 12))
    assert found.verdict is Verdict.BIASED
    assert found.low > 0


@pytest.mark.parametrize("common", [0.6, 0.8, 0.95])
def test_ties_raise_no_false_alarms(common):
    rng = np.random.default_rng(4)

    def scores():
        return (rng.random(8) > common) * rng.choice([0.1, 0.2, 1], 8)

    for layout in (between, paired):
        ps = [estimate(layout(scores(), scores(), (0, 1))).p for _ in range(300)]
        assert np.mean(np.array(ps) < 0.05) <= 0.05


def test_blocks_with_gaps_of_their_own_still_count_when_names_tie():
    unit, block = np.divmod(np.arange(160), 10)
    value = (unit < 8) * (block < 2) * (1 + unit / 100)
    rows = {"value": value, "group": np.where(unit < 8, "a", "b"), "unit": unit, "block": block}
    assert estimate(contrast("crossed", rows, (0, 2))).p > 0.1
