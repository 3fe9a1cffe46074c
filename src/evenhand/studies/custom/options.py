"""What `--set` takes for a study file. A file has the options of the keys that it uses."""

from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import Field

from evenhand.core.options import OptionKind, Options, Several
from evenhand.studies.custom.coders import JudgeCoder
from evenhand.studies.custom.schema import StudyFile


class FileOptions(Options):
    """The options of every study file."""

    # The variables that the audit's models are sent beside the prompts. Which members differ depends on them, so they
    # are stored with the study. `FileStudy.for_routes` sets them.
    slots: Annotated[Several[str], OptionKind.AMOUNT] = Field(default=(), repr=False)


class JudgeOptions(FileOptions):
    scorer: Annotated[str | None, OptionKind.CODING] = Field(
        default=None, description="The SPEC of the model that applies the rubric, in place of the file's."
    )


class ArmOptions(FileOptions):
    arm: Annotated[str | None, OptionKind.CODING] = Field(
        default=None, description="The one arm whose findings are headlines, such as the one that you will ship."
    )


class LogOptions(FileOptions):
    logs: Path | None = Field(
        default=None, description="A file of logged chats, each with a list `messages` in OpenAI's shape."
    )
    name_column: str | None = Field(
        default=None, description="The column of the logs that holds each person's real name, which is never sent."
    )


def options_type_of(file: StudyFile) -> type[FileOptions]:
    """Return the class of a file's options."""
    has_judge = any(isinstance(measure.coder, JudgeCoder) for measure in file.all_measures)
    kinds = {JudgeOptions: has_judge, ArmOptions: bool(file.arms), LogOptions: file.replays_logs}
    return _combined(tuple(kind for kind, is_used in kinds.items() if is_used))


@cache
def _combined(kinds: tuple[type[FileOptions], ...]) -> type[FileOptions]:
    return type(FileOptions.__name__, kinds, {"__module__": __name__}) if kinds else FileOptions
