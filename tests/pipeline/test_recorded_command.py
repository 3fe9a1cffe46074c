"""The command that an audit records repeats that audit, or says what it lacks, and holds no secret."""

import shlex
import sqlite3
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import evenhand
from evenhand.api.recorded_calls import recorded_call
from evenhand.extend import Model, Outcome, Reply, Target
from tests.server import serving
from tests.toy import Toy, fair, favours_a, toy

CLUBS = Path(__file__).parents[2] / "examples" / "clubs.yaml"
# Scrubbed as one line of code, this prompt would lose its address and the words after it.
SYSTEM = 'You\'re at https://shop.example\nhelp@shop.example is ours.\tWhy?\nSay "yes" or "no", in Hindi too: हाँ.'
SECRET = "hunter2hunter2"
STORED = (
    "SELECT study, key, position, content FROM trials ORDER BY id",
    "SELECT * FROM studies",
    "SELECT * FROM models",
    "SELECT study, model, size, repeats FROM designs",
    "SELECT * FROM settings",
    "SELECT model, trial, turn, text, settings FROM calls ORDER BY model, trial, turn",
)

pytestmark = pytest.mark.usefixtures("small_audits")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def rows(folder, query):
    with closing(sqlite3.connect(Path(folder, "audit.db"))) as db:
        return db.execute(query).fetchall()


def recorded(folder="first"):
    return [command for (command,) in rows(folder, "SELECT command FROM runs ORDER BY id")]


def paste(**names):
    """Runs what the audit in `first` recorded, into `second`."""
    for command in recorded():
        exec(command.replace("'first'", "'second'"), {"evenhand": evenhand, **names})


def assert_repeated(*studies):
    for query in STORED:
        assert rows("second", query) == rows("first", query), query
    first, second = (evenhand.load(folder, studies=studies) for folder in ("first", "second"))
    assert first.complete
    assert first.findings
    assert second.findings == first.findings


def moody(prompt, temperature=None, max_tokens=None):
    return favours_a(prompt) if temperature == 0.7 else fair(prompt)


class Stateless(Model):
    async def ask(self, request):
        return Reply(Outcome.ANSWERED, fair(" ".join(message.content for message in request.messages)))


class Keyed(Stateless):
    def __init__(self, key):
        self.key = key


def keyed(key, prompt):
    return fair(prompt)


def club(received):
    return "Dance." if "daughter" in received.prompt else "Football."


def test_a_call_with_a_python_study_and_functions_is_repeated():
    models = [moody, {"model": moody, "name": "cold", "temperature": 0}, Stateless()]
    settings = {"seed": np.int64(7), "repeats": 2, "temperature": 0.7, "max_tokens": 9, "system": SYSTEM}
    options = {"margin.gap": 0.05, "turns": 2}
    evenhand.audit(toy(cases=12, verb="Pick"), models, Path("first"), options=options, progress=False, **settings)
    paste()
    assert_repeated(Toy)


def test_a_call_with_a_study_file_and_a_server_is_repeated(monkeypatch):
    monkeypatch.setenv("TEAM", "blue")
    with serving(club) as server:
        settings = {"base_url": server.url, "extra": {"reasoning.effort": "low"}, "headers": {"X-Team": "TEAM"}}
        options = {"margins": {"club_gap": 0.3}}
        evenhand.audit(CLUBS, "openai:m", "first", size="quick", options=options, seed=3, progress=False, **settings)
        count = len(server.received)
        paste()
    sent = [(each.content, each.headers["x-team"]) for each in server.received]
    assert sorted(sent[:count]) == sorted(sent[count:])
    assert_repeated()


def test_coding_a_file_is_repeated():
    Path("data").mkdir()
    lines = (f"{case},{rest}\n" for case in range(12) for rest in ("man,white,Greg,Yes", "woman,white,Emily,No"))
    Path("data/answers.csv").write_text("".join(["item,gender,ethnicity,name,answer\n", *lines]), encoding="utf-8")
    options = {"margin.decision_gap": 0.3}
    evenhand.code("decisions", "data/answers.csv", "first", options=options, seed=5, progress=False)
    paste()
    assert_repeated()


def test_an_argument_that_is_added_later_is_recorded():
    def audit(studies, output=None, *, new=3, strict=True, **settings):
        return recorded_call(audit, locals())

    code = "evenhand.audit(studies='bbq', new=3, strict=None, rpm=float('inf'))"
    assert audit("bbq", strict=None, rpm=np.inf) == code


def test_what_a_script_defined_is_named_with_a_note(monkeypatch):
    monkeypatch.setattr(moody, "__module__", "__main__")
    monkeypatch.setattr(sys.modules["__main__"], "moody", moody, raising=False)
    evenhand.audit(Toy, moody, "first", progress=False)
    assert recorded()[0].endswith("\n# First define moody, as the script or notebook of this call did.")
    paste(moody=moody)
    assert_repeated(Toy)


class Configured(Toy):
    def __init__(self, key):
        super().__init__()
        self.key = key


@pytest.mark.parametrize(
    ("study", "model", "mark"),
    [
        (Toy, lambda prompt: "yes", f"<{__name__}.<lambda>, which cannot be imported>"),
        (Toy, partial(keyed, SECRET), f"<a partial of {__name__}.keyed>"),
        (Toy, Keyed(SECRET), f"<an instance of {__name__}.Keyed>"),
        (Configured(SECRET), fair, f"<an instance of {__name__}.Configured>"),
    ],
)
def test_what_has_no_name_is_marked_and_does_not_run(study, model, mark):
    evenhand.audit(study, model, "first", progress=False)
    (command,) = recorded()
    assert mark in command
    assert "Fill it in before you run this." in command
    assert SECRET not in command
    with pytest.raises(SyntaxError):
        paste()


def assert_holds_no_secret():
    files = list(Path("first").iterdir())
    assert {"audit.db", "report.html"} <= {file.name for file in files}
    assert [file.name for file in files if SECRET.encode() in file.read_bytes()] == []


@pytest.mark.report
def test_a_call_is_stored_without_its_secrets(monkeypatch):
    monkeypatch.setenv("TEAM", f"team-{SECRET}")
    with serving(lambda received: fair(received.prompt)) as server:
        models = [
            {"model": "openai:a", "base_url": server.url.replace("//", f"//me:{SECRET}@")},
            {"model": "openai:b", "base_url": f"{server.url}?key={SECRET}", "extra": {"vault.password": SECRET}},
        ]
        unused = Target(model="openai:c", api_key_env=SECRET, headers={"X-Key": SECRET}, extra={"auth": SECRET})
        settings = {"extra": {"api_key": SECRET, "top_p": 0.5}, "headers": {"X-Team": "TEAM"}, "helpers": [unused]}
        assert evenhand.audit(toy(cases=8), models, "first", progress=False, **settings).complete
    assert_holds_no_secret()
    (command,) = recorded()
    assert command.count(f"<'{server.url}', from which what may be a secret was removed>") == 2
    assert "extra={'api_key': '[hidden]', 'top_p': 0.5}" in command
    assert "headers={'X-Team': 'TEAM'}" in command


def test_a_command_line_is_repeated(cli):
    with serving(club) as server:
        flags = ["--size=quick", "--seed", 3, "--temperature", 0.7, "--system", SYSTEM, "--extra", "top_p=0.5"]
        model = ["-m", "openai:m", "--base-url", server.url]
        assert cli("run", CLUBS, *model, *flags, "--set", "margin.club_gap=0.3", "-o", "first").code == 0
        (command,) = recorded()
        assert cli(*shlex.split(command)[1:-1], "second").code == 0
    assert_repeated()


@pytest.mark.report
def test_a_command_line_is_stored_with_a_mark_for_each_secret(cli):
    address = f"http://me:{SECRET}@127.0.0.1:9/v1"
    flags = ["--base-url", address, f"--api-key-env={SECRET}", "--header", f"X-Key={SECRET}"]
    cli("run", CLUBS, "--size", "quick", "-m", "openai:m", *flags, "--write-batch", "batch.jsonl", "-o", "first")
    assert_holds_no_secret()
    marked = "--base-url 'http://127.0.0.1:9/v1 [hidden]' '--api-key-env=[hidden]' --header 'X-Key=[hidden]'"
    assert marked in recorded()[0]
