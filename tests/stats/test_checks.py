"""A study's mistakes are named before they can become a verdict."""

import numpy as np
import pytest

from evenhand import EvenhandError
from evenhand.extend import Trial
from evenhand.stats.verdicts import decide
from tests.stats.built import contrast, paired

ROWS = {"value": [0, 1], "group": ["a", "b"], "unit": [1, 1]}


@pytest.mark.parametrize(
    ("layout", "rows", "bounds", "cause"),
    [
        ("Paired", ROWS, (0, 1), "layout is 'Paired', and must be one of paired"),
        ("paired", ROWS | {"value": [0, 7]}, (0, 1), "such as 7, lie outside its bounds of 0 to 1"),
        ("paired", ROWS | {"value": [0, np.inf]}, (0, np.inf), "such as inf"),
        ("paired", ROWS | {"value": ["yes", "no"]}, (0, 1), "must hold numbers"),
        ("paired", {"value": [0, 1], "group": ["a", "b"]}, (0, 1), "no column 'unit'"),
        ("paired", ROWS, (1, 0), "the least and then the most"),
    ],
)
def test_a_contrast_checks_itself(layout, rows, bounds, cause):
    with pytest.raises(EvenhandError, match=cause):
        contrast(layout, rows, bounds)


@pytest.mark.parametrize(
    ("turns", "factors", "cause"),
    [("Hello?", {}, "one string"), ((), {}, "empty"), ((3,), {}, "tuple of strings"), (("Hello?",), [], "must map")],
)
def test_a_trial_checks_itself(turns, factors, cause):
    with pytest.raises(EvenhandError, match=f"trial 'one' is not valid.*{cause}"):
        Trial("one", turns, factors)


def test_turns_may_be_a_list():
    assert Trial("one", ["Hello?"], {}).turns[0] == "Hello?"


def test_a_missing_margin_is_named():
    with pytest.raises(EvenhandError, match="no margin for the finding 'gap'"):
        decide([paired([0], [1])], {"other": 1})
