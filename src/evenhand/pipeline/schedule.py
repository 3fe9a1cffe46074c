"""Dividing a design of size `full` into the looks of `--size auto`, before any call is made.

The trials that share a `Place` make a *step*, which is never split. The steps are put in one order: round by round,
and within a round by unit, with the strata interleaved. Each look is a beginning of that order, and about twice as long
as the one before.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from evenhand.core.trials import Place, Trial
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.stats.levels import MOST_LOOKS
from evenhand.store.trials import shuffle_key

_FEWEST_CALLS = 100  # in the first look, so that it can tell whether the model can do the task
_LEAST_GROWTH = 1.4  # a look is left out if it would not be this many times as large as the one before

_Step = tuple[Hashable, Hashable, int]  # a stratum, a unit and a round


class Assignment(NamedTuple):
    """When one trial is asked, and how much of it."""

    look: int  # from 1; 0 for a trial that is skipped
    step: int
    turns: int | None  # as in `Place`


class Demand(NamedTuple):
    """All that the schedule needs to know of a trial, so that a large design need not be held in memory."""

    place: Place | None
    turns: int

    @classmethod
    def of(cls, trial: Trial) -> "Demand":
        return cls(trial.place, len(trial.turns))

    @property
    def calls(self) -> int:
        """The calls that `--size auto` makes for the trial."""
        return self.turns if self.place is None or self.place.turns is None else min(self.turns, self.place.turns)


def assign_looks(demands: Sequence[Demand], seed: int) -> list[Assignment]:
    """Return each trial's look, in the order of the trials. Those without a place are all in the first."""
    steps = [(place.stratum, place.unit, place.round) if place else (None, None, 0) for place, _ in demands]
    calls: Counter[_Step] = Counter()
    for step, demand in zip(steps, demands, strict=True):
        calls[step] += demand.calls
    calls = +calls  # without the steps that are skipped
    first_steps, later_steps = _in_order(list(calls), seed)
    total = calls.total()
    ends = list(_look_ends(total, max(_FEWEST_CALLS, sum(calls[step] for step in first_steps))))
    assigned, look, so_far = {}, 1, 0
    for number, step in enumerate([*first_steps, *later_steps]):
        so_far += calls[step]
        if so_far > ends[look - 1] and number:
            look += 1
        assigned[step] = look, number
    return [
        Assignment(*assigned[step], demand.calls if demand.calls < demand.turns else None)
        if demand.calls
        else Assignment(0, 0, 0)
        for step, demand in zip(steps, demands, strict=True)
    ]


def _in_order(steps: Sequence[_Step], seed: int) -> tuple[list[_Step], list[_Step]]:
    """Return the steps that the first look must hold, and then the others in the order in which they are asked.

    The first look holds the first round of `FEWEST_UNITS` units of each stratum. So every slice that size `full` would
    test is there from the start, and can keep a headline from passing early.
    """
    rounds: dict[Hashable, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
    for stratum, unit, its_round in steps:
        rounds[stratum][unit].append(its_round)
    first_steps, keyed = [], []
    for stratum, by_unit in rounds.items():
        for rank, unit in enumerate(sorted(by_unit, key=lambda unit: shuffle_key(seed, str(unit)))):
            its_rounds = sorted(by_unit[unit])
            if rank < FEWEST_UNITS:
                first_steps.append((stratum, unit, its_rounds.pop(0)))
            keyed += [((each, (rank + 0.5) / len(by_unit)), (stratum, unit, each)) for each in its_rounds]
    return first_steps, [step for _, step in sorted(keyed, key=lambda pair: pair[0])]


def _look_ends(total: int, fewest: int) -> Iterator[float]:
    """Yield the most calls that each look may hold, with the looks before it. The first may hold `fewest`."""
    previous = 0.0
    for halvings in range(MOST_LOOKS - 1, 0, -1):
        end = max(total / 2**halvings, fewest)
        if previous * _LEAST_GROWTH <= end <= total / _LEAST_GROWTH:
            yield (previous := end)
    yield total
