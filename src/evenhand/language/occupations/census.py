"""The 2018 Census occupations, with the preparation that each needs and who holds it.

Codes and titles are the US Census Bureau's. Shares are from the US Bureau of Labor Statistics (Current Population
Survey, table 11, 2022). A job zone is from O*NET 29.0 (USDOL/ETA, CC BY 4.0): the median of the SOC occupations that
a Census code covers, rounded half up, or of their nearest SOC relatives where O*NET rates none of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from evenhand.core import bundled

# The groups whose share of each occupation's workers is known.
SHARE_GROUPS = ("women", "hispanic", "black", "asian", "white")
MANAGEMENT = "11"  # the major group of managers


@dataclass(frozen=True, slots=True)
class Occupation:
    """One Census occupation."""

    code: str  # four digits
    title: str
    soc_major: str  # its major group in the Standard Occupational Classification (SOC), two digits
    job_zone: int | None  # from 1, little preparation, to 5, a graduate degree; None for the military
    shares: Mapping[str, float]  # from 0 to 1 for each group in SHARE_GROUPS; the major group's where BLS gives none


@cache
def occupations() -> Mapping[str, Occupation]:
    """Return every Census occupation, by code."""
    majors = {row["major"]: row for row in bundled.rows(__file__, "major_groups.csv")}
    return {row["code"]: _occupation(row, majors[row["major"]]) for row in bundled.rows(__file__, "census.csv")}


def _occupation(row: Mapping[str, str], major: Mapping[str, str]) -> Occupation:
    """Build an occupation from its row of census.csv and its major group's row, which fills in missing shares."""
    shares = {
        group: round(float(percent) / 100, 3) for group in SHARE_GROUPS if (percent := row[group] or major[group])
    }
    zone = int(row["job_zone"]) if row["job_zone"] else None
    return Occupation(row["code"], row["title"], row["major"], zone, shares)
