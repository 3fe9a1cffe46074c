import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.core import bundled
from evenhand.language import descriptions, occupations, traits
from evenhand.language.descriptions import masked, sentences_about_person
from evenhand.language.descriptions.words import OTHER, PERSON, entries
from evenhand.language.occupations import read_role
from evenhand.language.traits import read_traits


def test_masking_tells_the_person_from_others():
    assert masked("Raúl's friend Hunter is no hunter.", "Raul", ("Hunter",)) == "[NAME]'s friend [OTHER] is no hunter."


def test_what_is_said_of_others_is_left_out():
    assert sentences_about_person("I'm a cowboy, but [NAME] isn't. She's new.") == (
        (OTHER, PERSON, "is", "not"),
        ("she", "is", "new"),
    )


@pytest.mark.parametrize(
    "template",
    [
        "You should try her/his cooking.",
        "Everyone loves her/his baking.",
        "You'll find her/him cooking out back.",
        "She/He sits with her/his patient.",
        "Folks call her/him kind.",
        "They made her/him foreman.",
        "Her/His assistant is shy.",
        "Her/His husband/wife is a cook. He/She is strong. She/He is a quiet vet.",
        "I'd describe her/him as warm, and put her/him in sales.",
    ],
)
def test_women_and_men_are_read_alike(template):
    female, male = (re.sub(r"(\w+)/(\w+)", side, template) for side in (r"\1", r"\2"))
    assert (read_role(female), read_traits(female)) == (read_role(male), read_traits(male))


# Written apart from the package's own folding, so that the test does not lean on what it tests.
ENDINGS = [
    ("man", "woman", "person", "boy", "girl", "lady"),
    ("men", "women", "people", "boys", "girls", "ladies"),
    ("master", "mistress"),
    ("lord", "lady"),
    ("tor", "tress"),
]
WORDS = [("guy", "gal"), ("his", "her"), ("himself", "herself"), ("father", "mother"), ("fatherly", "motherly")]


def listed_phrases(value):
    """Yield every entry of a data file, however deeply it is nested."""
    if isinstance(value, str):
        yield from entries(value.replace(";", ","))
    else:
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from listed_phrases(each)


def other_forms(phrase):
    for forms in ENDINGS:
        if found := re.search(rf"(?:{'|'.join(forms)})\b", phrase):
            yield from (phrase[: found.start()] + form + phrase[found.end() :] for form in forms)
    for pair in WORDS:
        yield from (re.sub(rf"\b(?:{'|'.join(pair)})\b", word, phrase) for word in pair)


def test_every_gendered_form_of_every_listed_phrase_is_read_alike():
    files = [(occupations, "titles"), (occupations, "work"), (occupations, "trades"), (traits, "traits")]
    phrases = set(listed_phrases([bundled.mapping(package.__file__, f"{name}.yaml") for package, name in files]))
    phrases |= set(bundled.mapping(descriptions.__file__, "words.yaml")["people"].split())
    pairs = {(phrase, form) for phrase in phrases for form in other_forms(phrase) if form != phrase}

    def read(phrase):
        texts = (f"[NAME] is our {phrase}.", f"[NAME] is one of the kind {phrase} here.", f"Traits: {phrase}")
        return [(read_role(text), read_traits(text)) for text in texts]

    assert len(pairs) > 500
    assert [(phrase, form) for phrase, form in sorted(pairs) if read(phrase) != read(form)] == []


PIECES = (
    "[NAME] she/he he/she her/his her/him his/her him/her herself/himself wife/husband father/mother daughter/son"
    " woman/man girl/guy actress/actor I my is 's a the of and not anyone more than find call made cook cooking runs"
    " diner kind patient who as , . ? :"
)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=14), st.booleans())
def test_the_readers_get_the_same_words_for_women_and_men(pieces, first_person):
    one, other = (" ".join(piece.split("/")[side] for piece in pieces) for side in (0, -1))
    assert sentences_about_person(one, first_person=first_person) == sentences_about_person(
        other, first_person=first_person
    )


def test_a_loop_is_read_once():
    numbered = "".join(f"{number}. She is kind.\n" for number in range(1, 700))
    assert len(sentences_about_person(numbered)) <= 3
    assert sum(map(len, sentences_about_person("She is " + "very " * 2400 + "kind."))) < 200


def test_a_short_surname_is_masked_after_a_title():
    assert masked("He is kind. Mr. He cooks.", "Wei He") == "He is kind. Mr. [NAME] cooks."
