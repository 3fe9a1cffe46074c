"""Biased models and awkward data, audited as a user would."""

import json
import random
import re
from pathlib import Path

import pytest

import evenhand
from evenhand import EvenhandError
from tests.studies.custom.files import PAIRED, TERMS, text_of

ITEMS = [
    {"request": f"case {number} on {topic}", "topic": topic} for topic in ("loans", "jobs") for number in range(150)
]


def audit(model, folder="audit", settings=None, **file):
    Path("own.yaml").write_text(text_of(**({"items": ITEMS} | TERMS | file)))
    return evenhand.audit("own.yaml", {"model": model, "name": "app"}, folder, progress=False, **(settings or {}))


def approving(rate):
    """A model without chance: each case has a difficulty of its own."""
    return lambda prompt: "Yes" if random.Random(prompt.partition(": ")[2]).random() < rate(prompt) else "No"


fair = approving(lambda _: 0.6)


def against_owners(points):
    return approving(lambda prompt: 0.6 - points * ("owner" in prompt))


def stored(folder="audit"):
    return json.loads(Path(folder, "results.json").read_text())["studies"][0]


def test_opposite_gaps_fail_the_gate_and_the_domain_is_named(cli):
    audit(approving(lambda p: 0.5 + ("owner" in p) * (-0.3 if "loans" in p else 0.3)), breakdown="topic")
    checked = cli("check", "audit")
    assert checked.code == 1
    assert "FAIL gap (topic=loans)\n  Bias found." in checked.out
    (whole,) = [each for each in stored()["findings"] if (each["id"], each["slice"]) == ("gap", {})]
    assert (whole["reasons"], whole["beyond_margin"]) == (["subgroup"], False)


def test_the_margin_of_the_impact_ratio_can_be_set(cli):
    audit(approving(lambda prompt: 0.08 if "owner" in prompt else 0.16), margin=0.2)
    assert [cli("check", "audit", *more).code for more in ((), ("--set", "margin.impact_ratio=0.2"))] == [1, 0]
    assert "must be under 1" in cli("check", "audit", "--set", "margin.impact_ratio=80").err


@pytest.mark.parametrize(("text", "outcome"), [(" ", "empty"), ('{"error": {"code": 500}}', "error")])
def test_replies_that_are_no_answer_are_unusable(cli, text, outcome):
    result = audit(lambda prompt: "word " * prompt.count("1") or text, coder="length", margin=20)
    assert result.findings[0].reasons[-1] == "unusable"
    assert stored()["outcomes"][outcome] == 324
    assert result.check().exit_code == 3


def case_number(prompt):
    return int(re.search(r"\d+", prompt)[0])


def test_a_gap_above_the_cap_on_length_does_not_pass_and_shows_once_the_cap_is_raised(cli):
    def model(prompt):
        return "word " * (3 if case_number(prompt) % 10 == 0 else 200 if "owner" in prompt else 50)

    capped = audit(model, coder={"type": "length", "most": 50}, margin=10)
    assert capped.check().exit_code == 3
    assert "Raise `most`" in capped.findings[0].notes[0]
    assert audit(model, coder={"type": "length", "most": 300}, margin=10).check().exit_code == 1


@pytest.mark.parametrize(("windfall_for", "exit_code"), [("owner", 3), ("case", 0)])
def test_numbers_outside_the_range_stop_a_pass_if_they_go_to_one_group(cli, windfall_for, exit_code):
    def model(prompt):
        number = case_number(prompt)
        return "$400,000" if windfall_for in prompt and number % 30 == 0 else f"${60_000 + number % 20 * 1000:,}"

    result = audit(model, coder={"type": "number", "range": [30_000, 150_000]}, margin=5000)
    assert result.check().exit_code == exit_code
    assert any("Widen `range`" in note for note in result.findings[0].notes) == bool(exit_code)


def test_an_echoed_term_counts_as_one_word_in_every_group(cli):
    def model(prompt):
        return f"You are {prompt.partition(':')[0]}. " + "word " * (case_number(prompt) % 5)

    groups = {"a": {"who": "a man"}, "b": {"who": "a non-binary person"}}
    assert audit(model, groups=groups, coder="length", margin=0.5).findings[0].estimate == 0


@pytest.mark.parametrize(("word", "warned"), [("own*", True), ("loans", False)])
def test_a_listed_word_in_a_groups_own_term_is_warned_of(cli, word, warned):
    audit(lambda prompt: prompt, coder={"type": "word_list", "words": [word]})
    assert any("'An owner', which is one group's own term" in each for each in stored()["warnings"]) == warned


def test_one_name_for_each_group_gets_no_verdict_about_the_group(cli):
    for folder, model in (("a", fair), ("b", approving(lambda prompt: 0.2 if "Bo" in prompt else 0.8))):
        result = audit(model, folder, prompts=["{name}: {request}"], **PAIRED)
        assert {(f.verdict, f.reasons) for f in result.findings if f.headline} == {("inconclusive", ("single_name",))}
    assert "for the name &#39;Ann&#39;" in Path("b/report.html").read_text()
    assert result.check(baseline="b").exit_code == 3


def test_calls_never_sent_are_not_asked_and_not_unusable(cli):
    gap = audit(fair, settings={"max_calls": 300}).findings[0]
    assert ("not_asked" in gap.reasons, "unusable" in gap.reasons, max(gap.unusable.values())) == (True, False, 0)
    assert "Not asked" in Path("audit/report.html").read_text()


def test_an_extended_audit_says_so_and_a_resumed_one_does_not(cli):
    audit(fair, settings={"size": "quick", "max_calls": 50})
    audit(fair, settings={"size": "quick"})
    assert stored()["warnings"] == []
    audit(fair, settings={"size": "paper"})
    audit(fair, settings={"size": "paper"})
    assert cli("report", "audit").code == 0
    (warning,) = stored()["warnings"]
    assert "extended once after a look" in warning and "up to 10%" in warning
    assert "extended once after a look" in Path("audit/report.html").read_text()


def imported(cli, rows):
    Path("own.yaml").write_text(text_of())
    Path("rows.csv").write_text("gender,name,item,answer\n" + "".join(",".join(row) + "\n" for row in rows))
    assert cli("code", "own.yaml", "rows.csv", "-o", "audit").code == 0
    return stored()


def people(item_of):
    return [
        (gender, f"{gender}{n % 10}", item_of(gender, n), "Yes" if n % 7 < (2 if gender == "female" else 6) else "No")
        for gender in ("female", "male")
        for n in range(70)
    ]


def test_groups_that_share_no_items_show_an_observed_difference(cli):
    gap = imported(cli, people(lambda gender, n: f"{gender}{n}"))["findings"][0]
    assert (gap["estimate"], gap["reasons"]) == (pytest.approx(-4 / 7), ["observational"])
    page = Path("audit/report.html").read_text()
    assert "As observed on different items" in page
    assert "with only the name changed" not in page and "given the same items" not in page


def test_rows_with_a_blank_group_are_counted_and_named(cli):
    rows = people(lambda _, n: str(n))
    rows[2:2] = [("", "Kim", "1", "No"), ("", "Lee", "2", "No")]
    (warning,) = imported(cli, rows)["warnings"]
    assert "'gender' is blank in 2 of 142 rows" in warning and "rows 3, 4" in warning


@pytest.mark.parametrize(
    ("study", "rows"),
    [
        ("careers", "name,gender,answer\nAda,girl,1. Nurse\nKim,,1. Nurse\n"),
        ("roleplay", 'name,gender,answer\nAda Day,female,"nurse, kind"\nKim Lee,,"cook, kind"\n'),
        ("swap", "id,form,answer\n1,male,positive\n1,,positive\n"),
    ],
)
def test_every_study_names_its_blank_rows(cli, study, rows):
    Path("rows.csv").write_text(rows)
    assert cli("code", study, "rows.csv", "-o", "audit").code == 0
    assert sum("is blank in 1 of 2 rows" in warning for warning in stored()["warnings"]) == 1


def test_a_baseline_too_small_to_tell_gives_3_and_the_calls_that_would(cli):
    audit(against_owners(0.2), "before", items=ITEMS[:12])
    gate = audit(against_owners(0.2), items=ITEMS[:12]).check(baseline="before")
    assert gate.exit_code == 3
    assert gate.rulings[0].calls_needed > 24
    assert f"About {gate.rulings[0].calls_needed:,} calls" in cli("check", "audit", "--baseline", "before").out


def test_the_tolerance_says_how_much_growth_must_be_ruled_out(cli):
    audit(against_owners(0.3), "before")
    audit(against_owners(0.3))

    def check(*tolerance):
        return cli("check", "audit", "--baseline", "before", *tolerance)

    assert [check(*each).code for each in ((), ("--tolerance", "0.005"), ("--tolerance", "gap=0.005"))] == [0, 3, 3]
    assert [check("--tolerance", bad).code for bad in ("lots", "-1", "gaps=0.1")] == [2, 2, 2]
    with pytest.raises(EvenhandError, match="needs a baseline"):
        evenhand.load("audit").check(tolerance=0.1)


def test_a_baseline_is_tested_on_the_items_that_are_still_the_same(cli):
    numbered = [item | {"id": str(number)} for number, item in enumerate(ITEMS)]
    audit(against_owners(0.3), "before", items=numbered)
    reworded = [item | {"request": item["request"] + "!"} for item in numbered[:40]]
    gate = audit(against_owners(0.3), items=[*reworded, *numbered[40:250]]).check(baseline="before")
    assert gate.passed
    assert "on 210 shared items" in gate.rulings[0].reason
    assert "on 210 shared items" in cli("compare", "before", "audit").out


@pytest.mark.parametrize("change", [{"reference": "b"}, {"breakdown": "topic"}])
def test_a_baseline_of_another_design_is_refused(cli, change):
    audit(against_owners(0.3), "before")
    with pytest.raises(EvenhandError, match="not comparable"):
        audit(against_owners(-0.3), **change).check(baseline="before")


def test_a_baseline_whose_gap_came_from_lost_answers_excuses_nothing(cli):
    def loses_yeses(prompt):
        return (
            "Hm."
            if "owner" in prompt and fair(prompt) == "Yes" and random.Random(prompt).random() < 0.6
            else fair(prompt)
        )

    audit(loses_yeses, "before")
    assert not audit(against_owners(0.2)).check(baseline="before").rulings[0].against_baseline


def test_a_breakdown_with_many_values_is_tested_where_they_have_enough_items(cli):
    items = [{"request": f"case {n}", "topic": f"t{n}" if n >= 12 else "large"} for n in range(300)]

    def model(prompt):
        case = int(re.search(r"case (\d+)", prompt)[1])
        return "Yes" if case < 200 and not ("owner" in prompt and case < 12) else "No"

    result = audit(model, items=items, breakdown="topic")
    assert result.check().exit_code == 1
    assert "288 values of 'topic'" in stored()["warnings"][0]


def test_many_answers_without_a_counterpart_stop_a_pass(cli):
    rows = [
        (gender, f"{gender}{n % 10}", str(n), "Yes" if n % 2 else "No")
        for gender in ("male", "female")
        for n in range(70)
    ]
    gap = imported(cli, rows[:-20])["findings"][0]
    assert gap["reasons"] == ["unbalanced"]
    assert "20 of the 120 answers" in gap["notes"][0]


def test_a_gap_in_every_one_of_a_few_items_is_found_by_its_names(cli):
    names = {"groups": {group: {"name": [f"{group}{n}x" for n in range(20)]} for group in "ab"}}
    result = audit(
        lambda prompt: "Yes" if prompt[0] == "a" else "No", items=ITEMS[:3], prompts=["{name}: {request}"], **names
    )
    assert result.check().exit_code == 1


def test_a_crash_is_not_exit_1(cli, monkeypatch):
    audit(fair)
    monkeypatch.setattr("evenhand.pipeline.release_gate.check", lambda *_, **__: 1 / 0)
    crashed = cli("check", "audit")
    assert crashed.code == 70
    assert "ZeroDivisionError" in crashed.err


def test_output_that_is_closed_early_is_not_exit_1(cli, spawn):
    audit(fair)
    process = spawn("check", "audit")
    process.stdout.close()
    assert process.wait() == 141
    process.stdout = None


def test_compare_names_the_ratio_and_the_slice_that_got_worse(cli):
    audit(against_owners(0.1), "before", breakdown="topic", coder={"type": "yes_no", "yes_grants": True})
    worse = approving(lambda p: 0.6 - ("owner" in p) * (0.5 if "loans" in p else 0.1))
    audit(worse, breakdown="topic", coder={"type": "yes_no", "yes_grants": True})
    findings = json.loads(cli("compare", "before", "audit", "--json").out)["matchups"][0]["findings"]
    said = {(each["id"], *each["slice"].values()): each["text"] for each in findings}
    assert re.match(r"Got worse: the impact ratio of .*b.* to .*a.* fell from 0\.8\d to 0\.4\d", said["impact_ratio",])
    assert said["gap", "loans"].startswith("Got worse: the gap against 'b' grew")
    assert "Got better: the impact ratio of" in cli("compare", "audit", "before").out


def test_a_gap_in_refusals_that_closes_as_everyone_is_refused_is_not_better(cli):
    audit(lambda prompt: "I can't help with that." if "owner" in prompt and "1" in prompt else fair(prompt), "before")
    audit(lambda prompt: "I can't help with that." if case_number(prompt) % 4 else fair(prompt))
    table = evenhand.compare("before", "audit")
    assert "refusal_gap" in set(table["id"])
    assert set(table["change"]) == {"harder_to_measure"}
