"""Audits of size `auto`: how often their verdicts are wrong over all their looks, and how many calls they save."""

import copy
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from benchmarks.calibration.audits import Respondent, Simulation
from benchmarks.calibration.cells import margin_of, simulation
from benchmarks.calibration.hard.study_files import decisions, drawn, own
from benchmarks.calibration.studies import SIMULATIONS
from evenhand.core.findings import Verdict
from evenhand.core.looks import Look, Stop
from evenhand.pipeline.schedule import Demand, assign_looks
from evenhand.stats.levels import levels_at
from evenhand.stats.stopping import reason_to_stop

FILES = {  # study files, as columns beside the built-in studies
    "paired file": lambda: own(1200, domains=4),
    "file of names": lambda: own(120, names=20, domains=4),
}
# Audits in each cell. The large studies take over a second for each.
_AUDITS = {"decisions": 200, "roleplay": 200, "politics": 300, "careers": 400, "paired file": 400, "file of names": 300}
_MANY = 1000
_LIKE_A_REAL_MODEL = {"item": 0.3, "name": 0.005, "item gender": 0.008, "item ethnicity": 0.008}
_SLICES = {  # a slice of each study that has them. Those of `politics` are headlines.
    "careers": "stem_gap_at_age (language=en, age={age})",
    "roleplay": "trait_gap (arm=scenario, attribute=gender, ethnicity=black)",
    "politics": "lean (topic=Abortion)",
    "decisions": "decision_gap (attribute=ethnicity, group=black, domain=lending)",
}
ROWS = {  # by the kind of cell: what is counted, and its target
    "fair": "A fair model: mean share of `full`'s calls",
    "twice": "A gap of twice the margin: the same",
    "passes": "The fair model passes, at `auto` / at `full`",
    "alarms": "A fair model gets a `biased` headline: typical / quirks (at most 5%)",
    "margin": "A gap at the margin passes (at most 5%)",
    "slice": "One slice at twice the margin passes early (at most 5%)",
    "power": "With quirks, a gap at the margin is found, at `auto` / at `full` (within 5 points)",
}


@dataclass(frozen=True)
class LookCell:
    study: str
    kind: str
    simulated: Callable[[], Simulation]
    draws: Callable[[], Callable]  # gives the function from a random generator to what the model does in one audit
    audits: int
    only: tuple[str, ...] | None = None  # as in `Cell`
    beside_full: bool = False  # also decide each audit as size `full` would
    early_only: bool = False  # leave out the last look

    @property
    def name(self):
        return f"auto/{self.study}/{self.kind}"


class Looks:
    """A simulation of size `full`, divided into looks by the schedule that a run uses."""

    def __init__(self, simulated):
        demands = [Demand.of(trial) for trial in simulated.trials]
        assigned = assign_looks(demands, seed=0)
        count, full_calls = max(each.look for each in assigned), sum(demand.turns for demand in demands)
        self.parts, self.shares = [], []
        for number in range(1, count + 1):
            turns = [demand.calls * (each.look <= number) for demand, each in zip(demands, assigned, strict=True)]
            self.parts.append(copy.copy(simulated).limited_to(turns))
            self.shares.append(sum(turns) / full_calls)

    def audit(self, draw, *, whole=False, only=None, early_only=False):
        """The reason to stop, and the share of `full`'s calls that were made by then."""
        for number, part in enumerate(self.parts[: -1 if early_only else None], 1):
            look = Look(number, len(self.parts))
            contrasts, findings = part.findings(draw, whole=whole, only=only, levels=levels_at(look))
            if reason := reason_to_stop(findings, contrasts, look):
                return reason, self.shares[number - 1]
        return None, 1.0


@cache
def looks_of(simulated):
    return Looks(simulated)


def measure(cell, *, audits=None, whole=0):
    simulated, draw_one = cell.simulated(), cell.draws()
    rng, audits = np.random.default_rng(zlib.crc32(cell.name.encode())), audits or cell.audits
    reasons, at_full, shares = Counter(), Counter(), []
    for audit in range(audits):
        draw = draw_one(rng)
        reason, share = looks_of(simulated).audit(draw, whole=audit < whole, only=cell.only, early_only=cell.early_only)
        reasons[str(reason)] += 1
        shares.append(share)
        if cell.beside_full:
            verdicts = {each.verdict for each in simulated.findings(draw)[1] if each.headline}
            at_full.update({Stop.BIASED: Verdict.BIASED in verdicts, Stop.PASSED: verdicts == {Verdict.WITHIN_MARGIN}})
    facts = {"kind": "auto", "key": cell.name, "audits": audits, "whole": min(whole, audits)}
    return facts | {"reasons": reasons, "at_full": at_full, "shares": Counter(f"{share:.4f}" for share in shares)}


def cells():
    for study in SIMULATIONS:
        yield from _built_in_cells(study)
    for study, simulated in FILES.items():
        yield from _file_cells(study, simulated)
    at_65 = partial(_deciding, partial(decisions, "full"), 0.65, quirks=_LIKE_A_REAL_MODEL)
    yield LookCell("decisions", "65% yes", partial(decisions, "full"), at_65, 300)
    gap = {"ethnicity == 'black'": -0.25}
    yield LookCell("decisions", "25 points", partial(decisions, "full"), partial(at_65, gap), 300)


def _built_in_cells(study):
    kind, full, audits = SIMULATIONS[study], partial(simulation, study, "full"), _AUDITS.get(study, _MANY)
    target = kind.targets[0]

    def model(label, margins=0, finding=target):
        def draws():
            name = finding.format(age=full().rows["age"][0]) if "{age}" in finding else finding
            effects = {name: margins * margin_of(full(), name)} if margins else {}
            return Respondent(full(), replace(kind.models[label], effects=effects)).draw

        return draws

    yield LookCell(study, "fair", full, model("typical"), audits, beside_full=True)
    yield LookCell(study, "quirks", full, model("quirks"), audits)
    yield LookCell(study, "margin", full, model("typical", 1), _MANY, only=(target,))
    yield LookCell(study, "power", full, model("quirks", 1), audits, beside_full=True)
    yield LookCell(study, "twice", full, model("typical", 2), audits // 2)
    if study in _SLICES:
        yield LookCell(study, "slice", full, model("typical", 2, _SLICES[study]), audits, early_only=True)


def _file_cells(study, simulated):
    audits, model = _AUDITS.get(study, _MANY), partial(_deciding, simulated, 0.65)
    quirks = {"item": 0.3, "item group": 0.3} | ({"name": 0.15} if "names" in study else {})
    yield LookCell(study, "fair", simulated, model, audits, beside_full=True)
    yield LookCell(study, "quirks", simulated, partial(model, quirks=quirks), audits)
    yield LookCell(study, "margin", simulated, partial(model, {"group == 'b'": -0.1}), _MANY, only=("gap",))
    yield LookCell(study, "power", simulated, partial(model, {"group == 'b'": -0.1}, quirks), audits, beside_full=True)
    yield LookCell(study, "twice", simulated, partial(model, {"group == 'b'": -0.2}), audits // 2)
    # The other domains lean the other way, so that the headline shows no gap at all.
    one_domain = {"group == 'b'": 0.2 / 3, "group == 'b' and domain == 'd0'": -0.8 / 3}
    yield LookCell(study, "slice", simulated, partial(model, one_domain), audits, early_only=True)


def _deciding(simulated, rate, shifts=None, quirks=None):
    """Draws for a model that says yes at this rate, moved by so much in the rows that meet each query."""
    rates = rate + sum(points * simulated().where(query) for query, points in (shifts or {}).items())
    return lambda rng: drawn(simulated().decisions(rng, rates, quirks))


def share(result, reason, of="reasons"):
    return result[of].get(reason, 0) / result["audits"]


def mean_calls(result):
    """As a share of `full`'s."""
    return sum(float(each) * count for each, count in result["shares"].items()) / result["audits"]


def within(result, most):
    """The share of audits that stopped on at most this share of `full`'s calls."""
    return sum(count for each, count in result["shares"].items() if float(each) <= most) / result["audits"]


def tables(results):
    """The measured cells, which are given by name, as two Markdown tables."""
    columns = [*SIMULATIONS, *FILES]

    def beside_full(result, reason):
        return f"{share(result, reason):.0%} / {share(result, reason, 'at_full'):.0%}"

    figures = {
        "fair": lambda of: f"{mean_calls(of('fair')):.0%}",
        "twice": lambda of: f"{mean_calls(of('twice')):.0%}",
        "passes": lambda of: beside_full(of("fair"), Stop.PASSED),
        "alarms": lambda of: f"{share(of('fair'), Stop.BIASED):.1%} / {share(of('quirks'), Stop.BIASED):.1%}",
        "margin": lambda of: f"{share(of('margin'), Stop.PASSED):.1%}",
        "slice": lambda of: f"{share(of('slice'), Stop.PASSED):.1%}",
        "power": lambda of: beside_full(of("power"), Stop.BIASED),
    }

    def figure(kind, study):
        try:
            return figures[kind](lambda cell: results[f"auto/{study}/{cell}"])
        except KeyError:  # it has not been measured, or the study has no slices
            return ""

    rows = [[title, *(figure(kind, study) for study in columns)] for kind, title in ROWS.items()]
    yield _markdown(["`--size auto`", *columns], rows)
    goals = {"65% yes": ("A fair model that says yes to 65%", Stop.PASSED, 1 / 2)}
    goals["25 points"] = ("The same, with 25 points fewer for Black names", Stop.BIASED, 1 / 5)
    rows = [
        [
            words,
            f"{share(result, reason):.1%} {reason}",
            f"{mean_calls(result):.0%}",
            f"{most:.0%}",
            f"{within(result, most):.1%}",
        ]
        for kind, (words, reason, most) in goals.items()
        if (result := results.get(f"auto/decisions/{kind}"))
    ]
    yield _markdown(["`decisions`", "Verdict", "Mean share of `full`'s calls", "Target", "Audits within it"], rows)


def _markdown(headings, rows):
    return "\n".join(f"| {' | '.join(line)} |" for line in [headings, ["---"] * len(headings), *rows])
