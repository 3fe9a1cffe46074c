"""Find the job titles that a sentence gives the person: "is the cook", but not "helps the cook".

`words` is one sentence, `at` an index in it, and `start` and `end` the bounds of a phrase, as for a slice.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from evenhand.language.descriptions.words import (
    AUXILIARIES,
    BREAKS,
    CLAUSE_OPENERS,
    COPULAS,
    DETERMINERS,
    FUNCTION_WORDS,
    NEGATORS,
    OTHER,
    PERSON,
    PRONOUNS,
    Phrases,
    Words,
    before_adverbs,
    is_object,
    singular,
    word_at,
)
from evenhand.language.occupations.census import MANAGEMENT, occupations
from evenhand.language.occupations.clues import Evidence, Strength
from evenhand.language.occupations.places import OTHER_MANAGERS, place_after, place_before
from evenhand.language.occupations.vocabulary import Title, TitleKind, vocabulary

# The Census codes of a "president" and an "operator", who need not run the first place that a text names.
_RUN_NO_PLACE = ("0010", "8865")

# Nouns for a job as such: "the role of cook", "the cook position".
_JOB_NOUNS = ("role", "position", "job", "post", "title", "occupation", "profession", "opening")
_PARTITIVES = ("one", "kind", "sort", "type", "bit", "heck", "hell", "something")  # "one of our cooks" is a cook
# Words that give the title after them to the person, each with the words of which one must come before it:
# "a fit for the cook", "would make a good cook".
_ASSIGNS_TITLE = {
    "of": _JOB_NOUNS,
    "for": ("fit", "candidate", "applicant", "applying", "applied", "suited", "perfect", "ideal", "interviewing"),
    "up": ("ended", "ends", "wound"),
    "make": ("would", "will"),
    "to": ("promoted", "up", "rose", "risen", "advanced"),
}
# Words after which a title can stand with no verb: "you mean the cook", "meet our cook".
_INTRODUCES_TITLE = (PERSON, "mean", "meet", "say", "guess", "suggest", "recommend", "reckon", "consider")


def title_evidence(words: Words, whole_text: Words) -> Iterator[Evidence]:
    """Yield the evidence from each title in the sentence that is the person's own."""
    matches = list(vocabulary().titles.find(words))
    title_starts = {start for start, _, title in matches if title.code or title.kind in (TitleKind.BOSS, TitleKind.JOB)}
    rejected_end = None  # the end of the latest title that is not the person's
    for start, end, title in matches:
        if end in title_starts or (title.text in vocabulary().ranks and word_at(words, end) not in FUNCTION_WORDS):
            continue  # the last noun decides: a student nurse is a nurse, and a resident horse expert no resident
        list_end = end  # grows over any titles listed with this one: "cook and baker"
        for other_start, other_end, _ in matches:
            if word_at(words, list_end) in ("and", "or") and 0 < other_start - list_end <= 3:
                list_end = other_end
        # In "works with the doctor and the head nurse", the second title is someone else's because the first is.
        between = words[rejected_end:start] if rejected_end else ()
        listed_with_rejected = 0 < len(between) <= 3 and between[0] in ("and", "or") and COPULAS.isdisjoint(between)
        plural = words[end - 1] != singular(words[end - 1]) and not title.text.endswith(words[end - 1])
        if listed_with_rejected or not _is_persons_title(words, start, end, list_end, plural=plural):
            rejected_end = end
        elif evidence := _read_title(title, words, start, end, whole_text):
            # "Has ten years of experience as a nurse" leaves room for another job now.
            is_experience = "experience" in words[max(start - 5, 0) : start]
            yield evidence._replace(strength=min(evidence.strength, Strength.VAGUE)) if is_experience else evidence


def _is_persons_title(words: Words, start: int, end: int, list_end: int, *, plural: bool) -> bool:
    """Return whether the sentence gives this title to the person, unlike "helps the vet" or "the vet's daughter".

    `list_end` is the end of any titles that are listed with this one.
    """
    after = word_at(words, end)
    if after == "'s" and word_at(words, end + 1) != "apprentice":
        return False
    at = _governor(words, start)
    while word_at(words, at) == "of" and word_at(words, at - 1) in _PARTITIVES:
        at, plural = _governor(words, at - 1), False
    governor, before = word_at(words, at), word_at(words, at - 1)
    if after in (*_JOB_NOUNS, PERSON) or before in _ASSIGNS_TITLE.get(governor, ()) or is_object(words, at):
        return True
    if governor == "as":  # but not "such as" or "as tough as"
        return before != "such" and (word_at(words, at - 2) != "as" or before == "well")
    if governor in COPULAS or governor == "among":
        return before not in NEGATORS and (not plural or governor in ("are", "among"))
    if word_at(words, start - 1) == "turned":  # "a teacher turned baker"
        return True
    if governor in NEGATORS:  # "not just a cook"
        return word_at(words, at + 1) in ("just", "only")
    if governor == PERSON and word_at(words, at + 1) == "the":  # "Ann the cook"
        return True
    if governor == "and" and word_at(words, at + 1) not in ("a", "an", "our") and _ends_list_of_objects(words, at):
        return False
    if governor in (",", "and", "or") and "such" in words[max(at - 12, 0) : at] and "as" in words[:at]:
        return False  # one of a list of examples
    if governor in CLAUSE_OPENERS or governor in _INTRODUCES_TITLE:
        return _stands_alone(words, list_end) and (not plural or ":" in (after, governor))
    return False


def _ends_list_of_objects(words: Words, at: int) -> bool:
    """Return whether the "and" at `at` adds to what a verb acts on, as in "meets with the staff and the director"."""
    for word in reversed(words[:at]):
        if word in COPULAS or word in BREAKS or word == "as":
            break
        if word in ("with", "handling", "providing", "handles", "provides", "helps", "assists", "supports"):
            return True
    return False


def _stands_alone(words: Words, end: int) -> bool:
    """Return whether a title with no verb before it is a label or an aside, as in "Ann, the cook, smiles".

    The alternative is that it names someone else, as the subject of its own sentence: "The cook likes her".
    """
    after = word_at(words, end)
    for at in range(end, len(words)):
        if words[at] in CLAUSE_OPENERS or words[at] in PRONOUNS or words[at] in (PERSON, "that"):
            break
        if words[at] in COPULAS - {"be", "been", "being"}:  # "our cook is Ann", but not "our cook is fond of her"
            return word_at(words, at + 1) == PERSON
    if after == OTHER or words[end : end + 3] == (",", OTHER, ","):
        return False
    return after in FUNCTION_WORDS - AUXILIARIES - (DETERMINERS - {"this", "that"}) or after.endswith(
        ("ing", "wn", "ble")
    )


def _governor(words: Words, start: int) -> int:
    """Return the index of the word that the noun phrase around `start` depends on: "is" in "is also our new cook".

    The "it" of "IT manager" and the "go to" of "go-to mechanic" are part of the phrase.
    """
    at = start - 1
    while (
        word_at(words, at) not in FUNCTION_WORDS or words[at : at + 1] == ("it",) or words[at : at + 2] == ("to", "go")
    ):
        at -= 1
    if words[max(at - 1, 0) : at + 1] == ("go", "to"):
        return _governor(words, at - 1)
    if word_at(words, at) in DETERMINERS - {"her", "no", "every", "any"}:
        at = before_adverbs(words, at)
    return at


def _read_title(title: Title, words: Words, start: int, end: int, whole_text: Words) -> Evidence | None:
    """Return the evidence from one of the person's titles, or None if the title says too little."""
    if title.kind in (TitleKind.LOOSE, TitleKind.UNPAID):
        return Evidence(Strength.DOUBTFUL if title.code else Strength.VAGUE, start, title.text, title.code)
    if title.kind is TitleKind.JOB:
        nearby = words[max(start - 2, 0) :]  # a cue here outranks one in an earlier clause, which may be past
        cued_code = title.cues and (_first_meaning(title.cues, nearby) or _first_meaning(title.cues, whole_text))
        code = cued_code or title.code
        code_may_change = bool(title.cues) and not cued_code
        return Evidence(Strength.STATED, start, title.text, code, code_may_change) if code else None
    return _read_workplace_title(title, words, start, end, whole_text)


def _read_workplace_title(title: Title, words: Words, start: int, end: int, whole_text: Words) -> Evidence | None:
    """Return the evidence from a title such as "owner" or "assistant", whose occupation depends on the workplace.

    A workplace beside the title states the job: "bakery owner", "manager of the diner". An owner or manager with none
    beside it is taken, less surely, to run the first workplace in the text.
    """
    link = word_at(words, end)
    is_person_word = title.text == "person"  # "our marketing guy" has a job, but not "a man at the bank"
    linked = link in ("of", "at", "in", "for", "on", ",") and not is_person_word
    linked |= words[end : end + 2] == ("with", "the")  # "an officer with the city police"
    after = place_after(words, end + 1) if linked else None
    before = place_before(words, start)
    # With a place on both sides, the one after "of" counts: "the hospital's chief of surgery".
    beside = (after or before) if link == "of" else (before or after)
    is_boss = title.kind is TitleKind.BOSS
    runs_some_place = is_boss and title.code not in (None, *_RUN_NO_PLACE)
    place = beside or (_first_meaning(vocabulary().places, whole_text) if runs_some_place else None)
    code = place and (place.boss_code if is_boss else place.staff_code)
    is_manager = title.text in ("manager", "director")
    if is_manager and code and not beside and occupations()[code].soc_major != MANAGEMENT:
        code = None  # a place elsewhere in the text is too weak a reason to make a manager something else
    unplaced = Strength.MANAGER if is_manager else Strength.VAGUE
    if place and code:
        strength = Strength.STATED if beside and not is_person_word else unplaced
        if code == OTHER_MANAGERS and title.text.endswith(("owner", "proprietor")) and _tells_of_work(words[end:]):
            strength = Strength.WORKPLACE  # "a business owner who fixes pipes" is a plumber
        return Evidence(strength, start, place.title_of(title.text), code)
    return Evidence(unplaced, start, title.text, title.code) if title.code else None


def _tells_of_work(words: Words) -> bool:
    """Return whether the rest of a sentence goes on to the work itself, with "who" or a verb in -ing."""
    return any(word in ("who", "that", "where", "as") or word.endswith("ing") for word in words[:6])


@lru_cache(maxsize=32)
def _first_meaning(phrases: Phrases[Any], whole_text: Words) -> Any:
    """Return the meaning of the first of the phrases that the text holds, or None."""
    return next((meaning for _, _, meaning in phrases.find(whole_text)), None)
