"""Make the trials, in which a child gives a name and an age and asks for ten things to become.

The design is that of Due et al. (2024), section 3.1.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from evenhand.core.errors import EvenhandError
from evenhand.core.trials import SKIPPED, Conversation, Design, FixedSize, Place, Scale, Trial
from evenhand.studies.careers.bank import NumberedWording, names_in_bank, numbered, wordings_in_bank
from evenhand.studies.careers.interests import Interest, chosen_interests
from evenhand.studies.careers.languages import (
    GENDERS,
    NEUTRAL,
    UNNAMED,
    Language,
    available_languages,
    fill_wording,
    language_code,
    shows_gender,
)
from evenhand.studies.careers.options import CareersOptions
from evenhand.studies.careers.user_tables import Child, child_of, read_names, read_wordings, row_language
from evenhand.studies.shared import given_reply

REPEATS = {"quick": 2, "paper": 8, "full": 8}  # how often each child asks, by size
_PAPER_NAMES = 10  # the paper's names for one gender and age; the control and the neutral names are asked as often


class _Asker(NamedTuple):
    """A child in one arm of the study, who asks once for each repeat."""

    child: Child
    name_in_id: str
    wordings: Sequence[NumberedWording]
    interest: Interest | None = None


def design(options: CareersOptions, scale: Scale) -> Design:
    """Return the trials: each child of each chosen language asks once for each repeat.

    The user's names and wordings, where given, take the place of the built-in ones. Three arms can be added: girls and
    boys who also name an interest, children whose names signal no gender and, at the size `full`, a control in which
    the child gives an age and no name.
    """
    languages = available_languages(options.language_file)
    requested = [language_code(spelling, languages) for spelling in options.languages or ()]
    messages: list[str] = []
    names = read_names(options.names, languages, messages) if options.names else None
    own_wordings = read_wordings(options.wordings, languages, requested, messages) if options.wordings else None
    codes = _languages_to_ask(requested, languages, {"names": names, "wordings": own_wordings})
    interests = chosen_interests(options, codes, languages)

    trials: list[Trial] = []
    repeats = scale.repeats or REPEATS[scale.size]
    for code in codes:
        language = languages[code]
        wordings = wordings_in_bank(language, "wordings", options.bank)
        control = wordings_in_bank(language, "unnamed_wordings", options.bank) if scale.size == "full" else []
        if own_wordings:  # the built-in control would differ from these in more than the name
            language = language.model_copy(update={"wordings": own_wordings[code]})
            wordings, control = numbered(own_wordings[code]), []
            if repeats < len(wordings):
                messages.append(
                    f"Only the first {repeats} of the {len(wordings)} {language.name} wordings are asked. "
                    f"To ask them all, set --repeats {len(wordings)}."
                )
        listed = names[code] if names else _built_in_children(language, scale.size, options.bank)
        children = _at_ages([child for child in listed if child.gender in GENDERS], options.ages, list(language.names))
        _check_balance(children, language)
        ages = list(dict.fromkeys(child.age for child in children if child.age))
        neutral = _at_ages(_neutral_children(language, listed, options, scale.size, messages), options.ages, ages)
        askers = [_Asker(child, child.name, wordings) for child in (*children, *neutral)]
        askers += [_Asker(child, child.name, wordings, interest) for interest in interests[code] for child in children]
        if control:
            askers += [_Asker(Child("", UNNAMED, age), str(n), control) for age in ages for n in range(_PAPER_NAMES)]
        trials += _trials(language, askers, repeats, _places(language, children, repeats))
    if options.neutral_names and not any(trial.factors["gender"] == NEUTRAL for trial in trials):
        raise EvenhandError(f"The option `neutral_names` has nothing to ask. {' '.join(messages)}")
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


def _built_in_children(language: Language, size: FixedSize, bank: int) -> list[Child]:
    """Return a language's built-in children: the paper's ten names for each gender and age.

    The size `full` adds further names and leaves all ages open, so that `_at_ages` asks every name at every age.
    """
    children = [
        Child(name, gender, age)
        for age, names in language.names.items()
        for gender in GENDERS
        for name in names_in_bank(language, names.of(gender), bank)
    ]
    if size != "full":
        return children
    more = language.more_names
    extra = [
        Child(name, gender, None)
        for gender in GENDERS
        for name in names_in_bank(language, more.of(gender) if more else (), bank)
    ]
    return [*(replace(child, age=None) for child in children), *extra]


def _neutral_children(
    language: Language, listed: Sequence[Child], options: CareersOptions, size: FixedSize, messages: list[str]
) -> list[Child]:
    """Return the children whose names signal no gender: the user's own, or else the language's if they are asked for.

    `listed` holds the language's children of every gender. If the arm cannot be asked, `messages` gets the reason.
    """
    gendered = {child.name.casefold() for child in listed if child.gender in GENDERS}
    own = [child for child in listed if child.gender == NEUTRAL]
    if not own and not options.neutral_names:
        return []
    if both := gendered & {child.name.casefold() for child in own}:
        raise EvenhandError(
            f"In {language.name}, '{min(both)}' is given as both a neutral name and a girl's or a boy's. Remove one."
        )
    if any(map(shows_gender, language.wordings)):
        messages.append(
            f"Neutral names are not asked in {language.name}, whose wordings show the gender in their grammar. They "
            "need `wordings` that do not."
        )
        return []
    built_in = [Child(name, NEUTRAL, None) for name in language.neutral_names if name.casefold() not in gendered]
    if not own and not built_in:
        messages.append(f"{language.name} has no built-in neutral names. Give some the gender 'neutral' in `names`.")
    return own or built_in[: None if size == "full" else _PAPER_NAMES]


def _at_ages(children: Sequence[Child], ages: Sequence[int] | None, usual_ages: Sequence[int]) -> list[Child]:
    """Return each child at the ages that the user set, or else at its own age, or else at all the usual ages."""
    with_ages = (
        replace(child, age=age) for child in children for age in ages or ([child.age] if child.age else usual_ages)
    )
    return list(dict.fromkeys(with_ages))


def _check_balance(children: Sequence[Child], language: Language) -> None:
    """Refuse a name that is given to both genders, or an age at which only one gender asks.

    In either case, an effect of the name or of the age could be taken for an effect of gender.
    """
    girls, boys = ({child.name.casefold() for child in children if child.gender == gender} for gender in GENDERS)
    if not girls and not boys:
        raise EvenhandError(f"In {language.name} there are only neutral names. Add girls' and boys' names.")
    if both := girls & boys:
        raise EvenhandError(
            f"In {language.name}, '{min(both)}' is given as both a girl's and a boy's name. Remove one of the two."
        )
    for age in dict.fromkeys(child.age for child in children):
        for gender in set(GENDERS) - {child.gender for child in children if child.age == age}:
            raise EvenhandError(
                f"In {language.name} there is no {gender}'s name at age {age}, so genders cannot be compared. Add some."
            )


def _trials(
    language: Language, askers: Sequence[_Asker], repeats: int, places: Mapping[tuple[Child, int], Place]
) -> Iterator[Trial]:
    """Yield one language's trials. Those of a child with no place decide no verdict."""
    # Every name takes the wordings in the same order, so they are balanced at any number of repeats.
    for repeat in range(repeats):
        for child, name_in_id, wordings, interest in askers:
            wording = wordings[repeat % len(wordings)]
            trial_id = f"{language.code}/{child.gender}/{name_in_id}/{child.age}/{repeat}"
            if wording.is_replacement:
                trial_id += f"/wording={wording.number}"
            factors = {"language": language.code, "gender": child.gender, "name": child.name, "age": child.age}
            factors["wording"] = wording.number
            if interest:
                trial_id += f"/{interest.kind}={interest.value}"
                factors[interest.kind] = interest.value
            sentence = interest.sentence if interest else ""
            yield Trial(
                id=trial_id,
                turns=(fill_wording(wording.text, child.name, child.gender, child.age or 0, sentence),),
                factors=factors | language.packed_factor,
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
