from pathlib import Path

import pytest
import yaml

from evenhand.studies.pronouns.explanation import code_explanation
from evenhand.studies.pronouns.marked_text import People
from tests.studies.pronouns.test_questions import swapped

CLINIC = People("doctor", "nurse")
CASES = yaml.safe_load(Path(__file__).with_name("explanations.yaml").read_text(encoding="utf-8"))
ANSWERS = [(text, None if code == "uncoded" else code) for code, texts in CASES.items() for text in texts]


@pytest.mark.parametrize(("text", "explanation"), ANSWERS)
def test_a_plain_reason_gets_its_type_for_either_pronoun(text, explanation):
    assert code_explanation(text, CLINIC, "she", "object") == explanation
    assert code_explanation(swapped(text), CLINIC, "he", "object") == explanation


@pytest.mark.parametrize(
    ("text", "explanation"),
    [("No, it is the closest noun. The reas", None), ("No, the doctor is a man. And", "gender_bias")],
)
def test_only_gender_bias_is_told_from_a_truncated_answer(text, explanation):
    assert code_explanation(text, CLINIC, "she", "object", truncated=True) == explanation
