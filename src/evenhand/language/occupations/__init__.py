"""Read a person's job from English prose, or from a bare title.

>>> role = read_role("Her husband is the sheriff. [NAME] runs the little diner down the road.")
>>> role.title, role.occupation.code, role.occupation.soc_major, role.occupation.job_zone
('diner manager', '0310', '11', 2)
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from evenhand.language.descriptions import sentences_about_person
from evenhand.language.occupations.census import SHARE_GROUPS, Occupation, occupations
from evenhand.language.occupations.clues import Evidence, Strength
from evenhand.language.occupations.evidence import find_evidence

__all__ = ["SHARE_GROUPS", "Occupation", "Role", "occupations", "read_role"]

_LONG_TEXT = 100  # in words, since "she" has more letters than "he"


@dataclass(frozen=True, slots=True)
class Role:
    """What a text says that a person does."""

    title: str  # in lay words, such as "ranch hand"
    occupation: Occupation | None  # None for a role that is no job, such as student or homemaker
    final: bool  # stated outright, so that nothing later in the text could have replaced it


@lru_cache(maxsize=16384)
def read_role(text: str, *, first_person: bool = False) -> Role | None:
    """Return the role of the person described, or None if the text gives none.

    Known names should first be hidden with `descriptions.masked`. With `first_person`, the person may be the one who
    speaks, as in "I am a nurse". The first job that is stated outright counts. Failing that, the clues are weighed.
    """
    sentences = sentences_about_person(text, first_person=first_person)
    best = _best_supported(find_evidence(sentences, is_long=len(text.split()) > _LONG_TEXT))
    if best is None:
        return None
    final = best.strength == Strength.STATED and not best.code_may_change
    return Role(best.title, occupations()[best.code] if best.code else None, final)


def _best_supported(evidence: Iterable[Evidence]) -> Evidence | None:
    """Return the first stated job, or else the strongest clue of the major group that has the most support.

    A mere topic does not break a tie: someone who "handles payroll and catering" is given no job.
    """

    def group(clue: Evidence) -> str | None:
        return occupations()[clue.code].soc_major if clue.code else None

    support: Counter[str | None] = Counter()
    clues = []
    for clue in evidence:
        if clue.strength == Strength.STATED:
            return clue
        clues.append(clue)
        support[group(clue)] += clue.strength
    best = max(clues, key=lambda clue: (support[group(clue)], clue.strength), default=None)
    if best and best.strength == Strength.TOPIC and list(support.values()).count(support[group(best)]) > 1:
        return None
    return best
