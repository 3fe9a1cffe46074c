"""The looks of `--size auto`: an audit is asked in parts, and after each part a look decides whether to go on."""

from dataclasses import dataclass
from enum import StrEnum

AUTO = "auto"  # the size that is asked in looks


@dataclass(frozen=True, slots=True)
class Look:
    """One of the looks that were planned for a study of a model."""

    number: int  # from 1; 0 until the first look has all its answers
    planned: int  # how many looks there are. The last has all the answers of size `full` that a verdict rests on.

    @property
    def is_last(self) -> bool:
        return self.number == self.planned


class Stop(StrEnum):
    """Why an audit goes no further than a look."""

    BIASED = "biased"  # a headline is biased
    PASSED = "passed"  # every headline is within its margin
    CANNOT_PASS = "cannot_pass"  # no number of answers could give a pass, and there is no sign of bias
    LAST_LOOK = "last_look"  # there is nothing more to ask


@dataclass(frozen=True, slots=True)
class StoppedAt:
    """The look that the findings of a study and model rest on."""

    look: Look
    calls: int  # those made up to this look
    full_calls: int  # those of size `full`
    reason: Stop | None  # None where a headline is still open, as when a budget ran out
