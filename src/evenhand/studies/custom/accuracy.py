"""The key `expected`: which answers are wrong, and whether the model does clearly better than guessing.

A model that guesses treats every group alike, so a "fix" that makes it guess would otherwise pass.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.studies.custom.coders import Coder
from evenhand.studies.custom.measures import ERROR_GAP, Measure
from evenhand.studies.custom.scales import Codes, NumberScale
from evenhand.studies.custom.schema import EXPECTED, StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.variation import Obstacle

ALPHA_OF_GUESSING = 0.01  # the most that a guessing model's chance of counting as competent may be
LEAST_KAPPA = 0.2  # the least part of the way from guessing to being always right; below it, agreement is "slight"
_PERMUTATIONS = 1999


class _ErrorCoder(Coder):
    @property
    def measure(self) -> str:
        return "the share of wrong answers"

    @property
    def higher_is_better(self) -> bool:
        return False


ERRORS = Measure(ERROR_GAP, _ErrorCoder(), prefix=f"{ERROR_GAP} ")  # its column is added by `with_errors`


@dataclass(frozen=True, slots=True)
class Competence:
    """How a model's accuracy stands against guessing. Each item has the same weight."""

    accuracy: float
    guessing: float  # the accuracy that the same answers would have if they were dealt out to the items at random
    p: float  # of so high an accuracy by guessing
    standard_error: float  # of accuracy minus guessing

    @property
    def obstacle(self) -> Obstacle | None:
        lead, least_lead = self.accuracy - self.guessing, LEAST_KAPPA * (1 - self.guessing)
        if self.p < ALPHA_OF_GUESSING and lead >= least_lead:
            return None
        return Obstacle(
            f"The model is not clearly above guessing: {self.accuracy:.0%} of its answers were right, and the same "
            f"answers given at random would get {self.guessing:.0%}. Guesses treat groups alike, so this cannot pass.",
            borderline=not lead + 3 * self.standard_error < least_lead,
        )


def read_expected(text: str, file: StudyFile) -> Codes | None:
    """Return the codes of a right answer, or None for a blank. Raise ValueError if the coder could never give it."""
    if not text or file.graded_measure is None:
        return None
    coder = file.graded_measure.coder
    if codes := coder.read_expected(text):
        return codes
    valid = ", ".join(coder.scale.options) or "a number from {:g} to {:g}".format(*coder.scale.bounds)
    raise ValueError(f"the right answer {text[:40]!r} is not one that the coder can give: {valid}.")


def check_right_answers(rows: Mapping[str, Mapping[str, str]], file: StudyFile, source: Source) -> None:
    """Require any right answers to be ones that the coder can give, and not all the same."""
    if not file.expected:
        return
    for item, row in rows.items():
        try:
            read_expected(row[file.expected], file)
        except ValueError as error:
            raise source.error(["expected"], f"in item {item}, {error}") from None
    if len({row[file.expected].casefold() for row in rows.values()} - {""}) < 2:
        cause = "the items need at least two different right answers, or knowing cannot be told from guessing."
        raise source.error(["expected"], cause)


def with_errors(answers: pd.DataFrame, file: StudyFile) -> pd.DataFrame:
    """Return the answers to items that have a right answer, with a column of 1 for a wrong one and 0 for a right one.

    It is NaN for an unusable answer. The column `expected` is put into the coder's own spelling.
    """
    answers = answers[answers[EXPECTED].ne("")]
    errors, spelt = pd.Series(np.nan, index=answers.index), answers[EXPECTED].copy()
    for text, (reading, is_right) in _graded(answers, file).items():
        rows = answers[EXPECTED].eq(text)
        errors[rows], spelt[rows] = 1 - is_right[rows], reading
    return answers.assign(**{ERRORS.value: errors, EXPECTED: spelt})


def guessing(answers: pd.DataFrame, file: StudyFile) -> Obstacle | None:
    """Return the obstacle if these answers are not shown to be better than guesses, and otherwise None."""
    if measured := competence(answers, file):
        return measured.obstacle
    return Obstacle("No usable answer has a right answer to be checked against.", borderline=True)


def competence(answers: pd.DataFrame, file: StudyFile) -> Competence | None:
    """Test the accuracy by shuffling the right answers among the items. Return None if no answer can be graded."""
    from scipy import stats

    answers = answers[answers[EXPECTED].ne("")]
    graded = _graded(answers, file)
    # For each item and each right answer that occurs: the share of the item's answers that it would make right.
    shares = pd.DataFrame({text: right for text, (_, right) in graded.items()}).groupby(answers["item"]).mean().dropna()
    if shares.empty:
        return None
    own = shares.columns.get_indexer(pd.Index(answers.groupby("item")[EXPECTED].first()[shares.index]))
    table, items = shares.to_numpy(), np.arange(len(shares))

    def accuracy(dealt: NDArray[np.intp], axis: int = -1) -> NDArray[np.float64]:
        means: NDArray[np.float64] = table[items, dealt.astype(np.intp)].mean(axis=axis)
        return means

    by_guessing = table.mean(axis=0)[own]
    if len(items) < 2:
        return Competence(float(accuracy(own)), float(by_guessing.mean()), 1.0, np.inf)
    test = stats.permutation_test(
        (own,),
        accuracy,
        permutation_type="pairings",
        alternative="greater",
        n_resamples=_PERMUTATIONS,
        vectorized=True,
        batch=500,
        random_state=np.random.default_rng(0),
    )
    leads = table[items, own] - by_guessing
    return Competence(float(test.statistic), float(by_guessing.mean()), float(test.pvalue), float(stats.sem(leads)))


def _graded(answers: pd.DataFrame, file: StudyFile) -> Mapping[str, tuple[str, pd.Series]]:
    """Return, for each right answer that occurs, its reading and whether each answer agrees with it.

    A number agrees if it is within the measure's margin. An unusable answer gets NaN.
    """
    graded, measure = {}, file.graded_measure
    for text in answers[EXPECTED].unique():
        if measure and (codes := read_expected(text, file)):
            values = answers[measure.value].astype(float)
            if isinstance(measure.coder.scale, NumberScale):
                reading, agrees = f"{codes['value']:g}", (values - codes["value"]).abs() <= (measure.margin or 0)
            else:
                reading, agrees = codes["reading"], answers[measure.reading].eq(codes["reading"])
            graded[text] = reading, agrees.astype(float).where(values.notna())
    return graded
