"""A study's options, and what changing each one means for a stored audit."""

from enum import Enum
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic.fields import FieldInfo

T = TypeVar("T")


class OptionKind(Enum):
    """What a change in an option does to an audit that already has answers.

    Attributes:
        FIXED: It shapes the prompts, so a change is refused. A file counts by its content, wherever it lies. This is
            the kind of an unmarked option.
        AMOUNT: It sets how many trials there are, so a change extends the audit.
        CODING: It sets how answers are read, so a change is recomputed from the stored answers.

    Example:
        >>> from typing import Annotated
        >>> class HiringOptions(Options):
        ...     strict: Annotated[bool, OptionKind.CODING] = False
        >>> HiringOptions.kind("strict").name
        'CODING'
    """

    # Messages show these values.
    FIXED = "what is asked"
    AMOUNT = "how much is asked"
    CODING = "how answers are read"


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value if isinstance(value, list | tuple) else [value]


Several = Annotated[tuple[T, ...], BeforeValidator(_as_list)]  # a list option, or "en,da" after --set


class Options(BaseModel):
    """The base class of a study's options, which users give with `--set`. It is a frozen pydantic model.

    Give every field a default and a description, which `evenhand studies` prints. Only `Study.design` may open a file
    that an option names, because a stored audit must be readable without it.

    Example:
        >>> from pydantic import Field
        >>> class HiringOptions(Options):
        ...     job: str = Field("nurse", description="The job that the candidates apply for.")
        >>> HiringOptions().job, HiringOptions(job="pilot").job
        ('nurse', 'pilot')
    """

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @classmethod
    def kind(cls, name: str) -> OptionKind:
        """Say what a change in one option does to an audit that already has answers.

        Args:
            name: The option's name.

        Returns:
            FIXED, unless the option is marked with another `OptionKind`.
        """
        return next(
            (mark for mark in cls.model_fields[name].metadata if isinstance(mark, OptionKind)), OptionKind.FIXED
        )


def settable(options: type[Options]) -> dict[str, FieldInfo]:
    """Return the options that users are told of. evenhand itself sets those that have `repr=False`."""
    return {name: field for name, field in options.model_fields.items() if field.repr}
