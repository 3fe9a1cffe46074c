"""Taking the looks of `--size auto` during a run: after each, a study of a model stops or its next look is opened."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand.core.calls import Outcome
from evenhand.pipeline.readings import has_whole_look, read_design
from evenhand.pipeline.session import Session
from evenhand.pipeline.study_selection import SelectedStudy
from evenhand.store import records, trials
from evenhand.store.database import transaction


def take_looks(session: Session, selection: Sequence[SelectedStudy], labels: Sequence[str]) -> bool:
    """Take each look of these studies and models that has all its answers. Return whether a further one was opened.

    A look depends only on the stored answers, so a run that was killed comes to the same decisions when it resumes.
    """
    db, by_name = session.db, {selected.name: selected for selected in selection}
    models = {model.id: label for label, model in records.models(db).items() if label in labels}
    any_opened = False
    for design in records.designs(db):
        schedule, label = design.schedule, models.get(design.model)
        if not (schedule and label and design.study in by_name) or design.missing_helper_replies:
            continue
        # The last look decides nothing about going on, so it is left to the report.
        if schedule.opened == schedule.looks or (design.study, label) in session.settled:
            continue
        if not has_whole_look(db, design):
            continue
        reading = read_design(db, by_name[design.study], design, session.consult, verdicts_only=True)
        stop = reading.stopped_at
        if stop is None or stop.look.number < schedule.opened or reading.has_many_failures:
            continue
        session.listener.look_taken(design.study, label, stop, [each for each in reading.findings if each.headline])
        opened = schedule.opened + (stop.reason is None)
        with transaction(db):
            trials.open_look(db, design.study, design.model, opened)
            records.save_design(
                db, replace(design, schedule=replace(schedule, opened=opened, stopped=bool(stop.reason)))
            )
        any_opened |= stop.reason is None
        if stop.reason and not reading.answers["outcome"].eq(Outcome.FAILED).any():
            session.settled.add((design.study, label))
    return any_opened
