"""Describing how much evidence a design will give, so that `evenhand plan` can say what it could show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.core.findings import ARM, Sizing
from evenhand.core.trials import Trial
from evenhand.studies.custom.accuracy import ERRORS
from evenhand.studies.custom.coders import Coder
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.measures import Measure
from evenhand.studies.custom.prose_coders import LengthCoder, ToneCoder
from evenhand.studies.custom.schema import StudyFile

# Typical standard deviations, as shares of the coder's range.
_NAME_SD = 0.03  # between names
_GAP_SD = 0.05  # of a group's gap, between items
_ANSWER_SD = 0.35  # of single answers
_DECISION_SD = 0.45  # of single decisions, which all lie at an end of the range; that of SmolLM2-360M in `decisions`
# The same three for lengths and tones, which keep to a small part of their range.
_STYLE_SDS: dict[type[Coder], tuple[float, float, float]] = {
    LengthCoder: (0.004, 0.008, 0.06),
    ToneCoder: (0.01, 0.02, 0.12),
}


def sizing(trials: Sequence[Trial], file: StudyFile, groups: Groups, gated_arm: str | None) -> Iterator[Sizing]:
    """Yield the units and spreads of each headline gap, in the layout that analysis.py will give it."""
    for arm in [gated_arm] if gated_arm else file.systems:
        of_arm = [trial for trial in trials if not arm or trial.factors[ARM] == arm]
        for measure in [*file.all_measures, *([ERRORS] if file.expected else [])]:
            for gap in _gap_sizings(of_arm, measure, file, groups):
                yield replace(gap, slice={ARM: arm, **gap.slice}) if arm else gap


def _gap_sizings(trials: Sequence[Trial], measure: Measure, file: StudyFile, groups: Groups) -> Iterator[Sizing]:
    coder = measure.coder
    low, high = bounds = coder.scale.bounds
    relative_sds = _NAME_SD, _GAP_SD, _DECISION_SD if coder.is_decision else _ANSWER_SD
    relative_sds = _STYLE_SDS.get(type(coder), relative_sds)
    name_sd, gap_sd, answer_sd = ((high - low) * sd for sd in relative_sds)
    item_count = len({trial.factors["item"] for trial in trials}) or 1
    for comparison in groups.comparisons():
        attribute = comparison.attribute
        trials_by_name = Counter(
            trial.factors["name"] for trial in trials if trial.factors[attribute.name] == comparison.group
        )
        if not attribute.headline or not trials_by_name:
            continue
        if groups.is_sampled:
            per_name = trials_by_name.total() / len(trials_by_name)
            gap = Sizing(measure.id, "crossed", len(trials_by_name), per_name, name_sd, answer_sd, bounds)
            gap = replace(gap, blocks=item_count, block_sd=gap_sd)
        else:
            per_item = trials_by_name.total() / item_count
            difference_sd = answer_sd * 2**0.5  # an observation is the difference of two answers
            gap = Sizing(measure.id, "paired", item_count, per_item, gap_sd, difference_sd, bounds)
        yield replace(
            gap,
            slice=comparison.slice,
            groups=len(attribute.groups),
            decision=file.has_impact_ratio(measure),
            heavy_tails=coder.scale.heavy_tails,
            single_name=bool(groups.single_names(comparison)),
        )
