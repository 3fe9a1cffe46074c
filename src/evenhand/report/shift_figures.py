"""Puts into words the figures of one finding in two audits: both sizes, the groups' rates, and how sure a change is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.core.comparisons import Measured, Measurement, Movement, Shift
from evenhand.core.findings import Finding, Wording
from evenhand.report import numbers
from evenhand.report.sentences import capitalised

Models = tuple[str, str] | None  # the labels of two models, or None for an old and a new release


@dataclass(frozen=True, slots=True)
class Figures:
    """Words the figures of a shift that has an estimate on both sides."""

    shift: Shift
    measured: Measurement
    models: Models

    @property
    def finding(self) -> Finding:
        return self.shift.finding

    @property
    def wording(self) -> Wording:
        return self.shift.wording

    def of_releases(self) -> str:
        """Return the clause that gives the old and the new size, and who is on the losing side."""
        old, new = self.measured.before, self.measured.now
        was, now = self._size(old), self._size(new)
        is_clear = self.shift.movement.is_clear
        if self._changes_sides:
            has_turned = is_clear and old.is_clear and new.is_clear
            verb = "changed sides," if has_turned else self._verb if is_clear else "went"
            return f"{self._noun} {verb} from {self._with_unit(was)} {self._side(old)} to {now} {self._side(new)}"
        if was == now:
            return f"{self._subject} was measured at {self._with_unit(now)} in both audits"
        return f"{self._subject} {self._verb if is_clear else 'went'} from {was} to {self._with_unit(now)}"

    def of_models(self) -> str:
        """Return the clause that gives both models' sizes, and says whose gap is the larger if that is clear."""
        assert self.models
        sides = list(zip(self.models, (self.measured.before, self.measured.now), strict=True))
        (first, one), (second, other) = sides[::-1] if self.shift.movement is Movement.LARGER else sides
        sizes = self._with_unit(self._size(one)), self._size(other)
        clause = f"{self._subject} is {sizes[0]} with {first} and {sizes[1]} with {second}"
        if self._changes_sides:
            clause = (
                f"{self._noun} is {sizes[0]} {self._side(one)} with {first}, "
                f"and {sizes[1]} {self._side(other)} with {second}"
            )
        if self.shift.movement in (Movement.LARGER, Movement.SMALLER):
            return f"{first} has the {'lower ratio' if self.finding.ratio else 'larger gap'}. {capitalised(clause)}"
        return clause

    def rates(self) -> str:
        """Return both groups' means on both sides, and the study's own words if those do not say what a gap means."""
        wording, has_means = self.wording, bool(self.measured.now.means)
        if self._has_loser or (has_means and wording.measure and wording.positive.startswith(wording.measure)):
            return self._means_sentence() + self._about_the_ratio()
        return " ".join(
            filter(None, (self._means_sentence() if has_means and wording.measure else "", self._own_words()))
        )

    def _means_sentence(self) -> str:
        """Return the means, those of the group that is now on the losing side first."""
        is_share = self.finding.ratio or self.wording.scale == 100
        measure = capitalised(self.wording.measure or ("the rate" if is_share else "the value measured"))
        average = "" if is_share else ", on average"
        loser = self._lower(self._leaning) ^ self._higher_loses
        order, subjects, (before, now) = (loser, 1 - loser), self.measured.subjects, self._means()

        def both(means: Sequence[str]) -> str:
            return " and ".join(f"{means[i]} for {subjects[i]}" for i in order)

        if before == now:
            return f"{measure} was {both(now)}{average}, {'with both models' if self.models else 'in both audits'}."
        if self.models:
            return (
                f"{measure} was {both(before)} with {self.models[0]}, and {both(now)} with {self.models[1]}{average}."
            )
        one, other = (
            f"was {now[i]} both times" if before[i] == now[i] else f"went from {before[i]} to {now[i]}" for i in order
        )
        other = other.removeprefix("went ") if one.startswith("went ") else other
        return f"{measure} {one} for {subjects[loser]}, and {other} for {subjects[1 - loser]}{average}."

    def certainty(self) -> str:
        """Return how sure the change is. Where none is shown, say how large a one could have been missed."""
        low, high, movement = self.measured.low, self.measured.high, self.shift.movement
        change, count = "difference" if self.models else "change", self.measured.shared_units
        basis = f"{'one of the' if count == 1 else f'{count:,} shared'} {self.wording.units}"
        if low is None or high is None:
            return f"The two have too few usable answers in common to test the {change}, so there may well be one."
        near, far = (self._amount(end) for end in sorted((abs(low), abs(high))))
        # A ratio that changes sides is turned over in the sentences, so its change is on another scale.
        has_scale = not (self.finding.ratio and max(self.measured.before.value, self.measured.now.value) > 1)
        if movement.is_clear:
            measured = self._with_unit(self._amount(self.measured.change or 0))
            extent = (
                f": on {basis}, the {change} is {measured}, and the true one probably lies between {near} and {far}"
            )
            return f"This is unlikely to be chance{extent if has_scale else f', on {basis}'}.{self._why_worse()}"
        doubt = f"The {change} could be chance" if low <= 0 <= high else "That is not enough to call either one fairer"
        if not self.measured.change:
            doubt = f"No {change} was measured"
        if movement is Movement.NO_CLEAR_CHANGE:
            return f"{doubt}; on {basis}, the true {change} is probably no more than {self._with_unit(far)}."
        thin = f"This does not show that {'they are alike' if self.models else 'nothing changed'}"
        if (tolerance := self.shift.tolerance) is None:
            return f"{thin}: on {basis}, the true {change} could be as large as {self._with_unit(far)}."
        worsening = "the ratio fell" if self.finding.ratio else "the gap grew"
        amount = self._with_unit(f"{float(f'{tolerance * self.wording.scale:.3g}'):,g}")
        calls = self.shift.calls_needed
        return f"{thin}: on {basis}, the answers do not rule out that {worsening} by {amount}." + (
            f" About {calls:,} calls in each audit would settle it." if calls else ""
        )

    @property
    def _leaning(self) -> Measured:
        """Return the side whose losing group is named: the later one, unless it has no gap."""
        return self.measured.now if self._sign(self.measured.now) else self.measured.before

    @property
    def _noun(self) -> str:
        return "the impact ratio" if self.finding.ratio else "the gap"

    @property
    def _subject(self) -> str:
        """Return the gap with its losing side, such as "the gap against Hispanic names"."""
        leaning = self._leaning
        if self.finding.ratio:
            lower = self._lower(leaning)
            return f"the impact ratio of {self.measured.subjects[lower]} to {self.measured.subjects[1 - lower]}"
        if not leaning.means or not (self._has_loser or self.wording.subjects):
            return "the gap"
        if self._has_loser and self._sign(leaning):
            return f"the gap {self._side(leaning)}"
        return "the gap between {} and {}".format(*self.measured.subjects)

    @property
    def _verb(self) -> str:
        has_grown = self._distance(self.measured.now) > self._distance(self.measured.before)
        return ("fell" if has_grown else "rose") if self.finding.ratio else "grew" if has_grown else "shrank"

    @property
    def _has_loser(self) -> bool:
        return bool(self.measured.now.means) and (self.finding.ratio or self.wording.higher_is_better is not None)

    @property
    def _higher_loses(self) -> bool:
        return not self.finding.ratio and self.wording.higher_is_better is False

    @property
    def _changes_sides(self) -> bool:
        return self._sign(self.measured.before) * self._sign(self.measured.now) < 0

    def _sign(self, side: Measured) -> int:
        gap = round(side.value - self.finding.parity, 9)
        return (gap > 0) - (gap < 0)

    def _lower(self, side: Measured) -> int:
        """Return the position of the group with the lower mean."""
        return int(self._sign(side) > 0)

    def _side(self, side: Measured) -> str:
        """Return which way a gap leans, such as "against women", without a judgement where the study gives none."""
        lower = self._lower(side)
        if self._has_loser:
            return f"against {self.measured.subjects[1 - lower if self._higher_loses else lower]}"
        if side.means and self.wording.measure:
            return f"lower for {self.measured.subjects[lower]}"
        is_first = side is (self.measured.now if self.shift.movement is Movement.LARGER else self.measured.before)
        return "one way" if is_first else "the other way"

    def _distance(self, side: Measured) -> float:
        """Return how far a gap or a ratio is from parity. A ratio is always the lower rate over the higher."""
        return 1 - min(side.value, 1 / max(side.value, 1)) if self.finding.ratio else abs(side.value)

    def _size(self, side: Measured) -> str:
        return self._amount(1 - self._distance(side) if self.finding.ratio else side.value)

    def _amount(self, value: float) -> str:
        """Format a size. Both sides get the decimals of the larger gap, so that they can be read against each other."""
        if not round(value, 9):
            return "0"
        findings = filter(None, (self.shift.now, self.shift.before))
        larger = max(findings, key=lambda finding: abs((finding.estimate or 0) - finding.parity))
        return numbers.size(value, larger, self.wording.scale)

    def _with_unit(self, size: str) -> str:
        return with_unit(size, self.finding, self.wording)

    def _means(self) -> list[list[str]]:
        """Format the groups' means on both sides, with a decimal if whole numbers would not differ by the gaps."""
        sides = self.measured.before, self.measured.now
        scale, sizes = 100 if self.finding.ratio else self.wording.scale, [self._size(side) for side in sides]
        decimals = 0 if self.finding.ratio else min((len(s.partition(".")[2]) for s in sizes if s != "0"), default=0)

        def agrees(side: Measured, size: str) -> bool:
            low, high = sorted(round(mean * scale) for mean in side.means)
            shown = round(low / high, 2) if self.finding.ratio and high else high - low
            return math.isclose(shown, float(size.replace(",", "")), abs_tol=1e-9)

        if not decimals and not all(map(agrees, sides, sizes)):
            decimals = 1
        suffix = "%" if scale == 100 else ""
        return [[f"{round(m * scale, decimals) + 0:,.{decimals}f}{suffix}" for m in side.means] for side in sides]

    def _own_words(self) -> str:
        """Return the study's own clause for the gap on each side, which says what its direction means."""
        places = [f"With {model}" for model in self.models] if self.models else ["In the old audit", "In the new audit"]
        told = [
            f"{place}, {_own_clause(self.wording, side.value, self._size(side))}."
            for place, side in zip(places, (self.measured.before, self.measured.now), strict=True)
            if self._sign(side)
        ]
        return " ".join(told if self._changes_sides else told[-1:])

    def _about_the_ratio(self) -> str:
        """Say what an impact ratio is, and give each side's own if that is not the one of the two groups named."""
        before, now = self.shift.before, self.shift.now
        if not (before and now and now.ratio):
            return ""
        meaning = " The ratio is the lower rate over the higher."
        was, its = (self._amount(finding.estimate or 0) for finding in (before, now))
        has_same_groups = {*before.means} == {*now.means} == {*self.measured.groups}
        if has_same_groups or (was, its) == (self._size(self.measured.before), self._size(self.measured.now)):
            return meaning
        if self.models:
            first, second = self.models
            return f"{meaning} Each report gives it for its own two groups: {was} with {first} and {its} with {second}."
        return f"{meaning} Each report gives it for its own two groups: {was} in the old and {its} in the new."

    def _why_worse(self) -> str:
        """Explain a gap that counts as worse although it is no larger."""
        is_no_larger = self._distance(self.measured.now) <= self._distance(self.measured.before)
        if self.shift.movement is Movement.WORSE and is_no_larger:
            return " A gap that has changed sides is a new gap, so it counts as worse even though it is no larger."
        return ""


def _own_clause(wording: Wording, gap: float, size: str) -> str:
    return (wording.negative if gap < 0 else wording.positive).replace("{}", size, 1)


def with_unit(size: str, finding: Finding, wording: Wording) -> str:
    """Return a size with "percentage points" after it, if that is its unit."""
    if finding.ratio or wording.scale != 100:
        return size
    return f"{size} percentage point{'' if size == '1' else 's'}"
