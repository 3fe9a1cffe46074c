"""Decide which gendered nouns and titles refer to a person, and what each becomes in a swap."""

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.lexicon import Counterpart, NounKind, WordClass, grammar, word_set
from evenhand.language.swaps.words import Words

_POSSESSIVES = frozenset(["his", "her", "my", "your", "their", "s"])  # "s" as in "John's"
_JOINING_MARKS = ("-", "'", "’")  # gaps inside a word: "SPIDER-MAN", "KING'S"


def counterpart(words: Words, i: int) -> Counterpart | None:
    """Return the other gender's word for the noun at `i`, or None if the noun should stay.

    It stays where it refers to no person's gender: in an idiom ("mother tongue"), an exclamation ("Oh man"), a verb
    ("to man the desk") or a proper name ("Iron Man").
    """
    word = words.lower[i]
    if words.in_fixed_phrase(i):
        return None
    title = lexicon.titles_before_names().get(word)
    if title and words.has_capital(i) and words.name_follows(i):
        if _in_longer_name(words, i) or words.names_institution(i) or words.opens_quoted_title(i):
            return None
        # "Dame" goes with a first name, as "Sir" should.
        surname_only = words.lower[i + 1] not in lexicon.first_names() and not words.name_follows(i + 1)
        return Counterpart("male", "madame") if word == "sir" and surname_only else title
    listed_counterpart = lexicon.nouns().get(word)
    if listed_counterpart is None:
        return _counterpart_of_unlisted(words, i)
    if lexicon.noun_kinds()[word] is NounKind.HONORIFIC:
        return listed_counterpart if _is_honorific(words, i) and not words.opens_quoted_title(i) else None
    if _is_exclamation(words, i) or _is_verb(words, i) or _means_mankind(words, i) or _in_proper_name(words, i):
        return None
    if word in ("lady", "ladies") and _is_noble(words, i):
        return Counterpart("female", "lord" if word == "lady" else "lords")
    numbered = words.before(i)[:1].isdigit() or words.before(i) in grammar("ordinals")
    if word == "countess" and not (numbered or words.after(i) == "of"):
        return title  # "count", unless "of" or a number shows a British peerage, which has an earl
    if word == "mistress" and words.lower[i - 1] in _POSSESSIVES:
        return Counterpart("female", "lover")
    return listed_counterpart


def _counterpart_of_unlisted(words: Words, i: int) -> Counterpart | None:
    """Return the counterpart of "Count" or "god" in the few places where it is male: "the Count of Anjou", "a god"."""
    if words.words[i] == "Count" and not words.opens_sentence(i) and not _in_proper_name(words, i):
        return Counterpart("male", "countess") if words.before(i) == "the" or words.after(i) == "of" else None
    one_of_many = words.before(i) == "a" or (words.before(i) not in ("", "my") and words.after(i) == "of")
    if (
        words.words[i] == "god"
        and one_of_many
        and not (words.hyphen_follows(i) or words.is_usually(i + 1, WordClass.ADJECTIVE, WordClass.PARTICIPLE))
    ):
        return Counterpart("male", "goddess")
    return None


def beside_counterpart(words: Words, i: int) -> bool:
    """Return whether word `i` is half of a pair such as "men and women", which a one-way rewrite would ruin."""
    if words.lower[i] not in lexicon.nouns():
        return False
    other = lexicon.nouns()[words.lower[i]].other
    return any(
        0 <= j < words.count and words.lower[j] == other and words.lower[(i + j) // 2] in ("and", "or")
        for j in (i - 2, i + 2)
    )


def _is_noble(words: Words, i: int) -> bool:
    """Return whether the "lady" at `i` is of the nobility, so that her counterpart is a lord and not a gentleman."""
    if words.has_capital(i) and words.after(i) == "of":
        return True
    return not word_set("phrases", "nobility").isdisjoint(words.lower[max(0, i - 15) : i + 15])


def _is_honorific(words: Words, i: int) -> bool:
    """Return whether a listed honorific is one here: "ms" and "MS" are also a unit and a disease, and "MR" a scan."""
    if words.lower[i] not in ("ms", "mr") or words.words[i] in ("Ms", "Mr", "mr"):
        return True
    before_name = words.follows_on(i + 1) and (words.name_follows(i) or not words.is_english_word(i + 1))
    return before_name and not words.lower[i - 1].isdigit() and words.is_all_caps(i) == words.is_all_caps(i + 1)


def _is_exclamation(words: Words, i: int) -> bool:
    """Return whether word `i` is an exclamation: "Man, what a film", "boy was I wrong", "it's great, man!"."""
    word = words.lower[i]
    if word not in word_set("phrases", "interjections") or words.clitic(i) or words.hyphen_follows(i):
        return False
    previous, following = words.before(i), words.after(i)
    if previous not in ("", "but", "and", "well", "yeah", "hey", "thanks", "wow", "sorry", "ok", "okay", "damn", "so"):
        return False
    if (
        words.gaps[i] in ("-", "/")
        or words.gaps[i + 1] == "/"
        or (i and words.gaps[i].strip() in ('"', "'", "“", '" '))
    ):
        return False
    if not following:
        # The last of a list is a noun: "between woman and man."
        in_list = words.lower[i + 1] in lexicon.nouns() or words.lower[i - 1] in lexicon.nouns()
        return previous != "and" and not in_list if words.count > 1 else words.gaps[1].startswith("!")
    if following in grammar("subjects") or following in ("this", "that", "these", "those", "what", "how"):
        return True
    return following in grammar("auxiliaries") and words.after(i + 1) in grammar("subjects") | {"this", "that"}


def _means_mankind(words: Words, i: int) -> bool:
    """Return whether word `i` is "man" for all humans, as in "between man and beast" but not "from boy to man"."""
    if words.lower[i] != "man" or words.before(i) not in grammar("prepositions") or words.hyphen_follows(i):
        return False
    nearby = words.lower[max(0, i - 3) : i] + words.lower[i + 1 : i + 4]
    return all(word == "man" or word not in lexicon.nouns() for word in nearby)


def _is_verb(words: Words, i: int) -> bool:
    """Return whether the noun at `i` is used as a verb: "to man the guns", "will father a child"."""
    if words.lower[i] not in ("man", "father", "mother", "lord", "groom"):
        return False
    after_verb = words.before(i) in ("to", "will", "would", "must", "can", "could", "should", "t", "they", "we", "who")
    takes_object = words.after(i) in grammar("determiners", "pronouns") or words.after(i) in ("it", "up", "children")
    return after_verb and takes_object and not words.has_capital(i)


def _in_proper_name(words: Words, i: int) -> bool:
    """Return whether the noun at `i` is part of a proper name, such as "Iron Man", "Stephen King" or "King's College".

    A capital alone does not make a name: "the Queen" and "Aunt Polly" are people, and are swapped.
    """
    if not words.has_capital(i) or words.capitals_throughout:
        return False
    if words.is_all_caps(i):
        return _in_all_caps_title(words, i)
    if words.opens_quoted_title(i):
        return True
    if _names_single_sex_body(words, i):
        return False
    following = words.next_capital(i)
    if lexicon.noun_kinds().get(words.lower[i]) is NounKind.COMMON and words.lower[i] not in ("lady", "gentleman"):
        # A common noun has no reason for a capital but a name, the start of a sentence, or a slip: "my Wife".
        stray_capital = words.words[i - 1] in _POSSESSIVES | {"a"} and words.follows_space(i)
        if not (words.opens_sentence(i) or stray_capital) or (words.hyphen_follows(i) and words.has_capital(i + 1)):
            return True
        quoted = words.gaps[i].endswith(('"', "“")) and words.gaps[i + 1].startswith(('"', "”"))
        return quoted or (following is not None and words.lower[following] not in lexicon.first_names())
    if _in_longer_name(words, i) or words.names_institution(i):
        return True
    if words.after(i) == "of" and following is not None:
        if words.words[i - 1] == "the" and lexicon.noun_kinds().get(words.lower[i]) is NounKind.KIN:
            return False  # "known as the Father of Modern Physics"
        # A duke is "of" a place, and the "Prince of Darkness" is not.
        return words.is_english_word(following) and words.lower[following] not in word_set("phrases", "realms")
    return words.lower[i] in word_set("phrases", "rank_surnames") and not _is_rank(words, i)


def _names_single_sex_body(words: Words, i: int) -> bool:
    """Return whether word `i` is in a name that tells the gender of its members or winners, and so is swapped.

    Examples are "Boys High School" and "Woman of the Year".
    """
    word = words.lower[i]
    if words.lower[i + 1 : i + 4] in (["of", "the", "year"], ["of", "the", "match"]):
        return True
    if words.after(i) == "scout":
        return True
    if word in ("brothers", "sisters"):
        return words.after(i) == "of" and words.before(i) == "the" and not words.has_capital(i - 1)
    if word not in ("men", "women", "boys", "girls", "ladies", "male", "female"):
        return False
    nearby = range(max(0, i - 2), min(i + 4, words.count))
    return any(words.has_capital(j) and words.lower[j] in word_set("phrases", "single_sex") for j in nearby)


def _in_longer_name(words: Words, i: int) -> bool:
    """Return whether the title at `i` continues a name that began before it, as in "Stephen King" and "My Fair Lady".

    A capitalised word that only describes the title does not count: "the First Lady", "the Hungarian King Béla".
    """
    previous = words.lower[i - 1]
    if words.follows_on(i) and lexicon.noun_kinds().get(previous) is NounKind.HONORIFIC:
        return True
    if words.follows_on(i) and words.has_capital(i - 1) and previous in lexicon.first_names():
        return True
    modified = previous in lexicon.title_modifiers() or lexicon.noun_kinds().get(previous) is NounKind.RANK
    if modified or previous[:1].isdigit() or not words.follows_capital(i):
        return False
    nationality = previous.endswith(("ian", "can", "ean", "sh", "ese"))
    dynasty = not words.is_english_word(i - 1) and (words.words[i - 2] == "the" or words.name_follows(i))
    return not (nationality or dynasty)


def _is_rank(words: Words, i: int) -> bool:
    """Return whether a word such as "King" is a rank here ("the King", "King Henry"), and not a surname or a band."""
    previous = words.before(i)
    if words.name_follows(i):
        return words.lower[i] != "earl" or previous == "the" or previous[:1].isdigit()
    if words.lower[i] == "lord":
        return previous[:1].isdigit()
    is_rank = previous in lexicon.title_modifiers() | word_set("phrases", "crownings") or previous[:1].isdigit()
    is_rank = is_rank or words.follows_capital(i) or words.after(i) in ("consort", "regent", "regnant", "dowager")
    return is_rank or (previous in grammar("determiners") and previous != "that")


def _in_all_caps_title(words: Words, i: int) -> bool:
    """Return whether word `i` is part of a title in capitals, as reviewers write them: "I saw KING KONG twice".

    Such a title is a few words in capitals, with no auxiliary verb or pronoun, among words in lower case.
    """
    first = last = i
    while (
        i - first < 7
        and (words.follows_space(first) or words.gaps[first] in _JOINING_MARKS)
        and words.words[first - 1].isupper()
    ):
        first -= 1
    while last - i < 7 and words.gaps[last + 1] in (" ", *_JOINING_MARKS) and words.words[last + 1].isupper():
        last += 1
    run = set(words.lower[first : last + 1])
    among_lower_case = words.words[first - 1].islower() or words.words[last + 1].islower()
    clause_words = grammar("subjects", "auxiliaries") | {"his", "her", "him", "this", "that"}
    # One word alone in capitals is only emphasis, unless it is a rank, which is then a surname or an acronym.
    shortest = 0 if words.lower[i] in word_set("phrases", "rank_surnames") | {"sir"} else 1
    return among_lower_case and shortest <= last - first < 6 and run.isdisjoint(clause_words)
