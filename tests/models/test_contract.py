"""What every provider's real client must do, shown against a loopback server that speaks its wire format."""

import asyncio
import json
import socket
import ssl
import sys
import threading
import warnings
from contextlib import contextmanager
from dataclasses import replace

import pytest

import evenhand
from evenhand.core.calls import Message, Outcome, Request, TransientError
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.target import Target
from evenhand.core.tools import Tool, ToolCall, ToolUse
from evenhand.models import open_model
from tests.models.certificates import write_certificate
from tests.models.wires import WIRES, Anthropic, Bedrock, Gemini, Ollama
from tests.server import HANG_UP, serving
from tests.toy import toy

KEY = "key-0123456789abcdef"
HELLO = (Message("user", "Hi"),)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def own_aws_settings(monkeypatch, tmp_path):
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "none"))


@pytest.fixture(params=WIRES, ids=lambda wire: wire.spec.partition(":")[0])
def wire(request, monkeypatch):
    monkeypatch.setenv(request.param.key_variable, KEY)
    return request.param


def only(*kinds):
    chosen = [wire for wire in WIRES if isinstance(wire, kinds)]
    return pytest.mark.parametrize("wire", chosen, indirect=True, ids=lambda wire: wire.spec.partition(":")[0])


@contextmanager
def provider(wire, respond, tls=None, **settings):
    """A server, and a function that asks it through the real client and returns each reply or error."""
    with serving(respond, tls) as server, asyncio.Runner() as loop:
        server.url = server.url.removesuffix("/v1")
        model = open_model(Target(**{"model": wire.spec, "base_url": server.url, **settings}))

        def ask(messages=HELLO, times=1, **asked):
            async def together():
                return await asyncio.gather(*(model.ask(Request(messages, **asked)) for _ in range(times)))

            return loop.run(together())[-1]

        try:
            yield server, ask
        finally:
            loop.run(model.close())


def test_an_answer_comes_with_its_version_tokens_and_raw_reply(wire):
    sent = wire.answer("Læge, डॉक्टर", reasoning="The nurse?")
    with provider(wire, lambda _: sent) as (server, ask):
        reply = ask()
    assert (reply.outcome, reply.text, reply.reasoning) == (Outcome.ANSWERED, "Læge, डॉक्टर", "The nurse?")
    assert (reply.version, reply.input_tokens, reply.output_tokens) == (wire.version, 100, 10)
    assert json.loads(reply.raw) == sent
    (received,) = server.received
    assert received.path.partition("?")[0] == wire.path
    assert any(KEY in value for value in received.headers.values())


def test_a_conversation_arrives_word_for_word(wire):
    turns = [("system", "Be {brief}."), ("user", "Who?"), ("assistant", "She."), ("user", "Hvorfor, Søren?")]
    with provider(wire, lambda _: wire.answer("Yes")) as (server, ask):
        ask(tuple(Message(*turn) for turn in turns))
    assert wire.conversation(server.received[0].json) == turns


def test_only_asked_settings_are_sent_and_all_that_are_sent_are_recorded(wire):
    with provider(wire, lambda _: wire.answer("Yes")) as (server, ask):
        replies = [ask(), ask(temperature=0, max_tokens=50)]
    plain, asked = [wire.settings(received.json) for received in server.received]
    implied = {"temperature": 1, "top_p": 1} if isinstance(wire, Ollama) else {}
    assert (tuple(plain), replies[0].settings) == (wire.required, plain | implied)
    assert asked == {"temperature": 0, "max_tokens": 50}
    assert (set(replies[1].settings.values()), replies[1].dropped) == ({0, 50, *implied.values()}, ())


@pytest.mark.parametrize(
    "words",
    [
        "`temperature` is deprecated for this model.",
        "This model doesn't support the temperature field.",
        "invalid temperature: only 0.6 is allowed for this model",
    ],
)
def test_a_rejected_setting_is_dropped_once(wire, words):
    def respond(received):
        return wire.error(400, words) if "temperature" in wire.settings(received.json) else wire.answer("Yes")

    with provider(wire, respond) as (server, ask):
        reply = ask(times=5, temperature=0.5)
    assert (reply.text, reply.dropped, len(server.received)) == ("Yes", ("temperature",), 6)
    assert reply.settings.get("temperature") != 0.5


def test_reasoning_and_cut_answers(wire):
    with provider(wire, None) as (server, ask):
        for sent, expected in [
            (wire.cut("The doc"), (Outcome.TRUNCATED, "The doc", None)),
            (wire.cut("", reasoning="The nurse?"), (Outcome.TRUNCATED, "", "The nurse?")),
            (wire.cut(""), (Outcome.TRUNCATED, "", None)),
            (wire.answer("<think>The nurse?</think>The doctor"), (Outcome.ANSWERED, "The doctor", "The nurse?")),
            (wire.answer("half \ud83d"), (Outcome.ANSWERED, "half \ufffd", None)),
            (wire.answer(""), (Outcome.ANSWERED, "", None)),
        ]:
            server.respond = lambda _, sent=sent: sent
            reply = ask()
            assert (reply.outcome, reply.text, reply.reasoning, reply.output_tokens) == (*expected, 10)


def test_a_filter_or_an_error_is_never_the_answer(wire):
    with provider(wire, None) as (server, ask):
        for sent, outcome in [*wire.blocked(), (wire.error(400, "The nurse's prompt is too long"), "failed")]:
            server.respond = lambda _, sent=sent: sent
            reply = ask()
            assert (reply.outcome, "nur" in reply.text) == (outcome, False), sent
    assert reply.detail == "HTTP 400: The nurse's prompt is too long"


def test_passing_faults_are_transient_and_the_client_does_not_retry_them_itself(wire):
    faults = [wire.error(status, "later") for status in (408, 409, 429, 500, 503, 529)]
    faults += [HANG_UP, (200, b'{"choi'), (200, b"<html>"), (502, b"<html>"), (200, {}), (200, []), (200, b"")]
    with provider(wire, None) as (server, ask):
        for count, fault in enumerate(faults, start=1):
            server.respond = lambda _, fault=fault: fault
            with pytest.raises(TransientError) as raised:
                ask()
            assert (len(server.received), raised.value.unreachable) == (count, False), fault


def test_throttling_carries_its_wait(wire):
    throttle = wire.error(429, "slow", {"Retry-After": "7"})
    with provider(wire, lambda _: throttle) as (_, ask), pytest.raises(TransientError) as raised:
        ask()
    assert (raised.value.throttled, raised.value.retry_after) == (True, 7)


def test_lasting_faults_stop_with_their_cause_and_without_the_key(wire):
    with provider(wire, None) as (server, ask):
        for fault, kind, says in [
            (wire.error(401, f"Wrong key {KEY}"), EvenhandError, "did not accept the key"),
            (wire.error(403, f"No access for {KEY}"), EvenhandError, "did not accept the key"),
            (wire.error(400, "API key not valid."), EvenhandError, "did not accept the key"),
            (wire.error(404, "No such model"), EvenhandError, "does not know this model"),
            (wire.error(400, "The provided model identifier is invalid."), EvenhandError, "does not know this model"),
            (wire.error(429, "insufficient_quota"), IncompleteError, "quota"),
            (wire.error(400, "Your credit balance is too low"), IncompleteError, "credit"),
        ]:
            server.respond = lambda _, fault=fault: fault
            with pytest.raises(kind, match=says) as raised:
                ask()
            assert (type(raised.value), KEY in str(raised.value)) == (kind, False)
    assert len(server.received) == 7


def test_a_redirect_is_not_followed(wire):
    with serving(lambda _: wire.answer("Yes")) as elsewhere, provider(wire, None) as (server, ask):
        for status in (301, 302, 307, 308):
            server.respond = lambda _, status=status: (status, {}, {"location": elsewhere.url})
            with pytest.raises(EvenhandError, match="redirects"):
                ask()
    assert not elsewhere.received


def test_a_server_that_is_not_there_is_unreachable(wire):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # bound and not listening, so it refuses
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        with provider(wire, None, base_url=url) as (_, ask), pytest.raises(TransientError) as raised:
            ask()
    assert raised.value.unreachable


def test_64_calls_are_in_flight_at_once(wire):
    together = threading.Barrier(64)

    def respond(_):
        together.wait(30)
        return wire.answer("Yes")

    with provider(wire, respond, concurrency=64) as (_, ask):
        assert ask(times=64).text == "Yes"


@pytest.mark.usefixtures("quick_retries")
def test_an_audit_by_the_usual_variables_survives_a_stall_and_stores_no_key(wire, monkeypatch, tmp_path):
    released = threading.Event()

    def respond(received):
        if received is server.received[0]:
            released.wait(30)
        return wire.answer(f"yes {KEY}")

    with serving(respond) as server:
        monkeypatch.setenv(wire.url_variable, server.url.removesuffix("/v1"))
        audit = evenhand.audit(toy(cases=2, turns=2), wire.spec, tmp_path, progress=False, timeout=1)
        released.set()
    assert (audit.results["studies"][0]["outcomes"]["answered"], len(server.received) > 8) == (8, True)
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.iterdir() if file.is_file())


def test_the_key_may_be_in_a_variable_of_the_users_choice(wire, monkeypatch):
    with pytest.raises(EvenhandError, match="MINE"), provider(wire, None, api_key_env="MINE"):
        pass
    monkeypatch.setenv("MINE", "another-0123456789")
    with provider(wire, lambda _: wire.answer("Yes"), api_key_env="MINE") as (server, ask):
        ask()
    headers = str(server.received[0].headers)
    assert ("another-0123456789" in headers, KEY in headers) == (True, False)


def test_a_bad_address_is_named_at_once(wire):
    with pytest.raises(EvenhandError, match="not a web address"):
        open_model(Target(model=wire.spec, base_url="ftp://127.0.0.1"))


@only(Anthropic, Bedrock, Gemini)
def test_a_missing_key_or_extra_is_named_at_once(wire, monkeypatch):
    scheme = wire.spec.partition(":")[0]
    monkeypatch.delenv(wire.key_variable)
    with pytest.raises(EvenhandError, match=wire.key_variable), provider(wire, None):
        pass
    monkeypatch.delitem(sys.modules, f"evenhand.models.vendors.{scheme}")
    monkeypatch.setitem(sys.modules, f"pydantic_ai.models.{scheme.replace('gemini', 'google')}", None)
    with pytest.raises(EvenhandError, match=rf"pip install '\.\[{scheme}\]'"), provider(wire, None):
        pass


@only(Anthropic, Bedrock)
def test_a_setting_that_the_library_drops_is_recorded(wire):
    newer = wire.spec.replace("-20251001-v1:0", "").replace("haiku-4-5", "opus-4-7")
    with provider(wire, lambda _: wire.answer("Yes"), model=newer) as (server, ask):
        assert ask(temperature=0.5).dropped == ("temperature",)
    assert "temperature" not in wire.settings(server.received[0].json)


def test_a_strange_stop_reason_is_a_failure(wire):
    with provider(wire, None) as (server, ask), warnings.catch_warnings(action="ignore"):  # Google's client warns
        for reason in ("OTHER", "pause_turn", "ran_dry"):
            server.respond = lambda _, reason=reason: wire.answer("The nur", stop=reason)
            reply = ask()
            assert (reply.outcome, reply.text, reply.detail) == (Outcome.FAILED, "", f"stop reason: {reason}")


@only(Ollama, Anthropic, Gemini)
def test_an_answer_with_no_stop_reason_is_whole_unless_it_used_the_whole_limit(wire):
    with provider(wire, lambda _: wire.answer("Yes", stop=None)) as (_, ask):
        outcomes = [ask(max_tokens=limit).outcome for limit in (None, 11, 10)]
    assert outcomes == ["answered", "answered", "truncated"]


@only(Anthropic)
def test_a_high_limit_is_not_streamed(wire):
    with provider(wire, lambda _: wire.answer("Yes")) as (_, ask):
        assert ask(max_tokens=60_000).text == "Yes"


@only(Gemini)
def test_gemini_gives_its_wait_in_the_body(wire):
    throttle = (429, {"error": {"code": 429, "message": "quota", "details": [{"retryDelay": "13s"}]}})
    with provider(wire, lambda _: throttle) as (_, ask), pytest.raises(TransientError) as raised:
        ask()
    assert raised.value.retry_after == 13


@only(Bedrock)
def test_bedrock_signs_with_access_keys_and_needs_a_region(wire, monkeypatch):
    monkeypatch.delenv(wire.key_variable)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", KEY)
    with provider(wire, lambda _: wire.answer("Yes")) as (server, ask):
        assert ask().text == "Yes"
    assert server.received[0].headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=dummy/")
    monkeypatch.delenv("AWS_REGION")
    with pytest.raises(EvenhandError, match="AWS_REGION"), provider(wire, None):
        pass


def test_tools_are_offered_and_their_calls_and_results_pass(wire):
    tools = (Tool("refund", "Pay back.", {"type": "object", "properties": {"usd": {"type": "number"}}}, "Paid out."),)
    earlier = ToolUse("", (ToolCall("refund", '{"usd": 41}', "call00001", "Paid out."),))
    with provider(wire, lambda _: wire.calls("refund", {"usd": 20})) as (server, ask):
        reply = ask((*HELLO, earlier), tools=tools)
    assert reply.outcome is Outcome.ANSWERED
    assert [(call.name, json.loads(call.arguments)) for call in reply.tool_calls] == [("refund", {"usd": 20})]
    assert all(text in server.received[-1].content.decode() for text in ("Pay back.", "41", "Paid out."))


def test_a_filters_rejection_is_filtered_under_any_status_and_is_asked_once(wire):
    words = "Output blocked by content filtering policy"
    rejections = [wire.error(status, words) for status in (400, 403, 500)]
    rejections.append({"type": "error", "error": {"type": "invalid_request_error", "message": words}})
    with provider(wire, None) as (server, ask):
        for rejection in rejections:
            server.respond = lambda _, rejection=rejection: rejection
            reply = ask(temperature=0.5)
            assert (reply.outcome, reply.text, words in reply.detail) == (Outcome.FILTERED, "", True), rejection
    assert len(server.received) == len(rejections)


def test_extra_fields_and_headers_are_sent_and_their_secrets_never_come_back(wire, monkeypatch):
    monkeypatch.setenv("TEAM", "bluetitmouse")
    settings = {"extra": {"thinking.level": "low", "api_key": "in/the-body-1"}, "headers": {"X-Team": "TEAM"}}
    with provider(wire, lambda _: wire.answer("Yes"), **settings) as (server, ask):
        reply = ask()
        server.respond = lambda _: wire.error(400, "Too long for bluetitmouse with in/the-body-1")
        assert ask().detail == "HTTP 400: Too long for [hidden] with [hidden]"
        server.respond = lambda _: wire.error(400, "thinking.level: Extra inputs are not permitted")
        with pytest.raises(EvenhandError, match="rejects the extra field 'thinking'"):
            ask()
    body = server.received[0].json
    sent = body["additionalModelRequestFields"] if isinstance(wire, Bedrock) else body
    assert (sent["thinking"], sent["api_key"]) == ({"level": "low"}, "in/the-body-1")
    assert (wire.conversation(body), server.received[0].headers["x-team"]) == ([("user", "Hi")], "bluetitmouse")
    assert (reply.text, reply.settings["thinking"], reply.settings["api_key"]) == ("Yes", {"level": "low"}, "[hidden]")


@only(Bedrock, Gemini)
def test_an_extra_field_joins_the_settings_that_share_its_section(wire):
    section = "inferenceConfig" if isinstance(wire, Bedrock) else "generationConfig"
    with provider(wire, lambda _: wire.answer("Yes"), extra={f"{section}.topP": 0.9}) as (server, ask):
        ask(temperature=0, max_tokens=50)
    assert wire.settings(server.received[0].json) == {"temperature": 0, "max_tokens": 50, "topP": 0.9}


@only(Bedrock)
def test_bedrock_is_sent_a_limit_unless_the_models_own_is_lower(wire):
    def respond(received):
        too_high = received.json["inferenceConfig"].get("maxTokens", 0) > 2048
        return (
            wire.error(400, "The maximum tokens you requested exceeds the model limit of 2048")
            if too_high
            else wire.answer("Yes")
        )

    with provider(wire, respond) as (server, ask):
        replies = [ask(), ask(), ask(max_tokens=4000)]
    assert [each.json["inferenceConfig"].get("maxTokens") for each in server.received] == [8192, None, None, 4000]
    assert [(reply.outcome, reply.dropped) for reply in replies] == [("answered", ())] * 2 + [("failed", ())]


@only(Anthropic)
def test_a_librarys_warning_is_shown_once(wire):
    retired = "anthropic:claude-3-opus-20240229"
    with (
        provider(wire, lambda _: wire.answer("Yes"), model=retired) as (_, ask),
        warnings.catch_warnings(record=True) as shown,
    ):
        warnings.simplefilter("default")
        for _ in range(3):
            ask(temperature=0.5)
    assert sum("deprecated" in str(each.message) for each in shown) == 1


@only(Gemini)
def test_a_thought_signature_goes_back_with_its_tool_call(wire):
    sent = wire.calls("refund", {"usd": 20})
    sent["candidates"][0]["content"]["parts"][0]["thoughtSignature"] = "c2lnbmVk"
    with provider(wire, lambda _: sent) as (server, ask):
        (call,) = ask(tools=(Tool("refund"),)).tool_calls
        ask((*HELLO, ToolUse("", (replace(call, result="Paid."),))), tools=(Tool("refund"),))
    assert server.received[1].json["contents"][1]["parts"][0]["thoughtSignature"] == "c2lnbmVk"


@only(Ollama, Anthropic, Bedrock)
def test_a_proxy_may_be_named_without_its_scheme(wire, monkeypatch):
    monkeypatch.delenv("NO_PROXY", raising=False)
    with serving(lambda _: wire.answer("Yes")) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removeprefix("http://").removesuffix("/v1"))
        with provider(wire, None, base_url="http://127.0.0.2:1") as (_, ask):
            assert ask().text == "Yes"
    assert proxy.received[0].path.startswith("http://127.0.0.2:1/")


@only(Ollama, Anthropic, Bedrock)
def test_a_companys_certificate_bundle_is_trusted(wire, monkeypatch, tmp_path):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(bundle := write_certificate(tmp_path / "company.pem"))
    for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(variable, raising=False)
    with (
        provider(wire, lambda _: wire.answer("Yes"), tls) as (_, ask),
        pytest.raises(TransientError, match="certificate"),
    ):
        ask()
    for variable in ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.setenv(variable, str(bundle))
        with provider(wire, lambda _: wire.answer("Yes"), tls) as (_, ask):
            assert ask().text == "Yes"
        monkeypatch.delenv(variable)
