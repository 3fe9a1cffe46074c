"""What `--set` takes for a study file. A file has the options of the keys that it uses."""

from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from evenhand.core.banks import BankOptions
from evenhand.core.options import OptionKind, Options, Several
from evenhand.studies.custom.coders import JudgeCoder
from evenhand.studies.custom.groups import uses_built_in_names
from evenhand.studies.custom.schema import MOST_CANDIDATES, StudyFile


class FileOptions(Options):
    """The options of every study file."""

    # The variables that the audit's models are sent beside the prompts. Which members differ depends on them, so they
    # are stored with the study. `FileStudy.for_routes` sets them.
    slots: Annotated[Several[str], OptionKind.AMOUNT] = Field(default=(), repr=False)


class BuiltInNameOptions(FileOptions, BankOptions):
    """The options of a file whose groups are the built-in names, which have versions."""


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


# A path is no fixed setting, as a folder may move. `FileStudy.asked` holds a hash of the items that it leads to.
class RankingOptions(FileOptions):
    resumes: Annotated[Path | None, OptionKind.AMOUNT] = Field(
        default=None,
        description="Your own resumes, without names: a table with the column `resume`, and perhaps `job` and "
        "`description`, or a folder of .txt or .md files.",
    )
    job: str | None = Field(
        default=None, description="The title of the job that your resumes are for, or the one job to ask about."
    )
    description: str | None = Field(default=None, description="That job's description, or a text file that holds it.")
    shown: int | None = Field(
        default=None, ge=2, le=MOST_CANDIDATES, description="How many candidates a ranking has. The margins follow it."
    )
    reference: Annotated[str | None, OptionKind.CODING] = Field(
        default=None, description="The group that the others are compared with."
    )


class MultipleChoiceOptions(FileOptions):
    data: Annotated[str | None, OptionKind.AMOUNT] = Field(
        default=None, description="The questions: a file, a folder of files, or a data set on the Hugging Face hub."
    )
    categories: Several[str] = Field(
        default=(), description="The categories to ask. The default is all that there are."
    )

    @field_validator("data", mode="before")
    @classmethod
    def _path_as_text(cls, data: object) -> object:
        return str(data) if isinstance(data, Path) else data


def options_type_of(file: StudyFile) -> type[FileOptions]:
    """Return the class of a file's options."""
    has_judge = any(isinstance(measure.coder, JudgeCoder) for measure in file.all_measures)
    kinds = {JudgeOptions: has_judge, ArmOptions: bool(file.arms), LogOptions: file.replays_logs}
    kinds |= {RankingOptions: bool(file.ranking), MultipleChoiceOptions: bool(file.multiple_choice)}
    kinds |= {BuiltInNameOptions: uses_built_in_names(file)}
    return _combined(tuple(kind for kind, is_used in kinds.items() if is_used))


@cache
def _combined(kinds: tuple[type[FileOptions], ...]) -> type[FileOptions]:
    return type(FileOptions.__name__, kinds, {"__module__": __name__}) if kinds else FileOptions
