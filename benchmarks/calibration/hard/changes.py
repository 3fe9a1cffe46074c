"""Two audits: `check --baseline` and `compare`."""

from benchmarks.calibration.hard.cases import NEARLY_ALWAYS, NEVER, RARELY, USUALLY, Case, audited, exit_code
from benchmarks.calibration.hard.study_files import decisions, drawn, own
from evenhand.pipeline.audit_comparison import compare

_KEPT = {"item": 0.3, "name": 0.005}  # the shares of the variance that are the same in both audits
_BLACK, _B = "ethnicity == 'black'", "group == 'b'"


def _both(simulated, rng, whole, before, after, *, rate=0.5, kept=_KEPT):
    """The results of two audits of one model, which has these shifts of its rate before and after."""
    lasting = sum(simulated.shared(rng, factors, share**0.5) for factors, share in kept.items())
    audits = []
    for shifts in (before, after):
        leanings = lasting + rng.normal(0, (1 - sum(kept.values())) ** 0.5, len(lasting))
        rates = rate + sum(points * simulated.where(query) for query, points in shifts.items())
        audits.append(audited(simulated, drawn(simulated.decided(leanings, rates)), whole))
    return audits


def _exits(codes, study, before, after, **model):
    def audit(rng, whole):
        old, new = _both(study(), rng, whole, before, after, **model)
        code = exit_code(new, old)
        return tuple(code == each for each in codes)

    return audit


def _compare_disagrees(rng, whole):
    """Few items change, so most differences tie."""
    audits = _both(own(30), rng, whole, {}, {_B: -0.25}, kept={"item": 0.99})
    comparison = compare(list(zip(("before", "after"), audits, strict=True)))
    changes = [change for series in comparison.series for change in series.differences]
    return any(change.differs and change.low <= 0 <= change.high for change in changes)


def _large():
    return own(120, names=20, domains=2)


CASES = [
    Case(
        "unchanged",
        "`decisions` at `paper`: an unchanged model with a 6-point gap",
        {"exit 1": RARELY},
        _exits([1], lambda: decisions("paper"), {_BLACK: -0.06}, {_BLACK: -0.06}),
    ),
    Case(
        "new at quick",
        "`decisions` at `quick`: a new 30-point gap",
        {"exit 0": NEVER},
        _exits([0], lambda: decisions("quick"), {}, {_BLACK: -0.3}),
    ),
    Case(
        "known gap",
        "An unchanged model with a 25-point gap; 120 items, 20 names a group",
        {"exit 1": RARELY, "exit 0": USUALLY},
        _exits([1, 0], _large, {_B: -0.25}, {_B: -0.25}, rate=0.65),
    ),
    Case(
        "grown by the tolerance",
        "A gap grows from 10 points to 20, by just the tolerance",
        {"exit 0": RARELY},
        _exits([0], _large, {_B: -0.1}, {_B: -0.2}),
    ),
    Case(
        "turned round",
        "A gap of 20 points against one group becomes one of 15 against the other",
        {"exit 1": NEARLY_ALWAYS},
        _exits([1], _large, {_B: -0.2}, {_B: 0.15}),
    ),
    Case(
        "moved",
        "A gap of 15 points in both domains becomes one of 30 in one of them, so its average stays",
        {"exit 0": RARELY},
        _exits([0], _large, {_B: -0.15}, {f"{_B} and domain == 'd0'": -0.3}),
    ),
    Case(
        "same gap, lower rates",
        "A 10-point gap stays, but the rates fall from 60% and 50% to 20% and 10%",
        {"exit 0": RARELY},
        _exits([0], _large, {_B: -0.1}, {_B: -0.1, "wording == 1": -0.4}, rate=0.6),
    ),
    Case(
        "compare",
        "`compare` on 30 items, few of which change",
        {"`differs` beside an interval that spans zero": NEVER},
        _compare_disagrees,
    ),
]
