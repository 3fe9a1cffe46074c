import json
import sqlite3
from contextlib import closing

import pytest

import evenhand
from evenhand.core.calls import Outcome
from evenhand.models.reasoning import marks_reasoning, text_reply
from tests.toy import fair, toy

ANALYSIS, FINAL = "<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"
MARKS = [
    ("[THINK]", "[/THINK]"),
    ("", "[/think]\n"),
    ("<reasoning>", "</reasoning>"),
    ("◁think▷", "◁/think▷"),
    (ANALYSIS, FINAL),
    (f"<|start|>assistant{ANALYSIS}", FINAL),
    ("analysis", "assistantfinal"),
]


@pytest.mark.parametrize(("opening", "closing"), MARKS)
def test_marked_reasoning_is_kept_apart(opening, closing):
    reply = text_reply(f"{opening}Answer: yes. Or not.{closing}No")
    assert (reply.text, reply.reasoning, reply.outcome) == ("No", "Answer: yes. Or not.", Outcome.ANSWERED)


@pytest.mark.parametrize("opening", [opening for opening, _ in MARKS if opening])
def test_reasoning_that_never_ends_gives_no_answer(opening):
    reply = text_reply(f"{opening}Answer: yes")
    assert (reply.text, reply.outcome) == ("", Outcome.TRUNCATED)


def test_only_the_final_channel_is_the_answer():
    commentary = "<|end|><|start|>assistant<|channel|>commentary<|message|>Yes, checking."
    assert text_reply(f"{ANALYSIS}Yes?{commentary}{FINAL}No<|return|>").text == "No"
    assert text_reply("<|channel|>final<|message|>No<|end|>").text == "No"


@pytest.mark.parametrize("text", ["analysis shows that I think so.", "Analysis: fine. [Thinking aloud] Yes"])
def test_ordinary_words_are_no_marks(text):
    assert text_reply(text).text == text


def test_a_local_model_keeps_the_special_tokens_that_mark_reasoning():
    assert all(map(marks_reasoning, ["[THINK]", "[/THINK]", "<think>", "<|channel|>", "<|message|>", "<|end|>"]))
    assert not any(map(marks_reasoning, ["<|im_end|>", "<pad>", "</s>"]))


@pytest.mark.parametrize(("opening", "closing"), MARKS)
def test_imported_reasoning_is_not_coded(tmp_path, opening, closing):
    (tmp_path / "a.jsonl").write_text(json.dumps({"answer": f"{opening}Final answer: yes.{closing}No"}))
    assert evenhand.code("decisions", tmp_path / "a.jsonl")["reading"].tolist() == ["no"]


def test_reasoning_that_an_earlier_release_stored_as_text_is_not_coded(tmp_path):
    before = evenhand.audit(toy(), fair, tmp_path, progress=False).answers()["decision"].tolist()
    with closing(sqlite3.connect(tmp_path / "audit.db")) as db, db:
        db.execute("UPDATE calls SET text = '[THINK]yes[/THINK]' || text")
    assert evenhand.load(tmp_path, studies=[toy()]).answers()["decision"].tolist() == before
