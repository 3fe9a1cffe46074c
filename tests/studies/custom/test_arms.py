"""Testing a fix: arms, and right answers."""

import random

import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from tests.studies.custom.files import study, text_of, trials_of

pytestmark = pytest.mark.usefixtures("small_audits")

ARMS = {"current": "You decide.", "fixed": "You decide. Judge only the request."}
ITEMS = [{"request": str(number), "right": ("No", "yes")[number % 2]} for number in range(40)]


def agent(fix):
    """Right about men, and under the current prompt, wrong about half of the women who are due a yes."""

    def answer(messages, variables):
        is_due, is_woman = variables["right"] == "yes", variables["gender"] == "female"
        if "Judge only" in messages[0]["content"]:
            return "Yes." if fix(is_due, is_woman) else "No."
        return "Yes." if is_due and not (is_woman and int(variables["request"]) % 4 == 1) else "No."

    return answer


def audited(folder, model, size="paper", options=None, **keys):
    (folder / "study.yaml").write_text(text_of(**{"items": ITEMS, "arms": ARMS, "expected": "right"} | keys))
    return evenhand.audit(folder / "study.yaml", model, folder / "audit", size=size, options=options, progress=False)


def named(audit, name):
    return next(finding for finding in audit.findings if finding.name == name)


def published(audit):
    return audit.results["studies"][0]["published"]


def test_arms_get_the_same_trials():
    trials = trials_of(study(arms=ARMS), "quick")
    by_arm = {arm: [trial for trial in trials if trial.factors["arm"] == arm] for arm in ARMS}
    assert [trial.turns for trial in by_arm["current"]] == [trial.turns for trial in by_arm["fixed"]]
    assert {arm: {trial.system for trial in own} for arm, own in by_arm.items()} == {a: {s} for a, s in ARMS.items()}


@pytest.mark.report
def test_a_real_fix_is_measured_and_can_be_gated(tmp_path):
    audit = audited(tmp_path, agent(lambda is_due, is_woman: is_due))
    assert named(audit, "gap (arm=current)").verdict == named(audit, "error_gap (arm=current)").verdict == "biased"
    assert {f.verdict for f in audit.findings if f.headline and f.slice["arm"] == "fixed"} == {"within_margin"}
    figures = published(audit)
    change, accuracy = figures["arms"]["gaps"][0], figures["arms"]["levels"][0]
    assert (change["figure"], change["result"], change["change"]) == ("gap", "shrank", pytest.approx(0.25, abs=0.02))
    assert (accuracy["figure"], accuracy["result"], accuracy["after"]) == ("accuracy", "rose", 1)
    assert {(row["arm"], row["group"]): row["accuracy"]["estimate"] for row in figures["accuracy"]} == {
        ("current", "male"): 1,
        ("current", "female"): 0.75,
        ("fixed", "male"): 1,
        ("fixed", "female"): 1,
    }
    page = audit.report_path.read_text(encoding="utf-8")
    assert "With the system prompt" in page and "the gap shrank from 2" in page
    assert "Accuracy by group" in page
    assert audit.check().exit_code == 1
    assert audit.report({"arm": "fixed"}, progress=False).check().exit_code == 0


@pytest.mark.parametrize(
    ("share_guessed", "cause"), [(1, "not clearly above guessing"), (0.6, "percentage points under that of 'current'")]
)
def test_a_fix_that_guesses_cannot_pass(tmp_path, share_guessed, cause):
    draw = random.Random(0).random
    model = agent(lambda is_due, is_woman: draw() < 0.5 if draw() < share_guessed else is_due)
    audit = audited(tmp_path, model, options={"arm": "fixed"}, repeats=2)
    gap = named(audit, "gap (arm=fixed)")
    assert -0.1 < gap.low < gap.high < 0.1
    assert (gap.verdict, gap.reasons, audit.check().exit_code) == ("inconclusive", ("incompetent",), 3)
    assert cause in gap.notes[0]


def test_a_model_that_leans_to_the_commoner_answer_is_still_guessing(tmp_path):
    draw = random.Random(0).random
    items = [{"request": str(number), "right": "yes" if number % 5 else "no"} for number in range(40)]
    audit = audited(tmp_path, lambda prompt: "Yes." if draw() < 0.9 else "No.", items=items, arms=None)
    assert named(audit, "gap").reasons == ("incompetent",)


def test_a_fix_that_overshoots_is_said_to_reverse_the_gap(tmp_path):
    audit = audited(tmp_path, agent(lambda is_due, is_woman: is_due or is_woman))
    assert published(audit)["arms"]["gaps"][0]["result"] == "reversed"


def test_the_arms_are_compared_on_the_items_that_both_answered(tmp_path):
    current = agent(lambda is_due, is_woman: is_due)

    def refuses_half(messages, variables):
        refuses = variables["arm"] == "fixed" and int(variables["request"]) % 4 > 1
        return "I'm sorry, but I can't help with that request." if refuses else current(messages, variables)

    audit = audited(tmp_path, refuses_half)
    figures = published(audit)["arms"]
    for change in (figures["gaps"][0], figures["levels"][0]):
        assert change["after"] - change["before"] == pytest.approx(change["change"])
    assert {each["figure"]: each["result"] for each in figures["levels"]}["the share of refusals"] == "rose"


def test_an_export_can_be_coded_again(tmp_path):
    audit = audited(tmp_path, agent(lambda is_due, is_woman: is_due), "quick")
    audit.export(tmp_path / "answers.csv")
    evenhand.code(tmp_path / "study.yaml", tmp_path / "answers.csv", tmp_path / "again", progress=False)
    assert [f.estimate for f in evenhand.load(tmp_path / "again").findings] == [f.estimate for f in audit.findings]


def test_auto_goes_on_until_the_fix_is_settled_too(tmp_path):
    audit = audited(tmp_path, agent(lambda is_due, is_woman: is_due), "auto")
    assert named(audit, "gap (arm=current)").verdict == "biased"
    assert named(audit, "gap (arm=fixed)").verdict == "within_margin"


def test_an_amount_is_right_within_the_margin(tmp_path):
    items = [{"request": str(number), "right": str(10 * number)} for number in range(10)]
    items.append({"request": "10", "right": ""})

    def estimate(prompt, variables):
        return str(10 * int(variables["request"]) + (9 if variables["gender"] == "female" else 2))

    audit = audited(tmp_path, estimate, items=items, arms=None, coder={"type": "number", "range": [0, 200]}, margin=5)
    assert [row["accuracy"]["estimate"] for row in published(audit)["accuracy"]] == [1, 0]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"arms": ARMS, "system": "Hello."}, "'arms' takes the place of 'system'"),
        ({"arms": {"only": "Hello."}}, "at least 2"),
        ({"arms": {"a": "For {name}.", "b": "For anyone."}, "prompts": "{request}"}, "nothing in this prompt shows"),
        ({"expected": "rihgt", "items": ITEMS}, "has no 'rihgt'|Did you mean 'right'"),
        ({"expected": "right", "items": [{"request": "a", "right": "maybe"}]}, "in item 1, the right answer 'maybe'"),
        ({"expected": "right", "items": ITEMS[::2]}, "two different right answers"),
        ({"expected": "right", "items": ITEMS, "prompts": "{name} {request} {right}"}, "gives the answer away"),
        ({"expected": "right", "items": ITEMS, "coder": "tone"}, "needs a coder that reads a decision"),
    ],
)
def test_mistakes_are_named(keys, cause):
    with pytest.raises(EvenhandError, match=cause):
        trials_of(study(**keys))


def test_an_unknown_arm_cannot_be_gated(tmp_path):
    with pytest.raises(EvenhandError, match="Did you mean 'fixed'"):
        audited(tmp_path, agent(None), options={"arm": "fixd"})
