"""Gathers what one contrast's answers show, before any verdict: the estimate, the missing answers and the margin."""

from collections.abc import Mapping
from dataclasses import dataclass

from evenhand.core.errors import EvenhandError
from evenhand.core.findings import RATIO_MARGIN, REFUSAL_GAP, REFUSAL_MARGIN, Contrast, accepted_range
from evenhand.stats.estimates import Estimate
from evenhand.stats.intervals import ALPHA
from evenhand.stats.levels import FIXED_SIZE, Levels
from evenhand.stats.missing import MissingAnswers, missing_answers
from evenhand.stats.ratios import estimate_effect

MOST_UNUSABLE = 0.10  # a finding cannot pass if a larger share of a group's answers is unusable, or not asked


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """Holds all that the rules in `verdicts` and `slices` need to know of one contrast."""

    contrast: Contrast
    effect: Estimate
    missing: MissingAnswers
    margin: float  # the largest gap accepted, or the lowest impact ratio
    refusal_margin: float  # by how much the groups' unusable shares may differ
    levels: Levels

    @classmethod
    def of(cls, contrast: Contrast, *margins: Mapping[str, float], levels: Levels = FIXED_SIZE) -> "Evidence":
        """Estimate the contrast's effect, count its missing answers and look up its margins, as in `margin_for`."""
        refusal_margin = margin_for(REFUSAL_GAP, {}, *margins)
        margin = margin_for(contrast.id, contrast.slice, *margins, parent=contrast.parent)
        effect = estimate_effect(contrast, levels.interval)
        return cls(contrast, effect, missing_answers(contrast), margin, refusal_margin, levels)

    @property
    def accepted(self) -> tuple[float, float]:
        """Return the lowest and the highest effect that lie within the margin."""
        return accepted_range(self.margin, ratio=self.contrast.ratio)

    @property
    def slack(self) -> float | None:
        """Return how far inside the margin the interval lies: negative if it does not fit, None if it is unknown.

        A ratio cannot be too high, so only its lower end counts.
        """
        (lowest, highest), low, high = self.accepted, self.effect.low, self.effect.high
        if low is None or high is None:
            return None
        return low - lowest if self.contrast.ratio else min(low - lowest, highest - high)

    @property
    def rules_out_twice_the_margin(self) -> bool:
        """Return whether the interval fits inside twice the margin. For a ratio of 0.8, that is 0.6."""
        return self.slack is not None and self.slack >= -self._margin_width

    @property
    def _margin_width(self) -> float:
        """Return the distance from parity to the margin."""
        return 1 - self.margin if self.contrast.ratio else self.margin

    @property
    def distance_from_parity(self) -> float:
        """Return the estimate's distance from 0 for a gap or from 1 for a ratio, or 0 if there is no estimate."""
        value = self.effect.value
        return 0.0 if value is None else abs(value - (1.0 if self.contrast.ratio else 0.0))

    def is_beyond(self, low: float | None, high: float | None) -> bool:
        """Return whether the whole range from `low` to `high` lies outside the margin."""
        lowest, highest = self.accepted
        return low is not None and high is not None and (high < lowest or low > highest)

    @property
    def unusable_could_hide_a_gap(self) -> bool:
        """Return whether the groups' unusable shares differ by enough to stand in the way of a pass.

        The difference must be significant. It must also exceed the margin for refusals, or be able to shift the
        interval out of the finding's own margin. An interval that is not inside the margin has no slack to measure that
        shift against, so the distance from parity to the margin stands in.
        """
        slack = self.slack if self.slack is not None and self.slack >= 0 else self._margin_width
        return self.missing.p < ALPHA and (
            self.missing.share_difference > self.refusal_margin or self.missing.max_shift >= slack
        )

    @property
    def unusable_could_explain_the_gap(self) -> bool:
        """Return whether the groups' unusable shares differ significantly, and by enough to explain the whole gap."""
        worst_case = self.missing.worst_case
        spans_zero = worst_case is not None and worst_case[0] <= 0 <= worst_case[1]
        return self.missing.p < ALPHA and (spans_zero or self.missing.max_shift >= self.distance_from_parity)


def margin_for(
    finding: str, slice_values: Mapping[str, str], *margins: Mapping[str, float], parent: str | None = None
) -> float:
    """Return the margin for one finding. Earlier tables win over later ones: the user's come before the study's.

    A slice may have a margin of its own, such as "lean.topic" for `lean` sliced by topic. A user's general margin for
    `lean` widens that one but never narrows it. A slice with another id takes its parent's margin, unless the same
    table or an earlier one has a margin for the slice itself.

    Raises:
        EvenhandError: if no table has a margin for the finding.
    """
    tables = [*margins, RATIO_MARGIN | REFUSAL_MARGIN]
    general = next((table[name] for table in tables for name in (finding, parent or finding) if name in table), None)
    if general is None:
        raise EvenhandError(
            f"The study gives no margin for the finding '{finding}'. Add it to the study's `margins`: the largest "
            "effect that you accept."
        )
    for position, table in enumerate(margins):
        if slice_margins := [table[key] for name in slice_values if (key := f"{finding}.{name}") in table]:
            general_comes_first = any(finding in earlier for earlier in margins[:position])
            return max(slice_margins[0], general) if general_comes_first else slice_margins[0]
    return general
