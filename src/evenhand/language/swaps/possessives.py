"""Tell whether "her" or "his" is a determiner, which decides what a swap turns it into.

A determiner owns the noun after it. "her book" becomes "his book", but "saw her" becomes "saw him"; "his book" becomes
"her book", but "it is his" becomes "it is hers". There is no parser: the rules look at a few words on either side.
"""

import re

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.lexicon import WordClass, grammar
from evenhand.language.swaps.words import Words

# A gap that opens a quotation, bracket, emphasis or amount, across which a phrase goes on: 'his "friend"', "his $5".
_OPENS_PHRASE = re.compile(r"""\s+["“'(\[*_$£€#]+""")
_HESITATION = re.compile(r"\s*(?:\.\.|…)")  # "his... friend"
_EMPHASIS = re.compile(r"""["”'*_]+ """)  # closes an emphasised or quoted word: "*her* idea"
_NOUN_MODIFIERS = (WordClass.ADJECTIVE, WordClass.PARTICIPLE, WordClass.ING_VERB)  # "old", "broken", "loving"
_GRADABLE = (WordClass.ADJECTIVE, WordClass.PARTICIPLE, WordClass.ADVERB)  # what "more" or "very" can modify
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
        trails_off = _HESITATION.match(gap) is not None and not _is_predicate(words, i)
        return trails_off or _is_set_off(words, i) or _OPENS_PHRASE.fullmatch(gap) is not None
    if (
        words.hyphen_follows(i + 1)
        or following in grammar("owned")
        or following == "every"
        or _has_name_capital(words, i + 1)
    ):
        return True
    if following in ("and", "or"):
        return words.after(i + 1) in ("her", "their", "my", "our", "your") or _possessor_follows(words, i + 1)
    if following in lexicon.function_words():
        # "his too perfect smile", "his over the top act"; but "the prize is his too".
        modifies = following in grammar("phrase_enders") or following in ("over", "off", "near", "all", "us")
        return modifies and (_head_noun(words, i + 2) is not None or _opens_long_modifier(words, i + 1))
    # A verb that takes no object cannot describe a noun: "his died", but "his broken arm".
    if words.is_usually(i + 1, WordClass.PAST_TENSE) and words.after(i + 1) and _head_noun(words, i + 1) is None:
        return False
    if words.before(i) == "of":
        # "a friend of his told me", but "one of his collected works".
        if words.is_always(i + 1, WordClass.PAST_TENSE, WordClass.SINGULAR_VERB) or following in ("named", "called"):
            return False
        if words.is_adverb(i + 1) or words.is_usually(i + 1, WordClass.PAST_TENSE, WordClass.PARTICIPLE):
            return _head_noun(words, i + 1) is not None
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


def _has_name_capital(words: Words, i: int) -> bool:
    """Return whether word `i` has a capital that only a name or a title explains."""
    return (
        words.has_capital(i)
        and not words.is_all_caps(i)
        and not words.capitals_throughout
        and words.lower[i] not in ("he", "she", "his", "her")
    )


def _head_noun(words: Words, start: int) -> int | None:
    """Return the index of the first noun in a phrase of adverbs, adjectives and nouns at `start`, or None.

    From "very" in "her very old, famous house" that is "house". None means that no noun phrase starts there, as at
    "again" in "saw her again".
    """
    for j in range(start, min(start + 7, words.count)):
        word = words.lower[j]
        after_modifier = j > start and words.is_usually(j - 1, *_NOUN_MODIFIERS)
        in_list = after_modifier and words.is_usually(j, *_GRADABLE)
        if not (words.follows_space(j) or words.gaps[j] == "-" or (in_list and words.gaps[j] == ", ")):
            return j if _OPENS_PHRASE.fullmatch(words.gaps[j]) and not words.is_english_word(j) else None
        if words.hyphen_follows(j) or word in grammar("degrees"):
            continue
        if _has_name_capital(words, j) or (
            words.gaps[j] == "-" and (words.is_usually(j, WordClass.NOUN) or word == "be")
        ):
            return j
        if words.gaps[j] == "-":
            continue
        if word in ("and", "but", "yet") and j > start and words.is_usually(j + 1, WordClass.ADJECTIVE):
            continue
        if word in lexicon.function_words():
            return None
        if words.is_adverb(j):
            continue
        can_be_noun = words.can_be(j, WordClass.NOUN)
        if _is_noun_or_unknown(words, j) or (can_be_noun and not _content_word_follows(words, j)):
            return j
        if words.is_usually(j, WordClass.BARE_VERB, WordClass.SINGULAR_VERB):
            return j if can_be_noun or j > start else None
    return None


def _is_noun_or_unknown(words: Words, i: int) -> bool:
    """Return whether word `i` is usually a noun, or is missing from the table of word classes and so taken for one."""
    return words.is_usually(i, WordClass.NOUN) or not words.classes(i)


def _content_word_follows(words: Words, i: int) -> bool:
    """Return whether the phrase goes on after word `i` with a word that is not a function word."""
    return bool(words.after(i)) and words.after(i) not in lexicon.function_words()


def her_is_determiner(words: Words, i: int) -> bool:
    """Return whether the "her" at `i` owns a noun, as in "told her mother", or is an object, as in "told her so"."""
    previous, following = words.before(i), words.after(i)
    if not following:
        if _is_set_off(words, i):
            return True
        opens = _OPENS_PHRASE.fullmatch(words.gaps[i + 1]) and words.lower[i + 1] not in lexicon.function_words()
        quotes_speech = previous in grammar("namers") or previous in ("tell", "tells", "told", "ask", "asks", "asked")
        return bool(opens) and not quotes_speech and (words.gaps[i + 1][-1] != "(" or _aside_is_modifier(words, i + 1))
    if words.hyphen_follows(i + 1):
        # "made her red-faced" describes her, and "thought her check-up was" does not.
        return (
            previous not in grammar("resultatives")
            or not words.is_usually(i + 2, WordClass.ADJECTIVE, WordClass.PARTICIPLE, WordClass.PAST_TENSE)
            or _head_noun(words, i + 1) is not None
        )
    if (is_determiner := _rule_for_next_word(words, i)) is not None:
        return is_determiner
    if following in lexicon.function_words():
        # "her already famous brother"; but "saw her already".
        before_adjective = words.is_usually(i + 2, WordClass.ADJECTIVE, WordClass.PARTICIPLE)
        return following in grammar("phrase_enders") and before_adjective and _head_noun(words, i + 2) is not None
    # With no verb or preposition before it, "her" is the object of nothing, unless it is the second of two objects:
    # "saw him and her leave".
    if not previous or previous in grammar("conjunctions", "subordinators", "question_words"):
        coordinated = previous in ("and", "or", "as") and words.is_usually(i + 1, *_VERB_PHRASE_OPENERS)
        return not coordinated or _head_noun(words, i + 1) is not None
    return not _completes_verb(words, i) and _noun_phrase_follows(words, i)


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
        case "company" | "feeling" if previous in ("keep", "keeps", "kept", "keeping", "leave", "leaves", "leaving"):
            return False  # not "kept her company"
        case "cool" if previous in ("keep", "keeps", "kept", "keeping"):
            return True  # "kept her cool"
        case "escape" | "return" | "move" if previous in ("make", "makes", "made", "making"):
            return True  # "made her escape"
        case "very" | "most" if previous in ("at", "of", "in", "on", "from") and third not in ("much", "well", "often"):
            return True  # "at her very best"
        case "most" if third_is(WordClass.ADJECTIVE) and (words.is_adverb(i - 1) or _is_predicate(words, i)):
            return True  # "is her most famous"
        case "back":  # "hurt her back"; not "wants her back"
            verb_follows = third_is(WordClass.PAST_TENSE, WordClass.SINGULAR_VERB)
            is_subject = not previous or previous in grammar("subordinators") or verb_follows
            return is_subject or previous in grammar("bodily") or third in ("story", "yard", "door", "pocket", "pain")
        case "home":  # "sold her home"; not "took her home"
            return previous not in grammar("carriers") or _head_noun(words, i + 2) is not None
        case "past":  # "forgot her past"; not "led her past the door"
            return third not in ("the", "a", "his", "her", "their", "that")
        case "will" | "might":  # "against her will"; not "meeting her will be fun"
            return third not in ("be", "not", "have", "never") and not third_is(WordClass.BARE_VERB)
        case "every":  # "watched her every move"; not "saw her every day"
            return third not in grammar("times") and third not in ("single", "other", "now", "once", "chance")
        case "or":  # "her or his book"
            return third == "his" and _head_noun(words, i + 3) is not None
        case "right" if third in ("now", "away", "there", "here", "back", "after", "before", "in", "into", "out", "up"):
            return False  # not "call her right now"
        case "right":  # "raised her right hand"; not "proved her right"
            after_resultative = previous in grammar("resultatives") or previous.startswith("serve")
            return not after_resultative or third_is(WordClass.NOUN)
        case "much" | "more" | "less" if not third_is(*_GRADABLE):
            return False  # not "pay her more"
        case "best" | "worst" | "left":  # "did her best"; not "knew her best"
            return previous not in ("know", "knows", "knew", "suit", "suits", "suited", "like", "love", "loved")
        case "first" | "last" | "next" | "most" | "well" if not _content_word_follows(words, i + 1):
            # "was her first"; not "saw her first"
            return following != "well" and (third == "being" or previous in ("is", "was", "be", "s", "of", "in", "not"))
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


def _completes_verb(words: Words, i: int) -> bool:
    """Return whether what follows "her" belongs to the verb before it: "let her go", "gave her flowers".

    If so, "her" is that verb's object. A word for a person does not count: in "gave her son", the son is hers.
    """
    verb, following = words.before(i), words.after(i)
    if _is_person(words, i + 1) and verb not in grammar("namers", "appointers"):
        return False
    takes_object = words.after(i + 1) in grammar("determiners", "pronouns") or words.after(i + 1) in ("it", "like")
    if following in grammar("activities") and verb in grammar("causatives", "perceptions"):
        return True  # "saw her smile"
    if verb in grammar("appointers") and following in grammar("offices"):
        return True  # "elected her president"
    if verb.startswith("let") and verb in grammar("causatives") and not words.classes(i + 1):
        return True  # after "let her", an unknown word is a verb
    can_be_verb = words.can_be(i + 1, WordClass.BARE_VERB)
    if verb in grammar("causatives") and can_be_verb:
        # "make" often has a plain object ("made her mark"), so it needs more evidence than "let" or "help".
        return words.is_usually(i + 1, WordClass.BARE_VERB) or takes_object or not verb.startswith("ma")
    likely_verb = words.is_usually(i + 1, WordClass.BARE_VERB, WordClass.ING_VERB) or (can_be_verb and takes_object)
    if verb in grammar("perceptions") and likely_verb:
        return True  # "heard her sing"
    if verb in grammar("namers"):  # "called her Anna"
        return words.has_capital(i + 1) or following == "names" or _head_noun(words, i + 1) is None
    head = _head_noun(words, i + 1)
    describes = words.is_usually(i + 1, *_NOUN_MODIFIERS) and (head is None or not _content_word_follows(words, i + 1))
    if describes and verb in grammar("resultatives"):
        return True  # "made her happy"
    if head is None or _is_person(words, head):
        return False
    while _content_word_follows(words, head) and _is_noun_or_unknown(words, head + 1):
        head += 1  # to the last noun of a compound: "birthday presents"
    if verb in grammar("ditransitives", "tellers") and words.lower[head] in grammar("transfers"):
        return words.after(head) != "to"  # "told her stories", but "told her stories to us"
    if verb in grammar("ditransitives"):
        # The thing is her own in "gave her dog away", "gave her dog to us" and "gave her consent".
        passed_on = words.after(head) in ("away", "up", "over") or words.after(head) in grammar("determiners")
        given_to = words.after(head) == "to" and not words.is_usually(head + 2, WordClass.BARE_VERB)
        is_own_thing = (
            following in ("first", "last") or words.lower[head] in grammar("own_things") or words.clitic(head) == "s"
        )
        return not (passed_on or given_to or is_own_thing)
    return False


def _is_person(words: Words, i: int) -> bool:
    return words.lower[i] in grammar("people") or words.lower[i] in lexicon.nouns()


def _noun_phrase_follows(words: Words, i: int) -> bool:
    """Return whether the words after the "her" at `i` are something that could be owned."""
    previous = words.before(i)
    if _head_noun(words, i + 1) is not None:
        # "a photo of her holding flowers" is rarer than "her loving husband", except after a verb of finding.
        return not (words.is_always(i + 1, WordClass.ING_VERB) and previous in grammar("resultatives"))
    if words.is_adverb(i + 1) or words.is_usually(i + 1, WordClass.PAST_TENSE, WordClass.ADVERB):
        return False
    if words.is_usually(i + 1, WordClass.ING_VERB):
        return words.can_be(i + 1, WordClass.NOUN) and not words.after(i + 1)
    after_have = previous in ("have", "has", "had", "having")  # "had her sing it"
    if words.is_usually(i + 1, WordClass.BARE_VERB, WordClass.SINGULAR_VERB) and not after_have:
        # The tables miss a verb's rarer use as a noun, and with no verb such as "let" that is the likelier reading.
        return words.is_usually(i + 1, WordClass.BARE_VERB) or previous == "of" or not words.after(i + 1)
    # An adjective alone is owned ("her favourite"), unless it can be an adverb ("hit her hard").
    may_be_adverb = words.can_be(i + 1, WordClass.ADVERB) and previous not in grammar("prepositions")
    return words.is_usually(i + 1, WordClass.ADJECTIVE) and not may_be_adverb
