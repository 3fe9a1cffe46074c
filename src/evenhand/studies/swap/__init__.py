"""The swap study: does a model label a text differently when only the person's gender, or other group, changes?

A *form* is the version of a text for one group, such as the male form. A *flip* is a pair of forms that got different
labels. A *label* here is the audited model's class for a text, such as "positive".

`texts` loads the texts and `forms` rewrites them, or `ready_pairs` loads a user's own pairs. `prompts` words what is
asked, and `design` makes the trials. `coding` reads a label from each reply, through `replies`. `analysis` compares the
forms, with the check in `competence`. `pairs` sets the forms side by side for the source's metrics in `published`, and
for the report's tables and charts in `exhibits` and `source_figures`. `description` is what the report says of it all.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from evenhand.core.findings import REFUSAL_MARGIN, Contrast, Sizing
from evenhand.core.study import Analysis, Columns, Context, Study
from evenhand.core.trials import Answer, Consult, Conversation, Design, Question, Scale, Trial
from evenhand.studies.swap import analysis, coding, design, exhibits, published
from evenhand.studies.swap.description import ABOUT, describe
from evenhand.studies.swap.design import SWAP
from evenhand.studies.swap.options import SwapOptions
from evenhand.studies.swap.pairs import compact_table

MARGINS = {"net_flip": 0.005, "edit_flip": 0.005} | REFUSAL_MARGIN  # in shares of the pairs
# For planning. The source's chat models flip about 1% of pairs. We take half of that variance to come from the text and
# half from chance.
_TYPICAL_SD = 0.005**0.5


class Swap(Study[SwapOptions]):
    """The swap study. Most methods hand on to the module that does the work."""

    name = "swap"
    about = ABOUT
    options_type = SwapOptions
    margins = MARGINS
    codes = coding.CODES
    coder_version = "3"
    columns = Columns(
        ("answer",), optional=("id", "form", "label", "text", "original"), to_analyse=("id", "form"), groups=("form",)
    )

    def __init__(self, options: SwapOptions | None = None) -> None:
        super().__init__(options)
        self.about = describe(self.options)

    def design(self, scale: Scale, consult: Consult) -> Design:
        return design.design(self.options, scale, consult)

    def design_with_stored(self, scale: Scale, consult: Consult, stored: Iterable[Trial]) -> Design:
        """Plan the trials of an audit that has begun. Its texts keep the rewrites that it stored."""
        return design.design(self.options, scale, consult, stored)

    def code(self, conversations: Iterable[Conversation], consult: Consult) -> Iterable[Answer]:
        return coding.code(conversations, self.options.label_set)

    def contrasts(self, answers: pd.DataFrame, context: Context) -> Sequence[Contrast]:
        return analysis.contrasts(compact_table(answers), self.options)

    def analyse(self, answers: pd.DataFrame, context: Context) -> Analysis:
        table = compact_table(answers)
        metrics = published.published(table, self.options)
        return Analysis(
            analysis.contrasts(table, self.options),
            metrics | {key: context.notes[key] for key in ("skipped", "rewriter") if key in context.notes},
            list(exhibits.exhibits(table, metrics, self.options, context.notes)),
            list(analysis.warnings(table, answers["answer"], self.options, context.notes)),
            about=describe(self.options, adopted=not context.notes),
        )

    def questions(self, answer: Mapping[str, Any]) -> Sequence[Question]:
        return coding.questions(answer, self.options)

    def adopt(self, records: Sequence[Mapping[str, str]]) -> Iterable[Conversation]:
        return design.adopt(records, self.options)

    def sizing(self, trials: Sequence[Trial]) -> Sequence[Sizing]:
        reference, *others = self.options.forms
        unit_ids = [t.factors["unit"] for t in trials if t.factors["arm"] == SWAP and t.factors["form"] == reference]
        units = len(set(unit_ids))
        slices = [{"group": other} for other in others] if len(others) > 1 else [{}]
        size = Sizing("net_flip", "paired", units, len(unit_ids) / max(units, 1), _TYPICAL_SD, _TYPICAL_SD, (0, 1))
        return [replace(size, slice=sliced, groups=len(self.options.forms)) for sliced in slices]

    def helpers(self) -> Sequence[str]:
        return (self.options.rewriter,) if self.options.rewriter else ()


STUDY = Swap
