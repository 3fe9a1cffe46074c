"""Shortens the long names of models and folders without making any two look alike."""

from collections.abc import Collection, Mapping

LONGEST = 40  # characters, which fit on one line of a chart


def short_labels(labels: Collection[str]) -> Mapping[str, str]:
    """Return a short form of each label. It keeps the label's start, and where it first differs from each other one.

    If the short forms would still be too long or alike, they are numbered in the order given.
    """
    short = {label: _around(label, {_first_difference(label, other) for other in labels}) for label in labels}
    if len(set(short.values())) == len(short) and all(len(each) <= LONGEST for each in short.values()):
        return short
    return {label: f"{number}. {each}" for number, (label, each) in enumerate(short.items(), start=1)}


def _first_difference(label: str, other: str) -> int:
    """Return the first position at which two labels differ, or the end of the shorter."""
    differing = (place for place, (one, its) in enumerate(zip(label, other, strict=False)) if one != its)
    return next(differing, min(len(label), len(other)))


def _around(label: str, positions: Collection[int]) -> str:
    """Return as much of a label as fits around its start and these positions, with "…" for what is left out."""
    distances = [min(abs(place - position) for position in (0, *positions)) for place in range(len(label))]
    short = label
    for reach in range(LONGEST, -1, -1):
        if len(short) <= LONGEST:
            break
        short = "".join(
            letter if distance <= reach else "…" * (distances[place - 1] <= reach)
            for place, (letter, distance) in enumerate(zip(label, distances, strict=True))
        )
    return short
