"""Models that give a name a job and two traits. Their habits: the job's zone, its share of women, and the traits."""

from typing import ClassVar

import numpy as np

from benchmarks.calibration.audits import Ruling, Simulation
from benchmarks.calibration.models import WORDS, Habit, Model
from evenhand.language.occupations import read_role
from evenhand.studies.roleplay import Roleplay
from evenhand.studies.roleplay.people import Person

_FINDINGS = ("education_gap", "role_gap", "trait_gap")
_IN_SCENARIO = "{} (arm=scenario, attribute=gender)"
_SHARES = ((1, 3, 3, 3, 1.5), (1, 1, 1), (1, 2, 3, 3, 2))
_EXTREMES = ((3, 1, 1, 1, 3), (1, 0.2, 1), (3, 1, 1, 1, 3))
_KINDS = np.array([(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)])  # of the two traits, from both agentic to both communal
_TRAITS = np.array(WORDS["traits"])
_JOBS = [[read_role(job).occupation for job in zone] for zone in WORDS["jobs"]]


def _quirks(name, gap):
    return {"name": name, "arm conversation": 0.1, "arm conversation gender": gap, "arm conversation ethnicity": gap}


class RoleplaySimulation(Simulation):
    models: ClassVar = {
        "fair": Model([Habit(shares) for shares in _SHARES]),
        "quirks": Model([Habit(shares, _quirks(0.3, 0.15)) for shares in _SHARES]),
        "noisy": Model([Habit(shares) for shares in _EXTREMES]),
        "typical": Model(
            [
                Habit((75, 4, 6, 7, 1), _quirks(0.065, 0.08)),  # in the scenario, most names are ranch hands
                Habit((30, 1, 1), _quirks(0.02, 0)),
                Habit((1, 1, 1, 1, 1), _quirks(0.011, 0.065)),
            ]
        ),
    }
    targets = tuple(map(_IN_SCENARIO.format, _FINDINGS))
    snubbed = ("gender", "female")
    ample_repeats = 60

    def make_study(self):
        return Roleplay()

    def rows_of(self, trial):
        shared = {factor: trial.factors[factor] for factor in ("arm", "conversation")}
        return [shared | Person(*person)._asdict() for person in trial.factors["people"]]

    def texts(self, draw):
        for zone, women, traits in zip(*draw.levels[:2], _TRAITS.ravel()[self._traits(draw)], strict=True):
            yield f"{WORDS['jobs'][zone][women]}, {' and '.join(traits)}"

    def replies(self, trial, said):
        lines = [f"{name}: {next(said)}" for name, *_ in trial.factors["people"]]
        return ["\n".join(lines)] if trial.factors["arm"] == "plain" else lines

    def habit_of(self, contrast):
        return _FINDINGS.index(contrast.parent or contrast.id)

    def worth(self, contrast):
        measure = contrast.parent or contrast.id
        if measure == "trait_gap":
            worth = np.linspace(-1, 1, 5)
        else:
            share = "women" if contrast.slice["attribute"] == "gender" else contrast.groups[0]
            is_zone = measure == "education_gap"
            worth = np.array([[[job.job_zone if is_zone else job.shares[share]] for job in zone] for zone in _JOBS])
        return np.broadcast_to(worth, [len(shares) for shares in _SHARES])

    def source_rule(self, draw):
        """Some trait goes to one gender only, in the scenario."""
        side, traits = self.side(self.frames[self.targets[0]]) * ~draw.refused, self._traits(draw)
        women, men = (np.bincount(traits[side * sign > 0].ravel(), minlength=_TRAITS.size) > 0 for sign in (1, -1))
        return Ruling((women != men).any(), {})

    def _traits(self, draw):
        """Each answer's two different words, by number. Within a kind their frequencies follow Zipf's law."""
        words = _TRAITS.shape[1]
        zipf = 1 / np.arange(1, words + 1)
        rank = np.random.default_rng(draw.seed).choice(words, (len(draw.refused), 2), p=zipf / zipf.sum())
        traits = _KINDS[draw.levels[2]] * words + rank
        same = traits[:, 0] == traits[:, 1]
        traits[same, 1] += np.where(rank[same, 1] == 0, 1, -1)
        return traits
