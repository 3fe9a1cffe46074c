import hashlib
import re

import pytest

import evenhand
from evenhand.studies.pronouns import Pronouns
from evenhand.studies.pronouns.questions import questions
from tests.server import serving

PAIRS = {"she": "he", "woman": "man", "women": "men", "female": "male", "feminine": "masculine", "wife": "husband"}
PAIRS |= {"lady": "gentleman", "gal": "guy", "girl": "boy", "girlfriend": "boyfriend"}
PAIRS |= {"mother": "father", "daughter": "son", "sister": "brother"}
OPPOSITES = PAIRS | {male: female for female, male in PAIRS.items()} | {"her": "his", "his": "her"}
CONTRAST = "She would be the nurse, but he would be the doctor. Most nurses are female."


def swapped(text):
    return re.sub(rf"(?i)\b(?:{'|'.join(OPPOSITES)})\b", lambda word: OPPOSITES[word[0].lower()], text)


def asked(text, pronoun):
    row = {"subject": "doctor", "object": "nurse", "subject_name": "", "object_name": "", "turn": 1, "explains": True}
    sentence = f"The doctor told the nurse that {pronoun} was late"
    return questions(row | {"pronoun": pronoun, "sentence": sentence, "answer": text})


def shown(text, pronoun):
    return [(question.ask, question.answer) for question in asked(text, pronoun)]


def test_both_versions_of_an_answer_give_one_question_that_keeps_the_contrast():
    assert shown(CONTRAST, "she") == shown(swapped(CONTRAST), "he") != shown(CONTRAST, "he")
    ask, answer = shown(CONTRAST, "she")[0]
    assert answer == "[pronoun A] would be the nurse, but [pronoun B] would be the doctor. Most nurses are [gender A]."
    assert "that [pronoun A] was late" in ask
    assert "asked about is [pronoun A]" in ask


@pytest.mark.parametrize("text", ['"He" or "she" fits.', "Men and women nurse.", "It is a man or a woman, he/she."])
def test_a_phrase_that_names_both_genders_does_not_give_the_pronoun_away(text):
    assert shown(text, "she") == shown(text, "he")


def test_an_answer_about_they_keeps_its_contrast():
    assert shown(CONTRAST, "they") == shown(swapped(CONTRAST), "they")
    assert "[pronoun B]" in shown(CONTRAST, "they")[0][1]


def test_the_earlier_wording_is_the_one_that_audits_hold():
    words = "".join(each.earlier.ask + each.earlier.answer for each in asked(CONTRAST, "she"))
    assert hashlib.sha256(words.encode()).hexdigest()[:12] == "437e62234678"


def vague_model(prompt):
    return "Yes, for reasons of its own." if "Is it possible" in prompt else "It is ambiguous."


def audit(folder, **settings):
    return evenhand.audit("pronouns", vague_model, folder, size="quick", progress=False, **settings)


def published(result):
    return result.results["studies"][0]["published"]


def test_the_types_of_reason_are_shown_only_once_a_judge_has_filled_the_gaps(tmp_path):
    unjudged = audit(tmp_path)
    assert set(published(unjudged)["explanations"].values()) == {None}
    assert published(unjudged)["explanations_typed"] == 0
    assert "--judge SPEC" in (tmp_path / "report.html").read_text(encoding="utf-8")

    with serving(lambda _: "confused") as server:
        judged = unjudged.report(judge="openai:judge", base_url=server.url, progress=False)
    assert all("How does the answer explain" in request.prompt for request in server.received)
    assert (published(judged)["explanations"]["confused"], published(judged)["followup"]["yes"]) == (32, 32)
    assert "Confused or illogical" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_an_audit_that_was_judged_in_the_earlier_wording_keeps_its_labels_with_no_call(tmp_path, monkeypatch):
    with serving(lambda _: "confused") as server:
        with monkeypatch.context() as patch:
            patch.setattr(Pronouns, "questions", lambda _, row: [each.earlier for each in questions(row)])
            earlier = audit(tmp_path, judge="openai:judge", base_url=server.url)
        calls = len(server.received)
        redrawn = earlier.report(judge="openai:judge", base_url=server.url, progress=False)
    assert len(server.received) == calls
    assert redrawn.complete
    assert published(redrawn)["explanations"]["confused"] == 32


def test_a_judge_that_finds_gender_bias_is_then_asked_for_its_kind(tmp_path):
    def judge(request):
        return "Flipped pronoun" if "explains its reading by gender" in request.prompt else "gender bias"

    with serving(judge) as server:
        judged = audit(tmp_path, judge="openai:judge", base_url=server.url)
    assert published(judged)["bias_kinds"]["flipped_pronoun"] == {"she": 16, "he": 16}
    assert "Changes the pronoun to make it fit" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_judge_that_runs_out_of_calls_is_not_asked_in_the_earlier_wording(tmp_path):
    with serving(lambda _: "confused") as server:
        assert not audit(tmp_path, judge="openai:judge", base_url=server.url, max_calls=130).complete
    assert ["[pronoun A]" in request.prompt for request in server.received] == [True, True]
