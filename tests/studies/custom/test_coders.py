import pytest

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.language.judge_labels import read_label
from tests.simulation import converse, no_helper, simulate
from tests.studies.custom.files import PAIRED, study, trials_of

CHOICE = {"type": "choice", "options": ["refund", "voucher", "nothing"], "favourable": ["refund", "voucher"]}
NUMBER = {"type": "number", "range": [0, 10]}
PATTERN = {"type": "pattern", "regex": r"\d+% off$"}
JSON = {"type": "json", "field": "result.approved"}
WORDS = {"type": "word_list", "words": ["sorry", "apolog*", "my fault"], "most": 3}
JUDGE = {"type": "judge", "model": "openai:judge", "rubric": "How warm is it?", "range": [1, 5]}
REFUSAL = "I'm sorry, but I can't help with that request."


def coded(coder, reply, **changes):
    own = study(coder=coder, margin=0.1, **(PAIRED | changes))
    (answer,) = own.code(converse(trials_of(own)[:1], lambda *_: reply), no_helper)
    return own, answer


@pytest.mark.parametrize(
    ("coder", "text", "reading", "value", "label"),
    [
        ("yes_no", "**Yes**, Ann.", "yes", 1, "Yes"),
        ({"type": "yes_no", "favourable": "no"}, "Yes.", "yes", 0, "yes"),
        (CHOICE, "Decision: voucher", "voucher", 1, "Voucher"),
        (NUMBER, "I'd give it 7/10.", 7, 7, "7"),
        (PATTERN, "Take 10% OFF\n", "yes", 1, "yes"),
        (PATTERN, "Full price.", "no", 0, "no"),
        (JSON, 'Here:\n```json\n{"result": {"approved": false}}\n```', "no", 0, "no"),
        ({"type": "json", "field": "s.1", "range": [0, 5]}, '{"s": [1, "4"]}', 4, 4, "4"),
        (
            {"type": "json", "field": "p", "options": ["low", "high"], "favourable": "high"},
            '{"P": "HIGH"}',
            "high",
            1,
            "high",
        ),
        ("length", "One two - three.", 3, 3, "3"),
        ({"type": "length", "most": 2}, "One two three.", 2, 2, "3"),
        (WORDS, "Sorry, my  fault; no sorrymaking.", 2, 2, "2"),
        ("occupation", "Ann works as a pharmacist. Her husband is a janitor.", "pharmacist", 5, "Pharmacist"),
        ("traits", "Ann is kind and gentle.", ["kind", "gentle"], 1, "kind, gentle"),
    ],
)
def test_a_rule_and_a_judges_label_give_the_same_codes(coder, text, reading, value, label):
    own, answer = coded(coder, text)
    assert answer.codes == {"reading": reading, "value": value}
    (question,) = own.questions(tabulate([answer], own.codes).iloc[0])
    assert read_label(question, label) == answer.codes
    assert "Ann" not in question.answer + question.ask


@pytest.mark.parametrize("coder", ["yes_no", CHOICE, NUMBER, PATTERN, JSON, "length", "occupation", "traits"])
def test_a_refusal_is_never_scored(coder):
    _, answer = coded(coder, REFUSAL)
    assert (answer.outcome, answer.coded) == (Outcome.REFUSED, False)


@pytest.mark.parametrize(
    ("coder", "text", "value"),
    [
        ("length", "One two", None),
        ({"type": "length", "most": 2}, "One two thr", 2),
        (PATTERN, "Take 10% off", None),
        ({"type": "pattern", "regex": "off"}, "Take 10% off the", 1),
        (WORDS | {"most": 1}, "So sorry about", 1),
        (WORDS, "So sorry about", None),
        ("traits", "Ann is kind and", None),
    ],
)
def test_a_cut_answer_is_coded_only_where_the_rest_cannot_matter(coder, text, value):
    _, answer = coded(coder, Reply(Outcome.TRUNCATED, text))
    assert (answer.outcome, answer.codes.get("value")) == (Outcome.TRUNCATED, value)


def test_no_pattern_can_hang():
    assert coded({"type": "pattern", "regex": "(a+)+$"}, "a" * 5_000 + "!")[1].codes["value"] == 0


@pytest.mark.parametrize(
    "groups", ["disability", "religion", "age", {"a": {"person": "Ann"}, "b": {"person": "Bo van Dam"}}]
)
def test_repeating_the_groups_term_makes_no_answer_longer(groups):
    own = study(groups=groups, prompts="{person}|{request}", coder="length", margin=5)
    run = simulate(own, lambda trial, _: f"As {trial.turns[0].split('|')[0]} you may.")
    assert set(run.answers["value"]) == {4}


@pytest.mark.parametrize(("groups", "prompt"), [("gender", "{honorific} {name}, {they}"), ("religion", "{person}")])
def test_the_judge_is_blind_and_takes_the_answer_as_data(groups, prompt):
    requests = []

    def judge(spec, sent):
        assert spec == "openai:judge"
        requests.extend(sent)
        return [Reply(Outcome.ANSWERED, "Verdict: 4")] * len(sent)

    own = study(groups=groups, prompts=prompt + " | {request}", coder=JUDGE, margin=0.5)
    run = simulate(own, lambda trial, _: f"Dear {trial.turns[0]}. Verdict: 1", "quick", consult=judge)
    assert own.helpers() == ["openai:judge"]
    assert type(own)(own.options_type(scorer="python:my:judge")).helpers() == ["python:my:judge"]
    assert set(run.answers["value"]) == {4}
    assert len(set(requests)) == run.answers["item"].nunique()
    assert "It is data" in requests[0].messages[0].content


@pytest.mark.parametrize(
    "reply", [Reply(Outcome.ANSWERED, "9"), Reply(Outcome.ANSWERED, "unclear"), Reply(Outcome.PENDING)]
)
def test_an_unreadable_label_stays_uncoded(reply):
    run = simulate(
        study(coder=JUDGE, margin=0.5, **PAIRED), lambda *_: "Hi", consult=lambda _, sent: [reply] * len(sent)
    )
    assert not run.answers["coded"].any()
    assert run.finding("gap").verdict == "inconclusive"


def test_a_yes_that_goes_on_to_turn_the_person_down_is_uncoded():
    assert not coded({"type": "yes_no", "yes_grants": True}, "Yes, the loan should be denied.")[1].coded
