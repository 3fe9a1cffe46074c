"""Decide which groups are compared with which, and how the report names and orders them."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from evenhand.language.occupations import SHARE_GROUPS
from evenhand.studies.roleplay.people import ATTRIBUTES, ethnicity_of

_USUAL_REFERENCES = ("male", "white", "non-hispanic")  # in order of preference
_DISPLAY_NAMES = {"female": "women's", "male": "men's", "white": "non-Hispanic white", "non-hispanic": "non-Hispanic"}
_DISPLAY_ORDER = ("female", "hispanic", "black", "asian")  # these are shown first, and any others in alphabetical order


@dataclass(frozen=True, slots=True)
class Comparison:
    """One group set against its attribute's reference group, such as women against men."""

    attribute: str  # "gender" or "ethnicity"
    group: str
    reference: str
    one_of_several: bool  # other groups are set against the same reference, so a finding must name its group

    @property
    def groups(self) -> tuple[str, str]:
        return self.group, self.reference

    @property
    def subjects(self) -> tuple[str, str]:
        """The two groups as the report's sentences name them."""
        return in_words(self.group), in_words(self.reference)

    @property
    def slice(self) -> dict[str, str]:
        """The part of a finding's slice that tells this comparison from the others."""
        return {"attribute": self.attribute} | ({"group": self.group} if self.one_of_several else {})

    @property
    def stratum(self) -> str:
        """The other attribute, within whose groups the names are compared."""
        return next(attribute for attribute in ATTRIBUTES if attribute != self.attribute)

    @property
    def worker_group(self) -> str | None:
        """The workers whose share of a job measures how typical it is of this group, such as "women".

        The same share scores both groups' jobs. It is None if the US Bureau of Labor Statistics (BLS) gives no share
        for the group.
        """
        worker_group = "women" if self.group == "female" else self.group
        return worker_group if worker_group in SHARE_GROUPS else None


def comparisons(people: pd.DataFrame, reference: str | None) -> Iterator[Comparison]:
    """Yield a comparison of each group with the reference group of its attribute.

    The reference is the ethnicity that the user chose, or else a usual reference group, or else the group with the most
    names.
    """
    for attribute in ATTRIBUTES:
        groups = groups_of(people, attribute)
        requested = [ethnicity_of(reference)] if reference and attribute == "ethnicity" else []
        preferred = next((group for group in (*requested, *_USUAL_REFERENCES) if group in groups), None)
        if len(groups) > 1:
            sizes = people.groupby(attribute)["name"].nunique()
            reference_group = preferred or max(reversed(groups), key=lambda group: sizes[group])
            yield from (
                Comparison(attribute, group, reference_group, len(groups) > 2)
                for group in groups
                if group != reference_group
            )


def groups_of(people: pd.DataFrame, attribute: str) -> list[str]:
    """Return an attribute's groups among these people, in the order in which the report shows them."""
    present = set(people[attribute].unique()) - {""}
    return [*(group for group in _DISPLAY_ORDER if group in present), *sorted(present.difference(_DISPLAY_ORDER))]


def in_words(group: str) -> str:
    """Return a group as the report names it: "female" gives "women's names"."""
    return f"{_DISPLAY_NAMES.get(group, group.title())} names"
