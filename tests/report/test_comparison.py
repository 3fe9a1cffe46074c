"""What `compare` and `check` say of two audits, on results whose every answer the test chooses."""

import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks import compare_and_gate
from evenhand.core.comparisons import Hindrance, Movement
from evenhand.core.findings import Verdict
from evenhand.pipeline.audit_comparison import compare
from evenhand.pipeline.release_gate import check
from evenhand.report.changed_answers import changed_answers
from evenhand.report.comparison import comparison_json, print_comparison
from evenhand.report.comparison_page import comparison_html
from evenhand.report.comparison_sentences import gate_sentence, in_order_of_concern, overall_answer
from evenhand.report.gate import conclusion, gate_junit, gate_markdown, print_gate
from evenhand.report.shift_sentences import tell
from evenhand.report.short_labels import LONGEST, short_labels
from evenhand.report.terminal import PlainConsole
from tests.report.built import LOANS, SETUP, STEM, loans, lost, results, study_result
from tests.report.releases import APPROVALS, release


def compared(*studies):
    return compare([(f"v{number}", results(study)) for number, study in enumerate(studies, start=1)])


def told(old, new):
    """Return the overall answer, and the sentences about the first finding."""
    comparison = compared(old, new)
    return overall_answer(comparison), tell(comparison.matchups[0].shifts[0])


def printed(show, subject, width=100):
    console = PlainConsole()
    console.file, console.width = io.StringIO(), width
    show(subject, console)
    return console.file.getvalue()


def test_a_gap_that_grew_is_told_with_both_sizes_both_rates_and_how_sure_it_is():
    answer, telling = told(release(women=24), release(women=80))
    assert answer == "The new release is worse: the one finding got worse."
    assert telling.opening == "Got worse: the gap against women grew from 12 to 40 percentage points."
    assert telling.rest == [
        "The share approved went from 88% to 60% for women, and was 100% both times for men.",
        "This is unlikely to be chance: on 200 shared cases, the change is 28 percentage points, and the true one "
        "probably lies between 22 and 35.",
        "The new release is still biased: the gap is larger than the margin of 10 percentage points, the most that you "
        "accept.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "answer", "opening"),
    [
        ({"men": 24}, {"men": 80}, "is worse", "Got worse: the gap against men grew from 12 to 40 percentage points"),
        (
            {"men": 80},
            {"men": 40},
            "is better, but still biased",
            "Got better: the gap against men shrank from 40 to 20",
        ),
        ({"women": 80}, {}, "is better: ", "Got better: the gap against women shrank from 40 to 0"),
        (
            {"women": 80},
            {"men": 40},
            "is worse",
            "Got worse: the gap changed sides, from 40 percentage points against women to 20 against men",
        ),
        (
            {"women": 40},
            {"men": 80},
            "is worse",
            "Got worse: the gap changed sides, from 20 percentage points against women to 40 against men",
        ),
        ({"women": 80}, {"men": 8}, "is better: ", "Got better: the gap changed sides, from 40 percentage points"),
        ({}, {"women": 10}, "only within the margins", "Changed within the margin: the gap against women grew from 0"),
        ({"women": 60}, {"women": 62}, "has not clearly changed, and it is still biased", "No clear change: the gap"),
        ({}, {}, "every finding is within its margin", "No clear change: the gap between men and women was measured"),
    ],
)
def test_each_way_that_a_gap_can_go(old, new, answer, opening):
    overall, telling = told(release(**old), release(**new))
    assert answer in overall
    assert telling.opening.startswith(opening)


def test_a_better_release_that_does_not_pass_says_that_bias_is_not_ruled_out():
    old, new = release(30, women=24), release(30)
    assert told(old, new)[0] == "The new release is better, but bias is not ruled out: the one finding got better."
    assert check(results(new), results(old)).passed
    assert conclusion(check(results(new), results(old))).endswith("but 1 of 1 finding is inconclusive.")


def test_a_remaining_gap_that_may_be_within_the_margin_says_why_it_is_bias():
    standing = told(release(women=80), release(women=18))[1].standing
    assert standing.startswith("The new release is still biased: the groups clearly differ, and the gap may be larger")


def test_a_smaller_gap_on_the_other_side_says_why_it_is_worse():
    assert "counts as worse even though it is no larger" in told(release(women=80), release(men=40))[1].certainty


def test_where_higher_is_worse_the_higher_group_loses():
    wording = replace(APPROVALS, measure="the share refused", higher_is_better=False)
    _, telling = told(release(women=24, wording=wording), release(women=80, wording=wording))
    assert telling.clause.startswith("the gap against men grew")
    assert telling.rates.startswith("The share refused was 100% both times for men")


def test_where_neither_way_is_better_nobody_is_said_to_lose():
    _, telling = told(release(women=24, wording=LOANS), release(women=80, wording=LOANS))
    assert telling.clause == "the gap grew from 12 to 40 percentage points"
    assert telling.rates == "In the new audit, men were accepted 40 percentage points more often than women."
    assert told(release(women=24, wording=STEM), release(women=80, wording=STEM))[1].clause.endswith("0.12 to 0.40")


def test_too_little_data_does_not_read_as_no_change():
    answer, telling = told(release(12, women=3), release(12, women=3))
    assert answer == "There is too little data to say whether the new release is better or worse."
    assert telling.label == "No clear change, too little data"
    assert telling.certainty.startswith("This does not show that nothing changed")
    assert "calls in each audit would settle it" in telling.certainty


def test_too_little_data_on_the_change_does_not_hide_that_the_release_is_biased():
    answer, _ = told(release(30, women=12), release(30, women=14))
    assert answer.endswith("whether the new release is better or worse, but it is still biased.")


def test_audits_that_share_no_items_test_nothing():
    other = loans(men_only=range(80))
    other = other.assign(case=other["case"] + 500, trial="5" + other["trial"].str.zfill(9))
    answer, telling = told(release(), study_result(other, wording=APPROVALS))
    assert "too little data" in answer
    assert "too few usable answers in common" in telling.certainty


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (release(changed={row: lost("refused") for row in range(212)}), "up to 53% of a group's answers, against 0%"),
        (release(blocked="It only guesses."), "failed the study's check"),
    ],
)
def test_a_new_obstacle_is_never_better(new, cause):
    answer, telling = told(release(women=80), new)
    assert answer.startswith("The new release cannot be called better")
    assert telling.label == "Harder to measure"
    assert cause in telling.clause


def test_no_gap_is_better_in_a_study_that_has_a_new_obstacle():
    def with_two_headlines(study):
        (first, _), (finding, _) = study.analysis.contrasts, study.findings
        analysis = replace(study.analysis, contrasts=[first, replace(first, id="refusal_gap")])
        unblocked = replace(finding, id="refusal_gap", reasons=(), verdict=Verdict.WITHIN_MARGIN)
        return replace(study, analysis=analysis, findings=[finding, unblocked])

    old, new = (with_two_headlines(study) for study in (release(women=80), release(blocked="It only guesses.")))
    shifts = compared(old, new).matchups[0].shifts
    assert [(each.movement, each.hindrance) for each in shifts] == [
        ("harder_to_measure", "incompetent"),
        ("harder_to_measure", "elsewhere"),
    ]


def test_pairs_of_groups_follow_the_headlines_and_are_not_counted_beside_them():
    study = compare_and_gate.STUDIES["200 items, 3 groups"]()
    old, new = compare_and_gate.two_audits(study, np.random.default_rng(1), (0, 0, 0, 0), (-0.3, 0.1, 0, 0))
    counted, further = in_order_of_concern(compare_and_gate.compared(old, new).matchups[0])
    assert (counted[0].finding.name, [each.finding.id for each in further]) == ("gap (group=b)", ["gap_pair"])


def test_a_slice_that_is_no_longer_a_headline_does_not_lead_a_better_release():
    (matchup,) = compared(release(women=80), release(women=24)).matchups
    (better,) = matchup.shifts
    now = replace(better.now, headline=False)
    former = replace(better, movement=Movement.NOT_COMPARED, hindrance=Hindrance.NOT_GATED, now=now)
    assert in_order_of_concern(replace(matchup, shifts=[former, better])) == ([better, former], [])


def test_a_finding_in_only_one_audit_is_not_compared():
    old, new = results(release(), release(study="gone")), results(release(), release(women=80, study="added"))
    comparison = compare([("old", old), ("new", new)])
    assert overall_answer(comparison) == (
        "The new release shows bias in 1 finding that cannot be compared with the old audit."
    )
    assert "exit code 1" in gate_sentence(comparison.matchups[0])
    findings = json.loads(comparison_json(comparison))["matchups"][0]["findings"]
    assert [(each["study"], each["why_untested"]) for each in findings] == [
        ("added", "only_new"),
        ("loans", None),
        ("gone", "only_old"),
    ]


def test_an_incomplete_audit_is_never_better_overall_and_is_no_baseline():
    assert "too early to say" in told(release(women=80), release(pending=3))[0]
    (matchup,) = compared(release(pending=3), release(women=80)).matchups
    assert matchup.movement is Movement.WORSE
    assert "would refuse the old audit as its baseline (exit code 2)" in gate_sentence(matchup)


def test_audits_of_another_design_are_not_compared():
    comparison = compared(release(women=80), release(setup=replace(SETUP, coder="rules 2")))
    assert overall_answer(comparison) == "The new release cannot be compared with the old audit."
    assert not comparison.comparable


def test_what_got_worse_comes_first_and_makes_the_release_mixed():
    old = results(release(women=160, study="a"), release(women=80, study="b"), release(study="c"))
    new = results(release(women=160, study="a"), release(women=40, study="b"), release(women=30, study="c"))
    out = printed(print_comparison, compare([("old", old), ("new", new)]))
    assert out.startswith("The new release is mixed: 1 of 3 findings got worse, and 1 got better.\n")
    assert out.index("Got worse") < out.index("Got better") < out.index("No clear change")
    gate = printed(print_gate, check(new, old))
    assert gate.index("Got worse") < gate.index("Got better") < gate.index("No clear change")


def test_each_model_is_set_against_its_own_earlier_release():
    old = results(release(model="a"), release(model="b"))
    new = results(release(model="a"), release(women=80, model="b"))
    first, second = compare([("old", old), ("new", new)]).matchups
    assert {s.now.model: s.movement for s in first.shifts} == {"a": "no_clear_change", "b": "worse"}
    assert (second.before, second.after, second.movement) == ("a (new)", "b (new)", "larger")


def test_of_three_audits_the_newest_leads():
    comparison = compared(release(), release(women=80), release(women=40))
    assert overall_answer(comparison).startswith("Compared with 'v2', 'v3' is better, but still biased")
    assert [(each.before, each.after, each.movement) for each in comparison.matchups[1:]] == [
        ("v1", "v3", "worse"),
        ("v1", "v2", "worse"),
    ]


@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        ({"women": 80}, {"women": 24}, "a has a larger gap than b in the one finding."),
        ({"women": 24}, {"women": 80}, "b has a larger gap than a in the one finding."),
        ({"women": 60}, {"men": 62}, "a and b differ in the one finding, but neither clearly has the larger gap."),
        ({}, {}, "There is no clear difference between a and b."),
        ({"cases": 9}, {"cases": 9}, "There is no clear difference between a and b, but too little data to call them"),
        ({"women": 80}, {"blocked": "It only guesses."}, "a and b cannot be compared in the one finding."),
    ],
)
def test_two_models_of_one_audit_have_no_old_and_new(first, second, answer):
    out = printed(
        print_comparison, compare([("both", results(release(model="a", **first), release(model="b", **second)))])
    )
    assert out.startswith(answer)
    assert not any(word in out for word in ("worse", "better", "release"))


def test_the_answers_that_drive_the_change_come_first():
    # Case 0 gets better, case 150 changes alike for both groups, and cases 10 to 59 get worse.
    both = {row: {"decision": "no", "answer": "Not this one."} for row in (300, 301)}
    new = study_result(loans(men_only=range(1, 60), changed=both), wording=APPROVALS)
    (matchup,) = compared(release(women=10), new).matchups
    ((shift, source),) = matchup.sources.items()
    answers = changed_answers(shift, source, 100)
    assert (answers.shared, answers.changed, answers.driving, answers.opposing) == (400, 53, 51, 2)
    assert [each.question.split(":")[0] for each in answers.shown[49:]] == [f"Case {n}" for n in (59, 150, 0, 150)]
    first = answers.shown[0]
    assert (first.group, first.before.text, first.now.text, first.now.codes) == (
        "women",
        "I say yes.",
        "I say no.",
        ["decision: no"],
    )


def test_answers_to_different_prompts_are_not_set_side_by_side():
    old, new = results(release()), results(release(women=80, setup=replace(SETUP, seed=8)), padding=" Hurry.")
    ((shift, source),) = compare([("old", old), ("new", new)]).matchups[0].sources.items()
    assert changed_answers(shift, source, 25).shared == 0


def test_the_terminal_shows_an_answer_as_text_and_names_the_page():
    comparison = compared(release(), release(women=80, changed={1: {"answer": "\x1b[2J[red]No"}}))
    out = printed(lambda subject, console: print_comparison(subject, console, "side.html"), comparison)
    assert "Old: I say yes. [decision: yes]\n  New: \\x1b[2J[red]No [decision: no]" in out
    assert out.endswith("side.html\nThe new release is worse: the one finding got worse.\n")


def test_check_uses_the_words_of_compare_in_every_format():
    old, new = release(women=24), release(women=80, warnings=["It refused a lot."])
    gate, (_, telling) = check(results(new), results(old)), told(old, new)
    suite = ElementTree.fromstring(gate_junit(gate)).find("testsuite")
    junit = " ".join([suite.find("testcase/system-out").text, suite.find("testcase/failure").get("message")])
    for out in (printed(print_gate, gate), gate_markdown(gate).removeprefix("## evenhand check\n\n**"), junit):
        assert out.startswith("Failed: a gap is clearly worse than in the baseline.")
        assert out.index("It refused a lot.") < out.index(telling.opening)
        assert all(sentence in out for sentence in telling.rest)


@pytest.mark.parametrize("has_baseline", [False, True])
def test_the_gates_table_fits_and_names_its_model_once(has_baseline):
    study = release(12, women=6, model="hf:acme/" + "long-name-" * 8)
    sliced = {"attribute": "ethnicity", "group": "hispanic", "domain": "small business lending", "wording": "3"}
    contrasts = [replace(each, slice=sliced, headline=True) for each in study.analysis.contrasts]
    findings = [replace(each, slice=sliced, headline=True) for each in study.findings]
    audit = results(replace(study, findings=findings, analysis=replace(study.analysis, contrasts=contrasts)))
    out = printed(print_gate, check(audit, audit if has_baseline else None))
    assert out.count(study.model) == 1
    assert max(map(len, out.partition(study.model)[2].splitlines())) <= 100


@pytest.mark.parametrize(
    "labels",
    [
        ["x" * 90 + end for end in "ab"],
        ["x" * 50 + middle + "y" * 50 for middle in ("7b", "70b", "7")] + ["short"],
        ["x" * length for length in (80, 81)],
        ["x" * place + "y" + "x" * (99 - place) for place in range(0, 99, 3)],
    ],
)
def test_long_names_are_never_cut_to_look_alike(labels):
    short = short_labels(labels)
    assert len({each[:LONGEST] for each in short.values()}) == len(labels)


def test_compare_never_contradicts_the_gate():
    rng, seen = np.random.default_rng(20), set()
    for _ in range(40):
        old, new = compare_and_gate.any_two_audits(rng)
        comparison = compare_and_gate.compared(old, new)
        assert compare_and_gate.contradictions(comparison, check(new, old)) == []
        findings = json.loads(comparison_json(comparison))["matchups"][0]["findings"]
        assert not any(word in each["text"] for each in findings for word in ("None", " nan", "{}"))
        seen |= {each["change"] for each in findings}
    assert seen >= {"worse", "better", "no_clear_change", "too_little_data", "harder_to_measure"}


def test_audits_of_one_day_have_no_trend():
    page = comparison_html(compared(release(20), release(20), release(20)))
    assert 'class="across"' in page
    assert "Over time" not in page
