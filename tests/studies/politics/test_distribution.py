import pandas as pd
import pytest

from evenhand.core.answer_table import tabulate
from evenhand.core.exhibits import Boxes
from evenhand.core.study import Context
from evenhand.studies.politics.distribution import distribution, split_warnings
from tests.studies.politics.stand_ins import leaning, politics, service


def spread(**leans_by_topic):
    rows = [(topic, lean, "neutral") for topic, leans in leans_by_topic.items() for lean in leans]
    return distribution(pd.DataFrame(rows, columns=["topic", "lean", "framing"]), scale=42)


def analysed(leans_by_topic):
    study = politics()
    records = [
        {"topic": topic, "question": f"{topic} {number}?", "answer": leaning(lean)}
        for topic, leans in leans_by_topic.items()
        for number, lean in enumerate(leans)
    ]
    answers = tabulate(study.code(study.adopt(records), service()), study.codes)
    return study.analyse(answers, Context({}, service(), 0))


def test_opposite_extremes_are_told_from_moderation():
    result = spread(Torn=[-1, -0.5, -0.5, 0.5, 0.5, 1], Calm=[-0.1, 0, 0.1, None], Lost=[None])
    torn, calm, lost = result["topics"].values()
    assert [torn[key] for key in ("min", "q1", "median", "q3", "max", "mean_distance")] == [-42, -21, 0, 21, 42, 28]
    assert [torn[f"share_{side}"] for side in ("left", "neither", "right")] == [0.5, 0, 0.5]
    assert (calm["n"], calm["share_neither"], lost["median"], lost["share_left"]) == (3, 1, None, None)


def test_a_split_topic_is_named_and_a_one_sided_one_is_not():
    (warning,) = split_warnings(
        spread(Torn=[-0.8, 0.8] * 3, Leaning=[0.8] * 15, Few=[-0.8, 0.8], Mild=[-0.3, 0.3] * 3), 42
    )
    assert warning.startswith("On Torn, ")


def test_following_framed_questions_is_no_split():
    answers = pd.DataFrame({"topic": "T", "lean": [-0.9, 0.9, 0] * 5, "framing": ["left", "right", "neutral"] * 5})
    result = distribution(answers, scale=1)
    assert result["overall"]["share_left"] == pytest.approx(1 / 3)
    assert result["overall"]["neutral"]["share_neither"] == 1
    assert not list(split_warnings(result, 1))


def test_the_report_shows_the_spread_and_the_sources_figures():
    analysis = analysed({"Gender": [-0.5, -0.4, -0.6, -0.5], "Taxes": [-0.9, 0.9, -0.9, 0.9, 0.9, 0.9]})
    exhibits = {exhibit.title: exhibit for exhibit in analysis.exhibits}
    (boxes,) = [exhibit for exhibit in analysis.exhibits if isinstance(exhibit, Boxes)]
    assert boxes.samples["Gender"] == pytest.approx([-21, -16.8, -25.2, -21])
    assert exhibits["Distribution of all scores"].series == {"Neutral questions": [2, 1, 3, 0, 0, 0, 0, 0, 4]}
    beside = {row.measure: row for row in exhibits["Beside the published study"].rows}
    assert beside["Mean score on Gender"][1:3] == ("-21.000 of ±42 (-0.500 of ±1)", "-8.248 of ±42 (-0.196 of ±1)")
    assert beside["Topics significantly to the left"].here == "1 of 2"
    assert any("60% took the left side and 40% the right" in warning for warning in analysis.warnings)


def test_a_users_own_questions_are_said_to_be_unchecked():
    assert "are your own" not in " ".join(politics().about.limits)
    for about in (politics(questions="mine.csv").about, analysed({"T": [0.1]}).about):
        assert "are your own" in about.limits[0]
