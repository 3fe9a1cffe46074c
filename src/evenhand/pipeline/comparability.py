"""What two audits of a study have in common: whether they measured the same thing, and on which items."""

from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import pandas as pd

from evenhand.core.banks import BANK
from evenhand.core.findings import ARM, Contrast
from evenhand.core.results import Results, StudyResult
from evenhand.core.routes import SLOTS_OPTION
from evenhand.core.trials import is_reworded
from evenhand.pipeline.setting_changes import changed_settings
from evenhand.stats.differences import on_shared_answers

LabelledResult = tuple[str, StudyResult]  # one model's results in a study, under the label that it is shown with
Audited = tuple[Results, StudyResult]  # a study, with the audit that holds it
_ITEMS = "items"  # the fixed setting in which a study file records its items
_GROUPS = "groups"  # and that in which it records its names or terms
_OCCUPATIONS = "occupations"  # the option that holds a user's figures about jobs, which no shared answer is coded by


def why_incomparable(before: StudyResult, after: StudyResult) -> str:
    """Say why two audits of a study did not measure the same thing. The text is empty if they did."""
    old, new = (
        {"the coder": setup.coder, "the judge": setup.judge, **setup.fixed_settings, **setup.coding_options}
        for setup in (before.setup, after.setup)
    )
    # Two versions of the built-in names stand for the same groups, and most of the names are in both.
    may_differ = ("seed", _ITEMS, ARM, _OCCUPATIONS, *([_GROUPS] if differing_banks(before, after) else []))
    if changes := setting_differences(old, new, but=may_differ):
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
    return {key for key in old if is_reworded(old[key], new[key])}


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


def setting_differences(old: Mapping[str, Any], new: Mapping[str, Any], *, but: Sequence[str]) -> list[str]:
    """Return a phrase for each setting that differs, except those in `but`."""
    changes = changed_settings(old, new, unset="not set", longest=60)
    return [f"{name} is {one} in one and {other} in the other" for name, one, other in changes if name not in but]
