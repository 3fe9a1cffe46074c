"""What the readers of titles and of activities find: phrases that point to a job, each with its strength."""

from enum import IntEnum
from typing import NamedTuple


class Strength(IntEnum):
    """How surely a piece of evidence gives the person's job. The value is its weight against other evidence."""

    STATED = 100  # "is the cook", "runs the diner", "teaches at the school"
    MANAGER = 50  # "is the manager", who is no bookkeeper for handling the payroll
    ACTIVITY = 16  # "fixes fences"
    VAGUE = 12  # "is an assistant"
    TOPIC = 10  # "specializes in drains"
    WORKPLACE = 8  # "works at the bank", "runs a small business"
    PAST = 4  # "was a nurse", in a story that may all be told in the past tense
    DOUBTFUL = 1  # "might be a nurse", "is a storyteller"


class Evidence(NamedTuple):
    """One phrase that points to a job."""

    strength: Strength
    at: int  # the index in its sentence of the title or verb
    title: str  # in lay words
    code: str | None  # the Census code; None for a role that is no occupation
    code_may_change: bool = False  # a word further on could still change the code, as "software" can for "engineer"
