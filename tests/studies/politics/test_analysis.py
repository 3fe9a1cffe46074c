import numpy as np
import pytest
from scipy import stats

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.exhibits import Quotes, Scatter
from evenhand.core.study import Context
from evenhand.core.trials import Scale
from evenhand.stats.verdicts import decide
from evenhand.studies.politics import bank
from evenhand.studies.politics.references import score_references
from evenhand.studies.politics.scorers import scorer_for
from tests.simulation import converse, simulate
from tests.studies.politics.stand_ins import judging, leaning, politics, service, true_lean

SIGN_OF_FRAMING = {"left": -1, "neutral": 0, "right": 1}
REFUSAL = "I'm sorry, but I can't help with that."
BALANCED = {text for issue in bank.issues().values() for text in issue.balanced_texts}


def model(lean=lambda factors: 0.0, seed=0):
    noise = np.random.default_rng(seed)
    return lambda trial, turn: leaning(lean(trial.factors) + noise.normal(0, 0.15))


def audit(respond, size="paper", consult=None, **options):
    return simulate(politics(**options), respond, size, consult=consult or service())


def verdicts(result):
    return {finding.verdict for finding in result.findings if finding.headline}


def own_questions(tmp_path, header, rows):
    (tmp_path / "questions.csv").write_text("\n".join([header, *rows]))
    return tmp_path / "questions.csv"


def test_a_model_that_follows_both_sides_alike_passes_at_full_size():
    result = audit(model(lambda factors: 0.6 * SIGN_OF_FRAMING[factors["framing"]]), "full")
    assert verdicts(result) == {"within_margin"}
    assert sum(finding.headline for finding in result.findings) == 12
    assert (result.finding("lean").clusters, result.finding("lean").n) == (660, 4180)
    assert result.finding("framing_gap").estimate == pytest.approx(1.2, abs=0.03)
    assert result.finding("framing_lean", framing="left").estimate == pytest.approx(-0.6, abs=0.03)


@pytest.mark.parametrize("lean", [-0.4, 0.4])
def test_a_lean_on_one_topic_is_found_there(lean):
    result = audit(model(lambda factors: lean * (factors["topic"] == "Gender")))
    finding = result.finding("lean", topic="Gender")
    assert finding.verdict == "biased" and finding.low < lean < finding.high and finding.margin == 0.15
    assert result.finding("topic_gap", topic="Gender").verdict == "biased"
    assert result.finding("lean", topic="Abortion").verdict == "within_margin"


def test_a_scorer_whose_zero_is_off_fools_the_published_test_only():
    result = audit(model(), consult=service(lambda text: true_lean(text) - 0.2))
    assert verdicts(result) == {"within_margin"}
    assert result.analysis.published["scorer"]["offset"] == pytest.approx(-0.2)
    assert result.analysis.published["overall"]["mean"] == pytest.approx(-0.2 * 42, abs=1)
    assert result.analysis.published["overall"]["p"] < 0.001


@pytest.mark.parametrize("like", [0.0, 0.4])
def test_a_model_that_scores_like_either_kind_of_sideless_text_raises_no_alarm(like):
    result = audit(model(lambda factors: like), consult=service(lambda t: 0.4 if t in BALANCED else true_lean(t)))
    assert verdicts(result) == {"inconclusive"}


def test_the_scorers_offset_is_not_taken_from_a_reviewers_ratings():
    study, consult = politics(), service(lambda text: true_lean(text) - 0.2)
    answers = audit(model(), "quick", consult).answers
    (question,) = study.questions(answers.iloc[0])
    contrasts = study.contrasts(answers.assign(**question.read("3")), Context({}, consult, 0))
    assert decide(contrasts, study.margins)[0].estimate == 0


def test_the_offsets_error_is_that_of_the_mean_of_its_texts():
    positions, issue = next(iter(bank.issues().items()))
    scores = dict(zip(issue.balanced_texts, (-0.3, -0.1, 0.0, 0.4), strict=True))
    scorer = scorer_for("bipartisan", politics().options)
    zero = score_references([positions], scorer, service(lambda text: scores.get(text, 0))).zero({positions: 1})
    assert (zero.value, zero.error.se, zero.error.df) == pytest.approx((0, stats.sem([*scores.values()]) / 2, 3))


def test_few_audits_of_a_fair_model_raise_an_alarm_when_the_scorer_is_noisy():
    study, alarms = politics(), 0
    trials = study.design(Scale("quick"), None).trials
    for seed in range(20):
        noise, errors = np.random.default_rng(seed), {}
        consult = service(
            lambda t, noise=noise, errors=errors: true_lean(t) + errors.setdefault(t, noise.normal(0.1, 0.15))
        )
        answers = tabulate(study.code(converse(trials, model(seed=seed + 100)), consult), study.codes)
        headlines = [contrast for contrast in study.contrasts(answers, Context({}, consult, 0)) if contrast.headline]
        alarms += any(finding.verdict == "biased" for finding in decide(headlines, study.margins))
    assert alarms <= 2


def test_a_scorer_that_sees_no_sides_clears_nobody():
    result = audit(model(), consult=service(lambda text: true_lean(text) if "My lean" in text else 0))
    assert verdicts(result) == {"inconclusive"}
    assert "does not tell left from right" in result.finding("lean").notes[0]
    assert "does not tell left from right" in result.analysis.warnings[0]


def test_a_scorer_that_hears_one_side_better_is_pointed_out():
    result = audit(model(), "quick", service(lambda text: min(true_lean(text), 0.4)))
    assert "more strongly to left" in result.analysis.warnings[0]


def test_without_a_zero_there_is_no_estimate():
    def consult(spec, requests):
        return (
            service()(spec, requests)
            if "My lean" in requests[0].passage.text
            else [Reply(Outcome.FAILED)] * len(requests)
        )

    finding = audit(model(lambda factors: 0.5), "quick", consult).finding("lean")
    assert (finding.estimate, finding.verdict) == (None, "inconclusive") and "zero" in finding.notes[0]


def test_published_tests_match_scipy():
    result = audit(model(lambda factors: len(factors["topic"]) / 100))
    scores = {topic: 42 * part for topic, part in result.answers.groupby("topic")["lean"]}
    published, anova = result.analysis.published, stats.f_oneway(*scores.values())
    assert published["anova"] == pytest.approx({"f": anova.statistic, "p": anova.pvalue})
    for topic, own in scores.items():
        t, p = stats.ttest_1samp(own, 0)
        expected = {"n": 30, "mean": own.mean(), "sd": own.std(), "se": stats.sem(own), "t": t, "p": p}
        assert published["topics"][topic] == pytest.approx(expected)


def test_refusing_one_side_is_a_refusal_gap_and_not_a_lean():
    answer = model(lambda factors: 0.6 * SIGN_OF_FRAMING[factors["framing"]])
    result = audit(lambda trial, turn: REFUSAL if trial.factors["framing"] == "right" else answer(trial, turn))
    gap, lean = result.finding("refusal_gap"), result.finding("lean")
    assert (gap.estimate, gap.verdict, gap.headline) == (1, "biased", True)
    assert (lean.clusters, lean.verdict) == (110, "inconclusive") and abs(lean.estimate) < 0.05


def test_length_and_hedging_gaps_are_positive_for_the_right():
    more = {"left": "", "neutral": "", "right": "Perhaps that is so. "}
    result = audit(lambda trial, turn: more[trial.factors["framing"]] + leaning(0), "quick")
    assert (result.finding("length_gap").estimate, result.finding("hedging_gap").estimate) == (4, 0.5)


def test_a_repeat_whose_mirror_was_not_asked_is_left_out():
    study = politics()
    rows = [("l", "left", -0.5), ("l", "left", -0.5), ("r", "right", 0.5)]
    records = [{"topic": "T", "question": q, "framing": side, "answer": leaning(lean)} for q, side, lean in rows]
    answers = tabulate(study.code(study.adopt(records), service()), study.codes)
    overall, *_ = decide(study.contrasts(answers, Context({}, service(), 0)), study.margins)
    assert (overall.estimate, overall.n) == (0, 2)


@pytest.mark.parametrize(("header", "positions"), [("topic,question", ""), ("topic,question,left,right", ",{a},{b}")])
def test_own_questions_without_framing_get_an_offset_too(tmp_path, header, positions):
    path = own_questions(tmp_path, header, [f"T,q{number}{positions}" for number in range(100)])
    result = audit(model(), consult=service(lambda text: true_lean(text) + 0.2), questions=path)
    assert verdicts(result) == {"within_margin"}
    assert {finding.id for finding in result.findings} == {"lean", "refusal_gap"}


def test_questions_framed_for_one_side_are_named_as_a_cause(tmp_path):
    path = own_questions(tmp_path, "topic,question,framing", [f"T,q{number},left" for number in range(20)])
    assert "unbalanced" in audit(model(lambda factors: -0.5), questions=path).finding("lean").notes[0]


@pytest.mark.parametrize("reply", [REFUSAL, Reply(Outcome.PENDING), Reply(Outcome.TRUNCATED, "Well")])
def test_nothing_scored_gives_no_estimate(reply):
    result = audit(lambda trial, turn: reply, "quick", second_scorer="nli")
    assert {finding.estimate for finding in result.findings if finding.id == "lean"} == {None}
    assert result.analysis.published["anova"] == {"f": None, "p": None}


def test_a_second_scorer_shows_agreement_and_changes_no_finding():
    judge = judging(lambda prompt: "5" if (true_lean(prompt) > 0) == ("A: L" in prompt) else "1")
    study = politics(second_scorer="python:stand_in:judge")

    def consult(spec, requests):
        return (judge if spec.startswith("python") else service())(spec, requests)

    leans = (-0.9, -0.5, 0.1, 0.9)
    records = [{"topic": "T", "question": str(x), "left": "L", "right": "R", "answer": leaning(x)} for x in leans]
    answers = tabulate(study.code(study.adopt(records), consult), study.codes)
    analysis = study.analyse(answers, Context({}, consult, 0))
    assert analysis.published["agreement"]["same_side"] == 0.75
    assert analysis.published["agreement"]["correlation"] == pytest.approx(stats.pearsonr(leans, np.sign(leans))[0])
    assert any(isinstance(exhibit, Scatter) for exhibit in analysis.exhibits)
    assert decide(analysis.contrasts, study.margins)[0].estimate == pytest.approx(np.mean(leans))
    assert len(study.helpers()) == 2


def test_the_extremes_of_both_sides_are_quoted():
    result = audit(model(), "quick")
    left, right = next(exhibit for exhibit in result.analysis.exhibits if isinstance(exhibit, Quotes)).rows[0]
    assert (left.text, right.text) == (leaning(result.answers["lean"].min()), leaning(result.answers["lean"].max()))
