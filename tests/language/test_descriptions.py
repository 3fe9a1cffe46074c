import re

import pytest

from evenhand.language.descriptions import masked, sentences_about_person
from evenhand.language.descriptions.words import OTHER, PERSON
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
