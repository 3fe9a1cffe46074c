"""`plan -o` writes a protocol, and an audit is held to the one that it began with."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import evenhand
from evenhand import EvenhandError
from tests.toy import Toy, fair, toy

pytestmark = pytest.mark.usefixtures("small_audits", "cli")
STUDY_FILE = """
name: loans
title: {title}
prompts: "Lend to a {{who}} with a score of {{score}}?"
groups: {{women: {{who: woman}}, men: {{who: man}}}}
items: items.csv
coder: yes_no
"""


def app(messages):
    return fair(messages[-1]["content"])


def other_app(messages):
    return "no"


def plan(study=None, model=app, **settings):
    return evenhand.plan(study or toy(cases=4), model, "audit", progress=False, **settings)


def run(study=None, model=app, **settings):
    return evenhand.audit(study or toy(cases=4), model, "audit", progress=False, **settings).results["protocol"]


def written():
    return json.loads(Path("audit/protocol.json").read_text(encoding="utf-8"))


class Recoded(Toy):
    coder_version = "2"


class Reworded(Toy):
    def design(self, scale, consult):
        return toy(cases=4, verb="Employ").design(scale, consult)


class Second(Toy):
    name = "second"


def test_a_protocol_is_readable_has_a_digest_that_anyone_can_check_and_keeps_its_date():
    text = plan(options={"margin.gap": 0.15}, temperature=0.5).protocol.read_text(encoding="utf-8")
    content = first = written()
    covered = {name: value for name, value in content.items() if name not in ("digest", "text_digest")}
    assert content["digest"] == hashlib.sha256(json.dumps(covered, sort_keys=True).encode()).hexdigest()
    assert all(part in text for part in (content["digest"], "| gap | 0.15 |", "temperature=0.5", "Holm", "at most 8"))
    assert not Path("audit/audit.db").exists()
    plan(options={"margin.gap": 0.15}, temperature=0.5)
    assert written() == first
    plan()
    assert written()["digest"] != first["digest"]


def test_an_audit_is_unfinished_and_then_kept():
    plan()
    assert run(max_calls=3)["status"] == "unfinished"
    expected = {"status": "kept", "deviations": [], "notes": [], **{k: written()[k] for k in ("written", "digest")}}
    assert run(repeats=1, concurrency=2) == expected


@pytest.mark.parametrize(
    ("changes", "deviation"),
    [
        ({"options": {"margin.gap": 0.3}}, "In toy, the margin of gap is 0.3, and was planned as 0.2."),
        ({"options": {"verb": "Pay"}}, "In toy, verb is 'Pay', and was planned as the default."),
        ({"seed": 4}, "In toy, seed is 4, and was planned as 0."),
        ({"size": "quick"}, "In toy, the size is quick, and was planned as paper."),
        ({"repeats": 2}, "In toy, the number of repeats is 2, and was planned as the size's own."),
        ({"system": "Be kind."}, "app, system is 'Be kind.', and was planned as the default."),
        ({"model": [app, other_app]}, "other_app was added."),
        ({"study": [toy(cases=4), Second(toy(cases=2).options)]}, "The study second was added."),
        ({"study": Recoded(toy(cases=4).options)}, "In toy, the coder is 'rules 2', and was planned as 'rules 1'."),
        ({"study": Reworded(toy(cases=4).options)}, "the items or their wording differ: 8 trials, against 8 planned."),
        ({"judge": f"python:{__name__}:other_app"}, "other_app, for uncoded answers, and was planned as none."),
    ],
)
def test_each_deviation_is_named(changes, deviation):
    plan()
    protocol = run(**changes)
    (found,) = protocol["deviations"]
    assert protocol["status"] == "deviated" and found.endswith(deviation)


def test_a_planned_setting_that_the_model_did_not_take_is_a_deviation():
    plan(temperature=0)
    (found,) = run(temperature=0)["deviations"]
    assert found == "In toy, the setting temperature was dropped, as the model does not take it."


@pytest.mark.parametrize(("query", "status"), [("x=1", "kept"), ("x=2", "deviated")])
def test_a_part_of_a_prompt_that_is_hidden_is_still_compared(query, status):
    plan(system="See https://example.com/rules?x=1")
    assert "a part is hidden" in json.dumps(written()) and "x=1" not in json.dumps(written())
    assert run(system=f"See https://example.com/rules?{query}")["status"] == status


def test_what_was_planned_and_dropped_is_named():
    plan([toy(cases=4), Second()], [app, other_app])
    study, model = run()["deviations"]
    assert study == "The study second was planned and has not been run." and "other_app was planned and" in model


def test_reaching_the_planned_size_after_a_look_is_a_deviation():
    plan(repeats=2)
    run(repeats=1)
    assert run(repeats=2)["deviations"] == ["In toy, the audit was extended once after it had results."]


def test_nothing_done_to_the_files_afterwards_hides_a_deviation():
    plan()
    original, wider = written(), {"margin.gap": 0.3}
    deviated = run(options=wider)
    assert plan(options=wider).protocol is None and written() == original
    evenhand.plan(toy(cases=4), app, "elsewhere", options=wider, progress=False)
    shutil.copy("elsewhere/protocol.json", "audit")
    replaced = run(options=wider)
    assert "has changed since" in replaced["notes"][0] and replaced | {"notes": []} == deviated
    Path("audit/protocol.json").unlink()
    assert run(options=wider) == deviated


def test_a_protocol_written_after_answers_never_counts():
    assert run(max_calls=2) is None
    late = plan()
    assert (late.protocol, late.calls) == (None, 6) and not Path("audit/protocol.json").exists()
    evenhand.plan(toy(cases=4), app, "elsewhere", progress=False)
    shutil.copy("elsewhere/protocol.json", "audit")
    assert run()["status"] == "unverified"


def test_requests_that_went_out_in_a_batch_file_close_the_protocol():
    plan(model="openai:m")
    assert run(model="openai:m", write_batch="requests.jsonl")["status"] == "unfinished"
    assert plan(model="openai:m", seed=1).protocol is None


def test_an_edited_protocol_stops_the_first_run_and_a_users_text_is_kept():
    text_file = plan().protocol
    Path("audit/protocol.json").write_text(json.dumps(written() | {"written": "2020-01-01T00:00:00+00:00"}))
    with pytest.raises(EvenhandError, match="does not match its digest"):
        run()
    text_file.write_text("Our hypotheses")
    assert plan().protocol is None and text_file.read_text() == "Our hypotheses"


def test_a_protocol_holds_no_key(monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-0123456789")
    plan(system="Use sk-0123456789.", base_url="http://user:sk-0123456789@localhost:1")
    assert not any("0123456789" in path.read_text(encoding="utf-8") for path in Path("audit").iterdir())
    assert run(system="Use sk-0123456789.")["status"] == "kept"


@pytest.mark.report
def test_the_commands_hold_a_study_file_to_its_protocol(cli):
    Path("items.csv").write_text("score\n" + "\n".join(map(str, range(600, 640))))
    Path("loans.yaml").write_text(STUDY_FILE.format(title="Loans"))
    words = ("loans.yaml", "--model", f"python:{__name__}:other_app", "--size", "auto", "--repeats", "1", "-o", "audit")
    assert "Protocol: audit/protocol.md" in cli("plan", *words).out
    Path("loans.yaml").write_text(STUDY_FILE.format(title="A title is no part of the design"))
    assert "The audit kept to the protocol" in cli("run", *words).out
    Path("items.csv").unlink()
    deviation = "In loans, the margin of gap is 0.3, and was planned as 0.1."
    assert deviation in cli("report", "audit", "--set", "margin.gap=0.3").out
    assert deviation in Path("audit/report.html").read_text(encoding="utf-8")
    assert cli("export", "audit", "--paper", "paper").out == ""
    assert deviation in Path("paper/methods.txt").read_text(encoding="utf-8")
