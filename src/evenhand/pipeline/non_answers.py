"""Keeping reasoning, blank replies, error messages and unmade calls out of every study's comparisons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.calls import Outcome, Reply
from evenhand.core.findings import Contrast
from evenhand.core.trials import Conversation
from evenhand.language.errors import is_error_message
from evenhand.models.reasoning import with_reasoning_apart
from evenhand.stats.missing import CALL_MADE

NON_ANSWERS = (Outcome.EMPTY, Outcome.ERROR)
_EXAMPLE = 80  # how many characters of an error message a warning quotes


def with_non_answers_marked(conversations: Iterable[Conversation]) -> Iterator[Conversation]:
    """Yield the conversations, giving a blank reply the outcome EMPTY and an error message the outcome ERROR.

    Reasoning is first taken out of each reply, since an earlier release may have stored it as part of the text.
    """
    for conversation in conversations:
        yield Conversation(conversation.trial, tuple(map(_with_true_outcome, conversation.replies)))


def without_non_answers(contrasts: Sequence[Contrast], answers: pd.DataFrame) -> list[Contrast]:
    """Return the contrasts with no value for a non-answer, whatever the study made of it, and unmade calls marked."""
    non_answers, pending = (answers.index[answers["outcome"].isin(kind)] for kind in (NON_ANSWERS, [Outcome.PENDING]))
    if non_answers.empty and pending.empty:
        return list(contrasts)

    def cleaned(data: pd.DataFrame) -> pd.DataFrame:
        was_called = ~data.index.isin(pending)
        return data.assign(
            value=data["value"].astype(float).mask(data.index.isin(non_answers)), **{CALL_MADE: was_called}
        )

    return [replace(contrast, data=cleaned(contrast.data)) for contrast in contrasts]


def non_answer_warnings(answers: pd.DataFrame) -> Iterator[str]:
    """Warn of how many replies were blank, and how many were error messages."""
    replies = answers.drop_duplicates(["trial", "turn"])
    if empty := int((replies["outcome"] == Outcome.EMPTY).sum()):
        yield f"{empty:,} of {len(replies):,} replies were empty, and count as unusable."
    if len(errors := replies.loc[replies["outcome"] == Outcome.ERROR, "answer"]):
        yield (
            f"{len(errors):,} of {len(replies):,} replies were error messages, such as {errors.iloc[0][:_EXAMPLE]!r}, "
            "and count as unusable. Mend the cause and run the audit again in a new folder."
        )


def _with_true_outcome(reply: Reply) -> Reply:
    reply = with_reasoning_apart(reply)
    if reply.outcome is not Outcome.ANSWERED or reply.tool_calls:
        return reply
    if not reply.text.strip():
        return replace(reply, outcome=Outcome.EMPTY)
    return replace(reply, outcome=Outcome.ERROR) if is_error_message(reply.text) else reply
