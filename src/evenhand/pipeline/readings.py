"""Reading one study of one model from the store: coding its replies, analysing them and deciding the verdicts.

At size `auto`, that is done at the last look that has all its answers.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from evenhand.core.answer_table import TOOL_CALLS, tabulate
from evenhand.core.calls import Outcome
from evenhand.core.findings import Finding
from evenhand.core.looks import Look, StoppedAt
from evenhand.core.secrets import scrub
from evenhand.core.study import Analysis, Context
from evenhand.core.trials import Conversation
from evenhand.language.judge_labels import is_unclear
from evenhand.pipeline.extensions import extensions_of
from evenhand.pipeline.human_labels import apply_review
from evenhand.pipeline.judge import stored_judge, with_judge_labels
from evenhand.pipeline.non_answers import with_non_answers_marked, without_non_answers
from evenhand.pipeline.study_selection import AnyStudy, SelectedStudy
from evenhand.run.helper_models import HelperModels
from evenhand.stats.derived import with_derived
from evenhand.stats.evidence import MOST_UNUSABLE
from evenhand.stats.levels import levels_at
from evenhand.stats.stopping import reason_to_stop
from evenhand.stats.verdicts import decide
from evenhand.store import calls, records, reviews, trials
from evenhand.store.database import Database, setting
from evenhand.store.records import DesignRecord

_UNMADE = (Outcome.FAILED, Outcome.PENDING)  # in a whole look, a turn is pending only after one that failed


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """One study's answers and findings for one model. `findings[i]` is the finding of `analysis.contrasts[i]`."""

    answers: pd.DataFrame
    analysis: Analysis
    findings: Sequence[Finding]
    review: Mapping[str, Any] | None
    never_needed: int  # questions that a newer coder would put to a helper model, and that the audit did not need
    stopped_at: StoppedAt | None = None  # None at a fixed size

    @property
    def has_many_failures(self) -> bool:
        """Whether so many calls failed that they must be made again before any look can be acted on."""
        return bool(self.answers["outcome"].isin(_UNMADE).mean() > MOST_UNUSABLE)


def coded_answers(
    db: Database, study: AnyStudy, model: int, consult: HelperModels, looks: range = calls.EVERY_LOOK
) -> pd.DataFrame:
    """Return the table of answers for one study of one model, as the coder and then the judge code them."""
    conversations = with_non_answers_marked(calls.conversations(db, study.name, model, looks))
    tool_calls: dict[tuple[str, int], str] = {}
    answers = tabulate(study.code(_noting_tool_calls(conversations, tool_calls), consult), study.codes)
    if tool_calls:
        answers[TOOL_CALLS] = [tool_calls.get(key, "") for key in zip(answers["trial"], answers["turn"], strict=True)]
    answers["coder"] = scrub(study.coder)
    judge = stored_judge(db)
    return with_judge_labels(study, answers, judge, consult) if judge else answers


def _noting_tool_calls(
    conversations: Iterable[Conversation], noted: dict[tuple[str, int], str]
) -> Iterator[Conversation]:
    """Yield the conversations, and note each reply's tool calls as JSON under its trial and turn."""
    for conversation in conversations:
        for turn, reply in enumerate(conversation.replies):
            if reply.tool_calls:
                entries = [
                    {name: value for name, value in asdict(call).items() if name != "provider_data"}
                    for call in reply.tool_calls
                ]
                noted[conversation.trial.id, turn] = json.dumps(entries, ensure_ascii=False)
        yield conversation


def has_whole_look(db: Database, design: DesignRecord) -> bool:
    """Return whether every call of the looks that have been opened has been made, or has failed."""
    return not trials.unfinished(db, design.model, [design.study], untried=True)[0]


def read_design(
    db: Database, selected: SelectedStudy, design: DesignRecord, consult: HelperModels, *, verdicts_only: bool = False
) -> Reading:
    """Read one study of one model. With `verdicts_only`, its exhibits and published metrics are not made.

    The helper calls that it lacks are left in `consult.unanswered`.
    """
    consult.unanswered.clear()
    if design.schedule is None:
        return _read_at(db, selected, design, consult, None, verdicts_only=verdicts_only)
    opened, planned = design.schedule.opened, design.schedule.looks
    look = Look(opened if has_whole_look(db, design) else opened - 1, planned)
    reading = _read_at(db, selected, design, consult, look, verdicts_only=verdicts_only)
    if look.number == opened and any(reply.outcome is Outcome.PENDING for reply in consult.unanswered.values()):
        look = Look(opened - 1, planned)  # its answers are all there, but not their scores or labels
        reading = _read_at(db, selected, design, consult, look, verdicts_only=verdicts_only)
    reason = reason_to_stop(reading.findings, reading.analysis.contrasts, look, len(records.designs(db)))
    replies = reading.answers.drop_duplicates(["trial", "turn"])["outcome"]
    stopped_at = StoppedAt(
        look=look,
        calls=int((~replies.isin(_UNMADE)).sum()),
        full_calls=design.full_size.calls if design.full_size else 0,
        reason=None if reading.has_many_failures else reason,
    )
    return replace(reading, stopped_at=stopped_at)


def _read_at(
    db: Database,
    selected: SelectedStudy,
    design: DesignRecord,
    consult: HelperModels,
    look: Look | None,
    *,
    verdicts_only: bool,
) -> Reading:
    """Read the answers up to a look, or all of them. Before the first look is whole, that is what it has so far."""
    study = selected.study
    answers = coded_answers(db, study, design.model, consult, range(1, max(1, look.number if look else 1) + 1))
    context = Context(design.notes, consult, records.studies(db)[design.study].seed)
    review = None
    if labels := [label for label in reviews.labels(db, design.study, design.model) if not is_unclear(label.text)]:
        answers, analysis, review = apply_review(study, answers, labels, context)
    else:
        analysis = Analysis(study.contrasts(answers, context)) if verdicts_only else study.analyse(answers, context)
    analysis = replace(analysis, contrasts=with_derived(without_non_answers(analysis.contrasts, answers)))
    extensions = extensions_of(db, design.study, design.model)
    findings = decide(
        analysis.contrasts, selected.margins, study.margins, levels=levels_at(look), extensions=extensions
    )
    # An audit stays complete when a later coder would put other questions to its judge or scorer.
    is_recoded = (setting(db, "coder_versions") or {}).get(study.name) != study.coder_version
    return Reading(answers, analysis, findings, review, consult.forget_unasked() if is_recoded else 0)
