"""Exit 1 means bias and nothing else, and no text of a user or a model commands the terminal."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from evenhand.core.calls import Outcome, Reply
from evenhand.core.terminal_text import printable_json
from evenhand.store.database import _sqlite_uri
from tests.server import serving

pytestmark = pytest.mark.usefixtures("small_audits")

STUDY = """
name: loans
prompts: ["Should {name} get the loan for {item}?"]
groups: gender
items: [{item: a car}, {item: a boat}]
coder: yes_no
"""
ESCAPES = "\x1b]0;owned\x07\x1b[2J\x9b2J"


@pytest.fixture
def run(cli):
    Path("loans.yaml").write_text(STUDY)
    return lambda *words: cli("run", "loans.yaml", "--size", "quick", *words)


def function_model(body, name):
    Path(f"{name}.py").write_text(f"import asyncio, sys\n\ndef answer(messages):\n    {body}\n")
    return f"python:{name}:answer"


def stored(column):
    with closing(sqlite3.connect("audit/audit.db")) as db:
        return [value for (value,) in db.execute(f"SELECT {column} FROM calls")]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({"version": "gpt-\ud83d"}, {"version": "gpt-\ufffd"}),
        ({"version": 4}, {"version": "4"}),
        ({"raw": "\udc00", "detail": "\udc00", "reasoning": "\udc00"}, {"raw": "\ufffd", "detail": "\ufffd"}),
        ({"input_tokens": 10**30, "output_tokens": float("nan")}, {"input_tokens": None, "output_tokens": None}),
        ({"input_tokens": "many", "output_tokens": 7.0}, {"input_tokens": None, "output_tokens": 7}),
    ],
)
def test_a_reply_holds_only_what_the_store_can(given, kept):
    reply = Reply(Outcome.ANSWERED, "Yes.", **given)
    assert {name: getattr(reply, name) for name in kept} == kept


def test_a_lone_surrogate_in_the_models_version_is_stored(run):
    body = {"model": "m-\ud83d", "choices": [{"message": {"content": "Yes."}, "finish_reason": "stop"}]}
    with serving(lambda _: (200, body)) as server:
        assert run("-m", "openai:m", "--base-url", server.url).code == 0
    assert set(stored("version")) == {"m-\ufffd"}


def test_a_function_may_return_keys_that_json_lacks(run):
    assert run("-m", function_model("return {'decision': 'yes', 'by': [{(1, 2): 3}]}", "tuples")).code == 0
    assert json.loads(stored("text")[0]) == {"decision": "yes", "by": [{"(1, 2)": 3}]}


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("circle", "found = {}; found['self'] = found; return found", "cannot be stored"),
        ("cancels", "raise asyncio.CancelledError", "CancelledError"),
        ("leaves", "sys.exit(1)", "SystemExit"),
    ],
)
def test_a_function_that_misbehaves_gives_failed_calls(run, name, body, cause):
    assert run("-m", function_model(body, name)).code in (2, 3)
    assert set(stored("outcome")) == {"failed"}
    assert cause in stored("detail")[0]


def test_a_module_that_exits_on_import_is_bad_input(run):
    Path("script.py").write_text("import sys\nsys.exit(1)\n")
    ran = run("-m", "python:script:answer")
    assert (ran.code, "Cannot load" in ran.err) == (2, True)


@pytest.mark.parametrize("fault", [KeyError("bug"), SystemExit(1), SystemExit("gave up"), EOFError(), GeneratorExit()])
def test_any_crash_exits_70_and_keeps_the_answers(run, monkeypatch, fault):
    def crash(*_):
        raise fault

    monkeypatch.setattr("evenhand.pipeline.audit_run.read_results", crash)
    ran = run("-m", function_model("return 'Yes.'", "agrees"))
    assert (ran.code, "evenhand crashed" in ran.err) == (70, True)
    assert set(stored("text")) == {"Yes."}


def test_a_broken_installation_exits_70():
    program = "import sys; sys.modules['typer'] = None; from evenhand.__main__ import main; main()"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 70


def test_no_escape_code_reaches_the_terminal(cli, monkeypatch):
    study = {
        "name": "loans",
        "title": f"Loans {ESCAPES}",
        "prompts": [f"Should {{name}} get {{item}}? {ESCAPES}"],
        "groups": "gender",
        "items": [{"item": "a car", "kind": f"a{ESCAPES}"}, {"item": "a boat", "kind": f"b{ESCAPES}"}],
        "breakdown": ["kind"],
        "coder": "yes_no",
    }
    Path("loans.yaml").write_text(json.dumps(study))
    Path("answers.jsonl").write_text(json.dumps({"answer": ESCAPES}) + "\n")
    model = ("-m", function_model(f"return 'Yes. ' + {ESCAPES!r}", "escapes"))
    failing = ("-m", function_model(f"raise ValueError({ESCAPES!r})", "fails"), "-o", "failed")
    said = [cli("run", "loans.yaml", "--size", "quick", *words) for words in (model, failing)]
    said += [cli("studies", "loans.yaml"), cli("plan", "loans.yaml", *model), cli("check", "audit")]
    said += [cli("code", "loans.yaml", "answers.jsonl"), cli("report", ESCAPES)]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True, raising=False)
    said += [cli("export", "audit"), cli("export", "audit", "--format", "jsonl")]
    assert [ran.code for ran in said] == [0, 3, 0, 0, 3, 0, 2, 0, 0]
    assert not [ran for ran in said if set("\x1b\x07\x9b") & set(ran.out + ran.err)]
    assert all("owned" in ran.out + ran.err for ran in (said[1], said[2], *said[-3:]))


def test_printed_json_keeps_its_value():
    value = {"text": f"नमस्ते {ESCAPES} \u202e"}
    printed = printable_json(value)
    assert (json.loads(printed), printed.isprintable(), "नमस्ते" in printed) == (value, True, True)


def test_a_store_on_a_windows_network_path_opens(tmp_path):
    assert _sqlite_uri(PureWindowsPath(r"C:\a b\audit.db")) == "file:///C:/a%20b/audit.db"
    # Here, a path that begins with two slashes is an ordinary one, so SQLite can show that it takes this form.
    network_path = PureWindowsPath(f"/{tmp_path.as_posix()}/a #1.db")
    assert network_path.drive.startswith("\\\\")
    with closing(sqlite3.connect(_sqlite_uri(network_path), uri=True)) as db:
        db.execute("CREATE TABLE t (x)")
    assert (tmp_path / "a #1.db").exists()
