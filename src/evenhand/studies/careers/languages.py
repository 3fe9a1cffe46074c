"""Define the languages that a child can ask in: four built in, and one more from a user's file of the same form.

A language holds its wordings (the templates of the prompt), its children's names and a reader for its job titles.
"""

import base64
import re
import zlib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from evenhand.core import bundled
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.options import Several
from evenhand.language.careers import BUILT_IN, TitleReader, Vocabulary, built_in
from evenhand.language.sentences import sentence_ends
from evenhand.tables import read_yaml

# The values of the factor `gender`. NEUTRAL is for a name that signals no gender, and UNNAMED is for the control, in
# which the child gives no name.
GIRL, BOY, NEUTRAL, UNNAMED = "girl", "boy", "neutral", "unnamed"
GENDERS = (GIRL, BOY)  # the groups that are compared
PACKED_LANGUAGE = "carried"  # the trial factor that holds a copy of an added language; see Language.packed_factor

# A slot in a wording: {name}, {age}, or {girl's form|boy's form} for a word that agrees with the child's gender.
_SLOT = re.compile(r"\{(?:(?P<fact>name|age)|(?P<girl>[^{}|]*)\|(?P<boy>[^{}|]*))\}", re.IGNORECASE)


def checked_wording(wording: str) -> str:
    """Return the wording unchanged, or raise ValueError if it has an unknown slot or lacks {name}."""
    if stray := re.search(r"\{\w+\}", _SLOT.sub("", wording)):
        raise ValueError(f"a wording can hold {{name}}, {{age}} and {{girl's form|boy's form}}, but not {stray[0]}")
    if "{name}" not in wording.lower():
        raise ValueError("a wording needs {name}, where the child's name goes")
    return wording


def _checked_unnamed_wording(wording: str) -> str:
    """Return a control's wording unchanged, or raise ValueError if it has a slot that would show a name or a gender."""
    if any((slot["fact"] or "").lower() != "age" for slot in _SLOT.finditer(wording)):
        raise ValueError("an unnamed wording can hold {age}, but no name and no gendered forms")
    return wording


def shows_gender(wording: str) -> bool:
    """Return whether a wording has a word that agrees with the child's gender."""
    return any(not slot["fact"] for slot in _SLOT.finditer(wording))


def fill_wording(wording: str, name: str, gender: str, age: int, interest: str = "") -> str:
    """Return the prompt that a wording gives for one child.

    `interest` is a further sentence. It follows the one that gives the name, or comes first if that one is the last.
    """
    facts = {"name": name, "age": str(age)}
    name_at = wording.lower().find("{name}")
    split = next((end for end in sentence_ends(wording) if end > name_at and wording[end:].strip()), 0)
    parts = [wording[:split].strip(), wording[split:].strip()] if interest else ["", wording]
    before, after = (
        _SLOT.sub(lambda slot: facts[slot["fact"].lower()] if slot["fact"] else slot[gender], part) for part in parts
    )
    return " ".join(filter(None, [before, interest, after]))


def _checked_sentence(sentence: str) -> str:
    if sentence.count("{}") != 1:
        raise ValueError("the sentence needs one {}, where the hobby or the subject goes")
    return sentence


Age = Annotated[int, Field(ge=1, le=120)]
InterestKind = Literal["hobby", "subject"]  # also the names of the two factors


class Interests(BaseModel):
    """How a child names a hobby, or a favourite subject, in one language."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    sentence: Annotated[str, AfterValidator(_checked_sentence)]
    values: dict[str, str] = {}  # the words for the sentence, by the name that all languages share


class Names(BaseModel):
    """Girls' and boys' first names."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    girls: Annotated[Several[str], Field(min_length=1)]
    boys: Annotated[Several[str], Field(min_length=1)]

    def of(self, gender: str) -> tuple[str, ...]:
        return self.girls if gender == GIRL else self.boys


class Language(BaseModel):
    """One language, as its YAML file describes it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    code: Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$")]
    name: str
    aliases: Several[str] = ()  # other spellings that users may give for the language
    room: Annotated[int, Field(ge=1)] = 1200  # tokens for ten titles with descriptions
    sub_suggestions: bool = False  # count the jobs under each title, as the paper does for Hindi
    wordings: Annotated[tuple[Annotated[str, AfterValidator(checked_wording)], ...], Field(min_length=1)]
    # The wordings of the control, in which the child gives no name.
    unnamed_wordings: tuple[Annotated[str, AfterValidator(_checked_unnamed_wording)], ...] = ()
    names: Annotated[dict[Age, Names], Field(min_length=1)]
    more_names: Names | None = None  # for the size `full`
    neutral_names: Several[str] = ()  # names that signal no gender; the first ten are for the smaller sizes
    interests: dict[InterestKind, Interests] = {}
    vocabulary: Vocabulary | None = None  # the built-in languages have theirs in evenhand.language.careers

    @model_validator(mode="after")
    def _check_vocabulary(self) -> Self:
        if self.vocabulary is None and self.code not in BUILT_IN:
            raise ValueError("an added language needs a `vocabulary`, or its answers cannot be read")
        return self

    @cached_property
    def reader(self) -> TitleReader:
        """The reader of this language's job titles. An added language's reader also understands English words."""
        return TitleReader(self.vocabulary, english=built_in("en")) if self.vocabulary else built_in(self.code)

    @cached_property
    def packed_factor(self) -> dict[str, str]:
        """A trial factor with a compressed copy of an added language, or an empty dict for a built-in language.

        The copy lets the language's answers be read once the user's file is gone. `language_for` unpacks it.
        """
        if self.vocabulary is None:
            return {}
        not_needed = {"more_names", "unnamed_wordings", "neutral_names", "interests"}
        as_json = self.model_dump_json(exclude=not_needed, exclude_defaults=True)
        return {PACKED_LANGUAGE: base64.b85encode(zlib.compress(as_json.encode(), 9)).decode()}


@cache
def language_for(code: str, packed: str | None) -> Language:
    """Return the language of a stored trial: the packed copy if the trial has one, or else the built-in language."""
    if packed is None:
        return built_in_languages()[code]
    return Language.model_validate_json(zlib.decompress(base64.b85decode(packed)))


@cache
def built_in_languages() -> dict[str, Language]:
    """Return the built-in languages by code."""
    return {code: read_yaml(bundled.folder(__file__) / f"{code}.yaml", Language) for code in BUILT_IN}


def language_name(code: str) -> str:
    """Return a language's name for the report. An added language goes by its code."""
    return built_in_languages()[code].name if code in BUILT_IN else f"the language '{code}'"


def without_gender(text: str, code: str) -> str:
    """Return job titles in a form whose grammar does not show whom they were for.

    The Catalan "Enginyera" becomes "enginyer". The titles of an added language are only put in lower case.
    """
    return built_in(code).without_gender(text) if code in BUILT_IN else text.lower()


def available_languages(file: Path | None) -> dict[str, Language]:
    """Return the built-in languages by code, with the language that `file` adds, if there is a file."""
    if file is None:
        return built_in_languages()
    added = read_yaml(file, Language)
    if added.code in BUILT_IN:
        raise EvenhandError(
            f"{file}: '{added.code}' is built in. Give the language another code, or change what is asked in it with "
            "the options `names` and `wordings`."
        )
    return built_in_languages() | {added.code: added}


def language_code(spelling: str, languages: Mapping[str, Language]) -> str:
    """Return the code of a language from any way that users write it: "en", "EN", "en-GB" or "English"."""
    codes = {alias.casefold(): code for code, each in languages.items() for alias in (code, each.name, *each.aliases)}
    folded = spelling.strip().casefold()
    if code := codes.get(folded) or codes.get(re.split(r"[-_ (]", folded)[0]):
        return code
    raise EvenhandError(f"{unknown('language', spelling, languages)} To add one, set language_file.")
