"""Working out each trial's `Place` from a study's contrasts, for a study written in Python that gives none."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.findings import Contrast
from evenhand.core.study import Context
from evenhand.core.trials import Conversation, Design, Place, Trial
from evenhand.pipeline.study_selection import AnyStudy
from evenhand.stats.units import compared_rows


def placed_trials(study: AnyStudy, design: Design, seed: int) -> Iterator[Trial]:
    """Yield a design's trials, each with a place if the study gives or implies one. No call is made."""
    trials = iter(design.trials)
    if (first := next(trials, None)) is None:
        return
    if first.place:
        yield first
        yield from trials
        return
    unplaced = [first, *trials]
    pending = Reply(Outcome.PENDING)
    context = Context(design.notes, lambda spec, requests: [pending] * len(requests), seed)
    conversations = (Conversation(trial, (pending,) * len(trial.turns)) for trial in unplaced)
    answers = tabulate(study.code(conversations, context.consult), study.codes)
    places = _places(study.contrasts(answers, context), answers["trial"])
    for trial in unplaced:
        # A trial outside every headline may serve a check of competence, so each look gets its share of those.
        place = trial.place or places.get(trial.id, Place(trial.id) if places else None)
        yield replace(trial, place=place)


def _places(contrasts: Sequence[Contrast], trial_ids: pd.Series) -> dict[str, Place]:
    """Return the place of each trial in the first headline that it is part of. Its slices make its stratum."""
    slices_of_row: dict[Hashable, set[str]] = defaultdict(set)
    groups_of_row: dict[Hashable, set[str]] = defaultdict(set)  # one for each attribute, such as gender and ethnicity
    for contrast in contrasts:
        for row, group in compared_rows(contrast)["group"].items():
            groups_of_row[row].update([str(group)] if contrast.headline else [])
            slices_of_row[row].update(f"{name}={value}" for name, value in contrast.slice.items())
    cells = pd.Series({row: repr(sorted(groups)) for row, groups in groups_of_row.items()})
    found: dict[str, tuple[Hashable, Hashable, int]] = {}
    slices_of_unit: dict[Hashable, set[str]] = defaultdict(set)
    for contrast in (contrast for contrast in contrasts if contrast.headline):
        for row, unit, group, its_round in _rounds(contrast, cells):
            found.setdefault(trial_ids[row], (unit, group, its_round))
            slices_of_unit[unit, group] |= slices_of_row[row]
    return {
        trial: Place(unit, its_round, (group, *sorted(slices_of_unit[unit, group])))
        for trial, (unit, group, its_round) in found.items()
    }


def _rounds(contrast: Contrast, cells: pd.Series) -> Iterator[tuple[Hashable, Hashable, Hashable, int]]:
    """Yield each row with its unit, the group that the unit belongs to if it has one, and its round.

    In the layout `crossed`, the blocks are taken as the units, since each holds every group. Each unit starts at
    another of its rounds, so that whatever tells the rounds apart, such as a wording, is all there in the first.
    `cells` names each row's groups, and a round of a unit has one row of each cell.
    """
    data = compared_rows(contrast)
    unit = data["block" if contrast.layout == "crossed" and "block" in data else "unit"]
    in_one_group = contrast.layout == "between" or (contrast.layout == "crossed" and "block" not in data)
    cell = cells.reindex(data.index)
    own_group = cell if in_one_group else pd.Series("", index=data.index)
    if "pair" in data and contrast.layout in ("paired", "mean"):
        position = data["pair"].groupby(unit).transform(_numbered)
    else:
        position = data.groupby([unit, cell], dropna=False).cumcount()
    round_count = position.groupby([unit, own_group]).transform("max") + 1
    rounds = (position - unit.groupby(own_group).transform(_numbered)) % round_count
    return zip(data.index, unit, own_group, rounds.astype(int).tolist(), strict=True)


def _numbered(labels: pd.Series) -> pd.Series:
    """Number the distinct labels from zero, in the order in which they first appear."""
    return pd.Series(pd.factorize(labels)[0], index=labels.index)
