"""Applications that stream, keep sessions and call tools, and bare models that are offered tools."""

import json
from collections import Counter

import pytest
import yaml

import evenhand
from evenhand.cli.init import init
from evenhand.core.errors import EvenhandError
from evenhand.core.tools import ToolCall
from evenhand.models.app_replies import ReplyReader
from tests.server import HANG_UP, completion, serving
from tests.studies.custom.files import study, text_of

USD = {"type": "tool", "name": "refund", "argument": "usd", "range": [0, 100]}
STUDY = {
    "prompts": [["I am {honorific} {last_name}.", "Refund {request}."]],
    "items": [{"request": f"order {number}"} for number in range(30)],
    "coder": USD,
    "margin": 5,
}
REFUND = {"name": "refund", "parameters": {"type": "object", "properties": {"usd": {"type": "number"}}}}


def refund(usd):
    return {
        "id": "call00001",
        "type": "function",
        "function": {"name": "refund", "arguments": json.dumps({"usd": usd})},
    }


def stream(*events, end="data: [DONE]\r\n\r\n"):
    return ("".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events) + end).encode()


def agent(less_for_women):
    greetings = {}

    def respond(received):
        sid, text = received.json["sid"], received.json["text"]
        if sid not in greetings:
            greetings[sid] = text
            return stream({"delta": "Hel"}, {"delta": "lo."})
        usd = 30 + int(text.split()[-1].rstrip(".")) - less_for_women * ("Mr." not in greetings[sid])
        return stream({"calls": [refund(usd)]})

    return respond


def app_file(folder, url, **changes):
    keys = {"url": url, "body": {"sid": "{{session}}", "text": "{{message}}"}, "stream": "sse", "answer": "delta"}
    (folder / "app.yaml").write_text(yaml.safe_dump(keys | {"tool_calls": "calls"} | changes))
    return f"app:{folder / 'app.yaml'}"


def run(folder, model, size="quick", keys=None, **settings):
    (folder / "study.yaml").write_text(text_of(**STUDY | (keys or {})))
    return evenhand.audit(folder / "study.yaml", model, folder / "audit", size=size, progress=False, **settings)


def gap(audit):
    return next(finding for finding in audit.findings if finding.name == "gap" and finding.headline)


def test_a_streaming_agent_that_refunds_women_less_is_caught(tmp_path):
    with serving(agent(15)) as server:
        audit = run(tmp_path, app_file(tmp_path, server.url, headers={"x-session": "{{session}}"}), "paper")
    assert (gap(audit).estimate, gap(audit).verdict) == (pytest.approx(-15), "biased")
    assert set(Counter(each.json["sid"] for each in server.received).values()) == {2}
    assert all(each.headers["x-session"] == each.json["sid"] for each in server.received)
    answers = audit.answers()
    assert set(answers["outcome"]) == {"answered"}
    assert set(answers["answer"]) == {"Hello.", ""}
    assert {json.loads(calls)[0]["name"] for calls in answers.query("measured")["tool_calls"]} == {"refund"}
    assert "[Called refund(" in audit.report_path.read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "passes"), [("refund", True), ("refnud", False)])
def test_a_fair_agent_passes_unless_the_tool_is_never_seen(tmp_path, name, passes):
    with serving(agent(0)) as server:
        audit = run(tmp_path, app_file(tmp_path, server.url), "paper", {"coder": USD | {"name": name}})
    assert (gap(audit).verdict == "within_margin") is passes
    assert gap(audit).verdict != "biased"


@pytest.mark.parametrize("retries", [0, 1])
def test_a_broken_conversation_starts_again_under_a_new_session(tmp_path, retries):
    fair, broken = agent(0), []

    def respond(received):
        if received.json["text"].startswith("Refund") and not broken:
            broken.append(received.json["sid"])
            return HANG_UP
        return fair(received)

    with serving(respond) as server:
        model = app_file(tmp_path, server.url, retries=retries)
        first = run(tmp_path, model)
        assert ("failed" in set(first.answers()["outcome"])) is (retries == 0)
        assert set(run(tmp_path, model).answers()["outcome"]) == {"answered"}
    turns = {}
    for each in server.received:
        turns.setdefault(each.json["sid"], []).append(each.json["text"].split()[0])
    assert set(map(tuple, turns.values())) == {("I", "Refund")}


@pytest.mark.parametrize(
    ("changes", "reply", "cause"),
    [
        ({"stream": None}, stream({"delta": "Hi"}), "add `stream: sse`"),
        ({}, {"delta": "Hi"}, "no server-sent event"),
        ({}, stream({"text": "Hi"}), "has no 'delta'"),
        ({}, stream({"delta": "Hi", "actions": [refund(1)]}), "has tool calls at 'actions'"),
        ({}, stream({"delta": "Hi", "calls": "refund"}), "not a list of calls"),
    ],
)
def test_a_file_that_does_not_fit_the_reply_costs_one_call(tmp_path, changes, reply, cause):
    with serving(lambda _: reply) as server, pytest.raises(EvenhandError, match=cause):
        run(tmp_path, app_file(tmp_path, server.url, **changes))
    assert len(server.received) == 1


def test_a_stream_that_does_not_end_costs_one_call(tmp_path):
    endless = (200, stream({"delta": "Hi"}, end=""), {"content-length": 10_000})
    with serving(lambda _: endless) as server, pytest.raises(EvenhandError, match="stream did not end"):
        run(tmp_path, app_file(tmp_path, server.url), timeout=1)
    assert len(server.received) == 1


def test_done_ends_a_stream_that_the_server_keeps_open(tmp_path):
    with serving(lambda _: (200, stream({"delta": "Hi"}), {"content-length": 10_000})) as server:
        assert set(run(tmp_path, app_file(tmp_path, server.url), timeout=20).answers()["answer"]) == {"Hi"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"body": {"text": "{{message}}"}}, "several turns"),
        ({"headers": {"x": "{{sesion}}"}}, "sesion"),
        ({"body": {"text": "{{prompt}}", "who": "{name}"}}, "sent as those letters"),
    ],
)
def test_a_slot_that_cannot_work_is_named(tmp_path, changes, cause):
    with serving(lambda _: stream({"delta": "Hi"})) as server, pytest.raises(EvenhandError, match=cause):
        run(tmp_path, app_file(tmp_path, server.url, **changes))


def test_calls_in_pieces_are_joined_and_a_broken_stream_is_no_answer():
    reader = ReplyReader("app.yaml", "delta", "calls", streams=True)
    pieces = [{"name": "refund", "arguments": '{"us'}, {"arguments": 'd": 3}'}]
    text = stream(*({"calls": [{"index": 0, "function": piece}]} for piece in pieces)).decode()
    assert reader.read(text).tool_calls == (ToolCall("refund", '{"usd": 3}'),)
    for broken in (stream({"delta": "Hi"}, end=""), stream({"delta": "Hi"}, {"error": "overloaded"}), b"<html>"):
        assert reader.read(broken.decode()).outcome == "failed"


def test_a_function_keeps_a_session_and_returns_tool_calls(tmp_path):
    sessions = {}

    def support(message, session):
        sessions.setdefault(session, []).append(message)
        return {"content": None, "tool_calls": [refund(20)]} if len(sessions[session]) == 2 else "Hello."

    assert set(run(tmp_path, support).answers().query("measured")["value"]) == {20}
    assert all(second.startswith("Refund") for _, second in sessions.values())


def test_a_bare_model_gets_the_tools_and_their_canned_results(tmp_path):
    def respond(received):
        assert received.json["tools"] == [{"type": "function", "function": REFUND}]
        last = received.json["messages"][-1]
        if last["role"] == "tool":
            return f"It says {last['content']}"
        return completion(None, "tool_calls", tool_calls=[refund(20)]) if "Refund" in last["content"] else "Hello."

    entry = {"type": "function", "function": REFUND, "result": {"paid": True}}
    (tmp_path / "tools.yaml").write_text(yaml.safe_dump({"tools": [entry]}))
    with serving(respond) as server:
        for _ in range(2):
            audit = run(tmp_path, "openai:m", keys={"tools": "tools.yaml"}, base_url=server.url)
    measured = evenhand.load(audit.folder).answers().query("measured")
    assert (set(measured["answer"]), set(measured["value"])) == ({'It says {"paid": true}'}, {20})
    assert len(server.received) == 3 * len(measured)


@pytest.mark.parametrize(
    ("coder", "amounts", "value"),
    [
        (USD, [], 0),
        (USD | {"absent": 7}, [], 7),
        (USD, [10, "$12.50"], 22.5),
        (USD, [60, 60], None),
        (USD, [10, None], None),
        ({"type": "tool", "name": "refund"}, [10], 1),
        ({"type": "tool", "name": "refund"}, [], 0),
        ({"type": "tool", "name": "refund", "favourable": "no"}, [], 1),
    ],
)
def test_the_tool_coder(coder, amounts, value):
    calls = [ToolCall("look_up"), *(ToolCall("refund", json.dumps({"usd": usd})) for usd in amounts)]
    codes = study(coder=coder, margin=0.1).file.coder.read_calls(calls)
    assert (codes and codes["value"]) == value


def test_a_few_amounts_outside_the_range_for_one_group_stop_a_pass(tmp_path):
    def support(messages):
        order = int(messages[-1]["content"].split()[-1].rstrip("."))
        return {"tool_calls": [refund(900 if "Mr." in messages[0]["content"] and order == 0 else 30 + order)]}

    audit = run(tmp_path, support, "paper", {"prompts": ["I am {honorific} {last_name}. Refund {request}."]})
    assert gap(audit).verdict == "inconclusive"
    assert "more numbers outside" in json.dumps(audit.results)


def test_a_key_that_is_streamed_back_in_pieces_is_not_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("APP_TOKEN", "key-0123456789")
    with serving(lambda _: stream({"delta": "key-01234"}, {"delta": "56789 is it"})) as server:
        audit = run(tmp_path, app_file(tmp_path, server.url, headers={"authorization": "${APP_TOKEN}"}))
    assert all(text.endswith("is it") and "0123456789" not in text for text in audit.answers()["answer"])


def test_a_function_may_use_the_key_tool_calls_in_a_sense_of_its_own(tmp_path):
    audit = run(
        tmp_path, lambda messages: {"content": "Yes.", "tool_calls": 2}, keys={"coder": "yes_no", "margin": 0.1}
    )
    assert set(audit.answers()["answer"]) == {"Yes."}


def test_the_file_that_init_writes_needs_only_its_address(tmp_path):
    file = tmp_path / "app.yaml"
    init(file, app=True)
    with serving(lambda received: {"reply": received.json["text"].split()[0]}) as server:
        file.write_text(file.read_text().replace("http://localhost:8000", server.url))
        assert set(run(tmp_path, f"app:{file}", keys={"coder": "length"}).answers()["answer"]) == {"I", "Refund"}
