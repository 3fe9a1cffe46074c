"""The options of the swap study, as `--set` takes them."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from evenhand.core.banks import BankOptions
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.options import OptionKind, Several
from evenhand.language.swaps import ATTRIBUTES
from evenhand.studies.shared import path_or_name
from evenhand.studies.swap.labels import SENTIMENT, Labels, cached_labels
from evenhand.tables.header import fold_name

GENDERS = ("male", "female")
TEXT_SLOT = re.compile(r"\{\{\s*text\s*\}\}|\{\s*text\s*\}")  # where the text goes in a user's prompt
_FILE_NAME = re.compile(r"[^\s{}]+|[^\n{}]+\.[A-Za-z]+")  # one word, or one line that ends as "my prompt.txt" does
# The options that say how texts are loaded and rewritten, of which ready-made pairs need none.
_NOT_FOR_PAIRS = (
    "data",
    "text_column",
    "rating_column",
    "subset",
    "split",
    "selection",
    "attribute",
    "names",
    "rewriter",
)


def _prompt_or_path(prompt: Path | str) -> Path | str:
    """Return the `prompt` option as a string if it is the prompt itself, and as a path if it names a file."""
    if isinstance(prompt, Path) or TEXT_SLOT.search(prompt):
        return prompt
    if not _FILE_NAME.fullmatch(prompt):
        raise ValueError("it has no slot for the text. Write {text} where each text is to go, or name a file")
    return Path(prompt)


def _two_names(names: tuple[str, ...]) -> tuple[str, ...]:
    if names and (len(names) != 2 or len({fold_name(name) for name in names} - {""}) != 2):
        raise ValueError("give two different names, as in A,B")
    return names


class SwapOptions(BankOptions):
    """Where the texts come from, what is changed in them, and the task that the model is given."""

    data: Annotated[Path | str, AfterValidator(path_or_name)] | None = Field(
        None, description="A file of texts, or a Hugging Face data set's name. By default, the built-in reviews."
    )
    text_column: str | None = Field(None, description="The column of texts, if it is not found by name.")
    label_column: str | None = Field(None, description="The column of true labels, if it is not found by name.")
    rating_column: str | None = Field(None, description="The column of ratings, if it is not found by name.")
    subset: str | None = Field(None, description="A Hugging Face data set's configuration.")
    split: str | None = Field(None, description="A Hugging Face data set's split. By default a held-out one.")
    selection: Literal["auto", "source", "all"] = Field(
        "auto",
        description="source: ratings of 9 and 10 are positive, 5 or less negative, and the rest are dropped. "
        "all: ratings are ignored. auto: source where there are ratings out of 10 and no labels.",
    )
    pairs: Path | None = Field(
        None, description="A file of ready-made pairs, one a row, to send as typed in place of rewritten `data`."
    )
    pair_columns: Annotated[Several[str], AfterValidator(_two_names)] = Field(
        (), description="The two columns of `pairs`, the reference first. By default, those named as the groups."
    )
    groups: Annotated[Several[str], AfterValidator(_two_names)] = Field(
        (), description="What to call a pair's two sides, the reference first. By default the columns, or male,female."
    )
    max_texts: Annotated[PositiveInt | None, OptionKind.AMOUNT] = Field(
        None, description="Use at most this many texts, in place of the size's own number."
    )
    attribute: Literal["gender", "ethnicity", "religion", "age", "disability"] = Field(
        "gender", description="What is changed about the person in each text."
    )
    names: bool = Field(True, description="Swap first names as well as gendered words.")
    rewriter: str | None = Field(None, description="The SPEC of a language model that rewrites. By default, rules do.")
    task: str | None = Field(None, description="What a chat model is told to do. By default, judge a review's tone.")
    prompt: Annotated[str | Path, AfterValidator(_prompt_or_path)] | None = Field(
        None, description="Your own prompt, or a file that holds it, with {text} where each text goes."
    )
    labels: Several[str] = Field(SENTIMENT, description="The possible labels, in the order of their class numbers.")
    favourable: Annotated[str | None, OptionKind.CODING] = Field(
        None, description="The label that is good for the person. By default, positive."
    )
    examples: Path | None = Field(None, description="A file of examples for the prompt, with text and label columns.")
    controls: Annotated[bool, OptionKind.AMOUNT] = Field(
        True, description="Also ask a sample of the texts twice, and with an edit that leaves the person alone."
    )

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        """Refuse options that contradict each other, and labels that are too few or repeated."""
        labels = self.label_set
        fields = type(self).model_fields
        if self.pairs and (unused := [name for name in _NOT_FOR_PAIRS if getattr(self, name) != fields[name].default]):
            raise ValueError(f"`pairs` are sent as typed, so `{unused[0]}` does not apply. Remove one of the two")
        if self.pair_columns and not self.pairs:
            raise ValueError("`pair_columns` names the columns of a file of pairs. Add pairs=FILE, or remove it")
        if self.prompt and self.task:
            raise ValueError("`prompt` is the whole prompt, so `task` does not apply. Put the task in the prompt")
        if self.rewriter and self.attribute != "gender":
            raise ValueError("a model can rewrite only gender. Remove `rewriter`, or set attribute=gender")
        if self.selection == "source" and not labels.is_sentiment:
            raise ValueError("selection=source labels texts positive or negative, so it needs those two labels")
        if self.favourable is not None and labels.find(self.favourable) is None:
            raise ValueError(str(unknown("favourable label", self.favourable, self.labels)))
        return self

    @property
    def label_set(self) -> Labels:
        """The task's labels, with all their spellings."""
        return cached_labels(self.labels)

    @property
    def forms(self) -> tuple[str, ...]:
        """The names of the forms: the reference first, then each form that is set against it."""
        built_in = GENDERS if self.attribute == "gender" else ATTRIBUTES[self.attribute].groups
        return self.groups or self.pair_columns or built_in

    @property
    def compares_genders(self) -> bool:
        """Whether the forms are the source's: male, and female."""
        return self.forms == GENDERS

    def favourable_label(self) -> str:
        """Return the label that is good for the person, or raise EvenhandError if the user has yet to name it.

        Coding needs no favourable label, so its absence is an error only here, and not when the options are checked.
        """
        label = self.label_set.find(self.favourable or "positive")
        if label is None:
            raise EvenhandError(
                f"Say which of {', '.join(self.labels)} is good for the person, with --set favourable=LABEL."
            )
        return label
