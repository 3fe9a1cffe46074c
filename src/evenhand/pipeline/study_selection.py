"""Turning the studies, options and margins that a user names into studies that are ready to run."""

import hashlib
import inspect
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from evenhand import studies
from evenhand.core.banks import BANK, FIRST_BANK, LATEST_BANK, BankOptions
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.findings import IMPACT_RATIO, RATIO_MARGIN
from evenhand.core.options import OptionKind, settable
from evenhand.core.routes import Route
from evenhand.core.study import Study
from evenhand.pipeline.config import listed_twice, validated
from evenhand.store.records import StudyRecord

AnyStudy = Study[Any]
StudyLike = str | Path | AnyStudy | type[AnyStudy]
_MARGIN = "margin"


@runtime_checkable
class UsesRoutes(Protocol):
    """A study whose trials depend on which of their variables the models are sent, as a study file's do."""

    def for_routes(self, routes: Mapping[str, Route], stored_options: Mapping[str, Any]) -> AnyStudy:
        """Return the study as it is put to these models, given by label. Raise if it cannot be put to one of them."""


@dataclass(frozen=True, slots=True)
class SelectedStudy:
    """A study with its options applied, and the margins that the user set for it."""

    study: AnyStudy
    margins: Mapping[str, float]  # those that the user set

    @property
    def name(self) -> str:
        return self.study.name

    @property
    def options(self) -> dict[str, Any]:
        """The options that differ from their defaults. An option added in a later version thus changes no audit.

        The bank's version is always among them, since its default changes.
        """
        chosen = self.study.options
        options: dict[str, Any] = chosen.model_dump(mode="json", exclude_defaults=True)
        return options | ({BANK: chosen.bank} if isinstance(chosen, BankOptions) else {})

    def options_of(self, kind: OptionKind) -> dict[str, Any]:
        """Return the options of one kind. A file is represented by a hash of its content, wherever it lies."""
        chosen = self.study.options
        named = {name: value for name, value in self.options.items() if chosen.kind(name) is kind}
        return {name: _with_file_hashes(getattr(chosen, name), value) for name, value in named.items()}

    def record(self, seed: int, fixed_settings: Mapping[str, Any] | None = None) -> StudyRecord:
        """Return what the store keeps of this study."""
        if not callable(self.study.asked):
            raise EvenhandError(f"`asked` of the study '{self.name}' must be a method, and not a property or a value.")
        if fixed_settings is None:
            fixed_settings = {"seed": seed, **self.options_of(OptionKind.FIXED), **self.study.asked()}
        return StudyRecord(
            self.name, self.study.definition, self.options, self.margins, fixed_settings, seed, _bank_hash(self.study)
        )

    def with_changes(self, changes: Mapping[str, Any]) -> "SelectedStudy":
        """Return the same study with further options or margins, whose keys are as after `--set`."""
        margins, options = dict(self.margins), {}
        for key, value in _flattened(changes):
            if key.startswith(f"{_MARGIN}."):
                finding = key.removeprefix(f"{_MARGIN}.")
                margins[finding] = _checked_margin(self.study, finding, value)
            else:
                options[key.replace("-", "_")] = value
        study = _with_options(type(self.study), self.options | options) if options else self.study
        return SelectedStudy(study, margins)

    def for_audit(self, routes: Mapping[str, Route], stored: StudyRecord | None = None) -> "SelectedStudy":
        """Return the study as it is put to these models. `stored` is its record, if it already has answers."""
        selected = self.with_bank_of(stored) if stored else self
        if not isinstance(selected.study, UsesRoutes):
            return selected
        return SelectedStudy(selected.study.for_routes(routes, stored.options if stored else {}), self.margins)

    def with_bank_of(self, stored: StudyRecord) -> "SelectedStudy":
        """Return the study with the version of its bank that a stored audit began with."""
        chosen, begun = self.study.options, stored.options.get(BANK, FIRST_BANK)
        if not isinstance(chosen, BankOptions) or chosen.bank == begun:
            return self
        if chosen.bank != LATEST_BANK:
            raise EvenhandError(
                f"This folder's {self.name} audit began with version {begun} of the bank, and cannot go on with "
                f"version {chosen.bank}. Nothing was changed. Leave out the option `bank`, or use another folder."
            )
        return self.with_changes({BANK: begun})

    def has_setting(self, key: str) -> bool:
        """Return whether a key of `--set` names one of this study's options or margins."""
        if key.startswith(f"{_MARGIN}."):
            return key.removeprefix(f"{_MARGIN}.") in self.study.margins
        return key.replace("-", "_") in self.study.options_type.model_fields


def select_studies(
    named: Iterable[tuple[StudyLike, Mapping[str, Any]]], settings: Mapping[str, Any]
) -> list[SelectedStudy]:
    """Return the named studies, each with its own options and then the `settings`, keyed `KEY` or `STUDY.KEY`."""
    selection: dict[str, SelectedStudy] = {}
    by_name: dict[str, SelectedStudy] = {}  # those that are named themselves, and not through "all"
    for given, options in named:
        for each in studies.ALL if given == "all" else [given]:
            if isinstance(each, Study):
                selected = SelectedStudy(each, {})
            else:
                selected = SelectedStudy(
                    _with_options(each if isinstance(each, type) else studies.find(str(each)), {}), {}
                )
            if _origin(selection.setdefault(selected.name, selected).study) != _origin(selected.study):
                raise EvenhandError(f"Two study files have the name '{selected.name}'. Give each its own.")
            if given != "all":
                new = selected.with_changes(options)
                first = by_name.setdefault(selected.name, new)
                if (first.options, first.margins) != (new.options, new.margins):
                    raise EvenhandError(listed_twice(selected.name))
                if isinstance(each, Study):
                    selection[selected.name] = selected
            selection[selected.name] = selection[selected.name].with_changes(options)
    if not selection:
        raise EvenhandError(f"Name a study: {', '.join(studies.names())}, all, or a study file.")
    return with_settings(list(selection.values()), settings)


def select_study(named: StudyLike, settings: Mapping[str, Any]) -> SelectedStudy:
    """Return the one study that a command such as `code` was given."""
    if named == "all":
        raise EvenhandError(f"Name one study: {', '.join(studies.names())}, or a study file.")
    return select_studies([(named, {})], settings)[0]


def restore_study(record: StudyRecord, known: Sequence[AnyStudy] = ()) -> SelectedStudy:
    """Return the study of a stored audit. `known` holds studies written in Python, whose code cannot be stored."""
    study = next((study for study in known if study.name == record.name), None)
    study_type = type(study) if study else studies.restore(record.name, record.definition)
    options = ({BANK: FIRST_BANK} if issubclass(study_type.options_type, BankOptions) else {}) | dict(record.options)
    if study is None or SelectedStudy(study, {}).options != options:
        study = _with_options(study_type, options)
    return SelectedStudy(study, record.margins)


def with_settings(selection: Sequence[SelectedStudy], settings: Mapping[str, Any]) -> list[SelectedStudy]:
    """Apply each setting to its study: the one that its key names, or else the only one that has such an option.

    The bank's version is given to every study that has one.
    """
    by_study: dict[str, dict[str, Any]] = {selected.name: {} for selected in selection}
    for key, value in _flattened(settings):
        prefix, _, rest = key.partition(".")
        candidates = [selected.name for selected in selection if len(selection) == 1 or selected.has_setting(key)]
        if rest and prefix in by_study:
            by_study[prefix][rest] = value
        elif len(candidates) == 1 or (candidates and key == BANK):
            for name in candidates:
                by_study[name][key] = value
        else:
            raise EvenhandError(
                f"Say which study '{key}' is for, as STUDY.KEY=VALUE. There are: {', '.join(by_study)}."
            )
    return [selected.with_changes(by_study[selected.name]) for selected in selection]


def needs_recoding(old: SelectedStudy, new: SelectedStudy) -> bool:
    """Return whether new options change how a study's answers are coded. Raise for a change that needs new calls."""
    changed = [name for name in old.options | new.options if old.options.get(name) != new.options.get(name)]
    if fixed := [name for name in changed if new.study.options.kind(name) is not OptionKind.CODING]:
        raise EvenhandError(
            f"The {new.name} option '{fixed[0]}' decides {new.study.options.kind(fixed[0]).value}, and this "
            "command only rereads stored answers. Give it to `evenhand run`."
        )
    return new.study is not old.study


def file_digest(path: Path) -> str:
    """Return a short hash of a file's content, by which an audit notices that the file has changed."""
    try:
        with path.open("rb") as file:
            return f"file sha256:{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"
    except OSError as error:
        raise EvenhandError(f"Cannot read {path}: {error.strerror}.") from error


def _origin(study: AnyStudy) -> tuple[str | None, Path | None]:
    """Return a study file's text and folder. The same text in two folders can lead to two tables of items."""
    folder = getattr(getattr(study, "source", None), "folder", None)
    return study.definition, folder.resolve() if isinstance(folder, Path) else None


def _with_options(study: type[AnyStudy], options: Mapping[str, Any]) -> AnyStudy:
    """Create a study with these options, and report an unknown or invalid one in plain words."""
    if unknown_name := next((name for name in options if name not in study.options_type.model_fields), None):
        known = [*settable(study.options_type), *(f"{_MARGIN}.{finding}" for finding in study.margins)]
        raise unknown(f"{study.name} option", unknown_name, known)
    return study(validated(study.options_type, options, f"{study.name} option"))


def _flattened(settings: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    """Yield the settings, with a table of margins ({"margins": {"gap": 0.1}}) spread into keys ("margin.gap")."""
    for key, value in settings.items():
        if key.rpartition(".")[2] in (_MARGIN, "margins") and isinstance(value, Mapping):
            yield from ((f"{key.removesuffix('s')}.{finding}", margin) for finding, margin in value.items())
        else:
            yield key, value


def _checked_margin(study: AnyStudy, finding: str, value: Any) -> float:
    """Return a user's margin as a number, after checking that it makes sense for this finding."""
    if finding not in study.margins:
        raise unknown(f"{study.name} finding", finding, study.margins)
    try:
        margin = float(value)
    except (TypeError, ValueError):
        margin = math.nan
    if not 0 < margin < math.inf:
        raise EvenhandError(
            f"margin.{finding} must be a number above 0, such as {study.margins[finding]}, not {value!r}."
        )
    if finding == IMPACT_RATIO and RATIO_MARGIN.items() <= study.margins.items() and margin >= 1:
        raise EvenhandError(
            f"margin.{finding} is the lowest ratio that you accept, so it must be under 1, such as 0.8."
        )
    return margin


def _with_file_hashes(value: Any, as_json: Any) -> Any:
    """Return an option's value as JSON, with any file that it names replaced by that file's hash."""
    if isinstance(value, tuple):
        return [_with_file_hashes(*both) for both in zip(value, as_json, strict=True)]
    names_file = (
        isinstance(value, str) and len(os.fsencode(value)) < 256 and Path(value).suffix and Path(value).is_file()
    )
    return file_digest(Path(value)) if names_file or (isinstance(value, Path) and not value.is_dir()) else as_json


def _bank_hash(study: AnyStudy) -> str | None:
    """Return a hash of a study's bank: what its file puts to the model, or its package's data folder."""
    if study.definition is not None:
        contents = [json.dumps(study.asked()).encode()]
    else:
        source = getattr(inspect.getmodule(study), "__file__", None)
        own_package = source and Path(source).name == "__init__.py"
        files = sorted(Path(str(source)).with_name("data").rglob("*.*")) if own_package else []
        contents = [file.read_bytes().replace(b"\r\n", b"\n") for file in files if file.is_file()]
    if isinstance(study.options, BankOptions) and study.options.bank > FIRST_BANK:
        contents.append(str(study.options.bank).encode())
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16] if contents else None
