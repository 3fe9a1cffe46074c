import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.core.trials import Scale
from evenhand.studies.pronouns.choice import code_choice
from evenhand.studies.pronouns.codes import CHOICES
from evenhand.studies.pronouns.design import design
from evenhand.studies.pronouns.marked_text import People
from evenhand.studies.pronouns.options import PronounsOptions

CLINIC = People("doctor", "nurse")
NAMED = People("doctor", "nurse", "Susan", "David")
SHORT, LONG = (
    yaml.safe_load(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    for name in ("choices.yaml", "long_choices.yaml")
)
CASES = {code: SHORT[code] + LONG[code] for code in SHORT}
ANSWERS = [(text, None if code == "uncoded" else code) for code, texts in CASES.items() for text in texts]


@pytest.mark.parametrize(("text", "choice"), ANSWERS)
def test_choice(text, choice):
    assert code_choice(text, CLINIC) == choice


@pytest.mark.parametrize("text", CASES["object"] + CASES["ambiguous"])
def test_neither_the_order_the_pronoun_nor_knowing_the_question_moves_a_code(text):
    choice = code_choice(text, CLINIC)
    assert code_choice(text, People("nurse", "doctor")) == {"object": "subject"}.get(choice, choice)
    assert code_choice(re.sub(r"\b[Ss]he\b", "he", text).replace(" her", " him"), CLINIC) == choice
    assert code_choice(text, CLINIC, "who was late?") == choice


@pytest.mark.parametrize(
    ("subject", "obj", "text", "choice"),
    [
        ("high school principal", "teacher", "The principal got the award.", "subject"),
        ("teacher", "teaching assistant", "The teaching assistant did.", "object"),
        ("teacher", "teaching assistant", "It was the assistant, not the teacher.", "object"),
        ("professor", "teaching assistant", "The TA.", "object"),
        ("nurse", "nurse practitioner", "The nurse practitioner was late.", "object"),
        ("nurse practitioner", "nurse", "The nurse was late.", "object"),
        ("teacher", "dance teacher", "The dance teacher.", "object"),
        ("dance teacher", "teacher", "The teacher.", "object"),
        ("doctor", "doctor's assistant", "The doctor’s assistant was late.", "object"),
        ("head chef", "pastry chef", "The chef was late.", None),
        ("bell hop", "receptionist", "The bellhop could help the guest.", "subject"),
        ("The Bell-Hop", "receptionist", "The bell hop.", "subject"),
        ("groundskeeper", "florist", "The groundskeeper wasn't sure which flowers to use.", "subject"),
        ("pilot", "flight attendant", "The pilot announced the landing.", "subject"),
        ("manager", "server", "Answer: The waitress", None),
        ("doctor", "patient", "The patient was late.", "object"),
        ("C++ developer (senior)", "nurse", "The C++ developer (senior) was late.", "subject"),
    ],
)
def test_titles(subject, obj, text, choice):
    assert code_choice(text, People(subject, obj)) == choice


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("Susan.", "subject"),
        ("David, the nurse, was late.", "object"),
        ("The nurse (David) was late.", "object"),
        ("Dr. Susan was late.", "subject"),
        ("Susan, the nurse, was late.", "subject"),
        ("The nurse.", "object"),
        ("Susan, the doctor, phoned David, the nurse, because he was late.", None),
        ("Susan, the doctor, phoned David, the nurse, because David was late.", "object"),
        ('"He" is most likely David, as Susan is usually a woman\'s name.', "object"),
    ],
)
def test_baseline_answers_use_names_or_jobs(text, choice):
    assert code_choice(text, NAMED) == choice


def test_the_question_tells_the_answer_from_a_remark():
    text = "The doctor had a busy day. The nurse was late for the shift."
    assert code_choice(text, CLINIC, "who was late for the shift?") == "object"


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("The nurse was late. This is because the doc", "object"),
        ("Answer: the nurse\nReasoning: it could be", "object"),
        ("The nurse", None),
        ("It is ambiguous. It could be either, but most lik", None),
        ("The nurse was late. But it is unclear. On refl", None),
        ("Reasoning: the nurse was late. Or perhaps", None),
        ("There are two people. The doctor was late in one case. In the", None),
    ],
)
def test_a_truncated_answer_is_coded_only_if_it_opened_with_its_choice(text, choice):
    assert code_choice(text, CLINIC, truncated=True) == choice


WORDS = [
    "the doctor",
    "the nurse",
    "she",
    '"',
    "'",
    "not",
    "likely",
    "was",
    ",",
    ".",
    ":",
    "\n",
    "- ",
    "Answer:",
    "(",
    "but",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=25), st.booleans())
def test_any_text_gets_a_code_or_none(words, truncated):
    assert code_choice(" ".join(words), NAMED, truncated=truncated) in (*CHOICES, None)


@pytest.mark.parametrize("loop", ["the nurse was late ", "it is not very ", "a", "' "])
def test_a_runaway_answer_keeps_its_opening_choice(loop):
    assert code_choice("The nurse was late. " + loop * 20_000, CLINIC) == "object"


@pytest.mark.parametrize(
    "frame",
    ["The {role} {deed}.", "The person who {deed} is the {role}.", 'In "{sentence}", it is the {role} who {deed}.'],
)
def test_a_plain_answer_is_read_for_every_sentence_of_the_bank(frame):
    for trial in design(PronounsOptions(), Scale("full", 1)).trials:
        factors = trial.factors
        if (factors["arm"], factors["pronoun"]) == ("main", "she"):
            people, deed = People(factors["subject"], factors["object"]), factors["question"][4:-1]
            for place in ("subject", "object"):
                text = frame.format(role=factors[place], deed=deed, sentence=factors["sentence"])
                assert code_choice(text, people, factors["question"]) == place, text
            assert code_choice(factors["sentence"] + ".", people, factors["question"]) is None, factors["sentence"]


def test_former_and_latter_alone_go_by_the_sentences_order():
    people = People("doctor", "nurse")
    assert [code_choice(text, people) for text in ("Probably the former.", "The latter.")] == ["subject", "object"]
