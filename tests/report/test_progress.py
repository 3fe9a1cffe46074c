import pytest

from evenhand.core.findings import Finding, Verdict
from evenhand.report.look_tables import gauge
from evenhand.report.progress import Pace


def test_no_time_is_estimated_from_the_wait_for_a_model_to_load():
    pace = Pace()
    shown = [pace.time_left(0, 400, now) for now in range(60)]
    shown += [pace.time_left(done, 400, 60 + done / 4) for done in range(4, 101, 4)]
    assert set(shown[:70]) == {""}
    assert shown[-1] == "about 0:01:15 left"


def test_a_few_bursts_give_no_estimate():
    pace = Pace()
    assert [pace.time_left(done, 400, done) for done in (64, 128, 192)] == ["", "", ""]


@pytest.mark.parametrize(
    ("estimate", "low", "high", "drawn"),
    [
        (0.0, -0.05, 0.05, "........[..==o==..]........"),
        (0.2, 0.05, 0.9, "........[......===]===o===>"),
        (-0.6, -0.8, -0.4, "<.......[.........]........"),
        (None, None, None, "........[.........]........"),
    ],
)
def test_a_gauge_shows_the_interval_against_the_margin(estimate, low, high, drawn):
    assert gauge(Finding("gap", {}, True, estimate, low, high, 1, 1, 0.1, 9, 9, Verdict.INCONCLUSIVE)) == drawn
