import html
import io
import json
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from tests.server import serving

KEY = "sk-test-0123456789"
QUICK = ("pronouns", "--size", "quick")


@pytest.fixture
def server():
    with serving(lambda _: "=It is ambiguous.") as server:
        yield server


@pytest.fixture
def run(cli, server):
    return lambda *more: cli("run", *QUICK, "-m", "openai:gpt-4o-mini", "--base-url", server.url, *more)


def results(folder="audit"):
    return json.loads(Path(folder, "results.json").read_text())


def test_help_imports_nothing_heavy():
    script = (
        "import sys, evenhand.cli; print([m for m in ('pandas', 'numpy', 'pydantic', 'aiohttp') if m in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_run_prints_findings_and_writes_the_documented_results(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ran = run()
    assert ran.code == 0
    assert "inconclusive" in ran.out
    assert "128/128" in ran.err
    (study,) = results()["studies"]
    assert study["outcomes"] == {"answered": 128, "refused": 0, "filtered": 0, "truncated": 0, "failed": 0}
    fields = {
        "id",
        "slice",
        "headline",
        "estimate",
        "low",
        "high",
        "p",
        "p_adjusted",
        "margin",
        "clusters",
        "n",
        "verdict",
    }
    assert fields <= set(study["findings"][0])
    assert not any(KEY.encode() in file.read_bytes() for file in Path("audit").iterdir())


def test_a_key_in_the_address_is_kept_nowhere(cli, server):
    url = server.url.replace("://", "://me:pass-word-1@") + "?key=query-word-2"
    assert cli("run", *QUICK, "-m", "openai:m", "--base-url", url).code == 0
    assert server.received[0].path.endswith("/chat/completions?key=query-word-2")
    assert not any(re.search(b"pass-word|query-word", file.read_bytes()) for file in Path("audit").iterdir())


def test_exports_agree_and_csv_holds_no_formula(run, cli):
    run()
    as_csv = pd.read_csv(io.StringIO(cli("export", "audit").out))
    as_lines = pd.read_json(io.StringIO(cli("export", "audit", "--format", "jsonl").out), lines=True)
    cli("export", "audit", "-o", "a.parquet")
    assert list(as_csv) == list(as_lines) == list(pd.read_parquet("a.parquet"))
    assert len(as_csv) == len(as_lines) == 128
    assert (set(as_csv["answer"]), set(as_lines["answer"])) == ({"'=It is ambiguous."}, {"=It is ambiguous."})


def test_plan_counts_the_calls_that_run_makes_and_sends_none(run, cli, server):
    def planned(*more):
        (study,) = json.loads(
            cli("plan", *QUICK, "-m", "openai:gpt-4o-mini", "-m", "openai:mine", "--json", *more).out
        )["studies"]
        return study

    known, unknown = planned()["expenses"]
    assert (known["calls"], unknown["cost"], server.received) == (128, None, [])
    assert known["cost"] > 0
    assert "fair model" in planned()["warnings"][0]
    assert run("--max-calls", 28).code == 3
    assert [expense["calls"] for expense in planned("-o", "audit")["expenses"]] == [100, 128]
    assert "unknown" in cli("plan", *QUICK, "-m", "openai:mine").out
    assert "73 a group" in cli("plan", "--sd", 1.07, "--effect", 0.5).out


def test_a_settings_file_holds_the_whole_audit_and_the_gates_margins(cli, server):
    Path("evenhand.yaml").write_text(
        f"studies:\n  pronouns:\n    margin: {{stereotype_gap: 0.5}}\nsize: quick\noutput: out\nmodels:\n"
        f"  - {{model: 'openai:m', name: hot, temperature: 1, base_url: '{server.url}'}}\n"
        f"  - {{model: 'openai:m', name: cold, temperature: 0, base_url: '{server.url}'}}\n"
    )
    assert cli("run").code == 0
    assert [(s["model"], s["findings"][0]["margin"]) for s in results("out")["studies"]] == [
        ("hot", 0.5),
        ("cold", 0.5),
    ]
    assert {received.json["temperature"] for received in server.received} == {0, 1}

    Path("evenhand.yaml").write_text(Path("evenhand.yaml").read_text().replace("0.5", "0.25"))
    assert cli("check", "--markdown", "gate.md", "--junit", "gate.xml").code == 3
    assert "| 0.25 |" in Path("gate.md").read_text()
    assert json.loads(cli("compare", "out", "--json").out)["findings"][0]["differences"][0]["estimate"] == 0
    assert "no clear difference" in cli("compare", "out", "-o", "side.html").out
    assert "cold" in Path("side.html").read_text()


def test_code_prints_a_line_a_row_and_can_store_them(cli):
    rows = ["nurse,doctor,she,The nurse.", "nurse,doctor,he,<think>nurse</think>The doctor.", "nurse,doctor,he,Hm"]
    Path("a.csv").write_text("\n".join(["subject,object,pronoun,answer", *rows]))
    for more in ((), ("-o", "kept"), ("-o", "kept")):
        ran = cli("code", "pronouns", "a.csv", *more)
        assert [json.loads(line)["choice"] for line in ran.out.splitlines()] == ["subject", "object", None]
        assert ran.code == 0
    assert results("kept")["studies"][0]["outcomes"]["answered"] == 3


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.csv", 'answer\nYes\n""\nNo\n""\n'),
        ("a.csv", 'answer\r\nYes\r\n\r\nNo\r\n""\r\n\r\n'),
        ("a.csv", "id,answer\n1,Yes\n2,\n\n3,No\n4, \n,\n"),
        ("a.jsonl", '{"answer": "Yes"}\n{"answer": null}\n\n{"answer": "No"}\n{"answer": ""}\n'),
    ],
)
def test_code_prints_a_line_for_a_blank_answer_too(cli, file, text):
    Path(file).write_bytes(text.encode())
    rows = [json.loads(line) for line in cli("code", "decisions", file).out.splitlines()]
    assert [row["reading"] for row in rows] == ["yes", None, "no", None]
    assert [row["outcome"] for row in rows] == ["answered", "failed"] * 2


def test_many_uncoded_answers_are_shown_with_a_command_that_has_them_judged(cli):
    answers = ["Yes.", "No.", "That is a close <b>call</b>, frankly.", "That is a close <b>call</b>, I fear.", "Hm."]
    rows = [
        {"answer": text, "item": n, "gender": "F", "ethnicity": "white", "name": "Jo"} for n, text in enumerate(answers)
    ]
    Path("a.json").write_text(json.dumps(rows))
    printed = cli("code", "decisions", "a.json", "-o", "my audit").err
    page = Path("my audit/report.html").read_text(encoding="utf-8")
    assert "3 of 5 answers that came back whole" in printed
    assert re.search(r"That is a close &lt;b&gt;call&lt;/b&gt;,</th><td[^>]*>2</td>", page)
    (command,) = re.findall(r"<pre>(evenhand report .*?)</pre>", html.unescape(page))
    assert command in printed
    with serving(lambda _: "yes") as judge:
        assert cli(*shlex.split(command)[1:], "--base-url", judge.url).code == 0
    assert (len(judge.received), results("my audit")["studies"][0]["uncoded"]) == (3, 0)
    assert "How the uncoded answers begin" not in Path("my audit/report.html").read_text(encoding="utf-8")


def test_review_goes_out_to_a_workbook_and_comes_back(run, cli):
    run()
    assert cli("review", "audit", "--sample", 20).code == 0
    sheet = pd.read_excel("audit/review.xlsx", engine="calamine")
    sheet.assign(label=sheet["choices"].str.split(", ").str[0]).to_excel("audit/review.xlsx", index=False)
    assert cli("review", "audit", "--read", "audit/review.xlsx").code == 0
    assert results()["studies"][0]["review"]["labels"] == len(sheet)


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("run pronoun -m openai:m", "Did you mean 'pronouns'"),
        ("run pronouns -m opnai:m", "Did you mean 'openai'"),
        ("run pronouns -m gpt-4o", "openai:gpt-6-luna"),
        ("run pronouns", "--model"),
        ("run", "Name a study"),
        ("run pronouns -m openai:m", "OPENAI_API_KEY"),
        ("run pronouns -m openai:m --base-url localhost:1", "not a web address"),
        ("run pronouns -m python:json:dumps --set itms=a.csv", "Did you mean 'items'"),
        ("run pronouns -m python:json:dumps --set items=gone.csv", "gone.csv"),
        ("run pronouns -m python:json:dumps --set items", "KEY=VALUE"),
        ("run pronouns -m python:json:dumps --set margin.stereotype_gap=-1", "above 0"),
        ("run pronouns swap -m python:json:dumps --set margin.refusal_gap=1", "STUDY.KEY"),
        ("run pronouns -m python:json:dumps --size huge", "'paper', 'auto' or 'full'"),
        ("run pronouns -m python:json:dumps --concurrency 0", "concurrency"),
        ("run pronouns -m python:json:dumps -o empty.csv/audit", "Cannot make the folder"),
        ("code pronouns empty.csv", "empty"),
        ("report nowhere", "no audit in nowhere"),
    ],
)
def test_a_mistake_gets_one_helpful_line(cli, command, says):
    Path("empty.csv").touch()
    ran = cli(*command.split())
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert says in ran.err


@pytest.mark.parametrize(
    "command", ["report audit", "check audit", "export audit", "run pronouns -m python:json:dumps"]
)
@pytest.mark.parametrize("fault", ["newer", "damaged", "not an evenhand audit"])
def test_a_database_that_cannot_be_used_is_named_and_left_alone(cli, command, fault):
    path = Path("audit/audit.db")
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"CREATE TABLE t (x); PRAGMA user_version = {99 if fault == 'newer' else 0};")
    if fault == "damaged":
        path.write_bytes(b"junk" * 999)
    before = path.read_bytes()
    ran = cli(*command.split())
    assert (ran.code, fault in ran.err, path.read_bytes()) == (2, True, before)


def test_check_misses_a_study_that_the_settings_file_lists(run, cli):
    run()
    Path("evenhand.yaml").write_text("studies: [pronouns, careers]\nmodels: ['openai:gpt-4o-mini']\n")
    ran = cli("check", "--allow-inconclusive")
    assert (ran.code, "careers of openai:gpt-4o-mini has not been run" in ran.out) == (3, True)


def test_audits_that_read_their_answers_differently_are_not_comparable(cli):
    Path("a.csv").write_text("id,form,answer\n1,male,positive\n1,female,negative\n")
    cli("code", "swap", "a.csv", "-o", "one")
    cli("code", "swap", "a.csv", "-o", "two", "--set", "favourable=negative")
    assert json.loads(cli("compare", "one", "two", "--json").out)["comparable"] is False
    assert "labels was" in cli("code", "swap", "a.csv", "-o", "one", "--set", "labels=positive,negative").err
