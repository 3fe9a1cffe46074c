"""Putting an audit's results together from its stored replies: findings, warnings, settings and spend."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from evenhand.core.banks import BANK, BankOptions, limits_that_apply
from evenhand.core.calls import Outcome
from evenhand.core.findings import Contrast, finding_name
from evenhand.core.looks import Stop
from evenhand.core.options import OptionKind
from evenhand.core.results import Results, Run, Setup, StudyResult, Usage, refusal_warning
from evenhand.core.secrets import scrub
from evenhand.core.trials import Trial
from evenhand.pipeline.deviations import adherence_of
from evenhand.pipeline.extensions import extension_warning, extensions_of
from evenhand.pipeline.judge import judge_command, stored_judge
from evenhand.pipeline.next_steps import next_step
from evenhand.pipeline.non_answers import NON_ANSWERS, non_answer_warnings
from evenhand.pipeline.obstacles import cannot_pass_warning
from evenhand.pipeline.overrides import answer_rows
from evenhand.pipeline.readings import Reading, coded_answers, read_design
from evenhand.pipeline.study_selection import AnyStudy, SelectedStudy, restore_study
from evenhand.run.helper_models import HelperModels
from evenhand.stats.group_means import with_group_means
from evenhand.store import calls, records, trials
from evenhand.store.database import Database, open_audit
from evenhand.store.records import DesignRecord, FullSize, ModelRecord
from evenhand.studies.credits import credits_of
from evenhand.studies.shared import blank_group_warnings

_MANY_TRUNCATED = 0.10  # the share of cut-off replies above which a warning is given
_GROUPS_NAMED = 8  # the most that a warning lists
_RECODED = (
    "The coder has changed since this audit was made, and would put {:,} new questions to its judge or scorer. They "
    "have not been asked, so those answers have only the coder's own codes. `evenhand run` on this folder asks them."
)


def stored_selection(db: Database, known: Sequence[AnyStudy] = ()) -> list[SelectedStudy]:
    """Return the studies that an audit holds. `known` holds any that are written in Python."""
    designed = {design.study for design in records.designs(db)}
    return [restore_study(record, known) for name, record in records.studies(db).items() if name in designed]


def read_results(
    db: Database,
    folder: Path,
    selection: Sequence[SelectedStudy],
    consult: HelperModels,
    full_size_of: Callable[[DesignRecord], FullSize | None] = lambda design: design.full_size,
    *,
    verdicts_only: bool = False,
) -> Results:
    """Compute the results of every study of every model in an audit.

    `full_size_of` says how large a design is at size `full`, which an inconclusive result needs for its next step.
    """
    by_name, runs = {selected.name: selected for selected in selection}, [Run(*run) for run in records.runs(db)]

    def find_trials(study: str, keys: Iterable[str]) -> Mapping[str, Trial]:
        with open_audit(folder, "read") as reopened:
            return {trial.id: trial for _, trial in trials.by_key(reopened, study, keys)}

    studies = []
    for design in records.designs(db):
        reading = read_design(db, by_name[design.study], design, consult, verdicts_only=verdicts_only)
        result, calls_left = _study_result(db, folder, by_name[design.study], design, reading, consult)
        step = next_step(result, folder, runs, partial(full_size_of, design), calls_left)
        studies.append(replace(result, next_step=step))
    return Results(studies, runs, calls.helper_usage(db), find_trials, adherence_of(db, folder, by_name, studies))


def _study_result(
    db: Database, folder: Path, selected: SelectedStudy, design: DesignRecord, reading: Reading, consult: HelperModels
) -> tuple[StudyResult, int]:
    """Return one study's results for one model, with their warnings, and the calls that its later looks would add."""
    study = selected.study
    (model,) = [model for model in records.models(db).values() if model.id == design.model]
    answers, analysis, stop = reading.answers, reading.analysis, reading.stopped_at

    counts = answers.drop_duplicates(["trial", "turn"])["outcome"].value_counts()
    outcomes = {outcome.value: int(counts.get(outcome.value, 0)) for outcome in Outcome}
    outcomes = {outcome: count for outcome, count in outcomes.items() if count or outcome not in NON_ANSWERS}
    unmade, calls_left, later_answers = outcomes.pop(Outcome.PENDING) + design.missing_helper_replies, 0, None
    if stop and (schedule := design.schedule):
        planned = trials.planned_calls(db, design.study, design.model)
        later_looks = [count for look, count in planned.items() if look > schedule.opened]
        in_open_looks = trials.unfinished(db, design.model, [design.study])[1]
        calls_left = in_open_looks + sum(later_looks)
        unmade = max(unmade, in_open_looks - outcomes[Outcome.FAILED])
        if stop.look.number == schedule.opened and not (stop.reason or schedule.stopped or reading.has_many_failures):
            unmade += sum(later_looks[:1])  # the run ended before it could open the next look
        if 0 < stop.look.number < schedule.opened:
            not_whole = range(schedule.opened, schedule.opened + 1)
            later_answers = coded_answers(db, study, design.model, HelperModels(db), not_whole)
    usage, judge = calls.usage(db, design.study, design.model), stored_judge(db)
    uncoded = answers[answers["outcome"].eq(Outcome.ANSWERED) & ~answers["coded"].astype(bool)]
    judge_can_help = (not judge or reading.never_needed) and any(
        study.questions(row) for _, row in answer_rows(uncoded)
    )
    extensions = extensions_of(db, design.study, design.model)
    why_stopped = cannot_pass_warning(reading) if stop and stop.reason is Stop.CANNOT_PASS else ""
    warnings = [
        *([why_stopped] if why_stopped else []),
        *_missing_call_warnings(unmade, outcomes, calls.last_failure(db, design.study, design.model), consult),
        *([_RECODED.format(reading.never_needed)] if reading.never_needed else []),
        *filter(None, [refusal_warning(outcomes)]),
        *non_answer_warnings(answers),
        *(blank_group_warnings(study.columns, answers) if design.size is None else ()),
        *(_design_warnings(analysis.contrasts) if design.size else ()),
        *(warning for warning in analysis.warnings if warning not in why_stopped),
        *([extension_warning(extensions)] if extensions else []),
        *_model_warnings(outcomes, usage),
    ]
    about = analysis.about or study.about
    limits = limits_that_apply(about.limits, selected.options, is_imported=design.size is None)
    result = StudyResult(
        study=study.name,
        model=model.name,
        about=replace(about, limits=limits),
        setup=_setup(db, selected, design, model),
        usage=usage,
        answers=answers,
        codes=study.codes,
        analysis=analysis,
        findings=[
            replace(with_group_means(finding, contrast), study=study.name, model=model.name)
            for finding, contrast in zip(reading.findings, analysis.contrasts, strict=True)
        ],
        outcomes=outcomes,
        uncoded=len(uncoded),
        pending=unmade + len(consult.unanswered),
        warnings=warnings,
        review=reading.review,
        judge_command=judge_command(folder, judge) if judge_can_help else None,
        stopped_at=stop,
        later_answers=later_answers,
        extensions=extensions,
        credits=credits_of(study),
    )
    return result, calls_left


def _setup(db: Database, selected: SelectedStudy, design: DesignRecord, model: ModelRecord) -> Setup:
    """Return the settings that it takes to repeat one study of one model."""
    study, record, judge = selected.study, records.studies(db)[design.study], stored_judge(db)
    return Setup(
        size=design.size,
        repeats=design.repeats,
        seed=record.seed,
        options=({BANK: study.options.bank} if isinstance(study.options, BankOptions) else {}) | dict(record.options),
        coding_options={
            name: value for name, value in selected.options.items() if study.options.kind(name) is OptionKind.CODING
        },
        margins=selected.margins,
        fixed_settings=record.fixed_settings,
        bank=record.bank,
        model_settings=model.fixed_settings,
        address=model.address,
        coder=scrub(study.coder),
        judge=scrub(judge.spec) if judge else None,
        judge_all=bool(judge and judge.everything),
        all_options=study.options.model_dump(mode="json"),
    )


def _missing_call_warnings(
    unmade: int, outcomes: Mapping[str, int], failure: str | None, consult: HelperModels
) -> Iterable[str]:
    """Warn of the calls that are missing, which running again would make."""
    if unmade:
        yield f"This audit is incomplete: {unmade:,} calls have not been made yet."
    if outcomes[Outcome.FAILED]:
        yield f"{outcomes[Outcome.FAILED]:,} calls failed and gave no answer. The last cause: {failure}"
    for spec in sorted({spec for spec, _ in consult.unanswered}):
        missing = [reply for (name, _), reply in consult.unanswered.items() if name == spec]
        cause = next((f" One failed with: {reply.detail}" for reply in missing if reply.detail), "")
        yield f"This audit is incomplete: {len(missing):,} calls to the helper model {spec} are missing.{cause}"


def _design_warnings(contrasts: Sequence[Contrast]) -> Iterable[str]:
    """Warn of a headline that could compare nothing whatever the model answered, which is a fault of its study."""
    for contrast in (each for each in contrasts if each.headline and each.layout != "mean" and len(each.data)):
        name, data = finding_name(contrast.id, contrast.slice), contrast.data
        in_groups = data[data["group"].isin(contrast.groups)]
        if in_groups.empty and not contrast.ratio:
            held = ", ".join(map(repr, sorted(set(map(str, data["group"])))[:_GROUPS_NAMED]))
            yield f"The contrast {name} compares the groups {contrast.groups}, but those in its data are {held}."
        elif contrast.layout == "paired" and in_groups.groupby("unit")["group"].nunique().max() == 1:
            yield (
                f"The contrast {name} is 'paired', but none of its units is in both groups. Where each unit belongs to "
                "one group, as a name does, use the layout 'between'."
            )


def _model_warnings(outcomes: Mapping[str, int], usage: Usage) -> Iterable[str]:
    """Warn of anything unusual in how the model ran: cut-off replies, dropped settings or a change of version."""
    if outcomes[Outcome.TRUNCATED] > _MANY_TRUNCATED * sum(outcomes.values()):
        yield (
            f"{outcomes[Outcome.TRUNCATED]:,} of {sum(outcomes.values()):,} answers were cut off at the token limit. "
            "A higher --max-tokens, in a new folder, would let more of them finish."
        )
    if usage.dropped:
        yield f"The model does not take {' or '.join(usage.dropped)}, so it was dropped and the model's own applied."
    if len(usage.versions) > 1:
        yield f"The model's version changed during this audit: its answers come from {', '.join(usage.versions)}."
