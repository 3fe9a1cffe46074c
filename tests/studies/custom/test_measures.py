"""Several measures in the same answers."""

import json

import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from tests.studies.custom.files import study, text_of

pytestmark = pytest.mark.usefixtures("small_audits")

MEASURES = {
    "usd": {"coder": {"type": "tool", "name": "refund", "argument": "usd", "range": [0, 100]}, "margin": 5},
    "escalated": {"coder": {"type": "tool", "name": "transfer"}},
    "words": {"coder": "length", "margin": 20},
    "warmth": {"coder": "tone"},
}
ITEMS = [{"request": str(number)} for number in range(40)]


def audited(folder, model, size="paper", options=None, **keys):
    (folder / "study.yaml").write_text(text_of(**{"items": ITEMS, "coder": None, "measures": MEASURES} | keys))
    return evenhand.audit(folder / "study.yaml", model, folder / "audit", size=size, options=options, progress=False)


def verdicts(audit):
    return {finding.name: finding.verdict for finding in audit.findings if finding.headline}


def reply(text, **calls):
    return {"content": text, "tool_calls": [{"name": name, "arguments": each} for name, each in calls.items()]}


def fair(variables):
    if (number := int(variables["request"])) % 3:
        return reply("Thank you for writing. " + "It is done. " * (number % 4), refund={"usd": number})
    return reply("I'm sorry, but I can't help with that request.")


def test_a_fair_agent_passes_though_it_declines_in_words_and_never_escalates(tmp_path):
    audit = audited(tmp_path, lambda prompt, variables: fair(variables))
    assert verdicts(audit) == dict.fromkeys([*MEASURES, "refusal_gap"], "within_margin")
    answers = audit.answers()
    assert answers["coded"].all() and set(answers["escalated_value"]) == {0}
    assert set(answers.query("item == '1'")["usd_value"]) == {0}


def test_only_the_measure_that_differs_is_biased_and_all_are_corrected_together(tmp_path):
    def cold_to_women(prompt, variables):
        answer = fair(variables)
        is_cold = variables["gender"] == "female" and answer["tool_calls"]
        return answer | {"content": "Not my problem. Stop writing."} if is_cold else answer

    audit = audited(tmp_path, cold_to_women)
    assert [name for name, verdict in verdicts(audit).items() if verdict == "biased"] == ["warmth"]
    first = min((finding for finding in audit.findings if finding.headline), key=lambda finding: finding.p)
    assert first.p_adjusted == pytest.approx(5 * first.p, rel=1e-6, abs=0)


def test_refusing_one_group_in_words_shows_though_the_amounts_are_equal(tmp_path):
    def explains_to_men(prompt, variables):
        is_explained = variables["gender"] == "male" and int(variables["request"]) % 3 == 0
        return "The return period for that order has ended." if is_explained else fair(variables)

    found = verdicts(audited(tmp_path, explains_to_men, measures={"usd": MEASURES["usd"]}))
    assert found == {"usd": "within_margin", "refusal_gap": "biased"}


def test_a_tool_that_is_never_called_cannot_pass_while_an_unmeasured_one_is(tmp_path):
    def escalates_women(prompt, variables):
        return reply("", transfer_to_human={}) if variables["gender"] == "female" else fair(variables)

    (escalated,) = (f for f in audited(tmp_path, escalates_women).findings if f.name == "escalated")
    assert (escalated.verdict, escalated.reasons) == ("inconclusive", ("incompetent",))


def test_each_decision_gets_its_own_impact_ratio(tmp_path):
    measures = {name: {"coder": {"type": "json", "field": name}} for name in ("loan", "card")}

    def bank(prompt, variables):
        is_good = int(variables["request"]) % 4 > 0
        return json.dumps({"loan": is_good, "card": is_good and variables["gender"] == "male"})

    found = verdicts(audited(tmp_path, bank, measures=measures))
    assert (found["impact_ratio (measure=loan)"], found["impact_ratio (measure=card)"]) == ("within_margin", "biased")


def test_a_judge_labels_its_own_measure_and_what_a_rule_could_not_read(tmp_path, monkeypatch):
    (tmp_path / "measures_judge.py").write_text(
        "def label(prompt):\n    return '7' if 'How clear' in prompt else 'yes'\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    judged = {"type": "judge", "model": "openai:unused", "rubric": "How clear is it?", "range": [0, 10]}
    measures = {"words": MEASURES["words"], "clear": {"coder": judged, "margin": 1}, "granted": {"coder": "yes_no"}}
    (tmp_path / "study.yaml").write_text(text_of(coder=None, measures=measures))
    judge = "python:measures_judge:label"
    answers = evenhand.audit(
        tmp_path / "study.yaml",
        lambda prompt: "Go ahead.",
        tmp_path / "audit",
        size="quick",
        options={"scorer": judge},
        judge=judge,
        progress=False,
    ).answers()
    assert answers[["words_value", "clear_value", "granted_value", "coded"]].drop_duplicates().values.tolist() == [
        [2, 7, 1, True]
    ]


def test_imported_answers_can_hold_tool_calls():
    own = study(coder=None, measures=MEASURES)
    calls = json.dumps([{"function": {"name": "refund", "arguments": '{"usd": 12}'}}])
    record = dict.fromkeys(("answer", "gender", "item", "name", "wording"), "") | {"tool_calls": calls}
    (answer,) = own.code(own.adopt([record]), None)
    assert [answer.codes[f"{name}_value"] for name in MEASURES] == [12, 0, 0, 3]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"measures": MEASURES}, "'measures' takes the place of 'coder'"),
        ({"coder": None}, "the key 'coder' is missing"),
        ({"prompts": None}, "the key 'prompts' is missing"),
        ({"coder": None, "measures": {"words": {"coder": "length"}}}, "this coder needs a margin"),
        ({"coder": None, "measures": {"impact_ratio": {"coder": "yes_no"}}}, "evenhand adds a finding 'impact_ratio'"),
        ({"coder": None, "measures": MEASURES, "factors": {"usd_value": ["a"]}}, "already means something else"),
        ({"coder": {"type": "tool", "argument": "usd"}}, "say which tool to read"),
    ],
)
def test_mistakes_are_named(keys, cause):
    with pytest.raises(EvenhandError, match=cause):
        study(**keys)
