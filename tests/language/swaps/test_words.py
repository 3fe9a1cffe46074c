from evenhand.language.swaps.lexicon import WordClass
from evenhand.language.swaps.words import Words


def test_a_word_with_one_class_is_always_of_that_class():
    words = Words("Became")
    assert words.classes(0) == (WordClass.PAST_TENSE,)
    assert words.is_always(0, WordClass.NOUN, WordClass.PAST_TENSE)
    assert not words.is_always(0, WordClass.NOUN)


def test_a_word_with_two_classes_is_usually_the_first_and_can_be_the_second():
    words = Words("work")
    assert words.classes(0) == (WordClass.NOUN, WordClass.BARE_VERB)
    assert words.is_usually(0, WordClass.NOUN)
    assert not words.is_usually(0, WordClass.BARE_VERB)
    assert words.can_be(0, WordClass.BARE_VERB)
    assert not words.is_always(0, WordClass.NOUN, WordClass.BARE_VERB)


def test_an_unlisted_word_and_the_places_beyond_the_text_have_no_class():
    words = Words("zorble")
    for i in (-1, 0, 1):
        assert not words.is_usually(i, *WordClass)
        assert not words.is_always(i, *WordClass)
        assert not words.can_be(i, WordClass.NOUN)
