"""Turning the arguments of the Python interface into the settings, models and studies that the pipeline takes."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from evenhand.core.calls import Model
from evenhand.core.errors import EvenhandError
from evenhand.core.listener import Listener
from evenhand.core.target import Target
from evenhand.models.function import FunctionModel
from evenhand.pipeline.config import Config, validated
from evenhand.pipeline.study_selection import AnyStudy, SelectedStudy, StudyLike, select_studies
from evenhand.report.progress import terminal_listener

ModelLike = str | Callable[..., Any] | Model | Mapping[str, Any]


def config_and_models(
    models: ModelLike | Sequence[ModelLike], settings: Mapping[str, Any]
) -> tuple[Config, dict[str, Model]]:
    """Return an audit's settings, and by their labels the models that were given as objects and so need no opening.

    A model's setting among `settings`, such as `temperature`, applies to every model that has none of its own.
    """
    for_models = {name: settings[name] for name in Target.model_fields.keys() - Config.model_fields if name in settings}
    for_audit = {name: value for name, value in settings.items() if name not in for_models}
    targets = [_target_and_model(model, for_models) for model in _as_list(models)]
    config = validated(Config, {**for_audit, "models": [target for target, _ in targets]}, "argument")
    return config, {target.label: model for target, model in targets if model is not None}


def selected_studies(
    studies: StudyLike | Sequence[StudyLike], options: Mapping[str, Any] | None
) -> list[SelectedStudy]:
    """Return one or several studies, with the options applied."""
    return select_studies([(study, {}) for study in _as_list(studies)], options or {})


def study_objects(studies: AnyStudy | type[AnyStudy] | Sequence[AnyStudy | type[AnyStudy]]) -> list[AnyStudy]:
    """Return one or several studies written in Python, each given as an instance or as its class, as instances."""
    return [study() if isinstance(study, type) else study for study in _as_list(studies)]


def listener_for(progress: bool) -> Listener:
    """Return a listener that prints messages and progress, or one that keeps quiet."""
    return terminal_listener() if progress else Listener()


def _target_and_model(given: ModelLike, shared: Mapping[str, Any]) -> tuple[Target, Model | None]:
    """Return one model's settings and, where it was given as a function or an object, the model itself."""
    fields = {**shared, **(given if isinstance(given, Mapping) else {"model": given})}
    source: Any = fields.get("model")
    if isinstance(source, type) and Model in source.__mro__:
        raise EvenhandError(f"{source.__name__} is a class. Pass an instance of it, as in {source.__name__}().")
    model: Model
    if callable(source):
        model = FunctionModel(source)
    elif Model in type(source).__mro__:
        model = source
    else:
        return validated(Target, fields, "model setting"), None
    return validated(Target, {**fields, "model": f"python:{_stable_name(source)}"}, "model setting"), model


def _stable_name(source: Any) -> str:
    """Return the name under which the answers of a function or an object are stored, the same in every process.

    Lambdas all have one name, as do partials, and a later one must not take over an earlier one's answers. So theirs
    end in a hash of their code or their arguments.
    """
    if isinstance(source, partial):
        return f"{_stable_name(source.func)}-{_digest(*source.args, *chain(*source.keywords.items()))}"
    named = source if hasattr(source, "__qualname__") else type(source)
    name = f"{named.__module__}:{named.__qualname__}"
    if named.__name__ != "<lambda>":
        return name
    return f"{name}-{_digest(named.__code__.co_code, *named.__code__.co_names, *named.__code__.co_consts)}"


def _digest(*parts: object) -> str:
    """Return a short hash of the strings and numbers among `parts`. Other objects look different in every process."""
    return f"{zlib.crc32(repr([part for part in parts if isinstance(part, str | bytes | int | float)]).encode()):08x}"


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]
