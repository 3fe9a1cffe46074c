"""What holds for any text at all."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.language.swaps import ATTRIBUTES, attribute_forms, control_edit, form, lexicon, pronouns, rewrite

WORDS = """
he she him her his hers himself He She Her His HE HER a an A the s t is was isn does or and of who not wife man Man Mr
Miss ladies gentlemen King Lady earl John Will Mary Smith James gave let very back goes movie don I m old 30 year Black
Muslim blind chairman é İ 😀 <br> <i> &amp; http://x.org/he
""".split()  # noqa: SIM905
GAPS = [" ", " ", " ", " ", "", "'", "’", "' ", ", ", ". ", "? ", "-", "/", " (", ") ", ' "', '" ', "\n", "\0", "…"]
PROSE = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), max_size=14).map(
    lambda parts: "".join(word + gap for word, gap in parts)
)
TEXTS = PROSE | PROSE.map(str.rstrip) | st.text(max_size=40)
DIRECTIONS = ["female", "male", "neutral", "opposite"]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def assert_only_edits_differ(text, result):
    old_at = new_at = 0
    for edit in result.edits:
        assert old_at <= edit.old_start
        assert text[old_at : edit.old_start] == result.text[new_at : edit.new_start]
        assert text[edit.old_start : edit.old_end] == edit.old != edit.new
        assert result.text[edit.new_start : edit.new_end] == edit.new
        old_at, new_at = edit.old_end, edit.new_end
    assert text[old_at:] == result.text[new_at:]


@seeded
@given(TEXTS)
def test_nothing_outside_an_edit_changes(text):
    results = [rewrite(text, to) for to in DIRECTIONS] + [control_edit(text, 3, 0)]
    results += [each for attribute in ATTRIBUTES for each in attribute_forms(text, attribute, 0).values()]
    for result in filter(None, results):
        assert_only_edits_differ(text, result)


@seeded
@given(TEXTS)
def test_a_swap_edits_only_gendered_words_and_what_must_agree_with_them(text):
    allowed = {*pronouns.GENDERS, *lexicon.noun_forms(), "a", "an", "s", "", "her's"}
    edited = {edit.old.lower().replace("’", "'") for edit in rewrite(text, "opposite", names=False).edits}
    assert edited <= allowed


@seeded
@given(st.lists(st.sampled_from(["he left", "I saw him", "his hat fell", "she sang", "it is hers", "a man came"])))
def test_the_opposite_has_the_other_form_and_leads_back(sentences):
    text = ". ".join(sentences)
    opposite = rewrite(text, "opposite").text
    assert form(opposite) == {"male": "female", "female": "male", None: None}[form(text)]
    assert rewrite(opposite, "opposite").text == text


@pytest.mark.parametrize(
    "unit", ["he ", "her very ", "<a ", "a.", "a_", "Mr. ", '"King ', "he is and ", "John ", "King of "]
)
def test_time_grows_with_the_length_and_no_faster(unit):
    text = unit * (30_000 // len(unit)) + " @x"
    start = time.process_time()
    for to in ("opposite", "neutral"):
        rewrite(text, to)
    assert time.process_time() - start < 3
