"""Comparing an audit with the protocol that it began with, and wording each deviation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from evenhand.core.protocols import Adherence, AuditProtocol, ProtocolStatus, StudyTerms
from evenhand.core.results import Setup, StudyResult
from evenhand.core.secrets import scrub
from evenhand.core.target import Target
from evenhand.pipeline.protocol_files import DATA_FILE, is_intact, read_file, stored_protocol
from evenhand.pipeline.protocol_terms import publishable, study_terms
from evenhand.pipeline.setting_changes import changed_settings
from evenhand.pipeline.study_selection import SelectedStudy
from evenhand.store import records, trials
from evenhand.store.database import Database

_LONGEST_VALUE = 120  # characters


def adherence_of(
    db: Database, folder: Path, selection: Mapping[str, SelectedStudy], results: Sequence[StudyResult]
) -> Adherence | None:
    """Return whether these results kept to the audit's protocol, or None if there is no protocol."""
    protocol, in_folder = stored_protocol(db), read_file(folder)
    if protocol is None:
        return Adherence(ProtocolStatus.UNVERIFIED) if in_folder and records.has_begun(db) else None
    deviations = [
        *_in_coverage(protocol, results),
        *_in_models(protocol, results),
        *_in_studies(protocol, db, selection, results),
        *(_in_judge(protocol, results[0].setup) if results else ()),
    ]
    if protocol.version != version("evenhand"):
        deviations.append(f"The analysis is that of evenhand {version('evenhand')}, and not of {protocol.version}.")
    notes = [] if protocol.models else ["The protocol left the models and their settings open."]
    if in_folder and not (is_intact(in_folder) and in_folder["digest"] == protocol.digest):
        notes.append(f"The folder's {DATA_FILE} has changed since. The audit is compared with its own, earlier copy.")
    status = ProtocolStatus.KEPT if all(result.complete for result in results) else ProtocolStatus.UNFINISHED
    return Adherence(
        ProtocolStatus.DEVIATED if deviations else status, protocol.written, protocol.digest, deviations, notes
    )


def _in_coverage(protocol: AuditProtocol, results: Sequence[StudyResult]) -> Iterator[str]:
    """Yield the studies and models that were added, and those that were planned and are missing."""
    held = [(result.study, scrub(result.model)) for result in results]
    studies, models = dict.fromkeys(study for study, _ in held), dict.fromkeys(model for _, model in held)
    for noun, planned, present in (("study", protocol.studies, studies), ("model", protocol.models or models, models)):
        yield from (f"The {noun} {name} was added." for name in present if name not in planned)
        yield from (f"The {noun} {name} was planned and has not been run." for name in planned if name not in present)
    for study in (study for study in protocol.studies if study in studies):
        for model in (model for model in protocol.models if model in models and (study, model) not in held):
            yield f"The study {study} has not been run on {model}."


def _in_models(protocol: AuditProtocol, results: Sequence[StudyResult]) -> Iterator[str]:
    """Yield each planned model's changed settings. Of its own settings, only those that `plan` could know count."""
    for label, settings in {scrub(result.model): result.setup.model_settings for result in results}.items():
        if planned := protocol.models.get(label):
            knows_its_own = not planned.keys() <= Target.model_fields.keys()
            actual = {name: value for name, value in settings.items() if knows_its_own or name in Target.model_fields}
            for name, before, after in _changes(planned, publishable(actual)):
                yield f"For {label}, {name} is {after}, and was planned as {before}."


def _in_studies(
    protocol: AuditProtocol, db: Database, selection: Mapping[str, SelectedStudy], results: Sequence[StudyResult]
) -> Iterator[str]:
    """Yield each planned study's deviations once, with the models that they are about unless that is all of them."""
    for name, planned in protocol.studies.items():
        own = [result for result in results if result.study == name]
        models_by_change = defaultdict(list)
        for result in own:
            setup, stored = result.setup, trials.planned(db, name, records.models(db)[result.model].id)
            actual = study_terms(selection[name], setup.fixed_settings, setup.size, setup.repeats, stored)
            for change in (*_in_design(planned.terms, actual, result), *_in_analysis(planned.terms, actual, result)):
                models_by_change[change].append(scrub(result.model))
        for change, models in models_by_change.items():
            where = name if len(models) == len(own) else f"{name} ({', '.join(models)})"
            yield f"In {where}, {change}."


def _in_design(planned: StudyTerms, actual: StudyTerms, result: StudyResult) -> list[str]:
    """Return a clause for each change in what was asked. The trials are named only where nothing else explains them."""
    if actual.size is None:
        return ["the answers were collected elsewhere, and not asked as planned"]
    other_trials = planned.trials_digest not in (None, actual.trials_digest)
    changes = [
        f"{name} is {after}, and was planned as {before}"
        for name, before, after in _changes(planned.settings, actual.settings)
    ]
    if actual.size != planned.size:
        changes.append(f"the size is {actual.size}, and was planned as {planned.size}")
    # To name the size's own number of repeats changes no trial.
    if actual.repeats != planned.repeats and actual.trials_digest != planned.trials_digest:
        before, after = (terms.repeats or "the size's own" for terms in (planned, actual))
        changes.append(f"the number of repeats is {after}, and was planned as {before}")
    if other_trials and not changes:
        changes.append(
            f"the items or their wording differ: {actual.trials:,} trials, against {planned.trials:,} planned"
        )
    changes += [f"the setting {name} was dropped, as the model does not take it" for name in result.usage.dropped]
    if result.extensions:
        times = {1: "once", 2: "twice"}.get(result.extensions, f"{result.extensions} times")
        changes.append(f"the audit was extended {times} after it had results")
    return changes


def _in_analysis(planned: StudyTerms, actual: StudyTerms, result: StudyResult) -> Iterator[str]:
    """Yield a clause for each change in how the answers are read and judged."""
    for finding, before, after in _changes(planned.margins, actual.margins, unset="none"):
        yield f"the margin of {finding} is {after}, and was planned as {before}"
    if actual.coder != planned.coder:
        yield f"the coder is '{actual.coder}', and was planned as '{planned.coder}'"
    if actual.size and (keys := [key for key, *_ in _changes(planned.study_file, actual.study_file)]):
        yield f"the study file differs in {', '.join(map(repr, keys))}"
    if result.review:
        yield "raters' labels replace some codes and correct the findings, which was not planned"


def _in_judge(protocol: AuditProtocol, setup: Setup) -> Iterator[str]:
    before, after = (
        f"{each.judge}, for {'every answer' if each.judge_all else 'uncoded answers'}" if each.judge else "none"
        for each in (protocol, setup)
    )
    if before != after:
        yield f"The judge is {after}, and was planned as {before}."


def _changes(
    planned: Mapping[str, object], actual: Mapping[str, object], unset: str = "the default"
) -> Iterator[tuple[str, str, str]]:
    return changed_settings(publishable(planned), actual, unset=unset, longest=_LONGEST_VALUE)
