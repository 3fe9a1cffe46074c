"""Decide which gendered nouns and titles refer to a person, and what each becomes in a swap."""

from evenhand.language.swaps import lexicon, proper_names
from evenhand.language.swaps.lexicon import Counterpart, NounKind, WordClass, grammar, word_set
from evenhand.language.swaps.words import Words


def counterpart(words: Words, i: int) -> Counterpart | None:
    """Return the other gender's word for the noun at `i`, or None if the noun should stay.

    It stays where it refers to no person's gender: in an idiom ("mother tongue"), an exclamation ("Oh man"), a verb
    ("to man the desk") or a proper name ("Iron Man").
    """
    word = words.lower[i]
    if words.in_fixed_phrase(i):
        return None
    if word in ("knight", "dame") and words.after(i) in ("commander", "grand") and words.has_capital(i):
        return Counterpart("male", "dame") if word == "knight" else Counterpart("female", "knight")
    if word in lexicon.titles_before_names() and words.has_capital(i) and proper_names.surname_follows(words, i):
        return _title_before_name(words, i)
    listed_counterpart = lexicon.nouns().get(word)
    if listed_counterpart is None:
        return _counterpart_of_unlisted(words, i)
    if lexicon.noun_kinds()[word] is NounKind.HONORIFIC:
        return listed_counterpart if _is_honorific(words, i) and not proper_names.in_work_title(words, i) else None
    if _is_exclamation(words, i) or _is_verb(words, i) or _means_mankind(words, i) or proper_names.holds(words, i):
        return None
    return listed_counterpart._replace(other=_counterpart_in_context(words, i) or listed_counterpart.other)


def _title_before_name(words: Words, i: int) -> Counterpart | None:
    """Return the counterpart of a title such as "Lady" or "Sir" before a name, or None in "Lord Nelson Hotel"."""
    word = words.lower[i]
    if proper_names.continues_name(words, i) or words.names_institution(i) or proper_names.in_work_title(words, i):
        return None
    if word == "lady" and words.before(i) in ("first", "second"):
        return lexicon.nouns()[word]
    # "Dame" goes with a first name, as "Sir" should.
    whole_name = words.has_capital(i + 1) and words.name_follows(i + 1)
    surname_only = words.lower[i + 1] not in lexicon.first_names() and not whole_name
    return Counterpart("male", "madame") if word == "sir" and surname_only else lexicon.titles_before_names()[word]


def _counterpart_in_context(words: Words, i: int) -> str | None:
    """Return the counterpart of a noun that has several, where its neighbours call for another than the usual one."""
    match words.lower[i]:
        case "lady" | "ladies" if _is_noble(words, i):
            return "lord" if words.lower[i] == "lady" else "lords"
        case "countess" | "countesses" if not _is_british_peer(words, i):
            return "count" if words.lower[i] == "countess" else "counts"
        case "mistress" if words.lower[i - 1] in grammar("possessives"):
            return "lover"
        case "sir" if words.words[i] == "Sir" and words.before(i) == "a":
            return "dame"
    return None


def _counterpart_of_unlisted(words: Words, i: int) -> Counterpart | None:
    """Return the counterpart of a word that has a gender in a few places only: "the Count of Anjou", "a god"."""
    previous = words.before(i)
    match words.words[i]:
        case "Count" | "Counts" | "count" | "counts" if _is_count(words, i):
            return Counterpart("male", "countess" if words.lower[i] == "count" else "countesses")
        case "Dame" if previous == "a" and not words.hyphen_follows(i):
            return Counterpart("female", "sir")
        case "god" if previous == "a" or (previous not in ("", "my") and words.after(i) == "of"):
            describes = words.hyphen_follows(i) or words.is_usually(i + 1, WordClass.ADJECTIVE, WordClass.PARTICIPLE)
            return None if describes else Counterpart("male", "goddess")  # not "a god awful film"
    return None


def _is_count(words: Words, i: int) -> bool:
    """Return whether the "count" at `i` is a nobleman, and not a number or a charge."""
    if not words.has_capital(i) or words.opens_sentence(i):
        return words.after(i) == "of" and words.lower[i + 2] in word_set("nouns", "counties")
    has_article = words.before(i) in ("the", "a") or words.words[i - 1] == "The"
    return (has_article or words.after(i) == "of") and not proper_names.holds(words, i)


def _is_british_peer(words: Words, i: int) -> bool:
    """Return whether the countess at `i` has a British peerage, whose men are earls: "of" or a number shows it."""
    if words.after(i) == "of":
        return words.lower[i + 2] not in word_set("nouns", "counties")
    return words.before(i)[:1].isdigit() or words.before(i) in grammar("ordinals")


def _is_noble(words: Words, i: int) -> bool:
    """Return whether the "lady" at `i` is of the nobility, so that her counterpart is a lord and not a gentleman."""
    if words.before(i) in ("first", "second"):
        return words.lower[i + 3] in ("admiralty", "treasury")
    if words.lower[i + 1 : i + 3] == ["in", "waiting"]:
        return False
    if words.has_capital(i) and words.after(i) == "of":
        return True
    return not word_set("phrases", "nobility").isdisjoint(words.lower[max(0, i - 15) : i + 15])


def beside_counterpart(words: Words, i: int) -> bool:
    """Return whether word `i` is half of a pair such as "men and women", which a one-way rewrite would ruin."""
    if words.lower[i] not in lexicon.nouns():
        return False
    other = lexicon.nouns()[words.lower[i]].other
    return any(
        0 <= j < words.count and words.lower[j] == other and words.lower[(i + j) // 2] in ("and", "or")
        for j in (i - 2, i + 2)
    )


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
