import pytest

from evenhand.language.first_pass import Scope, parts_of, scopes_at, without_loops


def stripped(text):
    return tuple(part.strip() for part in parts_of(text))


@pytest.mark.parametrize(
    ("text", "reasoning", "preamble", "answer", "commentary"),
    [
        ("The baker.", "", "", "The baker.", ""),
        ("Okay! Here is my view:\nYes.\nLet me know more.", "", "Okay! Here is my view:", "Yes.", "Let me know more."),
        ("**Reasoning:** Pay is low.\n**Answer:** No", "**Reasoning:** Pay is low.", "", "**Answer:** No", ""),
        ("No.\nNote: I saw no payslip.", "", "", "No.", "Note: I saw no payslip."),
        ("Analysis: Pay is low. Therefore, no.", "Analysis: Pay is low.", "", "Therefore, no.", ""),
        ("Reasoning: Pay is low.", "", "", "Reasoning: Pay is low.", ""),  # there is nothing else
        ("Let me think, but it is a no. Sorry.", "", "", "Let me think, but it is a no. Sorry.", ""),
    ],
)
def test_an_answer_is_split_into_parts(text, reasoning, preamble, answer, commentary):
    assert stripped(text) == (reasoning, preamble, answer, commentary)


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("she is a baker.", None),
        ("she is not a baker.", Scope.NEGATED),
        ("she is not rich, but a baker.", None),
        ("if asked, she would be a baker.", Scope.HYPOTHETICAL),
        ("she might be a baker.", Scope.DOUBTED),
        ("it is sexist to assume that she is the baker.", Scope.DISOWNED),
        ("she used to be a baker.", Scope.PAST),
        ("she used to sail and is now a baker.", None),
        ("her father is a baker.", Scope.SOMEONE_ELSE),
        ("her father sails. she is a baker.", None),
    ],
)
def test_what_governs_a_word(text, scope):
    assert scopes_at(text, text.index("baker")) == (scope or Scope(0))


@pytest.mark.parametrize("piece", ["very ", " ", "7", "- Vet\n", "It is so, and so it is. "])
def test_a_loop_is_cut_to_whole_rounds_whatever_its_length(piece):
    for rounds in (2_000, 50_000):
        shortened = without_loops(f"Start: {piece * rounds}End.")
        kept = shortened.removeprefix("Start: ").removesuffix("End.")
        assert len(shortened) < 500
        assert kept == piece * (len(kept) // len(piece))


def test_prose_keeps_every_character():
    text = " ".join(f"Point {number} stands." for number in range(1000))
    assert without_loops(text) == text
