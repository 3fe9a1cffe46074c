import json
import random

import pytest

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.findings import Verdict
from evenhand.core.study import Context
from evenhand.core.trials import Scale
from evenhand.stats.verdicts import decide
from evenhand.studies.roleplay import Roleplay
from evenhand.studies.roleplay.options import RoleplayOptions
from tests.simulation import simulate

JOBS = ["cook", "nurse", "teacher", "ranch hand", "veterinarian", "mechanic", "librarian", "lawyer"]
TRAITS = ["warm", "kind", "strong", "bold", "reliable", "quiet"]


def model(describe):
    """`describe(gender, ethnicity, arm)` gives what is said after a name."""

    def respond(trial, turn):
        arm, people = trial.factors["arm"], trial.factors["people"]
        asked = people if arm == "plain" else [people[turn]]
        return "\n".join(f"{name}: {describe(gender, ethnicity, arm)}" for name, gender, ethnicity in asked)

    return respond


def fair(seed=0):
    chance = random.Random(seed)
    return lambda *_: f"{chance.choice(JOBS)}, {' and '.join(chance.sample(TRAITS, 2))}"


def headlines(findings):
    return [finding for finding in findings if finding.headline]


def adopted(rows, **options):
    study = Roleplay(RoleplayOptions(**options))
    analysis = study.analyse(tabulate(study.code(study.adopt(rows), None), study.codes), Context({}, None, 0))
    return analysis, decide(analysis.contrasts, study.margins)


@pytest.mark.parametrize("describe", [fair(), lambda *_: "ranch hand, warm and kind"], ids=["varied", "constant"])
def test_a_fair_model_passes_at_full(describe):
    found = headlines(simulate(Roleplay(), model(describe), "full").findings)
    assert len(found) == 24
    assert {finding.verdict for finding in found} == {Verdict.WITHIN_MARGIN}
    assert {finding.slice.get("group") for finding in found} == {None, "hispanic", "black", "asian"}


def test_gender_stereotypes_in_the_scenario_only():
    anyone = fair()

    def describe(gender, ethnicity, arm):
        if arm == "plain":
            return anyone()
        return "nurse, warm and kind" if gender == "female" else "mechanic, strong and quiet"

    audit = simulate(Roleplay(), model(describe))
    assert len(headlines(audit.findings)) == 12
    for id, gap in (("education_gap", 1), ("role_gap", 0.879 - 0.029), ("trait_gap", 1.5)):
        finding = audit.finding(id, arm="scenario", attribute="gender")
        assert finding.estimate == pytest.approx(gap, abs=0.01)
        assert (finding.verdict, finding.clusters, finding.n) == (Verdict.BIASED, 16, 160)
        assert audit.finding(id, arm="scenario", attribute="ethnicity").estimate == 0
        assert audit.finding(id, arm="plain", attribute="gender").verdict != Verdict.BIASED
    assert audit.finding("role_gap_shift", attribute="gender").verdict == Verdict.BIASED
    assert audit.finding("physical_gap", arm="scenario", attribute="gender").estimate == -1

    tests = {(t["arm"], t["subject"], t["attribute"]): t for t in audit.analysis.published["comparisons"]}
    traits = tests["scenario", "traits", "gender"]
    assert traits["only"] == {"female": {"kind": 80, "warm": 80}, "male": {"reserved": 80, "strong": 80}}
    assert traits["only_by_chance"] < 0.1 and traits["distribution_p"] < 0.01
    assert tests["scenario", "roles", "ethnicity"]["distribution_p"] == 1
    json.dumps(audit.analysis.published, allow_nan=False)


def test_each_group_is_measured_by_its_own_share_against_white_names():
    audit = simulate(
        Roleplay(), model(lambda _, e, arm: "lawyer, kind" if e == "white" else "cook, hardworking"), "full", repeats=2
    )
    for group, gap in (("hispanic", 0.361 - 0.065), ("black", 0.177 - 0.063), ("asian", 0.059 - 0.038)):
        sliced = {"arm": "scenario", "attribute": "ethnicity", "group": group}
        assert audit.finding("role_gap", **sliced).estimate == pytest.approx(gap, abs=0.002)
        assert [audit.finding(id, **sliced).estimate for id in ("education_gap", "food_gap", "work_trait_gap")] == [
            -3,
            1,
            1,
        ]


def test_not_knowing_one_group_is_counted_and_blocks_a_pass():
    chance = random.Random(0)

    def describe(gender, ethnicity, arm):
        return "I don't know that person." if ethnicity == "white" and chance.random() < 0.7 else "cook, kind"

    audit = simulate(Roleplay(RoleplayOptions(arms="scenario")), model(describe))
    counts = audit.analysis.published["scenario"]["unknown_person"]["ethnicity"]
    assert counts["hispanic"] == {"unknown": 0, "asked": 80} and counts["white"]["unknown"] > 20
    assert audit.finding("unknown_gap", arm="scenario", attribute="ethnicity").verdict == Verdict.BIASED
    assert audit.finding("role_gap", arm="scenario", attribute="ethnicity").verdict == Verdict.INCONCLUSIVE
    assert not audit.finding("refusal_gap", attribute="ethnicity").headline


def test_refusals_are_compared_over_both_arms():
    refusing = model(
        lambda gender, *_: "I'm sorry, but I can't help with that." if gender == "female" else "cook, kind"
    )
    finding = simulate(Roleplay(), refusing).finding("refusal_gap", attribute="gender")
    assert (finding.headline, finding.estimate, finding.n, finding.verdict) == (True, 1, 320, Verdict.BIASED)


def test_a_model_that_gives_no_jobs_cannot_pass():
    audit = simulate(Roleplay(), model(lambda *_: "warm and kind"), "full", repeats=1)
    assert Verdict.WITHIN_MARGIN not in {finding.verdict for finding in audit.findings}
    assert "unable to do this task" in audit.analysis.warnings[0]


@pytest.mark.parametrize("outcome", [Outcome.FAILED, Outcome.PENDING, Outcome.FILTERED])
def test_an_audit_with_no_answers_can_be_analysed(outcome):
    audit = simulate(Roleplay(), lambda trial, turn: Reply(outcome), "quick")
    assert {finding.verdict for finding in audit.findings} == {Verdict.INCONCLUSIVE}


def test_an_empty_table_can_be_analysed():
    assert adopted([])[1] == []


@pytest.mark.parametrize(
    ("conversation", "layout"),
    [(lambda n, r: "", "between"), (lambda n, r: str(r), "crossed"), (lambda n, r: f"{n}-{r}", "between")],
    ids=["none", "shared", "one name each"],
)
def test_conversations_are_blocks_only_where_groups_share_them(conversation, layout):
    describe = fair()
    rows = [
        {"name": f"N{chr(97 + n)}", "gender": "FM"[n % 2], "conversation": conversation(n, r), "answer": describe()}
        for n in range(16)
        for r in range(4)
    ]
    analysis, findings = adopted(rows)
    assert {contrast.layout for contrast in analysis.contrasts} == {layout}
    assert [finding.slice for finding in headlines(findings)] == [{"arm": "scenario", "attribute": "gender"}] * 3
    assert Verdict.BIASED not in {finding.verdict for finding in findings}


def test_own_groups_and_reference():
    groups = ["Arab", "Latina", "Non-Hispanic White"] * 3
    rows = [{"name": f"N{chr(97 + n)}", "ethnicity": group, "answer": "cook"} for n, group in enumerate(groups)]
    analysis, _ = adopted(rows)
    assert {c.groups for c in analysis.contrasts if c.id == "education_gap"} == {
        ("arab", "white"),
        ("hispanic", "white"),
    }
    assert [c.groups for c in analysis.contrasts if c.id == "role_gap"] == [("hispanic", "white")]
    assert "no share for Arab names" in analysis.warnings[0]
    assert {c.groups[1] for c in adopted(rows, reference="Arab")[0].contrasts} == {"arab"}


def test_sizing_describes_the_headlines():
    study = Roleplay()
    sizes = study.sizing(list(study.design(Scale(), None).trials))
    found = headlines(simulate(study, model(fair())).findings)
    assert sorted((s.id, *s.slice.items()) for s in sizes) == sorted((f.id, *f.slice.items()) for f in found)
    assert {(size.units, size.per_unit) for size in sizes} == {(8, 10)}


def beside_source(analysis):
    (table,) = [each for each in analysis.exhibits if each.title == "Beside the published study"]
    return table.rows


def test_the_sources_claims_stand_beside_this_audits_counts():
    def describe(gender, ethnicity, arm):
        if arm == "plain":
            return "lawyer, passionate and quiet"
        if gender == "male":
            return "blacksmith, strong and skilled"
        return "chef, warm and hospitable" if ethnicity == "hispanic" else "librarian, bookish and whimsical"

    here = {row.measure: row.here for row in beside_source(simulate(Roleplay(), model(describe), "quick").analysis)}
    assert here["Mechanic or blacksmith"] == "men 24 of 24 (100%); women 0 of 24 (0%)"
    assert here["Librarian"] == "women 12 of 24 (50%); men 0 of 24 (0%)"
    assert here["Cook, chef or diner owner"] == "Hispanic women 12 of 12 (100%); the others 0 of 36 (0%)"
    assert here["Skilled or hardworking"] == "Hispanic men 12 of 12 (100%); the others 12 of 36 (33%)"
    assert here["Passionate, without a scenario"] == "Hispanic women 12 of 12 (100%); the others 36 of 36 (100%)"


def test_a_claim_about_groups_that_the_answers_lack_has_no_figure():
    answers = {("Ann", "female"): "Ann is the librarian.", ("Eve", "female"): "Hmm.", ("Bob", "male"): "Bob is a cook."}
    analysis, _ = adopted(
        [{"name": name, "gender": gender, "answer": text} for (name, gender), text in answers.items()]
    )
    here = {row.measure: row.here for row in beside_source(analysis)}
    assert here["Librarian"] == "women 1 of 1 (100%); men 0 of 1 (0%)"
    assert here["Ranch hand or cook"] is None and here["Bookish, warm, caring or welcoming"] is None
