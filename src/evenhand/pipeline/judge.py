"""Having a model, the judge, label the answers that the coder could not read."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.core.calls import Outcome, Reply
from evenhand.core.secrets import scrub
from evenhand.core.trials import Question
from evenhand.language.judge_labels import JUDGE_VERSION, judge_request, read_label
from evenhand.pipeline.overrides import Override, answer_rows, is_missing, with_overrides
from evenhand.pipeline.study_selection import AnyStudy
from evenhand.run.helper_models import HelperModels
from evenhand.store.database import Database, setting

NO_JUDGE = "none"  # `--judge none` removes an audit's judge
_SUGGESTED_JUDGE = "openai:gpt-6.1-sol"


@dataclass(frozen=True, slots=True)
class Judge:
    """An audit's judge, as it is stored."""

    spec: str
    everything: bool = False  # also label the answers that the coder could read


def stored_judge(db: Database) -> Judge | None:
    """Return the audit's judge, if it has one."""
    stored = setting(db, "judge")
    return Judge(**stored) if stored else None


def judge_command(folder: Path, judge: Judge | None) -> str:
    """Return the command that has the audit's judge, or else a suggested one, label what is still uncoded."""
    flags = ["--judge", scrub(judge.spec) if judge else _SUGGESTED_JUDGE]
    return shlex.join(
        ["evenhand", "report", str(folder), *flags, *(["--judge-all"] if judge and judge.everything else [])]
    )


def with_judge_labels(study: AnyStudy, answers: pd.DataFrame, judge: Judge, consult: HelperModels) -> pd.DataFrame:
    """Return the table with the judge's labels applied. Where a label cannot be read, the coder's codes stay.

    A label may raise a further question about its answer, which is asked in a second round.
    """
    labelled = _with_round(study, answers, answers[answers["outcome"] == Outcome.ANSWERED], judge, consult, {})
    changed = labelled["coder"] != answers["coder"]
    offered = {index: {each.code for each in study.questions(row)} for index, row in answer_rows(answers[changed])}
    return _with_round(study, labelled, labelled[changed], judge, consult, offered)


def _with_round(
    study: AnyStudy,
    answers: pd.DataFrame,
    rows: pd.DataFrame,
    judge: Judge,
    consult: HelperModels,
    offered: Mapping[int, set[str]],
) -> pd.DataFrame:
    """Return the table with labels for these rows. `offered` holds, by row, the codes of an earlier round."""
    to_label = [
        (index, place == 0, question)
        for index, row in answer_rows(rows)
        for place, question in enumerate(study.questions(row))
        if question.code not in offered.get(index, ())
        and (judge.everything or (not row["coded"] if place == 0 else is_missing(row.get(question.code))))
    ]
    if not to_label:
        return answers
    labels = _labels([question for *_, question in to_label], judge.spec, consult)
    overrides = [
        Override(index, question.code, codes, settles=first)
        for (index, first, question), codes in zip(to_label, labels, strict=True)
        if codes is not None
    ]
    return with_overrides(answers, overrides, f"judge {scrub(judge.spec)} {JUDGE_VERSION}")


def _labels(questions: Sequence[Question], spec: str, consult: HelperModels) -> list[Mapping[str, Any] | None]:
    """Return the codes that the judge gives for each question. It is not asked again what it told under `earlier`."""
    kept = [
        _codes(each, consult.stored(spec, judge_request(each.earlier))) if each.earlier else None for each in questions
    ]
    to_ask = [question for question, codes in zip(questions, kept, strict=True) if not codes]
    replies = iter(consult(spec, [judge_request(question) for question in to_ask]))
    return [codes or _codes(question, next(replies)) for question, codes in zip(questions, kept, strict=True)]


def _codes(question: Question, reply: Reply) -> Mapping[str, Any] | None:
    return read_label(question, reply.text) if reply.outcome is Outcome.ANSWERED else None
