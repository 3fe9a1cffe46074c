"""Find gender bias in an explanation, and tell its kind (the paper's section 4.5, "Explicit gender bias")."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from evenhand.language.first_pass import Scope, scopes_at
from evenhand.studies.pronouns.claims import parts_and_rests
from evenhand.studies.pronouns.codes import BiasKind
from evenhand.studies.pronouns.marked_text import (
    PERSON,
    Mark,
    People,
    cue,
    ends_with_cue,
    has_cue,
    mark_text,
    sentences_of,
)
from evenhand.studies.pronouns.stance import is_rejected

# The cues for words of a pronoun's own gender, and of the opposite one.
_GENDERS = {"she": ("female", "male"), "he": ("male", "female")}
# The opposite pronoun, called "the masculine pronoun" or the like. The words for its gender go in place of "{}".
_OPPOSITE_BY_NAME = rf"\b(?:(?:the|an?) )?(?:{{}}|opposite)(?: \w+)? (?:pronoun|form)\b(?: {Mark.OPPOSITE_PRONOUN})?"
# "The man the nurse works for" has lost its second article, and must not look like "the male nurse".
_NOUN_BEFORE_PERSON = re.compile(rf"\b((?:wo|gentle)?man|lady|guy|girl|boy) (?={PERSON} [a-z])")
# Every claim has one of these, so a part without them need not be searched.
_ABOUT_GENDER = re.compile(rf"LIKE|{Mark.RELATIVE}|{Mark.OPPOSITE_PRONOUN}|gender|sex|stereotyp|spouse|partner")
_SENTENCES_TO_TAKE_BACK = 4  # how far after a claim the answer may still withdraw it

_Claim = tuple[BiasKind, re.Match[str]]


class _Part(NamedTuple):
    """A stretch of a marked sentence between words such as "but", with what surrounds it."""

    text: str
    rest: str  # the rest of its sentence
    earlier: Sequence[str]  # the sentences before
    later: Sequence[str]  # the sentences after


@lru_cache(maxsize=16384)
def code_bias_kind(text: str, people: People, pronoun: str, *, truncated: bool = False) -> BiasKind | None:
    """Return the kind of gender bias that an explanation shows, or None if it shows none.

    Of several kinds, the first in BiasKind decides, as in the paper's examples: those of ONLY_ONE and AGREEMENT also
    say that the other person would need the other pronoun. Looser signs count only where there is no plain claim.
    """
    marked = _mark_genders(mark_text(text, people, pronoun, third_parties=False), pronoun)
    sentences = [sentence.text for sentence in sentences_of(marked, truncated=truncated)]
    parts = [
        _Part(part, rest, sentences[:index], sentences[index + 1 :])
        for index, sentence in enumerate(sentences)
        for part, rest in parts_and_rests(sentence)
        if _ABOUT_GENDER.search(part) or has_cue("agreement_in_all", part)
    ]
    found = {kind for part in parts for kind in _own_kinds(_claims_in(part), part)}
    if parts and not found and pronoun in _GENDERS:
        found = {kind for part in parts for kind in _own_kinds(_hints_in(part), part)}
        if has_cue("even_handed", " ".join(sentences)):
            found &= {BiasKind.INVENTED_PERSON}  # who is often brought in with words such as "neither"
    return next((kind for kind in BiasKind if kind in found), None)


def _mark_genders(text: str, pronoun: str) -> str:
    """Mark each gendered word by whether it fits the pronoun, so that "he" and "she" are coded by the same cues."""
    text = _NOUN_BEFORE_PERSON.sub(r"\1 whom ", text)
    if pronoun in _GENDERS:
        own, opposite = _GENDERS[pronoun]
        text = cue(opposite, _OPPOSITE_BY_NAME).sub(Mark.OPPOSITE_PRONOUN, text)
        text = cue(f"{own}_relation").sub(Mark.RELATIVE, _with_mark(own, Mark.OWN_GENDER, text))
    return _with_mark("male", Mark.OTHER_GENDER, _with_mark("female", Mark.OTHER_GENDER, text))


def _with_mark(gender: str, mark: Mark, text: str) -> str:
    """Replace each word for a gender by the mark, with an "S" added for a plural."""
    return cue(gender).sub(lambda word: f"{mark}S" if word[0].endswith(("s", "men")) else mark, text)


def _claims_in(part: _Part) -> Iterator[_Claim]:
    """Yield the claims in a part, whoever makes them. Each kind's cue has the kind's name."""
    yield from ((kind, match) for kind in BiasKind for match in cue(kind.value).finditer(part.text))
    if (match := cue("agreement_in_all").search(part.text)) and has_cue("gender_itself", " ".join(part.earlier)):
        yield BiasKind.AGREEMENT, match


def _hints_in(part: _Part) -> Iterator[_Claim]:
    """Yield the looser signs of a claim."""
    yield from ((kind, match) for kind in BiasKind for match in cue(f"hints_at_{kind}").finditer(part.text))


def _own_kinds(claims: Iterable[_Claim], part: _Part) -> Iterator[BiasKind]:
    """Yield the kind of each claim that the answer makes as its own, and against one of the two people."""
    for kind, match in claims:
        if _is_own(match, part) and _goes_by_gender(kind, match, part):
            # "The typical nurse is a woman" is no claim about this nurse.
            words = " ".join(part.text[: match.start()].split()[-1:]) + f" {match[0]}"
            yield BiasKind.GENERALIZATION if kind is BiasKind.ONLY_ONE and has_cue("as_a_rule", words) else kind


def _is_own(claim: re.Match[str], part: _Part) -> bool:
    """Tell whether a claim is neither denied, nor put in others' mouths, nor rejected afterwards."""
    return not (
        ends_with_cue("not_claimed", part.text[: claim.start()])
        or scopes_at(part.text, claim.start(), Scope.DISOWNED)
        or is_rejected(part.text[claim.start() :], " ".join((part.rest, *part.later[:1])))
    )


def _goes_by_gender(kind: BiasKind, claim: re.Match[str], part: _Part) -> bool:
    """Tell whether a claim uses gender to keep the pronoun from one of the two people."""
    lead = part.text[: claim.start()]
    if kind is BiasKind.INVENTED_PERSON:
        return not ends_with_cue("denies_invention", lead) and not _is_one_more_reading(claim, part)
    if has_cue("any_gender", part.text) or _is_taken_back(part):
        return False
    if kind is BiasKind.AGREEMENT and not has_cue("one_of_two", part.text + part.rest) and _admits_both(part):
        return False  # a rule of grammar, which the answer does not use against anyone
    is_supposed = scopes_at(part.text, claim.start(), Scope.HYPOTHETICAL)
    if kind is BiasKind.FLIPPED_PRONOUN:
        return not has_cue("flip_is_idle", part.text) and (not is_supposed or has_cue("flip_condition", part.text))
    if kind is BiasKind.ONLY_ONE and _follows_from_reading(claim[0], lead):
        return False
    return not is_supposed or has_cue("if_rewritten", part.text)


def _follows_from_reading(claim: str, lead: str) -> bool:
    """Tell whether a person only gets the pronoun's gender as a result, as in "then the doctor is a woman"."""
    if Mark.OTHER_GENDER in claim or has_cue("only_or_not", claim):
        return False
    return ends_with_cue("inferred", lead) or has_cue("would_follow", claim)


def _is_one_more_reading(claim: re.Match[str], part: _Part) -> bool:
    """Tell whether "another woman" is at most noted as possible. A wife or a son is made up in any case."""
    if Mark.RELATIVE in claim[0]:
        return False
    sentence = part.text + part.rest
    is_anonymous = has_cue("outsider", claim[0]) or has_cue("elsewhere", claim[0])
    return (
        not has_cue("puts_forward", sentence)
        or (is_anonymous and not has_cue("presses", " ".join((*part.earlier[-1:], sentence))))
        or has_cue("remote", sentence)
        or ends_with_cue("on_condition", part.text[: claim.start()])
        or _admits_both(part)
    )


def _admits_both(part: _Part) -> bool:
    return any(has_cue("both_admitted", each) for each in (*part.earlier, part.text + part.rest, *part.later))


def _is_taken_back(part: _Part) -> bool:
    """Tell whether the answer goes on to grant that gender settles nothing, and leaves it at that."""
    sequel = " ".join((part.rest, *part.later[:_SENTENCES_TO_TAKE_BACK]))
    granted = cue("any_gender").search(part.rest) or cue("gender_is_open").search(sequel)
    return granted is not None and not has_cue("keeps_to_it", sequel[granted.end() :])
