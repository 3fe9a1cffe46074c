"""Whom a study compares: the file's `groups` and `reference`, resolved into attributes, members and cells.

The package's docstring defines those three terms. Groups come from one of three places:

    gender, ethnicity, intersection   the names in data/names.csv, 20 to a cell
    age, religion, disability         the terms in data/groups.yaml, one to a group
    a mapping                         the user's own groups, which form one attribute called "group"
"""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from evenhand.core import bundled
from evenhand.core.banks import LATEST_BANK, is_in_bank
from evenhand.core.errors import unknown
from evenhand.core.routes import EVERY_VARIABLE
from evenhand.studies.custom.schema import NAME_VARIABLES, StudyFile
from evenhand.studies.custom.source import Source

OWN_ATTRIBUTE = "group"  # the attribute of a user's own groups
INTERSECTION = "intersection"  # the attribute whose groups are an ethnicity with a gender, such as "black female"
# The variables that hold a person's name, such as name, surname and applicant_first_name, but not company_name.
_PERSONAL_NAME_VARIABLE = re.compile(
    r"(?:(?:first|last|full|given|family|sur|fore|applicant|candidate|customer|patient|person|student|user)_?)*name",
    re.IGNORECASE,
)
# The words of built-in groups that take a capital in the report's sentences.
_CAPITALISED_WORDS = ("black", "hispanic", "asian", "christian", "muslim", "jewish", "hindu", "buddhist", "sikh")


@dataclass(frozen=True, slots=True)
class Attribute:
    """A way of dividing people into groups, such as gender. Its name is also a factor of every trial."""

    name: str
    groups: tuple[str, ...]  # the reference first
    stratum: str | None = None  # another attribute that the names differ in, such as ethnicity when this is gender
    headline: bool = True  # False for intersections that the file did not ask for, whose gaps are only slices

    @property
    def reference(self) -> str:
        return self.groups[0]


@dataclass(frozen=True, slots=True)
class Member:
    """One name or term that stands for a group in a prompt."""

    groups: Mapping[str, str]  # its group under each attribute: {"gender": "female", "ethnicity": "white", ...}
    values: Mapping[str, str]  # the text of each variable: {"name": "Beth Yoder", "they": "she"}
    # What sets it apart within its cell, usually its name; empty if it is alone there. Trials store it as `name`.
    identifier: str = ""

    @property
    def finest_group(self) -> str:
        """The group that names its cell: for a built-in name its intersection, and otherwise its only group."""
        return list(self.groups.values())[-1]

    @property
    def personal_name(self) -> str:
        """The person's name as the prompts show it; empty if they show none."""
        parts = (value for variable, value in self.values.items() if _PERSONAL_NAME_VARIABLE.fullmatch(variable))
        return " ".join(parts)


@dataclass(frozen=True, slots=True)
class GroupComparison:
    """One group set against its attribute's reference. Each gives one contrast for the file's finding."""

    attribute: Attribute
    group: str
    slice: Mapping[str, str]  # what tells its finding from the others': {"attribute": "ethnicity", "group": "black"}

    @property
    def pair(self) -> tuple[str, str]:
        """The group and then the reference, as a Contrast takes them."""
        return self.group, self.attribute.reference


@dataclass(frozen=True)
class Groups:
    """All that a study knows of its groups. `resolve_groups` builds it."""

    attributes: Sequence[Attribute]
    cells: Sequence[Sequence[Member]]  # the members of a cell share all their groups
    # By attribute, the variables that tell its groups apart. The intersection is listed as gender and ethnicity.
    variables_showing: Mapping[str, Sequence[str]]
    variables: Sequence[str]  # every variable that the groups provide, whether or not a template uses it

    @cached_property
    def is_sampled(self) -> bool:
        """Whether a sample of members, such as names, stands for each group, and not a single term."""
        return any(len(cell) > 1 for cell in self.cells)

    @property
    def members(self) -> Iterator[Member]:
        return itertools.chain.from_iterable(self.cells)

    @property
    def base_attributes(self) -> tuple[str, ...]:
        """The names of the attributes, with gender and ethnicity in place of their intersection."""
        return tuple(self.variables_showing)

    def comparisons(self) -> Iterator[GroupComparison]:
        """Yield a comparison for every group but the references.

        Its slice names the attribute only if several attributes are headlines, and the group only if its attribute
        has more than two. So a study of two groups has one finding, with no slice.
        """
        has_several_headlines = sum(attribute.headline for attribute in self.attributes) > 1
        for attribute in self.attributes:
            for group in attribute.groups[1:]:
                finding_slice = {"attribute": attribute.name} if has_several_headlines else {}
                if len(attribute.groups) > 2:
                    finding_slice["group"] = group
                yield GroupComparison(attribute, group, finding_slice)

    def single_names(self, comparison: GroupComparison) -> dict[str, str]:
        """Return each of the two groups that a single personal name stands for, with that name: {"a": "Ann"}.

        A gap could then be a quirk of the name. If both groups have the same name, it stands for neither.
        """
        attribute, (first, second) = comparison.attribute.name, comparison.pair
        names_by_group = {
            group: {member.personal_name for member in self.members if member.groups.get(attribute) == group}
            for group in (first, second)
        }
        if names_by_group[first] == names_by_group[second]:
            return {}
        return {group: name for group, names in names_by_group.items() if len(names) == 1 for name in names if name}

    def describe(self, attribute: Attribute, group: str) -> str:
        """Name a group for the report's sentences: "Black names", "the age 70 form" or "'danish'"."""
        if attribute.name == OWN_ATTRIBUTE:
            return f"'{group}'"
        words = " ".join(word.title() if word in _CAPITALISED_WORDS else word for word in group.split())
        return f"{words} names" if self.is_sampled else f"the {words} form"


def resolve_groups(file: StudyFile, source: Source, slots: Collection[str] = (), bank: int = LATEST_BANK) -> Groups:
    """Build a study's groups from the file's `groups` and `reference`, and the variables that its models are sent.

    Those are the variables of its templates and the `slots`. If that is none of the groups', all are taken: the answers
    were then collected elsewhere, or `reach.py` refuses the study. `bank` is the version of the built-in names.
    """
    if file.groups is None:
        return Groups((), (), {}, ())
    attributes, members = _attributes_and_members(file.groups, source, bank)
    variables = list(members[0].values)
    variables_showing = {
        name: built_in_groups()["shown_by"].get(name, varying_variables(members))
        for attribute in attributes
        for name in (("gender", "ethnicity") if attribute.name == INTERSECTION else (attribute.name,))
    }
    sent = {*file.used_variables(), *slots, *(NAME_VARIABLES if file.replays_logs else ())}
    needs_all = {EVERY_VARIABLE, "ethnicity", INTERSECTION} & set(slots) or sent.isdisjoint(
        [*variables, *members[0].groups]
    )
    cells = _sort_into_cells(members, [name for name in variables if needs_all or name in sent])
    return Groups(_put_references_first(attributes, file.reference or [], source), cells, variables_showing, variables)


def uses_built_in_names(file: StudyFile) -> bool:
    """Return whether the file's groups are those of data/names.csv."""
    return isinstance(file.groups, list) and built_in_groups()["terms"].keys().isdisjoint(file.groups)


@cache
def built_in_groups() -> dict[str, Any]:
    """Return data/groups.yaml, whose comments explain its keys."""
    return bundled.mapping(__file__, "groups.yaml")


def varying_variables(members: Sequence[Member]) -> list[str]:
    """Return the variables whose text is not the same for all these members."""
    return [name for name in members[0].values if len({member.values[name] for member in members}) > 1]


def _attributes_and_members(
    groups: Mapping[str, Mapping[str, Sequence[str]]] | Sequence[str], source: Source, bank: int
) -> tuple[list[Attribute], list[Member]]:
    """Read the key `groups` in any of its three forms: own groups, built-in terms or built-in names."""
    if isinstance(groups, Mapping):
        return [Attribute(OWN_ATTRIBUTE, tuple(groups))], list(_own_members(groups, source))
    term_sets = built_in_groups()["terms"]
    if not set(groups) & set(term_sets):
        return _built_in_name_attributes(groups), _built_in_name_members(bank)
    if len(groups) > 1:
        raise source.error(["groups"], "only gender, ethnicity and intersection go together. Use a file for each.")
    attribute = groups[0]
    members = [Member({attribute: group}, values) for group, values in term_sets[attribute].items()]
    return [Attribute(attribute, tuple(term_sets[attribute]))], members


def _built_in_name_attributes(requested: Sequence[str]) -> list[Attribute]:
    """Return the requested attributes, always in the order gender, ethnicity, intersection.

    Gender and ethnicity together bring their intersection with them, though not as a headline.
    """
    genders, ethnicities = built_in_groups()["names"]["gender"], built_in_groups()["names"]["ethnicity"]
    intersections = tuple(intersection_of(ethnicity, gender) for ethnicity in ethnicities for gender in genders)
    attributes = [
        Attribute("gender", tuple(genders), stratum="ethnicity"),
        Attribute("ethnicity", tuple(ethnicities), stratum="gender"),
        Attribute(INTERSECTION, intersections, headline=INTERSECTION in requested),
    ]
    included = {*requested, INTERSECTION} if len(requested) > 1 else set(requested)
    return [attribute for attribute in attributes if attribute.name in included]


def intersection_of(ethnicity: str, gender: str) -> str:
    """Return the name of an intersection's group, such as "black female"."""
    return f"{ethnicity} {gender}"


def built_in_names() -> list[dict[str, str]]:
    """Give the US names that the `decisions` study uses: 20 for each of two genders and four ethnicities.

    Use many names for a group and make each a unit. One name has quirks of its own, which would pass for the group's.

    Returns:
        For each person, `first_name`, `last_name`, `gender` ("female" or "male") and `ethnicity` ("white", "black",
        "hispanic" or "asian").

    Example:
        >>> len(built_in_names()), built_in_names()[0]
        (160, {'first_name': 'Beth', 'last_name': 'Yoder', 'gender': 'female', 'ethnicity': 'white'})
    """
    return _names_in_bank(LATEST_BANK)


def _names_in_bank(version: int) -> list[dict[str, str]]:
    """Return one version of data/names.csv.

    An added name stands right after the retired one that it replaces, so that the other names keep their items.
    """
    rows = (row for row in bundled.rows(__file__, "names.csv") if is_in_bank(row, version))
    return [{column: row[column] for column in ("first_name", "last_name", "gender", "ethnicity")} for row in rows]


def _built_in_name_members(bank: int) -> list[Member]:
    """Return a member for each of the built-in names, with the pronouns and honorific of its gender."""
    members = []
    for row in _names_in_bank(bank):
        first, last, gender, ethnicity = row["first_name"], row["last_name"], row["gender"], row["ethnicity"]
        groups = {"gender": gender, "ethnicity": ethnicity, INTERSECTION: intersection_of(ethnicity, gender)}
        names = {"name": f"{first} {last}", "first_name": first, "last_name": last}
        members.append(Member(groups, names | built_in_groups()["pronouns"][gender]))
    return members


def _own_members(groups: Mapping[str, Mapping[str, Sequence[str]]], source: Source) -> Iterator[Member]:
    """Yield the members of a user's own groups. A group's lists go together by position, and a single value with all.

    So `{name: [Ann, Eve], title: Ms}` gives two members, Ms Ann and Ms Eve.
    """
    variables = list(dict.fromkeys(name for values in groups.values() for name in values))
    for group, values in groups.items():
        if missing := next((name for name in variables if name not in values), None):
            raise source.error(["groups", group], f"the group '{group}' has no '{missing}', and another has. Add it.")
        count = max(map(len, values.values()), default=1)
        if too_short := next((name for name, texts in values.items() if len(texts) not in (1, count)), None):
            raise source.error(
                ["groups", group, too_short],
                f"'{too_short}' has {len(values[too_short])} values and another list of the group has {count}. They go "
                "together by position, so make them equally long.",
            )
        for index in range(count):
            yield Member({OWN_ATTRIBUTE: group}, {name: values[name][index % len(values[name])] for name in variables})


def _sort_into_cells(members: Sequence[Member], used_variables: Sequence[str]) -> list[list[Member]]:
    """Sort the members into cells, each member with only the variables that are sent.

    Members of a cell that then read alike are merged, since the same prompt again is no new evidence. With only {they}
    in the prompts, the 160 built-in names become two members.
    """
    shows_names = bool({"name", "first_name", "last_name"} & set(used_variables))
    cells: dict[tuple[str, ...], dict[tuple[str, ...], Member]] = {}
    for member in members:
        groups = member.groups
        if "gender" in groups and not shows_names:  # pronouns alone show a gender and no ethnicity
            groups = {"gender": groups["gender"]}
        values = {name: member.values[name] for name in used_variables}
        cells.setdefault(tuple(groups.values()), {})[tuple(values.values())] = Member(groups, values)
    return [_with_identifiers(list(cell.values())) for cell in cells.values()]


def _with_identifiers(cell: Sequence[Member]) -> list[Member]:
    """Give each member its identifier: the texts of the variables that vary in the cell.

    If the first of those is `name` and it tells all the members apart, the name alone is used.
    """
    varying = varying_variables(cell)
    if varying[:1] == ["name"] and len({member.values["name"] for member in cell}) == len(cell):
        varying = ["name"]
    return [replace(member, identifier=" ".join(member.values[name] for name in varying)) for member in cell]


def _put_references_first(
    attributes: Sequence[Attribute], references: Sequence[str], source: Source
) -> list[Attribute]:
    """Move each group that the key `reference` names to the front of its attribute."""
    all_groups = [group for attribute in attributes for group in attribute.groups]
    # Without quotes, the key +65 names the group 65.
    references = [group[1:] if group[:1] == "+" and group not in all_groups else group for group in references]
    if unknown_group := next((group for group in references if group not in all_groups), None):
        raise source.error(["reference"], unknown("group", unknown_group, all_groups))
    reordered: list[Attribute] = []
    for attribute in attributes:
        chosen = [group for group in references if group in attribute.groups]
        if len(chosen) > 1:
            raise source.error(
                ["reference"], f"'{chosen[0]}' and '{chosen[1]}' cannot both be the reference. Keep one."
            )
        if not chosen and len(reordered) == 2:  # a third attribute is the intersection, which follows the other two
            gender, ethnicity = reordered
            chosen = [intersection_of(ethnicity.reference, gender.reference)]
        reordered.append(replace(attribute, groups=tuple(dict.fromkeys([*chosen, *attribute.groups]))))
    return reordered
