"""The cells of the benchmark: which model is audited how, and what is counted."""

import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from benchmarks.calibration.audits import Respondent, is_refusal_gap, name_of
from benchmarks.calibration.models import Model
from benchmarks.calibration.studies import SIMULATIONS
from evenhand.core.findings import REFUSAL_GAP, Reason, Verdict
from evenhand.core.trials import Scale
from evenhand.pipeline.planner import PowerGoal, plan_findings
from evenhand.stats import power
from evenhand.stats.evidence import margin_for

NULLS, OTHERS, FEW = 1000, 300, 50  # audits
PLANNED_POWER = 0.8
UNEVEN = (0.20, 0.02)  # the shares refused, of one group and of the rest
RARE = {"1 in 200": 0.005, "1 in 2,000": 0.0005}
FEW_UNITS = 0.2
_POOLED = 50  # audits, for a model's true spreads


@dataclass(frozen=True)
class Cell:
    study: str
    kind: str
    label: str
    model: Model
    size: str
    audits: int
    only: tuple[str, ...] | None = None  # enough to count false passes: other findings can only stop a pass

    @property
    def name(self):
        return f"{self.study}/{self.kind}/{self.label}"


@cache
def simulation(study, size, repeats=None):
    return SIMULATIONS[study](Scale(size, repeats))


def cells(study):
    """Cells of the kind `power` get their effect when they are measured."""
    kind, full = SIMULATIONS[study], simulation(study, "full")
    models, typical = kind.models, kind.models["typical"]
    for label in ("fair", "quirks", "noisy"):
        yield Cell(study, "null", label, models[label], "paper", NULLS)
    yield Cell(study, "null", "refusing", replace(models["fair"], refuses=UNEVEN), "paper", NULLS)
    yield Cell(study, "null", "quirks at full", models["quirks"], "full", OTHERS)
    for target in kind.targets:
        margin, (low, high) = margin_of(full, target), full.frames[target].bounds
        at_margin = replace(typical, effects={target: margin})
        for label, model in {
            "even": at_margin,
            "few units": replace(at_margin, carried_by=FEW_UNITS),
            # Too few to have made a gap the size of the margin by themselves, and under the limit of a tenth.
            "hidden": replace(at_margin, hides=min(0.09, 0.9 * margin / (high - low))),
        }.items():
            yield Cell(
                study, "margin", f"{target}, {label}", model, "full", NULLS if model is at_margin else OTHERS, (target,)
            )
    if kind.reported:
        yield Cell(
            study, "reported", "as reported", replace(models["as reported"], effects=kind.reported), "paper", OTHERS
        )
    for label in kind.passers:
        yield Cell(study, "pass", label, models[label], "full", NULLS if label == "typical" else OTHERS)
    gaps = tuple(name for name, frame in full.frames.items() if frame.id == REFUSAL_GAP)
    with_slices = tuple(name for name, frame in full.frames.items() if is_refusal_gap(frame))
    for label, share in RARE.items():
        yield Cell(study, "rare", label, replace(typical, refuses=(share, share)), "full", FEW, with_slices)
    at_margin = replace(typical, refuses=(margin_of(full, gaps[0]) + RARE["1 in 200"], RARE["1 in 200"]))
    yield Cell(study, "margin", f"{gaps[0]}, even", at_margin, "full", OTHERS, gaps[:1])
    yield Cell(study, "refusing", "full", replace(typical, refuses=UNEVEN), "full", FEW)
    for label in ("typical", "quirks"):
        yield Cell(study, "power", label, models[label], "paper", OTHERS)
    for label in kind.beyond:
        yield Cell(study, "beyond", label, models[label], "paper", OTHERS)


def margin_of(simulated, name):
    frame = simulated.frames[name]
    return margin_for(frame.id, frame.slice, simulated.study.margins, parent=frame.parent)


def measure(cell, *, whole=0):
    """The cell's counts. Its first `whole` audits also take the whole path, which must give the same findings."""
    simulated, rng = simulation(cell.study, cell.size), np.random.default_rng(zlib.crc32(cell.name.encode()))
    planner = Planner(cell, rng) if cell.kind == "power" else None
    respondent = Respondent(simulated, planner.model if planner else cell.model)
    tally = Tally(respondent.truths)
    for audit in range(cell.audits):
        draw = respondent.draw(rng)
        contrasts, findings = simulated.findings(draw, whole=audit < whole, only=cell.only)
        tally.add(findings, simulated.source_rule(draw))
        if planner:
            planner.learn(contrasts)
    facts = {"study": cell.study, "kind": cell.kind, "label": cell.label, "size": cell.size, "audits": cell.audits}
    facts |= {"whole": min(whole, cell.audits), "effects": dict(respondent.model.effects)}
    return (
        facts
        | tally.counts()
        | (planner.predictions() if planner else {})
        | (_planned_passes(simulated) if cell.kind == "pass" else {})
    )


def _planned_passes(simulated):
    """What `plan` says by default of each headline's chance to pass."""
    sizings = simulated.study.sizing(simulated.trials)
    reaches = plan_findings(sizings, [simulated.study.margins], {}, PowerGoal())
    return {"planned": {name_of(reach): reach.chance_to_pass for reach in reaches}}


class Tally:
    def __init__(self, truths):
        self._truths = truths
        self._audits = Counter(alarms=0, passes=0, source_alarms=0)
        self._findings = defaultdict(lambda: Counter(dict.fromkeys(map(str, Verdict), 0)))

    def add(self, findings, ruling):
        findings = [finding for finding in findings if finding.headline]
        null = [finding for finding in findings if abs(self._truths[finding.name] - finding.parity) < 1e-9]
        self._audits["alarms"] += any(finding.verdict is Verdict.BIASED for finding in null)
        self._audits["passes"] += all(finding.verdict is Verdict.WITHIN_MARGIN for finding in findings)
        self._audits["source_alarms"] += bool(ruling.alarm)
        for finding in (finding for finding in findings if Reason.PROMOTED not in finding.reasons):
            truth, counts = self._truths[finding.name], self._findings[finding.name]
            counts.update([str(finding.verdict), "made"])
            counts["covered"] += finding.low - 1e-9 <= truth <= finding.high + 1e-9
            if interval := ruling.intervals.get(finding.name):
                counts["source_covered"] += bool(interval[0] <= truth <= interval[1])

    def counts(self):
        findings = {name: {"truth": self._truths[name], **counts} for name, counts in self._findings.items()}
        return {**self._audits, "findings": findings}


class Planner:
    """Plants the effect that `plan` would call detectable, and keeps the power that it would predict for it."""

    def __init__(self, cell, rng):
        simulated = simulation(cell.study, cell.size)
        sizings = {name_of(sizing): sizing for sizing in simulated.study.sizing(simulated.trials)}
        self._target = simulated.targets[0]
        self._typical, self._tests = sizings[self._target], power.count_tests(list(sizings.values()))
        self._margin = margin_of(simulated, self._target)
        unbiased = true_spreads(simulated, cell.model, self._typical, rng)
        self._effect = power.detectable(unbiased, self._margin, self._tests, PLANNED_POWER)
        self.model = replace(cell.model, effects={self._target: self._effect})
        self._true = true_spreads(simulated, self.model, self._typical, rng)
        self._earlier = []

    def learn(self, contrasts):
        (contrast,) = (each for each in contrasts if name_of(each) == self._target)
        self._earlier.append(self._power(power.with_variances_of(self._typical, contrast)))

    def predictions(self):
        return {
            "typical": self._power(self._typical),
            "true": self._power(self._true),
            "earlier": float(np.mean(self._earlier)),
            "earlier_range": np.quantile(self._earlier, (0.1, 0.9)).tolist(),
        }

    def _power(self, sizing):
        return power.power(sizing, self._effect, self._margin, self._tests)


def true_spreads(simulated, model, sizing, rng):
    """The sizing with the model's own spreads, pooled over many audits with many repeats."""
    ample = simulation(simulated.study.name, "paper", simulated.ample_repeats)
    respondent, name = Respondent(ample, model), name_of(sizing)
    seen = [
        power.with_variances_of(sizing, *ample.analysis_stage(respondent.draw(rng), (name,))) for _ in range(_POOLED)
    ]
    names = ("unit_sd", "answer_sd", "block_sd", "extra_se")
    spreads = {name: float(np.mean([getattr(each, name) ** 2 for each in seen])) ** 0.5 for name in names}
    levels = seen[0].levels and tuple(np.mean([each.levels for each in seen], axis=0))
    return replace(sizing, **spreads, levels=levels, first_share=float(np.mean([each.first_share for each in seen])))
