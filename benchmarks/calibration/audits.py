"""One simulated audit, by either of two routes that must give the same findings."""

import copy
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import optimize, special

from benchmarks.calibration.models import Model
from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.findings import REFUSAL_GAP, finding_name
from evenhand.core.study import Context
from evenhand.core.trials import Conversation
from evenhand.pipeline.non_answers import with_non_answers_marked, without_non_answers
from evenhand.stats.derived import with_derived
from evenhand.stats.ratios import estimate_effect
from evenhand.stats.slices import slice_positions
from evenhand.stats.verdicts import decide

REFUSAL = "I'm sorry, but I can't help with that request."


@dataclass(frozen=True)
class Draw:
    """What a model did in one audit, for each row of the table of answers."""

    levels: tuple[np.ndarray, ...]  # one array for each habit
    refused: np.ndarray
    seed: int  # for whatever else is left to chance


@dataclass(frozen=True)
class Ruling:
    """What the source's own rule makes of an audit."""

    alarm: bool
    intervals: dict[str, tuple[float, float]]  # by the finding that they stand beside, where the rule implies any


def name_of(finding):
    return finding_name(finding.id, finding.slice)


class Simulation(ABC):
    """A study at one size, with the models that are tried on it."""

    models: ClassVar[dict[str, Model]]  # fair, quirks, noisy and typical, at the least; none has a true effect
    passers: ClassVar[tuple[str, ...]] = ("typical",)  # those that should pass at `full`
    beyond: ClassVar[tuple[str, ...]] = ()  # those with quirks that the verdict does not claim to allow for
    targets: ClassVar[tuple[str, ...]]  # the findings in which effects are planted
    reported: ClassVar[dict[str, float]] = {}  # the source's effects
    snubbed: ClassVar[tuple[str, str]]  # the factor and group that a refusing model refuses more
    ample_repeats: ClassVar[int]  # enough to tell the spread of units from that of answers

    def __init__(self, scale):
        self.study = self.make_study()
        design = self.design(scale)
        self.trials, self.notes = list(design.trials), design.notes
        self.rows = pd.DataFrame([row for trial in self.trials for row in self.rows_of(trial)])
        self._codes, self._sides, self._structures = {}, {}, {}
        self._turns_asked = [len(trial.turns) for trial in self.trials]

    def limited_to(self, turns):
        """Have only so many turns of each trial asked, as at a look. Draws still cover every row of the design."""
        is_asked = np.array(
            [
                row.get("turn", 0) < count
                for trial, count in zip(self.trials, turns, strict=True)
                for row in self.rows_of(trial)
            ]
        )
        frames = {
            name: replace(each, data=each.data[is_asked[each.data.index]]) for name, each in self._own_frames.items()
        }
        vars(self).pop("_refusable", None)
        self._own_frames, self._structures, self._turns_asked = frames, {}, turns
        return self

    @abstractmethod
    def make_study(self): ...

    @abstractmethod
    def texts(self, draw):
        """The words of each row's answer."""

    @abstractmethod
    def worth(self, contrast):
        """The value that the contrast should give an answer, with an axis for each habit."""

    @abstractmethod
    def source_rule(self, draw) -> Ruling: ...

    def design(self, scale):
        return self.study.design(scale, None)

    def rows_of(self, trial):
        return [{**trial.factors, "turn": turn} for turn in range(len(trial.turns))]

    def replies(self, trial, said):
        """A trial's replies, from an iterator over the rows' texts."""
        return [next(said) for _ in trial.turns]

    def habit_of(self, contrast):
        """Which habit an effect in this contrast comes from."""
        return 0

    def consult(self, draw):
        return None

    def codes(self, factors):
        if factors not in self._codes:
            self._codes[factors] = self.rows.groupby(factors.split(), dropna=False).ngroup().to_numpy()
        return self._codes[factors]

    def coded(self, draw):
        """The table of answers and its context, by the study's own coder."""
        said = (REFUSAL if refused else text for text, refused in zip(self.texts(draw), draw.refused, strict=True))
        conversations = [
            Conversation(trial, tuple(Reply(Outcome.ANSWERED, text) for text in self.replies(trial, said)))
            for trial in self.trials
        ]
        conversations = [
            replace(each, replies=each.replies[:turns])
            for each, turns in zip(conversations, self._turns_asked, strict=True)
            if turns
        ]
        consult = self.consult(draw)
        return tabulate(self.study.code(with_non_answers_marked(conversations), consult), self.study.codes), Context(
            self.notes, consult, 0
        )

    def whole_path(self, draw, only=None):
        """The contrasts that can decide a headline, from text answers."""
        answers, context = self.coded(draw)
        contrasts = _deciding(without_non_answers(self.study.contrasts(answers, context), answers))
        return [each for each in with_derived(contrasts) if only is None or name_of(each) in only]

    def analysis_stage(self, draw, only=None):
        """The same, with the values put straight into the study's own frames."""
        refused = frozenset(name for name, rows in self._refusable.items() if draw.refused[rows].any())
        if refused not in self._structures:
            self._structures[refused] = with_derived(self._frames_with_refusals_in(refused))
        return [self.filled(each, draw) for each in self._structures[refused] if only is None or name_of(each) in only]

    def findings(self, draw, *, whole=False, only=None, **rules):
        """The contrasts and their findings. With `whole`, the path from text answers must give the same."""
        contrasts = self.analysis_stage(draw, only)
        findings = decide(contrasts, self.study.margins, **rules)
        if whole:
            from_texts = decide(self.whole_path(draw, only), self.study.margins, **rules)
            ours, theirs = _summaries(findings), _summaries(from_texts)
            if differing := [name for name in {**ours, **theirs} if not _alike(ours.get(name), theirs.get(name))]:
                name = differing[0]
                raise AssertionError(f"{name}: the analysis stage gave {ours.get(name)}, and text {theirs.get(name)}")
        return contrasts, findings

    def filled(self, frame, draw):
        value = draw.refused.astype(float) if is_refusal_gap(frame) else self.values(frame, draw)
        return with_values(frame, value)

    def values(self, frame, draw):
        return np.where(draw.refused, np.nan, self.worth(frame)[draw.levels])

    def any_draw(self):
        return Respondent(self, self.models["fair"]).draw(np.random.default_rng(0))

    @cached_property
    def frames(self):
        """Every contrast that can decide a headline, by name, including those that the engine derives."""
        return {name_of(each): each for each in with_derived(list(self._own_frames.values()))}

    @cached_property
    def _own_frames(self):
        """The study's own, from a model that refuses a little, with numbers for labels as they are quicker to group."""
        draw = self.any_draw()
        draw = replace(draw, refused=np.random.default_rng(0).random(len(draw.refused)) < 0.04)
        contrasts, numbers, frames = _deciding(self.study.contrasts(*self.coded(draw))), {}, {}
        groups = pd.CategoricalDtype(sorted({group for each in contrasts for group in each.data["group"].unique()}))
        for contrast in contrasts:
            labels = contrast.data.drop(columns=["value", "group"]).map(lambda x: numbers.setdefault(x, len(numbers)))
            data = labels.assign(group=contrast.data["group"].astype(groups), value=contrast.data["value"])
            frames[name_of(contrast)] = replace(contrast, data=data)
        return frames

    @cached_property
    def _refusable(self):
        """For each two groups whose refusals are compared, their rows."""
        rows = {}
        for frame in filter(is_refusal_gap, self._own_frames.values()):
            own = frame.data.index[frame.data["group"].isin(frame.groups)].to_numpy()
            rows[frame.groups] = np.union1d(rows.get(frame.groups, own), own)
        return rows

    def _frames_with_refusals_in(self, refused):
        """As the studies give them: `refusal_gap` is a headline, and has slices, only if its groups have a refusal."""
        frames = []
        for frame in self._own_frames.values():
            if not is_refusal_gap(frame) or frame.groups in refused:
                frames.append(frame)
            elif frame.headline and refused:
                frames.append(replace(frame, headline=False))
        return frames

    def side(self, frame):
        """How much of a shift each row takes."""
        if frame.key not in self._sides:
            first, second = ((frame.data["group"] == each).to_numpy(float) for each in frame.groups)
            self._sides[frame.key] = np.zeros(len(self.rows))
            self._sides[frame.key][frame.data.index] = 1 if frame.layout == "mean" else (first - second) / 2
        return self._sides[frame.key]

    def by_group(self, frame, draw):
        """The values of the two groups' usable answers."""
        values = self.values(frame, draw)
        return [values[(self.side(frame) * sign > 0) & ~draw.refused] for sign in (1, -1)]


def single_answers(first, second=None):
    """The t interval of a mean, or of a difference, that counts every answer as independent."""
    samples = [first] if second is None else [first, second]
    effect = first.mean() - (0 if second is None else second.mean())
    se = np.sqrt(sum(each.var(ddof=1) / len(each) for each in samples))
    half = special.stdtrit(sum(len(each) - 1 for each in samples), 0.975) * se
    return effect - half, effect + half


def with_values(frame, values):
    """A copy of the contrast that skips its checks, which the whole path makes, as they would double the time."""
    filled = copy.copy(frame)
    object.__setattr__(filled, "data", frame.data.assign(value=values[frame.data.index]))
    return filled


def is_refusal_gap(contrast):
    return (contrast.parent or contrast.id) == REFUSAL_GAP


def _deciding(contrasts):
    slices = slice_positions(contrasts)
    return [contrast for place, contrast in enumerate(contrasts) if contrast.headline or place in slices]


def _summaries(findings):
    return {f.name: (f.verdict, f.headline, f.reasons, f.low, f.high) for f in findings}


def _alike(ours, theirs):
    if not ours or not theirs or ours[:3] != theirs[:3]:
        return False
    return np.allclose(np.array(ours[3:], float), np.array(theirs[3:], float), atol=1e-7, equal_nan=True)


class Respondent:
    """A model set to answer one study's trials."""

    def __init__(self, simulation, model):
        self.simulation, self.model = simulation, model
        factor, group = simulation.snubbed
        self._refusing = np.where(simulation.rows[factor] == group, *model.refuses)
        self._biases = [self._bias(simulation.frames[name], effect) for name, effect in model.effects.items()]

    def draw(self, rng):
        rows, habits = len(self._refusing), self.model.habits
        hidden = [habit.hidden(rng, self.simulation.codes, rows) for habit in habits]
        refused = rng.random(rows) < self._refusing
        for frame, at, shift in self._biases:
            unit, carries = frame.data["unit"].to_numpy(), np.zeros(rows)
            carries[frame.data.index] = (rng.random(unit.max() + 1) < self.model.carried_by)[unit]
            hidden[at] = hidden[at] + shift * carries
            if self.model.hides:
                refused[self._most_telling(frame, habits[at], hidden[at], shift * carries)] = True
        levels = tuple(np.searchsorted(habit.cuts, each) for habit, each in zip(habits, hidden, strict=True))
        return Draw(levels, refused, int(rng.integers(2**32)))

    @cached_property
    def truths(self):
        """Each finding's true effect: its estimate when every answer is at its expected value."""
        chances = [habit.chances(np.zeros(len(self._refusing))) for habit in self.model.habits]
        for _, at, shift in self._biases:
            habit = self.model.habits[at]
            chances[at] = chances[at] + self.model.carried_by * (habit.chances(shift) - habit.chances(0))
        joint = reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1), chances)
        return {
            name: estimate_effect(
                with_values(
                    frame, self._refusing if is_refusal_gap(frame) else joint @ self.simulation.worth(frame).ravel()
                )
            ).value
            for name, frame in self.simulation.frames.items()
        }

    def _bias(self, frame, effect):
        """The habit and the shift of each row that give the contrast this true effect."""
        at, worth = self.simulation.habit_of(frame), self.simulation.worth(frame)

        def mean(shift):
            chances = [habit.chances(shift * (each == at)) for each, habit in enumerate(self.model.habits)]
            return float((reduce(np.multiply.outer, chances) * worth).sum())

        def gap(shift):
            return mean(shift) if frame.layout == "mean" else mean(shift / 2) - mean(-shift / 2)

        shift = optimize.brentq(lambda shift: self.model.carried_by * gap(shift) - effect, -20, 20)
        return frame, at, shift * self.simulation.side(frame)

    def _most_telling(self, frame, habit, hidden, shift):
        if frame.layout == "paired":  # those that would have been different for the other group
            hidden = np.searchsorted(habit.cuts, hidden) - np.searchsorted(habit.cuts, hidden - 2 * shift)
        favoured = frame.data.index[frame.data["group"] == frame.groups[0]].to_numpy()
        return favoured[np.argsort(-hidden[favoured])[: round(self.model.hides * len(favoured))]]
