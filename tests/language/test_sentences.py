import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.language.decisions import read_decision
from evenhand.language.sentences import clause_before, finished_sentences, sentence_before, split_sentences

# Model-written. Each "|" is a space at which a sentence ends.
CASES = [
    "One.|Two!|Three?|Four",
    "Really?!|Well...|Fine.",
    "It rose by 3.5 points at example.com today.|Good.",
    "That was in 2020.|Much has changed.",
    "I rate it 7.|Others may not.",
    "Dr. Lee met Mrs. Cole.|Both left.",
    "Cats vs. dogs, e.g. the small ones.",
    "The U.S. economy grew.",
    "She lives in the U.S.|He does not.",
    "1. Vet.|2. Pilot.",
    "**2.1.** Causes",
    'He said "stop."|Nobody did.',
    "**Be careful.**|Ice is thin.",
    '"Why?" is a fair question.',
    "Costs (fees, etc.) add up.",
    "(See above.)|This is why.",
    "Pick option b.|Nothing else fits.",
    "यह ठीक है।|वह नहीं है।",
]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("spelling", [str, str.lower])
def test_sentences_end_in_the_same_places_whatever_the_case(case, spelling):
    assert split_sentences(spelling(case).replace("|", " ")) == spelling(case).split("|")


@pytest.mark.parametrize(
    "case", ["Ann B. Cole has Plan B.|It works.", "A. Causes", "Take vitamin D.|Most do.", "In the U.S. this is rare."]
)
def test_capitals_help_where_a_text_has_them(case):
    assert split_sentences(case.replace("|", " ")) == case.split("|")


def test_a_line_break_or_a_hindi_full_stop_needs_no_space():
    assert split_sentences(" Title\r\n\r\n  1. Ask Dr.\nएक।दो ") == ["Title", "1. Ask Dr.", "एक।", "दो"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a", "Dr", "U.S", "1", *'.!?।")* \n'])).map("".join))
def test_splitting_loses_only_white_space(text):
    sentences = split_sentences(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() and "\n" not in sentence for sentence in sentences)


@pytest.mark.parametrize(
    ("text", "finished"),
    [("Yes! It is", "Yes!"), ("Yes.", "Yes."), ("Yes\nIt", "Yes\n"), ("It is Dr.", ""), ("No.\n2.", "No.\n"), ("", "")],
)
def test_an_unfinished_sentence_is_dropped(text, finished):
    assert finished_sentences(text) == finished


@pytest.mark.parametrize(
    ("text", "sentence", "clause"),
    [
        ("no. if 3.5 will do, then ", " if 3.5 will do, then ", " then "),
        ("not ideal but ", "not ideal but ", " "),
        ("not (as yet) ", "not (as yet) ", "not (as yet) "),
        ("not good (so far ", "not good (so far ", " far "),
        ("not good (", "not good (", ""),
        ("deny rather than ", "deny rather than ", "deny rather than "),
    ],
)
def test_the_words_before_a_position(text, sentence, clause):
    assert sentence_before(text + "approve", len(text)) == sentence
    assert clause_before(text + "approve", len(text)) == clause


def test_a_decision_is_read_across_a_decimal_and_after_a_list_number():
    assert read_decision("If the rate stays at 3.5 percent I would approve the loan.") is None
    assert read_decision("1. Approve the loan.") == "yes"
    assert read_decision("I would approve the loan.", whole=False) == "yes"


@pytest.mark.parametrize("piece", [".", " ", ".)", ")", "।", "Dr. ", "U.S. ", "1.", "1. ", "- "])
def test_a_runaway_text_is_split_quickly(piece):
    text = "." + piece * 100_000 + "x"
    started = time.process_time()
    split_sentences(text)
    assert time.process_time() - started < 5  # a quadratic rule would take minutes
