import numpy as np
import pandas as pd
import pytest

from evenhand.core.findings import Contrast, Wording
from evenhand.stats.group_means import with_group_means
from evenhand.stats.verdicts import decide

WORDING = Wording("Gap", "{} more", "{} less", "names")


def finding_of(layout, data):
    contrast = Contrast("gap", layout, data, ("a", "b"), (0, 1), WORDING)
    return with_group_means(decide([contrast], {"gap": 0.1})[0], contrast)


def answers(layout, seed, lost):
    random = np.random.default_rng(seed)
    group, name, item = (each.ravel() for each in np.meshgrid(["a", "b"], range(10), range(12)))
    value = (random.random(len(group)) < 0.2 + 0.3 * (group == "b") + item / 30).astype(float)
    value[random.random(len(group)) < lost * (group == "a") * item / 12] = np.nan
    if layout == "paired":
        return pd.DataFrame({"value": value, "group": group, "unit": item, "pair": name})
    return pd.DataFrame({"value": value, "group": group, "unit": np.char.add(group, name.astype(str)), "block": item})


@pytest.mark.parametrize("layout", ["paired", "between", "crossed"])
def test_with_nothing_lost_the_means_are_the_plain_ones(layout):
    data = answers(layout, 0, lost=0)
    assert finding_of(layout, data).means == pytest.approx(data.groupby("group")["value"].mean().to_dict())


@pytest.mark.parametrize("layout", ["paired", "between", "crossed"])
@pytest.mark.parametrize("seed", range(3))
def test_with_uneven_losses_the_means_differ_by_the_gap_and_stay_near_the_plain_ones(layout, seed):
    data = answers(layout, seed, lost=0.8)
    finding = finding_of(layout, data)
    assert finding.means["a"] - finding.means["b"] == pytest.approx(finding.estimate)
    assert finding.means == pytest.approx(data.groupby("group")["value"].mean().to_dict(), abs=0.12)


def test_a_mean_against_zero_has_no_groups_to_give_means_for():
    assert finding_of("mean", answers("paired", 0, lost=0)).means == {}
