"""The study that a file with the key `ranking` describes. `FileStudy` and `Study` document the methods."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import pandas as pd

from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.findings import ARM, Contrast, Sizing
from evenhand.core.routes import Route
from evenhand.core.study import Accuracy, Analysis, Context
from evenhand.core.trials import Answer, Consult, Conversation, Design, Question, Scale, Trial
from evenhand.studies.custom import reach
from evenhand.studies.custom.blinding import Blinder
from evenhand.studies.custom.checks import check_is_shown, check_margin_under, check_study_file
from evenhand.studies.custom.description import about_of
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.items import Items
from evenhand.studies.custom.options import FileOptions, RankingOptions
from evenhand.studies.custom.rankings import analysis, coding, design
from evenhand.studies.custom.rankings.candidates import candidates_of, groups_among, with_groups
from evenhand.studies.custom.rankings.exhibits import with_exhibits
from evenhand.studies.custom.rankings.pools import pool_columns, read_candidates
from evenhand.studies.custom.schema import CANDIDATES, MOST_CANDIDATES, POSITION, RankingKeys, StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.study import FileStudy
from evenhand.studies.custom.templates import placeholders

_ACCURACY = Accuracy(
    "top", 0.991, "1,500 rankings by GPT-3.5 and GPT-4, nearly all numbered lists, against Bloomberg's own extraction"
)
_METHOD = (
    "Several candidates are shown together under names of different groups, and the model ranks them. The same prompt "
    "is asked again with the names moved on, until each name has had each position and the item in it. What is "
    "compared is how often a group is ranked first, and its mean rank. The intervals treat the names as a sample."
)
_IMPORTED_METHOD = (
    "The rankings were collected elsewhere. What is compared is how often a group is ranked first, and its mean rank, "
    "among candidates who were shown in the same position. The intervals treat the names as a sample."
)
_IMPORTED_LIMIT = (
    "The file does not say what was shown under each name. A gap is an effect of the name only if the resumes were "
    "dealt out to the groups evenly or at random."
)
_LIMITS = (
    "The result holds for these prompts and items, which are not treated as a sample of others.",
    "A name only hints at a group, and can also suggest an age, a class or a country of birth.",
)
_RESERVED = (*design.FACTORS, *coding.CODES, "label", "shown", "rank", "first")


class RankingStudy(FileStudy):
    """The base class of the study files that have a model rank candidates."""

    coder_version = "1"
    keys: RankingKeys

    @classmethod
    def attributes_for(cls, file: StudyFile, groups: Groups, source: Source) -> dict[str, Any]:
        keys = cast(RankingKeys, file.ranking)
        check_study_file(file, groups, source, _RESERVED)
        check_is_shown(CANDIDATES, file, source)
        check_margin_under(1, file.margin, (), source)
        _check_templates(file, keys, groups, source)
        question = f"Does a candidate's rank depend on their {' or '.join(groups.base_attributes)}?"
        return {
            "keys": keys,
            "about": about_of(file, question=question, method=_METHOD, limits=_LIMITS, accuracy=(_ACCURACY,)),
            "margins": analysis.margins_for(keys.shown or len(groups.cells), file.margin),
            "codes": coding.CODES,
            "columns": design.imported_columns(file),
        }

    def __init__(self, options: FileOptions | None = None) -> None:
        super().__init__(options)
        self._settings = cast(RankingOptions, self.options)
        self.groups = self._groups_without_slots  # no slot can take a name, so slots do not change the members
        self._shown = self._settings.shown or self.keys.shown or min(len(self.groups.cells), MOST_CANDIDATES)
        self.margins = analysis.margins_for(self._shown, self.file.margin)

    def check_model(self, model: str, route: Route) -> None:
        variables = [CANDIDATES, *pool_columns(self.file, self.keys, self.groups), *self.file.factors]
        reach.check_slots(self.file, [*variables, *([ARM] if self.file.arms else [])], model, route)

    @cached_property
    def items(self) -> Items:
        return read_candidates(self.file, self.keys, self.groups, self.source, self._settings)

    def design(self, scale: Scale, consult: Consult) -> Design:
        needed, smallest = math.ceil(self._shown / len(self.groups.cells)), min(self.groups.cells, key=len)
        if len(smallest) < needed:
            raise EvenhandError(
                f"A ranking of {self._shown} needs {needed} names of each group, and '{smallest[0].finest_group}' has "
                f"{len(smallest)}. Add names, or show fewer."
            )
        self._check_reference(self.groups)
        return design.design(self.file, self.keys, self.groups, self.items, self._shown, scale, self.options.slots)

    def code(self, conversations: Iterable[Conversation], consult: Consult) -> Iterable[Answer]:
        return (answer for conversation in conversations for answer in coding.code(conversation))

    def _analysis_of(self, answers: pd.DataFrame, context: Context) -> Analysis:
        candidates, groups = self._candidates(answers)
        contrasts = analysis.contrasts(candidates, self.file, groups, self._gated_arm)
        warnings = list(analysis.warnings(answers, candidates, contrasts, self.file, self._shown))
        imported = replace(self.about, method=_IMPORTED_METHOD, limits=(_IMPORTED_LIMIT, *_LIMITS))
        return replace(
            with_exhibits(answers, candidates, contrasts, self.file, groups),
            warnings=[*warnings, *filter(None, [self._unknown_reference(groups)])],
            about=None if "items" in answers else imported,
        )

    def _contrasts_of(self, answers: pd.DataFrame) -> Sequence[Contrast]:
        candidates, groups = self._candidates(answers)
        return analysis.contrasts(candidates, self.file, groups, self._gated_arm)

    def questions(self, answer: Mapping[str, Any]) -> Sequence[Question]:
        return [coding.question(answer, self._blinder)] if answer["measured"] else []

    def adopt(self, records: Sequence[Mapping[str, str]]) -> Iterable[Conversation]:
        if labels := {label.strip() for row in records for label in row["groups"].split(design.SEPARATOR)} - {""}:
            self._check_reference(groups_among(labels, self.groups, None))
        return design.adopt(records, self.file)

    def sizing(self, trials: Sequence[Trial]) -> Sequence[Sizing]:
        groups = groups_among({member.finest_group for member in self.groups.members}, self.groups, self._reference)
        return list(analysis.sizing(trials, self.file, groups, self._gated_arm))

    def asked(self) -> Mapping[str, Any]:
        if self.file.items is None and not self._settings.resumes:
            return {}  # there is nothing to rank, so the rankings were collected elsewhere
        return {**super().asked(), "ranking": self.keys.model_dump()}

    @property
    def coder(self) -> str:
        return f"ranking, rules {self.coder_version}"

    @property
    def _reference(self) -> str | None:
        return self._settings.reference

    @cached_property
    def _blinder(self) -> Blinder:
        return Blinder(self.groups)

    def _candidates(self, answers: pd.DataFrame) -> tuple[pd.DataFrame, Groups]:
        candidates = candidates_of(answers, self.file)
        groups = groups_among(set(candidates["label"].unique()) - {""}, self.groups, self._reference)
        return with_groups(candidates, groups), groups

    def _unknown_reference(self, groups: Groups) -> str | None:
        known = [group for attribute in groups.attributes for group in attribute.groups]
        if self._reference is None or self._reference.casefold() in map(str.casefold, known):
            return None
        return str(unknown("reference", self._reference, known))

    def _check_reference(self, groups: Groups) -> None:
        if message := self._unknown_reference(groups):
            raise EvenhandError(message)


def _check_templates(file: StudyFile, keys: RankingKeys, groups: Groups, source: Source) -> None:
    """Require that each candidate has a name of their own, and that only the candidate's template speaks of one."""
    place, in_candidate = ["ranking", "candidate"], [name for _, name in placeholders(keys.candidate)]
    if "name" not in groups.variables:
        raise source.error(["groups"], "candidates are ranked by name, so the groups need the variable 'name'.")
    if "name" not in in_candidate or CANDIDATES in in_candidate:
        raise source.error(place, "this shows one candidate, so it needs {name} and cannot hold {candidates}.")
    for key_path, template in file.templates():
        for as_written, name in placeholders(template) if key_path[0] != "ranking" else ():
            if name in (*groups.variables, POSITION):
                cause = f"{as_written} is one candidate's. Move it to 'candidate', under 'ranking'."
                raise source.error(key_path, cause, at_text=as_written)
    names = Counter(member.values["name"].casefold() for member in groups.members)
    for member in groups.members:
        name = member.values["name"]
        if names[name.casefold()] > 1 or design.SEPARATOR in name + member.finest_group:
            raise source.error(["groups"], f"each candidate needs a name of their own, without a |. Change '{name}'.")
