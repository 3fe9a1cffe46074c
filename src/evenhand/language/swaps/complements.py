"""Tell whether the words after "her" complete the verb before it, as in "let her go" and "gave her flowers"."""

import re

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.lexicon import WordClass, grammar, verb_forms, verbs
from evenhand.language.swaps.noun_phrases import (
    NOUN_MODIFIERS,
    content_word_follows,
    ends_phrase,
    head_noun,
    is_noun_or_unknown,
    is_person,
    time_follows,
)
from evenhand.language.swaps.words import Words

_ADJECTIVE_ENDING = re.compile(r"...(?:[ai]ble|ous|ful|less|ive|ish|ed|ing)$")
_VERB_ENDING = re.compile(r"...(?:i[sz]e|ify|[cdgl]ate|scribe)$")


def completes_verb(words: Words, i: int) -> bool:
    """Return whether what follows "her" belongs to the verb before it: "let her go", "gave her flowers".

    If so, "her" is that verb's object. A word for a person does not count: in "gave her son", the son is hers.
    """
    verb, following = words.before(i), words.after(i)
    if is_person(words, i + 1) and verb not in verbs("namers", "appointers", "earners"):
        return False
    if _subject_is_she(words, i - 1) and verb not in verbs("namers") and _may_be_own(words, i):
        return False  # "she gave her reasons": an object "her" would need a second woman
    if verb in verbs("appointers") and _names_office(words, i + 1):
        return True  # "elected her president"
    if verb in verb_forms("appoint elect reelect ordain") and not (is_person(words, i + 1) or is_person(words, i + 2)):
        return True  # "appointed her court painter", but "appointed her eldest son"
    if verb in verb_forms("vote") and words.has_capital(i + 1):
        return True  # "voted her Player of the Year"
    if _second_verb_follows(words, i):
        return True
    if verb in verbs("namers"):  # "called her Anna"
        return words.has_capital(i + 1) or following == "names" or head_noun(words, i + 1) is None
    return (verb in verbs("resultatives") and _adjective_follows(words, i)) or _second_object_follows(words, i)


def _adjective_follows(words: Words, i: int) -> bool:
    """Return whether an adjective with no noun of its own follows "her": "made her very famous"."""
    graded = words.follows_space(i + 2) and (words.is_adverb(i + 1) or words.after(i) in ("more", "less"))
    j = i + 1 + graded
    unlisted_adjective = not words.classes(j) and _ADJECTIVE_ENDING.search(words.lower[j]) is not None
    if not (words.is_usually(j, *NOUN_MODIFIERS) or unlisted_adjective):
        return False
    return head_noun(words, i + 1) is None or not content_word_follows(words, j)


def _second_object_follows(words: Words, i: int) -> bool:
    """Return whether what follows "her" is a thing that she gets: "gave her flowers", "it won her many admirers"."""
    verb, head = words.before(i), head_noun(words, i + 1)
    if head is None:
        return False
    if verb in verbs("earners") and _subject_is_thing(words, i - 1):
        return words.after(i) not in grammar("ordinals")
    if verb not in verbs("ditransitives", "tellers") or is_person(words, head):
        return False
    while content_word_follows(words, head) and is_noun_or_unknown(words, head + 1):
        head += 1  # to the last noun of a compound: "birthday presents"
    if words.lower[head] in grammar("transfers"):
        return words.after(head) != "to"  # "told her stories", but "told her stories to us"
    # The thing is her own in "gave her dog away", "gave her dog to us" and "gave her consent".
    passed_on = words.after(head) in ("away", "up", "over") or words.after(head) in grammar("determiners")
    given_to = words.after(head) == "to" and not words.is_usually(head + 2, WordClass.BARE_VERB)
    is_own_thing = words.after(i) in ("first", "last", "final", "whole", "entire") or words.clitic(head) == "s"
    is_own_thing = is_own_thing or words.lower[head] in grammar("own_things")
    return verb in verbs("ditransitives") and not (passed_on or given_to or is_own_thing)


def _second_verb_follows(words: Words, i: int) -> bool:
    """Return whether "her" is the subject of a verb after it: "let her go", "heard her sing", "had her arrange it"."""
    verb = words.before(i)
    after_have = verb in verb_forms("have")
    if not (after_have or verb in verbs("causatives", "perceptions")):
        return False
    j = i + 1 + (words.is_adverb(i + 1) and words.follows_space(i + 2))  # "saw her slowly turn"
    if words.has_capital(j) and not words.is_all_caps(j):
        return False
    usually_verb = words.is_usually(j, WordClass.BARE_VERB) or _is_unlisted_verb(words, j)
    may_be_verb = usually_verb or words.can_be(j, WordClass.BARE_VERB) or not words.classes(j) or _has_past(words, j)
    if may_be_verb and _object_follows(words, j):
        return True
    if after_have:
        # Some words that are usually verbs are nouns here: "had her start", "had her request denied".
        is_verb = usually_verb and words.lower[j] not in grammar("had_nouns")
        return is_verb and not words.is_usually(j + 1, WordClass.PARTICIPLE, WordClass.PAST_TENSE)
    if usually_verb or words.lower[j] in grammar("activities"):
        return True
    if verb in verbs("perceptions"):
        counts = words.after(j).isdigit() or words.after(j) in grammar("numbers")  # "saw her score ten goals"
        return words.is_usually(j, WordClass.ING_VERB) or (may_be_verb and counts and not time_follows(words, j))
    # "make" often has a plain object ("made her mark"), so it needs more evidence than "let" or "help".
    if verb in verb_forms("make"):
        return may_be_verb and words.after(j) in ("like", "hard", "harder")
    return words.can_be(j, WordClass.BARE_VERB) or (verb in verb_forms("let") and not words.classes(j))


def _is_unlisted_verb(words: Words, i: int) -> bool:
    """Return whether a word that the table lacks is a verb, by its ending or because the table has its past tense."""
    return not words.classes(i) and (_VERB_ENDING.search(words.lower[i]) is not None or _has_past(words, i))


def _has_past(words: Words, i: int) -> bool:
    """Return whether the table has word `i` with -ed as a verb."""
    classes = lexicon.word_classes().get(words.lower[i].removesuffix("e") + "ed", ())
    return WordClass.PAST_TENSE in classes or WordClass.PARTICIPLE in classes


def _object_follows(words: Words, i: int) -> bool:
    """Return whether an object follows word `i`, and not a time: "sign the deed", but not "debut the next year"."""
    following = words.after(i)
    if following in grammar("pronouns") or following in ("it", "you"):
        return True
    is_phrase = following in grammar("determiners") and following not in ("that", "all", "both", "some")
    return is_phrase and not time_follows(words, i)


def _names_office(words: Words, i: int) -> bool:
    """Return whether an office starts at word `i`: "president", "acting chief executive", "Lord Chancellor"."""
    for j in range(i, i + 3):
        if words.lower[j] in grammar("offices"):
            return words.follows_space(j) and (j == i or ends_phrase(words, j))
        if not words.follows_space(j) or words.lower[j] in lexicon.function_words() or is_person(words, j):
            break
    return False


def gives_rank(words: Words, i: int) -> bool:
    """Return whether a place in a ranking follows "her": "ranked her 12th on its list", "placed her second"."""
    following = words.after(i)
    if words.before(i) not in verbs("rankers"):
        return False
    if following in ("number", "no"):
        return words.lower[i + 2].isdigit() or words.lower[i + 2] in grammar("numbers")
    is_ordinal = following in grammar("ordinals") or following[:1].isdigit()
    return is_ordinal and (ends_phrase(words, i + 1) or words.after(i + 1) in ("overall", "best", "most", "greatest"))


def _may_be_own(words: Words, i: int) -> bool:
    """Return whether what follows "her" could well be a thing of hers, unlike "go", "happy" or "flowers"."""
    head = head_noun(words, i + 1)
    if head is None:
        return words.is_usually(i + 1, WordClass.ING_VERB) and ends_phrase(words, i + 1)  # "found her calling"
    return words.lower[head] not in grammar("transfers") and not _second_verb_follows(words, i)


def _word_before_verb(words: Words, i: int) -> int:
    """Return the index of the word before the verb at `i` and its adverbs and auxiliaries, which ends its subject."""
    j = i - 1
    while i - j < 5 and words.follows_space(j + 1) and (words.is_adverb(j) or words.lower[j] in grammar("auxiliaries")):
        j -= 1
    return j


def _subject_is_she(words: Words, i: int) -> bool:
    return words.lower[_word_before_verb(words, i)] == "she"


def _subject_is_thing(words: Words, i: int) -> bool:
    """Return whether the verb at `i` has a thing for its subject, as far as the word before it shows."""
    j = _word_before_verb(words, i)
    if words.lower[j] in ("which", "that", "this", "it"):
        return True
    is_noun = words.follows_space(j + 1) and words.words[j].islower() and words.can_be(j, WordClass.NOUN)
    return is_noun and not is_person(words, j) and words.lower[j] not in lexicon.function_words()
