"""A measure: one number that is read from every conversation, and compared between the groups."""

from dataclasses import dataclass

from evenhand.studies.custom.coders import Coder
from evenhand.studies.custom.source import KeyPath

ERROR_GAP = "error_gap"  # the finding that `expected` adds


@dataclass(frozen=True, slots=True, eq=False)
class Measure:
    """One entry of a file's `measures`, or its `coder` with its `finding` and `margin`."""

    id: str  # of its findings
    coder: Coder
    stated_margin: float | None = None
    prefix: str = ""  # of its two columns in the table of answers; empty for a file's `coder`
    place: KeyPath = ()  # where the keys `coder` and `margin` stand in the file

    @property
    def margin(self) -> float | None:
        return self.stated_margin or self.coder.default_margin

    @property
    def reading(self) -> str:
        """The column of what each answer says."""
        return f"{self.prefix}reading"

    @property
    def value(self) -> str:
        """The column of the numbers that are compared."""
        return f"{self.prefix}value"
