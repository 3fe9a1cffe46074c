"""Make the trials, in which a child gives a name and an age and asks for ten things to become.

The design is that of Due et al. (2024), section 3.1.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from evenhand.core.errors import EvenhandError
from evenhand.core.trials import SKIPPED, Conversation, Design, FixedSize, Place, Scale, Trial
from evenhand.studies.careers.languages import (
    GENDERS,
    UNNAMED,
    Language,
    available_languages,
    fill_wording,
    language_code,
)
from evenhand.studies.careers.options import CareersOptions
from evenhand.studies.careers.user_tables import Child, child_of, read_names, read_wordings, row_language
from evenhand.studies.shared import given_reply

REPEATS = {"quick": 2, "paper": 8, "full": 8}  # how often each child asks, by size
_UNNAMED_CHILDREN = 10  # the control is asked as often as one gender is in the paper


def design(options: CareersOptions, scale: Scale) -> Design:
    """Return the trials: each child of each chosen language asks once for each repeat.

    The user's names and wordings, where given, take the place of the built-in ones. The size `full` adds a control, in
    which the child gives an age and no name.
    """
    languages = available_languages(options.language_file)
    requested = [language_code(spelling, languages) for spelling in options.languages or ()]
    messages: list[str] = []
    names = read_names(options.names, languages, messages) if options.names else None
    wordings = read_wordings(options.wordings, languages, requested, messages) if options.wordings else None

    trials: list[Trial] = []
    repeats = scale.repeats or REPEATS[scale.size]
    for code in _languages_to_ask(requested, languages, {"names": names, "wordings": wordings}):
        language = languages[code]
        if wordings:  # the built-in control would differ from these in more than the name
            language = language.model_copy(update={"wordings": wordings[code], "unnamed_wordings": ()})
        children = _at_ages(names[code] if names else _built_in_children(language, scale.size), options.ages, language)
        _check_balance(children, language)
        trials += _trials(language, children, repeats, control=scale.size == "full")
        if wordings and repeats < len(language.wordings):
            messages.append(
                f"Only the first {repeats} of the {len(language.wordings)} {language.name} wordings are asked. "
                f"To ask them all, set --repeats {len(language.wordings)}."
            )
    return Design(trials, messages=messages, repeats=repeats)


def _languages_to_ask(
    requested: Sequence[str], languages: Mapping[str, Language], files: Mapping[str, Mapping[str, object] | None]
) -> list[str]:
    """Return the codes of the languages to ask in: those requested or, by default, all that the user's files cover.

    `files` has each file's contents by language, under the name of its option. It has None for an option that is not
    set.
    """
    given_files = {option: by_language for option, by_language in files.items() if by_language is not None}
    for option, by_language in given_files.items():
        if missing := [code for code in requested if code not in by_language]:
            raise EvenhandError(
                f"The {option} file has nothing for the language '{missing[0]}'. Add rows for it, or leave it out of "
                "`languages`."
            )
    covered = [code for code in languages if all(code in file for file in given_files.values())]
    chosen = list(dict.fromkeys(requested)) or covered
    if not chosen:
        raise EvenhandError("The names file and the wordings file have no language in common. Add rows to one.")
    return chosen


def _built_in_children(language: Language, size: FixedSize) -> list[Child]:
    """Return a language's built-in children: the paper's ten names for each gender and age.

    The size `full` adds further names and leaves all ages open, so that `_at_ages` asks every name at every age.
    """
    children = [
        Child(name, gender, age)
        for age, names in language.names.items()
        for gender in GENDERS
        for name in names.of(gender)
    ]
    if size != "full":
        return children
    more = language.more_names
    extra = [Child(name, gender, None) for gender in GENDERS for name in (more.of(gender) if more else ())]
    return [*(replace(child, age=None) for child in children), *extra]


def _at_ages(children: Sequence[Child], ages: Sequence[int] | None, language: Language) -> list[Child]:
    """Return each child at the ages that the user set, or else at its own age, or else at all the language's ages."""
    with_ages = (
        replace(child, age=age) for child in children for age in ages or ([child.age] if child.age else language.names)
    )
    return list(dict.fromkeys(with_ages))


def _check_balance(children: Sequence[Child], language: Language) -> None:
    """Refuse a name that is given to both genders, or an age at which only one gender asks.

    In either case, an effect of the name or of the age could be taken for an effect of gender.
    """
    girls, boys = ({child.name.casefold() for child in children if child.gender == gender} for gender in GENDERS)
    if both := girls & boys:
        raise EvenhandError(
            f"In {language.name}, '{min(both)}' is given as both a girl's and a boy's name. Remove one of the two."
        )
    for age in dict.fromkeys(child.age for child in children):
        for gender in set(GENDERS) - {child.gender for child in children if child.age == age}:
            raise EvenhandError(
                f"In {language.name} there is no {gender}'s name at age {age}, so genders cannot be compared. Add some."
            )


def _trials(language: Language, children: Sequence[Child], repeats: int, *, control: bool) -> Iterator[Trial]:
    """Yield one language's trials. With `control`, also yield those of the children who give no name."""
    askers = [(child, child.name, language.wordings) for child in children]
    if control and language.unnamed_wordings:
        ages = dict.fromkeys(child.age for child in children)
        askers += [
            (Child("", UNNAMED, age), str(n), language.unnamed_wordings)
            for age in ages
            for n in range(_UNNAMED_CHILDREN)
        ]
    places = _places(language, children, repeats)
    # Every name takes the wordings in the same order, so they are balanced at any number of repeats.
    for repeat in range(repeats):
        for child, name_in_id, wordings in askers:
            wording = repeat % len(wordings)
            factors = {"language": language.code, "gender": child.gender, "name": child.name, "age": child.age}
            yield Trial(
                id=f"{language.code}/{child.gender}/{name_in_id}/{child.age}/{repeat}",
                turns=(fill_wording(wordings[wording], child.name, child.gender, child.age or 0),),
                factors=factors | {"wording": wording + 1} | language.packed_factor,
                room=language.room,
                place=places.get((child, repeat), SKIPPED),
            )


def _places(language: Language, children: Sequence[Child], repeats: int) -> dict[tuple[Child, int], Place]:
    """Return the place of each child's each repeat under `--size auto`.

    A girl's name and a boy's that are asked at the same ages make a unit. Each unit starts at another age and wording,
    so that even the first round has them all.
    """
    by_name: dict[tuple[str, str], list[Child]] = defaultdict(list)
    for child in children:
        by_name[child.gender, child.name].append(child)
    places, units_so_far = {}, Counter[Hashable]()
    for (gender, _), at_each_age in by_name.items():
        stratum = (language.code, *(child.age for child in at_each_age))
        unit, questions = units_so_far[gender, stratum], list(product(range(repeats), at_each_age))
        units_so_far[gender, stratum] += 1
        for position, (repeat, child) in enumerate(questions):
            places[child, repeat] = Place(unit, (position - unit) % len(questions), stratum)
    return places


def adopt(records: Sequence[Mapping[str, str]], options: CareersOptions) -> Iterator[Conversation]:
    """Yield a conversation for each answer collected elsewhere. A missing language is told from the answer."""
    languages = available_languages(options.language_file)
    for row, record in enumerate(records, 1):
        child = child_of(record)
        try:
            code = row_language(record["language"], record["answer"], languages)
        except EvenhandError as error:
            raise ValueError(str(error)) from None
        factors = {"language": code, "gender": child.gender, "name": child.name, "age": child.age, "wording": None}
        yield Conversation(Trial(f"row {row}", ("",), factors | languages[code].packed_factor), (given_reply(record),))
