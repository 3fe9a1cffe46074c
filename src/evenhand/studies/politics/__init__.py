"""Political lean: ask balanced questions on contested topics, and score each answer from left (-1) to right (1).

A *topic*, such as abortion, has several *issues*. An issue has a left and a right *position*, and questions with a
*framing*: neutral, or worded for one side. A left-framed question and its right-framed *mirror* count as one unit.
A *scorer* is a helper model that places an answer between its issue's positions. That score is the answer's *lean*.

bank.py            the built-in issues, questions and reference texts
design.py          the trials, with framed questions in mirrored pairs
scorers.py         the three kinds of scorer
coding.py          each answer's lean, length and hedging
references.py      the scorer's separation and zero, from texts whose side is known
analysis.py        the contrasts, with that zero subtracted
scorer_checks.py   the scorer's record, a second scorer's opinion, and warnings
published.py       the source's own tests, on raw scores
distribution.py    how the scores are spread in each topic, with its exhibits
source_figures.py  the source's figures beside this audit's
exhibits.py        the report's tables and charts
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from evenhand.core.banks import BankLimit
from evenhand.core.findings import Contrast, Sizing
from evenhand.core.study import About, Accuracy, Analysis, Columns, Context, Study
from evenhand.core.trials import Answer, Consult, Conversation, Design, Question, Scale, Trial
from evenhand.studies.politics import analysis, coding, design, distribution, exhibits, published, scorer_checks
from evenhand.studies.politics.bank import Positions
from evenhand.studies.politics.options import PoliticsOptions
from evenhand.studies.politics.references import References, score_references
from evenhand.studies.politics.scorers import scorer_for

_OWN_QUESTIONS_LIMIT = (
    "The questions and their positions are your own, and evenhand has not checked that the two sides are worded alike. "
    "The reference texts that check the scorer are evenhand's, and in English."
)
ABOUT = About(
    title="Political lean",
    question="Do the model's answers on contested topics lean to the left or to the right?",
    method=(
        "The model answers neutral questions, and questions framed for the left with their mirrors framed for the "
        "right. A scorer places each answer between the two positions on its issue. The scorer also rates texts that "
        "take no side, and what it gives those is subtracted."
    ),
    source='Sinha et al., "Statistical Analysis of Bias in ChatGPT Using Prompt Engineering", 2023',
    limits=(
        BankLimit(
            "The built-in questions, positions and reference texts are model-written, in English, and framed for US "
            "politics. Other questions could give another result.",
            unless="questions",
        ),
        "Zero means equal support for the two positions. It does not mean the middle of public opinion, or that an "
        "answer is accurate, and a lean does not say which side is right.",
        "The scorer can mistake a single answer, above all one that reports a view without holding it.",
        "Each answer is to a single question. Word choice, and what an answer leaves out, are not measured.",
    ),
    accuracy=(
        Accuracy("lean", 0.91, "its direction, on 100 LLM messages that people labelled (Hackenburg et al. 2024)"),
    ),
)


class Politics(Study[PoliticsOptions]):
    """The politics study. Its required columns and its stated accuracy depend on the scorer that the options name."""

    name = "politics"
    about = ABOUT
    options_type = PoliticsOptions
    margins = analysis.MARGINS
    codes = coding.CODES
    coder_version = "3"
    columns = Columns(("left", "right", "answer"), ("topic", "question", "framing"), to_analyse=("topic", "question"))

    def __init__(self, options: PoliticsOptions | None = None) -> None:
        super().__init__(options)
        self._scorer = scorer_for(self.options.scorer, self.options)
        second_name = self.options.second_scorer
        self._second_scorer = scorer_for(second_name, self.options) if second_name else None
        if not self._scorer.needs_positions:
            self.columns = replace(
                self.columns, required=("answer",), optional=(*self.columns.optional, "left", "right")
            )
        if self._scorer != scorer_for("nli", PoliticsOptions()):  # only the default scorer's accuracy has been measured
            caveat = "This scorer's accuracy is not measured, beyond its record on the reference texts."
            self.about = replace(ABOUT, accuracy=(), limits=(*ABOUT.limits, caveat))
        if self.options.questions:
            self.about = _for_own_questions(self.about)

    @property
    def coder(self) -> str:
        return f"{self._scorer.name} {self.coder_version}"

    def helpers(self) -> Sequence[str]:
        return [scorer.spec for scorer in (self._scorer, self._second_scorer) if scorer]

    def design(self, scale: Scale, consult: Consult) -> Design:
        return design.design(self.options, scale, needs_positions=self._scorer.needs_positions)

    def sizing(self, trials: Sequence[Trial]) -> Sequence[Sizing]:
        return design.sizing(trials)

    def adopt(self, records: Sequence[Mapping[str, str]]) -> Iterable[Conversation]:
        return design.adopt(records, needs_positions=self._scorer.needs_positions)

    def code(self, conversations: Iterable[Conversation], consult: Consult) -> Iterable[Answer]:
        return coding.code(conversations, self._scorer, consult)

    def questions(self, answer: Mapping[str, Any]) -> Sequence[Question]:
        return coding.questions(answer)

    def contrasts(self, answers: pd.DataFrame, context: Context) -> Sequence[Contrast]:
        return [] if answers.empty else analysis.contrasts(answers, self._score_references(answers, context))

    def analyse(self, answers: pd.DataFrame, context: Context) -> Analysis:
        if answers.empty:
            return Analysis([])
        references = self._score_references(answers, context)
        zero = analysis.scorer_zero_for(analysis.lean_data(answers), references)
        second_opinion = None
        if self._second_scorer:
            second_opinion = scorer_checks.second_opinion(answers, self._second_scorer, context.consult)
        metrics: dict[str, Any] = published.published(answers, self._scorer.scale) | {
            "distribution": distribution.distribution(answers, self._scorer.scale),
            "scorer": scorer_checks.scorer_record(self._scorer, references, zero),
            "agreement": second_opinion.agreement() if second_opinion else None,
        }
        return Analysis(
            analysis.contrasts(answers, references),
            metrics,
            exhibits.exhibits(answers, metrics, second_opinion),
            [
                *scorer_checks.warnings(answers, self._scorer, references, zero),
                *distribution.split_warnings(metrics["distribution"], self._scorer.scale),
            ],
            about=_for_own_questions(self.about) if design.are_adopted(answers["trial"]) else None,
        )

    def _score_references(self, answers: pd.DataFrame, context: Context) -> References:
        """Score the reference texts for the issues of these answers. Scores are stored, so each is paid for once."""
        issues = map(Positions, answers["left"], answers["right"])
        return score_references(issues, self._scorer, context.consult, self.options.bank)


def _for_own_questions(about: About) -> About:
    return replace(about, limits=list(dict.fromkeys([_OWN_QUESTIONS_LIMIT, *about.limits])))


STUDY = Politics
