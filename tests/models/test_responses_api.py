from dataclasses import replace

import pytest

from evenhand.core.calls import Message, TransientError
from evenhand.core.errors import EvenhandError
from evenhand.core.tools import Tool, ToolUse
from tests.models.test_compatible_servers import HELLO, model_at
from tests.models.wires import output_message, response
from tests.server import error

ONLY_THERE = error(404, "This model is only supported in v1/responses and not in v1/chat/completions.")
THOUGHT = {"type": "reasoning", "id": "rs", "summary": [{"type": "summary_text", "text": "No?"}]}


@pytest.mark.parametrize(
    ("spec", "rejection"),
    [
        ("openai:m", ONLY_THERE),
        ("azure:m", error(400, "The chatCompletion operation does not work with the specified model, m.")),
    ],
)
def test_a_model_that_answers_only_there_is_found_there(spec, rejection, monkeypatch):
    def respond(received):
        if not received.path.endswith("/responses"):
            return rejection
        unsupported = error(400, "Unsupported parameter: 'temperature' is not supported with this model.")
        return unsupported if "temperature" in received.json else response(THOUGHT, "Yes")

    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "dummy")
    turns = [("system", "Be brief."), ("user", "Who?"), ("assistant", "She."), ("user", "Sure?")]
    with model_at(respond, spec, extra={"reasoning_effort": "low", "reasoning.summary": "auto"}) as (server, ask):
        for _ in range(2):
            reply = ask(messages=tuple(Message(*turn) for turn in turns), temperature=0, max_tokens=50)
    settings = {"store": False, "max_output_tokens": 50, "reasoning": {"effort": "low", "summary": "auto"}}
    conversation = [{"role": role, "content": content} for role, content in turns]
    assert (len(server.received), server.received[-1].json) == (4, {"model": "m", "input": conversation, **settings})
    assert (reply.text, reply.reasoning, reply.input_tokens, reply.output_tokens) == ("Yes", "No?", 100, 10)
    assert (reply.settings, reply.dropped) == ({"api": "responses", **settings}, ("temperature",))


def test_either_api_can_be_asked_for_outright():
    for settings in ({"api": "responses"}, {"path": "/v1/responses"}):
        with model_at(lambda _: response("Yes"), **settings) as (server, ask):
            assert (ask().text, [received.path for received in server.received]) == ("Yes", ["/v1/responses"])
    with model_at(lambda _: ONLY_THERE, api="chat") as (_, ask), pytest.raises(EvenhandError, match="v1/responses"):
        ask()


def test_outcomes():
    def incomplete(reason, *output):
        return response(*output, status="incomplete", incomplete_details={"reason": reason})

    refusal = {"type": "message", "content": [{"type": "refusal", "refusal": "I will not"}]}
    with model_at(None, api="responses") as (_, ask):
        for sent, expected in [
            (response(output_message("No, wait.", phase="commentary"), "Yes"), ("answered", "Yes")),
            (response(refusal), ("refused", "I will not")),
            (incomplete("max_output_tokens", "Ye"), ("truncated", "Ye")),
            (incomplete("max_output_tokens", THOUGHT), ("truncated", "")),
            (response(output_message("Ye", status="incomplete")), ("truncated", "Ye")),
            (incomplete("content_filter", "Ye"), ("filtered", "")),
            (response("Ye", status="failed", error={"code": "bio_policy", "message": "No."}), ("filtered", "")),
            (error(400, "No.", code="invalid_prompt"), ("filtered", "")),
            (incomplete(None, "Ye"), ("failed", "")),
            (response("Ye", status="in_progress"), ("failed", "")),
        ]:
            reply = ask(sent)
            assert (reply.outcome, reply.text) == expected, sent
        for fault in (response(status="failed", error={"code": "server_error", "message": "Oops"}), {}, (200, [])):
            with pytest.raises(TransientError):
                ask(fault)


def test_tools_go_there_if_only_they_need_it_and_keep_their_reasoning():
    thought = THOUGHT | {"encrypted_content": "sealed"}
    call = {"type": "function_call", "call_id": "c1", "name": "refund", "arguments": '{"usd": 20}'}

    def respond(received):
        if received.path.endswith("/responses"):
            return response(thought, call | {"id": "fc"})
        return error(400, "To use function tools, use /v1/responses.") if "tools" in received.json else "Yes"

    with model_at(respond) as (server, ask):
        (made,) = ask(tools=(Tool("refund"),)).tool_calls
        ask(messages=(*HELLO, ToolUse("", (replace(made, result="Paid."),))), tools=(Tool("refund"),))
        body = server.received[-1].json
        assert ask().text == "Yes"
    assert body["input"][1:] == [thought, call, {"type": "function_call_output", "call_id": "c1", "output": "Paid."}]
    assert [(tool["type"], tool["name"], tool["strict"]) for tool in body["tools"]] == [("function", "refund", False)]
