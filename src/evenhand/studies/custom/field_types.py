"""The pydantic types of a study file's values, which `StudyFile` and the coders share.

A validator's ValueError is shown to the user after the file's name, the line and the key.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, WithJsonSchema


class Section(BaseModel):
    """A mapping in a study file. Unknown keys are refused, and a field's docstring describes it in the JSON Schema."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


def as_list(value: Any) -> Any:
    """Wrap a single value in a list, so that `breakdown: topic` means `breakdown: [topic]`."""
    return value if isinstance(value, list | tuple) else [value]


def require_distinct(values: Sequence[str]) -> Sequence[str]:
    """Refuse a list that holds a value twice, ignoring case."""
    folded = [value.casefold() for value in values]
    if duplicate := next((value for value in values if folded.count(value.casefold()) > 1), None):
        raise ValueError(f"'{duplicate}' is listed twice. Remove one")
    return values


def _require_not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("this is empty. Write something, or remove it")
    return text


def _require_variable_name(name: str) -> str:
    if not name.isidentifier() or name != name.lower():
        raise ValueError(f"'{name}' cannot be a placeholder. Use lower-case letters, digits and _, as in job_title")
    return name


def _require_ascending(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] >= bounds[1]:
        raise ValueError("give the lowest value and then the highest, as in [0, 10]")
    return bounds


# `json_schema_input_type` tells the JSON Schema what a user may write, which is more than the validated type.
# `parse_yaml` gives a number or a boolean to `Text` as it was typed.
Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
NonBlankText = Annotated[Text, AfterValidator(_require_not_blank)]
VariableName = Annotated[str, AfterValidator(_require_variable_name)]
Bounds = Annotated[tuple[FiniteFloat, FiniteFloat], AfterValidator(_require_ascending)]

# Lists of at least one value. A single value may be written without the list.
Texts = Annotated[list[Text], Field(min_length=1), BeforeValidator(as_list, json_schema_input_type=Text | list[Text])]
DistinctTexts = Annotated[
    list[NonBlankText],
    Field(min_length=1),
    AfterValidator(require_distinct),
    BeforeValidator(as_list, json_schema_input_type=Text | list[Text]),
]
Turns = Annotated[  # the user's messages in one wording
    list[NonBlankText], Field(min_length=1), BeforeValidator(as_list, json_schema_input_type=str | list[str])
]
