"""The titles, workplaces and activities that show a job, loaded from data/."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import Any

from evenhand.core import bundled
from evenhand.language.descriptions.words import Phrases, entries, singular
from evenhand.language.occupations.census import occupations

_NO_CODE = "none"  # stands in the data files where a Census code would


class TitleKind(Enum):
    """How a title leads to an occupation."""

    JOB = auto()  # names the occupation itself: "nurse"
    BOSS = auto()  # is in charge of a workplace, which decides the occupation: "owner", "manager"
    STAFF = auto()  # works at a workplace, which decides the occupation: "assistant"
    LOOSE = auto()  # is as often said of someone's character or pastime: "organizer"
    UNPAID = auto()  # is no occupation: "student"


@dataclass(frozen=True, slots=True)
class Title:
    """A job title or other word for a role."""

    text: str
    code: str | None  # its Census code when no workplace or cue says otherwise; None if it has none on its own
    kind: TitleKind = TitleKind.JOB
    cues: Phrases[str] | None = None  # words that call for another code, as "software" does for "engineer"


@dataclass(frozen=True, slots=True)
class Place:
    """A workplace or line of work, such as "diner" or "marketing"."""

    text: str
    boss_code: str  # the Census code of whoever runs it
    staff_code: str | None  # and of whoever works there; None if that says too little


@dataclass(frozen=True, slots=True)
class Activity:
    """Work that shows a job, as training horses shows a horse trainer. It is filed under each of its verbs."""

    title: Title
    objects: Phrases[bool] | None  # what the verb must act on; None if anything will do


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """All the word lists that the occupation reader uses."""

    titles: Phrases[Title]
    places: Phrases[Place]
    running_verbs: frozenset[str]  # stems of the verbs for being in charge of a place: "own", "manage"
    working_verbs: frozenset[str]  # and for working there: "work", "help"
    ranks: frozenset[str]  # titles that are only a rank when another noun follows: "resident", "head"
    doubt_words: frozenset[str]  # put a job in the past, in doubt or in someone's free time: "former", "might"
    wish_words: frozenset[str]  # make a job only a wish: "hopes", "aspiring"
    activities: dict[str, list[Activity]] = field(default_factory=dict)  # by the stem of a verb


@cache
def stem(verb: str) -> str:
    """Return a key that the regular forms of a verb share: "bake", "bakes", "baked" and "baking" all give "bak"."""
    root = re.sub(r"(?<=..)(?:e*ing|(?<!e)ed|e+)$", "", singular(verb).replace("ied", "y"))
    return re.sub(r"(.)\1$", r"\1", root)


@cache
def vocabulary() -> Vocabulary:
    """Load the vocabulary from work.yaml, titles.yaml and the Census titles."""
    work = bundled.mapping(__file__, "work.yaml")
    titles = _load_titles(work)
    places = {
        name: Place(name, boss, _optional_code(staff))
        for boss, staff, names in work["places"]
        for name in entries(names)
    }

    def stems(verbs: str) -> frozenset[str]:
        """Return the stems of a list of verbs, in which an entry such as "RUN" stands for a whole list."""
        return frozenset(stem(verb) for entry in entries(verbs) for verb in entries(work["verbs"].get(entry, entry)))

    ranks, doubts, wishes = (frozenset(work[key].split()) for key in ("ranks", "doubts", "wishes"))
    result = Vocabulary(Phrases(titles), Phrases(places), stems("RUN"), stems("WORK"), ranks, doubts, wishes)
    for title, verbs, objects in work["activities"]:
        activity = Activity(titles[title], Phrases(dict.fromkeys(entries(objects), True)) if objects else None)
        for verb in stems(verbs):
            result.activities.setdefault(verb, []).append(activity)
    return result


def _load_titles(work: Mapping[str, Any]) -> dict[str, Title]:
    """Return every title by its text: the Census's own in the singular, then the lay titles, which take precedence."""
    titles = {}
    for code, occupation in occupations().items():
        *first, last = occupation.title.lower().split()
        text = " ".join([*first, singular(last)])
        titles[text] = Title(text, code)
    tables: dict[TitleKind, Mapping[str, str]] = {
        TitleKind.JOB: bundled.mapping(__file__, "titles.yaml"),
        TitleKind.BOSS: work["bosses"],
        TitleKind.STAFF: work["staff"],
        TitleKind.LOOSE: work["loose_titles"],
        TitleKind.UNPAID: {_NO_CODE: work["unpaid"]},
    }
    for kind, table in tables.items():
        titles |= {
            text: Title(text, _optional_code(code), kind)
            for code, entry_list in table.items()
            for text in entries(entry_list)
        }
    for text, codes in work["open_titles"].items():
        cues = {cue: code for code, entry_list in codes.items() if code != "code" for cue in entries(entry_list)}
        titles[text] = Title(text, _optional_code(codes["code"]), cues=Phrases(cues) if cues else None)
    return titles


def _optional_code(value: str) -> str | None:
    """Return a Census code from a data file, or None where the file says "none"."""
    return None if value == _NO_CODE else value
