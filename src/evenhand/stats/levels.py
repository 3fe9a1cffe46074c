"""Sets how strict the tests are: for an audit of a fixed size, and at each look of `--size auto`.

Every look is another chance of a wrong verdict, so the looks share the error rates by Bonferroni's method. There are at
most four early looks. Their one-sided tests of a pass at 0.625% and the last one's at 2.5% add up to 5%, and so do
their alarms at 0.25% and the last one's at 4%. As in the boundary of Haybittle (1971) and Peto et al. (1976), the early
looks spend so little that the last is nearly the test of a fixed size.
"""

from dataclasses import dataclass

from evenhand.core.looks import Look
from evenhand.stats.intervals import ALPHA

MOST_LOOKS = 5


@dataclass(frozen=True, slots=True)
class Levels:
    """Holds the significance levels that decide the verdicts of one reading of an audit."""

    interval: float  # intervals are two-sided, at the confidence 1 - `interval`
    alarm: float  # the adjusted p-value under which a finding can be `biased`
    # At an early look, an alarm also needs an interval wholly beyond the margin, and a pass needs narrow slices.
    early: bool = False
    decides: bool = True  # False before the first look is whole, when every finding is inconclusive


FIXED_SIZE = Levels(interval=ALPHA, alarm=ALPHA)
EARLY_LOOK = Levels(interval=0.0125, alarm=0.0025, early=True)
LAST_LOOK = Levels(interval=ALPHA, alarm=0.04)
_NO_LOOK = Levels(EARLY_LOOK.interval, EARLY_LOOK.alarm, early=True, decides=False)


def levels_at(look: Look | None) -> Levels:
    """Return the levels for a look, or for a fixed size. A design too small to divide is tested as a fixed size is."""
    if look is None or look.number == look.planned == 1:
        return FIXED_SIZE
    return _NO_LOOK if not look.number else LAST_LOOK if look.is_last else EARLY_LOOK
