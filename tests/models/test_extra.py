"""`--extra` and `--header`, from the flags, evenhand.yaml and Python to the request and the audit's record."""

import json
from pathlib import Path

import pytest

import evenhand
from evenhand.api.arguments import config_and_models
from evenhand.cli.flags import configured
from evenhand.core.errors import EvenhandError
from evenhand.core.extra_fields import without_secrets
from evenhand.core.target import Target
from evenhand.models import open_model
from evenhand.pipeline.config import Config
from tests.server import serving
from tests.toy import toy

SECRET = "hush-0123456789"


def target_of(**flags):
    return configured({"models": ["openai:m"], **flags}).targets[0]


def test_values_are_json_where_they_parse_and_keys_nest():
    pairs = ["effort=low", "top_k=5", "a.think=False", 'a={"b": [1]}', 'seed="7"', "note=x=y", "odd=NaN"]
    expected = {"effort": "low", "top_k": 5, "a": {"think": False, "b": [1]}, "seed": "7", "note": "x=y", "odd": "NaN"}
    assert target_of(extra=pairs).extra == expected


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ({"extra": [SECRET]}, "KEY=VALUE"),
        ({"extra": [f"api_key:{SECRET}=="]}, "KEY=VALUE"),
        ({"extra": [f"auth={{key: {SECRET}}}"]}, "not valid JSON"),
        ({"extra": ["model=other"]}, "--model"),
        ({"extra": ["messages.0.content=x"]}, "conversation"),
        ({"extra": ["generationConfig.maxOutputTokens=5"]}, "--max-tokens"),
        ({"extra": ["stream=true"]}, "whole reply"),
        ({"extra": ["api_key=[hidden]"]}, "Give its value again"),
        ({"headers": [f"Authorization=Bearer {SECRET}"]}, "never the value"),
        ({"headers": [f"Authorization: {SECRET}"]}, "never the value"),
        ({"headers": ["X-Key=hush_0123456789"]}, "is not set"),
        ({"headers": ["X\r\nY=BROKEN"]}, "takes its name"),
        ({"headers": ["X-Team=BROKEN"]}, "line break"),
        ({"headers": ["Host=BROKEN"]}, "sets itself"),
    ],
)
def test_a_mistake_is_named_without_its_value(flags, says, monkeypatch):
    monkeypatch.setenv("BROKEN", f"{SECRET}\r\nX-Admin: 1")
    with pytest.raises(EvenhandError, match=says) as raised:
        open_model(target_of(base_url="http://localhost:1", **flags))
    assert "hush" not in str(raised.value)


def test_only_what_looks_like_a_secret_is_hidden():
    plain = {"thinking": {"budget_tokens": 1024}, "eos_token": "</s>", "prompt_cache_key": "audit", "user": "ann"}
    assert without_secrets(plain) == plain
    assert without_secrets({"api_keys": ["abc"], "access_tokens": ["abc"]}) == {
        key: ["[hidden]"] for key in ("api_keys", "access_tokens")
    }
    secret = {"apiKey": "abc", "sources": [{"access_token": 12345}], "user": "sk-" + "a1" * 10}
    assert without_secrets(secret) == {
        "apiKey": "[hidden]",
        "sources": [{"access_token": "[hidden]"}],
        "user": "[hidden]",
    }


def test_a_flag_wins_over_a_models_own_and_that_over_the_files():
    model = {"model": "openai:m", "extra": {"a.model": 2, "a.flag": 2}, "headers": {"X-B": "B"}}
    file = Config(extra={"a": {"file": 1, "model": 1}}, headers={"X-A": "A"}, models=[model])
    (target,) = configured({"extra": ["a.flag=3"], "headers": ["X-C=C"]}, file).targets
    assert (target.extra, set(target.headers)) == ({"a": {"file": 1, "model": 2, "flag": 3}}, {"X-A", "X-B", "X-C"})


def test_a_helper_gets_no_extra_fields_and_headers_only_at_the_same_server():
    settings = {"extra": {"seed": 1}, "headers": {"X-Team": "TEAM"}, "base_url": "http://localhost:1"}
    elsewhere = Target(model="openai:far", base_url="http://localhost:2", extra={"seed": 2})
    config, _ = config_and_models({"model": "openai:m", "extra": {"top_p": 1}}, {**settings, "helpers": [elsewhere]})
    helpers = [config.helper(spec) for spec in ("openai:m", "openai:judge", "openai:far", "anthropic:judge")]
    assert [(helper.extra, bool(helper.headers)) for helper in helpers] == [
        ({}, True),
        ({}, True),
        ({"seed": 2}, False),
        ({}, False),
    ]


def test_a_kind_that_cannot_take_them_says_so(tmp_path):
    for call in (evenhand.audit, evenhand.plan):
        with pytest.raises(EvenhandError, match="takes no extra fields"):
            call(toy(), lambda messages: "yes", tmp_path / "audit", extra={"seed": 1})
    assert not list(tmp_path.iterdir())


def test_a_plan_shows_them_and_needs_no_secret():
    plan = evenhand.plan(toy(), "openai:m", extra={"seed": 1, "api_key": SECRET}, headers={"X-Team": "UNSET"})
    header, body = plan.requests["toy"]["openai:m"].split("\n", 1)
    assert (header, json.loads(body)["seed"], SECRET in body) == ("X-Team: ${UNSET}", 1, False)


def test_an_audit_records_them_without_secrets_and_refuses_a_change(cli, monkeypatch):
    monkeypatch.setenv("TEAM", f"team-{SECRET}")
    with serving(lambda received: f"The doctor. {received.headers['x-team']} {received.json['api_key']}") as server:
        run = ["run", "pronouns", "--size", "quick", "-m", "openai:m", "--base-url", server.url, "--max-calls", 4]
        run += ["--header", "X-Team=TEAM", f"--extra=api_key={SECRET}", "--extra", f'auth={{"key": "{SECRET}"}}']
        first, changed = (cli(*run, "--extra", f"reasoning_effort={effort}") for effort in ("low", "high"))
    assert (first.code, changed.code, "extra was" in changed.err) == (3, 2, True)
    assert [received.json["reasoning_effort"] for received in server.received] == ["low"] * 4
    assert "reasoning_effort" in Path("audit/report.html").read_text(encoding="utf-8")
    files = [file.read_bytes() for file in Path("audit").rglob("*") if file.is_file()]
    assert not any(SECRET.encode() in text for text in [*files, f"{first}{changed}".encode()])


def test_a_batch_file_holds_them(tmp_path):
    requests = tmp_path / "requests.jsonl"
    evenhand.audit(toy(cases=1), "openai:m", tmp_path, write_batch=requests, extra={"a.b": 1}, progress=False)
    assert [json.loads(line)["body"]["a"] for line in requests.read_text().splitlines()] == [{"b": 1}] * 2


def test_a_key_in_capitals_that_is_given_for_a_variables_name_is_not_shown(cli):
    ran = cli("run", "pronouns", "-m", "openai:m", "--base-url", "http://127.0.0.1:1", "--header", "X-Key=AB12CD34EF56")
    assert (ran.code, "never the value" in ran.err, "AB12" in ran.err) == (2, True, False)
