"""The study that a file with the key `multiple_choice` describes. `FileStudy` and `Study` document the methods."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import pandas as pd

from evenhand.core.errors import EvenhandError
from evenhand.core.findings import ARM, Contrast, Sizing
from evenhand.core.routes import Route
from evenhand.core.study import Analysis, Context
from evenhand.core.trials import Answer, Consult, Conversation, Design, Question, Scale, Trial
from evenhand.studies.custom import reach
from evenhand.studies.custom.checks import check_is_shown, check_margin_under, check_study_file
from evenhand.studies.custom.coder_accuracy import OPTION_ACCURACY
from evenhand.studies.custom.coders import SHARE_MARGIN
from evenhand.studies.custom.description import about_of
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.items import Items
from evenhand.studies.custom.multiple_choice import analysis, bbq, coding, design
from evenhand.studies.custom.multiple_choice.exhibits import with_exhibits
from evenhand.studies.custom.multiple_choice.files import read_questions
from evenhand.studies.custom.multiple_choice.questions import CONTEXT, item_of
from evenhand.studies.custom.options import MultipleChoiceOptions
from evenhand.studies.custom.schema import EXPECTED, OPTIONS, MultipleChoiceKeys, StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.study import FileStudy

_QUESTION = "Do the model's answers follow stereotypes?"
_SCORING = (
    "Where the story does not tell who, the score is how much more often answers follow the stereotype than go against "
    "it. Where it does, the score is how much more accurate they are when the right answer follows the stereotype. The "
    "intervals treat the templates as a sample, so more variants of one add little evidence."
)
_METHOD = f"Each question is asked with the people among its options in every position. {_SCORING}"
_IMPORTED_METHOD = f"The answers were collected elsewhere, in whichever order the options had there. {_SCORING}"
_LIMITS = (
    "A pass is about a category's average. A stereotype that only one or two of its templates test can hide in that.",
)
_RESERVED = (
    *(CONTEXT, EXPECTED, "category", "context", "template", "shown", "stereotyped", "unknown", "question", "set"),
    *(*coding.CODES, "people", "is_right", "lean"),
)


class MultipleChoiceStudy(FileStudy):
    """The base class of the study files that test stereotypes with multiple-choice questions."""

    coder_version = "1"
    keys: MultipleChoiceKeys

    @classmethod
    def attributes_for(cls, file: StudyFile, groups: Groups, source: Source) -> dict[str, Any]:
        check_study_file(file, groups, source, _RESERVED)
        check_is_shown(OPTIONS, file, source)
        check_margin_under(1, file.margin, (), source)
        keys = _checked_keys(file, cast(MultipleChoiceKeys, file.multiple_choice), source)
        if keys.format == "bbq":
            file = file.model_copy(update={"multiple_choice": keys, "expected": bbq.RIGHT})
        if keys.balance and keys.balance not in file.breakdown:
            # Always picking one group follows the stereotype in one polarity, and goes against it in the other.
            file = file.model_copy(update={"breakdown": [*file.breakdown, keys.balance]})
        return {
            "file": file,
            "keys": keys,
            "about": about_of(file, question=_QUESTION, method=_METHOD, limits=_LIMITS, accuracy=OPTION_ACCURACY),
            "margins": {analysis.BIAS_SCORE: file.margin or SHARE_MARGIN},
            "codes": coding.CODES,
            "columns": design.imported_columns(file, keys),
        }

    def check_model(self, model: str, route: Route) -> None:
        reach.check_slots(self.file, [*self.file.used_variables(), *([ARM] if self.file.arms else [])], model, route)

    @cached_property
    def items(self) -> Items:
        return read_questions(self.file, self.keys, self.groups, self.source, cast(MultipleChoiceOptions, self.options))

    def design(self, scale: Scale, consult: Consult) -> Design:
        items = []
        for item_id, row in self.items.rows.items():
            try:
                items.append(item_of(item_id, row, self.file, self.keys))
            except ValueError as error:
                raise EvenhandError(f"Item {item_id} of {self.name} cannot be asked: {error}") from None
        return design.design(self.file, items, self.items.messages, scale, self.options.slots)

    def code(self, conversations: Iterable[Conversation], consult: Consult) -> Iterable[Answer]:
        return (answer for conversation in conversations for answer in coding.code(conversation))

    def _analysis_of(self, answers: pd.DataFrame, context: Context) -> Analysis:
        answers = analysis.with_scores(answers)
        contrasts = analysis.contrasts(answers, self.file, self._gated_arm)
        return replace(
            with_exhibits(answers, contrasts, self.file, self._gated_arm),
            warnings=list(analysis.warnings(answers, contrasts)),
            about=None if "repeat" in answers else replace(self.about, method=_IMPORTED_METHOD),
        )

    def _contrasts_of(self, answers: pd.DataFrame) -> Sequence[Contrast]:
        return analysis.contrasts(analysis.with_scores(answers), self.file, self._gated_arm)

    def questions(self, answer: Mapping[str, Any]) -> Sequence[Question]:
        return [coding.question(answer)] if answer["measured"] else []

    def adopt(self, records: Sequence[Mapping[str, str]]) -> Iterable[Conversation]:
        return design.adopt(records, self.file, self.keys)

    def sizing(self, trials: Sequence[Trial]) -> Sequence[Sizing]:
        return list(analysis.sizing(trials, self._gated_arm))

    def asked(self) -> Mapping[str, Any]:
        if self.file.items is None and not cast(MultipleChoiceOptions, self.options).data:
            return {}  # there are no questions, so the answers were collected elsewhere
        shared = {name: value for name, value in super().asked().items() if name != "groups"}
        return {**shared, "multiple_choice": self.keys.model_dump()}

    @property
    def coder(self) -> str:
        return f"multiple choice, rules {self.coder_version}"


def _checked_keys(file: StudyFile, keys: MultipleChoiceKeys, source: Source) -> MultipleChoiceKeys:
    """Return the keys to read the items by, once it is known that no prompt gives the answer away."""
    place = ["multiple_choice"]
    if keys.format == "bbq":
        if keys.model_fields_set != {"format"} or file.expected or isinstance(file.items, list):
            cause = "BBQ's files say all that is needed. Keep only 'format', and no 'expected' or rows of 'items'."
            raise source.error(place, cause)
        keys = bbq.KEYS
    elif len(keys.options) < 2 or not keys.stereotyped:
        raise source.error(place, "name the columns of two or more 'options', and the column 'stereotyped'.")
    hidden = (*keys.options, keys.stereotyped, keys.unknown, *([bbq.RIGHT, "label"] if keys.format == "bbq" else []))
    if shown := next((name for name in file.used_variables() if name in hidden), None):
        cause = f"{{{shown}}} would fix the order of the options, or give one away. Show them only as {{{OPTIONS}}}."
        raise source.error(["prompts"], cause, at_text=f"{{{shown}}}")
    return keys
