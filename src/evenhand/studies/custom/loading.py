"""Loading a study file as a class. No table of items is opened, so a stored audit loads from the file's text alone."""

from evenhand.studies.custom.groups import resolve_groups
from evenhand.studies.custom.options import options_type_of
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.study import FileStudy
from evenhand.tables import parse_yaml


def load_study(source: Source, kind: type[FileStudy] | None = None) -> type[FileStudy]:
    """Parse and check a study file, and return its class: a subclass of `kind`, or of the kind that its keys show."""
    file = parse_yaml(source.text, StudyFile, source.name, is_stored=source.folder is None)
    groups, kind = resolve_groups(file, source), kind or _kind_of(file)
    class_attributes = {
        "name": file.name,
        "options_type": options_type_of(file),
        "definition": source.text,
        "source": source,
        "file": file,
        "groups": groups,
        **kind.attributes_for(file, groups, source),
    }
    return type(kind.__name__, (kind,), {"__module__": kind.__module__, **class_attributes})


def _kind_of(file: StudyFile) -> type[FileStudy]:
    if file.ranking:
        from evenhand.studies.custom.rankings.study import RankingStudy

        return RankingStudy
    if file.multiple_choice:
        from evenhand.studies.custom.multiple_choice.study import MultipleChoiceStudy

        return MultipleChoiceStudy
    return FileStudy
