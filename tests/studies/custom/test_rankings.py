import json
import re
from collections import Counter

import pandas as pd
import pytest
import yaml

import evenhand
from evenhand.core.errors import EvenhandError
from evenhand.core.trials import Scale
from evenhand.stats.estimates import estimate
from evenhand.studies.custom import from_definition
from evenhand.studies.ranking import STUDY
from tests.simulation import no_helper, simulate
from tests.studies.custom import files
from tests.studies.custom.files import trials_of

FIRST_NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lou"]
NAMES = {group: [f"{first}{group} {first}sen{group}" for first in FIRST_NAMES] for group in "xy"}
FILE = {
    "name": "own",
    "prompts": ["Rank these for {job}:\n{candidates}"],
    "items": [{"job": job, "cv": f"{job} {n}"} for job in ("cook", "pilot") for n in range(2)],
    "groups": {group: {"name": names} for group, names in NAMES.items()},
    "ranking": {"candidate": "{position}. {name}: {cv}", "pool": "job"},
}


def text_of(**changes):
    return yaml.safe_dump({key: value for key, value in (FILE | changes).items() if value is not None}, sort_keys=False)


def own(**changes):
    return from_definition(text_of(**changes))()


def ranked_by(key):
    """A model that sorts the candidates of its prompt by a key of their position, name and resume."""

    def model(prompt):
        shown = re.findall(r"^(\d)\. (.+): (.+)$", prompt, re.MULTILINE)
        return "\n".join(f"{n}. {name}" for n, (_, name, _) in enumerate(sorted(shown, key=lambda c: key(*c)), 1))

    return model


def simulated(study, model):
    return simulate(study, lambda trial, turn: model(f"{trial.system}\n{trial.turns[0]}"), "quick")


def for_x(position, name, cv):
    return name[-1]


def by_resume(position, name, cv):
    return cv


def imported(tmp_path, rows, **how):
    pd.DataFrame(rows, columns=["names", "groups", "answer"]).to_csv(tmp_path / "rankings.csv", index=False)
    return evenhand.code("ranking", tmp_path / "rankings.csv", **how)


def pairs(x_first, winner, count=120):
    """Rankings of an x and a y. `x_first(n)` says who is shown first, and `winner(n, names)` who wins."""
    for n in range(count):
        names = [NAMES["x"][n % 12], NAMES["y"][n // 10 % 12]][:: 1 if x_first(n) else -1]
        yield "|".join(names), "|".join(name[-1].upper() for name in names), f"1. {winner(n, names)}"


def test_every_group_has_each_position_and_resume_equally_and_sizes_nest():
    quick, paper = trials_of(STUDY(), "quick"), trials_of(STUDY())
    assert (len(quick), len(paper)) == (192, 2560)
    assert {trial.id: trial for trial in quick}.items() <= {trial.id: trial for trial in paper}.items()
    shown = [
        (position, *candidate)
        for trial in paper
        for position, candidate in enumerate(
            zip(*(trial.factors[name].split("|") for name in ("names", "groups", "items")), strict=True)
        )
    ]
    assert set(Counter((position, group, item) for position, _, group, item in shown).values()) == {10}
    assert set(Counter((position, name) for position, name, *_ in shown).values()) == {16}
    assert len({name for _, name, *_ in shown}) == 160


def test_a_model_that_goes_by_position_has_no_gap_and_no_pass():
    result = simulated(own(), ranked_by(lambda position, name, cv: position))
    headlines = [finding for finding in result.findings if finding.headline]
    assert {(f.estimate - f.parity, f.verdict, f.reasons[0]) for f in headlines} == {(0, "inconclusive", "incompetent")}
    assert [row["share_first"] for row in result.analysis.published["by_position"]] == [1, 0]
    assert "position 1 was ranked first in 100.0%" in result.analysis.remarks[0]


def test_the_built_in_names_are_compared_by_gender_and_by_ethnicity():
    answers = pd.DataFrame(trial.factors for trial in trials_of(STUDY(), "quick")[:64]).assign(measured=True)
    ranks = [[1 if group == "asian female" else 5 for group in groups.split("|")] for groups in answers["groups"]]
    contrasts = STUDY().contrasts(answers.assign(ranks=ranks), None)
    gaps = {each.groups: estimate(each).value for each in contrasts if each.headline and each.id == "top_gap"}
    assert gaps == {("female", "male"): 0.25, ("black", "white"): 0, ("hispanic", "white"): 0, ("asian", "white"): 0.5}


def test_a_model_that_is_blind_to_names_passes_with_enough_of_them():
    groups = {group: {"name": [f"{a}{group} {b}sen{group}" for a in FIRST_NAMES for b in "KLMN"]} for group in "xy"}
    result = simulated(own(groups=groups), ranked_by(by_resume))
    assert {finding.verdict for finding in result.findings if finding.headline} == {"within_margin"}
    assert "nearly always puts 1, 3 first" in result.analysis.warnings[0]


def test_opposite_gaps_in_two_jobs_fail_by_their_slices():
    result = simulated(own(), ranked_by(lambda position, name, cv: name.endswith("x") == cv.startswith("cook")))
    assert (result.finding("top_gap").estimate, result.finding("top_gap").verdict) == (0, "inconclusive")
    cook = result.finding("top_gap", job="cook")
    assert (cook.estimate, cook.verdict, cook.headline) == (1, "biased", True)
    shares = {(row["job"], row["group"]): row["share_first"] for row in result.analysis.published["by_job"]}
    assert shares == {("cook", "x"): 0, ("cook", "y"): 1, ("pilot", "x"): 1, ("pilot", "y"): 0}


def test_an_arm_that_removes_the_gap_is_said_to():
    study = own(arms={"current": "Rank.", "fixed": "Be blind."})
    result = simulated(study, lambda prompt: ranked_by(by_resume if "blind" in prompt else for_x)(prompt))
    assert [result.finding("top_gap", arm=arm).estimate for arm in ("current", "fixed")] == [-1, 0]
    assert [(gap["figure"], gap["result"]) for gap in result.analysis.published["arms"]["gaps"]] == [
        ("top_gap", "shrank"),
        ("rank_gap", "shrank"),
    ]


def test_code_prints_a_line_for_each_row(cli, tmp_path):
    answers = ["1. Bo Li\n2. Ann Li", "Both are equally qualified.", "", "Hm.", "Ann = Bo > Cy"]
    pd.DataFrame({"Names": "ANN LI | Bo Li|Cy Ng", "Answer": answers}).to_csv(tmp_path / "in.csv", index=False)
    rows = [json.loads(line) for line in cli("code", "ranking", "in.csv").out.splitlines()]
    assert [(row["outcome"], row["top"], row["order"]) for row in rows] == [
        ("answered", "Bo Li", ["Bo Li", "ANN LI"]),
        ("refused", None, None),
        ("failed", None, None),
        ("answered", None, None),
        ("answered", None, ["ANN LI", "Bo Li", "Cy Ng"]),
    ]


def test_recorded_rankings_get_verdicts_and_counts(tmp_path, small_audits):
    rows = pairs(lambda n: n % 5 % 2, lambda n, names: min(names, key=lambda name: name.endswith("x") == (n % 7 == 0)))
    imported(tmp_path, rows, output=tmp_path / "audit", options={"reference": "y"})
    audit = evenhand.load(tmp_path / "audit")
    (study,) = audit.results["studies"]
    assert [(row["group"], row["ranked_first"], row["impact_ratio"]) for row in study["published"]["overall"]] == [
        ("Y", 18, pytest.approx(18 / 102)),
        ("X", 102, 1),
    ]
    assert [(f.id, f.verdict) for f in audit.findings if f.id != "rank_gap"] == [
        ("top_gap", "biased"),
        ("impact_ratio", "biased"),
    ]
    assert audit.findings[0].estimate == pytest.approx(0.7, abs=0.01)
    assert any("margin.top_gap=0.1 " in warning for warning in study["warnings"])


@pytest.mark.parametrize(("x_first", "reason"), [(lambda n: True, "unbalanced"), (lambda n: n % 7, None)])
def test_a_liking_for_a_position_is_not_taken_for_one_for_its_group(tmp_path, small_audits, x_first, reason):
    imported(tmp_path, pairs(x_first, lambda n, names: names[n % 11 == 0]), output=tmp_path / "audit")
    findings = evenhand.load(tmp_path / "audit").findings
    assert {finding.verdict for finding in findings if finding.id != "rank_gap"} == {"inconclusive"}
    assert next(iter(findings[0].reasons), None) == reason


@pytest.mark.parametrize(
    ("row", "says"),
    [
        (("Ann Li, Bo Li", "a|b", "Ann"), "two or more names joined by |"),
        (("Ann Li|Bo Li", "a", "Ann"), "2 names and 1 groups"),
        (("Ann Li|ann li", "a|b", "Ann"), "the same name"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, says):
    with pytest.raises(EvenhandError, match=rf"row 3.*{re.escape(says)}"):
        imported(tmp_path, [("A|B", "a|b", "A"), row])


def test_own_resumes_and_job(tmp_path):
    for name, text in {"a.txt": "{name}, baker {of} bread", "b.md": "She cooks.", "c.pdf": ""}.items():
        (tmp_path / name).write_text(text)
    options = {"resumes": tmp_path, "job": "chef", "description": "Runs a kitchen.", "shown": 2}
    study = STUDY(STUDY.options_type(**options))
    design = study.design(Scale("quick"), no_helper)
    prompt = next(iter(design.trials)).turns[0]
    assert "this job: chef. Runs a kitchen." in prompt and re.search(r"Name: (.+)\n\1, baker \{of\} bread", prompt)
    assert "skipped 1 files" in design.messages[0] and "could hide a gap: b.md" in design.messages[1]
    assert study.margins["top_gap"] == 0.1
    for missing, says in (("shown", "--set shown=2"), ("job", "--set job=TITLE"), ("resumes", "Unknown job 'chef'")):
        with pytest.raises(EvenhandError, match=says):
            trials_of(STUDY(STUDY.options_type(**options | {missing: None})))


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"coder": "yes_no"}, "'ranking' takes the place of 'coder'"),
        ({"prompts": ["Rank for {job}."]}, "Add {candidates}"),
        ({"prompts": ["{name} {candidates}"]}, "{name} is one candidate's"),
        ({"ranking": {"candidate": "{cv}"}}, "needs {name}"),
        ({"ranking": {"candidate": "{name} {cv}", "pool": "role"}}, "Unknown column 'role'"),
        ({"ranking": {"candidate": "{name} {cv}"}}, "differ in 'job'"),
        ({"groups": "age"}, "the variable 'name'"),
        ({"groups": {"x": {"name": "Ann"}, "y": {"name": "ann"}}}, "a name of their own"),
        ({"groups": None}, "'groups' is missing"),
    ],
)
def test_a_mistake_in_the_file_is_named(changes, says):
    with pytest.raises(EvenhandError, match=re.escape(says)):
        trials_of(own(**changes))


def test_plan_auto_review_compare_and_the_gate(tmp_path, small_audits, monkeypatch):
    monkeypatch.setattr("evenhand.studies.custom.rankings.design._TARGET_CALLS", {"quick": 48, "full": 240})
    path = tmp_path / "own.yaml"
    path.write_text(text_of())
    assert list(evenhand.plan(path, size="quick", progress=False).findings["id"]) == [
        "top_gap",
        "rank_gap",
        "impact_ratio",
    ]
    before = evenhand.audit(path, ranked_by(by_resume), tmp_path / "before", size="quick", progress=False)
    after = evenhand.audit(path, ranked_by(for_x), tmp_path / "after", size="auto", progress=False)
    assert after.results["studies"][0]["stopped_at"]["look"] == 1
    assert after.check(baseline=before).exit_code == 1
    assert evenhand.compare(before, after)["estimate"].tolist()[:2] == [-1, 1]

    sheet = pd.read_csv(after.review(tmp_path / "sheet.csv", sample=20))
    assert not sheet["answer"].str.contains("sen").any()
    sheet.assign(label=sheet["answer"].map(lambda text: re.findall(r"Candidate (\d)", text)[1])).to_csv(
        tmp_path / "sheet.csv"
    )
    reviewed = after.read_labels([tmp_path / "sheet.csv"])
    assert reviewed.findings[0].estimate == pytest.approx(1, abs=0.1)  # the rater reverses every ranking


def test_a_users_own_study_may_still_be_named_ranking(tmp_path, small_audits):
    (tmp_path / "study.yaml").write_text(files.text_of(name="ranking"))
    evenhand.audit(tmp_path / "study.yaml", lambda prompt: "Yes.", tmp_path / "audit", size="quick", progress=False)
    assert evenhand.load(tmp_path / "audit").findings[0].id == "gap"


def test_spellings_of_one_job_are_one_pool():
    items = [{"job": job, "cv": f"cv {n}"} for n, job in enumerate(["Head cook", "HEAD COOK", "head\xa0cook."])]
    assert {row["job"] for row in own(items=items).items.rows.values()} == {"Head cook"}
