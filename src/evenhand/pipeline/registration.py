"""Recording studies, models and trials in an audit before any call.

Changes that would mix answers to different prompts in one audit are refused here.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from typing import Any, NamedTuple, Protocol, get_args, runtime_checkable

from evenhand.core.errors import EvenhandError
from evenhand.core.extra_fields import without_secrets
from evenhand.core.looks import AUTO
from evenhand.core.options import OptionKind
from evenhand.core.target import Target
from evenhand.core.trials import Consult, Design, Scale, Size, Trial
from evenhand.pipeline.config import Config
from evenhand.pipeline.earlier_readings import can_keep_stored_trials, kept_trials_notice
from evenhand.pipeline.extensions import count_extension
from evenhand.pipeline.inferred_places import placed_trials
from evenhand.pipeline.schedule import Demand, assign_looks
from evenhand.pipeline.session import Session
from evenhand.pipeline.setting_changes import changed_settings
from evenhand.pipeline.study_selection import SelectedStudy
from evenhand.store import calls, records, trials
from evenhand.store.database import Database, encode, transaction
from evenhand.store.records import DesignRecord, FullSize, Schedule, StudyRecord


class ModelSetup(NamedTuple):
    """What an audit records of a model."""

    fixed_settings: Mapping[str, Any]
    address: str | None  # may change between runs


@runtime_checkable
class KeepsWording(Protocol):
    """A study that words its trials by rules which improve between releases, so that it must see what was stored."""

    def design_with_stored(self, scale: Scale, consult: Consult, stored: Iterable[Trial]) -> Design:
        """Plan the trials as `Study.design` does, but keep the wording of the stored ones."""


def fixed_settings_of(target: Target, asked: Mapping[str, Any]) -> dict[str, Any]:
    """Return a model's fixed settings: those that the user gave, and `asked`, the model's own."""
    if callable(asked):
        raise EvenhandError(f"`asked` of the model {target.label} is a method. Make it a property, with @property.")
    settings = target.model_dump(include={"model", "system", "temperature", "max_tokens"}, exclude_none=True)
    settings |= {"extra": without_secrets(target.extra)} if target.extra else {}
    return {**settings, **asked}


def register(
    session: Session, selection: Sequence[SelectedStudy], models: Mapping[str, ModelSetup], config: Config
) -> None:
    """Design these studies, and store their trials for these models.

    The trials are first staged in a temporary table. The audit is changed only once all are known to agree with what it
    already holds.
    """
    db = session.db
    studies = {selected.name: selected.record(config.seed) for selected in selection}
    may_keep = [each.name for each in selection if can_keep_stored_trials(db, each, studies[each.name], models, config)]
    must_agree = [study for name, study in studies.items() if name not in may_keep]
    refuse_changes(db, must_agree, {name: setup.fixed_settings for name, setup in models.items()})

    designs: dict[str, DesignRecord] = {}
    # Studies that may pay a helper go last, so that a mistake in another's input is found before that.
    for selected in sorted(selection, key=lambda selected: bool(selected.study.helpers())):
        fingerprint = _fingerprint(selected, studies[selected.name], config)
        if fingerprint and all(_stored_fingerprint(db, selected.name, name) == fingerprint for name in models):
            continue
        try:
            if selected.name in may_keep:  # the others were checked above
                refuse_changes(db, [studies[selected.name]], {})
            designs[selected.name] = _staged_design(session, selected, config, fingerprint)
        except _ChangedAuditError:
            if selected.name not in may_keep:
                raise
            session.listener.say(kept_trials_notice(selected.name))
            studies[selected.name] = replace(records.studies(db)[selected.name], margins=selected.margins)

    with transaction(db):
        for study in studies.values():
            records.save_study(db, study)
        model_numbers = [save_model(db, name, *setup) for name, setup in models.items()]
        drop_unstarted_designs(db, keep=lambda design: design.study in studies and design.model in model_numbers)
        for design in designs.values():
            _plan_design(db, design, model_numbers)


def refuse_changes(db: Database, studies: Sequence[StudyRecord], models: Mapping[str, Mapping[str, Any]]) -> None:
    """Raise if the fixed settings of a study or a model that already has answers would change."""
    stored_studies, stored_models = records.studies(db), records.models(db)
    changes = []
    for study in studies:
        if study.name in stored_studies and records.has_replies(db, study=study.name):
            changes += _differences(study.name, stored_studies[study.name].fixed_settings, study.fixed_settings)
    for name, fixed_settings in models.items():
        if name in stored_models and records.has_replies(db, model=stored_models[name].id, with_text=True):
            changes += _differences(name, stored_models[name].fixed_settings, fixed_settings)
    if changes:
        raise _ChangedAuditError("; ".join(changes))


def drop_unstarted_designs(db: Database, keep: Callable[[DesignRecord], bool]) -> None:
    """Drop the designs with no answers, such as a mistyped model's, except those to `keep`. Needs a transaction."""
    for design in records.designs(db):
        if not keep(design) and not records.has_replies(db, study=design.study, model=design.model):
            records.drop_design(db, design)


def save_model(db: Database, name: str, fixed_settings: Mapping[str, Any], address: str | None) -> int:
    """Store a model and return its number.

    If its token limit or its extra fields have changed, the calls that were cut off before any text will be made again.
    """
    stored = records.models(db).get(name)
    if stored and any(stored.fixed_settings.get(name) != fixed_settings.get(name) for name in ("max_tokens", "extra")):
        calls.retry_reasoning_only_replies(db, stored.id)
    return records.save_model(db, name, fixed_settings, address)


def _plan_design(db: Database, design: DesignRecord, models: Sequence[int]) -> None:
    """Store a staged design for these models, and count it as an extension for those that it gives more to answer.

    A model that is to go on with the same design of size `auto` keeps the looks that it began with.
    """
    to_plan, calls_before = [], {}
    for model in models:
        old, new = records.design_of(db, design.study, model), replace(design, model=model)
        if old and old.schedule and new.schedule and old.schedule.digest == new.schedule.digest:
            records.save_design(db, replace(new, schedule=old.schedule))
            continue
        if old and _has_shown_results(db, design.study, model):
            opened = old.schedule.opened if old.schedule else 1
            by_look = trials.planned_calls(db, design.study, model)
            calls_before[model] = sum(count for look, count in by_look.items() if look <= opened)
        records.save_design(db, _larger_design(db, new))
        to_plan.append(model)
    trials.plan_staged(db, design.study, to_plan)
    for model in to_plan:
        if (stored := records.design_of(db, design.study, model)) and not stored.schedule:
            trials.merge_looks(db, design.study, model)
    for model, before in calls_before.items():
        if sum(trials.planned_calls(db, design.study, model).values()) > before:
            count_extension(db, design.study, model)


def _has_shown_results(db: Database, study: str, model: int) -> bool:
    """Return whether the user could have seen results. A design that still awaited a helper model was not whole yet."""
    design = records.design_of(db, study, model)
    return bool(design and not design.missing_helper_replies and records.has_replies(db, study=study, model=model))


def _staged_design(session: Session, selected: SelectedStudy, config: Config, fingerprint: str | None) -> DesignRecord:
    """Have a study design its trials, stage them, and check them against the stored ones."""
    scale = config.scale
    session.consult.unanswered.clear()
    if isinstance(selected.study, KeepsWording):
        design = selected.study.design_with_stored(scale, session.consult, _begun_trials(session.db, selected.name))
    else:
        design = selected.study.design(scale, session.consult)
    if session.stopped and session.consult.unanswered:
        # The budget ran out before a helper model answered. The study cannot tell that from being planned, where
        # helpers never answer, so it has made a design without those replies. That design must not be stored.
        raise session.stopped
    for message in design.messages:
        session.listener.say(message)
    demands: list[Demand] = []
    digest = hashlib.sha256(str(scale.seed).encode())

    def noted(trial: Trial) -> Trial:
        demands.append(Demand.of(trial))
        digest.update(repr((trial.id, len(trial.turns))).encode())
        return trial

    planned = placed_trials(selected.study, design, scale.seed) if config.size == AUTO else design.trials
    if not trials.stage(session.db, selected.name, map(noted, planned), scale.seed) and not session.consult.unanswered:
        raise EvenhandError(f"The study '{selected.name}' has nothing to ask with these options. Check its input.")
    if conflict := trials.first_conflict(session.db, selected.name):
        raise _ChangedAuditError(_trial_difference(selected.name, *conflict))
    schedule = None
    if config.size == AUTO:
        looks = assign_looks(demands, scale.seed)
        with transaction(session.db):
            trials.set_looks(session.db, selected.name, looks)
        schedule = Schedule(digest.hexdigest(), max([1, *(each.look for each in looks)]))
    full_size = FullSize(sum(each.turns for each in demands), design.repeats) if scale.size == "full" else None
    missing_helper_replies = len(session.consult.unanswered)
    return DesignRecord(
        study=selected.name,
        model=0,  # a placeholder: `register` stores a copy for each model
        size=config.size,
        repeats=scale.repeats,
        notes=design.notes,
        fingerprint=None if missing_helper_replies else fingerprint,
        missing_helper_replies=missing_helper_replies,
        schedule=schedule,
        full_size=full_size,
    )


def _begun_trials(db: Database, study: str) -> Iterator[Trial]:
    """Yield the trials that are planned for each model that has begun to answer a study."""
    for design in records.designs(db):
        if design.study == study and records.has_replies(db, study=study, model=design.model):
            yield from (conversation.trial for conversation in calls.conversations(db, study, design.model))


def _fingerprint(selected: SelectedStudy, study: StudyRecord, config: Config) -> str | None:
    """Return a hash of all that decides the trials, so that an unchanged design need not be made again.

    It is None for a study from another package, whose code may change without our knowing.
    """
    if not type(selected.study).__module__.startswith("evenhand."):
        return None
    parts = [
        version("evenhand"),
        study.fixed_settings,
        study.bank,
        study.definition,
        selected.options_of(OptionKind.AMOUNT),
        asdict(config.scale) | {"size": config.size},
    ]
    return hashlib.sha256(encode(parts).encode()).hexdigest()


def _stored_fingerprint(db: Database, study: str, model: str) -> str | None:
    stored = records.models(db).get(model)
    design = stored and records.design_of(db, study, stored.id)
    return design.fingerprint if design else None


def _larger_design(db: Database, new: DesignRecord) -> DesignRecord:
    """Return the design record to store: the new one, unless the audit has already finished a larger one.

    An audit keeps all its answers, so the larger design still describes it. One of size `auto` may have stopped with
    few of its answers, so it gives way to any size.
    """
    old = records.design_of(db, new.study, new.model)
    if old is None or old.size in (None, AUTO) or trials.unfinished(db, old.model, [old.study])[0]:
        return new
    old_rank, new_rank = get_args(Size).index(old.size), get_args(Size).index(new.size)
    has_fewer_repeats = new.repeats is not None and new.repeats < (old.repeats or 0)
    shrinks = new_rank < old_rank or (new_rank == old_rank and has_fewer_repeats)
    return replace(old, fingerprint=new.fingerprint) if shrinks else new


def _differences(subject: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """Return a phrase for each setting that differs, such as "for gpt-6-luna, temperature was 0 and would be 1"."""
    changes = changed_settings(old, json.loads(encode(new)), unset="the default", longest=300)
    return [f"for {subject}, {name} was {before} and would be {after}" for name, before, after in changes]


def _trial_difference(study: str, old: Trial, new: Trial) -> str:
    """Describe the first difference between a stored trial and a new one with the same id."""
    (change, *_) = _differences(f"{study} trial '{old.id}'", json.loads(encode(asdict(old))), asdict(new))
    return f"the wording or the items differ ({change})"


class _ChangedAuditError(EvenhandError):
    def __init__(self, changes: str) -> None:
        super().__init__(
            f"This folder holds an audit that asked something different: {changes}. Nothing was changed. Use the same "
            "settings to go on with it, or another folder with -o."
        )
