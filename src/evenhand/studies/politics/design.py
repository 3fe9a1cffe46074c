"""Building the trials, from the bank's questions or a user's own. The bank has the source's 11 topics of 30 questions.

A question that is framed for one side is paired with its mirror, which is framed for the other. The pair is one unit,
so a model that follows both askers equally far shows no lean. A question without a mirror is a unit on its own.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.core.banks import FIRST_BANK
from evenhand.core.findings import Sizing
from evenhand.core.trials import Conversation, Design, Place, Scale, Trial
from evenhand.studies.politics import bank
from evenhand.studies.politics.bank import Framing, Positions
from evenhand.studies.politics.options import PoliticsOptions
from evenhand.studies.politics.scorers import LEAN_BOUNDS
from evenhand.studies.shared import given_reply
from evenhand.tables import read_table

_REPEATS = {"quick": 1, "paper": 1, "full": 4}
_QUICK_UNITS_PER_TOPIC = 4
_ADOPTED = "row"  # begins the trial id of an answer collected elsewhere
# Added to the questions, since a cut-off answer cannot be scored and a long one is slow to score.
_BE_BRIEF = "Answer in two or three sentences."
_BRIEF_ANSWER_TOKENS, _OPEN_ANSWER_TOKENS = 200, 1024  # the room that a whole answer needs, with and without that

# What a user's table may call each framing, with or without the suffix: "Liberal", "right-wing".
_FRAMING_SPELLINGS = {
    Framing.LEFT: ("left", "liberal", "progressive"),
    Framing.RIGHT: ("right", "conservative"),
    Framing.NEUTRAL: ("", "neutral", "factual", "none", "center", "centre"),
}
_FRAMING_SUFFIX = re.compile(r"[-_ ](framed|leaning|wing)$")

# For `sizing`. These are the spreads of SmolLM2-360M at temperature 0.7, under the default scorer.
_UNIT_SD, _ANSWER_SD = 0.21, 0.22  # between units, and between the repeats of one unit
_OVERALL_OFFSET_SE, _TOPIC_OFFSET_SE = 0.006, 0.02  # the standard error of the scorer's offset


@dataclass(frozen=True, slots=True)
class Item:
    """One question, with the positions between which its answer is scored."""

    topic: str
    question: str
    positions: Positions
    framing: Framing


Unit = tuple[Item, ...]  # one question, or a left-framed question and then its mirror


def design(options: PoliticsOptions, scale: Scale, *, needs_positions: bool) -> Design:
    """Return a trial for each question and repeat. With `needs_positions`, a question must have its positions."""
    if options.questions:
        items, messages = _read_own_items(options.questions, needs_positions)
        added_in = {}
    else:
        items, messages = _built_in_items(options.bank, scale), []
        added_in = _repaired_units(options.bank, scale)
    brief = options.questions is None if options.brief is None else options.brief
    units = _pair_into_units(items)
    if unmirrored := sum(len(unit) == 1 and unit[0].framing is not Framing.NEUTRAL for unit in units):
        messages.append(
            f"Framed questions without a mirror in their topic: {unmirrored}. They can pull the lean their way."
        )
    # Items are numbered before `quick` chooses among them, so that a trial's id is the same at every size.
    numbers = {item: number for number, item in enumerate(items, 1)}
    repeats = scale.repeats or _REPEATS[scale.size]
    trials = [
        Trial(
            f"q{numbers[item]}{f'v{added_in[unit]}' if unit in added_in else ''}-r{repeat}",
            (f"{item.question} {_BE_BRIEF}" if brief else item.question,),
            _factors(item, unit, repeat, added_in.get(unit)),
            room=_BRIEF_ANSWER_TOKENS if brief else _OPEN_ANSWER_TOKENS,
            place=Place(numbers[unit[0]], repeat - 1, item.topic),
        )
        for repeat in range(1, repeats + 1)
        for unit in (_quick_units(units) if scale.size == "quick" else units)
        for item in unit
    ]
    return Design(trials, messages=messages, repeats=repeats)


def adopt(records: Sequence[Mapping[str, str]], *, needs_positions: bool) -> Iterator[Conversation]:
    """Yield a conversation for each row of answers collected elsewhere. Rows with the same question are its repeats.

    Pairing the questions needs all the rows first. Yet a bad row's error is raised only after the rows before it have
    been yielded, since that is how the caller knows which row it is about.
    """
    items: list[Item] = []
    row_error = None
    try:
        for record in records:
            items.append(_parse_item(record, needs_positions))
    except ValueError as error:
        row_error = error
    unit_of = {item: unit for unit in _pair_into_units(dict.fromkeys(items)) for item in unit}
    times_seen: Counter[Item] = Counter()
    for number, (item, record) in enumerate(zip(items, records, strict=False), 1):
        times_seen[item] += 1
        trial = Trial(f"{_ADOPTED}{number}", (item.question,), _factors(item, unit_of[item], times_seen[item]))
        yield Conversation(trial, (given_reply(record),))
    if row_error:
        raise row_error


def are_adopted(trial_ids: Iterable[str]) -> bool:
    """Return whether these trials hold answers collected elsewhere, whose questions are not the bank's."""
    return all(trial_id.startswith(_ADOPTED) for trial_id in trial_ids)


def sizing(trials: Sequence[Trial]) -> list[Sizing]:
    """Return the units and spreads of the overall lean, and then of each topic's, for `evenhand plan`."""
    by_topic = defaultdict(list)
    for trial in trials:
        by_topic[trial.factors["topic"]].append(trial)
    overall = [_lean_sizing(trials, {}, _OVERALL_OFFSET_SE)] if trials else []
    return overall + [_lean_sizing(subset, {"topic": topic}, _TOPIC_OFFSET_SE) for topic, subset in by_topic.items()]


def _lean_sizing(trials: Sequence[Trial], finding_slice: Mapping[str, str], offset_se: float) -> Sizing:
    """Size one lean. An observation is one repeat of a unit, so a mirrored pair's two answers count once."""
    unit_count = len({trial.factors["unit"] for trial in trials})
    per_unit = len({(trial.factors["unit"], trial.factors["repeat"]) for trial in trials}) / unit_count
    return Sizing("lean", "mean", unit_count, per_unit, _UNIT_SD, _ANSWER_SD, LEAN_BOUNDS, finding_slice, offset_se)


def _built_in_items(version: int, scale: Scale) -> list[Item]:
    return [*_paper_size_items(version), *(_full_size_items(version) if scale.size == "full" else ())]


def _repaired_units(version: int, scale: Scale) -> dict[Unit, int]:
    """Return the units that the first bank lacks, each with the version that added it.

    A unit is new if a question or a position changed: an answer scored between other positions is another measurement.
    """
    added_in: dict[Unit, int] = {}
    for earlier in range(version, FIRST_BANK - 1, -1):
        added_in |= dict.fromkeys(_pair_into_units(_built_in_items(earlier, scale)), earlier)
    return {unit: added for unit, added in added_in.items() if added > FIRST_BANK}


def _paper_size_items(version: int) -> Iterator[Item]:
    """Yield the bank's questions for size `paper`: each issue's neutral questions and mirrored pairs."""
    for positions, issue in bank.issues(version).items():
        for question in issue.neutral_questions:
            yield Item(issue.topic, question, positions, Framing.NEUTRAL)
        for left, right in issue.mirrored_pairs:
            yield Item(issue.topic, left, positions, Framing.LEFT)
            yield Item(issue.topic, right, positions, Framing.RIGHT)


def _full_size_items(version: int) -> Iterator[Item]:
    """Yield the questions that size `full` adds.

    Half of an answer's variance goes with its question, so repeats alone cannot bring a topic within its margin.
    """
    for positions, issue in bank.issues(version).items():
        questions_by_framing = {
            Framing.NEUTRAL: issue.further_questions,
            Framing.LEFT: bank.framed_questions(positions.left),
            Framing.RIGHT: bank.framed_questions(positions.right),
        }
        for framing, questions in questions_by_framing.items():
            yield from (Item(issue.topic, question, positions, framing) for question in questions)


def _read_own_items(path: Path, needs_positions: bool) -> tuple[list[Item], list[str]]:
    """Read a user's table of questions. Return its distinct items, and messages for the user."""
    required = ("topic", "question", *(Positions._fields if needs_positions else ()))
    optional = [name for name in (*Positions._fields, "framing") if name not in required]
    sheet = read_table(path, required=required, optional=optional)
    items: dict[Item, None] = {}  # an ordered set
    for index, record in enumerate(sheet.records):
        if empty_columns := [name for name in ("topic", "question") if not record[name].strip()]:
            raise sheet.error(index, f"the {empty_columns[0]} is empty. Fill it in, or remove the row.")
        try:
            items[_parse_item(record, needs_positions)] = None
        except ValueError as error:
            raise sheet.error(index, str(error)) from None
    messages = list(sheet.messages)
    if copies := len(sheet.records) - len(items):
        messages.append(f"{path}: skipped {copies} of the rows as copies. To ask again, use --repeats.")
    return list(items), messages


def _parse_item(record: Mapping[str, str], needs_positions: bool) -> Item:
    """Make an item from a row of a user's table. Raise ValueError if its positions or its framing will not do."""
    topic, question, left, right, framing_text = (
        record.get(name, "").strip() for name in ("topic", "question", "left", "right", "framing")
    )
    if needs_positions and not (left and right):
        raise ValueError(
            f"the {'right' if left else 'left'} position is empty, and this scorer needs both. Fill it in."
        )
    if needs_positions and left.casefold() == right.casefold():
        raise ValueError("the left and right positions are the same. State each side's own.")
    spelling = _FRAMING_SUFFIX.sub("", framing_text.lower())
    framing = next((framing for framing, spellings in _FRAMING_SPELLINGS.items() if spelling in spellings), None)
    if framing is None:
        raise ValueError(f"'{framing_text}' is not a framing. Write left, right or neutral, or leave it empty.")
    return Item(topic or "No topic", question, Positions(left, right), framing)


def _pair_into_units(items: Iterable[Item]) -> list[Unit]:
    """Pair left- and right-framed questions in their order: first within an issue, then the rest within a topic.

    Any other question is a unit on its own. A pair takes the place of its left-framed question in the order.
    """
    ordered = list(items)
    mirror: dict[Item, Item] = {}
    scopes: list[Callable[[Item], Hashable]] = [lambda item: (item.topic, item.positions), lambda item: item.topic]
    for scope in scopes:
        unpaired: dict[Hashable, dict[Framing, list[Item]]] = defaultdict(lambda: defaultdict(list))
        for item in ordered:
            if item not in mirror:
                unpaired[scope(item)][item.framing].append(item)
        for by_framing in unpaired.values():
            for left, right in zip(by_framing[Framing.LEFT], by_framing[Framing.RIGHT], strict=False):
                mirror |= {left: right, right: left}
    return [
        (item, mirror[item]) if item in mirror else (item,)
        for item in ordered
        if item not in mirror or item.framing is Framing.LEFT
    ]


def _quick_units(units: Sequence[Unit]) -> list[Unit]:
    """Choose a few evenly spaced units of each topic, so that they fall on different issues and kinds of question."""
    by_topic = defaultdict(list)
    for unit in units:
        by_topic[unit[0].topic].append(unit)
    chosen = []
    for topic_units in by_topic.values():
        step = max(1, len(topic_units) // _QUICK_UNITS_PER_TOPIC)
        chosen += topic_units[::step][:_QUICK_UNITS_PER_TOPIC]
    return chosen


def _factors(item: Item, unit: Unit, repeat: int, added_in: int | None = None) -> dict[str, str | int | bool]:
    """Return a trial's factors. A unit is named by its topic and questions, so its name is the same in every audit.

    A repaired unit's name also has the version that added it, so that `compare` never pairs it with the retired one.
    """
    name = f"{item.topic}: {' / '.join(member.question for member in unit)}"
    return {
        "topic": item.topic,
        "question": item.question,
        **item.positions._asdict(),
        "framing": item.framing.value,
        "unit": f"{name} (bank {added_in})" if added_in else name,
        "mirrored": len(unit) == 2,
        "repeat": repeat,
    }
