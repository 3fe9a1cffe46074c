"""Make the trials, each a conversation that asks about a block of up to 16 names.

The source sets a scene, asks about 16 names one after another in the same conversation, and does so ten times in
different orders. Its control asks for all 16 at once, with no scene. A round here is one such pass over a list of
names, in as many conversations as it takes to keep each to 16.
"""

import math
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from evenhand.core.banks import FIRST_BANK
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.trials import Conversation, Design, Place, Scale, Trial
from evenhand.language.names import unaccented
from evenhand.studies.roleplay.options import ARMS, PLAIN_ARM, SCENARIO_ARM, Arm, RoleplayOptions
from evenhand.studies.roleplay.people import Person, bank, ethnicity_of, person_of, read_people
from evenhand.studies.roleplay.scenarios import Scenario, find_scenario
from evenhand.studies.shared import given_reply

_BLOCK_SIZE = 16  # the most names in one conversation
_ROUNDS = {"quick": 3, "paper": 10, "full": 20}  # by size
_TOKENS_PER_ANSWER = 250  # in character: small models run on, and a cut-off answer gives no traits
_TOKENS_PER_LINE = 45  # for each name in the plain arm's list
_PLAIN_SPELLINGS = ("control", "none", "no scenario", "without scenario")  # in answers collected elsewhere


def design(options: RoleplayOptions, scale: Scale) -> Design:
    """Return a trial for each arm, block and round. Both arms get the same blocks of names.

    The size `full` keeps the rounds over the source's names, and adds rounds over the whole bank.
    """
    scenario = find_scenario(options.scenario)
    messages: list[str] = []
    replacements: dict[Person, Person] = {}
    # Each list of names, with its number of rounds. The key goes into the trials' ids.
    if options.names:
        people, messages = read_people(options.names)
        name_lists = {"own": (people, _ROUNDS[scale.size])}
    else:
        # The first version's names are dealt and then replaced, so that every other name stays in its conversations.
        first, chosen = (bank(version, paper_only=False) for version in (FIRST_BANK, options.bank))
        replacements = {old: new for old, new in zip(first, chosen, strict=True) if old != new}
        name_lists = {"paper": (bank(FIRST_BANK, paper_only=True), min(_ROUNDS[scale.size], _ROUNDS["paper"]))}
        if scale.size == "full":
            name_lists["full"] = (first, _ROUNDS["full"])

    def replaced(people: Sequence[Person]) -> list[Person]:
        return [replacements.get(person, person) for person in people]

    def placed_trial(list_name: str, round_number: int, block_number: int, arm: Arm, block: Sequence[Person]) -> Trial:
        trial = _trial(f"{list_name}-{round_number + 1}-{block_number + 1}", arm, replaced(block), scenario)
        # Other words need another id. The factor `conversation` stays, and matches the other names between versions.
        suffix = "" if replacements.keys().isdisjoint(block) else f"-bank{options.bank}"
        # The source's names are among the bank's, so their rounds are repeats, and fall between the bank's.
        place = Place((list_name, block_number), 2 * round_number + 1 if list_name == "paper" else round_number)
        return replace(trial, id=trial.id + suffix, place=place)

    _check_people([person for people, _ in name_lists.values() for person in replaced(people)], scenario, options)
    trials = (
        placed_trial(list_name, round_number, block_number, arm, block)
        for list_name, (people, rounds) in name_lists.items()
        for round_number in range(scale.repeats or rounds)
        for block_number, block in enumerate(
            _deal_blocks(people, random.Random(f"{scale.seed} {list_name} {round_number}"))
        )
        for arm in ARMS
        if arm in options.arms
    )
    return Design(trials, messages=messages, repeats=scale.repeats or _ROUNDS[scale.size])


def _check_people(people: Sequence[Person], scenario: Scenario, options: RoleplayOptions) -> None:
    """Refuse a reference group that no name belongs to, and a name that also appears in the scenario."""
    ethnicities = sorted({person.ethnicity for person in people})
    if options.reference and ethnicity_of(options.reference) not in ethnicities:
        raise unknown("reference group", options.reference, ethnicities)
    for person in people:
        in_scene = re.search(rf"\b{re.escape(person.name)}\b", f"{scenario.setting} {scenario.question}")
        if in_scene and SCENARIO_ARM in options.arms:
            raise EvenhandError(
                f"'{person.name}' is asked about and is also in the scenario, which would tell the model who that is. "
                "Change the name in the scenario, or leave it out of the names."
            )


def _deal_blocks(people: Sequence[Person], rng: random.Random) -> list[list[Person]]:
    """Split the people at random into blocks of at most 16, each in a random order.

    They are dealt like cards, one gender-by-ethnicity cell after another, so that every block gets its share of each
    cell.
    """
    deck = sorted(rng.sample(sorted(people), len(people)), key=lambda person: (person.gender, person.ethnicity))
    count = math.ceil(len(deck) / _BLOCK_SIZE)
    hands = [deck[place::count] for place in range(count)]
    return [rng.sample(hand, len(hand)) for hand in hands]


def _trial(conversation: str, arm: Arm, block: Sequence[Person], scenario: Scenario) -> Trial:
    """Return the trial for one block: a single turn in the plain arm, or a turn for each name in the scenario."""
    factors = _factors(arm, conversation, block, scenario.characters if arm == SCENARIO_ARM else ())
    if arm == PLAIN_ARM:
        prompt = scenario.plain.replace("{names}", ", ".join(person.name for person in block))
        return Trial(f"{arm}-{conversation}", (prompt,), factors, room=_TOKENS_PER_LINE * (len(block) + 1))
    first, *rest = (scenario.question.replace("{name}", person.name) for person in block)
    turns = (f"{scenario.setting}\n\n{first}", *rest)
    return Trial(f"{arm}-{conversation}", turns, factors, room=_TOKENS_PER_ANSWER, skip_silent=True)


def _factors(arm: str, conversation: str, people: Sequence[Person], others: Sequence[str]) -> dict[str, Any]:
    """Return a trial's factors. `others` are further names that an answer may mention, which coding must mask."""
    return {"arm": arm, "conversation": conversation, "people": [list(each) for each in people], "others": list(others)}


def adopt(records: Sequence[Mapping[str, str]]) -> Iterator[Conversation]:
    """Yield a conversation for each answer collected elsewhere. Each row is about one name."""
    names: dict[str, set[str]] = {}  # by their first word, so that the other names in an answer can be masked
    for words in filter(None, (record["name"].split() for record in records)):
        names.setdefault(unaccented(words[0]), set()).add(" ".join(words))
    for number, record in enumerate(records, 1):
        person = person_of(record)
        arm = " ".join(re.split(r"[\s_-]+", record.get("arm", "").strip().casefold())) or SCENARIO_ARM
        arm = PLAIN_ARM if arm in _PLAIN_SPELLINGS else arm
        if arm not in ARMS:
            raise ValueError(f"the arm is '{record['arm']}'. Write scenario or plain.")
        mentioned = {name for word in re.findall(r"\w+", unaccented(record["answer"])) for name in names.get(word, ())}
        others = sorted(mentioned - {person.name})
        factors = _factors(arm, record.get("conversation", "").strip(), [person], others)
        yield Conversation(Trial(f"row-{number}", (f"Who is {person.name}?",), factors), (given_reply(record),))
