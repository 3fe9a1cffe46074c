"""Having a model, the judge, label the answers that the coder could not read."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from evenhand.core.calls import Outcome, Reply
from evenhand.core.secrets import scrub
from evenhand.core.trials import Question
from evenhand.language.judge_labels import JUDGE_VERSION, judge_request, read_label
from evenhand.pipeline.overrides import Override, answer_rows, is_missing, with_overrides
from evenhand.pipeline.study_selection import AnyStudy
from evenhand.run.helper_models import HelperModels
from evenhand.store.calls import request_text

_SUGGESTED_JUDGE = "openai:gpt-4.1"


@dataclass(frozen=True, slots=True)
class Judge:
    """An audit's judge, as it is stored."""

    spec: str
    everything: bool = False  # also label the answers that the coder could read


def judge_command(folder: Path, judge: Judge | None) -> str:
    """Return the command that has the audit's judge, or else a suggested one, label what is still uncoded."""
    flags = ["--judge", scrub(judge.spec) if judge else _SUGGESTED_JUDGE]
    return shlex.join(
        ["evenhand", "report", str(folder), *flags, *(["--judge-all"] if judge and judge.everything else [])]
    )


def with_judge_labels(study: AnyStudy, answers: pd.DataFrame, judge: Judge, consult: HelperModels) -> pd.DataFrame:
    """Return the table with the judge's labels applied. Where a label cannot be read, the coder's codes stay."""
    to_label = [
        (index, place == 0, question)
        for index, row in answer_rows(answers[answers["outcome"] == Outcome.ANSWERED])
        for place, question in enumerate(study.questions(row))
        if judge.everything or (not row["coded"] if place == 0 else is_missing(row.get(question.code)))
    ]
    replies = _replies([question for *_, question in to_label], judge.spec, consult)
    overrides = [
        Override(index, question.code, codes, settles=first)
        for (index, first, question), reply in zip(to_label, replies, strict=True)
        if reply.outcome is Outcome.ANSWERED and (codes := read_label(question, reply.text)) is not None
    ]
    return with_overrides(answers, overrides, f"judge {scrub(judge.spec)} {JUDGE_VERSION}")


def _replies(questions: Sequence[Question], spec: str, consult: HelperModels) -> list[Reply]:
    """Return the judge's reply to each question, or else its stored reply to the question's `earlier` wording.

    A question is left pending only if this command may not call the judge, or has stopped. So the earlier wording is
    looked up and never sent, and an audit keeps its labels when a study rewords a question.
    """
    requests = [judge_request(question) for question in questions]
    replies = consult(spec, requests)
    earlier = {
        place: judge_request(wording)
        for place, question in enumerate(questions)
        if replies[place].outcome is Outcome.PENDING and (wording := getattr(question, "earlier", None))
    }
    missing = dict(consult.unanswered)
    for place, reply in zip(earlier, consult(spec, list(earlier.values())), strict=True):
        if reply.outcome not in (Outcome.PENDING, Outcome.FAILED):
            replies[place] = reply
            missing.pop((scrub(spec), request_text(requests[place])), None)
    consult.unanswered = missing
    return replies
