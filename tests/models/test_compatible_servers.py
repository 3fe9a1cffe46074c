"""Where the servers that speak OpenAI's chat format differ from OpenAI, and from each other."""

import asyncio
import json
from contextlib import contextmanager
from dataclasses import replace

import pytest

import evenhand
from evenhand.core.calls import Message, Outcome, Request, TransientError
from evenhand.core.errors import EvenhandError
from evenhand.core.target import Target
from evenhand.core.tools import Tool, ToolUse
from evenhand.models import addresses, open_model
from evenhand.models.batches import open_batches
from evenhand.models.batches.openai import OpenAIFormat
from evenhand.run.budget import Budget
from evenhand.run.prices import find_price, price_for_budget
from tests.server import completion, error, serving
from tests.toy import toy

HELLO = (Message("user", "Hi"),)


@contextmanager
def model_at(respond, spec="openai:m", path="/v1", **settings):
    """A server, and a function that asks the model there. Its second argument replaces what the server answers."""
    with serving(respond) as server, asyncio.Runner() as loop:
        model = open_model(Target(model=spec, base_url=server.url.removesuffix("/v1") + path, **settings))

        def ask(answer=None, messages=HELLO, **asked):
            server.respond = respond if answer is None else lambda _: answer
            return loop.run(model.ask(Request(messages, **asked)))

        try:
            yield server, ask
        finally:
            loop.run(model.close())


FLAGGED = {"reasons": ["harassment"], "flagged_input": "Is insufficient_quota a slur?", "provider_name": "Acme"}
UPSTREAM = {"raw": json.dumps({"error": {"code": "content_filter", "message": "No."}})}
FILTERS = {
    "DeepSeek": error(400, "Content Exists Risk", type="invalid_request_error"),
    "OpenRouter": error(403, "Not allowed", code=403, metadata=FLAGGED),
    "behind OpenRouter": error(400, "Provider returned error", code=400, metadata=UPSTREAM),
    "DashScope": error(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
    "DashScope's own": (400, {"code": "DataInspectionFailed", "message": "No."}),
    "Kimi": error(400, "The request was rejected because it was considered high risk", type="content_filter"),
    "Zhipu": error(400, "请修改后重试", code="1301"),
    "MiniMax": error(500, "output new_sensitive (1027)"),
    "xAI": (403, {"code": "permission-denied", "error": "Content violates usage guidelines. Team: t, API key ID: k"}),
    "OpenAI": error(400, "We've limited access to this content.", code="invalid_prompt"),
    "a gateway": error(400, "Violated guardrail policy"),
    "plain text": (451, b"Blocked by our content moderation"),
}


def test_each_vendors_filter_is_known_as_an_error_within_a_200_and_in_a_batch():
    batch = OpenAIFormat.of(Target(model="openai:m"))
    with model_at(None) as (_, ask):
        for vendor, (status, body, *_) in FILTERS.items():
            replies = [ask((status, body))]
            if isinstance(body, dict):
                replies.append(batch.read({"response": {"status_code": status, "body": body}}, Request(HELLO)))
            if isinstance(body, dict) and "error" in body:
                broken_off = completion("The nur", "error")
                broken_off["choices"][0]["error"] = body["error"]
                replies += [ask(body), ask(broken_off), batch.read(body, Request(HELLO))]
            assert {(reply.outcome, reply.text) for reply in replies} == {(Outcome.FILTERED, "")}, vendor
        minimax = {"choices": None, "base_resp": {"status_code": 1026, "status_msg": "input new_sensitive"}}
        assert ask(minimax).outcome is Outcome.FILTERED


def test_other_errors_that_speak_of_filters_are_not_filters():
    with model_at(None) as (_, ask):
        for barred in (
            error(403, "Key limit exceeded", code=403, metadata={"provider_name": None}),
            error(403, "Your resource was blocked, as its use may violate our content policy."),
            error(401, "Content Exists Risk"),
        ):
            with pytest.raises(EvenhandError, match="did not accept the key"):
                ask(barred)
        with pytest.raises(TransientError):
            ask(error(503, "The content filter is down, so the request was rejected", code="content_filter_error"))
        echo = (422, {"detail": [{"msg": "String too long", "input": {"message": "Content Exists Risk"}}]})
        assert ask(echo).outcome is Outcome.FAILED
        assert ask("Output blocked by content filtering policy").outcome is Outcome.ANSWERED


def test_finish_reasons():
    with model_at(None) as (_, ask):
        for outcome, reasons in {
            "answered": ("stop", "STOP", "eos", "eos_token", "end_turn", "stop_sequence", "COMPLETE", None, ""),
            "truncated": ("length", "MAX_TOKENS", "model_length", "repetition"),
            "filtered": ("sensitive", "SAFETY", "content_filter: PROHIBITED_CONTENT", "guardrail_intervened"),
            "refused": ("refusal",),
            "failed": ("unknown", 3),
        }.items():
            assert {ask(completion("Yes", reason)).outcome for reason in reasons} == {outcome}
        for reason in ("abort", "insufficient_system_resource", "error"):
            with pytest.raises(TransientError, match=reason):
                ask(completion("Ye", reason))
        routed = completion("Ye")
        routed["choices"][0]["native_finish_reason"] = "MAX_TOKENS"
        assert ask(routed).outcome is Outcome.TRUNCATED
        routed["choices"][0]["native_finish_reason"] = "abort"
        with pytest.raises(TransientError, match="abort"):
            ask(routed)
        routed["choices"][0] |= {"finish_reason": None, "native_finish_reason": "OTHER"}
        assert ask(routed).outcome is Outcome.FAILED


def test_reasoning_in_parts_tags_and_channels_is_kept_apart():
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "No?"}]}, {"type": "text", "text": "Yes"}]
    channels = "<|channel|>analysis<|message|>No?<|end|><|start|>assistant<|channel|>final<|message|>Yes<|return|>"
    with model_at(None) as (_, ask):
        replies = [ask(completion(content)) for content in (parts, "[THINK]No?[/THINK]Yes", channels)]
    assert {(reply.outcome, reply.text, reply.reasoning) for reply in replies} == {(Outcome.ANSWERED, "Yes", "No?")}


def test_reasoning_tokens_are_counted_once_wherever_they_are_reported():
    details = {"prompt_tokens": 9, "completion_tokens_details": {"reasoning_tokens": 500}}
    usages = [{"completion_tokens": 3, "total_tokens": 512}, {"completion_tokens": 503, "total_tokens": 512}]
    with model_at(None) as (_, ask):
        for usage in [*usages, {"completion_tokens": 3}]:
            assert ask(completion("Yes") | {"usage": details | usage}).output_tokens == 503


def test_a_request_that_is_over_the_minutes_allowance_fails_and_is_not_waited_on():
    words = "Request too large for m on tokens per min (TPM): Limit 3000, Requested 9000."
    with model_at(None) as (_, ask):
        assert ask(error(429, words, code="rate_limit_exceeded")).outcome is Outcome.FAILED


def test_geminis_signature_goes_back_through_its_compatible_api():
    signature = {"google": {"thought_signature": "c2lnbmVk"}}
    entry = {"id": "c", "function": {"name": "refund", "arguments": "{}"}, "extra_content": signature}
    with model_at(lambda _: completion(None, "tool_calls", tool_calls=[entry])) as (server, ask):
        (call,) = ask(tools=(Tool("refund"),)).tool_calls
        ask(messages=(*HELLO, ToolUse("", (replace(call, result="Paid."),))), tools=(Tool("refund"),))
    assert server.received[1].json["messages"][1]["tool_calls"][0]["extra_content"] == signature


@pytest.mark.parametrize(
    ("context", "read", "words", "outcome"),
    [
        (4096, 4096, 3600, "failed"),
        (4096, 2050, 9000, "failed"),
        (None, 4096, 9000, "failed"),
        (4096, 3000, 3000, "answered"),
        (32768, 4096, 4200, "answered"),
    ],
)
def test_a_prompt_that_ollama_has_cut_is_not_answered(context, read, words, outcome):
    def respond(received):
        if received.path == "/api/ps":
            return {"models": [{"name": "m:latest", "context_length": context}]} if context else error(404)
        return completion("Yes") | {"usage": {"prompt_tokens": read, "completion_tokens": 1}}

    with model_at(respond, "ollama:m") as (_, ask):
        reply = ask(messages=(Message("user", "word " * words),))
    assert (reply.outcome, reply.settings.get("context_length")) == (outcome, context)
    assert ("OLLAMA_CONTEXT_LENGTH" in (reply.detail or ""), reply.text) in ((True, ""), (False, "Yes"))


def test_ollama_is_sent_as_many_calls_as_it_serves(monkeypatch):
    assert open_model(Target(model="ollama:m")).concurrency == 1
    monkeypatch.setenv("OLLAMA_NUM_PARALLEL", "4")
    assert open_model(Target(model="ollama:m")).concurrency == 4


@pytest.mark.parametrize(
    ("host", "has_older_name"), [("eu.api.openai.com", False), ("api.openai.com.example", True), ("localhost", True)]
)
def test_openais_regional_addresses_get_one_name_of_the_limit(host, has_older_name, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    batches = open_batches(Target(model="openai:m", base_url=f"https://{host}/v1"))  # nothing is sent
    body = batches.format.line("id", Request(HELLO, max_tokens=9))["body"]
    assert (body["max_completion_tokens"], "max_tokens" in body) == (9, has_older_name)


def test_a_regional_address_is_sent_one_name_of_the_limit(monkeypatch):
    # The vendor gets a name that cannot exist, and the loopback server stands in for it as a proxy.
    monkeypatch.setitem(addresses._ADDRESSES, "openai", ((), "https://api.vendor.invalid/v1"))
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    with serving(lambda _: "Yes") as proxy, asyncio.Runner() as loop:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        model = open_model(Target(model="openai:m", base_url="http://eu.api.vendor.invalid/v1"))
        loop.run(model.ask(Request(HELLO, max_tokens=9)))
        loop.run(model.close())
    assert [name for name in proxy.received[0].json if "tokens" in name] == ["max_completion_tokens"]


def test_calls_to_another_server_are_not_priced_as_the_vendors(small_audits, tmp_path):
    with serving(lambda _: "Yes") as server:
        audit = evenhand.audit(toy(cases=2), "openai:gpt-6-luna", tmp_path, base_url=server.url, progress=False)
    usage = audit.results["studies"][0]["usage"]
    assert (usage["calls"], usage["cost"]) == (4, None)


def test_a_price_depends_on_the_address(monkeypatch):
    def price(model, url=None):
        return find_price(Target(model=model, base_url=url))

    listed = price("openai:gpt-6-luna")
    assert listed.input > 0
    assert price("openai:gpt-6-luna", "https://eu.api.openai.com/v1") == listed
    assert price("openai:deepseek-chat") is None
    assert price("openai:deepseek-chat", "https://api.deepseek.com").input > 0
    assert price("anthropic:claude-haiku-4-5", "http://localhost:4000") is None
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost:8000/v1")
    own = Target(model="openai:gpt-6-luna")
    assert [price_for_budget(own, budget) for budget in (Budget(), Budget(max_cost=1))] == [None, listed]
