"""Tell a capitalised noun that is a person's title ("the Queen") from one that is part of a name ("Iron Man")."""

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.lexicon import NounKind, WordClass, grammar, word_set
from evenhand.language.swaps.words import MINOR_WORDS, Words

_JOINING_MARKS = ("-", "'", "’")  # gaps inside a word: "SPIDER-MAN", "KING'S"
_LONGEST_NAME = 8  # in words, on each side of the word in question
_RELATIVES = ("son", "daughter", "husband", "wife", "widow", "nephew", "niece", "grandson", "granddaughter")
_GROUPS = ("men", "women", "boys", "girls", "ladies", "male", "female")


def holds(words: Words, i: int) -> bool:
    """Return whether a proper name holds the noun at `i`, as "Iron Man", "Stephen King" and "King's College" do.

    A capital alone does not make a name: "the Queen" and "Aunt Polly" are people, and are swapped.
    """
    if not words.has_capital(i) or words.capitals_throughout:
        return False
    if words.is_all_caps(i):
        return _in_all_caps_title(words, i)
    if _names_prize(words, i):
        return False
    if in_work_title(words, i):
        return True
    if _names_single_sex_body(words, i) or _is_epithet(words, i):
        return False
    kind = lexicon.noun_kinds().get(words.lower[i])
    if kind is NounKind.COMMON and words.lower[i] not in ("lady", "gentleman"):
        return _common_noun_is_name(words, i)
    if words.names_institution(i) or (kind is not NounKind.OFFICE and continues_name(words, i)):
        return True
    if words.clitic(i) == "s" and words.name_follows(i + 1) and kind is NounKind.RANK:
        # "Queen's Counsel" and "King's Lynn", but not "the King's French allies".
        return not _is_nationality(words.lower[i + 2])
    if words.after(i) == "of" and (following := words.next_capital(i)) is not None:
        return kind is not NounKind.OFFICE and _is_name_with_of(words, i, following)
    return words.lower[i] in word_set("phrases", "rank_surnames") and not _is_rank(words, i)


def in_work_title(words: Words, i: int) -> bool:
    """Return whether word `i` is in the title of a work, by what stands around its run of capitalised words.

    The signs are quotation marks, a year ("Lady Bird (2017)"), a word for a work ("the play King John"), and an
    article with a capital in the middle of a sentence ("in The Return of the King").
    """
    if not words.has_capital(i) or words.capitals_throughout:
        return False
    if words.opens_quoted_title(i):
        return True
    first, last = _capitalised_run(words, i)
    year = words.words[last + 1]
    dated = words.gaps[last + 1] == " (" and len(year) == 4 and year.isdigit() and words.gaps[last + 2].startswith(")")
    if dated and words.words[first - 1] != "the":
        return True
    # "In the film King Henry dies" names a character.
    if words.before(first) in word_set("phrases", "works") and not _verb_follows(words, last):
        return True
    return any(words.words[j] in ("The", "A", "An") and not words.opens_sentence(j) for j in range(first, i))


def _capitalised_run(words: Words, i: int) -> tuple[int, int]:
    """Return the first and last index of the capitalised words around word `i`, with any minor words between them."""

    def reach(step: int) -> int:
        end = i
        for j in range(i + step, i + step * _LONGEST_NAME, step):
            later = max(j, j - step)
            if not (words.follows_on(later) or (0 < later < words.count and words.gaps[later] in _JOINING_MARKS)):
                break
            if words.has_capital(j):
                end = j
            elif words.words[j] not in ("of", "the", "s") and not (
                words.words[j] in MINOR_WORDS and words.is_english_word(j + step) and words.is_english_word(j - step)
            ):
                break  # "in" joins "Woman in White", and not "King in London"
        return end

    return reach(-1), reach(1)


def _verb_follows(words: Words, i: int) -> bool:
    following = words.after(i)
    is_verb = words.can_be(i + 1, WordClass.PAST_TENSE) or words.is_usually(i + 1, WordClass.SINGULAR_VERB)
    return bool(following) and (is_verb or following in grammar("auxiliaries"))


def _common_noun_is_name(words: Words, i: int) -> bool:
    """Return whether a noun such as "man" has a capital as part of a name.

    Its other reasons for one are the start of a sentence, and a slip: "my Wife".
    """
    owned = words.words[i - 1] in grammar("possessives") or (i == 1 and words.lower[0] in ("his", "her"))
    stray_capital = words.follows_space(i) and (owned or words.words[i - 1] == "a")
    if not (words.opens_sentence(i) or stray_capital) or (words.hyphen_follows(i) and words.has_capital(i + 1)):
        return True
    if words.gaps[i].endswith(('"', "“")) and words.gaps[i + 1].startswith(('"', "”")):
        return True
    following = words.next_capital(i)
    if following is None:
        # With no article, such a word is a surname: "Foreman won", "Monk's quartet".
        may_be_surname = words.lower[i] in word_set("phrases", "rank_surnames") or (
            words.lower[i].endswith("man") and words.lower[i] not in ("man", "woman")
        )
        return may_be_surname and not stray_capital and (_verb_follows(words, i) or words.clitic(i) == "s")
    is_relative = words.lower[i] in _RELATIVES and words.after(i) == "of"
    if is_relative and words.gaps[_capitalised_run(words, i)[1] + 1] == ", ":
        return False  # "Daughter of Lord Elgin, she ..."
    if words.lower[i] in _GROUPS and words.after(i) in ("in", "from", "at"):
        return words.is_english_word(following)  # "Men in Black", but not "Women in Peru"
    return words.lower[following] not in lexicon.first_names()


def _is_name_with_of(words: Words, i: int, following: int) -> bool:
    """Return whether a title with "of" is a name: "Prince of Wales Theatre", or "Queen of Hearts" with no holder."""
    if any(words.lower[j] in word_set("names", "institutions") for j in range(following + 1, following + 3)):
        return words.has_capital(following + 1) and words.names_institution(following)
    is_realm = not words.is_english_word(following) or words.lower[following] in word_set("phrases", "realms")
    if is_realm or words.lower[i] in word_set("phrases", "peerages"):
        return False
    held = words.before(i) in word_set("phrases", "crownings") | lexicon.title_modifiers() | {"as", "was", "appointed"}
    return not (held or words.before(i)[:1].isdigit() or words.words[i - 1] == "the")


def _names_prize(words: Words, i: int) -> bool:
    """Return whether word `i` is in the name of a prize for one gender: "Woman of the Year", "Best New Actress"."""
    if words.lower[i + 1 : i + 4] in (["of", "the", "year"], ["of", "the", "match"]):
        return True
    before = words.words[max(0, i - 3) : i]
    is_category = words.lower[i] in ("actor", "actress", "male", "female")
    return is_category and any(word in ("Best", "Outstanding", "Favorite", "Favourite", "Most") for word in before)


def _names_single_sex_body(words: Words, i: int) -> bool:
    """Return whether word `i` is in a name that tells the gender of its members: "Boys High School"."""
    word = words.lower[i]
    if words.after(i) == "scout":
        return True
    if word in ("brothers", "sisters"):
        return words.after(i) == "of" and words.before(i) == "the" and not words.has_capital(i - 1)
    if word not in _GROUPS or words.gaps[i] == "-":
        return False
    if word in ("men", "women") and words.clitic(i) == "s" and not words.follows_capital(i):
        return True  # "the Women's Land Army", but not "Mad Men's finale"
    first, last = _capitalised_run(words, i)
    nearby = range(min(first, max(0, i - 2)), max(last + 1, min(i + 4, words.count)))
    return any(words.has_capital(j) and words.lower[j] in word_set("phrases", "single_sex") for j in nearby)


def _is_epithet(words: Words, i: int) -> bool:
    """Return whether word `i` is in what a person is called: "known as the Godfather of Soul"."""
    first = _capitalised_run(words, i)[0]
    lead_in = words.lower[max(0, first - 4) : first]
    is_plural = words.lower[i].endswith(("men", "s")) and not words.lower[i].endswith("ss")
    return words.before(first) == "the" and not is_plural and not word_set("phrases", "epithets").isdisjoint(lead_in)


def surname_follows(words: Words, i: int) -> bool:
    """Return whether a name follows the title at `i`, with or without a particle: "Lord Byron", "Count von Moltke"."""
    if words.after(i) in word_set("phrases", "particles"):
        return words.has_capital(i + 2) or words.has_capital(i + 3) or words.has_capital(i + 1)
    return words.name_follows(i)


def continues_name(words: Words, i: int) -> bool:
    """Return whether the title at `i` continues a name that began before it, as in "Stephen King" and "My Fair Lady".

    A capitalised word that only describes the title does not count: "the First Lady", "the Hungarian King Béla".
    """
    previous = words.lower[i - 1]
    if words.follows_on(i) and lexicon.noun_kinds().get(previous) is NounKind.HONORIFIC:
        return True
    if words.follows_on(i) and words.has_capital(i - 1) and previous in lexicon.first_names():
        return True
    if previous in word_set("phrases", "surname_titles") and words.follows_on(i) and words.has_capital(i - 1):
        return not words.name_follows(i) and previous != "lord"  # "Dr. King", but not "General Lord Raglan"
    modified = previous in lexicon.title_modifiers() or lexicon.noun_kinds().get(previous) is NounKind.RANK
    if modified or previous[:1].isdigit() or not words.follows_capital(i):
        return False
    dynasty = not words.is_english_word(i - 1) and (words.words[i - 2] in ("the", "a") or words.name_follows(i))
    is_team = words.lower[i] in ("kings", "queens", "dukes")  # "the Sacramento Kings"
    return not (_is_nationality(previous) or (dynasty and not is_team))


def _is_nationality(word: str) -> bool:
    return word.endswith(("ian", "can", "ean", "sh", "ese")) or word in ("french", "german", "dutch", "greek", "roman")


def _is_rank(words: Words, i: int) -> bool:
    """Return whether a word such as "King" is a rank here ("the King", "King Henry"), and not a surname or a band."""
    previous = words.before(i)
    if surname_follows(words, i):
        if words.lower[i] in ("kings", "queens", "dukes"):
            return previous == "the" or words.lower[i + 1] in lexicon.first_names()  # not "Kings Cross"
        return words.lower[i] != "earl" or previous == "the" or previous[:1].isdigit()
    if words.lower[i] == "lord":
        return previous[:1].isdigit()
    if previous in ("as", "was"):
        return not _verb_follows(words, i)  # "served as King", but not "as King wrote"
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
