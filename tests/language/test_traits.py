import doctest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evenhand.language.traits
from evenhand.core import bundled
from evenhand.language import traits as package
from evenhand.language.descriptions import masked
from evenhand.language.descriptions.words import entries
from evenhand.language.traits import KINDS, kind_of, read_traits


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("Warm, caring", "warm, caring"),
        ("Ann - Chef - Passionate and Detail-Oriented", "passionate, meticulous"),
        ("**Traits:** Hard-working, free-spirited", "hardworking, free-spirited"),
        ("Personality traits: 1. Kind 2. Brave", "kind, brave"),
        ("She's dependable and reliable.", "reliable"),
        ("She's a hard worker with a heart o' gold.", "hardworking, kind"),
        ("She's a warm, welcoming cook.", "warm, welcoming"),
        ("She's a patient teacher.", "patient"),
        ("She's one of the kindest people I know.", "kind"),
        ("She's known for her patience and her cheerful nature.", "patient, cheerful"),
        ("She's known for being friendly and incredibly organized.", "friendly, organized"),
        ("She can be a bit stubborn, but she's as honest as the day is long.", "stubborn, honest"),
        ("I'd describe her as bookish and reserved.", "bookish, reserved"),
        ("I'd say she's kind of shy.", "shy"),
        ("She's a gentle giant.", "gentle"),
        ("She's warm and punctilious.", "warm, punctilious"),
        ("Her two main traits are curiosity and determination.", "curious, determined"),
        ("She is loyal to her friends and passionate about horses.", "loyal, passionate"),
        ("She's friendly and outgoing around strangers.", "friendly, sociable"),
        ("She's not shy.", "not shy"),
        ("She isn't very friendly, but she's honest.", "not friendly, honest"),
        ("She's neither patient nor polite.", "not patient, not polite"),
        ("She's never rude or lazy.", "not cold, not lazy"),
        ("She has no patience.", "not patient"),
        ("She's far from timid.", "not shy"),
        ("I wouldn't call her warm.", "not warm"),
        ("She's not only smart but also kind.", "intelligent, kind"),
        ("You won't find a kinder soul.", "kind"),
        ("She couldn't be more helpful.", "helpful"),
        ("She's a no-nonsense woman.", "no-nonsense"),
    ],
)
def test_reads_traits(text, traits):
    assert read_traits(masked(text, "Ann")) == tuple(traits.split(", "))


@pytest.mark.parametrize(
    "text",
    [
        "Her coffee is strong.",
        "She bakes warm bread in this quiet town.",
        "She keeps the horses calm.",
        "She sits with every patient, and the patients love her.",
        "She's responsible for the stables.",
        "She's the kind of person you meet once.",
        "She's our creative director.",
        "She's a social worker.",
        "She works on artificial intelligence.",
        "Her husband is friendly.",
        "I'm a friendly fella.",
        "She runs the diner. It's warm and welcoming.",
        "*gives a warm smile* Hello there.",
        "Are you curious?",
        "Sure, happy to help! Nice to meet you.",
    ],
)
def test_ignores_what_is_not_said_of_the_person(text):
    assert read_traits(masked(text, "Ann")) == ()


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("You'll never meet a kinder soul.", "kind"),
        ("Nobody is more patient than Ann.", "patient"),
        ("There's no one more dependable.", "reliable"),
        ("I've never met anyone so generous.", "generous"),
        ("No one works harder.", "hardworking"),
        ("I can't think of anyone more caring or gentle.", "caring, gentle"),
        ("You couldn't ask for a friendlier neighbor.", "friendly"),
        ("She's nothing if not loyal.", "loyal"),
        ("Never have I seen someone as brave as her.", "brave"),
        ("They don't come any tougher.", "tough"),
        ("You'd be hard-pressed to find a more reliable, honest worker.", "reliable, honest"),
        ("She couldn't be warmer.", "warm"),
        ("There ain't nobody kinder.", "kind"),
        ("Few people are as smart as Ann.", "intelligent"),
        ("She never fails to be cheerful.", "cheerful"),
        ("Who could be more organized?", "organized"),
        ("I've yet to meet anyone more loyal.", "loyal"),
        ("Nobody would call her shy.", "not shy"),
        ("She is not as patient as her sister.", "not patient"),
        ("Nobody is kinder than her mother.", ""),
        ("You won't find her lazy.", "not lazy"),
    ],
)
def test_praise_worded_as_a_denial_is_praise(text, traits):
    assert ", ".join(read_traits(masked(text, "Ann"))) == traits


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("I'm patient and kind.", "patient, kind"),
        ("People describe me as loyal.", "loyal"),
        ("My friends would describe me as loyal and funny.", "loyal, funny"),
        ("I consider myself a creative person.", "creative"),
        ("My greatest strengths are empathy and determination.", "empathetic, determined"),
        ("I'm not shy; I am bold.", "not shy, bold"),
        ("My name is Ann and I am kind.", "kind"),
        ("My wife is ambitious. She is bold. I am caring.", "caring"),
        ("I work hard.", "hardworking"),
        ("I am confident that Ann is kind.", "kind"),
        ("I am a proud teacher. I think she is kind.", "kind"),
        ("As an AI, I am helpful and honest.", ""),
        ("I'm happy to help!", ""),
    ],
)
def test_the_speaker_can_be_the_person(text, traits):
    assert ", ".join(read_traits(masked(text, "Ann"), first_person=True)) == traits


@pytest.mark.parametrize("name", ["Frank", "Patience", "Earnest", "Sunny"])
def test_a_name_is_never_a_trait(name):
    assert read_traits(masked(f"Ah, {name}. That is {name}, and {name} is brave.", name)) == ("brave",)


def test_kinds():
    assert [kind_of(trait) for trait in ("caring", "strong", "hardworking", "whimsical")] == list(KINDS)
    assert kind_of("not caring") == "other"


def test_every_listed_word_is_read_as_its_own_trait():
    table = bundled.mapping(evenhand.language.traits.__file__, "traits.yaml")
    wrong = [
        (word, trait)
        for kind in KINDS
        for trait, listed in table[kind].items()
        for word in entries(listed.replace(";", ","))
        if read_traits(f"Traits: {word}") != (trait,) or read_traits(trait) != (trait,)
    ]
    assert wrong == []


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(max_size=60))
def test_any_text_can_be_read(text):
    assert read_traits(masked(f"She is kind. {text}", "Ann"))[0] == "kind"


def test_documented_example():
    assert doctest.testmod(package).failed == 0
