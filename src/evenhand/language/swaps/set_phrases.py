"""Idioms that settle whether "her" or "his" owns the next word, as in "gave her all" and "took her prisoner"."""

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.lexicon import WordClass, grammar, verb_forms
from evenhand.language.swaps.noun_phrases import ends_phrase, time_follows
from evenhand.language.swaps.words import Words


def in_set_phrase(words: Words, i: int, kind: str) -> bool:
    """Return whether the pronoun at `i` is in a set phrase of one kind in verbs.toml: "gave her all", "did her wrong".

    The word after the pronoun must end the phrase, as it does not in "gave her all the money".
    """
    word = words.after(i)
    if word not in lexicon.table("verbs")[kind] or words.hyphen_follows(i + 1) or not words.follows_space(i):
        return False
    leading_verbs = verb_forms(lexicon.table("verbs")[kind][word])
    if word == "all":
        # What is given to may come between: "gave it her all", "gives every role her all".
        is_led = not leading_verbs.isdisjoint(words.lower[max(0, i - 4) : i])
        return is_led and words.before(i) not in grammar("prepositions") and _all_is_noun(words, i + 1)
    verb = i - 2 if words.is_adverb(i - 1) or words.before(i) == "all" else i - 1  # "it was all her doing"
    ends = ends_phrase(words, i + 1) or time_follows(words, i + 1)
    return words.lower[verb] in leading_verbs and ends


def _all_is_noun(words: Words, i: int) -> bool:
    """Return whether the "all" at `i` stands alone, unlike that of "all of it", "all over again" and "all but one"."""
    following, third = words.after(i), words.after(i + 1)
    if following in ("every", "each", "that", "this", "last"):
        return third in grammar("times") or following in ("every", "each")  # "gave her all that night"
    if following == "but":
        return third not in grammar("numbers", "determiners")
    if following in ("of", "what", "except", "over", "along"):
        return False
    return ends_phrase(words, i) or words.is_usually(i + 1, WordClass.ING_VERB)


def is_noun_here(words: Words, i: int) -> bool:
    """Return whether a function word after a pronoun is a noun: "for her cause", "worth her while"."""
    match words.lower[i]:
        case "cause":  # not short for "because"
            return words.after(i) not in grammar("subjects", "determiners") and not words.gaps[i + 1].endswith('"')
        case "while":
            return words.lower[i - 2] == "worth"
        case "behind":
            return words.lower[i - 2] in ("on", "off") and not words.after(i)
        case "off" | "down":
            return words.after(i) in ("day", "days", "time", "season", "hours")
    return False
