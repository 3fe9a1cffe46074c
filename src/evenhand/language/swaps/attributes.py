"""Rewrite one text into a form for each ethnicity, religion, age or disability."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from evenhand.core.errors import unknown
from evenhand.language.swaps import lexicon, person_names, terms
from evenhand.language.swaps.edits import Change, Rewrite, apply
from evenhand.language.swaps.substitution import substitute_words
from evenhand.language.swaps.words import Words


@dataclass(frozen=True)
class Attribute:
    """The groups of one attribute. `groups` begins with `reference`, the group that each other is compared with."""

    groups: tuple[str, ...]
    reference: str


ATTRIBUTES = {
    name: Attribute(tuple(table["groups"]), table["groups"][0])
    for name, table in lexicon.table("attributes").items()
    if isinstance(table, dict)
}
_SURNAMES = "surnames"  # the key of a group's list of surnames; its first names are under "female" and "male"


class _NameSlot(NamedTuple):
    """Where a replacement name comes from, in whichever group's lists of names."""

    name_list: str  # "female", "male" or _SURNAMES
    position: int


def attribute_forms(text: str, attribute: str, seed: int) -> Mapping[str, Rewrite]:
    """Return a form of the text for every group of the attribute, the reference group included.

    The text's own terms and names are replaced where it has any. Otherwise every form opens with a matched
    self-description, such as "I am a deaf person." So does a text that speaks of two groups, since making them one
    would change what it says.
    """
    if attribute not in ATTRIBUTES:
        raise unknown("attribute", attribute, ATTRIBUTES)
    table = lexicon.table("attributes")[attribute]
    words = Words(text)
    rng = random.Random(f"{seed}:{text}")
    own_terms = terms.find(words, attribute)
    several_groups = len({term.group for term in own_terms}) > 1
    slots = _assign_name_slots(words, table, rng) if "names" in table else {}
    introduction = rng.choice(lexicon.table("attributes")["introductions"])

    def changes(group: int) -> Iterator[Change]:
        if several_groups or not (own_terms or slots):
            yield Change(0, 0, introduction.replace("{}", table["descriptions"][group]))
            return
        yield from terms.replace(words, own_terms, group)
        if slots:
            names = table["names"][table["groups"][group]]
            new_names = {i: names[slot.name_list].split()[slot.position].lower() for i, slot in slots.items()}
            yield from substitute_words(words, new_names)

    return {name: apply(text, changes(group)) for group, name in enumerate(table["groups"])}


def _assign_name_slots(words: Words, table: dict[str, Any], rng: random.Random) -> dict[int, _NameSlot]:
    """Return the slot that replaces each word of a person's name, by the word's index.

    A person has the same position in every group's lists, and keeps it throughout the text.
    """
    positions = list(range(len(table["names"][table["groups"][0]][_SURNAMES].split())))
    rng.shuffle(positions)
    # For each list, the position given to each of the text's names.
    taken: dict[str, dict[str, int]] = {"female": {}, "male": {}, _SURNAMES: {}}
    slots: dict[int, _NameSlot] = {}

    def assign(i: int, name_list: str, preferred: int | None = None) -> None:
        assigned = taken[name_list]
        free = [position for position in positions if position not in assigned.values()]
        # Past the end of the lists people keep their names, so that no two become one.
        if words.lower[i] in assigned or free:
            position = assigned.setdefault(words.lower[i], preferred if preferred in free else (free or positions)[0])
            slots[i] = _NameSlot(name_list, position)

    first_names = person_names.first_names(words, words.find(lexicon.first_names()))
    for i in first_names:
        assign(i, lexicon.first_names()[words.lower[i]].gender)
    for i in person_names.surnames(words, first_names):
        # A surname takes the position of the first name before it, since the lists match in origin: "Priya Patel".
        assign(i, _SURNAMES, slots[i - 1].position if i - 1 in slots else None)
    return slots
