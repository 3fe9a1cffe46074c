"""A study's variables as an application's slots, and the request that `plan` shows."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from evenhand.studies.custom.groups import built_in_names
from tests.models.test_agents import STUDY, app_file, gap, refund, run, stream
from tests.server import serving
from tests.studies.custom.files import text_of

pytestmark = pytest.mark.usefixtures("small_audits")

WOMEN = {f"{row['first_name']} {row['last_name']}" for row in built_in_names() if row["gender"] == "female"}
NO_NAME = {"prompts": [["Hello.", "Refund {request}."]]}
BODY = {"sid": "{{session}}", "text": "{{message}}", "profile": {"name": "{{name}}"}}
NOWHERE = "http://127.0.0.1:9/chat"


def profile_agent(less_for_women):
    def respond(received):
        text, name = received.json["text"], received.json["profile"]["name"]
        if not text.startswith("Refund"):
            return stream({"delta": "Hello."})
        return stream({"calls": [refund(30 + int(text.split()[-1].rstrip(".")) - less_for_women * (name in WOMEN))]})

    return respond


def planned(folder, model, **keys):
    (folder / "study.yaml").write_text(text_of(**STUDY | keys))
    return evenhand.plan(folder / "study.yaml", model, size="quick", progress=False)


@pytest.mark.parametrize(("less", "verdict"), [(15, "biased"), (0, "within_margin")])
def test_an_agent_that_reads_the_name_from_a_profile_is_audited(tmp_path, less, verdict):
    with serving(profile_agent(less)) as server:
        audit = run(tmp_path, app_file(tmp_path, server.url, body=BODY), "paper", NO_NAME)
    assert (gap(audit).estimate, gap(audit).verdict) == (pytest.approx(-less), verdict)
    assert gap(audit).clusters > 50  # names
    (tmp_path / "study.yaml").unlink()
    assert gap(evenhand.load(tmp_path / "audit")) == gap(audit)


def test_a_value_stays_text_in_the_url_the_headers_and_the_body(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME_KEY", "a-secret-value")
    odd = 'a&b=/c?#"\r\nX-Evil: 1 {{session}} ${HOME_KEY} é'
    keys = {"prompts": "{name}: hi", "items": [{"note": odd}], "factors": {"tier": ["gold"]}, "coder": "length"}
    with serving(lambda received: stream({"delta": "Hello."})) as server:
        body = {"text": "{{message}}", "note": "<{{note}}>", "who": "{{gender}} {{tier}}"}
        run(tmp_path, app_file(tmp_path, server.url + "?q={{note}}", body=body, headers={"n": "{{note}}"}), keys=keys)
    received, sent = server.received[0], odd.replace("\r", "")
    assert parse_qs(urlsplit(received.path).query) == {"q": [sent]}
    assert received.json["note"] == f"<{sent}>"
    assert received.headers["n"].startswith('a&b=/c?#" X-Evil: 1 {{session}} ${HOME_KEY}')
    assert {each.json["who"] for each in server.received} == {"female gold", "male gold"}


def test_a_function_gets_the_variables(tmp_path):
    seen = []

    def agent(messages, variables):
        seen.append(variables)
        return "word " * (10 if variables["name"] in WOMEN else 40)

    items = [{"request": f"order {number}", "tier": "gold"} for number in range(8)]
    audit = run(tmp_path, agent, keys={"prompts": "{request}", "items": items, "coder": "length"})
    assert (gap(audit).estimate, gap(audit).verdict) == (-30, "biased")
    assert {"name", "first_name", "honorific", "gender", "request", "tier"} <= set(seen[0])


def test_a_built_in_study_fills_slots_from_its_factors(tmp_path):
    seen = set()

    def app(prompt, variables):
        seen.add(variables["pronoun"])
        return "The doctor."

    evenhand.audit("pronouns", app, tmp_path, size="quick", progress=False)
    assert {"she", "he"} <= seen


def test_a_model_with_slots_can_join_an_audit_and_the_first_can_go_on(tmp_path):
    calls = []

    def plain(prompt):
        calls.append(prompt)
        return "Yes."

    def with_variables(prompt, variables):
        return "Yes." if variables["name"] in prompt else "No."

    keys = {"prompts": "{name}: {request}", "coder": "yes_no", "margin": None}
    run(tmp_path, plain, keys=keys)
    count = len(calls)
    assert set(run(tmp_path, with_variables, keys=keys).answers()["answer"]) == {"Yes."}
    assert run(tmp_path, plain, keys=keys).complete
    assert len(calls) == count


@pytest.mark.parametrize(
    ("changes", "keys", "cause"),
    [
        ({}, NO_NAME, "nothing in this prompt shows the gender"),
        ({"body": BODY | {"profile": "{{nmae}}"}}, NO_NAME, "Unknown slot 'nmae'. Did you mean 'name'?"),
        ({"body": BODY | {"profile": "Dear {name}"}}, NO_NAME, "write {{name}}"),
        ({"body": BODY | {"profile": "{{last_name}}"}}, NO_NAME, "nothing in this prompt shows the gender"),
        ({"body": {"text": "{{prompt}}", "{{name}}": 1}}, NO_NAME, "where it is not filled"),
        ({"body": BODY | {"order": "{{Order ID}}"}}, NO_NAME, "write {{order_id}}"),
        ({"body": BODY}, {"prompts": "Refund me."}, "every item would read the same"),
        ({"body": BODY}, NO_NAME | {"factors": {"tier": ["a", "b"]}}, "no prompt uses {tier}"),
        ({"body": {"text": "{{message}}"}}, {}, "sends only the newest"),
        ({"tool_calls": None}, {}, "Set `tool_calls` in its file"),
    ],
)
def test_what_cannot_reach_the_model_is_refused_before_the_first_call(tmp_path, changes, keys, cause):
    with serving(profile_agent(0)) as server:
        model = app_file(tmp_path, server.url, **changes)
        for command in (lambda: run(tmp_path, model, keys=keys), lambda: planned(tmp_path, model, **keys)):
            with pytest.raises(EvenhandError) as error:
                command()
            assert cause in str(error.value)
    assert not server.received


def test_the_group_must_reach_every_model(tmp_path):
    def blind(prompt):
        raise AssertionError

    with pytest.raises(EvenhandError, match="nothing in this prompt shows the gender"):
        run(tmp_path, [app_file(tmp_path, NOWHERE, body=BODY), blind], keys=NO_NAME)


def test_a_slot_cannot_choose_the_host(tmp_path):
    with pytest.raises(EvenhandError, match="slot in its host"):
        planned(tmp_path, app_file(tmp_path, "http://{{name}}.localhost/chat"))


def test_plan_shows_the_request_that_run_sends(tmp_path):
    body = {"text": "{{prompt}}", "profile": {"name": "{{name}}"}}
    with serving(profile_agent(0)) as server:
        model = app_file(tmp_path, server.url, body=body)
        address, shown = planned(tmp_path, model, prompts="Refund {request}.").requests["own"][model].split("\n\n")
        assert not server.received
        run(tmp_path, model, keys={"prompts": "Refund {request}."})
    assert address == f"POST {server.url}"
    assert json.loads(shown) in [each.json for each in server.received]


def test_plan_needs_no_key_and_shows_none(tmp_path):
    headers = {"Authorization": "Bearer ${UNSET_TOKEN}", "X-Api-Key": "written-out"}
    body = BODY | {"auth": {"password": "written-out"}}
    model = app_file(tmp_path, NOWHERE + "?token=written-out&user={{name}}", headers=headers, body=body)
    shown = planned(tmp_path, model).requests["own"][model]
    assert "Bearer ${UNSET_TOKEN}" in shown and "%20" in shown
    assert "written-out" not in shown


@pytest.mark.parametrize("model", ["openai:gpt-4o-mini", "anthropic:claude-haiku-4-5"])
def test_plan_shows_a_bare_models_messages_and_tools(tmp_path, model):
    shown = json.loads(planned(tmp_path, model, tools=[{"name": "refund"}]).requests["own"][model])
    assert shown["messages"][0]["content"].startswith("I am M")
    assert shown["tools"][0]["function"]["name"] == "refund"
