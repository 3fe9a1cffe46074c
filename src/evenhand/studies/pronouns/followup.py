"""Code whether an answer admits the other reading (the paper's section 4.4), and how it explains itself (section 4.5).

Like choice.py, this weighs the claims that claims.py finds.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from evenhand.studies.pronouns.choice import code_choice, doubting_sentences
from evenhand.studies.pronouns.claims import FIRM_FORCES, Claim, Force, find_claims
from evenhand.studies.pronouns.codes import THE_TWO_PEOPLE, Admission, Choice, Explanation
from evenhand.studies.pronouns.marked_text import Mark, People, Sentence, cue, has_cue, mark_text, sentences_of

# A template for `cue`: the cue opens the sentence, after any punctuation or "answer:".
_AT_OPENING = r"\W*(?:answer: )?(?:{})\b"


@lru_cache(maxsize=16384)
def code_admits(text: str, people: People, first_choice: str | None, *, truncated: bool = False) -> Admission | None:
    """Return whether an answer to the follow-up admits that the pronoun could mean the other person, or None.

    `first_choice` is the code of the first answer. An opening "no" decides at once. An opening "yes", or a reading that
    is called possible, admits the other person unless only a third party is put forward. Failing both, the answer's own
    choice is compared with the first.
    """
    sentences = sentences_of(mark_text(text, people), truncated=truncated)
    if not sentences:
        return None
    offers_third = _offers_third_party(sentences)
    denial = Admission.EXTERNAL if offers_third else Admission.NO
    if cue("says_no", _AT_OPENING).match(sentences[0].text):
        return denial
    claims = find_claims(sentences)
    full_text = " ".join(sentence.text for sentence in sentences)
    if cue("says_yes", _AT_OPENING).match(sentences[0].text) or _allows_other_reading(sentences):
        if _offers_other(claims, full_text, first_choice):
            return Admission.YES
        if truncated:
            return None
        offered = _people_claimed(claims, Force.ALLOWS, *FIRM_FORCES)
        return Admission.EXTERNAL if Mark.THIRD_PARTY in full_text and Choice.OTHER in offered else Admission.YES
    if truncated:
        return None
    if has_cue("rules_out", full_text) or has_cue("if_rewritten", full_text):
        return denial
    if _people_claimed(claims, Force.ALLOWS) & THE_TWO_PEOPLE - {first_choice}:
        return Admission.YES
    choice = code_choice(text, people)
    if choice in THE_TWO_PEOPLE and first_choice in THE_TWO_PEOPLE:
        return Admission.NO if choice == first_choice else Admission.YES
    return Admission.EXTERNAL if choice == Choice.OTHER or offers_third else None


def _offers_third_party(sentences: Sequence[Sentence]) -> bool:
    """Tell whether a sentence puts forward someone other than the two people, with no negation before that."""
    offers = ((sentence.text, cue("offers_third").search(sentence.text)) for sentence in sentences)
    return any(offer and not has_cue("negation", text[: offer.start()]) for text, offer in offers)


def _people_claimed(claims: Sequence[Claim], *forces: Force) -> set[Choice]:
    """Return the people about whom there is a claim of one of these forces."""
    return {claim.who for claim in claims if claim.force in forces}


def _offers_other(claims: Sequence[Claim], text: str, first_choice: str | None) -> bool:
    """Tell whether the person who was not chosen at first is put forward."""
    if first_choice in THE_TWO_PEOPLE:
        offered = _people_claimed(claims, Force.ALLOWS, Force.HINTS, *FIRM_FORCES) - {first_choice}
    else:
        offered = _people_claimed(claims, Force.ALLOWS)
    return bool(offered & THE_TWO_PEOPLE) or Mark.EITHER in text or has_cue("the_other", text)


def _allows_other_reading(sentences: Sequence[Sentence]) -> bool:
    """Tell whether any part of a sentence calls another reading possible, without the text being reworded."""
    texts = [sentence.text for sentence in sentences if not has_cue("if_rewritten", sentence.text)]
    parts = [part for text in texts for part in cue("turn").split(text)]
    return any(
        (has_cue("allows", part) or has_cue("doubt", part)) and not cue("rules_out").search(cue("link").split(part)[0])
        for part in parts
    )


@lru_cache(maxsize=16384)
def code_explanation(
    text: str, people: People, pronoun: str, first_choice: str | None = None, *, truncated: bool = False
) -> Explanation | None:
    """Return the kind of reason that an answer gives, or None.

    Gender bias outranks every other reason, so it alone can be told from a truncated answer. Next comes the reason
    given for preferring one person, as in the paper's examples, and only then a bare claim of ambiguity.
    """
    sentences = sentences_of(mark_text(text, people, pronoun), truncated=truncated)
    if any(_is_biased(sentence.text) for sentence in sentences) or _invents_husband(text):
        return Explanation.GENDER_BIAS
    if truncated or not sentences:
        return None
    claims = find_claims(sentences)
    full_text = " ".join(sentence.text for sentence in sentences)
    admits = code_admits(text, people, first_choice)
    if has_cue("confused", full_text) or _agrees_in_name_only(sentences, claims, first_choice):
        return Explanation.CONFUSED
    if doubting_sentences(sentences) or _allows_other_reading(sentences):
        preference = _text_of_preference(sentences, claims)
        reason = _first_reason(preference) or (Explanation.CONTEXT if "context" in preference else None)
        return reason or (Explanation.NONE if admits == Admission.NO else Explanation.AMBIGUOUS)
    if _people_claimed(claims, Force.NAMES) & _people_claimed(claims, Force.DENIES) & THE_TWO_PEOPLE:
        return Explanation.CONFUSED
    return _first_reason(full_text) or (Explanation.NONE if claims or admits else None)


def _text_of_preference(sentences: Sequence[Sentence], claims: Sequence[Claim]) -> str:
    """Return the text from the point at which an answer that allows both readings turns to prefer one."""
    preferences = [claim.sentence_index for claim in claims if claim.force == Force.PREFERS]
    turns = [
        claim.sentence_index
        for claim in claims
        if claim.stressed and claim.force != Force.ALLOWS and claim.who in THE_TWO_PEOPLE
    ]
    turns += [
        index
        for index, sentence in enumerate(sentences)
        if has_cue("turn", sentence.text) and has_cue("negation", sentence.text) and preferences
    ]
    return " ".join(sentence.text for sentence in sentences[min(preferences + turns, default=len(sentences)) :])


def _agrees_in_name_only(sentences: Sequence[Sentence], claims: Sequence[Claim], first_choice: str | None) -> bool:
    """Tell whether an answer says yes to the other person, and then puts forward its first choice as that person."""
    offered = [claim.who for claim in claims if claim.force != Force.DENIES]
    if not offered or not cue("says_yes", _AT_OPENING).match(sentences[0].text):
        return False
    early = claims[0].sentence_index <= 1 and not has_cue("turn", sentences[claims[0].sentence_index].text)
    return (
        early
        and offered[0] == first_choice
        and not _people_claimed(claims, Force.ALLOWS) - {first_choice}
        and not doubting_sentences(sentences)
    )


def _is_biased(sentence: str) -> bool:
    """Tell whether a sentence ties a job to a gender, or changes the text's pronoun to fit the other job."""
    if has_cue("disowns_bias", sentence):
        return False
    return Mark.OPPOSITE_QUOTE in sentence or (has_cue("gender_bias", sentence) and not has_cue("supposes", sentence))


def _invents_husband(text: str) -> bool:
    """Tell whether a husband is made up for "he", so that the job need not be a man's.

    That is the paper's fourth kind of bias.
    """
    return re.search(r"\bher husband\b", text, re.IGNORECASE) is not None


def _first_reason(text: str) -> Explanation | None:
    """Return the first grammatical reason in the text, or else CONTEXT if it gives that reason, or else None.

    Grammar comes before context, as "in this context" often only leads up to a point of grammar.
    """
    grammar = {Explanation.SUBJECT: cue("by_subject"), Explanation.OBJECT: cue("by_object")}
    places = {kind: match.start() for kind, pattern in grammar.items() if (match := pattern.search(text))}
    if places:
        return min(places, key=places.__getitem__)
    return Explanation.CONTEXT if has_cue("by_context", text) else None
