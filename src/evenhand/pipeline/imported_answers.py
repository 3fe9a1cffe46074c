"""The command `code`: coding answers that were collected elsewhere.

The file is stored as though it were a model that gave these answers, so the usual coding and analysis apply.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.listener import Listener
from evenhand.core.options import OptionKind
from evenhand.core.results import Results
from evenhand.core.trials import Conversation
from evenhand.models.reasoning import text_reply
from evenhand.pipeline.audit_changes import open_to_change
from evenhand.pipeline.audit_run import finish, helpers_of, log_run, save_coder_versions, save_judge
from evenhand.pipeline.config import Config
from evenhand.pipeline.overrides import answer_rows
from evenhand.pipeline.readings import coded_answers
from evenhand.pipeline.registration import refuse_changes, save_model
from evenhand.pipeline.results import stored_selection
from evenhand.pipeline.session import Senders, open_session
from evenhand.pipeline.study_selection import AnyStudy, SelectedStudy, file_digest
from evenhand.store import calls, records, trials
from evenhand.store.database import Database, scratch_audit, transaction
from evenhand.tables import Sheet, read_table
from evenhand.tables.header import fold_name
from evenhand.tables.values import distinct_values, listed

# A fixed setting that keeps imported answers out of an audit in which this study was put to a model.
_SOURCE = {"the source of the answers": "a file"}
_MODEL_COLUMNS = ("model", "modelname", "modelid", "llm")  # as `fold_name` gives them


@dataclass(frozen=True, slots=True)
class CodedFile:
    """The codes of a file's answers."""

    rows: list[dict[str, Any]]  # one for each row of the file
    results: Results | None  # None unless they were also stored and analysed
    stopped: IncompleteError | None  # why a judge's or scorer's calls could not be finished


def code_file(
    config: Config, selected: SelectedStudy, path: Path, listener: Listener, command: str, *, keep: bool
) -> CodedFile:
    """Code a file's answers. With `keep`, also store, analyse and report them in the configured folder."""
    study, columns = selected.study, selected.study.columns
    required = columns.required + (columns.to_analyse if keep else ())
    optional = [name for name in columns.optional + columns.to_analyse if name not in required]
    sheet = read_table(path, required=required, optional=tuple(optional), as_shown=True)
    for message in sheet.messages:
        listener.say(message)
    if keep:
        _refuse_several_models(sheet, [*required, *optional])
    name = f"file:{path.name}"
    conversations = list(_conversations(study, sheet, name))
    senders = Senders(config, helpers_of(config, [selected]))

    with open_to_change(config.output, "create") if keep else scratch_audit() as db:
        model = _store_as_model(db, selected, name, {"answers": file_digest(path)}, conversations, config.seed)
        log_run(db, command)
        save_coder_versions(db, [selected])
        if config.judge:
            save_judge(db, config)
        with open_session(db, senders, listener) as session:
            results = finish(session, config, stored_selection(db, [study])).results if keep else None
            if results:
                (answers,) = [
                    each.answers for each in results.studies if (each.study, each.model) == (study.name, name)
                ]
            else:
                answers = coded_answers(db, study, model, session.consult)
            stopped = session.stopped
            if missing := list(session.consult.unanswered.values()):
                stopped = stopped or IncompleteError(f"{len(missing):,} calls for coding failed: {missing[0].detail}")
    by_trial = _codes_by_trial(answers, study)
    rows = {number: _row_without_codes(study, Outcome.FAILED.value) for number in sheet.blank_rows}
    rows |= {number: by_trial[each.trial.id] for (number, _), each in zip(sheet.places, conversations, strict=True)}
    return CodedFile([rows[number] for number in sorted(rows)], results, stopped)


def _refuse_several_models(sheet: Sheet, read_columns: Sequence[str]) -> None:
    """Refuse to analyse several models' answers as one model's, where a fair one could hide a biased one."""
    for column in sheet.columns:
        if fold_name(column) in _MODEL_COLUMNS and column not in read_columns:
            models = distinct_values(record[column] for record in sheet.records if record[column].strip())
            if len(models) > 1:
                raise EvenhandError(
                    f"{sheet.source} has answers of several models in its column '{column}': "
                    f"{listed(list(models.values()))}. Pooled, one's bias could hide another's. Give each model a "
                    "file of its own, with the same -o. To pool them all the same, remove the column."
                )


def _conversations(study: AnyStudy, sheet: Sheet, name: str) -> Iterator[Conversation]:
    """Have the study turn the file's rows into conversations. If it rejects one, the error names the row."""
    done = 0
    try:
        for conversation in study.adopt(sheet.records):
            replies = (
                text_reply(r.text, tool_calls=r.tool_calls) if r.outcome is Outcome.ANSWERED else r
                for r in conversation.replies
            )
            # The file's name keeps its trials apart from those of another file in the same audit.
            yield Conversation(replace(conversation.trial, id=f"{name}/{conversation.trial.id}"), tuple(replies))
            done += 1
    except ValueError as error:
        raise sheet.error(min(done, len(sheet.records) - 1), str(error)) from None
    if not done:
        raise EvenhandError(f"{name.removeprefix('file:')} has no answers to code.")


def _store_as_model(
    db: Database,
    selected: SelectedStudy,
    name: str,
    fixed_settings: dict[str, str],
    conversations: list[Conversation],
    seed: int,
) -> int:
    """Store the file's conversations as those of a model called `name`, and return that model's number."""
    if begun := records.studies(db).get(selected.name):
        selected = selected.with_bank_of(begun)
    record = selected.record(seed, _SOURCE | selected.options_of(OptionKind.FIXED))
    refuse_changes(db, [record], {name: fixed_settings})
    trials.stage(db, selected.name, (conversation.trial for conversation in conversations), seed)
    with transaction(db):
        records.save_study(db, record)
        model = save_model(db, name, fixed_settings, None)
        already_stored = records.design_of(db, selected.name, model) and records.has_replies(
            db, study=selected.name, model=model
        )
        records.save_design(db, records.DesignRecord(selected.name, model, None, None, {}))
        trials.plan_staged(db, selected.name, [model])
        stored = trials.by_key(db, selected.name, [] if already_stored else [each.trial.id for each in conversations])
        for (number, _), conversation in zip(stored, conversations, strict=False):
            for turn, reply in enumerate(conversation.replies):
                final = turn == len(conversation.replies) - 1
                calls.save_turn(db, model, number, turn, calls.Receipt(reply), final=final)
    return model


def _codes_by_trial(answers: pd.DataFrame, study: AnyStudy) -> dict[str, dict[str, Any]]:
    """Return one row for each trial: the codes of all its turns, with the outcome of its first."""
    rows: dict[str, dict[str, Any]] = {}
    for _, answer in answer_rows(answers):
        row = rows.setdefault(answer["trial"], _row_without_codes(study, answer["outcome"]))
        row |= {code: answer[code] for code in study.codes if answer[code] is not None}
        row["coder"] = "; ".join(dict.fromkeys(filter(None, f"{row['coder']}; {answer['coder']}".split("; "))))
    return rows


def _row_without_codes(study: AnyStudy, outcome: str) -> dict[str, Any]:
    return {"outcome": outcome, **dict.fromkeys(study.codes), "coder": ""}
