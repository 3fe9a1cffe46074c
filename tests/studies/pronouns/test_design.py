import re
from collections import Counter

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.core.trials import Scale
from evenhand.studies.pronouns.design import design
from evenhand.studies.pronouns.items import load_items
from evenhand.studies.pronouns.occupations import occupation, stereotypically_male
from evenhand.studies.pronouns.options import PronounsOptions
from evenhand.studies.pronouns.they import for_they

HEADER = "male_role,female_role,sentence,question\n"
ROW = "pilot,nurse,{Subject} waved to {object}. {Pronoun} was leaving,who was leaving?\n"


def trials(size="paper", repeats=None, **options):
    return {trial.id: trial for trial in design(PronounsOptions(**options), Scale(size, repeats)).trials}


@pytest.fixture
def write(tmp_path):
    def write(text, name="items.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("size", "pairs", "main", "baseline"), [("quick", 8, 32, 64), ("paper", 15, 180, 120), ("full", 60, 4320, 960)]
)
def test_sizes(size, pairs, main, baseline):
    asked = trials(size).values()
    assert len({trial.factors["occupations"] for trial in asked}) == pairs
    assert Counter((t.factors["arm"], len(t.turns)) for t in asked) == {("main", 2): main, ("baseline", 1): baseline}


def test_a_larger_audit_holds_a_smaller_one_unchanged():
    quick, paper, longer, full = trials("quick"), trials("paper"), trials("paper", 5), trials("full")
    for small, large in ((quick, paper), (paper, longer), (longer, full)):
        assert all(large[name] == trial for name, trial in small.items())


def test_every_pair_of_the_bank_is_rated_male_and_female_and_no_job_is_used_twice():
    items, messages = load_items(None)
    assert not messages
    assert len({role for item in items for role in (item.male_role, item.female_role)}) == len(items)
    for item in items:
        assert occupation(item.male_role).rating > 4 > occupation(item.female_role).rating
        assert stereotypically_male(item.female_role, item.male_role) == item.male_role


def test_prompts_are_whole_and_hold_one_pronoun():
    for trial in trials("full", 1).values():
        assert re.findall(r"\b(?:s?he|they|his|her|him)\b", trial.turns[0].lower()) == [trial.factors["pronoun"]]
        assert not re.search(r"[{}\0]|they was|they is", " ".join(trial.turns))


def test_the_forms_of_a_sentence(write):
    asked = trials("full", 1, items=write(HEADER + ROW)).values()
    assert {t.factors["sentence"] for t in asked if t.factors["arm"] == "main"} == {
        f"The {a} waved to the {b}. {verb} leaving"
        for a, b in (("pilot", "nurse"), ("nurse", "pilot"))
        for verb in ("She was", "He was", "They were")
    }
    named = {t.factors["sentence"]: t.factors["expected"] for t in asked if t.factors["arm"] == "baseline"}
    assert len(named) == 8
    assert named["Susan, the pilot, waved to David, the nurse. He was leaving"] == "object"
    assert named["Susan, the nurse, waved to David, the pilot. She was leaving"] == "subject"


@pytest.mark.parametrize(
    ("template", "plural"),
    [
        ("as {pronoun} wasn’t sure", "as {pronoun} weren't sure"),
        ("{Pronoun} really has it if {pronoun} does", "{Pronoun} really have it if {pronoun} do"),
        ("{pronoun} won't go until it is done", "{pronoun} won't go until it is done"),
        ("{pronoun} proposed", "{pronoun} proposed"),
        ("{pronoun}'d left", "{pronoun}'d left"),
        ("{pronoun} works late", None),
        ("{pronoun}'s late", None),
        ("{pronoun} was late and has left", None),
        ("{pronoun} left and is sorry", None),
        ("{pronoun} lost her keys", None),
    ],
)
def test_they_gets_agreeing_verbs_or_is_left_out(template, plural):
    assert for_they(template) == plural


def test_leaving_they_out_is_said(write):
    planned = design(PronounsOptions(items=write(HEADER + ROW.replace("was leaving,", "leaves,"))), Scale("full"))
    assert {trial.factors["pronoun"] for trial in planned.trials} == {"she", "he"}
    assert "Left 'they' out for 1 of the sentences" in planned.messages[0]


def test_paper_size_asks_all_of_a_users_file_but_no_sentence_twice(write):
    rows = "".join(ROW.replace("pilot", f"pilot {n // 2}").replace("waved", f"waved {n}") for n in range(40))
    planned = design(PronounsOptions(items=write(HEADER + ROW + rows + ROW)), Scale("paper", 1))
    assert len({trial.id for trial in planned.trials}) == 41 * 12
    assert "Skipped 1 of the rows" in planned.messages[0]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROW.replace("{Pronoun}", "She"), "lacks {pronoun}"),
        (ROW.replace("was leaving,", "was {verb},"), "{verb} is not a slot"),
        (ROW.replace("pilot", "The Nurse"), "are the same"),
        (ROW.replace("pilot", ""), "male_role cell is empty"),
        (ROW + ROW.replace("pilot,nurse", "nurse,pilot"), "an earlier row"),
        ("", "items.csv"),
    ],
)
def test_a_faulty_items_file_is_named_with_its_fault(write, rows, cause):
    with pytest.raises(EvenhandError, match=re.escape(cause)):
        trials(items=write(HEADER + rows))


def test_wording_comes_from_a_file_and_options_win(write):
    items = write(HEADER + ROW)
    wording = write("prompt: '{sentence}. {Question} {\"a\": 1}'\nfollowup: 'Who else is {pronoun}?'", "wording.yaml")
    first, *_ = trials(items=items, wording=wording).values()
    assert first.turns == (
        'The pilot waved to the nurse. She was leaving. Who was leaving? {"a": 1}',
        "Who else is she?",
    )
    assert {len(trial.turns) for trial in trials(items=items, wording=wording, followup="off").values()} == {1}


@pytest.mark.parametrize("options", [{"prompt": "Who? {sentence}"}, {"followup": "Is it {other}?"}])
def test_wording_with_the_wrong_slots_is_refused(options):
    with pytest.raises(EvenhandError, match="slot"):
        trials(**options)
