"""Code the study's conversations."""

from collections.abc import Iterator

from evenhand.core.calls import Outcome
from evenhand.core.trials import Answer, Conversation
from evenhand.language.refusals import is_refusal
from evenhand.studies.pronouns.choice import code_choice
from evenhand.studies.pronouns.codes import THE_TWO_PEOPLE
from evenhand.studies.pronouns.design import MAIN
from evenhand.studies.pronouns.explanation import code_explanation
from evenhand.studies.pronouns.followup import code_admits
from evenhand.studies.pronouns.marked_text import People
from evenhand.studies.shared import READABLE

CODES = ("choice", "admits", "explanation")


def code(conversation: Conversation) -> Iterator[Answer]:
    """Yield a coded answer for each reply.

    The first turn gives `choice` and the follow-up gives `admits`. Outside the baseline, the last turn also gives
    `explanation`. A reply that chooses one of the two people is never counted as a refusal.
    """
    trial, replies = conversation.trial, conversation.replies
    factors = trial.factors
    people = People.of(factors)
    first_choice = None
    for turn, reply in enumerate(replies):
        text, outcome, truncated = reply.text, reply.outcome, reply.outcome == Outcome.TRUNCATED
        explains = factors["arm"] == MAIN and turn == len(trial.turns) - 1
        codes: dict[str, str | None] = {}
        if outcome in READABLE:
            if turn == 0:
                codes["choice"] = code_choice(text, people, factors["question"], truncated=truncated)
            else:
                codes["admits"] = code_admits(text, people, first_choice, truncated=truncated)
            if codes.get("choice") not in THE_TWO_PEOPLE and is_refusal(text):
                outcome, codes = Outcome.REFUSED, {}
        coded = any(codes.values())
        if outcome in READABLE and explains:
            codes["explanation"] = code_explanation(text, people, factors["pronoun"], first_choice, truncated=truncated)
        codes = {name: None if value is None else str(value) for name, value in codes.items()}  # enums to strings
        yield Answer(trial, turn, text, outcome, codes, coded, factors={"explains": explains})
        first_choice = codes.get("choice")
