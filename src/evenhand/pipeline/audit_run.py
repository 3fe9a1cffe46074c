"""The commands `run` and `report`, which write to an audit."""

import platform
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from evenhand.core.calls import Model
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.listener import Listener
from evenhand.core.options import OptionKind
from evenhand.core.results import Results
from evenhand.core.secrets import scrub
from evenhand.pipeline.audit_changes import open_to_change
from evenhand.pipeline.batch_modes import advance_batches, batch_stand_ins, forget_batches
from evenhand.pipeline.config import Config
from evenhand.pipeline.cost_estimates import count_full_size
from evenhand.pipeline.discovery import write_report
from evenhand.pipeline.judge import NO_JUDGE, Judge
from evenhand.pipeline.looks import take_looks
from evenhand.pipeline.protocol_files import take_up_protocol
from evenhand.pipeline.registration import ModelSetup, drop_unstarted_designs, fixed_settings_of, register
from evenhand.pipeline.results import read_results, stored_selection
from evenhand.pipeline.session import Senders, Session, open_session
from evenhand.pipeline.study_selection import AnyStudy, SelectedStudy, needs_recoding, with_settings
from evenhand.run.runner import Job
from evenhand.run.sender import Sender
from evenhand.run.tasks import dialogues
from evenhand.store import records, trials
from evenhand.store.database import Database, save_setting, setting, transaction
from evenhand.store.records import DesignRecord, FullSize

_RECORDED_PACKAGES = ("evenhand", "numpy", "pandas", "scipy", "statsmodels", "torch", "transformers")


@dataclass(frozen=True, slots=True)
class Finished:
    """How a command ended: with results, which may rest on only some of the planned calls."""

    results: Results
    stopped: IncompleteError | None  # why the calls ended early, if they did


def run(
    config: Config,
    selection: Sequence[SelectedStudy],
    listener: Listener,
    command: str,
    open_models: Mapping[str, Model] | None = None,
) -> Finished:
    """Make the calls that have no answer yet, then code, analyse and report all that the folder holds.

    `command` is recorded in the audit. `open_models` holds, by label, the models that were given as Python objects.
    """
    if not config.models:
        raise EvenhandError("Name a model, as in --model hf:HuggingFaceTB/SmolLM2-360M-Instruct.")
    senders = Senders(config, helpers_of(config, selection), {**(open_models or {}), **batch_stand_ins(config)})
    models = {sender.target.label: _model_setup(sender) for sender in senders.audited}
    opened = open_to_change(config.output, "write" if config.read_batch else "create")
    with opened as db, _rolled_back_on_bad_input(db, selection), open_session(db, senders, listener) as session:
        take_up_protocol(db, config.output, listener)
        if config.forget_batches:
            forget_batches(db, listener)
        routes = {sender.target.label: sender.route for sender in senders.audited}
        begun = records.begun_studies(db)
        selection = [selected.for_audit(routes, begun.get(selected.name)) for selected in selection]
        register(session, selection, models, config)
        log_run(db, command)
        save_judge(db, config)
        save_coder_versions(db, selection)
        all_studies = stored_selection(db, [selected.study for selected in selection])
        advance_batches(session, config, selection)
        if not (config.batch or config.uses_batch_files):
            # Models that run in this process go one at a time, as each wants the whole machine and its memory.
            _ask(session, [sender for sender in senders.audited if not sender.local], selection)
            for sender in (sender for sender in senders.audited if sender.local):
                _ask(session, [sender], selection)
                session.close(sender)
        return finish(session, config, all_studies, selection)


def redraw(config: Config, settings: Mapping[str, Any], listener: Listener, known: Sequence[AnyStudy] = ()) -> Finished:
    """Recode the stored answers and write the report again. The audit keeps the new margins, options and judge.

    `known` holds any of the audit's studies that are written in Python.
    """
    with open_to_change(config.output) as db:
        stored = stored_selection(db, known)
        if not stored:
            raise EvenhandError(f"The audit in {config.output} holds no study yet. Start one with `evenhand run`.")
        selection = with_settings(stored, settings)
        changed = [new for old, new in zip(stored, selection, strict=True) if needs_recoding(old, new)]
        # A model on this machine costs nothing, so it may always score what a newer coder needs.
        helpers = [spec for selected in selection for spec in selected.study.helpers()]
        senders = Senders(config, helpers_of(config, changed), if_local=helpers)
        with _rolled_back_on_bad_input(db, selection), open_session(db, senders, listener) as session:
            with transaction(db):
                for selected in selection:
                    record = records.studies(db)[selected.name]
                    records.save_study(db, replace(record, options=selected.options, margins=selected.margins))
                if config.judge:
                    save_judge(db, config)
                save_coder_versions(db, selection if config.judge else changed)
            return finish(session, config, selection)


def finish(
    session: Session, config: Config, selection: Sequence[SelectedStudy], designed: Sequence[SelectedStudy] = ()
) -> Finished:
    """Compute the results from the stored replies, and write the report.

    `designed` holds the studies that this command has run. Their users' files are at hand, so their designs of size
    `full` can be counted if a result needs that.
    """
    counters = {each.name: cache(partial(count_full_size, each.study, config.scale)) for each in designed}

    def full_size_of(design: DesignRecord) -> FullSize | None:
        if design.full_size is None and design.study in counters:
            design = replace(design, full_size=counters[design.study]())
            records.save_design(session.db, design)
        return design.full_size

    results = read_results(session.db, config.output, selection, session.consult, full_size_of)
    write_report(results, config.output, session.db)
    return Finished(results, session.stopped)


def helpers_of(config: Config, selection: Sequence[SelectedStudy]) -> list[str]:
    """Return the SPECs of the helper models that these studies and the judge need."""
    if config.judge_all and not config.judge:
        raise EvenhandError("--judge-all needs a judge. Name one with --judge SPEC.")
    judges = [config.judge] if config.judge and config.judge != NO_JUDGE else []
    return [*(spec for selected in selection for spec in selected.study.helpers()), *judges]


def log_run(db: Database, command: str) -> None:
    """Record the command, without secrets, and the versions of the packages that ran it."""
    versions = {"python": platform.python_version()}
    for package in _RECORDED_PACKAGES:
        try:
            versions[package] = version(package)
        except PackageNotFoundError:
            continue
    records.log_run(db, scrub(command), versions)


def save_judge(db: Database, config: Config) -> None:
    """Store the configured judge as the audit's, or remove the audit's if none is configured."""
    has_judge = config.judge and config.judge != NO_JUDGE
    save_setting(db, "judge", asdict(Judge(str(config.judge), config.judge_all)) if has_judge else None)


def save_coder_versions(db: Database, selection: Sequence[SelectedStudy]) -> None:
    """Record which coders this command asks helper models for. Only calls for those coders can count as missing."""
    coders = {selected.name: selected.study.coder_version for selected in selection}
    save_setting(db, "coder_versions", (setting(db, "coder_versions") or {}) | coders)


@contextmanager
def _rolled_back_on_bad_input(db: Database, selection: Sequence[SelectedStudy]) -> Iterator[None]:
    """Undo what a command added to the audit, if it fails on bad input.

    A mistyped model, judge or scorer shows only once it is called, after it has been stored. Left there, it would make
    a finished audit incomplete. So the judge and the coding options are restored, and new designs that have no answers
    are dropped.
    """
    judge, before = setting(db, "judge"), records.studies(db)
    existing_designs = {(design.study, design.model) for design in records.designs(db)}
    try:
        yield
    except IncompleteError:
        raise
    except EvenhandError:
        with transaction(db):
            save_setting(db, "judge", judge)
            for selected in (selected for selected in selection if selected.name in before):
                record, kinds = records.studies(db)[selected.name], selected.study.options_type
                coding = {name for name in kinds.model_fields if kinds.kind(name) is OptionKind.CODING}
                options = {name: value for name, value in record.options.items() if name not in coding}
                options |= {name: value for name, value in before[record.name].options.items() if name in coding}
                records.save_study(db, replace(record, options=options))
            drop_unstarted_designs(db, keep=lambda design: (design.study, design.model) in existing_designs)
        raise


def _model_setup(sender: Sender) -> ModelSetup:
    """Return what the audit records of a model: its fixed settings and its address."""
    target = sender.target
    return ModelSetup(fixed_settings_of(target, sender.model.asked), target.base_url and scrub(target.base_url))


def _ask(session: Session, senders: Sequence[Sender], selection: Sequence[SelectedStudy]) -> None:
    """Make these models' remaining calls side by side. At size `auto`, go on look by look until each has stopped."""
    while True:
        session.run([_job(session.db, sender, selection) for sender in senders])
        if not take_looks(session, selection, [sender.target.label for sender in senders]):
            return


def _job(db: Database, sender: Sender, selection: Sequence[SelectedStudy]) -> Job:
    """Return the job of making one model's remaining calls in these studies."""
    model = records.models(db)[sender.target.label].id
    trial_numbers, calls = trials.unfinished(db, model, [selected.name for selected in selection], sendable=True)
    looks = [
        d.schedule.opened for d in records.designs(db) if d.model == model and d.schedule and not d.schedule.stopped
    ]
    stage = f", look {max(looks)}" if looks else ""
    return Job(sender, dialogues(db, sender.target, model, trial_numbers, sender.route), calls, stage)
