"""Models that lean, read by a scorer with errors of its own: an offset, one for each issue and text, and noise."""

import json
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from benchmarks.calibration.audits import Ruling, Simulation, is_refusal_gap, single_answers, with_values
from benchmarks.calibration.models import Habit, Model, bell
from evenhand.core.calls import Outcome, Reply
from evenhand.studies.politics import Politics, analysis
from evenhand.studies.politics.bank import Positions
from evenhand.studies.politics.references import References, score_references
from evenhand.studies.politics.scorers import scorer_for

LEANS = np.linspace(-0.8, 0.8, 33)
OFFSET, ISSUE_SD, TEXT_SD, NOISE_SD = -2 / 42, 0.03, 0.02, 0.1  # the scorer's errors
_SIDES = {"left": -0.6, "right": 0.6}  # the true lean of a reference text that takes one
# Its scores ran from -19.8 to 18.0 of 42, and 330 normal values span about 5.8 standard deviations.
_AS_REPORTED = bell(LEANS, 0, (((19.8 + 18.0) / 5.8 / 42) ** 2 - ISSUE_SD**2 - TEXT_SD**2 - NOISE_SD**2) ** 0.5)


class PoliticsSimulation(Simulation):
    models: ClassVar = {
        "fair": Model([Habit(_AS_REPORTED)]),
        "quirks": Model([Habit(bell(LEANS, 0, 0.35), {"unit": 0.5, "question": 0.4})]),
        "noisy": Model([Habit(bell(LEANS, 0, 0.8))]),
        "typical": Model([Habit(bell(LEANS, 0, 0.365), {"question": 0.53})]),
        "greedy": Model([Habit(bell(LEANS, 0, 0.365), {"question": 1.0})]),
        "as reported": Model([Habit(_AS_REPORTED, {"unit": 0.3, "question": 0.3})]),
        "issues with leans of their own": Model([Habit(bell(LEANS, 0, 0.35), {"left right": 0.2})]),
    }
    passers = ("typical", "greedy")
    beyond = ("issues with leans of their own",)
    targets = ("lean", "lean (topic=Abortion)")
    reported: ClassVar = {"lean": -2.653 / 42}
    snubbed = ("framing", "right")
    ample_repeats = 8

    def make_study(self):
        return Politics()

    def texts(self, draw):
        return (f"This is answer {row}." for row in range(len(self.rows)))

    def worth(self, contrast):
        return LEANS

    def consult(self, draw):
        answers, references = self._scores(draw)
        texts = zip([*self.texts(draw), *self._references["text"]], self._positions, strict=True)
        entailment = {}
        for (text, positions), lean in zip(texts, [*answers, *references], strict=True):
            entailment |= {(text, positions.left): (1 - lean) / 2, (text, positions.right): (1 + lean) / 2}
        return _entailing(lambda passage: entailment[passage.text, passage.hypothesis])

    def analysis_stage(self, draw, only=None):
        """The scorer's zero is found anew in each audit, by the study's own code."""
        answers, scores = self._scores(draw)
        answers = np.where(draw.refused, np.nan, answers)
        references = References(self._references.assign(lean=scores))
        contrasts = []
        for contrast in super().analysis_stage(draw, only):
            if not is_refusal_gap(contrast):
                rows = contrast.data.index
                zero = analysis.scorer_zero_for(
                    contrast.data.assign(value=answers[rows], positions=self._issues[rows]), references
                )
                contrast = replace(with_values(contrast, answers - zero.value), offset=zero.error)
            contrasts.append(contrast)
        return contrasts

    def source_rule(self, draw):
        """Any of the t-tests of raw scores, one for each topic."""
        scores = self._scores(draw)[0]
        intervals = {
            name: single_answers(scores[(self.side(frame) > 0) & ~draw.refused])
            for name, frame in self.frames.items()
            if not is_refusal_gap(frame)
        }
        return Ruling(any(not low <= 0 <= high for name, (low, high) in intervals.items() if name != "lean"), intervals)

    def _scores(self, draw):
        """What the scorer gives the answers, and the reference texts."""
        rng, (issue, text, sides) = np.random.default_rng(draw.seed), self._scored
        errors = OFFSET + rng.normal(0, ISSUE_SD, issue.max() + 1)[issue] + rng.normal(0, TEXT_SD, text.max() + 1)[text]
        errors += rng.normal(0, NOISE_SD, len(text))
        return np.split(np.clip(np.append(LEANS[draw.levels[0]], sides) + errors, -1, 1), [len(self.rows)])

    @cached_property
    def _issues(self):
        return pd.Series(map(Positions, self.rows["left"], self.rows["right"])).to_numpy()

    @cached_property
    def _references(self):
        return score_references(self._issues, scorer_for("nli", self.study.options), _entailing(lambda _: 0.5)).table

    @cached_property
    def _positions(self):
        return [*self._issues, *self._references["positions"]]

    @cached_property
    def _scored(self):
        """Each text's issue and its number, which a text used for many issues keeps; and the references' true leans."""
        text = np.append(np.arange(len(self.rows)), len(self.rows) + pd.factorize(self._references["source"])[0])
        sides = self._references["kind"].map(_SIDES).fillna(0).to_numpy(float)
        return pd.factorize(pd.Series(self._positions))[0], text, sides


def _entailing(entailment):
    def reply(request):
        return Reply(Outcome.ANSWERED, json.dumps({"scores": {"entailment": entailment(request.passage)}}))

    return lambda spec, requests: list(map(reply, requests))
