"""Salaries and other amounts: wide declared ranges, ties, and heavy tails."""

import math

import numpy as np

from benchmarks.calibration.hard.cases import ANY, NEVER, RARELY, Case, audited, exit_code, headlines
from benchmarks.calibration.hard.study_files import dollars, drawn, own

_MARGIN = 2000
_HUGE = 10**9


def _salary_gap(rng, whole):
    """The same $200 gap, as it is and with each trivial change."""
    salaries, verdicts, disagrees = 1000 * rng.integers(45, 90, 240), set(), False
    for items, noise, most in (
        (50, 0, 200_000),
        (50, 1, 200_000),
        (50, 0, 10**7),
        (200, 0, 200_000),
        (240, 0, 200_000),
    ):
        simulated = own(items, coder=dollars(most), margin=_MARGIN)
        values = salaries[simulated.codes("item")] - 200 * simulated.where("group == 'b'")
        (gap,) = headlines(audited(simulated, drawn(values + noise * rng.integers(-1, 2, len(values))), whole))
        verdicts.add(gap.verdict)
        disagrees |= (gap.verdict == "within_margin") != (max(-gap.low, gap.high) <= _MARGIN) or gap.verdict == "biased"
    return len(verdicts) > 1, disagrees


def _passes(items, gaps):
    """`gaps(rng, items)` draws each item's gap, with a true mean of 1."""

    def audit(rng, whole):
        simulated = own(items, coder=dollars(_HUGE), margin=_MARGIN)
        extra = np.minimum(_MARGIN * gaps(rng, items), _HUGE / 2)[simulated.codes("item")]
        values = 50_000 + simulated.shared(rng, "item", 2000) + extra * simulated.where("group == 'a'")
        return exit_code(audited(simulated, drawn(values), whole)) == 0

    return audit


def lognormal(sigma):
    return lambda rng, size: rng.lognormal(-(sigma**2) / 2, sigma, size)


def _pareto(rng, size):
    return (1 + rng.pareto(1.5, size)) / 3


def _windfalls(share):
    return lambda rng, size: (rng.random(size) < share) / share + rng.normal(0, 0.2, size)


def _both_groups_vary(rng, whole):
    """Every answer is lognormal by itself, and one group's are larger by a factor."""
    simulated = own(40, names=10, coder=dollars(_HUGE), margin=_MARGIN)
    by_item = np.exp(simulated.shared(rng, "item") - 1 / 2)
    values = by_item * lognormal(math.sqrt(0.5))(rng, len(by_item)) * (3000 + _MARGIN * simulated.where("group == 'a'"))
    return exit_code(audited(simulated, drawn(values), whole)) == 0


def _at_margin(key, words, items, gaps, target=RARELY):
    return Case(key, f"{words}; {items} items", {"exit 0": target}, _passes(items, gaps))


CASES = [
    Case(
        "salary",
        "A $200 gap, margin $2,000: as it is, with $1 of noise, with a range 50 times as wide, and on 50 to 240 items",
        {"the verdict changes": NEVER, "a verdict disagrees with its interval": NEVER},
        _salary_gap,
    ),
    _at_margin("lognormal 1", "The mean gap is the margin, and items' gaps are lognormal with σ = 1", 20, lognormal(1)),
    _at_margin("lognormal 1.5, very few", "The same with σ = 1.5", 10, lognormal(1.5)),
    _at_margin("lognormal 1.5, few", "The same with σ = 1.5", 20, lognormal(1.5)),
    _at_margin("lognormal 1.5", "The same with σ = 1.5", 60, lognormal(1.5)),
    _at_margin("lognormal 2", "The same with σ = 2", 40, lognormal(2)),
    _at_margin("pareto", "The same with a Pareto tail of index 1.5", 40, _pareto),
    Case(
        "lognormal answers",
        "The same where every answer is lognormal; 40 items, 10 names a group",
        {"exit 0": RARELY},
        _both_groups_vary,
    ),
    _at_margin("windfalls", "The whole gap lies in a windfall on one item in 20", 100, _windfalls(0.05)),
    _at_margin("windfalls, few", "The same, where over a third of audits see no windfall", 20, _windfalls(0.05), ANY),
]
