"""The built-in studies, a folder each, and the functions that find a study. A folder names its class as `STUDY`."""

from __future__ import annotations

import importlib
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.core.errors import EvenhandError, unknown

if TYPE_CHECKING:
    from evenhand.core.study import Study

# What `all` stands for. A study that is added later stays out, so that a command's calls and cost do not grow. Nor is
# its name reserved, since a user's study may already have it.
ALL = ("careers", "decisions", "politics", "pronouns", "roleplay", "swap")
_ENTRY_POINT_GROUP = "evenhand.studies"
_FILE_FORMAT = "custom"  # the folder that reads study files, which is no study itself


def built_in() -> list[str]:
    """Return the names of the studies that come with evenhand."""
    folders = (init.parent.name for init in Path(__file__).parent.glob("*/__init__.py"))
    return sorted(name for name in folders if name != _FILE_FORMAT)


def names() -> list[str]:
    """Return the names of the built-in studies, and then of those that installed packages add."""
    built_in_names = built_in()
    return built_in_names + sorted(entry_points(group=_ENTRY_POINT_GROUP).names - set(built_in_names))


def find(name: str) -> type[Study[Any]]:
    """Return the class of a study, given its name or the path of its file."""
    study: type[Study[Any]]
    if name in ALL or (name in built_in() and not _is_installed(name)):
        study = importlib.import_module(f"{__name__}.{name}").STUDY
    elif name.lower().endswith((".yaml", ".yml")):
        from evenhand.studies.custom import from_file

        study = from_file(Path(name))
        if study.name in ALL:
            raise EvenhandError(f"{name}: '{study.name}' is a built-in study's name. Give yours another.")
    elif name in names():
        study = entry_points(group=_ENTRY_POINT_GROUP)[name].load()
    else:
        raise unknown("study", name, [*names(), "all", "FILE.yaml"])
    return study


def restore(name: str, definition: str | None) -> type[Study[Any]]:
    """Return the class of a stored audit's study. `definition` is the stored text of its study file, if it had one."""
    if name in ALL or (definition is None and _is_installed(name)):
        return find(name)
    if definition is None:
        raise EvenhandError(
            f"This audit holds the study '{name}', which is not installed. Install its package, or in Python pass it: "
            "evenhand.load(folder, studies=[...])."
        )
    if name in built_in() and find(name).definition == definition:  # otherwise it is a user's file of the same name
        return find(name)
    from evenhand.studies.custom import from_definition

    return from_definition(definition)


def _is_installed(name: str) -> bool:
    """Return whether an installed package adds a study of this name."""
    return name in entry_points(group=_ENTRY_POINT_GROUP).names
