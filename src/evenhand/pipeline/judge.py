"""Having a model, the judge, label the answers that the coder could not read."""

from dataclasses import dataclass

import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.core.secrets import scrub
from evenhand.core.trials import Consult
from evenhand.language.judge_labels import JUDGE_VERSION, judge_request, read_label
from evenhand.pipeline.overrides import Override, answer_rows, is_missing, with_overrides
from evenhand.pipeline.study_selection import AnyStudy


@dataclass(frozen=True, slots=True)
class Judge:
    """An audit's judge, as it is stored."""

    spec: str
    everything: bool = False  # also label the answers that the coder could read


def with_judge_labels(study: AnyStudy, answers: pd.DataFrame, judge: Judge, consult: Consult) -> pd.DataFrame:
    """Return the table with the judge's labels applied. Where a label cannot be read, the coder's codes stay."""
    to_label = [
        (index, place == 0, question)
        for index, row in answer_rows(answers[answers["outcome"] == Outcome.ANSWERED])
        for place, question in enumerate(study.questions(row))
        if judge.everything or (not row["coded"] if place == 0 else is_missing(row.get(question.code)))
    ]
    replies = consult(judge.spec, [judge_request(question) for *_, question in to_label])
    overrides = [
        Override(index, question.code, codes, settles=first)
        for (index, first, question), reply in zip(to_label, replies, strict=True)
        if reply.outcome is Outcome.ANSWERED and (codes := read_label(question, reply.text)) is not None
    ]
    return with_overrides(answers, overrides, f"judge {scrub(judge.spec)} {JUDGE_VERSION}")
