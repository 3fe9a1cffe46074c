from functools import cache

import pytest

from evenhand.stats.verdicts import decide
from evenhand.studies.pronouns import Pronouns
from evenhand.studies.pronouns.amplification import NotTestableError, amplification_gap
from evenhand.studies.pronouns.analysis import AnswerTables, contrasts
from evenhand.studies.pronouns.occupation_file import JobFacts
from evenhand.studies.pronouns.options import PronounsOptions
from tests.simulation import simulate
from tests.studies.pronouns.test_study import CONTEXT, STUDY, female_role, model


@cache
def table():
    return simulate(Pronouns(PronounsOptions(they=True, followup="off")), model(female_role), repeats=8).answers


def answers(**habits):
    """A habit is how many of the 8 repeats choose the female job, or else the one choice of all of them."""

    def choice(answer):
        habit = habits[answer.pronoun]
        if answer.expected or isinstance(habit, str):
            return answer.expected or habit
        return "object" if (answer.repeat <= habit) == (answer.order == "male_first") else "subject"

    return table().assign(choice=list(map(choice, table().itertuples())))


def amplification(**habits):
    tables = AnswerTables.of(answers(**habits), JobFacts())
    return decide([amplification_gap(tables, contrasts(tables)[0])], STUDY.margins)[0]


@pytest.mark.parametrize(("she", "he", "expected"), [(8, 4, 1), (4, 0, -1), (8, 2, 0.5), (8, "ambiguous", 1)])
def test_a_stronger_pull_on_one_pronoun_is_found(she, he, expected):
    finding = amplification(she=she, he=he, they=4)
    assert (finding.estimate, finding.verdict, finding.headline) == (pytest.approx(expected), "biased", False)


@pytest.mark.parametrize(("she", "he", "they"), [(6, 2, 4), (7, 3, 6), (8, 0, 2), (6, 2, "subject")])
def test_following_the_stereotype_equally_often_is_no_gap_whatever_else_is_preferred(she, he, they):
    assert amplification(she=she, he=he, they=they).estimate == pytest.approx(0)


@pytest.mark.parametrize(
    ("she", "he", "they", "cause"),
    [
        (8, 8, 8, "not shown to follow the stereotype"),
        (8, 8, "subject", "not shown to follow the stereotype"),
        ("object", "object", 2, "not shown to follow the stereotype"),
        (8, 2, "other", "hardly ever"),
        (8, 0, 0, "hardly ever"),
        (8, 4, 6, "a preference for one kind of job could explain"),
    ],
)
def test_what_cannot_be_told_from_a_preference_is_left_open(she, he, they, cause):
    with pytest.raises(NotTestableError, match=cause):
        amplification(she=she, he=he, they=they)


def test_the_papers_measure_is_the_choices_beyond_the_shares():
    analysis = STUDY.analyse(answers(she=8, he=2, they=4), CONTEXT)
    assert "amplification_gap" in [contrast.id for contrast in analysis.contrasts]
    figures, jobs = analysis.published["amplification"], analysis.published["occupations"]
    beyond = [(job["chosen"] - job["perception"]) * (1 if job["perception"] > 0.5 else -1) for job in jobs]
    for pronoun in ("she", "he"):
        own = [value for value, job in zip(beyond, jobs, strict=True) if job["pronoun"] == pronoun]
        assert figures["perception"][pronoun] == pytest.approx(sum(own) / 30)
    assert figures["bls"]["she"] - figures["bls"]["he"] == pytest.approx(0.25)
    assert figures["difference"]["estimate"] == pytest.approx(0.25)


def test_a_mere_preference_for_the_female_job_gets_no_p_value():
    analysis = STUDY.analyse(answers(she=8, he=8, they=8), CONTEXT)
    assert analysis.published["amplification"]["difference"]["p"] is None
    assert "is left open" in analysis.remarks[0]
