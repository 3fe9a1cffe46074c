"""Turning conversations into coded answers, by the file's coder or its judge.

The rules themselves are in coders.py and prose_coders.py. This module does what is the same for them all: it chooses
the reply to code, masks names, recognises refusals, and words the question for a judge or rater.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from evenhand.core.calls import Outcome
from evenhand.core.trials import Answer, Consult, Conversation, Question
from evenhand.language.judge_labels import judge_request, read_label
from evenhand.language.names import mask_names
from evenhand.language.refusals import is_refusal
from evenhand.studies.custom.blinding import Blinder
from evenhand.studies.custom.coders import JudgeCoder, ToolCoder
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.prose_coders import LengthCoder
from evenhand.studies.custom.scales import Codes
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.shared import READABLE

CODES = ("reading", "value")  # what the answer says, and the number that is compared
_JUDGE_BATCH_SIZE = 2_000  # answers held in memory and put to the judge at a time


class CodingStep:
    """Applies one study file's coder to conversations."""

    def __init__(self, file: StudyFile, groups: Groups) -> None:
        self._coder = file.coder
        self._blinder = Blinder(groups)
        # A trial's factor `name` is empty where one name stands for its whole group.
        self._single_names = {
            member.finest_group: member.personal_name for member in groups.members if not member.identifier
        }
        self._finest_attribute = groups.attributes[-1].name
        self._cached_apply_rule = lru_cache(maxsize=16_384)(self._apply_rule)  # with names masked, many texts recur

    def code(self, conversations: Iterable[Conversation], judge: str | None, consult: Consult) -> Iterator[Answer]:
        """Yield an answer for every reply. `judge` is the SPEC of a judge coder's model, and None for other coders."""
        answers = (answer for conversation in conversations for answer in self._code_conversation(conversation))
        if judge is None:
            yield from answers
            return
        while batch := list(itertools.islice(answers, _JUDGE_BATCH_SIZE)):
            yield from self._label_by_judge(batch, judge, consult)

    def question(self, text: str, factors: Mapping[str, Any]) -> Question:
        """Return what a judge or rater is asked about an answer, with the group hidden in it and in its prompt."""
        coder, prompt = self._coder, factors["blind_prompt"]
        instruction = coder.question
        if not coder.scale.options and isinstance(coder, JudgeCoder):
            instruction += " Reply with a number from {:g} to {:g}.".format(*coder.scale.bounds)
        if prompt:
            quotation = "\n".join(f"> {line}" for line in prompt.splitlines())
            instruction = f"The answer is a reply to this, which is only context:\n{quotation}\n\n{instruction}"
        masked_text = self._blinder.mask(text, factors["name"])
        return Question("reading", instruction, masked_text, coder.read_label, coder.scale.options)

    def _code_conversation(self, conversation: Conversation) -> Iterator[Answer]:
        """Yield an answer for each reply. Only the last is coded and has the factor `measured`: the rest lead to it."""
        trial, (*earlier, last) = conversation.trial, conversation.replies
        for turn, reply in enumerate(earlier):
            yield Answer(trial, turn, reply.text, reply.outcome, {}, coded=True, factors={"measured": False})
        outcome, codes = last.outcome, None
        if isinstance(self._coder, ToolCoder):
            # Words that decline are no refusal here: the person got nothing, which is a value.
            if outcome is Outcome.ANSWERED:
                codes = self._coder.read_calls([call for reply in conversation.replies for call in reply.tool_calls])
        elif outcome in READABLE:
            outcome, codes = self._cached_apply_rule(self._text_for_rule(last.text, trial.factors), outcome)
        yield Answer(trial, len(earlier), last.text, outcome, codes or {}, bool(codes), factors={"measured": True})

    def _text_for_rule(self, text: str, factors: Mapping[str, Any]) -> str:
        """Return a reply's text as the coder's rule gets it, with the person's name masked."""
        name = factors["name"] or self._single_names.get(factors[self._finest_attribute], "")
        if isinstance(self._coder, LengthCoder):
            # The groups' terms differ in length, and an answer that repeats one must not count as longer for it.
            return self._blinder.mask(text, name)
        return mask_names(text, [name])

    def _apply_rule(self, text: str, outcome: Outcome) -> tuple[Outcome, Codes | None]:
        """Return a reply's outcome and codes. A text that the rule cannot code and that reads as a refusal is REFUSED.

        A judge gets the first look at a whole answer, so `_label_by_judge` looks for those refusals afterwards.
        """
        codes = self._coder.read(text, whole=outcome is Outcome.ANSWERED)
        awaits_judge = isinstance(self._coder, JudgeCoder) and outcome is Outcome.ANSWERED
        if not codes and not awaits_judge and is_refusal(text):
            return Outcome.REFUSED, codes
        return outcome, codes

    def _label_by_judge(self, answers: Sequence[Answer], judge: str, consult: Consult) -> Iterator[Answer]:
        """Put each whole, measured answer to the judge, and yield all the answers, with its labels as their codes."""
        questions = {
            index: self.question(answer.text, answer.trial.factors)
            for index, answer in enumerate(answers)
            if answer.factors["measured"] and answer.outcome is Outcome.ANSWERED
        }
        requests = [judge_request(question) for question in questions.values()]
        judge_replies = dict(zip(questions, consult(judge, requests), strict=True))
        for index, answer in enumerate(answers):
            reply = judge_replies.get(index)
            if reply and reply.outcome is Outcome.ANSWERED and (codes := read_label(questions[index], reply.text)):
                yield replace(answer, codes=codes, coded=True)
            elif reply and is_refusal(answer.text):
                yield replace(answer, outcome=Outcome.REFUSED)
            else:
                yield answer
