"""Finding what to cite for a study, among the entries of data/references.toml."""

import textwrap
from functools import cache
from typing import Any

from evenhand.core import bundled
from evenhand.core.references import Credits, Reference
from evenhand.core.study import Study
from evenhand.studies import ALL

_LONGEST_LABEL = 60  # characters of a user's own source, where running text cites it


def credits_of(study: Study[Any]) -> Credits:
    """Return the publication that a study follows, and the data that it draws on."""
    catalogue = _catalogue()
    uses = [study.name] if study.definition is None and study.name in ALL else _parts_of_file(study)
    keys = dict.fromkeys(key for part in uses for key in catalogue["data"].get(part, ()))
    return Credits(_design_source(study), tuple(Reference.of(key, catalogue["references"][key]) for key in keys))


@cache
def _catalogue() -> dict[str, Any]:
    return bundled.mapping(__file__, "references.toml")


def _design_source(study: Study[Any]) -> Reference | None:
    """Return the entry that the study's `source` names. A user's own source is passed on in the user's words."""
    source, catalogue = study.about.source, _catalogue()
    for key, phrase in catalogue["designs"].items():
        if phrase.casefold() in source.casefold():
            return Reference.of(key, catalogue["references"][key])
    label = textwrap.shorten(source, _LONGEST_LABEL, placeholder="…")
    return Reference(f"source-of-{study.name}", label, "misc", (), {"note": source}) if source else None


def _parts_of_file(study: Study[Any]) -> list[str]:
    """Return the built-in parts that a study file uses: its kinds of coder, and the built-in names."""
    if study.definition is None:
        return []
    from evenhand.studies.custom.study import FileStudy

    if not isinstance(study, FileStudy):
        return []
    has_names = isinstance(study.file.groups, list) and study.groups.is_sampled
    coders = [f"{measure.coder.model_dump()['type']} coder" for measure in study.file.all_measures]
    return [*(["built-in names"] if has_names else []), *coders]
