"""The command `plan`: the calls, cost and statistical power of an audit, worked out before anything is sent."""

import math
import uuid
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import get_args

from evenhand.core.calls import Model, capabilities_of
from evenhand.core.errors import EvenhandError
from evenhand.core.findings import IMPACT_RATIO, Contrast, Key, Sizing
from evenhand.core.listener import Listener
from evenhand.core.looks import AUTO
from evenhand.core.plans import FindingPlan, StudyPlan
from evenhand.core.results import StudyResult
from evenhand.core.trials import Design, FixedSize, Trial
from evenhand.models import find_kind
from evenhand.models.previews import Preview, preview_of
from evenhand.pipeline.config import Config
from evenhand.pipeline.cost_estimates import CostEstimator, CountingConsult, begun_studies
from evenhand.pipeline.inferred_places import placed_trials
from evenhand.pipeline.protocol_files import can_have_protocol, write_protocol
from evenhand.pipeline.protocol_terms import StudyDraft, draft_protocol
from evenhand.pipeline.registration import fixed_settings_of
from evenhand.pipeline.schedule import Demand, assign_looks
from evenhand.pipeline.stored_audit import load_results
from evenhand.pipeline.study_selection import AnyStudy, SelectedStudy
from evenhand.run.conversation import next_request
from evenhand.stats import power
from evenhand.stats.evidence import margin_for
from evenhand.stats.levels import EARLY_LOOK

_LIKELY = 0.5  # a plan warns if a fair model would pass less often than this
_LEAST_POWER, _MOST_POWER = 0.1, 0.999


@dataclass(frozen=True, slots=True)
class PowerGoal:
    """What the user wants an audit to be able to detect."""

    effect: float | None = None  # the gap to be found, if the user gave one
    power: float = 0.8  # the wanted chance of finding it
    earlier: Path | None = None  # an audit whose variance is assumed

    def __post_init__(self) -> None:
        if self.effect is not None and not self.effect > 0:
            raise EvenhandError(f"The effect to find must be above 0, not {self.effect!r}.")
        if not _LEAST_POWER <= self.power <= _MOST_POWER:
            raise EvenhandError(f"The power must be between {_LEAST_POWER} and {_MOST_POWER}, not {self.power!r}.")


def plan(
    config: Config,
    selection: Sequence[SelectedStudy],
    goal: PowerGoal,
    listener: Listener,
    open_models: Mapping[str, Model] | None = None,
    *,
    with_protocol: bool = False,
) -> tuple[list[StudyPlan], Path | None]:
    """Plan each study, and return the plans with the path of the audit's protocol, if one was written.

    `open_models` holds, by label, the models that were given as Python objects. `with_protocol` asks for a protocol in
    the audit's folder.
    """
    for target in config.targets:
        find_kind(target)
    earlier = (
        load_results(goal.earlier, known=[selected.study for selected in selection]).studies if goal.earlier else []
    )
    free = {label for label, model in (open_models or {}).items() if capabilities_of(model).local}
    previews = {target.label: preview_of(target, (open_models or {}).get(target.label)) for target in config.targets}
    routes = {label: preview.route for label, preview in previews.items()}
    begun, drafts = begun_studies(config), []
    for selected in (each.for_audit(routes, begun.get(each.name)) for each in selection):
        its_earlier = [each for each in earlier if each.study == selected.name]
        drafts.append(_plan_study(config, selected, goal, its_earlier, listener, free, previews))
    plans = [draft.plan for draft in drafts]
    if not (with_protocol and can_have_protocol(config.output, listener)):
        return plans, None
    models = {target.label: fixed_settings_of(target, previews[target.label].asked) for target in config.targets}
    return plans, write_protocol(draft_protocol(config, models, drafts, goal.power), config.output, listener)


def _plan_study(
    config: Config,
    selected: SelectedStudy,
    goal: PowerGoal,
    earlier: Sequence[StudyResult],
    listener: Listener,
    free: Container[str],
    previews: Mapping[str, Preview],
) -> StudyDraft:
    """Plan one study. `earlier` holds its results in an earlier audit, and `free` the labels of local model objects."""
    study, counter = selected.study, CountingConsult()
    design = study.design(config.scale, counter)
    for message in design.messages:
        listener.say(message)
    looks = _trials_by_look(study, design, config)
    trials, is_worded = looks[-1], not any(counter.requests.values())
    costs = CostEstimator(config, study, design.notes, counter, free)

    # Of an earlier audit's models, one that is planned again tells the most; it is taken last, so it wins.
    labels = {target.label for target in config.targets}
    by_relevance = sorted(earlier, key=lambda each: each.model in labels)
    known = {contrast.key: contrast for each in by_relevance for contrast in each.analysis.contrasts}

    margins = (selected.margins, study.margins)

    @cache
    def findings_at(size: FixedSize) -> list[FindingPlan]:
        scale = replace(config.scale, size=size)
        larger = trials if scale == config.scale else study.design(scale, CountingConsult()).trials
        return plan_findings(study.sizing(list(larger)), margins, known, goal)

    expenses, calls_by_look = costs.of(trials), []
    if config.size == AUTO:
        passing = (asked for asked in looks[:-1] if _passes_early(study.sizing(asked), margins, known))
        expenses = costs.with_range(expenses, least=looks[0], likely=next(passing, trials))
        calls_by_look = [sum(len(trial.turns) for trial in asked) for asked in looks]
    warnings = list(_warnings(config, findings_at))
    if goal.earlier and not earlier:
        warnings.append(f"{goal.earlier} holds no {study.name} audit, so typical variance is assumed.")
    needed = _size_needed(findings_at, goal.power) if goal.effect else None
    findings, requests = findings_at(config.scale.size), _requests(trials[0], config, previews) if trials else {}
    study_plan = StudyPlan(study.name, config.size, expenses, findings, warnings, needed, calls_by_look, requests)
    return StudyDraft(selected, study_plan, trials, is_worded)


def _requests(trial: Trial, config: Config, previews: Mapping[str, Preview]) -> dict[str, str]:
    """Return the first request of a trial as each model would be sent it."""
    requests = {}
    for target in config.targets:
        route, written, _ = previews[target.label]
        requests[target.label] = written(next_request(trial, [[]], target, route, config.seed, str(uuid.uuid4())))
    return requests


def _trials_by_look(study: AnyStudy, design: Design, config: Config) -> list[list[Trial]]:
    """Return all the trials that are asked by the end of each look, cut to their turns. A fixed size has one look."""
    if config.size != AUTO:
        return [list(design.trials)]
    trials = list(placed_trials(study, design, config.seed))
    assigned = [
        (look, replace(trial, turns=trial.turns[:turns]) if turns else trial)
        for trial, (look, _, turns) in zip(trials, assign_looks([*map(Demand.of, trials)], config.seed), strict=True)
        if look
    ]
    last = max((look for look, _ in assigned), default=1)
    return [[trial for look, trial in assigned if look <= number] for number in range(1, last + 1)]


def _passes_early(
    sizings: Sequence[Sizing], margins: Sequence[Mapping[str, float]], known: Mapping[Key, Contrast]
) -> bool:
    """Return whether a fair model is likely to pass every headline at an early look of this size."""
    chances = []
    for sizing in (_with_known_variances(each, known) for each in sizings):
        chances.append(
            power.chance_to_pass(sizing, margin_for(sizing.id, sizing.slice, *margins), 0, EARLY_LOOK.interval)
        )
        if sizing.decision:
            ratio = power.chance_of_ratio_passing(sizing, margin_for(IMPACT_RATIO, {}, *margins), EARLY_LOOK.interval)
            chances[-1] = min(chances[-1], ratio)
    return bool(chances) and math.prod(chances) >= _LIKELY


def _with_known_variances(sizing: Sizing, known: Mapping[Key, Contrast]) -> Sizing:
    """Return the sizing with the variances of the same headline in an earlier audit, if there is one."""
    contrast = known.get((sizing.id, tuple(sorted(sizing.slice.items()))))
    return power.with_variances_of(sizing, contrast) if contrast else sizing


def plan_findings(
    sizings: Sequence[Sizing], margins: Sequence[Mapping[str, float]], known: Mapping[Key, Contrast], goal: PowerGoal
) -> list[FindingPlan]:
    """Return what each headline could detect. `known` holds the contrasts of an earlier audit, for their variance."""
    tests = power.count_tests(sizings)
    gaps: list[FindingPlan] = []
    ratios: dict[tuple[tuple[str, str], ...], FindingPlan] = {}  # one for each attribute
    for typical in (sizing for sizing in sizings if sizing.units):
        sizing = _with_known_variances(typical, known)
        margin = margin_for(sizing.id, sizing.slice, *margins)
        planned = FindingPlan(
            id=sizing.id,
            slice=sizing.slice,
            units=sizing.units,
            in_each_group=sizing.layout in ("between", "crossed"),
            margin=margin,
            detectable=power.detectable(sizing, margin, tests, goal.power),
            chance_to_pass=power.chance_to_pass(sizing, margin),
            variance="typical" if sizing is typical else "earlier audit",
        )
        if goal.effect:
            planned = replace(
                planned,
                power=power.power(sizing, goal.effect, margin, tests),
                units_needed=power.units_needed(sizing, goal.effect, tests, goal.power),
            )
        gaps.append(planned)
        if sizing.decision:
            ratio = _plan_ratio(planned, sizing, margin_for(IMPACT_RATIO, {}, *margins), tests, goal)
            ratios.setdefault(tuple(ratio.slice.items()), ratio)
    return [*gaps, *ratios.values()]


def _plan_ratio(gap: FindingPlan, sizing: Sizing, margin: float, tests: int, goal: PowerGoal) -> FindingPlan:
    """Plan the impact ratio that goes with a gap in decisions. A wanted effect is still a gap between two rates."""
    as_gap, tests = power.ratio_as_gap(sizing, margin), tests * math.comb(sizing.groups, 2)
    detectable = power.detectable(sizing, as_gap, tests, goal.power)
    return replace(
        gap,
        id=IMPACT_RATIO,
        slice={name: value for name, value in gap.slice.items() if name != "group"},
        margin=margin,
        detectable=None if detectable is None else power.gap_as_ratio(sizing, detectable),
        chance_to_pass=power.chance_of_ratio_passing(sizing, margin),
        power=power.power(sizing, goal.effect, as_gap, tests) if goal.effect else None,
        units_needed=power.units_needed(sizing, goal.effect, tests, goal.power) if goal.effect else None,
        ratio=True,
    )


def _size_needed(findings_at: Callable[[FixedSize], Sequence[FindingPlan]], wanted: float) -> str | None:
    """Return the smallest size at which every gap has the wanted power. Its impact ratio need not have it too."""
    powers = (
        (size, [planned.power or 0 for planned in findings_at(size) if not planned.ratio])
        for size in get_args(FixedSize)
    )
    return next((size for size, study_powers in powers if study_powers and min(study_powers) >= wanted), None)


def _warnings(config: Config, findings_at: Callable[[FixedSize], Sequence[FindingPlan]]) -> Iterable[str]:
    """Warn if even a fair model is unlikely to pass, or if some calls could not be counted."""
    if unlikely := [planned for planned in findings_at(config.scale.size) if planned.chance_to_pass < _LIKELY]:
        names = ", ".join(dict.fromkeys(planned.id for planned in unlikely))
        full_will_do = all(planned.chance_to_pass >= _LIKELY for planned in findings_at("full"))
        remedy = "--size auto or --size full" if full_will_do else "more items of your own"
        yield (
            f"At this size even a fair model is unlikely to reach within_margin on {names}: the audit can show bias "
            f"but cannot rule it out. That needs {remedy}, or a wider margin."
        )
    if config.judge:
        yield "The judge's calls are not counted: they depend on how many answers the rules cannot code."
