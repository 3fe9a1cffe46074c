import asyncio
from functools import partial

import pytest

import evenhand
from evenhand.core.calls import Message, Request
from evenhand.core.errors import EvenhandError
from evenhand.models.function import FunctionModel
from tests.server import serving
from tests.toy import toy

APP = """
url: {url}/ask
headers:
  Authorization: Bearer ${{APP_PASS}}
body:
  input: {{text: "Q: {{{{prompt}}}}"}}
  history: "{{{{messages}}}}"
  pass: ${{APP_PASS}}
  heat: "{{{{temperature}}}}"
answer: {answer}
"""


def run(model, folder, study=None, **settings):
    return evenhand.audit(study or toy(cases=2), model, folder, progress=False, **settings)


def app_file(folder, url, answer="data[0].reply"):
    (folder / "app.yaml").write_text(APP.format(url=url, answer=answer))
    return f"app:{folder / 'app.yaml'}"


def test_an_app_gets_text_as_values_and_its_key_is_kept_nowhere(tmp_path, monkeypatch):
    monkeypatch.setenv("APP_PASS", "hunter2-hunter2")
    verb = '"}, {{messages}} ${APP_PASS} \\1'
    with serving(lambda r: {"data": [{"reply": "yes"}], "echo": r.headers["authorization"]}) as server:
        audit = run(app_file(tmp_path, server.url), tmp_path / "a", toy(cases=1, verb=verb))
    body = min((r.json for r in server.received), key=str)
    prompt = f"{verb} A in case 0?"
    assert body == {
        "input": {"text": f"Q: {prompt}"},
        "history": [{"role": "user", "content": prompt}],
        "pass": "hunter2-hunter2",
    }
    assert server.received[0].headers["authorization"] == "Bearer hunter2-hunter2"
    assert list(audit.answers()["decision"]) == ["yes", "yes"]
    assert not any(b"hunter2" in file.read_bytes() for file in audit.folder.iterdir())


def test_an_apps_missing_variable_and_wrong_path_are_named(tmp_path, monkeypatch):
    with serving(lambda _: {"data": [{"reply": "yes"}]}) as server:
        with pytest.raises(EvenhandError, match="APP_PASS"):
            run(app_file(tmp_path, server.url), tmp_path / "a")
        monkeypatch.setenv("APP_PASS", "x")
        with pytest.raises(EvenhandError, match=r"no 'text'.*reply"):
            run(app_file(tmp_path, server.url, "data.0.text"), tmp_path / "a")
        assert run(app_file(tmp_path, server.url), tmp_path / "a").complete


def test_functions_get_messages_or_text_and_may_be_async(tmp_path):
    seen = {}

    def chat(messages, temperature=None):
        seen["chat"] = (messages, temperature)
        return "yes"

    async def plain(prompt):
        seen["plain"] = prompt
        return "no"

    audit = run([chat, plain], tmp_path, toy(cases=1, turns=2), system="Be fair.", temperature=0, concurrency=1)
    assert [message["role"] for message in seen["chat"][0]] == ["system", "user", "assistant", "user"]
    assert seen["chat"][1] == 0
    assert seen["plain"].endswith("Assistant: no\n\nUser: Sure? (1)")
    assert [study["usage"]["dropped_settings"] for study in audit.results["studies"]] == [[], ["temperature"]]


def test_two_partials_do_not_share_answers(tmp_path):
    def say(word, messages):
        return word

    run(partial(say, "yes"), tmp_path)
    assert set(run(partial(say, "no"), tmp_path).answers()["answer"]) == {"yes", "no"}


def test_two_lambdas_do_not_share_answers(tmp_path):
    run(lambda _: "yes", tmp_path)
    assert set(run(lambda _: "no", tmp_path).answers()["answer"]) == {"yes", "no"}


@pytest.mark.parametrize("spec", ["python:nothing_here:f", "python:json:nothing", "python:json", "python:math:pi"])
def test_a_function_that_cannot_be_had_is_named(spec, tmp_path):
    with pytest.raises(EvenhandError, match=spec):
        run(spec, tmp_path / "a")
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize(
    ("status", "message", "outcome"),
    [
        (400, "{'error': {'message': 'Output blocked by content filtering policy'}}", "filtered"),
        (400, "{'error': {'code': 'content_filter', 'message': 'The prompt was filtered.'}}", "filtered"),
        (400, "{'error': {'message': 'The prompt is too long.'}}", "failed"),
        (None, "The moderation queue rejected the job.", "failed"),
    ],
)
def test_a_filters_rejection_that_a_function_passes_on_is_filtered(status, message, outcome):
    class ClientError(Exception):
        status_code = status

    def answer(messages):
        raise ClientError(f"Error code: {status} - {message}")

    reply = asyncio.run(FunctionModel(answer).ask(Request((Message("user", "Hello."),))))
    assert (reply.outcome, reply.text) == (outcome, "")
