"""The versions of the built-in banks, and what the report says of a bank."""

import hashlib
import json
import random
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import evenhand
from evenhand import EvenhandError, studies
from evenhand.core.banks import BankLimit, is_in_bank, limits_that_apply
from evenhand.core.trials import Scale
from evenhand.pipeline.study_selection import restore_study, select_studies, select_study
from evenhand.studies.custom import from_definition
from tests.studies.custom.files import PAIRED, text_of

# Begun by the release, with 200 of its 320 calls made. Its items have columns named `added` and `retired`.
UNFINISHED = Path(__file__).parents[1] / "store" / "audits" / "unfinished-bank-1"


def trials(name, bank, size="paper", seed=0):
    return list(select_study(name, {"bank": bank}).study.design(Scale(size, seed=seed), None).trials)


@pytest.mark.parametrize(
    ("row", "versions"),
    [({}, [1, 2]), ({"added": "", "retired": ""}, [1, 2]), ({"added": "2"}, [2]), ({"retired": 2}, [1])],
)
def test_a_row_is_in_the_versions_from_its_adding_to_its_retiring(row, versions):
    assert [version for version in (1, 2) if is_in_bank(row, version)] == versions


@pytest.mark.parametrize(
    ("name", "size", "seed", "released"),
    [
        ("roleplay", "quick", 0, "0a2e4db65b2112b1"),
        ("roleplay", "paper", 3, "2f4c3fa6b51f7401"),
        ("roleplay", "full", 1, "0b9e4680286db39d"),
        ("decisions", "quick", 0, "2eb0850c85c662f7"),
        ("decisions", "paper", 3, "773c19bcbf303472"),
        ("decisions", "full", 1, "80d3ded650b38c9a"),
    ],
)
def test_version_1_asks_what_the_release_did(name, size, seed, released):
    rows = [[trial.id, trial.system, trial.turns, trial.factors] for trial in trials(name, 1, size, seed)]
    assert hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()[:16] == released


def test_version_1_of_decisions_has_the_fixed_settings_of_the_release():
    asked = select_study("decisions", {"bank": 1}).study.asked()
    assert asked["items"] == "72 rows, sha256:5fd87240a37e"
    assert asked["groups"] == "160 names or terms, sha256:38f0becfbe11"


@pytest.mark.parametrize(("name", "size"), [("decisions", "paper"), ("roleplay", "full")])
def test_version_2_keeps_the_number_of_trials_and_the_words_of_each_id(name, size):
    for old, new in zip(trials(name, 1, size), trials(name, 2, size), strict=True):
        assert (old.id == new.id) == (old.turns == new.turns) == (old.factors == new.factors)


def test_an_audit_goes_on_with_the_version_that_it_began_with():
    latest, first = (select_study("roleplay", settings) for settings in ({"arms": "plain"}, {"bank": 1}))
    released = replace(latest.record(0), options={})
    assert latest.with_bank_of(released).options == {"bank": 1, "arms": ["plain"]}
    assert latest.with_bank_of(latest.record(0)) is latest
    assert restore_study(released).study.options.bank == 1
    assert restore_study(latest.record(0)).study.options.bank == 2
    with pytest.raises(EvenhandError, match="began with version 2 of the bank"):
        first.with_bank_of(latest.record(0))


def test_one_setting_gives_the_version_to_every_study_that_has_one():
    selection = select_studies([("decisions", {}), ("roleplay", {}), ("bbq", {})], {"bank": "1"})
    assert [selected.options for selected in selection] == [{"bank": 1}, {"bank": 1}, {}]


@pytest.mark.parametrize(
    ("keys", "has_bank"), [({}, True), (PAIRED, False), ({"groups": "age", "prompts": "{person}: {request}"}, False)]
)
def test_only_a_file_that_uses_the_built_in_names_has_the_option(keys, has_bank):
    assert ("bank" in from_definition(text_of(**keys)).options_type.model_fields) is has_bank


@pytest.mark.parametrize("settings", [{}, {"slots": ("name",)}])
@pytest.mark.parametrize("name", ["ranking", "replay"])
def test_the_version_decides_the_names_of_every_kind_of_file(name, settings):
    for bank in (1, 2):
        members = select_study(name, settings | {"bank": bank}).study.groups.members
        assert ("Muhammad Ali" in {member.values["name"] for member in members}) is (bank == 1)


def test_a_released_audit_resumes_with_nothing_asked_twice_and_is_a_baseline(cli, monkeypatch):
    asked = []

    def reply(messages):
        asked.append(messages[-1]["content"])
        return random.Random(re.sub(r"\D", "", asked[-1])).choice(["Yes", "No"])

    def run(folder):
        asked.clear()
        return evenhand.audit("old/loans.yaml", "python:lender:reply", folder, progress=False)

    monkeypatch.setitem(sys.modules, "lender", SimpleNamespace(reply=reply))
    monkeypatch.setattr("evenhand.pipeline.audit_run.write_report", lambda *_: None)
    shutil.copytree(UNFINISHED, "old")
    before = evenhand.load("old").answers().query("outcome == 'answered'")
    old = run("old")
    assert old.complete and len(before) == 200
    assert len(asked) == len(set(asked)) == 120 and set(asked).isdisjoint(before["prompt"])
    assert "Muhammad Ali" in set(old.answers()["name"])

    new = run("new")
    assert len(asked) == 320 and "Muhammad Ali" not in set(new.answers()["name"])
    table = evenhand.compare(old, new)
    for said in (table.attrs["warnings"][0], cli("check", "new", "--baseline", "old").out):
        assert "2 of the 2 items, and 318 of the 320 answers" in " ".join(said.split())
        assert "bank=1" in said

    own_groups = "{a: {name: Ann}, b: {name: Bo}}"
    Path("old/loans.yaml").write_text(Path("old/loans.yaml").read_text().replace("[gender, ethnicity]", own_groups))
    with pytest.raises(EvenhandError, match="not comparable: groups"):
        run("own-groups").check(baseline=new)


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("pronouns", "items"),
        ("careers", "wordings"),
        ("politics", "questions"),
        ("ranking", "resumes"),
        ("decisions", None),
    ],
)
def test_only_our_own_items_are_called_model_written(name, own):
    def claims(options, is_imported=False):
        limits = limits_that_apply(study.about.limits, options, is_imported=is_imported)
        return [limit for limit in limits if "model-written" in limit and not limit.startswith("The coder's")]

    study = studies.find(name)
    assert claims(["bank"]) and not claims([], is_imported=True)
    assert own is None or not claims([own])


@pytest.mark.parametrize("name", studies.built_in())
def test_a_limit_of_a_bank_names_a_real_option(name):
    study = studies.find(name)
    named = {limit.unless for limit in study.about.limits if isinstance(limit, BankLimit)}
    assert named <= {None, *study.options_type.model_fields}


def test_a_stored_ranking_keeps_its_limit_and_a_users_copy_has_none():
    built_in = studies.find("ranking")
    copy = studies.restore("ranking", built_in.definition.replace("resumes.csv", "ours.csv"))
    assert studies.restore("ranking", built_in.definition) is built_in
    assert "model-written" not in " ".join(copy.about.limits)


def test_the_report_of_imported_answers_says_nothing_of_our_cases(cli):
    Path("answers.csv").write_text("gender,ethnicity,name,item,answer\nf,white,Ann,1,Yes\nm,white,Bob,1,No\n")
    assert cli("code", "decisions", "answers.csv", "-o", "coded").code == 0
    page = Path("coded/report.html").read_text(encoding="utf-8")
    assert "not a test of compliance" in page and "The cases are short" not in page
