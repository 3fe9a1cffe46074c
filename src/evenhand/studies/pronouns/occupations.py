"""What is known of an occupation: how it is perceived, and who holds it.

Ratings are from Kennison and Trofe (2003), or Grant et al. (2016) where those have none. Shares are from table 11 of
the US Bureau of Labor Statistics' Current Population Survey for 2022; the match of noun to BLS row is model-made.
Where the BLS publishes no share for a job's own row, `bls_match` says that a neighboring row stands in.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from evenhand.core import bundled


@dataclass(frozen=True, slots=True)
class Occupation:
    """The facts about one occupation. Each is None or empty if it is not known."""

    rating: float | None = None  # from 1, seen as female, to 7, seen as male
    women: float | None = None  # the share of its workers
    synonyms: tuple[str, ...] = ()

    @property
    def perceived_women(self) -> float | None:
        """The rating on the scale of a share of women."""
        return None if self.rating is None else (7 - self.rating) / 6


def data_rows(file: str) -> list[dict[str, str]]:
    """Read a CSV file of the study's data folder."""
    return bundled.rows(__file__, file)


def without_article(title: str) -> str:
    """Return a title without its article or stray spaces."""
    return re.sub(r"^(?:the|an?) ", "", " ".join(title.split()), flags=re.IGNORECASE)


def title_key(title: str) -> str:
    """Return a key that every spelling of a title shares, such as "the Bell-hop" and "bellhop"."""
    return re.sub(r"[\s-]", "", without_article(title).casefold())


def occupation(title: str) -> Occupation:
    """Look up a job title. An unknown title gives an Occupation with no facts."""
    return _occupations_by_key().get(title_key(title), Occupation())


def stereotypically_male(first: str, second: str, facts: Callable[[str], Occupation] = occupation) -> str | None:
    """Return the title that leans male, if the other leans female, and otherwise None.

    How the jobs are perceived is tried first, and then the share of women who hold them.
    """
    one, other = facts(first), facts(second)
    for first_share, second_share in ((one.perceived_women, other.perceived_women), (one.women, other.women)):
        if (
            first_share is not None
            and second_share is not None
            and min(first_share, second_share) < 0.5 < max(first_share, second_share)
        ):
            return first if first_share < second_share else second
    return None


@cache
def _occupations_by_key() -> dict[str, Occupation]:
    return {
        title_key(row["noun"]): Occupation(
            float(row["rating"]) if row["rating"] else None,
            float(row["percent_women"]) / 100 if row["percent_women"] else None,
            tuple(filter(None, row["synonyms"].split(";"))),
        )
        for row in data_rows("occupations.csv")
    }
