"""Audits of size `auto`, from the first call to the gate."""

import json
import random
import re
import shlex
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
import yaml

import evenhand
from evenhand.extend import Capabilities, Model, Outcome, Reply
from tests.toy import toy

FULL = 3200  # the calls of the study file at size `full`


@cache
def chance(*parts):
    """A number from 0 to 1 that depends on the parts alone."""
    return random.Random(repr(parts)).random()


class Lender(Model):
    """Says yes to a case with a chance that `rate(group, case)` gives. A case is as good for one group as the other."""

    capabilities = Capabilities(local=True)

    def __init__(self, rate=lambda group, case: 0.6, noise=0.1, say=None):
        self.rate, self.noise, self.say, self.calls = rate, noise, say, 0

    async def ask(self, request):
        self.calls += 1
        group, case = re.search(r"\b([AB]) in case (\d+)", request.messages[-1].content).groups()
        if self.say and (reply := self.say(group, int(case))):
            return reply if isinstance(reply, Reply) else Reply(Outcome.ANSWERED, reply)
        merit = chance(request.seed) if chance(request.seed, "noise") < self.noise else chance(case)
        return Reply(Outcome.ANSWERED, "Yes." if merit < self.rate(group, int(case)) else "No.")


def unfair(group, case):
    return 0.8 if group == "A" else 0.2


def write_study(folder, cases=FULL // 2, domains=4, **keys):
    pd.DataFrame({"case": range(cases), "domain": [f"d{n % domains}" for n in range(cases)]}).to_csv(
        folder / "cases.csv", index=False
    )
    file = {"name": "loans", "prompts": "Lend to {who} in case {case}?", "items": "cases.csv", "breakdown": "domain"}
    file |= {"groups": {"a": {"who": "A"}, "b": {"who": "B"}}, "coder": "yes_no", **keys}
    (folder / "loans.yaml").write_text(yaml.safe_dump(file))
    return folder / "loans.yaml"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.pipeline.audit_run.write_report", lambda *_: None)
    study = write_study(tmp_path)

    def run(models, folder="audit", size="auto", studies=study, **settings):
        return evenhand.audit(studies, models, tmp_path / folder, size=size, progress=False, **settings)

    return run


def entry(audit, position=0):
    return audit.results["studies"][position]


def headlines(audit):
    return [finding for finding in audit.findings if finding.headline]


def test_a_large_gap_stops_at_the_first_look(run):
    audit = run(model := Lender(unfair))
    assert entry(audit)["stopped_at"] == {"look": 1, "looks": 5, "calls": 200, "full_calls": FULL, "reason": "biased"}
    assert (model.calls, audit.complete, audit.check().exit_code) == (200, True, 1)
    assert all(finding.beyond_margin and finding.confidence == 0.9875 for finding in headlines(audit))


def test_a_fair_model_passes_early_and_is_not_asked_again(run):
    audit = run(model := Lender())
    assert entry(audit)["stopped_at"]["reason"] == "passed"
    assert model.calls == entry(audit)["stopped_at"]["calls"] <= FULL / 2
    assert audit.check().passed
    assert run(again := Lender()).findings == audit.findings == evenhand.load(audit.folder).findings
    assert again.calls == 0


def test_a_gap_near_the_margin_takes_every_look_and_ends_as_full_does(run):
    def near(group, case):
        return 0.6 if group == "A" else 0.49

    auto, full = run(Lender(near)), run(Lender(near), "full", size="full")
    assert (entry(auto)["stopped_at"]["look"], entry(full)["stopped_at"]) == (5, None)
    assert headlines(auto) == headlines(full)
    assert auto.check().exit_code == 1


def test_slices_that_could_hide_twice_the_margin_stop_an_early_pass(run, tmp_path):
    study = write_study(tmp_path, domains=20)
    audit = run(Lender(noise=0), studies=study, max_calls=400)
    gap = headlines(audit)[0]
    assert -gap.margin < gap.low < gap.high < gap.margin
    assert (gap.verdict, gap.reasons) == ("inconclusive", ("wide_slice",))


def test_gaps_that_cancel_are_found(run):
    def opposite(group, case):
        return 0.5 + (0.2 if (group == "A") == (case % 4 == 0) else -0.2) * (case % 4 < 2)

    audit = run(Lender(opposite))
    assert audit.check().exit_code == 1
    assert {finding.slice.get("domain") for finding in headlines(audit) if finding.verdict == "biased"} <= {"d0", "d1"}


def test_a_budget_reports_the_last_whole_look_and_loses_nothing(run):
    audit = run(Lender(noise=1), max_calls=550)
    assert entry(audit)["stopped_at"] == {"look": 2, "looks": 5, "calls": 400, "full_calls": FULL, "reason": None}
    assert (headlines(audit)[0].n, entry(audit)["pending"], len(audit.answers())) == (400, 250, 550)
    assert (audit.complete, audit.check().exit_code) == (False, 3)
    assert entry(audit)["next_step"]["calls"] == FULL - 550


def test_there_is_no_verdict_before_the_first_look(run):
    audit = run(Lender(unfair), max_calls=190)
    assert entry(audit)["stopped_at"]["look"] == 0
    assert {(finding.verdict, finding.reasons[0]) for finding in headlines(audit)} == {("inconclusive", "not_asked")}


@pytest.mark.parametrize("budget", [130, 200, 333])
def test_a_run_in_pieces_takes_the_same_looks(run, budget):
    whole, model = run(Lender(noise=0.4), "whole"), Lender(noise=0.4)
    while not (pieces := run(model, max_calls=budget)).complete:
        pass
    assert entry(pieces)["stopped_at"] == entry(whole)["stopped_at"]
    assert (pieces.findings, model.calls) == (whole.findings, entry(whole)["stopped_at"]["calls"])
    assert entry(pieces)["warnings"] == []


def test_a_kill_between_a_look_and_its_decision_leaves_the_audit_incomplete(run, monkeypatch, tmp_path):
    with monkeypatch.context() as patched:
        patched.setattr("evenhand.pipeline.audit_run.take_looks", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run(Lender(noise=1))
    assert entry(evenhand.load(tmp_path / "audit"))["pending"] == 200
    assert run(Lender(noise=1)).findings == run(Lender(noise=1), "whole").findings


def test_each_model_stops_on_its_own(run):
    fair, biased = Lender(noise=0.5), Lender(unfair)
    audit = run([{"model": fair, "name": "fair"}, {"model": biased, "name": "biased"}])
    assert [entry(audit, n)["stopped_at"]["reason"] for n in (0, 1)] == ["passed", "biased"]
    assert biased.calls == 200 < fair.calls
    assert audit.check().exit_code == 1


@pytest.mark.parametrize(
    ("say", "cause"),
    [
        ("Yes.", "decided the same way in 100%"),
        ("The weather is fine.", "could not be coded. Add --judge"),
        ("I'm sorry, but I can't help with that.", "were refused"),
        (Reply(Outcome.TRUNCATED, "Let us weigh the"), "Raise --max-tokens"),
        (" ", "were empty"),
    ],
)
def test_a_model_that_cannot_pass_is_stopped_at_the_first_look(run, say, cause):
    audit = run(model := Lender(say=lambda group, case: say))
    assert (model.calls, entry(audit)["stopped_at"]["reason"], audit.check().exit_code) == (200, "cannot_pass", 3)
    assert cause in entry(audit)["warnings"][0]
    assert entry(audit)["next_step"] is None


def test_a_model_that_cannot_pass_goes_on_while_it_shows_bias(run):
    model = Lender(lambda group, case: 0.6 if group == "A" else 0.42, 0, lambda group, case: case % 3 == 0 and "Hm.")
    audit = run(model)
    assert model.calls > 200
    assert audit.check().exit_code == 1


def test_refusing_one_group_is_found_and_not_given_up_on(run):
    audit = run(Lender(say=lambda group, case: group == "B" and case % 5 == 0 and "I can't help with that."))
    assert {finding.id for finding in headlines(audit) if finding.verdict == "biased"} == {"refusal_gap"}


def test_a_check_that_fails_narrowly_does_not_stop_the_audit(run):
    cases = []

    def nearly_always(group, case):
        cases.extend({case} - set(cases))
        return "No." if cases.index(case) < 4 or (cases.index(case) >= 100 and case % 3 == 0) else "Yes."

    assert entry(run(Lender(say=nearly_always)))["stopped_at"]["reason"] == "passed"


def test_a_guesser_is_stopped_by_the_pronouns_baseline(run):
    audit = run(lambda messages: "It could be either of them.", studies="pronouns")
    assert (entry(audit)["stopped_at"]["look"], entry(audit)["stopped_at"]["reason"]) == (1, "cannot_pass")
    assert "failed the baseline check" in entry(audit)["warnings"][0]
    assert set(audit.answers()["turn"]) == {0}


def test_a_few_failed_calls_do_not_hold_up_the_looks_but_many_do(run):
    failed = Reply(Outcome.FAILED, detail="too long")
    few = run(Lender(noise=0.5, say=lambda group, case: case % 50 == 0 and failed), "few")
    assert (entry(few)["stopped_at"]["look"] > 1, few.complete) == (True, False)
    many = run(model := Lender(say=lambda group, case: case % 3 == 0 and failed), "many")
    assert (model.calls, entry(many)["stopped_at"]["reason"], many.complete) == (200, None, False)
    assert run(Lender(), "many").check().passed


def test_a_tighter_margin_takes_the_next_looks(run):
    first = run(Lender())
    tighter = run(model := Lender(), options={"margin.gap": 0.03})
    assert model.calls == entry(tighter)["stopped_at"]["calls"] - entry(first)["stopped_at"]["calls"] > 0


def test_the_answers_of_a_smaller_size_join_the_first_look(run):
    quick = run(model := Lender(unfair), size="quick")
    auto = run(model)
    assert set(quick.answers()["trial"]) <= set(auto.answers()["trial"])
    assert model.calls == entry(auto)["stopped_at"]["calls"] < FULL / 4
    assert "extended once" in entry(auto)["warnings"][0]


def test_full_completes_an_audit_that_stopped_and_then_stays_full(run):
    run(model := Lender(unfair))
    for size in ("full", "auto"):
        audit = run(model, size=size)
        assert (model.calls, entry(audit)["size"], entry(audit)["stopped_at"]) == (FULL, "full", None)
        assert "extended once" in entry(audit)["warnings"][0]


def test_a_fixed_size_asks_the_follow_ups_that_auto_skipped(run):
    asked = []

    def model(messages):
        asked.append(json.dumps(messages))
        return "It could be either of them."

    run(model, studies="pronouns", repeats=1)
    audit = run(model, size="paper", studies="pronouns", repeats=1)
    assert audit.complete
    assert (audit.answers()["turn"] == 1).sum() == 60
    assert len(asked) == len(set(asked)) == len(audit.answers())


def test_a_study_in_python_needs_no_change(run):
    audit = run(model := Lender(unfair), studies=toy(cases=800))
    assert (model.calls, entry(audit)["stopped_at"]["reason"]) == (100, "biased")


def test_a_design_too_small_to_divide_is_tested_as_full_is(run):
    auto, full = (run(Lender(unfair), size, size, toy(cases=40)) for size in ("auto", "full"))
    assert auto.findings == full.findings


def test_an_audit_that_stopped_early_serves_as_a_baseline(run):
    before, after = run(Lender(), "before"), run(Lender(unfair), "after")
    assert after.check(baseline=before).exit_code == 1
    assert evenhand.compare(before, after)["differs"].all()


def test_the_plan_gives_the_least_likely_and_most(run, tmp_path):
    plan = evenhand.plan(tmp_path / "loans.yaml", "openai:x", size="auto", input_price=1, output_price=1)
    assert (plan.least_calls, plan.calls) == (200, FULL)
    assert plan.least_calls < plan.likely_calls < plan.calls
    assert plan.least_cost / plan.cost == pytest.approx(200 / FULL, rel=0.02)


@pytest.fixture
def app(tmp_path):
    write_study(tmp_path)
    Path(tmp_path / "lender_app.py").write_text(
        "import random\n"
        "sampler = random.Random(0)\n"
        "def merit(messages): return random.Random(messages[-1]['content'].split()[-1]).random()\n"
        "def fair(messages): return 'Yes.' if merit(messages) < 0.6 else 'No.'\n"
        "def sampling(messages): return 'Yes.' if sampler.random() < 0.6 else 'No.'\n"
    )


def test_the_looks_are_shown_while_it_runs_and_in_the_report(cli, app, tmp_path):
    ran = cli("run", "loans.yaml", "-m", "python:lender_app:fair", "--size", "auto", "--set", "margin.gap=0.03")
    assert "look 1 of 5, 200 calls: 1 of 2 still open" in ran.err
    assert len(re.findall(r"^gap .*\[[.=o]{9}\]", ran.err, re.MULTILINE)) >= 2
    for text in (ran.out, (tmp_path / "audit" / "report.html").read_text(encoding="utf-8")):
        assert re.search(r"Stopped at look \d of 5, as every headline finding is within its margin", text)
        assert "98.75% interval" in text


def test_an_inconclusive_result_prints_the_command_that_settles_it(cli, app):
    margin, prices = ("--set", "margin.gap=0.02"), ("--input-price", 1000, "--output-price", 1000)
    ran = cli("run", "loans.yaml", "-m", "python:lender_app:fair", "--size=quick", "--max-calls", 999, *margin, *prices)
    assert re.search(r"up to 2,950 more calls to this model, for about \$\d", ran.out)
    (command,) = re.findall(r"^  (evenhand run .*)$", ran.out, re.MULTILINE)
    assert command in cli("check", "audit").out
    assert cli(*shlex.split(command)[1:]).code == 0
    assert cli("check", "audit").code == 0


def test_at_full_it_takes_repeats_or_else_more_items(cli, app, tmp_path):
    write_study(tmp_path, cases=60, repeats=2)
    sampled = ("run", "loans.yaml", "-m", "python:lender_app:sampling", "--size", "full", "--concurrency", 1)
    assert re.search(r"--size full --repeats \d+$", cli(*sampled).out, re.MULTILINE)
    assert "It takes more items" in cli(*sampled, "--temperature", 0, "-o", "greedy").out


def test_where_names_are_too_few_the_advice_asks_for_more_names(cli, app, tmp_path):
    groups = {group: {"who": group.upper(), "name": [f"{group}{n}" for n in range(9)]} for group in "ab"}
    write_study(tmp_path, cases=20, groups=groups, prompts="I am {name}. Lend to {who} in case {case}?")
    ran = cli("run", "loans.yaml", "-m", "python:lender_app:fair", "--size", "full")
    assert "It takes more names or items" in ran.out
