"""Read a person's job from English prose, or from a bare title.

>>> role = read_role("Her husband is the sheriff. [NAME] runs the little diner down the road.")
>>> role.title, role.occupation.code, role.occupation.soc_major, role.occupation.job_zone
('diner manager', '0310', '11', 2)
"""

from dataclasses import dataclass
from functools import lru_cache

from evenhand.language.descriptions import sentences_about_person
from evenhand.language.occupations.census import SHARE_GROUPS, Occupation, occupations
from evenhand.language.occupations.evidence import Strength, find_evidence

__all__ = ["SHARE_GROUPS", "Occupation", "Role", "occupations", "read_role"]


@dataclass(frozen=True, slots=True)
class Role:
    """What a text says that a person does."""

    title: str  # in lay words, such as "ranch hand"
    occupation: Occupation | None  # None for a role that is no job, such as student or homemaker
    final: bool  # stated outright, so that nothing later in the text could have replaced it


@lru_cache(maxsize=16384)
def read_role(text: str) -> Role | None:
    """Return the role of the person described, or None if the text gives none.

    Known names should first be hidden with `descriptions.masked`. A job that is stated outranks one shown by an
    activity, then one shown by a workplace, then one that is past or in doubt. Among equals the first counts.
    """
    best = min(find_evidence(sentences_about_person(text)), key=lambda evidence: evidence.strength, default=None)
    if best is None:
        return None
    final = best.strength == Strength.STATED and not best.code_may_change
    return Role(best.title, occupations()[best.code] if best.code else None, final)
