"""Computing an audit's results from its stored replies: coding, analysis and verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome
from evenhand.core.findings import Contrast, finding_name
from evenhand.core.options import OptionKind
from evenhand.core.results import Results, Run, Setup, StudyResult, Usage
from evenhand.core.secrets import scrub
from evenhand.core.study import Context
from evenhand.core.trials import Trial
from evenhand.language.judge_labels import is_unclear
from evenhand.pipeline.human_labels import apply_review
from evenhand.pipeline.judge import Judge, judge_command, with_judge_labels
from evenhand.pipeline.looks import extension_warning, looks_at
from evenhand.pipeline.non_answers import NON_ANSWERS, non_answer_warnings, with_non_answers_marked, without_non_answers
from evenhand.pipeline.overrides import answer_rows
from evenhand.pipeline.study_selection import AnyStudy, SelectedStudy, restore_study
from evenhand.run.helper_models import HelperModels
from evenhand.stats.derived import with_derived
from evenhand.stats.verdicts import decide
from evenhand.store import calls, records, reviews, trials
from evenhand.store.database import Database, open_audit, setting
from evenhand.store.records import DesignRecord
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


def stored_judge(db: Database) -> Judge | None:
    """Return the audit's judge, if it has one."""
    stored = setting(db, "judge")
    return Judge(**stored) if stored else None


def read_results(db: Database, folder: Path, selection: Sequence[SelectedStudy], consult: HelperModels) -> Results:
    """Compute the results of every study of every model in an audit."""
    by_name = {selected.name: selected for selected in selection}

    def find_trials(study: str, keys: Iterable[str]) -> Mapping[str, Trial]:
        with open_audit(folder, "read") as reopened:
            return {trial.id: trial for _, trial in trials.by_key(reopened, study, keys)}

    studies = [_read_study(db, folder, by_name[design.study], design, consult) for design in records.designs(db)]
    return Results(studies, [Run(*run) for run in records.runs(db)], calls.helper_usage(db), find_trials)


def coded_answers(db: Database, study: AnyStudy, model: int, consult: HelperModels) -> pd.DataFrame:
    """Return the table of answers for one study of one model, as the coder and then the judge code them."""
    conversations = with_non_answers_marked(calls.conversations(db, study.name, model))
    answers = tabulate(study.code(conversations, consult), study.codes)
    answers["coder"] = scrub(study.coder)
    judge = stored_judge(db)
    return with_judge_labels(study, answers, judge, consult) if judge else answers


def _read_study(
    db: Database, folder: Path, selected: SelectedStudy, design: DesignRecord, consult: HelperModels
) -> StudyResult:
    """Compute one study's results for one model: code, analyse, decide the verdicts, and gather the warnings."""
    study, record = selected.study, records.studies(db)[design.study]
    (model,) = [model for model in records.models(db).values() if model.id == design.model]
    consult.unanswered.clear()
    answers = coded_answers(db, study, design.model, consult)
    context, labels = Context(design.notes, consult, record.seed), reviews.labels(db, design.study, design.model)
    if labels := [label for label in labels if not is_unclear(label.text)]:
        answers, analysis, review = apply_review(study, answers, labels, context)
    else:
        analysis, review = study.analyse(answers, context), None
    analysis = replace(analysis, contrasts=with_derived(without_non_answers(analysis.contrasts, answers)))
    looks = looks_at(db, design.study, design.model)
    findings = decide(analysis.contrasts, selected.margins, study.margins, looks=looks)

    counts = answers.drop_duplicates(["trial", "turn"])["outcome"].value_counts()
    outcomes = {outcome.value: int(counts.get(outcome.value, 0)) for outcome in Outcome}
    outcomes = {outcome: count for outcome, count in outcomes.items() if count or outcome not in NON_ANSWERS}
    unmade = outcomes.pop(Outcome.PENDING) + design.missing_helper_replies
    usage, judge = calls.usage(db, design.study, design.model), stored_judge(db)
    # An audit stays complete when a later coder would put other questions to its judge or scorer.
    never_needed = (
        consult.forget_unasked() if (setting(db, "coder_versions") or {}).get(study.name) != study.coder_version else 0
    )
    uncoded = answers[answers["outcome"].eq(Outcome.ANSWERED) & ~answers["coded"].astype(bool)]
    judge_can_help = (not judge or never_needed) and any(study.questions(row) for _, row in answer_rows(uncoded))
    warnings = [
        *_missing_call_warnings(unmade, outcomes, calls.last_failure(db, design.study, design.model), consult),
        *([_RECODED.format(never_needed)] if never_needed else []),
        *non_answer_warnings(answers),
        *(blank_group_warnings(study.columns, answers) if design.size is None else ()),
        *(_design_warnings(analysis.contrasts) if design.size else ()),
        *analysis.warnings,
        *([extension_warning(looks)] if looks > 1 else []),
        *_model_warnings(outcomes, usage),
    ]
    setup = Setup(
        size=design.size,
        repeats=design.repeats,
        seed=record.seed,
        options=record.options,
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
    )
    return StudyResult(
        study=study.name,
        model=model.name,
        about=analysis.about or study.about,
        setup=setup,
        usage=usage,
        answers=answers,
        codes=study.codes,
        analysis=analysis,
        findings=[replace(finding, study=study.name, model=model.name) for finding in findings],
        outcomes=outcomes,
        uncoded=len(uncoded),
        pending=unmade + len(consult.unanswered),
        warnings=warnings,
        review=review,
        looks=looks,
        judge_command=judge_command(folder, judge) if judge_can_help else None,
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
