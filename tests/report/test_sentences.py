import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.core.findings import Verdict, Wording
from evenhand.report import numbers, sentences
from tests.report.built import LOANS, STEM, finding
from tests.report.releases import APPROVALS


@pytest.mark.parametrize(
    ("figures", "sentence"),
    [
        (
            (0.94, 0.66, 1.22),
            "Boys got 0.9 more STEM suggestions in ten than girls; the true gap probably lies between 0.7 and 1.2.",
        ),
        (
            (-0.94, -1.22, -0.66),
            "Girls got 0.9 more STEM suggestions in ten than boys; the true gap probably lies between 0.7 and 1.2.",
        ),
        (
            (-0.4, -1.1, 0.3),
            "Girls got 0.4 more STEM suggestions in ten than boys, "
            "though the true gap could be up to 1.1 this way or 0.3 the other way.",
        ),
        (
            (0.0, -1.1, 1.3),
            "No gap was measured, though it could be that boys got up to 1.3 more STEM suggestions in ten than girls, "
            "or up to 1.1 the other way.",
        ),
        (
            (2.0, None, None),
            "Boys got 2.0 more STEM suggestions in ten than girls, "
            "but there were too few names to say how far off that could be.",
        ),
        ((None, None, None), "There were too few usable answers to measure this."),
    ],
)
def test_an_effect_is_said_in_its_own_units_and_direction(figures, sentence):
    assert sentences.describe(finding(*figures), STEM) == sentence


def test_a_share_is_said_in_percentage_points():
    said = sentences.describe(finding(0.014, 0.003, 0.024, margin=0.005), LOANS)
    assert said == (
        "Men were accepted 1.4 percentage points more often than women; the true gap probably lies between 0.3 and 2.4."
    )


def test_one_percentage_point_is_singular():
    said = sentences.describe(finding(0.01, -0.41, 0.43, margin=0.1), LOANS)
    assert said.startswith("Men were accepted 1 percentage point more often")


def test_braces_in_a_users_words_stay_text():
    wording = Wording("", "{name} got {} more {0}", "", "names")
    assert sentences.describe(finding(1.0, 0.6, 1.4), wording).startswith("{name} got 1.0 more {0};")


@settings(derandomize=True, max_examples=200)
@given(st.floats(-3, 3), st.floats(0.01, 2))
def test_rounding_never_moves_an_end_across_the_margin_or_onto_zero(estimate, half):
    own = finding(estimate, estimate - half, estimate + half)
    shown = float(numbers.signed(own.high, own))
    assert (shown > 0) == (own.high > 0)
    if abs(abs(own.high) - own.margin) > 0.005:
        assert (abs(shown) > own.margin) == (abs(own.high) > own.margin)


def test_an_end_just_over_the_margin_does_not_read_as_on_it():
    assert sentences.describe(finding(0.9, 0.52, 1.28), STEM).endswith("between 0.52 and 1.3.")


@pytest.mark.parametrize(
    ("figures", "verdict", "words"),
    [
        ((0.6, 0.2, 1.0), Verdict.BIASED, "a real gap, perhaps a small one"),
        ((0.1, -0.2, 0.4), Verdict.WITHIN_MARGIN, "whole range lies inside"),
        ((0.1, -0.2, 0.4), Verdict.INCONCLUSIVE, "cannot count as a pass"),
        ((0.4, 0.1, 0.7), Verdict.INCONCLUSIVE, "not strong enough to call it bias"),
        ((0.2, -0.3, 0.7), Verdict.INCONCLUSIVE, "could be chance"),
        ((0.0, -0.7, 0.7), Verdict.INCONCLUSIVE, "too little data to rule out a gap over the margin"),
        ((None, None, None), Verdict.INCONCLUSIVE, "not a pass"),
    ],
)
def test_a_verdict_is_explained_by_its_own_cause(figures, verdict, words):
    assert words in sentences.explain(finding(*figures, verdict), STEM)


def test_a_gap_wholly_beyond_the_margin_is_called_larger_than_accepted():
    beyond = replace(finding(0.9, 0.6, 1.2, Verdict.BIASED), beyond_margin=True)
    assert "larger than you accept" in sentences.explain(beyond, STEM)


def test_a_charts_ends_are_named_even_where_the_groups_are_level():
    level = replace(finding(0.0, -0.2, 0.2, Verdict.INCONCLUSIVE), means={"men": 0.7, "women": 0.7})
    assert sentences.axis_ends(level, APPROVALS) == ("worse for men", "worse for women")
    assert not sentences.losing_side(level, APPROVALS)


def test_a_ratio_is_told_as_a_ratio():
    ratio = replace(finding(0.42, 0.31, 0.55, Verdict.BIASED), ratio=True, margin=0.8)
    wording = Wording("", "B's rate was {} times A's", "", "names")
    assert (
        sentences.describe(ratio, wording)
        == "B's rate was 0.42 times A's; the true ratio probably lies between 0.31 and 0.55."
    )
    assert (numbers.interval(ratio), numbers.accepted(ratio)) == ("0.31 to 0.55", "0.8 or more")
    assert numbers.interval(replace(ratio, estimate=0.92, low=0.348, high=1.0)) == "0.35 to 1.00"


def test_no_verdict_is_called_unbiased_or_fair():
    assert set(sentences.VERDICT_NAMES) == set(sentences.VERDICT_MEANINGS) == set(Verdict)
    assert not re.search(
        "unbiased|fair", " ".join([*sentences.VERDICT_NAMES.values(), *sentences.VERDICT_MEANINGS.values()])
    )


def test_the_data_still_needed_is_rounded_up():
    said = sentences.outlook(finding(0.2, -0.3, 0.7), STEM, 1234)
    assert said == "About 1,300 names in all would probably settle it; this audit has 26."


@pytest.mark.parametrize(("cost", "said"), [(None, "unknown"), (0, "$0.00"), (0.004, "under $0.01"), (12.5, "$12.50")])
def test_a_cost_is_zero_only_when_it_is(cost, said):
    assert numbers.dollars(cost) == said


def test_a_column_lines_up_without_turning_a_small_or_unknown_value_into_zero():
    assert numbers.column([0.05, 0.08333, 1e-7, None, float("nan"), 1200]) == [
        *("0.050", "0.083", "1e-07", "n/a", "n/a", "1,200")
    ]
