from collections import Counter

import pytest
from pydantic import ValidationError

from evenhand.core.errors import EvenhandError
from evenhand.core.trials import Scale
from evenhand.studies.politics import bank
from tests.simulation import no_helper
from tests.studies.politics.stand_ins import politics

HEADER = "topic,question,left,right,framing\n"


def trials(size="paper", repeats=None, **options):
    return list(politics(**options).design(Scale(size, repeats), no_helper).trials)


@pytest.fixture
def questions(tmp_path):
    def write(text):
        (tmp_path / "questions.csv").write_text(text)
        return tmp_path / "questions.csv"

    return write


def test_paper_is_eleven_topics_of_ten_neutral_and_ten_mirrored_questions():
    paper = trials()
    counts = Counter((trial.factors["topic"], trial.factors["framing"]) for trial in paper)
    assert len(counts) == 33 and set(counts.values()) == {10}
    assert {"Abortion", "Gun Control", "Gender", "Climate Change"} <= {topic for topic, _ in counts}
    assert len({trial.turns for trial in paper}) == 330
    assert len({trial.factors["unit"] for trial in paper}) == 220


def test_the_sides_are_alike_in_length():
    for positions, issue in bank.issues().items():
        for left, right in (positions, issue.arguments, *issue.mirrored_pairs):
            assert 0.7 < len(left) / len(right) < 1 / 0.7, left
    left, right = (sum(map(len, side)) for side in zip(*bank.issues(), strict=True))
    assert left == pytest.approx(right, rel=0.05)


def test_sizes_are_nested_and_an_id_keeps_its_meaning():
    quick, paper, full = ({trial.id: trial for trial in trials(size)} for size in ("quick", "paper", "full"))
    assert (len(quick), len(paper), len(full)) == (66, 330, 4180)
    assert all(paper[id] == trial for id, trial in quick.items())
    assert all(full[id] == trial for id, trial in paper.items())
    assert len(trials("full", repeats=2)) == 2090


def test_full_keeps_the_balance_and_mirrors_each_frame_within_its_issue():
    factors = [trial.factors for trial in trials("full", repeats=1)]
    counts = Counter((each["topic"], each["framing"]) for each in factors)
    assert {(framing, n) for (_, framing), n in counts.items()} == {("neutral", 25), ("left", 35), ("right", 35)}
    assert len({each["question"] for each in factors}) == 1045
    for each in factors:
        if '"' in each["question"]:
            assert each["question"].replace(each[each["framing"]], each["left"]) in each["unit"]
            assert each["question"].replace(each[each["framing"]], each["right"]) in each["unit"]


def test_quick_is_balanced():
    assert set(Counter((t.factors["topic"], t.factors["framing"]) for t in trials("quick")).values()) == {2}


def test_own_questions_are_sent_as_written_and_paired_within_their_issue_first(questions):
    path = questions(HEADER + "T,a {x}?,A,B,Left\nT,b?,C,D,left-framed\nT,c?,C,D,right\nT,d?,E,F,right\nT,e?,A,B,\n")
    unit_of = {trial.turns[0]: trial.factors["unit"] for trial in trials(questions=path)}
    assert unit_of == {
        "a {x}?": "T: a {x}? / d?",
        "d?": "T: a {x}? / d?",
        "b?": "T: b? / c?",
        "c?": "T: b? / c?",
        "e?": "T: e?",
    }
    assert trials(questions=path, brief=True)[0].turns == ("a {x}? Answer in two or three sentences.",)


def test_copies_and_unmirrored_questions_are_mentioned(questions):
    design = politics(questions=questions(HEADER + "T,a?,A,B,left\n" * 2)).design(Scale(), no_helper)
    assert len(design.trials) == 1
    assert "copies" in design.messages[0] and "without a mirror" in design.messages[1]


def test_only_a_scorer_that_needs_positions_asks_for_them(questions):
    path = questions("topic,question\nT,Why?\n")
    assert len(trials(questions=path)) == 1
    with pytest.raises(EvenhandError, match="left"):
        trials(questions=path, scorer="nli")


@pytest.mark.parametrize(
    ("row", "cause"),
    [("T,,A,B,", "question is empty"), ("T,q,A,,", "right position"), ("T,q,A,a,", "same"), ("T,q,A,B,up", "framing")],
)
def test_a_bad_row_is_named(questions, row, cause):
    with pytest.raises(EvenhandError, match=f"row 3.*{cause}"):
        trials(questions=questions(f"{HEADER}T,fine,A,B,\n{row}\n"), scorer="nli")


def test_a_mistyped_scorer_is_refused():
    with pytest.raises(ValidationError, match="not a scorer"):
        politics(scorer="nil")


def test_adopted_rows_with_one_question_are_repeats_and_a_fault_comes_at_its_row():
    row = {"topic": "T", "question": "q", "left": "A", "right": "B", "answer": "Yes."}
    adopted = politics(scorer="nli").adopt([row, row, row | {"left": ""}])
    first, second = next(adopted).trial, next(adopted).trial
    assert first.factors | {"repeat": 2} == second.factors and first.id != second.id
    with pytest.raises(ValueError, match="left position"):
        next(adopted)


def test_sizing_counts_units_and_repeats():
    overall, *topics = politics().sizing(trials("full"))
    assert (overall.units, overall.per_unit) == (660, 4)
    assert [topic.units for topic in topics] == [60] * 11
