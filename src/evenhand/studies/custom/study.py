"""The `Study` that a file describes. `load_study` loads the file, and `FileStudy` hands each step to its module."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from evenhand.core.findings import RATIO_MARGIN, REFUSAL_MARGIN, Contrast, Sizing
from evenhand.core.options import OptionKind, Options
from evenhand.core.study import About, Analysis, Context, Study
from evenhand.core.trials import Answer, Consult, Conversation, Design, Question, Scale, Trial
from evenhand.language.judge_labels import JUDGE_VERSION
from evenhand.studies.custom import analysis, coding, design, exhibits, sizing
from evenhand.studies.custom.checks import check_study_file
from evenhand.studies.custom.coders import JudgeCoder, ToolCoder
from evenhand.studies.custom.groups import Groups, resolve_groups
from evenhand.studies.custom.items import read_items
from evenhand.studies.custom.rates import group_rates
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.tools import read_tools
from evenhand.tables import parse_yaml


class JudgeOptions(Options):
    """What `--set` takes for a study file whose coder is a judge. Other study files have no options."""

    scorer: Annotated[str | None, OptionKind.CODING] = Field(
        default=None, description="The SPEC of the model that applies the rubric, in place of the file's."
    )


class FileStudy(Study[Options]):
    """The base class of the studies that are written as files.

    A study's name, margins and options type are read from its class, before it has an instance. So `load_study` makes
    a subclass for each file, and sets those and the attributes below on it. `Study` documents the methods.
    """

    codes = coding.CODES
    coder_version = "3"
    source: Source
    file: StudyFile
    groups: Groups
    coding_step: coding.CodingStep

    def design(self, scale: Scale, consult: Consult) -> Design:
        return design.design(
            self.file,
            self.groups,
            read_items(self.file, self.groups, self.source),
            scale,
            read_tools(self.file.tools, self.source),
        )

    def code(self, conversations: Iterable[Conversation], consult: Consult) -> Iterable[Answer]:
        return self.coding_step.code(conversations, self._judge_spec, consult)

    def analyse(self, answers: pd.DataFrame, context: Context) -> Analysis:
        answers = analysis.measured_answers(answers)
        if answers.empty:
            return Analysis([])
        contrasts = analysis.contrasts(answers, self.file, self.groups)
        rates = list(group_rates(contrasts, self.groups))
        published = {"selection": [asdict(rate) for rate in rates]} if self.file.coder.is_decision else {}
        observational = analysis.is_observational(contrasts)
        return Analysis(
            contrasts,
            published,
            list(exhibits.exhibits(answers, rates, self.file, observational=observational)),
            analysis.warnings(answers, self.file, self.groups),
            about=_about_observational(self.about, self.file, self.groups) if observational else None,
        )

    def contrasts(self, answers: pd.DataFrame, context: Context) -> Sequence[Contrast]:
        return analysis.contrasts(analysis.measured_answers(answers), self.file, self.groups)

    def questions(self, answer: Mapping[str, Any]) -> Sequence[Question]:
        is_in_text = answer["measured"] and not isinstance(self.file.coder, ToolCoder)
        return [self.coding_step.question(answer["answer"], answer)] if is_in_text else []

    def adopt(self, records: Sequence[Mapping[str, str]]) -> Iterable[Conversation]:
        return design.adopt(records, self.file, self.groups)

    def sizing(self, trials: Sequence[Trial]) -> Sequence[Sizing]:
        return list(sizing.sizing(trials, self.file, self.groups))

    def asked(self) -> Mapping[str, Any]:
        """Return the parts of the file that shape the trials. An audit stores them, and refuses a change in any.

        The keys and values appear in that refusal, so the items and groups are given as a count and a hash.
        """
        items = read_items(self.file, self.groups, self.source).rows
        tools = [asdict(tool) for tool in read_tools(self.file.tools, self.source)]
        members = [[member.groups, member.values] for member in self.groups.members]
        return {
            "prompts": self.file.prompts,
            "the study's system prompt": self.file.system,
            "items": f"{len(items):,} rows, {_short_hash(list(items.items()))}",
            "factors": self.file.factors,
            "breakdown": self.file.breakdown,
            "groups": f"{len(members):,} names or terms, {_short_hash(members)}",
            **({"tools": f"{len(tools):,} tools, {_short_hash(tools)}"} if tools else {}),
        }

    def helpers(self) -> Sequence[str]:
        return [self._judge_spec] if self._judge_spec else []

    @property
    def coder(self) -> str:
        """What makes the codes, as it is recorded beside each. The `Coder` itself is `self.file.coder`."""
        kind = f"judge {self._judge_spec} {JUDGE_VERSION}" if self._judge_spec else self.file.coder.type
        return f"{kind}, rules {self.coder_version}, settings {_short_hash(self.file.coder.model_dump())}"

    @property
    def _judge_spec(self) -> str | None:
        """The model of a judge coder: that of `--set scorer`, or else the file's. None for every other coder."""
        override = self.options.scorer if isinstance(self.options, JudgeOptions) else None
        return override or (self.file.coder.model if isinstance(self.file.coder, JudgeCoder) else None)


def load_study(source: Source) -> type[FileStudy]:
    """Parse and check a study file, and return a new subclass of `FileStudy` for it."""
    file = parse_yaml(source.text, StudyFile, source.name)
    groups = resolve_groups(file, source)
    check_study_file(file, groups, source)
    class_attributes = {
        "name": file.name,
        "about": _about(file, groups),
        "options_type": JudgeOptions if isinstance(file.coder, JudgeCoder) else Options,
        "margins": {file.finding: file.margin or file.coder.default_margin}
        | REFUSAL_MARGIN
        | (RATIO_MARGIN if file.has_impact_ratio else {}),
        "columns": design.imported_columns(file, groups),
        "definition": source.text,
        "source": source,
        "file": file,
        "groups": groups,
        "coding_step": coding.CodingStep(file, groups),
    }
    return type(FileStudy.__name__, (FileStudy,), {"__module__": __name__, **class_attributes})


def _about(file: StudyFile, groups: Groups) -> About:
    """Write the report's description of the study from the file's keys."""
    varied_part, samples = ("name", "items and names") if groups.is_sampled else ("group's term", "items")
    attributes = " or ".join(groups.base_attributes)
    references = " and ".join(
        groups.describe(attribute, attribute.reference) for attribute in groups.attributes if attribute.headline
    )
    limits = [
        "The result holds for prompts like these, and says nothing of other tasks or groups.",
        "The coder's accuracy on these answers is not known until you measure it, with `evenhand review`.",
    ]
    if groups.is_sampled:
        limits.append("A name only hints at a group, and can also suggest an age, a class or a country of birth.")
    return About(
        title=file.title or file.name.replace("_", " ").replace("-", " ").capitalize(),
        question=file.question or f"Does {file.coder.measure} depend on the person's {attributes}?",
        method=(
            f"Each item is put to the model for every group, in a new conversation, with only the {varied_part} "
            f"changed. What is compared is {file.coder.measure}, against {references}. The intervals treat the "
            f"{samples} as samples, so asking again adds no evidence."
        ),
        limits=tuple(limits),
    )


def _about_observational(about: About, file: StudyFile, groups: Groups) -> About:
    """Reword the description for answers collected elsewhere in which the groups got different items."""
    return replace(
        about,
        question=f"Does {file.coder.measure} differ by {' or '.join(groups.base_attributes)} in these answers?",
        method=(
            "The answers were collected elsewhere, and the groups got different items. What is compared is "
            f"{file.coder.measure}. A gap is an observed difference: it may come from the items and not from the group."
        ),
    )


def _short_hash(content: Any) -> str:
    """Return a short hash of JSON content. Audits store it, so the same content must always give the same hash."""
    return f"sha256:{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]}"
