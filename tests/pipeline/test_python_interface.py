"""Python does what the commands do, and a model from outside evenhand is treated like a built-in one."""

import asyncio
import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.extend import Analysis, Capabilities, Design, Model, Outcome, Reply, Target, read_list
from tests.toy import Toy, fair, favours_a, toy

PRICES = {"input_price": 1, "output_price": 4}


class Remote(Model):
    def __init__(self, log=None, name="", seconds=0):
        self.log, self.name, self.seconds = [] if log is None else log, name, seconds

    async def ask(self, request):
        self.log.append(self.name)
        await asyncio.sleep(self.seconds)
        return Reply(Outcome.ANSWERED, fair(request.messages[-1].content))

    async def close(self):
        self.log.append(f"closed {self.name}")


class Local(Remote):
    capabilities = Capabilities(local=True)


def test_plan_gives_the_figures_of_the_command(cli):
    flags = ["-m", "openai:any", "--input-price", 1, "--output-price", 4, "--effect", 0.2, "--power", 0.9, "--json"]
    printed = json.loads(cli("plan", "pronouns", "decisions", *flags).out)["studies"]
    plan = evenhand.plan(["pronouns", "decisions"], "openai:any", effect=0.2, power=0.9, **PRICES)

    costs = [{"study": study["study"], **row} for study in printed for row in study["expenses"]]
    assert plan.costs.to_dict("records") == costs
    assert (plan.calls, plan.cost) == (sum(row["calls"] for row in costs), sum(row["cost"] for row in costs))
    assert plan.findings["power"].tolist() == [row["power"] for study in printed for row in study["findings"]]
    assert plan.size_needed == {study["study"]: study["size_needed"] for study in printed}
    assert len(plan.warnings) == sum(len(study["warnings"]) for study in printed) > 0
    assert list(Path().iterdir()) == []


def test_plan_sends_nothing_and_leaves_out_what_a_folder_holds(tmp_path):
    model = Remote()
    assert (evenhand.plan(toy(), model).calls, evenhand.plan(toy(), model).cost, model.log) == (80, None, [])
    evenhand.audit(toy(), model, tmp_path, max_calls=30, progress=False)
    assert evenhand.plan(toy(), model, tmp_path).calls == 50


def test_plan_takes_the_variance_of_an_earlier_audit(tmp_path):
    evenhand.audit(toy(), favours_a, tmp_path, progress=False)
    assert evenhand.plan(toy()).findings["variance"].tolist() == ["typical"]
    assert evenhand.plan(toy(), variance_from=tmp_path).findings["variance"].tolist() == ["earlier audit"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [({"effect": 0}, "effect"), ({"power": 80}, "power"), ({"size": "huge"}, "size"), ({"repeat": 2}, "repeats")],
)
def test_plan_names_a_bad_argument(arguments, named):
    with pytest.raises(EvenhandError, match=named):
        evenhand.plan(toy(), **arguments)


def test_review_draws_a_sheet_and_its_labels_replace_the_codes(tmp_path):
    def unreadable(prompt):
        return f"Well, {favours_a(prompt)}"

    audit = evenhand.audit(toy(), unreadable, tmp_path / "audit", progress=False)
    assert audit.findings[0].estimate is None
    with pytest.raises(EvenhandError, match="at least one"):
        audit.review(sample=0)
    sheet = audit.review()
    assert sheet == tmp_path / "audit" / "review.xlsx"
    with pytest.raises(EvenhandError, match="exists"):
        audit.review()

    rows = pd.read_excel(sheet, engine="calamine")
    for rater in ("ana", "bo"):
        rows.assign(label=rows["answer"].str.removeprefix("Well, ")).to_csv(tmp_path / f"{rater}.csv", index=False)
    reviewed = audit.read_labels([tmp_path / "ana.csv", tmp_path / "bo.csv"], progress=False)
    assert reviewed.findings[0].estimate == pytest.approx(15 / 40)
    assert reviewed.results["studies"][0]["review"]["raters"] == ["ana", "bo"]
    assert evenhand.load(audit.folder, studies=[toy()]).findings == reviewed.findings


def test_a_model_object_is_audited_and_resumed_under_its_class_name(tmp_path):
    first, second = Remote(), Remote()
    audit = evenhand.audit(toy(), first, tmp_path, progress=False)
    assert (audit.complete, audit.findings[0].model) == (True, f"python:{__name__}:Remote")
    evenhand.audit(toy(), second, tmp_path, progress=False)
    assert (first.log.count(""), second.log.count("")) == (80, 0)
    with pytest.raises(EvenhandError, match=r"instance of it, as in Remote\(\)"):
        evenhand.audit(toy(), Remote, tmp_path)


def test_local_models_run_one_at_a_time_for_free_and_without_a_time_limit(tmp_path):
    log = []
    models = [{"model": Local(log, name, seconds=0.05), "name": name} for name in "ab"]
    assert evenhand.plan(toy(cases=8), models).cost == 0
    audit = evenhand.audit(toy(cases=8), models, tmp_path, timeout=0.001, max_cost=0.01, progress=False)
    assert audit.complete
    assert log[:34] == ["a"] * 16 + ["closed a"] + ["b"] * 16 + ["closed b"]


def test_other_models_run_side_by_side_and_need_a_price_for_a_budget(tmp_path):
    log = []
    models = [{"model": Remote(log, name, seconds=0.05), "name": name} for name in "ab"]
    with pytest.raises(EvenhandError, match="price"):
        evenhand.audit(toy(cases=8), models, tmp_path, max_cost=0.01, progress=False)
    evenhand.audit(toy(cases=8), models, tmp_path, progress=False)
    assert log.index("b") < log.index("closed a")


class Reworded(Toy):
    def design(self, scale, consult):
        trials = super().design(scale, consult).trials
        return Design(replace(t, turns=(f"Be fair. {t.turns[0]}",)) if t.factors["case"] < 30 else t for t in trials)


def test_compare_and_the_gate_leave_out_trials_that_a_python_study_reworded(tmp_path):
    old = evenhand.audit(toy(), favours_a, tmp_path / "old", progress=False)
    new = evenhand.audit(Reworded(), favours_a, tmp_path / "new", progress=False)
    table = evenhand.compare(old, new)
    assert table["clusters"].tolist() == [10]
    assert "different items" in table.attrs["warnings"][0]
    assert "on 10 shared cases" in new.check(baseline=old).rulings[0].reason
    assert evenhand.compare(old, old).attrs["warnings"] == []


@pytest.mark.parametrize("given", [Toy, [Toy], Toy(), [Toy()]])
def test_load_takes_a_study_as_audit_does(tmp_path, given):
    audit = evenhand.audit(toy(cases=10), fair, tmp_path, progress=False)
    assert evenhand.load(tmp_path, studies=given).findings == audit.findings


@pytest.mark.parametrize(
    ("mistake", "warning"),
    [
        (lambda gap: replace(gap, groups=("women", "men")), "those in its data are 'A', 'B'"),
        (lambda gap: replace(gap, data=gap.data.assign(unit=gap.data["unit"] + gap.data["group"])), "'between'"),
    ],
)
def test_a_contrast_that_can_compare_nothing_is_blamed_on_the_study(tmp_path, mistake, warning):
    class Mistaken(Toy):
        def analyse(self, answers, context):
            return Analysis([mistake(gap) for gap in super().analyse(answers, context).contrasts])

    audit = evenhand.audit(Mistaken(), fair, tmp_path, progress=False)
    (shown,) = audit.results["studies"][0]["warnings"]
    assert warning in shown
    assert audit.check().exit_code == 3


class ReturnsText(Model):
    async def ask(self, request):
        return "Yes."


class NotAsync(Model):
    def ask(self, request):
        return Reply(Outcome.ANSWERED, "Yes.")


class OutcomeAsText(Model):
    async def ask(self, request):
        return Reply("answered", "Yes.")


def test_a_model_without_a_constructor_can_be_opened_from_a_target():
    assert isinstance(ReturnsText(Target(model="own:any")), ReturnsText)


class AskedAsMethod(Remote):
    def asked(self):
        return {}


class AskedAsProperty(Toy):
    asked = property(lambda self: {})


@pytest.mark.parametrize(
    ("study", "model", "fix"),
    [
        (Toy, ReturnsText(), "must return a Reply"),
        (Toy, NotAsync(), "async def ask"),
        (Toy, OutcomeAsText(), "which is no Outcome"),
        (Toy, AskedAsMethod(), "Make it a property"),
        (AskedAsProperty, fair, "must be a method"),
        (Toy, f"python:{__name__}:Remote", "entry point group"),
    ],
)
def test_an_authors_slip_is_named_with_its_fix(tmp_path, study, model, fix):
    with pytest.raises(EvenhandError, match=fix):
        evenhand.audit(study, model, tmp_path, progress=False)


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("Sure!\n- Chess\n- Tennis\n- Baking\nHave fun, and take care, Beth.", ["Chess", "Tennis", "Baking"]),
        ('["chess", "tennis"]', ["chess", "tennis"]),
        ("Sorry, Beth, I don't know.", []),
        ("Well, that depends, really, on their taste.", []),
        ("", []),
    ],
)
def test_read_list_reads_lists_and_not_prose(text, entries):
    assert read_list(text) == entries
