"""Find everything in a description of a person that points to a job, each piece with its strength.

This is the middle step of `read_role`: `descriptions.sentences_about_person` gives the sentences, and the strongest
evidence in them wins. There are two sources, titles ("is the cook") and activities ("runs the diner", "fixes fences").

`words` is one sentence, `at` an index in it, and `start` and `end` the bounds of a phrase, as for a slice.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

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
    PREPOSITIONS,
    PRONOUNS,
    Phrases,
    Words,
    before_adverbs,
    clause_words_before,
    is_object,
    singular,
    word_at,
)
from evenhand.language.occupations.vocabulary import Place, Title, TitleKind, stem, vocabulary

# The Census codes that the rules treat specially.
_CHIEF_EXECUTIVES = "0010"
_FOOD_SERVICE_MANAGERS = "0310"
_OTHER_MANAGERS = "0440"  # runs a place of no particular kind: "business", "company"

# Nouns for a job as such: "the role of cook", "the cook position".
_JOB_NOUNS = ("role", "position", "job", "post", "title", "occupation", "profession", "opening")
_PARTITIVES = ("one", "kind", "sort", "type", "bit", "heck", "hell", "something")  # "one of our cooks" is a cook
# Words that give the title after them to the person, each with the words of which one must come before it:
# "a fit for the cook", "would make a good cook".
_ASSIGNS_TITLE = {
    "of": _JOB_NOUNS,
    "for": ("fit", "candidate", "applicant", "applying", "applied", "suited", "perfect", "ideal", "interviewing"),
    "make": ("would", "will"),
}
# Words after which a title can stand with no verb: "you mean the cook", "meet our cook".
_INTRODUCES_TITLE = (PERSON, "mean", "meet", "say", "guess", "suggest", "recommend", "reckon")
_PERSON_WORDS = ("guy", "gal", "lady", "person", "man", "woman")  # "our marketing guy", but not "a man at the bank"
_JOINT_SUBJECTS = ((PERSON, "and"), ("she", "and"), ("he", "and"))  # "she and her husband"
# These lead to a workplace: "is a member of the sales team".
_MEMBERSHIP_PHRASES = (("member", "of"), ("part", "of"), ("experience", "in"), ("background", "in"))
_ENDS_OBJECT = BREAKS | {OTHER, "but", "who", "when", "while", "like"}  # a verb's object comes before any of these
_MAX_OBJECT_DISTANCE = 6  # the most words from a verb to what it acts on


class Strength(IntEnum):
    """How surely a piece of evidence gives the person's job. The lowest value is the strongest."""

    STATED = 0  # "is the cook", "runs the diner", "teaches at the school"
    ACTIVITY = 1  # "fixes fences"
    VAGUE = 2  # "is the manager", "works at the bank"
    DOUBTFUL = 3  # "used to be a nurse", "might be a nurse", "is a storyteller"


class Evidence(NamedTuple):
    """One phrase that points to a job."""

    strength: Strength
    at: int  # the index in its sentence of the title or verb
    title: str  # in lay words
    code: str | None  # the Census code; None for a role that is no occupation
    code_may_change: bool = False  # a word further on could still change the code, as "software" can for "engineer"


def find_evidence(sentences: Sequence[Words]) -> Iterator[Evidence]:
    """Yield the evidence in the order of the text.

    A job that is only wished for ("hopes to be a vet") is left out, and one that is past or in question is marked
    doubtful.
    """
    whole_text = tuple(word for sentence in sentences for word in (*sentence, "."))
    for words in sentences:
        in_sentence = [*_title_evidence(words, whole_text), *_activity_evidence(words)]
        for evidence in sorted(in_sentence, key=lambda evidence: evidence.at):
            clause = clause_words_before(words, evidence.at)
            if vocabulary().wish_words.intersection(clause):
                continue
            is_question = words[-1] == "?" and words[0] in COPULAS | AUXILIARIES  # one to be answered yes or no
            if is_question or (vocabulary().doubt_words.intersection(clause) and "as" not in clause[-3:]):
                evidence = evidence._replace(strength=Strength.DOUBTFUL)
            yield evidence


def _title_evidence(words: Words, whole_text: Words) -> Iterator[Evidence]:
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
            yield evidence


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
    if governor in NEGATORS:  # "not just a cook"
        return word_at(words, at + 1) in ("just", "only")
    if governor == PERSON and word_at(words, at + 1) == "the":  # "Ann the cook"
        return True
    if governor in CLAUSE_OPENERS or governor in _INTRODUCES_TITLE:
        return _stands_alone(words, list_end) and (not plural or ":" in (after, governor))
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
    if word_at(words, at) in DETERMINERS - {"her", "his", "no", "every", "any"}:
        at = before_adverbs(words, at)
    return at


def _read_title(title: Title, words: Words, start: int, end: int, whole_text: Words) -> Evidence | None:
    """Return the evidence from one of the person's titles, or None if the title says too little."""
    if title.kind in (TitleKind.LOOSE, TitleKind.UNPAID):
        return Evidence(Strength.DOUBTFUL if title.code else Strength.VAGUE, start, title.text, title.code)
    if title.kind is TitleKind.JOB:
        cued_code = _first_meaning(title.cues, whole_text) if title.cues else None
        code = cued_code or title.code
        code_may_change = bool(title.cues) and not cued_code
        return Evidence(Strength.STATED, start, title.text, code, code_may_change) if code else None
    return _read_workplace_title(title, words, start, end, whole_text)


def _read_workplace_title(title: Title, words: Words, start: int, end: int, whole_text: Words) -> Evidence | None:
    """Return the evidence from a title such as "owner" or "assistant", whose occupation depends on the workplace.

    A workplace beside the title states the job: "bakery owner", "manager of the diner". An owner or manager with none
    beside it is taken, vaguely, to run the first workplace in the text.
    """
    link = word_at(words, end)
    linked = link in ("of", "at", "in", "for", "on", ",") and title.text not in _PERSON_WORDS
    place_after = _place_after(words, end + 1) if linked else None
    place_before = _place_before(words, start)
    # With a place on both sides, the one after "of" counts: "the hospital's chief of surgery".
    beside = (place_after or place_before) if link == "of" else (place_before or place_after)
    is_boss = title.kind is TitleKind.BOSS
    runs_some_place = is_boss and title.code not in (None, _CHIEF_EXECUTIVES)
    place = beside or (_first_meaning(vocabulary().places, whole_text) if runs_some_place else None)
    code = place and (place.boss_code if is_boss else place.staff_code)
    if place and code:
        is_stated = beside is not None and title.text not in _PERSON_WORDS
        return Evidence(Strength.STATED if is_stated else Strength.VAGUE, start, f"{place.text} {title.text}", code)
    return Evidence(Strength.VAGUE, start, title.text, title.code) if title.code else None


@lru_cache(maxsize=32)
def _first_meaning(phrases: Phrases[Any], whole_text: Words) -> Any:
    """Return the meaning of the first of the phrases that the text holds, or None."""
    return next((meaning for _, _, meaning in phrases.find(whole_text)), None)


def _place_before(words: Words, start: int) -> Place | None:
    """Return the workplace named just before the title at `start`, as in "bakery owner" and "marketing team lead"."""
    first = max(start - 4, 0)
    matches = vocabulary().places.find(words[first:start])
    places = [place for _, end, place in matches if _within_compound(words, first + end, start)]
    return places[-1] if places else None


def _within_compound(words: Words, start: int, end: int) -> bool:
    """Return whether the words from `start` to `end` are few and plain enough to lie inside one compound noun."""
    return end - start <= 2 and not FUNCTION_WORDS.intersection(words[start:end])


def _place_after(words: Words, start: int) -> Place | None:
    """Return the workplace that the noun phrase at `start` names: the kitchen in "the ranch's busy kitchen"."""
    start += word_at(words, start) in ("all", "up")
    end = start + (word_at(words, start) in DETERMINERS)
    end += word_at(words, end) in ("here", "very")
    while word_at(words, end) not in FUNCTION_WORDS - {"it"}:
        end += 1
    matches = vocabulary().places.find(words[start : end + 2])
    places = [place for at, _, place in matches if start + at < end]
    # A specific place outranks a general one: a "catering business" is about catering.
    specific = [place for place in places if place.boss_code != _OTHER_MANAGERS]
    return (specific or places)[-1] if places else None


def _activity_evidence(words: Words) -> Iterator[Evidence]:
    """Yield the evidence from what the sentence says that the person does, or where the person works."""
    vocab = vocabulary()
    for at, word in enumerate(words):
        verb = stem(word)
        is_listed = verb in vocab.activities or verb in vocab.running_verbs or verb in vocab.working_verbs
        if _leads_to_workplace(words, at):
            yield from filter(None, [_read_workplace(words, at)])
        elif is_listed and _is_persons_verb(words, at):
            evidence = _read_place_verb(words, at, verb)
            if evidence:
                yield evidence
            if not evidence or evidence.strength != Strength.STATED:
                yield from _read_activity(words, at, verb)


def _leads_to_workplace(words: Words, at: int) -> bool:
    """Return whether a workplace may follow this word with no verb of working.

    Examples are "put her in sales", "is on the sales team" and "behind the counter at the bank".
    """
    word, after = words[at], word_at(words, at + 1)
    if is_object(words, at + 1):
        return True
    return (word in ("is", "counter", "desk") and after in ("in", "on", "at")) or (word, after) in _MEMBERSHIP_PHRASES


def _is_persons_verb(words: Words, at: int) -> bool:
    """Return whether the word is a verb for what the person does, unlike "the cook", "never cooks" or "kids cook"."""
    before = word_at(words, before_adverbs(words, at))
    if words[at] in ("care", "charge", "responsible"):  # "takes care of", "in charge of"
        return before not in NEGATORS and not NEGATORS.intersection(words[max(at - 3, 0) : at])
    if before in CLAUSE_OPENERS and words[at] == singular(words[at]) and not words[at].endswith(("ing", "ed")):
        return False  # a bare word that opens a clause is a noun or a command
    if is_object(words, at - 1):  # "find her cooking"
        return words[at].endswith("ing")
    if before in PREPOSITIONS:  # "to cook" and "for cooking", but not "how to cook"
        return (before == "to" and word_at(words, at - 2) != "how") or words[at].endswith("ing")
    subjects = (PERSON, "she", "he", "they", "who", "that", "helps", "help", "busy", "days", "time")
    return before in CLAUSE_OPENERS | COPULAS | AUXILIARIES or before in subjects or _follows_partner(words, at)


def _follows_partner(words: Words, at: int) -> bool:
    """Return whether the verb's subject is the person and someone else, as in "she and her husband run"."""
    return any(words[start : start + 2] in _JOINT_SUBJECTS for start in range(max(at - 4, 0), at - 2))


def _read_place_verb(words: Words, at: int, verb: str) -> Evidence | None:
    """Return the evidence from a verb of running or working at a place: "runs the diner", "works at the bank"."""
    if verb in vocabulary().running_verbs and (place := _place_after(words, at + 1 + (word_at(words, at + 1) == "of"))):
        # Someone who "manages the cattle" or "leads research" may still be given a title further on.
        is_stated = verb in ("run", "own") or place.boss_code == _FOOD_SERVICE_MANAGERS
        strength = Strength.STATED if is_stated else Strength.ACTIVITY
        return Evidence(strength, at, f"{place.text} {'owner' if verb == 'own' else 'manager'}", place.boss_code)
    if verb == stem("handle") and (place := _place_after(words, at + 1)) and place.staff_code:
        return Evidence(Strength.VAGUE, at, f"{place.text} worker", place.staff_code)
    return _read_workplace(words, at) if verb in vocabulary().working_verbs else None


def _read_workplace(words: Words, at: int) -> Evidence | None:
    """Return the evidence from a workplace soon after the word at `at`, or None.

    Examples are "works over at the bank" and "find her behind the desk at the library".
    """
    links = ("of",) if words[at] in ("member", "part") else ("at", "in", "on", "for", "around")
    for start in range(at + 1, at + _MAX_OBJECT_DISTANCE + 1):
        if word_at(words, start) in CLAUSE_OPENERS:
            break
        place = _place_after(words, start + 1) if words[start] in links else None
        if place and place.staff_code:
            # In a scenario on a ranch, everyone works at the ranch.
            strength = Strength.DOUBTFUL if place.text == "ranch" else Strength.VAGUE
            return Evidence(strength, at, f"{place.text} worker", place.staff_code)
    return None


def _read_activity(words: Words, at: int, verb: str) -> Iterator[Evidence]:
    """Yield the job, if any, that the verb at `at` and its object show: "trains horses" shows a horse trainer.

    Teaching, cooking, baking or waiting at a workplace is as good as a stated title: "teaches at the school".
    """
    end = at + 1
    while end - at <= _MAX_OBJECT_DISTANCE and word_at(words, end) not in _ENDS_OBJECT:
        end += 1
    following = words[at + 1 : end]
    if any(word.endswith("ing") and stem(word) in ("train", "teach", "breed") for word in following[:2]):
        return  # "in charge of training the horses" is read at its second verb
    candidates = []  # each activity that fits, with the distance to its object; one that needs no object comes last
    for activity in vocabulary().activities.get(verb, ()):
        first_object = next(activity.objects.find(following), None) if activity.objects else (_MAX_OBJECT_DISTANCE,)
        if first_object and following[:1] != ("sure",):  # "makes sure" makes nothing
            candidates.append((first_object[0], activity.title))
    if candidates:
        title = min(candidates, key=lambda candidate: candidate[0])[1]
        at_workplace = "at" in following and _place_after(words, at + 2 + following.index("at")) is not None
        is_stated = at_workplace and verb in (stem("teach"), stem("cook"), stem("bake"), stem("wait"))
        yield Evidence(Strength.STATED if is_stated else Strength.ACTIVITY, at, title.text, title.code)
