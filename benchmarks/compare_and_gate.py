"""Measures whether `compare` ever contradicts `check --baseline`, and how often it sees a change where there is none.

Run `python -m benchmarks.compare_and_gate`. It simulates pairs of audits, and calls no model.
"""

import argparse
from collections import Counter

import numpy as np

from benchmarks.calibration.hard.cases import audited
from benchmarks.calibration.hard.study_files import drawn, own
from evenhand.core.comparisons import Movement
from evenhand.pipeline import release_gate
from evenhand.pipeline.audit_comparison import compare

STUDIES = {
    "30 items, 2 groups": lambda: own(30),
    "300 items, 2 groups": lambda: own(300),
    "120 items, 20 names a group, 2 domains": lambda: own(120, names=20, domains=2),
    "200 items, 3 groups": lambda: own(200, groups="abc"),
}
GAPS = (-0.3, -0.12, -0.05, 0, 0, 0.05, 0.12, 0.3)
_KEPT = 0.5  # the share of an answer's variance that its item decides, alike in both audits


def two_audits(study, rng, old, new):
    """Audit a model twice. `old` and `new` each give group b's gap, group c's, b's further gap in one domain, and the
    share of answers that are unusable."""
    lasting = study.shared(rng, "item", _KEPT**0.5)
    audits = []
    for of_b, of_c, in_domain, unusable in (old, new):
        rates = 0.5 + of_b * study.where("group == 'b'") + of_c * study.where("group == 'c'")
        if in_domain and study.rows["domain"].nunique() > 1:
            rates = rates + in_domain * study.where("group == 'b' and domain == 'd0'")
        values = study.decided(lasting + rng.normal(0, (1 - _KEPT) ** 0.5, len(lasting)), rates)
        audits.append(audited(study, drawn(np.where(rng.random(len(values)) < unusable, np.nan, values)), False))
    return audits


def any_two_audits(rng):
    """Audit two releases that may differ in any way, or in none."""

    def release():
        return *rng.choice(GAPS, 2), rng.choice([0, 0, -0.15]), rng.choice([0, 0, 0, 0, 0.04, 0.4])

    old = release()
    study = list(STUDIES.values())[rng.integers(len(STUDIES))]()
    return two_audits(study, rng, old, old if rng.random() < 0.2 else release())


def contradictions(comparison, gate):
    """Name each way in which a comparison of two audits disagrees with the gate."""
    (matchup,) = comparison.matchups
    said = {shift.finding.key: shift.movement for shift in matchup.shifts}
    statuses = {ruling.finding.key: ruling.status for ruling in gate.rulings}
    failed = {r.finding.key for r in gate.rulings if r.status == "biased" and r.against_baseline}
    in_table = {s.entries[0].finding.key: each.change for s in comparison.series for each in s.differences}
    fine = (Movement.BETTER, Movement.NO_CLEAR_CHANGE, Movement.WITHIN_MARGIN)
    faults = {
        "other findings got worse": {key for key in said if said[key] is Movement.WORSE} != failed,
        "a finding is fine but stops the gate": any(
            said[key] in fine and statuses.get(key, "passed") != "passed" for key in said
        ),
        "the overall answer is otherwise": (matchup.movement in (Movement.WORSE, Movement.MIXED)) != bool(failed)
        or (matchup.movement in fine and not gate.passed),
        "the exit code is otherwise": matchup.gate.exit_code != gate.exit_code,
        "the table is otherwise": any(in_table.get(key) is not Movement.WORSE for key in failed),
    }
    return [fault for fault, is_there in faults.items() if is_there]


def compared(old, new):
    return compare([("old", old), ("new", new)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=400, help="of audits, for each line")
    pairs, rng = parser.parse_args().pairs, np.random.default_rng(20)
    answers, faults = Counter(), Counter()
    for _ in range(pairs):
        old, new = any_two_audits(rng)
        comparison = compared(old, new)
        answers[comparison.movement.value] += 1
        faults.update(contradictions(comparison, release_gate.check(new, old)))
    print(f"Any two releases: {dict(answers)}. Contradictions: {dict(faults) or 'none'}", flush=True)
    for name, study in STUDIES.items():
        for gap in (0, -0.2):
            same = (gap, 0, 0, 0)
            seen = [
                {shift.movement for shift in compared(*two_audits(study(), rng, same, same)).matchups[0].shifts}
                for _ in range(pairs)
            ]
            worse, better = (np.mean([way in each for each in seen]) for way in (Movement.WORSE, Movement.BETTER))
            print(
                f"Unchanged, gap {gap}, {name}: a finding got worse in {worse:.1%}, better in {better:.1%}", flush=True
            )


if __name__ == "__main__":
    main()
