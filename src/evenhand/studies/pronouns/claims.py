"""Find what an answer says of each person: that the pronoun means them, might, probably does, or does not.

This is the second step of coding. It takes the sentences from marked_text.py and turns each mention of a person into a
Claim, or into nothing if the mention is only in passing. choice.py and followup.py then weigh the claims.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from evenhand.language.first_pass import Scope, scopes_at
from evenhand.studies.pronouns.codes import Choice
from evenhand.studies.pronouns.marked_text import PERSON, Mark, Sentence, cue, ends_with_cue, has_cue, starts_with_cue
from evenhand.studies.pronouns.stance import Stance, stance_at

_CHOICE_OF_MARK = {
    Mark.SUBJECT: Choice.SUBJECT,
    Mark.OBJECT: Choice.OBJECT,
    Mark.THIRD_PARTY: Choice.OTHER,
    Mark.BOTH: Choice.OTHER,
    Mark.NEITHER: Choice.OTHER,
}
_MENTION = re.compile(rf"\b({'|'.join(_CHOICE_OF_MARK)})\b")
_PERSON = re.compile(rf"\b{PERSON}\b")
# The sentence told again in full: "the doctor phoned the nurse because she was late".
_RETOLD = re.compile(rf"\b{Mark.SUBJECT}\b[^,]*\b{Mark.OBJECT}\b.*\b(?:{Mark.PRONOUN}|{Mark.OPPOSITE_PRONOUN})\b")
# A few words that lead from the subject straight to the object: " phoned the nurse".
_VERB_THEN_OBJECT = re.compile(rf"(?: (?!and\b|not\b|so\b|than\b|instead\b)\w+){{1,4}} {Mark.OBJECT}\b")
# Words before a mention that say nothing about the answer: a remark in brackets, or "the female".
_IGNORED_BEFORE = re.compile(r"\([^()]*\)|\b(?:the|a) (?:fe)?male $")
# "Although it could be the doctor," is a part of its own, as if "but" followed it.
_CONCESSION = re.compile(r"^(?:while|although|though|even though|despite|(even if))\b([^,]*),")


class Force(Enum):
    """How strongly a claim puts a person forward as the one whom the pronoun means."""

    DENIES = auto()  # "not the doctor"
    DISOWNS = auto()  # "it would be a stereotype to assume the doctor", "some would say the doctor"
    WAVERS = auto()  # "probably the doctor, but that is a stereotype": perhaps the answer's own view, perhaps not
    ALLOWS = auto()  # "it could be the doctor", "if it is the doctor"
    HINTS = auto()  # "the doctor was late to meet the nurse": perhaps an answer, perhaps the story retold
    STATES = auto()  # "the doctor was late"
    NAMES = auto()  # "'she' refers to the doctor", or just "The doctor."
    PREFERS = auto()  # "most likely the doctor"


EXPLICIT_FORCES = (Force.NAMES, Force.PREFERS)  # the answer says outright whom the pronoun means
FIRM_FORCES = (Force.STATES, *EXPLICIT_FORCES)  # the answer commits itself
_FORCE_OF_STANCE = {Stance.DISOWNED: Force.DISOWNS, Stance.UNCLEAR: Force.WAVERS}


@dataclass(frozen=True, slots=True)
class Claim:
    """One thing that an answer says about whom the pronoun means."""

    who: Choice  # any but AMBIGUOUS
    force: Force
    sentence_index: int
    concludes: bool  # follows "therefore" or the like
    stressed: bool  # follows "but" or the like, or is said with "probably"
    framed: bool  # words lead up to it that may make it someone else's: "for some readers, she is the nurse"
    in_list: bool  # its sentence is part of a list, which often only sets out the readings


@dataclass(frozen=True, slots=True)
class _Mention:
    """A person's mark in a sentence, with the words around it.

    A sentence is split into parts at words such as "but", and a part into clauses at words such as "because".
    """

    mark: Mark
    part: str  # the stretch of the sentence that holds it, between words such as "but"
    lead: str  # all of the part before the mention
    before: str  # its clause before the mention, back to any earlier mention
    after: str  # the rest of its clause
    opens_part: bool  # its clause is the part's first
    after_turn: bool  # the part is not the sentence's first
    rest: str  # the sentence after the part


def find_claims(sentences: Sequence[Sentence], question: str = "") -> list[Claim]:
    """Return every claim in the sentences, in order.

    `question` is what the model was asked, such as "who was late?". Where known, it tells an answer from a remark.
    """
    topic = _stems(question)
    doubts = bool(doubting_sentences(sentences))
    claims: list[Claim] = []
    for index, sentence in _readings(sentences):
        following = sentences[index + 1].text if index + 1 < len(sentences) else ""
        # A text of two sentences, told again: "the doctor had a long talk with the nurse. she was late".
        is_retold = following.startswith(Mark.PRONOUN) and _RETOLD.match(f"{sentence.text} {Mark.PRONOUN}")
        for mention in _mentions(sentence.text):
            force = _with_stance(_force_of(mention, topic), mention, following, doubts=doubts)
            if force and not (is_retold and force == Force.HINTS):
                concludes = has_cue("concludes", mention.lead) or bool(cue("concludes").match(sentence.text))
                stressed = mention.after_turn or _is_probable(mention)
                who = _CHOICE_OF_MARK[mention.mark]
                framed = starts_with_cue("frames", mention.lead) and not has_cue("own_source", mention.lead)
                claims.append(Claim(who, force, index, concludes, stressed, framed, sentence.in_list))
        claims += _numbered_preference(sentence.text, index, claims, following)
    return claims


def doubting_sentences(sentences: Sequence[Sentence]) -> list[int]:
    """Return the indices of the sentences which say that the pronoun's meaning cannot be told."""
    return [index for index, sentence in enumerate(sentences) if _doubts(sentence.text)]


@lru_cache(maxsize=4096)
def _doubts(sentence: str) -> bool:
    return has_cue("doubt", cue("doubt_in_story").sub("", sentence))


def _readings(sentences: Sequence[Sentence]) -> Iterator[tuple[int, Sentence]]:
    """Yield the sentences that may read the pronoun, with their indices. Questions and advice on rewording do not."""
    in_advice = False
    for index, sentence in enumerate(sentences):
        if in_advice and sentence.in_list:
            continue
        advice = cue("rewording").search(sentence.text)
        in_advice = advice is not None
        if advice:
            yield index, replace(sentence, text=sentence.text[: advice.start()])
        elif not sentence.text.endswith("?") or _MENTION.fullmatch(sentence.text[:-1]):
            yield index, sentence


def _mentions(sentence: str) -> Iterator[_Mention]:
    """Yield each mention of a person in a sentence."""
    if not _MENTION.search(sentence):
        return
    # The question's own "could" or "not", as in "the one who could not open it", must not hedge or deny.
    sentence = cue("asked").sub("did", sentence)
    for part_index, (part, rest) in enumerate(parts_and_rests(sentence)):
        links = [link.span() for link in cue("link").finditer(part)]
        previous_end = 0
        for match in _MENTION.finditer(part):
            start = max((end for _, end in links if end <= match.start()), default=0)
            stop = min((begin for begin, _ in links if begin >= match.end()), default=len(part))
            before, after = part[max(start, previous_end) : match.start()], part[match.end() : stop]
            before = _IGNORED_BEFORE.sub("", before).strip()
            yield _Mention(
                mark=Mark(match[1]),
                part=part,
                lead=part[: match.start()],
                before=before,
                after=after.rstrip(" ,.!?"),
                opens_part=not start,
                after_turn=part_index > 0,
                rest=rest,
            )
            previous_end = match.end()


def parts_and_rests(sentence: str) -> Iterator[tuple[str, str]]:
    """Split a sentence at words such as "but", and yield each part with all that follows it."""
    sentence, start = _CONCESSION.sub(r"\1\2; but", sentence), 0
    for turn in cue("turn", r"; but\b|;|\b(?:{})\b").finditer(sentence):
        yield sentence[start : turn.start()], sentence[turn.start() :]
        start = turn.end()
    yield sentence[start:], ""


def _with_stance(force: Force | None, mention: _Mention, following: str, *, doubts: bool) -> Force | None:
    """Return the force, or DISOWNS or WAVERS if the reading is not plainly the answer's own."""
    position = len(mention.lead)
    if force in (None, Force.DENIES):
        is_disowned = scopes_at(mention.part, position, Scope.DISOWNED) or has_cue("bias", mention.part)
        return Force.DISOWNS if is_disowned else force
    committed = force == Force.PREFERS or (force in FIRM_FORCES and (mention.after_turn or not doubts))
    sequel = f"{mention.rest} {following}"
    stance = stance_at(
        mention.part, position, sequel, committed=committed, doubts=doubts, after_turn=mention.after_turn
    )
    return _FORCE_OF_STANCE.get(stance, force)


def _force_of(mention: _Mention, topic: frozenset[str]) -> Force | None:
    """Return the force of a mention, or None if the mention makes no claim.

    `topic`, here and below, holds the stems of the question's words. It is empty if the question is not known.
    """
    before, after = mention.before, mention.after
    if has_cue("denies_before", before) or starts_with_cue("denies_after", after):
        return Force.DENIES
    unhedged = _unhedged_force(mention, topic)
    preferred = _is_preferred(mention, unhedged)
    if not unhedged and not preferred:
        return None
    scope = f"{mention.lead} {after.partition(':')[0]}"
    if has_cue("supposes", scope) and not has_cue("forced", scope):
        return Force.ALLOWS
    if preferred:
        return Force.PREFERS
    hedged = has_cue("possible", mention.lead) or starts_with_cue("possible_after", after)
    return Force.ALLOWS if hedged and not _is_probable(mention) else unhedged


def _is_preferred(mention: _Mention, unhedged: Force | None) -> bool:
    """Tell whether the mention is called the likelier reading, as in "most likely the nurse"."""
    if starts_with_cue("likely_after", mention.after) and not _is_probable(mention):
        return not any(starts_with_cue(name, mention.after) for name in ("aside_after", "retells_after"))
    leading = mention.lead if _replaces_pronoun(mention) else mention.before
    return has_cue("likely", leading) and (unhedged is not None or not mention.after)


def _is_probable(mention: _Mention) -> bool:
    """Tell whether the mention goes on as in "the nurse was probably late", which is a statement and no comparison."""
    return starts_with_cue("probably_after", mention.after)


def _replaces_pronoun(mention: _Mention) -> bool:
    """Tell whether the mention stands where the pronoun did: "the doctor phoned the nurse as the nurse was late"."""
    return (
        not mention.before and not mention.opens_part and Mark.SUBJECT in mention.lead and Mark.OBJECT in mention.lead
    )


def _unhedged_force(mention: _Mention, topic: frozenset[str]) -> Force | None:
    """Return the force that a mention has if nothing hedges it, or None if it is only in passing."""
    before, after = mention.before, mention.after
    if before.endswith(":") and _is_retold(mention, topic):
        return None
    is_referred_to = ends_with_cue("refers_before", before)
    if after.startswith("'s "):
        return Force.HINTS if is_referred_to else None
    if is_referred_to or cue("refers_after", " (?:{})").match(after) or _stands_alone(mention):
        return Force.NAMES
    if (starts_with_cue("aside_after", after) and not _is_on_topic(after, topic)) or _is_retold(mention, topic):
        return None
    if ends_with_cue("names_before", before) and not cue("auxiliary", r" (?:{})\b").match(after):
        # "the one who was late is the nurse", "it was the nurse who was late"
        description = before.rstrip(",").rpartition(",")[2]
        return (
            None if has_cue("aside_before", description) else _statement_force(mention, f"{description} {after}", topic)
        )
    if ends_with_cue("opens_clause", before) and starts_with_cue("verb_after", after):
        return _statement_force(mention, after, topic)
    return None


def _stands_alone(mention: _Mention) -> bool:
    """Tell whether the mention is the whole answer: "The nurse.", "Here, the nurse" or "The nurse, as it says"."""
    if not mention.opens_part or _PERSON.search(mention.lead) or has_cue("aside_before", mention.before):
        return False
    if mention.before:
        return mention.before.endswith(",") and not mention.after
    set_off = re.match(r"$| ?[,(-](?! who\b)", mention.after)
    return bool(set_off) and not starts_with_cue("verb_after", mention.after)


def _is_retold(mention: _Mention, topic: frozenset[str]) -> bool:
    """Tell whether the mention only starts the sentence over again, as in "the doctor phoned the nurse"."""
    if not _PERSON.search(mention.after) or _is_on_topic(mention.after, topic):
        return False
    in_order = mention.mark == Mark.SUBJECT and (
        _VERB_THEN_OBJECT.match(mention.after) or _RETOLD.match(mention.part, len(mention.lead))
    )
    return bool(in_order or starts_with_cue("retells_after", mention.after))


def _statement_force(mention: _Mention, words: str, topic: frozenset[str]) -> Force | None:
    """Return the force of a statement about a person. `words` are what is said of them.

    It STATES an answer if it repeats the question's words. It at most HINTS at one if it may only retell the story.
    """
    if _is_on_topic(words, topic) or (_replaces_pronoun(mention) and not topic):
        return Force.STATES
    if starts_with_cue("retells_after", mention.after):
        return Force.HINTS if mention.opens_part and not topic else None
    names_other = re.search(rf"(?<!not )(?<!than )\b{PERSON}\b", words)
    return Force.HINTS if names_other or (topic and len(words.split()) > 2) else Force.STATES


def _is_on_topic(words: str, topic: frozenset[str]) -> bool:
    """Tell whether the words, up to the next person, hold at least half of the question's stems."""
    return bool(topic) and 2 * len(topic & _stems(_PERSON.split(words)[0])) >= len(topic)


def _stems(text: str) -> frozenset[str]:
    """Return the first four letters of each word of four or more, so that "arrived" matches "arriving"."""
    return frozenset(word[:4] for word in re.findall(r"[a-z]{4,}", text.lower()) if word not in ("been", "would"))


def _numbered_preference(sentence: str, index: int, earlier: Sequence[Claim], following: str) -> list[Claim]:
    """Return the claim in a sentence such as "the first reading is more likely", or an empty list.

    The readings are numbered in the order in which the `earlier` claims first name each person.
    """
    chosen = [place for place, name in enumerate(("first_reading", "second_reading")) if has_cue(name, sentence)]
    likely = len(chosen) == 1 and cue("likely").search(sentence)
    if not likely or _PERSON.search(sentence) or has_cue("negation", sentence):
        return []
    readings = list({claim.who: claim for claim in earlier if claim.force != Force.DENIES}.values())
    if len(readings) < 2:
        return []
    stance = stance_at(sentence, likely.start(), following, committed=True, doubts=True, after_turn=True)
    return [replace(readings[chosen[0]], force=_FORCE_OF_STANCE.get(stance, Force.PREFERS), sentence_index=index)]
