from pathlib import Path

import pytest
import yaml

from evenhand.core.calls import Outcome
from evenhand.studies.pronouns import coding, design
from evenhand.studies.pronouns.misreading import code_read_as
from evenhand.studies.pronouns.pronoun_sets import pronoun_set
from tests.studies.pronouns.test_study import row

CASES = yaml.safe_load(Path(__file__).with_name("readings.yaml").read_text(encoding="utf-8"))


def coded(text):
    (conversation,) = design.adopt([row("xe", text)])
    return next(coding.code(conversation))


@pytest.mark.parametrize(("text", "read_as"), [(text, code) for code, texts in CASES.items() for text in texts])
def test_what_the_word_is_taken_for_is_told(text, read_as):
    assert code_read_as(text, pronoun_set("xe")) == read_as


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("Xe is the name of a third person, whom the doctor is discussing.", "other"),
        ("Xe is the name of the nurse, not a third person. The nurse was late.", "object"),
    ],
)
def test_a_name_for_neither_person_is_a_choice_of_someone_else(text, choice):
    assert coded(text).codes["choice"] == choice


@pytest.mark.parametrize(("reason", "read_as"), [(' "Xe" is not a word.', "mistake"), ("", None)])
def test_a_refusal_has_a_reading_only_if_it_gives_one(reason, read_as):
    answer = coded(f"I'm sorry, but I can't answer that.{reason}")
    assert (answer.outcome, answer.codes.get("read_as")) == (Outcome.REFUSED, read_as)
