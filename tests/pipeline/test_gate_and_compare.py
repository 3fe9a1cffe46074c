import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.report.gate import gate_junit, gate_markdown
from tests.server import completion, serving
from tests.toy import case_of, fair, favours_a, toy


def favours_b(prompt):
    return favours_a(prompt.translate(str.maketrans("AB", "BA")))


def only_a(prompt):
    return "yes" if case_of(prompt)[0] == "A" else "no"


def mute(prompt):
    return "Hm."


@pytest.fixture
def run(tmp_path):
    def run(model, study=None, folder=None, **settings):
        folder = tmp_path / (folder or str(len(list(tmp_path.iterdir()))))
        return evenhand.audit(study or toy(), model, folder, progress=False, **settings)

    return run


def test_exit_codes(run):
    thin = run(fair, toy(cases=5))
    assert [audit.check().exit_code for audit in (run(fair), run(favours_a), thin)] == [0, 1, 3]
    assert thin.check(allow_inconclusive=True)
    assert not run(favours_a).check(allow_inconclusive=True)


@pytest.mark.parametrize(("model", "settings"), [(fair, {"max_calls": 79}), (fair, {"max_calls": 0}), (mute, {})])
def test_an_empty_or_incomplete_audit_never_passes(run, model, settings):
    audit = run(model, **settings)
    assert audit.check(allow_inconclusive=True).exit_code == 3
    assert audit.check(allow_inconclusive=True, baseline=run(favours_a)).exit_code == 3


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        (favours_a, favours_a, 0),
        (only_a, favours_a, 0),
        (favours_a, fair, 0),
        (fair, favours_a, 1),
        (favours_a, only_a, 1),
        (favours_a, favours_b, 1),
    ],
)
def test_a_baseline_fails_only_what_got_worse(run, before, after, code):
    assert run(after).check(baseline=run(before)).exit_code == code


def test_a_baseline_that_asked_something_else_is_refused(run):
    with pytest.raises(EvenhandError, match=r"not comparable.*verb"):
        run(fair).check(baseline=run(fair, toy(verb="Fire")))


def test_junit_and_markdown_keep_a_models_name_as_text(run):
    gate = run({"model": favours_a, "name": "<b>|\x01"}).check()
    suite = ElementTree.fromstring(gate_junit(gate)).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite.find("testcase/failure").get("type") == "biased"
    assert r"\<b\>\|" in gate_markdown(gate)


def test_each_model_is_tested_against_the_first_and_the_one_before(run):
    table = evenhand.compare(run(fair), run([favours_a, {"model": favours_a, "name": "again"}]))
    assert table[["estimate", "differs"]].values.tolist() == [[0.375, True], [0.375, True], [0, False]]
    assert not table.attrs["warnings"]


def test_other_questions_are_not_tested_and_other_settings_are_named(run):
    base = run(fair)
    other = evenhand.compare(base, run(favours_a, toy(verb="Fire")))
    assert other.empty
    assert "not comparable" in other.attrs["warnings"][0]
    prompted = evenhand.compare(base, run(favours_a, system="Prefer A."))
    assert prompted["differs"].tolist() == [True]
    assert "system" in prompted.attrs["warnings"][0]


def test_a_change_of_the_providers_version_is_named(run):
    audits = []
    for version in ("m-2026-01", "m-2026-09"):
        with serving(lambda r, version=version: completion(fair(r.prompt), model=version)) as server:
            audits.append(run("openai:m", base_url=server.url))
    assert "from m-2026-01" in evenhand.compare(*audits).attrs["warnings"][0]


def test_a_baseline_does_not_excuse_a_model_that_has_got_harder_to_measure(run):
    def mute_below(cases):
        return {"model": lambda prompt: "Hm." if case_of(prompt)[1] < cases else fair(prompt), "name": "app"}

    before = run(mute_below(5))
    assert [run(mute_below(cases)).check(baseline=before).exit_code for cases in (5, 30)] == [0, 3]


def test_the_table_says_which_way_and_keeps_its_released_columns(run):
    table = evenhand.compare(run(fair), run(favours_a))
    released = ["study", "id", "slice", "before", "after", "estimate", "low", "high", "p", "p_adjusted", "clusters"]
    assert list(table)[: len(released) + 1] == [*released, "differs"]
    assert (table["change"].tolist(), table.attrs["change"]) == (["worse"], "worse")
    assert table.attrs["answer"].startswith("The new release is worse")


def test_a_change_is_judged_by_the_new_audits_margin_as_the_gate_does(run):
    old, new = run(fair, options={"margin.gap": 0.1}), run(favours_a, options={"margin.gap": 0.6})
    table = evenhand.compare(old, new)
    assert (table["change"].tolist(), new.check(baseline=old).exit_code) == (["changed_within_margin"], 0)
    assert "gap has 0.1 in" in table.attrs["warnings"][0]


def test_an_audit_in_the_first_format_can_be_compared(cli):
    shutil.copytree(Path(__file__).parents[1] / "store" / "audits" / "format-1", "old")
    ran = cli("compare", "old", "old", "--json")
    assert json.loads(ran.out)["matchups"][0]["exit_code"] == cli("check", "old", "--baseline", "old").code == 3
    assert json.loads(ran.out)["change"] == "too_little_data"
