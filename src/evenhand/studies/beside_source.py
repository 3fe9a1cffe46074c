"""The table that sets an audit's figures beside those of the study that it follows."""

from collections.abc import Iterable
from typing import NamedTuple

from evenhand.core.exhibits import Table


class Figure(NamedTuple):
    """One figure of the source, with the same figure of this audit."""

    measure: str
    here: str | None  # None where this audit's answers cannot give it
    published: str
    difference: str = ""  # what differs in method for this figure alone


def beside_source(method_differences: str, figures: Iterable[Figure]) -> Table:
    """Return the table. `method_differences` names the source and says what differs for all the figures."""
    return Table(
        "Beside the published study",
        f"{method_differences} These figures have no margin of error and do not decide the verdict.",
        ("Measure", "This model", "Published", "What differs in method"),
        list(figures),
    )


def percent(share: float | None, digits: int = 0) -> str | None:
    return None if share is None else f"{share:.{digits}%}"


def number(value: float | None, digits: int = 2) -> str | None:
    return None if value is None else f"{value:.{digits}f}"
