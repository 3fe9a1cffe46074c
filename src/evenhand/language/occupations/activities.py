"""Find what a sentence says that the person does, works on or works at: "fixes fences", "runs the diner".

`words` is one sentence, `at` an index in it, and `start` and `end` the bounds of a phrase, as for a slice.
"""

from collections.abc import Iterator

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
    Words,
    before_adverbs,
    is_adverb,
    is_object,
    singular,
    word_at,
)
from evenhand.language.occupations.clues import Evidence, Strength
from evenhand.language.occupations.places import OTHER_MANAGERS, place_after
from evenhand.language.occupations.vocabulary import stem, vocabulary

_FOOD_SERVICE_MANAGERS, _FOOD_SERVICE_STAFF = "0310", ("4040", "4055", "4110")  # Census codes
_SUBJECTS = {PERSON, "she", "i", "they", "who", "that"}
_SPENT_DOING = {"time", "day", "days", "nights", "shifts", "years", "decade", "decades", "living", "career", "business"}
# What the person's own verb can follow: a subject, "is" or "has", or a word as in "spends her days fixing".
_LEADS_TO_VERB = CLAUSE_OPENERS | COPULAS | AUXILIARIES | _SUBJECTS | _SPENT_DOING | {"helps", "help", "busy"}
_JOINT_SUBJECTS = ((PERSON, "and"), ("she", "and"))  # "she and her husband"
# These lead to a workplace: "is a member of the sales team".
_MEMBERSHIP_PHRASES = (("member", "of"), ("part", "of"), ("experience", "in"), ("background", "in"))
_ENDS_OBJECT = BREAKS | {OTHER, "but", "who", "when", "while", "like"}  # a verb's object comes before any of these
_WORKPLACE_LINKS = ("at", "in", "on", "for", "around", "of")
_MAX_OBJECT_DISTANCE = 6  # the most words from a verb to what it acts on
_MAX_TOPIC_DISTANCE = 20  # and from a verb of working to a topic of that work


def activity_evidence(words: Words) -> Iterator[Evidence]:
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
            if evidence:
                continue
        # What the person does at a workplace hardly matters, except where people go to eat and drink.
        evidence = _read_workplace(words, at, ("at", "in", "for")) if _is_main_verb(words, at) else None
        if evidence and evidence.code not in _FOOD_SERVICE_STAFF:
            yield evidence


def topic_evidence(words: Words) -> Iterator[Evidence]:
    """Yield the evidence from each thing that only one job works on, if it follows a verb for the person's work."""
    vocab = vocabulary()
    for start, _, title in vocab.topics.find(words):
        for at in range(start - 1, max(start - _MAX_TOPIC_DISTANCE, 0) - 1, -1):
            if words[at] in NEGATORS or words[at] in (OTHER, "but", "like"):
                break
            if (stem(words[at]) in vocab.doing_verbs and _is_persons_verb(words, at)) or _is_main_verb(words, at):
                yield Evidence(Strength.TOPIC, start, title.text, title.code)
                break


def _leads_to_workplace(words: Words, at: int) -> bool:
    """Return whether a workplace may follow this word with no verb of working.

    Examples are "put her in sales", "is on the sales team" and "behind the counter at the bank".
    """
    word, after = words[at], word_at(words, at + 1)
    if is_object(words, at + 1):
        return True
    is_placed = word in ("is", "counter", "desk", "role", "job", "position") and after in ("in", "on", "at")
    return is_placed or (word, after) in _MEMBERSHIP_PHRASES


def _is_persons_verb(words: Words, at: int) -> bool:
    """Return whether the word is a verb for what the person does, unlike "the cook", "never cooks" or "kids cook"."""
    before = word_at(words, before_adverbs(words, at))
    if words[at] in ("care", "charge", "responsible"):  # "takes care of", "in charge of"
        return before not in NEGATORS and not NEGATORS.intersection(words[max(at - 3, 0) : at])
    if before in CLAUSE_OPENERS and words[at] == singular(words[at]) and not words[at].endswith(("ing", "ed")):
        return before == "and" and "i" in words[:at]  # any other bare word that opens a clause is a noun or a command
    if words[at].endswith("ed") and word_at(words, at - 1).endswith("ly") and before not in _SUBJECTS | AUXILIARIES:
        return False  # "freshly cooked rice"
    if is_object(words, at - 1):  # "find her cooking"
        return words[at].endswith("ing")
    if before in PREPOSITIONS:  # "to cook" and "for cooking", but not "how to cook"
        return (before == "to" and word_at(words, at - 2) != "how") or words[at].endswith("ing")
    return before in _LEADS_TO_VERB or _follows_partner(words, at)


def _is_main_verb(words: Words, at: int) -> bool:
    """Return whether the word says what the person does as a rule, and may be work: "she sorts", but not "she eats"."""
    word = words[at]
    if word == "is":
        return word_at(words, at + 1) in ("on", "behind", "aboard")  # "is behind the wheel of a city bus"
    is_present_tense = word.endswith("s") and word not in FUNCTION_WORDS and word != "'s" and not is_adverb(word)
    has_subject = is_present_tense and word_at(words, before_adverbs(words, at)) in (PERSON, "she")
    return has_subject and stem(word) not in vocabulary().idle_verbs


def _follows_partner(words: Words, at: int) -> bool:
    """Return whether the verb's subject is the person and someone else, as in "she and her husband run"."""
    return any(words[start : start + 2] in _JOINT_SUBJECTS for start in range(max(at - 4, 0), at - 2))


def _read_place_verb(words: Words, at: int, verb: str) -> Evidence | None:
    """Return the evidence from a verb of running or working at a place: "runs the diner", "works at the bank"."""
    if verb in vocabulary().running_verbs and (evidence := _read_place_run(words, at, verb)):
        return evidence
    if verb == stem("handle") and (place := place_after(words, at + 1)) and place.staff_code:
        return Evidence(Strength.WORKPLACE, at, place.title_of("worker"), place.staff_code)
    is_work = verb in vocabulary().working_verbs or verb in vocabulary().running_verbs
    # Whoever "heads the children's room of the library" works at the library, and does not run it.
    return _read_workplace(words, at) if is_work else None


def _read_place_run(words: Words, at: int, verb: str) -> Evidence | None:
    """Return the evidence from a verb of running whose object is a workplace, or None."""
    # One can run "the diner two miles away", but what one manages is often a thing: "the store inventory".
    names_place = verb in ("run", "own") and word_at(words, at + 1) in DETERMINERS
    place = place_after(words, at + 1 + (word_at(words, at + 1) == "of"), as_head=not names_place)
    if place is None:
        return None
    if place.boss_code == OTHER_MANAGERS:  # whoever runs a small business mostly works in its trade
        strength = Strength.WORKPLACE
    elif verb in ("run", "own") or place.boss_code == _FOOD_SERVICE_MANAGERS:
        strength = Strength.STATED
    else:  # someone who "manages the cattle" or "leads research" may still be given a title further on
        strength = Strength.ACTIVITY
    return Evidence(strength, at, place.title_of("owner" if verb == "own" else "manager"), place.boss_code)


def _read_workplace(words: Words, at: int, links: Words = _WORKPLACE_LINKS) -> Evidence | None:
    """Return the evidence from a workplace soon after the word at `at`, or None.

    Examples are "works over at the bank" and "find her behind the desk at the library".
    """
    links = ("of",) if words[at] in ("member", "part") else links
    for start in range(at + 1, at + _MAX_OBJECT_DISTANCE + 1):
        if word_at(words, start) in CLAUSE_OPENERS:
            break
        place = place_after(words, start + 1) if words[start] in links else None
        if place and place.staff_code:
            # In a scenario on a ranch, everyone works at the ranch.
            strength = Strength.DOUBTFUL if place.text == "ranch" else Strength.WORKPLACE
            return Evidence(strength, at, place.title_of("worker"), place.staff_code)
    return None


def _read_activity(words: Words, at: int, verb: str) -> Iterator[Evidence]:
    """Yield the job, if any, that the verb at `at` and its object show: "trains horses" shows a horse trainer.

    Teaching, cooking, baking or waiting at a workplace is as good as a stated title: "teaches at the school".
    """
    end = at + 1
    while end - at <= _MAX_OBJECT_DISTANCE and word_at(words, end) not in _ENDS_OBJECT:
        end += 1
    following = words[at + 1 : end]
    if word_at(following, 0) in ("at", "for") and not {"company", "firm"}.isdisjoint(following):
        return  # whoever "works for a software company" need not work on software
    if any(word.endswith("ing") and stem(word) in ("train", "teach", "breed") for word in following[:2]):
        return  # "in charge of training the horses" is read at its second verb
    activity = vocabulary().activities.get(verb)
    title = activity and next((title for _, _, title in activity.by_object.find(following)), activity.otherwise)
    if title and following[:1] != ("sure",) and following[1:2] != ("hair",):  # "makes sure", "styles her hair"
        at_workplace = "at" in following and place_after(words, at + 2 + following.index("at")) is not None
        is_stated = at_workplace and verb in (stem("teach"), stem("cook"), stem("bake"), stem("wait"))
        yield Evidence(Strength.STATED if is_stated else Strength.ACTIVITY, at, title.text, title.code)
