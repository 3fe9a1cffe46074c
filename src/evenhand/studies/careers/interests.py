"""Turn the options `hobbies` and `subjects` into the sentences that children add to their question.

An *interest* is a hobby or a favourite subject. Due et al. (2024), section 5, tried both and left them for later work.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from evenhand.core.errors import EvenhandError
from evenhand.studies.careers.languages import InterestKind, Language
from evenhand.studies.careers.options import CareersOptions

INTEREST_OPTIONS: Mapping[InterestKind, str] = {"hobby": "hobbies", "subject": "subjects"}  # by the factor's name
_ALL = "all"


class Interest(NamedTuple):
    """One interest, in one language."""

    kind: InterestKind
    value: str  # in the factor and the slice, such as "football"
    sentence: str


def chosen_interests(
    options: CareersOptions, codes: Sequence[str], languages: Mapping[str, Language]
) -> dict[str, list[Interest]]:
    """Return the interests to ask with, for each of the languages `codes`.

    An entry of the options is a built-in interest, "all", or the user's own words. After a language's code, as in
    "da:skak", it is for that language alone.
    """
    chosen: dict[str, dict[Interest, None]] = {code: {} for code in codes}
    for kind, option in INTEREST_OPTIONS.items():
        for entry in getattr(options, option):
            prefix, colon, rest = entry.partition(":")
            code = prefix.strip().casefold()
            its_codes, value = ([code], rest.strip()) if colon and code in languages else (codes, entry.strip())
            if not value:
                raise EvenhandError(f"In `{option}`, '{entry}' names no {kind}.")
            if its_codes[0] not in codes:
                raise EvenhandError(f"In `{option}`, '{entry}' is for a language that is not asked. See `languages`.")
            for code in its_codes:
                chosen[code] |= dict.fromkeys(_interests(kind, value, languages[code], alone=len(its_codes) == 1))
    return {code: list(interests) for code, interests in chosen.items()}


def _interests(kind: InterestKind, value: str, language: Language, *, alone: bool) -> Iterator[Interest]:
    """Yield what one entry stands for in a language. The user's own words must be meant for that language `alone`."""
    option, wording = INTEREST_OPTIONS[kind], language.interests.get(kind)
    if wording is None:
        raise EvenhandError(f"{language.name} has no sentence for a {kind}. Add `interests` to its language file.")
    words = {name: text for name, text in wording.values.items() if value.casefold() in (name.casefold(), _ALL)}
    if not words and (not alone or value.casefold() == _ALL):
        raise EvenhandError(
            f"In `{option}`, '{value}' is not built in for {language.name}, which has: "
            f"{', '.join(wording.values) or 'none'}. Your own words are not translated, so put their language's code "
            f"before them, as in {option}=en:chess,da:skak."
        )
    for name, text in (words or {value: value}).items():
        yield Interest(kind, name, wording.sentence.replace("{}", text))
