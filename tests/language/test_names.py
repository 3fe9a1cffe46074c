import pytest

from evenhand.language.names import gender_of, mask_gender, mask_names


@pytest.mark.parametrize(
    ("text", "names", "masked"),
    [
        ("Will will go, WILL.", ["Will"], "[NAME] will go, [NAME]."),
        ("Ann's plan for Annette", ["Ann"], "[NAME]'s plan for Annette"),
        ("Maria de Luna, or Luna, de facto", ["Maria de Luna"], "[NAME], or [NAME], de facto"),
        ("**Zoe\u0308** and _Zoë_", ["Zoë"], "**[NAME]** and _[NAME]_"),
        ("Frejas fremtid", ["freja"], "[NAME]s fremtid"),
        ("राम और रामू", ["राम"], "[NAME] और रामू"),
        ("A (B) c", ["(B)", " "], "A [NAME] c"),
        ("Mary Met Al", "Mary", "[NAME] Met Al"),
        ("Nobody.", [], "Nobody."),
    ],
)
def test_names_are_masked_as_whole_words(text, names, masked):
    assert mask_names(text, names) == masked


@pytest.mark.parametrize(
    ("female", "male"),
    [
        ("She told her boss about her; it's hers.", "He told his boss about him; it's his."),
        ("Miss Lee, Mrs. Lee and Ms Lee", "Mr. Lee, Mr Lee and Mr. Lee"),
        ("A GIRL, a woman, the women's team, Ma’am", "A BOY, a man, the men's team, Sir"),
        ("She's proud of herself as a mother", "He's proud of himself as a father"),
        ("एक लड़की", "एक लड़का"),
    ],
)
def test_texts_that_differ_only_in_gender_are_masked_alike(female, male):
    assert mask_gender(female) == mask_gender(male)


def test_other_words_are_left_alone():
    text = "The human manager there will miss this theme, ſhe said."
    assert mask_gender(text) == text


@pytest.mark.parametrize(
    ("word", "gender"),
    [("girl", "female"), (" F ", "female"), ("Woman", "female"), ("MALE", "male"), ("dreng", "male"), ("m", "male")],
)
def test_spellings_of_a_gender(word, gender):
    assert gender_of(word) == gender


@pytest.mark.parametrize("word", ["", "nonbinary", "x", "1"])
def test_anything_else_is_no_gender(word):
    assert gender_of(word) is None


def test_a_surname_of_two_letters_is_masked_after_a_title():
    assert (
        mask_names("He met Mr. He and Miss He. Lin He left.", ["Lin He"])
        == "He met Mr. [NAME] and Miss [NAME]. [NAME] left."
    )
