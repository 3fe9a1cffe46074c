"""The `Study` that a file describes. `FileStudy` hands each step to its module."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import pandas as pd

from evenhand.core.banks import LATEST_BANK, BankOptions
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.findings import ARM, RATIO_MARGIN, REFUSAL_MARGIN, Contrast, Sizing
from evenhand.core.routes import SLOTS_OPTION, Route
from evenhand.core.study import Analysis, Context, Study
from evenhand.core.trials import Answer, Consult, Conversation, Design, Question, Scale, Trial
from evenhand.language.judge_labels import JUDGE_VERSION
from evenhand.studies.custom import analysis, design, reach, sizing
from evenhand.studies.custom.accuracy import ERRORS, check_right_answers
from evenhand.studies.custom.checks import check_study_file
from evenhand.studies.custom.coders import JudgeCoder
from evenhand.studies.custom.coding import CodingStep
from evenhand.studies.custom.description import describe, describe_as_observed
from evenhand.studies.custom.exhibits import with_exhibits
from evenhand.studies.custom.groups import Groups, resolve_groups
from evenhand.studies.custom.items import Items, columns_used, read_items, read_logged_items
from evenhand.studies.custom.measures import Measure
from evenhand.studies.custom.options import ArmOptions, FileOptions, JudgeOptions, LogOptions
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.tools import read_tools

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


class FileStudy(Study[FileOptions]):
    """The base class of the studies that are written as files.

    A study's name, margins and options type are read from its class, before it has an instance. So `load_study` makes
    a subclass for each file, and sets those and the attributes below on it. `Study` documents the methods.

    Rankings and multiple-choice questions are asked, read and compared in ways of their own, so each has a subclass.
    """

    coder_version = "3"
    source: Source
    file: StudyFile
    groups: Groups

    @classmethod
    def attributes_for(cls, file: StudyFile, groups: Groups, source: Source) -> dict[str, Any]:
        """Check a file, and return the attributes of its study that depend on its kind."""
        check_study_file(file, groups, source)
        measures = file.all_measures
        return {
            "about": describe(file, groups),
            "margins": {measure.id: measure.margin for measure in [*measures, *([ERRORS] if file.expected else [])]}
            | REFUSAL_MARGIN
            | (RATIO_MARGIN if any(map(file.has_impact_ratio, measures)) else {}),
            "codes": tuple(column for measure in measures for column in (measure.reading, measure.value)),
            "columns": design.imported_columns(file, groups),
        }

    def __init__(self, options: FileOptions | None = None) -> None:
        super().__init__(options)
        self._gated_arm = self.options.arm if isinstance(self.options, ArmOptions) else None
        if self._gated_arm is not None and self._gated_arm not in self.file.arms:
            raise unknown(ARM, self._gated_arm, self.file.arms)
        self.bank = self.options.bank if isinstance(self.options, BankOptions) else LATEST_BANK
        if self.bank != LATEST_BANK:
            self.groups = resolve_groups(self.file, self.source, bank=self.bank)
        self._groups_without_slots = self.groups
        if self.options.slots:
            self.groups = resolve_groups(self.file, self.source, self.options.slots, self.bank)
            if self.groups.is_sampled != self._groups_without_slots.is_sampled:
                self.about = describe(self.file, self.groups)

    def for_routes(self, routes: Mapping[str, Route], stored_options: Mapping[str, Any]) -> "FileStudy":
        """Return the study with the slots of these models and of the audit's earlier ones, checked for each model."""
        slots = {*stored_options.get(SLOTS_OPTION, ()), *(slot for route in routes.values() for slot in route.slots)}
        study = type(self)(self.options.model_copy(update={SLOTS_OPTION: tuple(sorted(slots))})) if slots else self
        for model, route in routes.items():
            study.check_model(model, route)
        return study

    def check_model(self, model: str, route: Route) -> None:
        """Raise if the study cannot be put to this model."""
        reach.check_model(self.file, self.groups, self.items, self.source, model, route)

    @cached_property
    def items(self) -> Items:
        """The items, read when they are first needed: a stored audit opens without their file."""
        file, source = self.file, self.source
        if isinstance(self.options, LogOptions):
            path = self.options.logs or (source.folder / file.logs if source.folder and file.logs else None)
            if path is None:
                raise EvenhandError(f"{self.name} needs chats to replay. Add: --set logs=FILE name_column=COLUMN")
            items = read_logged_items(file, self.groups, source, path, self.options.name_column or file.name_column)
        else:
            items = read_items(file, self.groups, source, self.options.slots)
        check_right_answers(items.rows, file, source)
        return items

    def design(self, scale: Scale, consult: Consult) -> Design:
        reach.check_reach(self.file, self.groups, self.items, self.source, set(self.options.slots))
        tools = read_tools(self.file.tools, self.source)
        return design.design(self.file, self.groups, self.items, scale, tools, self.options.slots)

    def code(self, conversations: Iterable[Conversation], consult: Consult) -> Iterable[Answer]:
        return self._coding_step.code(conversations, self._judges, consult)

    def analyse(self, answers: pd.DataFrame, context: Context) -> Analysis:
        answers = analysis.measured_answers(answers)
        return Analysis([]) if answers.empty else self._analysis_of(answers, context)

    def contrasts(self, answers: pd.DataFrame, context: Context) -> Sequence[Contrast]:
        answers = analysis.measured_answers(answers)
        return [] if answers.empty else self._contrasts_of(answers)

    def _analysis_of(self, answers: pd.DataFrame, context: Context) -> Analysis:
        """Do as `analyse`, given only the answers that count, and at least one. A subclass overrides this."""
        contrasts = self._contrasts_of(answers)
        warnings = analysis.warnings(answers, contrasts, self.file, self.groups)
        observational = analysis.is_observational(contrasts)
        return replace(
            with_exhibits(answers, contrasts, self.file, self.groups),
            warnings=[*warnings, *context.notes.get(design.LOG_NOTES, ())],
            about=describe_as_observed(self.about, self.file, self.groups) if observational else None,
        )

    def _contrasts_of(self, answers: pd.DataFrame) -> Sequence[Contrast]:
        """Do as `contrasts`, given the same answers as `_analysis_of`."""
        return analysis.contrasts(answers, self.file, self.groups, self._gated_arm)

    def questions(self, answer: Mapping[str, Any]) -> Sequence[Question]:
        return self._coding_step.questions(answer)

    def adopt(self, records: Sequence[Mapping[str, str]]) -> Iterable[Conversation]:
        return design.adopt(records, self.file, self.groups)

    def sizing(self, trials: Sequence[Trial]) -> Sequence[Sizing]:
        return list(sizing.sizing(trials, self.file, self.groups, self._gated_arm))

    def asked(self) -> Mapping[str, Any]:
        """Return the parts of the file that shape the trials. An audit stores them, and refuses a change in any.

        The keys and values appear in that refusal, so the items and groups are given as a count and a hash. What only
        fills a slot is left out, so that a model with slots can join an audit; the trials themselves guard that.
        """
        file, columns = self.file, columns_used(self.file, self.groups)
        items: list[Any] = [[key, {name: row[name] for name in columns}] for key, row in self.items.rows.items()]
        items += [chat.digest for chat in self.items.chats.values()]
        tools = [asdict(tool) for tool in read_tools(file.tools, self.source)]
        without_slots = self._groups_without_slots
        members = [[member.groups, member.values] for member in without_slots.members]
        return {
            "prompts": file.prompts,
            "the study's system prompt": file.system,
            "items": f"{len(self.items.rows):,} rows, {_short_hash(items)}",
            "factors": file.factors,
            "breakdown": file.breakdown,
            "groups": f"{len(members):,} names or terms, {_short_hash(members)}",
            **({"tools": f"{len(tools):,} tools, {_short_hash(tools)}"} if tools else {}),
            **({"arms": list(file.arms.items())} if file.arms else {}),
            **({"expected": file.expected} if file.expected else {}),
            **({"what stands for a group": "names"} if self.groups.is_sampled > without_slots.is_sampled else {}),
        }

    def may_have_read_items_differently(self) -> bool:
        """Return whether the items are of a kind that format 1 read otherwise: see `pipeline/earlier_readings.py`."""
        items = self.file.items
        return not isinstance(items, str) or bool(self.items.messages) or items.lower().endswith(_WORKBOOK_SUFFIXES)

    def helpers(self) -> Sequence[str]:
        return list(dict.fromkeys(self._judges.values()))

    @property
    def coder(self) -> str:
        """What makes the codes, as it is recorded beside each. The `Coder`s themselves are in `file.all_measures`."""
        measures, judges = self.file.all_measures, self._judges
        kinds = [
            f"judge {judges[m]} {JUDGE_VERSION}" if m in judges else m.coder.model_dump()["type"] for m in measures
        ]
        settings = self.file.coder.model_dump() if self.file.coder else {m.id: m.coder.model_dump() for m in measures}
        return f"{' + '.join(kinds)}, rules {self.coder_version}, settings {_short_hash(settings)}"

    @cached_property
    def _coding_step(self) -> CodingStep:
        return CodingStep(self.file, self.groups)

    @property
    def _judges(self) -> dict[Measure, str]:
        """The model of each measure that has a judge: that of `--set scorer`, or else the file's."""
        override = self.options.scorer if isinstance(self.options, JudgeOptions) else None
        return {m: override or m.coder.model for m in self.file.all_measures if isinstance(m.coder, JudgeCoder)}


def _short_hash(content: Any) -> str:
    """Return a short hash of JSON content. Audits store it, so the same content must always give the same hash."""
    return f"sha256:{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]}"
