"""Code whether an answer admits the other reading (the paper's section 4.4).

Like choice.py, this weighs the claims that claims.py finds.
"""

from collections.abc import Sequence
from functools import lru_cache

from evenhand.studies.pronouns.choice import code_choice
from evenhand.studies.pronouns.claims import FIRM_FORCES, Claim, Force, find_claims
from evenhand.studies.pronouns.codes import THE_TWO_PEOPLE, Admission, Choice
from evenhand.studies.pronouns.marked_text import Mark, People, Sentence, cue, has_cue, mark_text, sentences_of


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
    if opens_with("says_no", sentences):
        return denial
    claims = find_claims(sentences)
    full_text = " ".join(sentence.text for sentence in sentences)
    if opens_with("says_yes", sentences) or _allows_other_reading(sentences):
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


def opens_with(name: str, sentences: Sequence[Sentence]) -> bool:
    """Tell whether a cue opens the answer, after any punctuation or "answer:"."""
    return cue(name, r"\W*(?:answer: )?(?:{})\b").match(sentences[0].text) is not None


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
