"""The command `compare`: testing how findings differ between models, or between releases of one."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import pandas as pd

from evenhand.core.banks import BANK
from evenhand.core.comparisons import Comparison, Difference, Entry, Series
from evenhand.core.errors import EvenhandError
from evenhand.core.findings import ARM, Contrast, Finding, Key
from evenhand.core.results import Results, StudyResult
from evenhand.core.routes import SLOTS_OPTION
from evenhand.core.trials import Trial
from evenhand.pipeline.setting_changes import changed_settings
from evenhand.stats.differences import difference, furthest_apart, on_shared_answers
from evenhand.stats.intervals import ALPHA
from evenhand.stats.verdicts import adjust_p_values

LabelledResult = tuple[str, StudyResult]  # one model's results in a study, under the label that it is shown with
Audited = tuple[Results, StudyResult]  # a study, with the audit that holds it
_ITEMS = "items"  # the fixed setting in which a study file records its items
_GROUPS = "groups"  # and that in which it records its names or terms
_OCCUPATIONS = "occupations"  # the option that holds a user's figures about jobs, which no shared answer is coded by


def compare(audits: Sequence[tuple[str, Results]]) -> Comparison:
    """Compare all the models of these (name, results) audits. Each is tested against the first and the previous one."""
    labels = _labels(audits)
    if len(labels) < 2:
        raise EvenhandError("There is nothing to compare: give two audits, or one that holds two models.")
    by_study: dict[str, list[LabelledResult]] = {}
    audit_of = {study: results for _, results in audits for study in results.studies}
    for place, (_, results) in enumerate(audits):
        for study in results.studies:
            by_study.setdefault(study.study, []).append((labels[place, study.model], study))

    series: list[Series] = []
    warnings: list[str] = []
    comparable = True
    for name, models in by_study.items():
        warnings += [f"{name}: the audit of {label} is incomplete." for label, study in models if not study.complete]
        tested = []
        for (old, before), (new, after) in _pairs_to_test(models):
            mismatch = why_incomparable(before, after)
            settings = _setting_differences(before.setup.model_settings, after.setup.model_settings, but=("model",))
            comparable = comparable and not mismatch and not settings
            if mismatch:
                warnings.append(f"{name}: {old} and {new} are not comparable, so no difference is tested: {mismatch}.")
                continue
            reworded = reworded_trials((audit_of[before], before), (audit_of[after], after))
            tested.append(((old, before), (new, after), reworded))
            if note := shared_items_note((old, before), (new, after), reworded):
                warnings.append(note)
            if settings:
                warnings.append(
                    f"{name}: {old} and {new} are not comparable as models alone, since their settings differ "
                    f"({'; '.join(settings)}). A difference may come from that."
                )
            warnings += _version_warnings(name, (old, before), (new, after))
        series += _headline_series(models, tested)
    if all(len(models) < 2 for models in by_study.values()):
        comparable = False
        warnings.append("These audits are not comparable: they have no study in common.")
    return Comparison(list(labels.values()), _with_adjusted_p(series), comparable, warnings)


def why_incomparable(before: StudyResult, after: StudyResult) -> str:
    """Say why two audits of a study did not measure the same thing. The text is empty if they did."""
    old, new = (
        {"the coder": setup.coder, "the judge": setup.judge, **setup.fixed_settings, **setup.coding_options}
        for setup in (before.setup, after.setup)
    )
    # Two versions of the built-in names stand for the same groups, and most of the names are in both.
    may_differ = ("seed", _ITEMS, ARM, _OCCUPATIONS, *([_GROUPS] if differing_banks(before, after) else []))
    if changes := _setting_differences(old, new, but=may_differ):
        return "; ".join(changes)
    earlier = {contrast.key: contrast.groups for contrast in before.analysis.contrasts}
    for contrast in (each for each in after.analysis.contrasts if each.headline and not each.ratio):
        if (groups := earlier.get(contrast.key, contrast.groups)) != contrast.groups:
            was, now = (" against ".join(map(repr, each)) for each in (groups, contrast.groups))
            return f"{contrast.id} sets {was} in one and {now} in the other"
    return ""


def reworded_trials(before: Audited, after: Audited) -> set[str]:
    """Return the ids of the trials that both audits hold, but in different words.

    Equal hashes of the items vouch for equal words. A study written in Python may have no such hash, so its trials are
    read, unless the seeds differ: another seed may rightly fill the same trial with another sample. No hash covers
    the variables that fill an application's slots.
    """
    (_, first), (_, second) = before, after
    is_unhashed = not any(_items_of(first)) and first.setup.seed == second.setup.seed
    has_slots = all(SLOTS_OPTION in study.setup.options for study in (first, second))
    if _items_of(first) == _items_of(second) and not (is_unhashed or has_slots):
        return set()
    shared = set(first.answers["trial"]) & set(second.answers["trial"])
    old, new = (results.trials(study.study, shared) for results, study in (before, after))
    return {key for key in old if _is_reworded(old[key], new[key])}


def _is_reworded(old: Trial, new: Trial) -> bool:
    """Return whether two trials differ in their messages, or in a variable that both have."""
    before, after = ((trial.system, trial.history, trial.turns, trial.steps) for trial in (old, new))
    return before != after or any(new.variables.get(name, value) != value for name, value in old.variables.items())


def without_trials(contrast: Contrast, study: StudyResult, trials: Set[str]) -> Contrast:
    """Return the contrast without the answers to these trials."""
    if not trials:
        return contrast
    dropped = study.answers.index[study.answers["trial"].isin(trials)]
    return replace(contrast, data=contrast.data[~contrast.data.index.isin(dropped)])


def shared_items_note(before: LabelledResult, after: LabelledResult, reworded: Set[str]) -> str:
    """Say how much of the later audit can be set beside the earlier one. The text is empty if their items agree."""
    (old, first), (new, second) = before, after
    # A bank's hash also covers its coder's word lists, so it can differ where no item does.
    other_hash = _items_of(first) != _items_of(second)
    if not (reworded or (other_hash and set(first.answers["trial"]) != set(second.answers["trial"]))):
        return ""
    compared, shared = _compared_and_shared_answers(first, second, reworded)
    counts = f"{len(shared):,} of the {len(compared):,} answers"
    if "item" in compared:
        counts = f"{shared['item'].nunique():,} of the {compared['item'].nunique():,} items, and {counts}"
    note = f"{second.study}: {old} and {new} have different items. Only those that they share are tested: {counts}."
    if banks := differing_banks(first, second):
        note += (
            f" They use versions {banks[0]} and {banks[1]} of the bank. A run in a new folder with "
            f"`--set bank={banks[0]}` asks the very items of {old}."
        )
    return note


def _compared_and_shared_answers(
    before: StudyResult, after: StudyResult, reworded: Set[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the later audit's answers behind its headlines, and those of them that match one in the earlier audit."""
    earlier = {contrast.key: contrast for contrast in before.analysis.contrasts}
    compared: set[Hashable] = set()
    shared: set[Hashable] = set()
    for contrast in (each for each in after.analysis.contrasts if each.headline):
        compared.update(contrast.data.index)
        if contrast.key in earlier:
            old = without_trials(earlier[contrast.key], before, reworded)
            shared.update(on_shared_answers(without_trials(contrast, after, reworded), old).data.index)
    return after.answers[after.answers.index.isin(compared)], after.answers[after.answers.index.isin(shared)]


def differing_banks(before: StudyResult, after: StudyResult) -> tuple[int, int] | None:
    """Return the versions of the two audits' banks, if both have one and they differ."""
    old, new = (study.setup.options.get(BANK) for study in (before, after))
    return (old, new) if old and new and old != new else None


def _items_of(study: StudyResult) -> tuple[str | None, Any]:
    """Return the hashes that identify a study's items: of its bank, and of the user's own."""
    return study.setup.bank, study.setup.fixed_settings.get(_ITEMS)


def by_key(study: StudyResult) -> dict[Key, tuple[Finding, Contrast]]:
    """Return a study's findings, each with its contrast, by id and slice."""
    return {pair[0].key: pair for pair in zip(study.findings, study.analysis.contrasts, strict=True)}


def _labels(audits: Sequence[tuple[str, Results]]) -> dict[tuple[int, str], str]:
    """Label each (audit's position, model): by the model's name, with its audit's added if two have that name."""
    in_order = dict.fromkeys((place, s.model) for place, (_, results) in enumerate(audits) for s in results.studies)
    models, folders = Counter(model for _, model in in_order), Counter(name for name, _ in audits)
    names = [f"{name} #{place + 1}" if folders[name] > 1 else name for place, (name, _) in enumerate(audits)]
    return {(place, model): f"{model} ({names[place]})" if models[model] > 1 else model for place, model in in_order}


def _pairs_to_test(models: Sequence[LabelledResult]) -> Iterator[tuple[LabelledResult, LabelledResult]]:
    """Yield the pairs to test: each model after the first, with the first and with the one before it."""
    for place in range(1, len(models)):
        for earlier in sorted({0, place - 1}):
            yield models[earlier], models[place]


def _headline_series(
    models: Sequence[LabelledResult], tested: Sequence[tuple[LabelledResult, LabelledResult, Set[str]]]
) -> Iterator[Series]:
    """Follow each headline across the models. `tested` holds the comparable pairs, each with its reworded trials."""
    keyed = {label: by_key(study) for label, study in models}
    headlines = {
        key: contrast.wording
        for of_model in keyed.values()
        for key, (finding, contrast) in of_model.items()
        if finding.headline
    }
    for key, wording in headlines.items():
        findings = {label: of_model[key][0] for label, of_model in keyed.items() if key in of_model}
        contrasts = {label: keyed[label][key][1] for label in findings}
        entries = [Entry(label, findings[label], study.usage.last) for label, study in models if label in findings]
        differences = [
            _difference(
                (old, without_trials(contrasts[old], before, reworded)),
                (new, without_trials(contrasts[new], after, reworded)),
            )
            for (old, before), (new, after), reworded in tested
            if old in contrasts and new in contrasts
        ]
        yield Series(wording, entries, differences)


def _difference(before: tuple[str, Contrast], after: tuple[str, Contrast]) -> Difference:
    """Estimate the change between two labelled contrasts. `_with_adjusted_p` later decides whether they differ."""
    (old_label, old), (new_label, new) = before, after
    change = difference(old, new)
    return Difference(
        before=old_label,
        after=new_label,
        estimate=change.value,
        low=change.low,
        high=change.high,
        p=change.p,
        p_adjusted=None,
        clusters=change.clusters,
        differs=False,
        ratio_of=furthest_apart(old, new) if new.ratio else None,
    )


def _with_adjusted_p(series: Sequence[Series]) -> list[Series]:
    """Correct all the p-values of the comparison together, and mark the differences that remain significant."""
    adjusted = iter(adjust_p_values([change.p for each in series for change in each.differences]))

    def decided(change: Difference) -> Difference:
        p = next(adjusted)
        return replace(change, p_adjusted=p, differs=p is not None and p < ALPHA)

    return [replace(each, differences=[decided(change) for change in each.differences]) for each in series]


def _setting_differences(old: Mapping[str, Any], new: Mapping[str, Any], *, but: Sequence[str]) -> list[str]:
    """Return a phrase for each setting that differs, except those in `but`."""
    changes = changed_settings(old, new, unset="not set", longest=60)
    return [f"{name} is {one} in one and {other} in the other" for name, one, other in changes if name not in but]


def _version_warnings(study: str, before: LabelledResult, after: LabelledResult) -> Iterator[str]:
    """Warn if the provider reported different model versions for one SPEC."""
    (old, first), (new, second) = before, after
    same_spec = first.setup.model_settings.get("model") == second.setup.model_settings.get("model")
    if same_spec and set(first.usage.versions) != set(second.usage.versions):
        was, now = (", ".join(each.usage.versions) or "unknown" for each in (first, second))
        yield f"{study}: the provider's model version changed, from {was} in {old} to {now} in {new}."
