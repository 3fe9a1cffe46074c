"""Working out what a protocol fixes, in the same way for a plan and for a stored audit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import yaml

from evenhand.core.json_values import json_safe
from evenhand.core.options import OptionKind
from evenhand.core.plans import StudyPlan
from evenhand.core.protocols import AuditProtocol, PlannedStudy, StudyTerms
from evenhand.core.routes import SLOTS_OPTION
from evenhand.core.secrets import quotable, scrub
from evenhand.core.trials import Trial
from evenhand.pipeline.config import Config
from evenhand.pipeline.judge import NO_JUDGE
from evenhand.pipeline.study_selection import SelectedStudy
from evenhand.report.paper.analysis import analysis_paragraph
from evenhand.report.paper.citations import plain_paragraph
from evenhand.store import trials as stored_trials

# Keys of a study file that only describe it, or whose effect the other terms hold, as they do an items file's content.
_KEYS_LEFT_OUT = {"name", "title", "question", "source", "limits", "margin", "system", "items", "logs", "tools"}


@dataclass(frozen=True, slots=True)
class StudyDraft:
    """One study as `plan` has worked it out."""

    selected: SelectedStudy
    plan: StudyPlan
    trials: Sequence[Trial]
    is_worded: bool  # False where a helper model has yet to word the trials


def draft_protocol(
    config: Config, models: Mapping[str, Mapping[str, Any]], drafts: Sequence[StudyDraft], power: float
) -> AuditProtocol:
    """Return the protocol of a planned audit, dated now and without its digest. `models` holds fixed settings."""
    sizings = [sizing for draft in drafts for sizing in draft.selected.study.sizing(draft.trials)]
    analysis = analysis_paragraph(
        {sizing.layout for sizing in sizings},
        ratios=any(sizing.decision for sizing in sizings),
        looks=any(len(draft.plan.looks) > 1 for draft in drafts),
    )
    judge = scrub(config.judge) if config.judge and config.judge != NO_JUDGE else None
    return AuditProtocol(
        version=version("evenhand"),
        models=publishable(models),
        judge=judge,
        judge_all=bool(judge and config.judge_all),
        studies={draft.plan.study: _planned_study(draft, config) for draft in drafts},
        power=power,
        analysis=plain_paragraph(analysis),
        written=datetime.now(UTC).isoformat(timespec="seconds"),
        digest="",
    )


def study_terms(
    selected: SelectedStudy,
    fixed_settings: Mapping[str, Any],
    size: str | None,
    repeats: int | None,
    trials: Iterable[Trial] | None,
) -> StudyTerms:
    """Return the terms of one study. It opens none of the user's files, which a stored audit may have outlived."""
    study = selected.study
    others = {name: value for name, value in selected.options.items() if study.options.kind(name) != OptionKind.FIXED}
    others.pop(SLOTS_OPTION, None)  # it follows from the models
    keys = yaml.load(study.definition, yaml.BaseLoader) if study.definition else {}
    count, digest = (None, None) if trials is None else stored_trials.digest(trials)
    return StudyTerms(
        size=size,
        repeats=repeats,
        settings=publishable({**fixed_settings, **others}),
        margins={**study.margins, **selected.margins},
        coder=scrub(study.coder),
        study_file=publishable({k: v for k, v in keys.items() if k not in {*_KEYS_LEFT_OUT, *fixed_settings}}),
        trials=count,
        trials_digest=digest,
    )


def publishable(value: Any) -> Any:
    """Return a value as JSON would give it back, with every text in it scrubbed. A protocol is made to be published."""
    match value := json_safe(value):
        case dict():
            return {scrub(name): publishable(item) for name, item in value.items()}
        case list():
            return [publishable(item) for item in value]
    return quotable(value) if isinstance(value, str) else value


def _planned_study(draft: StudyDraft, config: Config) -> PlannedStudy:
    selected, about, plan = draft.selected, draft.selected.study.about, draft.plan
    fixed_settings, trials = selected.record(config.seed).fixed_settings, draft.trials if draft.is_worded else None
    return PlannedStudy(
        title=about.title,
        question=about.question,
        method=about.method,
        source=about.source,
        terms=study_terms(selected, fixed_settings, config.size, config.repeats, trials),
        calls=sum(len(trial.turns) for trial in draft.trials),
        looks=plan.looks,
        headlines=plan.findings,
        warnings=plan.warnings,
    )
