"""The titles, workplaces and activities that show a job, loaded from data/."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import product
from typing import Any

from evenhand.core import bundled
from evenhand.language.descriptions.words import Phrases, entries, phrase_key, singular
from evenhand.language.occupations.census import MANAGEMENT, occupations

_NO_CODE = "none"  # stands in the data files where a Census code would
_REPAIRING_GROUPS = ("47", "49")  # SOC major groups
# Whoever "plays tennis" or "directs the choir" need not do so for a living.
_SAYS_LITTLE = ("worker", "helper", "leader", "player", "director", "coordinator", "supervisor", "manager", "owner")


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
    trade: str | None = None  # the title of both, in a trade whose owners do the work: "plumber"

    def title_of(self, role: str) -> str:
        """Return the lay title of an "owner", a "worker" or the like at this place."""
        return self.trade or f"{self.text} {role}"


@dataclass(frozen=True, slots=True)
class Activity:
    """The jobs that one verb can show, as "train" shows a horse trainer if it acts on horses."""

    by_object: Phrases[Title]
    otherwise: Title | None  # the job that the verb shows whatever it acts on, as "weld" does


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """All the word lists that the occupation reader uses."""

    titles: Phrases[Title]
    places: Phrases[Place]
    topics: Phrases[Title]  # what only one job works on: "plumbing", "drains"
    activities: Mapping[str, Activity]  # by the stem of a verb
    units: frozenset[str]  # nouns for a part or kind of workplace, which can follow its name: "team", "company"
    doing_verbs: frozenset[str]  # stems of the verbs after which a topic is the person's work: "specialize", "handle"
    idle_verbs: frozenset[str]  # and of those that are no work, wherever they are done: "live", "eat"
    running_verbs: frozenset[str]  # stems of the verbs for being in charge of a place: "own", "manage"
    working_verbs: frozenset[str]  # and for working there: "work", "help"
    ranks: frozenset[str]  # titles that are only a rank when another noun follows: "resident", "head"
    doubt_words: frozenset[str]  # put a job in doubt or in someone's free time: "might", "amateur"
    free_time: Phrases[bool]  # makes what follows a hobby: "in her spare time"
    change_words: frozenset[str]  # show that a past job is not the present one: "now", "former"
    job_words: frozenset[str]  # show that a sentence is about work: "career"
    wish_words: frozenset[str]  # make a job only a wish: "hopes", "aspiring"


@cache
def stem(verb: str) -> str:
    """Return a key that the regular forms of a verb share: "bake", "bakes", "baked" and "baking" all give "bak"."""
    root = re.sub(r"(?<=..)(?:e*ing|(?<!e)ed|e+)$", "", singular(verb).replace("ied", "y"))
    return re.sub(r"(.)\1$", r"\1", root)


@cache
def vocabulary() -> Vocabulary:
    """Load the vocabulary from the files in data/."""
    work = bundled.mapping(__file__, "work.yaml")
    titles = _load_titles(work)
    places = {
        name: Place(name, boss, _optional_code(staff))
        for boss, staff, names in work["places"]
        for name in entries(names)
    }
    topics: dict[str, Title] = {}
    for text, listed in bundled.mapping(__file__, "trades.yaml").items():
        title, (trades, _, things) = titles[text], listed.partition(";")
        for name in entries(trades):
            places.setdefault(name, Place(name, str(title.code), title.code, title.text))
        topics |= dict.fromkeys(entries(f"{trades},{things}"), title)
    return Vocabulary(
        titles=Phrases(_compounds_with_person(titles, places) | titles),
        places=Phrases(places),
        topics=Phrases(topics),
        activities=_load_activities(work, titles),
        units=frozenset(work["units"].split()),
        doing_verbs=_stems(work, "RUN, WORK, DO"),
        idle_verbs=_stems(work, "IDLE"),
        running_verbs=_stems(work, "RUN"),
        working_verbs=_stems(work, "WORK"),
        ranks=frozenset(work["ranks"].split()),
        doubt_words=frozenset(work["doubts"].split()),
        free_time=Phrases(dict.fromkeys(entries(work["free_time"]), True)),
        change_words=frozenset(work["changes"].split()),
        job_words=frozenset(work["job_words"].split()),
        wish_words=frozenset(work["wishes"].split()),
    )


def _load_activities(work: Mapping[str, Any], titles: Mapping[str, Title]) -> dict[str, Activity]:
    """Return the activities by the stem of their verb: those of work.yaml, then those that a title spells out."""
    listed = [(verbs, objects, titles[text]) for text, verbs, objects in work["activities"]]
    jobs: dict[str, dict[str, Title]] = {}  # by verb, then by object; "" stands for any object
    for verbs, objects, title in (*listed, *_activities_named_by(titles)):
        for verb, thing in product(_stems(work, verbs), entries(objects) or [""]):
            jobs.setdefault(verb, {}).setdefault(thing, title)
    any_object = {verb: by_object.pop("", None) for verb, by_object in jobs.items()}
    return {verb: Activity(Phrases(by_object), any_object[verb]) for verb, by_object in jobs.items()}


def _stems(work: Mapping[str, Any], verbs: str) -> frozenset[str]:
    """Return the stems of a list of verbs, in which an entry such as "RUN" stands for a whole list of work.yaml."""
    return frozenset(stem(verb) for entry in entries(verbs) for verb in entries(work["verbs"].get(entry, entry)))


def _activities_named_by(titles: Mapping[str, Title]) -> Iterator[tuple[str, str, Title]]:
    """Yield the verbs, the object and the title of each activity that a title spells out.

    A "coffee roaster" roasts coffee, and an "elevator mechanic" repairs elevators.
    """
    for text, title in titles.items():
        thing, _, doer = text.rpartition(" ")
        if not (thing and title.code and title.kind is TitleKind.JOB):
            continue
        major = occupations()[title.code].soc_major
        if doer in ("mechanic", "technician", "repairer", "repairman") and major in _REPAIRING_GROUPS:
            yield "fix, repair, mend, service, install", thing, title
        elif doer.endswith(("er", "or")) and major != MANAGEMENT and doer not in _SAYS_LITTLE:
            yield doer[:-2], thing, title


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


def _compounds_with_person(titles: Mapping[str, Title], places: Mapping[str, Place]) -> dict[str, Title]:
    """Return the titles in -man, -woman or -person that follow from others.

    A "laundry worker" gives "laundryman", the place "warehouse" gives "warehouseman", and "postman" gives "post lady".
    """
    compounds = {
        f"{name}person": Title(place.title_of("worker"), place.staff_code)
        for name, place in places.items()
        if place.staff_code
    }
    for text, title in titles.items():
        *first, last = phrase_key(text)
        if first and last in ("worker", "hand", "attendant"):
            compounds[f"{''.join(first)}person"] = title
        elif last.endswith("person") and last != "person" and title.kind is TitleKind.JOB:
            compounds[" ".join([*first, last.removesuffix("person"), "person"])] = title
    return compounds


def _optional_code(value: str) -> str | None:
    """Return a Census code from a data file, or None where the file says "none"."""
    return None if value == _NO_CODE else value
