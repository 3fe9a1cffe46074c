"""Letting an audit of format 1 go on, although its user's files are read differently today.

The release that wrote format 1 sent 0.15 for a cell shown as 15%, dropped the + of a phone number, and took a row of
units for an item. Such an audit finishes with the trials that it has stored, so its answers are never mixed with
answers to other prompts.
"""

from collections.abc import Iterable
from typing import Protocol, runtime_checkable

from evenhand import studies
from evenhand.core.banks import BANK
from evenhand.pipeline.config import Config
from evenhand.pipeline.study_selection import SelectedStudy
from evenhand.store import records
from evenhand.store.database import Database, setting
from evenhand.store.records import StudyRecord

_FORMAT_1_STUDIES = "format_1_studies"  # a setting that the migration to format 2 writes


@runtime_checkable
class HasItemsFile(Protocol):
    """A study whose items can be in a file of which the audit holds no hash."""

    def may_have_read_items_differently(self) -> bool:
        """Return whether the same items could have given other prompts in format 1."""


def can_keep_stored_trials(
    db: Database, selected: SelectedStudy, new: StudyRecord, models: Iterable[str], config: Config
) -> bool:
    """Return whether a study's trials can differ from the stored ones through reading alone, and no more are wanted."""
    study, stored, stored_models = selected.study, records.studies(db).get(new.name), records.models(db)
    if stored is None or new.name not in (setting(db, _FORMAT_1_STUDIES) or ()) or stored.definition != new.definition:
        return False
    if not (study.may_have_read_items_differently() if isinstance(study, HasItemsFile) else new.name in studies.ALL):
        return False
    fixed_options = {*stored.fixed_settings, *new.fixed_settings} - set(study.asked())
    other_options = {*stored.options, *new.options} - fixed_options - {BANK}
    designs = [name in stored_models and records.design_of(db, new.name, stored_models[name].id) for name in models]
    return (
        all(stored.fixed_settings.get(name) == new.fixed_settings.get(name) for name in fixed_options)
        and all(stored.options.get(name) == new.options.get(name) for name in other_options)
        and all(design and (design.size, design.repeats) == (config.size, config.repeats) for design in designs)
    )


def kept_trials_notice(study: str) -> str:
    return (
        f"The {study} audit began with an earlier evenhand, and its items now give other prompts. Either their file "
        "has changed, or it is now read as typed, such as 15% in place of 0.15. The audit goes on with the prompts "
        "that it began with. To ask the new ones, or to extend the audit, use another folder with -o."
    )
