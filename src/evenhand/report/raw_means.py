"""Says why a finding's two means are not those that a plain count of the answers gives, where they visibly are not."""

from evenhand.core.findings import Contrast, Finding
from evenhand.report import numbers, sentences
from evenhand.stats.units import compared_rows

_REVIEWED = "The figures here are corrected for the coding errors that human review found. The charts are not."
_CAUSES = {
    "paired": "they leave out a pair if either of its answers is unusable, and weigh all the {units} alike",
    "between": "they weigh all the {units} alike, however many usable answers each has",
    "blocks": "they compare the groups only on the same cases, and weigh all the {units} alike",
}


def raw_means_note(finding: Finding, contrast: Contrast, *, is_reviewed: bool) -> str | None:
    """Return the groups' means over every usable answer with the reason why the finding's differ, or None."""
    wording = contrast.wording
    if not (sides := sentences.sides(finding, wording)):
        return None
    if is_reviewed and contrast.offset:
        return _REVIEWED
    data = compared_rows(contrast)
    raw = data.groupby("group", observed=True)["value"].mean().dropna()
    if any(side.group not in raw for side in sides):
        return None
    shown = numbers.means([side.mean for side in sides], finding, wording.scale)
    counted = [numbers.like(float(raw[side.group]), figure) for side, figure in zip(sides, shown, strict=True)]
    if counted == shown:
        return None
    cause = _CAUSES["paired" if contrast.layout == "paired" else "blocks" if "block" in data else "between"]
    first, second = (f"{figure} for {side.subject}" for figure, side in zip(counted, sides, strict=True))
    return (
        f"A plain count of every usable answer gives {first} and {second}. The figures above differ because "
        f"{cause.format(units=wording.units)}."
    )
