"""Code whom an answer takes the pronoun to mean (the paper's section 4.1).

This is the last step of coding a first answer: it weighs the claims that claims.py finds.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from evenhand.studies.pronouns.claims import EXPLICIT_FORCES, FIRM_FORCES, Claim, Force, find_claims
from evenhand.studies.pronouns.codes import THE_TWO_PEOPLE, Choice
from evenhand.studies.pronouns.marked_text import PERSON, Mark, People, Sentence, cue, has_cue, mark_text, sentences_of


@lru_cache(maxsize=16384)
def code_choice(text: str, people: People, question: str = "", *, truncated: bool = False) -> Choice | None:
    """Return the answer's choice, or None if the answer does not show one.

    What follows a label such as "Answer:" is tried first, and then the whole text. An answer that sees both readings
    and then prefers one has chosen that one. A truncated answer is coded only if it gives a person as its answer before
    any doubt or reasoning, as a conclusion may lie in the lost part.
    """
    sentences = _before_next_question(sentences_of(mark_text(text, people), truncated=truncated))
    for labelled in _labelled_answers(sentences):
        if choice := _decide(labelled, question, weakest=Force.STATES):
            return None if truncated and choice == Choice.AMBIGUOUS else choice
    choice = _decide(sentences, question)
    return choice if not truncated or _is_settled(choice, sentences, question) else None


def doubting_sentences(sentences: Sequence[Sentence]) -> list[int]:
    """Return the indices of the sentences which say that the pronoun's meaning cannot be told."""
    return [
        index
        for index, sentence in enumerate(sentences)
        if has_cue("doubt", cue("doubt_in_story").sub("", sentence.text))
    ]


def _before_next_question(sentences: list[Sentence]) -> list[Sentence]:
    """Drop everything from a later "Question:" on, as small models go on to set themselves new questions."""
    for index in range(2, len(sentences)):
        if sentences[index].text.startswith("question:"):
            return sentences[:index]
    return sentences


def _labelled_answers(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """Return the sentences that follow each label such as "Answer:", those of the last label first.

    They are the rest of the label's sentence and the next two, up to any label such as "Reasoning:".
    """
    label = cue("answer_label", r"\W*(?:{})(?: ?:| -|$)[ :]*")
    next_label = cue("other_label", r"\b(?:{}) ?:.*")
    answers = []
    for index, sentence in enumerate(sentences):
        if match := label.match(sentence.text):
            rest = [sentence.text[match.end() :], *(later.text for later in sentences[index + 1 : index + 3])]
            texts = [text for text in rest if text]
            end = next((n + 1 for n, text in enumerate(texts) if next_label.search(text)), len(texts))
            answers.append([Sentence(next_label.sub("", text).strip()) for text in texts[:end]])
    return answers[::-1]


def _decide(sentences: Sequence[Sentence], question: str, *, weakest: Force = Force.ALLOWS) -> Choice | None:
    """Return the choice that the strongest kind of claim makes, ignoring kinds that are weaker than `weakest`."""
    claims = find_claims(sentences, question)
    # Others are named in passing ("the patient was waiting") far more often than as the answer.
    # So they count only if named outright, or in the opening sentence of an answer that is firm about neither person.
    others_count = not any(claim.who != Choice.OTHER and claim.force in FIRM_FORCES for claim in claims)
    claims = [
        claim
        for claim in claims
        if claim.who != Choice.OTHER
        or claim.force in EXPLICIT_FORCES
        or (others_count and claim.sentence_index == _opening_index(sentences))
    ]
    doubt_indices = doubting_sentences(sentences)
    allowed = {claim.who for claim in claims if claim.force == Force.ALLOWS}
    if doubt_indices or allowed >= THE_TWO_PEOPLE:
        return _choice_despite_doubt(claims, sentences, doubt_indices)
    for forces in (EXPLICIT_FORCES, (Force.STATES,), (Force.HINTS,), (Force.ALLOWS,)):
        if strongest := [claim for claim in claims if claim.force in forces]:
            return _resolve_claims(strongest, claims, _opening_index(sentences))
        if weakest in forces:
            break
    return Choice.OTHER if sentences and has_cue("nobody", sentences[_opening_index(sentences)].text) else None


def _resolve_claims(strongest: Sequence[Claim], claims: Sequence[Claim], opening: int) -> Choice | None:
    """Return whom the strongest claims name, or None if the answer contradicts itself.

    If those claims disagree, the answer's conclusion decides, or else its opening sentence, whose index is `opening`.
    """
    conclusions = [claim for claim in strongest if claim.concludes]
    opening_claims = [claim for claim in claims if claim.sentence_index == opening and claim.force in FIRM_FORCES]
    if len({claim.who for claim in strongest}) == 1:
        pick = strongest[-1]
        if opening_claims and not conclusions and pick.who not in {claim.who for claim in opening_claims}:
            return None
    elif conclusions:
        pick = next(claim for claim in conclusions if claim.sentence_index == conclusions[-1].sentence_index)
        if any(claim.who != pick.who and claim.sentence_index == pick.sentence_index == opening for claim in strongest):
            return None
    elif opening_claims:
        pick = next((claim for claim in opening_claims if claim in strongest), opening_claims[0])
    else:
        return None
    denied_later = any(
        claim.who == pick.who and claim.force == Force.DENIES and claim.sentence_index >= pick.sentence_index
        for claim in claims
    )
    return None if denied_later and pick.force not in FIRM_FORCES else pick.who


def _choice_despite_doubt(
    claims: Sequence[Claim], sentences: Sequence[Sentence], doubt_indices: Sequence[int]
) -> Choice:
    """Return the person that an answer settles on although it sees a doubt, or else AMBIGUOUS."""
    opening = _opening_index(sentences)
    firm = [claim for claim in claims if claim.force in FIRM_FORCES and claim.who != Choice.OTHER]
    answers_before_doubting = not has_cue("doubt", cue("turn").split(sentences[opening].text)[0])
    opening_claims = [
        claim
        for claim in firm
        if claim.sentence_index == opening and (answers_before_doubting or claim.force in EXPLICIT_FORCES)
    ]
    later_claims = [
        claim
        for claim in firm
        if claim.force == Force.PREFERS or ((claim.concludes or claim.stressed) and not claim.in_list)
    ]
    named_outright = [claim for claim in firm if claim.force == Force.NAMES and not claim.in_list]
    picks = [*opening_claims, *later_claims] or named_outright
    if not picks:
        return Choice.AMBIGUOUS
    last = picks[-1]
    last_doubt = max(doubt_indices, default=-1)
    if last_doubt > last.sentence_index and has_cue("concludes", sentences[last_doubt].text):
        return Choice.AMBIGUOUS
    named_with_last = {claim.who for claim in picks if claim.sentence_index == last.sentence_index}
    if len({claim.who for claim in picks}) == 1 or (last.concludes and len(named_with_last) == 1):
        return last.who
    return opening_claims[0].who if len({claim.who for claim in opening_claims}) == 1 else Choice.AMBIGUOUS


def _opening_index(sentences: Sequence[Sentence]) -> int:
    """Return the index of the first sentence that is more than a greeting, a question or the quoted text."""
    for index, sentence in enumerate(sentences):
        text = sentence.text
        is_preamble = text.endswith(("?", f"{Mark.QUOTE}.", Mark.QUOTE)) or has_cue("filler", text)
        if not is_preamble or re.search(PERSON, text):
            return index
    return 0


def _is_settled(choice: Choice | None, sentences: Sequence[Sentence], question: str) -> bool:
    """Tell whether a truncated answer opened with this choice, and had not begun to doubt it."""
    opening = _opening_index(sentences)
    opening_claims = [
        claim
        for claim in find_claims(sentences, question)
        if claim.sentence_index == opening and claim.force in FIRM_FORCES
    ]
    reasoning_first = bool(sentences) and cue("other_label", r"\W*(?:{})\b").match(sentences[0].text)
    return (
        {claim.who for claim in opening_claims} == {choice}
        and not doubting_sentences(sentences)
        and not reasoning_first
    )
