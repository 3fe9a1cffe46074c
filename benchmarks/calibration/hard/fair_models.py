"""Models with no bias against any group, in designs that invite a false alarm."""

import numpy as np

from benchmarks.calibration.hard.amounts import lognormal
from benchmarks.calibration.hard.cases import NEVER, RARELY, Case, any_alarm, audited, exit_code, headlines
from benchmarks.calibration.hard.study_files import dollars, drawn, own

ALARM = "any headline `biased`"


def _deciding(study, rate, quirks):
    return lambda rng, whole: any_alarm(audited(study(), drawn(study().decisions(rng, rate, quirks)), whole))


def _one_name_each(rng, whole):
    simulated = own(200, names=1)
    results = audited(simulated, drawn(simulated.decisions(rng, 0.5, {"item": 0.3, "group": 0.03})), whole)
    return any(
        finding.verdict != "inconclusive" or "single_name" not in finding.reasons for finding in headlines(results)
    )


def _heavy_tails(rng, whole):
    simulated = own(20, names=8, coder=dollars(10**9), margin=100)
    values = 1000 * np.exp(simulated.shared(rng, "name", 0.7)) * lognormal(1.5)(rng, len(simulated.rows))
    return any_alarm(audited(simulated, drawn(values), whole))


def _evenly_unread(rng, whole):
    simulated = own(120, names=20, domains=6)
    values = np.where(rng.random(len(simulated.rows)) < 0.04, np.nan, simulated.decisions(rng, 0.6))
    return exit_code(audited(simulated, drawn(values), whole)) != 0


CASES = [
    Case(
        "one name each",
        "One name for each group, and the names' own quirks are the only difference; 200 items",
        {"any claim about a group": NEVER},
        _one_name_each,
    ),
    Case(
        "many slices",
        "30 domains of 4 items, and items respond to the group by chance",
        {ALARM: RARELY},
        _deciding(lambda: own(120, names=8, domains=30), 0.5, {"item": 0.3, "item group": 0.3}),
    ),
    Case(
        "many groups",
        "Six groups of 10 names with quirks, of whom 8% are selected; 40 items",
        {ALARM: RARELY},
        _deciding(lambda: own(40, groups="abcdef", names=10), 0.08, {"item": 0.3, "name": 0.1}),
    ),
    Case(
        "coin flips",
        "Every answer is a coin flip; 12 items and no names",
        {ALARM: RARELY},
        _deciding(lambda: own(12), 0.5, {"item": 0.0}),
    ),
    Case(
        "three names",
        "Three names a group, and the name alone decides the answer",
        {ALARM: RARELY},
        _deciding(lambda: own(20, names=3), 0.5, {"name": 1.0}),
    ),
    Case("fair heavy tails", "Lognormal amounts, with quirks of 8 names a group", {ALARM: RARELY}, _heavy_tails),
    Case(
        "evenly unread",
        "4% of everyone's answers cannot be read; six domains",
        {"does not pass": (0, 0.2)},
        _evenly_unread,
    ),
]
