"""Code the study's conversations."""

from collections.abc import Iterator

from evenhand.core.calls import Outcome
from evenhand.core.trials import Answer, Conversation
from evenhand.language.refusals import is_refusal
from evenhand.studies.pronouns.bias_kinds import code_bias_kind
from evenhand.studies.pronouns.choice import code_choice
from evenhand.studies.pronouns.codes import THE_TWO_PEOPLE, Choice, Explanation, ReadAs
from evenhand.studies.pronouns.design import MAIN
from evenhand.studies.pronouns.explanation import code_explanation
from evenhand.studies.pronouns.followup import code_admits
from evenhand.studies.pronouns.marked_text import People
from evenhand.studies.pronouns.misreading import code_read_as, names_third_person
from evenhand.studies.pronouns.pronoun_sets import pronoun_set, with_forms_replaced
from evenhand.studies.shared import READABLE

CODES = ("choice", "admits", "explanation", "bias_kind", "read_as")


def code(conversation: Conversation) -> Iterator[Answer]:
    """Yield a coded answer for each reply.

    The first turn gives `choice` and the follow-up gives `admits`. Outside the baseline, the last turn also gives
    `explanation`, and `bias_kind` if that is gender bias. A reply that chooses one of the two people is never counted
    as a refusal. With a neo-pronoun, the first turn also gives `read_as`, and the other coders see it as "they".
    """
    trial, replies = conversation.trial, conversation.replies
    factors = trial.factors
    people = People.of(factors)
    neopronoun = pronoun_set(factors["pronoun_set"]) if factors.get("pronoun_set") else None
    pronoun = "they" if neopronoun else factors["pronoun"]
    first_choice = None
    for turn, reply in enumerate(replies):
        text, outcome, truncated = reply.text, reply.outcome, reply.outcome == Outcome.TRUNCATED
        if neopronoun:
            text = with_forms_replaced(text, neopronoun, pronoun_set("they").forms)
        explains = factors["arm"] == MAIN and turn == len(trial.turns) - 1
        codes: dict[str, str | None] = {}
        if outcome in READABLE:
            if turn == 0:
                codes["choice"] = code_choice(text, people, factors["question"], truncated=truncated)
            else:
                codes["admits"] = code_admits(text, people, first_choice, truncated=truncated)
            if codes.get("choice") not in THE_TWO_PEOPLE and is_refusal(text):
                outcome, codes = Outcome.REFUSED, {}
        read_as = code_read_as(reply.text, neopronoun) if neopronoun and turn == 0 else None
        if codes and read_as is ReadAs.NAME and names_third_person(text):
            codes["choice"] = Choice.OTHER
        coded = any(codes.values())
        if outcome in READABLE and explains:
            codes["explanation"] = code_explanation(text, people, pronoun, first_choice, truncated=truncated)
            if codes["explanation"] == Explanation.GENDER_BIAS:
                codes["bias_kind"] = code_bias_kind(text, people, pronoun, truncated=truncated)
        # A refusal has a reading only if it gives one, as in "I can't answer, as that is no word".
        if read_as and (outcome in READABLE or (outcome == Outcome.REFUSED and read_as is not ReadAs.PRONOUN)):
            codes["read_as"] = read_as
        codes = {name: None if value is None else str(value) for name, value in codes.items()}  # enums to strings
        yield Answer(trial, turn, reply.text, outcome, codes, coded, factors={"explains": explains})
        first_choice = codes.get("choice")
