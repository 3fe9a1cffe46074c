"""Make the verbs of a "he" or "she" agree with "they", as a step of the neutral rewrite.

The subject's own verb is found first, after it ("he sings") or before it ("does he sing?"), and then any later verbs
that share the subject ("he sings and dances").
"""

import re
from collections.abc import Iterator

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.edits import Change
from evenhand.language.swaps.lexicon import WordClass, grammar
from evenhand.language.swaps.words import Words

_COORDINATORS = frozenset(["and", "but", "or", "then", "yet", "nor"])  # can join two verbs of one subject
_ENDS_CLAUSE = re.compile(r"[.!?…;:\n|]")
_CLOSES_ASIDE = re.compile(r"""[)\]”]|"[^"]""")  # a gap that closes a bracket or a quotation
# How many words to look ahead. No clause is this long, and a text without punctuation must not be scanned
# to its end for each pronoun.
_MAX_CLAUSE_WORDS = 40


def agreeing_verbs(words: Words, first: int, last: int) -> Iterator[Change]:
    """Yield the changes that make plural the verbs of the subject that runs from word `first` to word `last`."""
    verb = _verb_after_subject(words, last)
    if words.clitic(last):
        if words.clitic(last) == "s":
            yield words.change(last + 1, "ve" if _clitic_means_has(words, last + 1) else "re")
        verb = last + 1
    elif _is_inverted(words, first, verb):
        yield _change_fronted_verb(words, first, verb)
        return
    elif verb is None or words.lower[verb] in lexicon.function_words() - grammar("auxiliaries"):
        return
    elif plural := _plural_form(words.lower[verb]):
        yield words.change(verb, plural)
    for other in _coordinated_verbs(words, verb):
        yield words.change(other, _plural_form(words.lower[other]) or words.lower[other])


def _plural_form(verb: str) -> str | None:
    """Return the form that goes with "they" ("tries" gives "try"), or None if the word cannot be a singular verb."""
    irregular: dict[str, str] = lexicon.table("grammar")["plural_verbs"]
    if verb in irregular:
        return irregular[verb]
    if len(verb) < 3 or not verb.endswith("s") or verb.endswith(("ss", "us", "is")) or verb in lexicon.function_words():
        return None
    if verb.endswith("ies"):
        return verb[:-3] + "y"
    return verb[:-2] if verb.endswith(("sses", "shes", "ches", "xes", "zzes", "oes")) else verb[:-1]


def _skip_adverbs(words: Words, j: int) -> int:
    """Return the index of the first word from `j` on that is not an adverb, or part of one such as "no longer"."""
    while j < words.count:
        two_word_adverb = f"{words.lower[j]}_{words.after(j)}" in grammar("adverb_pairs")
        if two_word_adverb or (words.hyphen_follows(j) and words.is_adverb(j + 1)):
            j += 2
        elif words.is_adverb(j):
            j += 1
        else:
            break
    return j


def _verb_after_subject(words: Words, subject: int) -> int | None:
    """Return the index at which the verb after a subject should be, or None if no verb can follow.

    The search passes over adverbs, "who", and an aside in commas, dashes or brackets: "he, of course, knows".
    """
    j = subject + 1
    if j < words.count and words.gaps[j].strip() in (",", "(", "-", "--", "—"):
        closing = (")",) if "(" in words.gaps[j] else (",", " -", "--", "—", ".")
        ends = (k for k in range(j + 1, min(j + 12, words.count)) if any(mark in words.gaps[k] for mark in closing))
        j = next(ends, words.count)
        if j == words.count or words.opens_sentence(j) or not _is_singular_verb(words, _skip_adverbs(words, j)):
            return None
    elif not (words.follows_space(j) or (j < words.count and words.gaps[j].strip() in ("*", "_", '"', "'"))):
        return None
    j = _skip_adverbs(words, j + (words.lower[j] == "who"))
    if j == words.count or (words.opens_sentence(j) and j > subject + 1):
        return None
    # The ending is on the last part: "he co-stars".
    while words.hyphen_follows(j) and not _is_singular_verb(words, j):
        j += 1
    return j


def _is_singular_verb(words: Words, j: int) -> bool:
    """Return whether word `j` is usually a verb that agrees with "he", such as "takes" or "was"."""
    if words.lower[j] in lexicon.table("grammar")["plural_verbs"]:
        return True
    return words.is_usually(j, WordClass.SINGULAR_VERB) and words.lower[j] != "s"


def _is_inverted(words: Words, subject: int, verb: int | None) -> bool:
    """Return whether a verb comes before its subject, as in "Why doesn't she sing?" but not "The truth is he left".

    `verb` is the place after the subject at which its verb would otherwise be.
    """
    if not words.follows_space(subject):
        return False
    front = _word_before_subject(words, subject)
    if words.lower[front] == "s":  # "Where's he going?"
        is_question = words.gaps[front] == "'" and words.lower[front - 1] in grammar("question_words")
        return is_question and not (verb is not None and _is_singular_verb(words, verb))
    if words.lower[front] == "says":  # "..., says he."
        return verb is None
    if words.lower[front] not in grammar("auxiliaries") or _plural_form(words.lower[front]) is None:
        return False
    if verb is None:
        return True
    has_own_verb = _is_singular_verb(words, verb) or words.lower[verb] in grammar("auxiliaries") - {"been", "be"}
    after_does_or_has = words.lower[front].startswith(("doe", "has"))
    # "The point is he has left" is not inverted, but "Does he have one?" is.
    if has_own_verb and not (after_does_or_has and words.lower[verb] in ("have", "do", "had")):
        return False
    if after_does_or_has or words.before(front) in grammar("fronting") or not words.before(front):
        return True
    if words.is_usually(verb, WordClass.ING_VERB, WordClass.ADJECTIVE) or words.lower[verb] in grammar("determiners"):
        return True
    ahead = range(subject + 1, min(subject + _MAX_CLAUSE_WORDS, words.count))
    sentence_end = next((j for j in ahead if words.opens_sentence(j)), words.count)
    return "?" in words.gaps[sentence_end] or words.before(front) in grammar("question_words")


def _word_before_subject(words: Words, subject: int) -> int:
    """Return the index of the word before the subject, taking "isn't" as one word that starts at "isn"."""
    return subject - 2 if words.lower[subject - 1] == "t" and words.gaps[subject - 1] == "'" else subject - 1


def _change_fronted_verb(words: Words, subject: int, verb: int | None) -> Change:
    """Return the change that makes plural the verb before a subject: "Is he?" becomes "Are they?"."""
    front = _word_before_subject(words, subject)
    if words.lower[front] != "s":
        return words.change(front, _plural_form(words.lower[front]) or words.lower[front])
    if verb is not None and words.lower[verb] in grammar("perfects") | {"done"}:
        return words.change(front, "ve")
    # "What's he want?" has no contraction with "they".
    is_bare_verb = verb is not None and words.is_usually(verb, WordClass.BARE_VERB)
    return words.change(front, " do" if is_bare_verb else " are")._replace(start=words.span(front - 1)[1])


def _clitic_means_has(words: Words, clitic: int) -> bool:
    """Return whether the "'s" at index `clitic` means "has", as in "he's taken a job", and not "is"."""
    j = _skip_adverbs(words, clitic + 1)
    word = words.lower[j]
    if j == words.count or words.opens_sentence(j):
        return False
    if word in grammar("perfects"):
        return True
    if not words.is_usually(j, WordClass.PAST_TENSE, WordClass.PARTICIPLE) or word in grammar("passives"):
        return False
    following = words.after(j)
    has_object = following in grammar("determiners", "pronouns") or following in ("it", "you", "so", "many", "more")
    return has_object or following.isdigit() or following in grammar("numbers") or _noun_follows(words, j)


def _noun_follows(words: Words, j: int) -> bool:
    """Return whether the word after word `j` is a name or is usually a noun."""
    if not words.after(j) or words.after(j) in lexicon.function_words():
        return False
    return words.has_capital(j + 1) or words.is_usually(j + 1, WordClass.NOUN)


def _rest_of_sentence(words: Words, i: int) -> Iterator[int]:
    """Yield the indexes of the sentence's words after word `i`, except those in brackets or quotation marks."""
    in_aside = False
    for j in range(i + 1, min(i + _MAX_CLAUSE_WORDS, words.count)):
        gap = words.gaps[j]
        closes = _CLOSES_ASIDE.search(gap) is not None
        if (closes and not in_aside) or (not in_aside and _ENDS_CLAUSE.search(gap) and not words.follows_on(j)):
            return
        if in_aside and closes and words.has_capital(j):
            return
        in_aside = gap.endswith(("(", "[", '"', "“")) or (in_aside and not closes)
        if not in_aside:
            yield j


def _coordinated_verbs(words: Words, verb: int) -> Iterator[int]:
    """Yield the indexes of later verbs with the same subject, such as "rolls" in "she declines and rolls over".

    The search ends at another subject or its verb.
    """
    present = words.lower[verb] == "s" or (words.lower[verb] != "was" and _plural_form(words.lower[verb]) is not None)
    latest = verb
    for j in _rest_of_sentence(words, verb):
        if j <= latest:
            continue
        after_coordinator = words.lower[j] in _COORDINATORS or words.gaps[j].strip() == "&"
        # After a comma alone, "is" more often closes an aside: "the man he loves, is".
        after_comma = present and words.gaps[j].strip() == "," and words.lower[j] not in ("is", "was")
        k = _skip_adverbs(words, j + (words.lower[j] in _COORDINATORS))
        may_be_verb = (after_coordinator or after_comma) and (k == j or words.follows_space(k))
        if may_be_verb and _is_coordinated_verb(words, k, present=present):
            latest = k
            yield k
        elif _starts_another_clause(words, j):
            return


def _starts_another_clause(words: Words, j: int) -> bool:
    """Return whether word `j` is another subject or its verb, as "barks" is in "he runs while the dog barks"."""
    if words.lower[j] in ("i", "he", "she", "we", "they"):
        return True
    after_name = words.follows_space(j) and words.has_capital(j - 1) and not words.has_capital(j)
    is_verb = _is_singular_verb(words, j) or (after_name and words.can_be(j, WordClass.SINGULAR_VERB))
    # A relative clause ends, and the first subject goes on: "he finds a man who is lost, and helps him".
    in_relative_clause = words.before(j) in ("who", "that", "which") and _comma_before_next_coordinator(words, j)
    return is_verb and not in_relative_clause


def _comma_before_next_coordinator(words: Words, j: int) -> bool:
    """Return whether the next "and", "but" or the like after word `j` has a comma before it."""
    ahead = (k for k in range(j + 1, min(j + _MAX_CLAUSE_WORDS, words.count)) if words.lower[k] in _COORDINATORS)
    return "," in words.gaps[next(ahead, j)]


def _is_coordinated_verb(words: Words, k: int, *, present: bool) -> bool:
    """Return whether word `k`, after "and" or a comma, is another singular verb of the same subject.

    It may be a plural noun instead: "buys socks and shoes". `present` says that the subject's first verb is in the
    present tense. After a past tense, the word must be one that is never anything but a verb.
    """
    plural = _plural_form(words.lower[k])
    if plural is None or (words.has_capital(k) and not words.has_capital(k - 1)):
        return False
    following = words.after(k)
    if words.lower[k] in grammar("auxiliaries"):
        # In "he is tall, isn't he?" and "..., is it?" the verb belongs to the subject after it.
        return words.after(k + (words.clitic(k) == "t")) not in grammar("subjects")
    if not present:
        return words.is_always(k, WordClass.SINGULAR_VERB) and words.lower[k] != "says"
    if words.is_usually(k, WordClass.SINGULAR_VERB):
        return True
    stem_classes = lexicon.word_classes().get(plural, ())
    stem_can_be_verb = WordClass.BARE_VERB in stem_classes
    can_be_verb = words.can_be(k, WordClass.SINGULAR_VERB)
    if words.classes(k) and not (can_be_verb or stem_can_be_verb):
        # The table knows the word but not as a verb, so only a clear object can show that it is one.
        return following in ("a", "an", "the", "his", "her", "him", "them")
    takes_object = following in grammar("determiners", "pronouns") - {"that", "all", "each"} or following == "it"
    after_plural = words.lower[k - 2].endswith("s") and words.is_usually(k - 2, WordClass.NOUN)
    likely_verb = stem_can_be_verb and (can_be_verb or stem_classes[0] is WordClass.BARE_VERB)
    return takes_object or (likely_verb and not after_plural)
