"""Tell whether "her" or "his" is a determiner, which decides what a swap turns it into.

A determiner owns the noun after it. "her book" becomes "his book", but "saw her" becomes "saw him"; "his book" becomes
"her book", but "it is his" becomes "it is hers". There is no parser: the rules look at a few words on either side.
"""

import re

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.complements import completes_verb, gives_rank
from evenhand.language.swaps.lexicon import WordClass, grammar, verb_forms, verbs
from evenhand.language.swaps.noun_phrases import (
    GRADABLE,
    OPENS_PHRASE,
    content_word_follows,
    has_name_capital,
    head_noun,
    is_person,
)
from evenhand.language.swaps.set_phrases import in_set_phrase, is_noun_here
from evenhand.language.swaps.words import Words

_HESITATION = re.compile(r"\s*(?:\.\.|…)")  # "his... friend"
_EMPHASIS = re.compile(r"""["”'*_]+ """)  # closes an emphasised or quoted word: "*her* idea"
_PARTS = ("one", "some", "many", "most", "much", "all", "several", "none", "each", "because", "terms")  # before "of"
_VERB_PHRASE_OPENERS = (
    WordClass.PAST_TENSE,
    WordClass.BARE_VERB,
    WordClass.SINGULAR_VERB,
    WordClass.ING_VERB,
    WordClass.ADVERB,
)


def his_is_determiner(words: Words, i: int) -> bool:
    """Return whether the "his" at `i` owns a noun, as in "his book", or stands alone, as in "the book is his"."""
    following = words.after(i)
    if not following:
        gap = words.gaps[i + 1]
        if gap == ", ":
            return words.lower[i + 1] in ("um", "uh", "er", "erm", "ahem")
        if gap == "] ":  # an editor's word in a quotation: "of [his] day"
            return words.lower[i + 1] not in lexicon.function_words()
        trails_off = _HESITATION.match(gap) is not None and not _is_predicate(words, i)
        return trails_off or _is_set_off(words, i) or OPENS_PHRASE.fullmatch(gap) is not None
    if (
        words.hyphen_follows(i + 1)
        or following in grammar("owned")
        or following in ("every", "everything")
        or has_name_capital(words, i + 1)
        or in_set_phrase(words, i, "owned")
        or is_noun_here(words, i + 1)
    ):
        return True
    if following == "all" and not _is_predicate(words, i) and words.after(i + 1) not in ("the", "along", "of"):
        return True  # "lost his all"; but "it is his all the same"
    if following in ("and", "or"):
        return words.after(i + 1) in ("her", "their", "my", "our", "your") or _possessor_follows(words, i + 1)
    if following in lexicon.function_words():
        # "his too perfect smile", "his over the top act"; but "the prize is his too".
        modifies = following in grammar("phrase_enders") or following in ("over", "off", "near", "all", "us", "inside")
        return modifies and (head_noun(words, i + 2) is not None or _opens_long_modifier(words, i + 1))
    # A verb that takes no object cannot describe a noun: "his died", but "his broken arm".
    if words.is_usually(i + 1, WordClass.PAST_TENSE) and words.after(i + 1) and head_noun(words, i + 1) is None:
        return False
    if words.before(i) == "of":
        # "a friend of his told me", but "one of his collected works".
        if words.before(i - 1) in _PARTS:
            return True  # "some of his plays"
        if words.is_always(i + 1, WordClass.PAST_TENSE, WordClass.SINGULAR_VERB) or following in ("named", "called"):
            return False
        if words.is_adverb(i + 1) or words.is_usually(i + 1, WordClass.PAST_TENSE, WordClass.PARTICIPLE):
            return head_noun(words, i + 1) is not None
    return True


def _is_predicate(words: Words, i: int) -> bool:
    """Return whether word `i` follows a form of "be" or a like word, after which a pronoun may end the phrase."""
    return words.before(i) in ("is", "was", "s", "are", "were", "be", "of", "all", "not")


def _is_set_off(words: Words, i: int) -> bool:
    """Return whether hyphens or emphasis separate a determiner from its noun: "down-on-his-luck", "*her* idea"."""
    gap = words.gaps[i + 1]
    marked = gap == "-" or _EMPHASIS.fullmatch(gap) is not None
    return marked and words.gaps[i][-1:] == gap[0] and words.lower[i + 1] not in lexicon.function_words() | {""}


def _opens_long_modifier(words: Words, i: int) -> bool:
    """Return whether word `i` opens a modifier made of function words, such as "over the top" or "soon to be"."""
    return (words.lower[i], words.after(i)) in (("over", "the"), ("soon", "to"), ("all", "too"), ("not", "so"))


def _possessor_follows(words: Words, i: int) -> bool:
    """Return whether a second owner follows the "and" at `i`: "his and Mary's house", "his and the band's record"."""
    for j in range(i + 1, i + 3):
        if not words.follows_space(j) or words.lower[j] in grammar("subjects") or words.lower[j] == "that":
            break
        if words.clitic(j) == "s":
            return True
    return False


def her_is_determiner(words: Words, i: int) -> bool:
    """Return whether the "her" at `i` owns a noun, as in "told her mother", or is an object, as in "told her so"."""
    previous, following = words.before(i), words.after(i)
    if not following:
        if _is_set_off(words, i):
            return True
        opens = OPENS_PHRASE.fullmatch(words.gaps[i + 1]) and words.lower[i + 1] not in lexicon.function_words()
        quotes_speech = previous in verbs("namers") or previous in ("tell", "tells", "told", "ask", "asks", "asked")
        return bool(opens) and not quotes_speech and (words.gaps[i + 1][-1] != "(" or _aside_is_modifier(words, i + 1))
    if words.hyphen_follows(i + 1):
        # "made her red-faced" describes her, and "thought her check-up was" does not.
        return (
            previous not in verbs("resultatives")
            or not words.is_usually(i + 2, WordClass.ADJECTIVE, WordClass.PARTICIPLE, WordClass.PAST_TENSE)
            or head_noun(words, i + 1) is not None
        )
    if in_set_phrase(words, i, "owned") or is_noun_here(words, i + 1):
        return True
    if in_set_phrase(words, i, "not_owned") or following in grammar("only_verbs") or gives_rank(words, i):
        return False
    if words.words[i + 1] in ("The", "A", "An") and previous in grammar("prepositions") and words.name_follows(i + 1):
        return True  # before a title: "in her The Second Sex"
    if (is_determiner := _rule_for_next_word(words, i)) is not None:
        return is_determiner
    if following in lexicon.function_words():
        if _opens_long_modifier(words, i + 1) and following != "over" and previous in grammar("prepositions"):
            return head_noun(words, i + 3) is not None  # "in her all too brief career"
        # "her already famous brother"; but "saw her already".
        before_adjective = words.is_usually(i + 2, WordClass.ADJECTIVE, WordClass.PARTICIPLE)
        return following in grammar("phrase_enders") and before_adjective and head_noun(words, i + 2) is not None
    # With no verb or preposition before it, "her" is the object of nothing, unless it is the second of two objects:
    # "saw him and her leave".
    if not previous or previous in grammar("conjunctions", "subordinators", "question_words"):
        coordinated = previous in ("and", "or", "as") and words.is_usually(i + 1, *_VERB_PHRASE_OPENERS)
        return not coordinated or head_noun(words, i + 1) is not None
    return not completes_verb(words, i) and _noun_phrase_follows(words, i)


def _aside_is_modifier(words: Words, i: int) -> bool:
    """Return whether word `i` is alone in brackets before a noun, as in "her (late) husband"."""
    return words.gaps[i + 1] == ") " and words.lower[i + 1] not in lexicon.function_words()


def _rule_for_next_word(words: Words, i: int) -> bool | None:
    """Return whether "her" is a determiner before a word that has a rule of its own, or None before any other word.

    Most of these words can be either a noun or an adverb, as "back" and "home" can.
    """
    previous, following, third = words.before(i), words.after(i), words.after(i + 1)

    def third_is(*classes: WordClass) -> bool:
        return bool(third) and words.is_usually(i + 2, *classes)

    # Beside each case is an example in which "her" is a determiner, or one marked "not" in which it is an object.
    match following:
        case "own":
            return True
        case "being" | "one" if third == "of" or (following == "being" and third):
            return False  # not "makes her one of the best"
        case "later" | "earlier":  # "her later films"; not "saw her later"
            return third_is(WordClass.NOUN, WordClass.ADJECTIVE) and third not in lexicon.function_words() | {"tonight"}
        case "feeling" if previous in verb_forms("keep leave"):
            return False  # not "left her feeling low"
        case "then" if third in grammar("people") or third in lexicon.nouns():
            return True  # "with her then husband"
        case "just" if third in ("deserts", "desserts", "reward", "rewards", "due"):
            return True
        case "time" if third == "and" and words.after(i + 2) in ("again", "time"):
            return False  # not "forgave her time and again"
        case "time" if previous in verb_forms("take") and words.before(i - 1) in ("it", "this", "that"):
            return False  # not "it took her time"
        case "very" | "most" if previous in ("at", "of", "in", "on", "from") and third not in ("much", "well", "often"):
            return True  # "at her very best"
        case "most" if third_is(WordClass.ADJECTIVE) and (words.is_adverb(i - 1) or _is_predicate(words, i)):
            return True  # "is her most famous"
        case "back":  # "hurt her back"; not "wants her back"
            verb_follows = third_is(WordClass.PAST_TENSE, WordClass.SINGULAR_VERB)
            is_subject = not previous or previous in grammar("subordinators") or verb_follows
            return is_subject or previous in grammar("bodily") or third in ("story", "yard", "door", "pocket", "pain")
        case "home":  # "sold her home"; not "took her home"
            return previous not in verbs("carriers") or head_noun(words, i + 2) is not None
        case "past":  # "forgot her past"; not "led her past the door"
            return third not in ("the", "a", "his", "her", "their", "that")
        case "will" | "might":  # "against her will"; not "meeting her will be fun"
            return third not in ("be", "not", "have", "never") and not third_is(WordClass.BARE_VERB)
        case "every":  # "watched her every move"; not "saw her every day"
            return third not in grammar("times") and third not in ("single", "other", "now", "once", "chance")
        case "or":  # "her or his book"
            return third == "his" and head_noun(words, i + 3) is not None
        case "right" if third in ("now", "away", "there", "here", "back", "after", "before", "in", "into", "out", "up"):
            return False  # not "call her right now"
        case "right":  # "raised her right hand"; not "proved her right"
            after_resultative = previous in verbs("resultatives") or previous.startswith("serve")
            return not after_resultative or third_is(WordClass.NOUN)
        case "much" | "more" | "less" if not third_is(*GRADABLE):
            return False  # not "pay her more"
        case "best" if previous in verb_forms("name vote") and (words.has_capital(i + 1) or is_person(words, i + 2)):
            return third in ("friend", "friends")  # not "named her best actress"
        case "best" | "worst" | "left":  # "did her best"; not "knew her best"
            return previous not in ("know", "knows", "knew", "suit", "suits", "suited", "like", "love", "loved")
        case "well" if third == "being":
            return True
        case "first" | "second" if words.gaps[i + 2] == " (" or (third in ("and", "or") and _is_paired(words, i + 3)):
            return True  # "her first (unfinished) novel", "her first and only novel"
        case "first" | "last" | "next" | "most" | "well" if not content_word_follows(words, i + 1):
            # "was her first"; not "saw her first"
            owned = not previous or previous in ("is", "was", "be", "s", "of", "in", "not", "as", "being", "also")
            return following != "well" and (third == "being" or owned)
    # "during her three years"; not "met her last week" or "met her three years ago"
    names_time = following in ("last", "next", "one") and third in grammar("times")
    if names_time or ((following.isdigit() or following in grammar("numbers")) and third in grammar("measures")):
        own_period = not previous or previous in (
            "in",
            "during",
            "on",
            "of",
            "spent",
            "is",
            "was",
            "after",
            "throughout",
        )
        return own_period or words.after(i + 2) in ("of", "as")
    return None


def _is_paired(words: Words, i: int) -> bool:
    """Return whether word `i` can be the second of two words that rank a noun: "first and only", "first and best"."""
    return words.lower[i] in ("only", "last", "final", "most", "best") or words.lower[i] in grammar("ordinals")


def _noun_phrase_follows(words: Words, i: int) -> bool:
    """Return whether the words after the "her" at `i` are something that could be owned."""
    previous = words.before(i)
    if head_noun(words, i + 1) is not None:
        # "a photo of her holding flowers" is rarer than "her loving husband", except after a verb of finding.
        return not (words.is_always(i + 1, WordClass.ING_VERB) and previous in verbs("resultatives"))
    if previous in ("in", "of") and words.is_usually(i + 1, WordClass.ING_VERB) and _is_gerund_owned(words, i + 1):
        return True
    if words.is_adverb(i + 1) or words.is_usually(i + 1, WordClass.PAST_TENSE, WordClass.ADVERB):
        return False
    if words.is_usually(i + 1, WordClass.ING_VERB):
        return words.can_be(i + 1, WordClass.NOUN) and not words.after(i + 1)
    if words.is_usually(i + 1, WordClass.BARE_VERB, WordClass.SINGULAR_VERB):
        # The tables miss a verb's rarer use as a noun, and with no verb such as "let" that is the likelier reading.
        return words.is_usually(i + 1, WordClass.BARE_VERB) or previous == "of" or not words.after(i + 1)
    # An adjective alone is owned ("her favourite"), unless it can be an adverb ("hit her hard").
    may_be_adverb = words.can_be(i + 1, WordClass.ADVERB) and previous not in grammar("prepositions")
    return words.is_usually(i + 1, WordClass.ADJECTIVE) and not may_be_adverb


def _is_gerund_owned(words: Words, i: int) -> bool:
    """Return whether a word in -ing is a noun, as it is with nothing after it or with "of": "in her playing"."""
    return words.after(i) in ("", "of", "was", "is")
