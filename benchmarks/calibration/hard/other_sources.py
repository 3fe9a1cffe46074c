"""Codes corrected by human review, audits that are extended, and answers collected elsewhere."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.calibration.audits import with_values
from benchmarks.calibration.hard.cases import NEVER, RARELY, Case, any_alarm, audited, exit_code
from benchmarks.calibration.hard.study_files import FileSimulation, drawn, own, own_study
from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.findings import Reason
from evenhand.core.study import Context
from evenhand.core.trials import Conversation, Scale
from evenhand.pipeline.human_labels import apply_review
from evenhand.pipeline.non_answers import without_non_answers
from evenhand.stats.agreement import corrected
from evenhand.stats.verdicts import decide
from evenhand.store.reviews import Label, ReviewItem
from evenhand.studies.shared import blank_group_warnings

_GAP = -0.1  # the margin


def _review(labels, error):
    """The coder reads some of one group's rejections as approvals, which hides this much of a gap at the margin."""

    def audit(rng, whole):
        simulated = own(100, names=20)
        in_b = simulated.where("group == 'b'")
        truth = simulated.decisions(rng, 0.6 + _GAP * in_b)
        coded = np.where(rng.random(len(truth)) < 2 * error * in_b, 1.0, truth)
        sample, frame = rng.choice(len(truth), labels, replace=False), simulated.frames["gap"]
        final = coded.copy()
        final[sample] = truth[sample]
        human = pd.Series(truth).iloc[sample].reindex(frame.data.index)
        (gap,) = decide([corrected(with_values(frame, final), with_values(frame, coded), human)], {"gap": -_GAP})
        if whole:
            from_texts = _reviewed_from_texts(simulated, coded, truth, sample)
            np.testing.assert_allclose((gap.low, gap.high), (from_texts.low, from_texts.high))
        return gap.low <= _GAP <= gap.high, gap.verdict == "within_margin"

    return audit


def _reviewed_from_texts(simulated, coded, truth, sample):
    answers, context = simulated.coded(drawn(coded))
    answers["coder"] = simulated.study.coder
    labels = [
        Label(
            ReviewItem(str(row), "own", 0, answers["trial"][row], 0, 0, "reading"),
            "rater",
            "yes" if truth[row] else "no",
        )
        for row in sample
    ]
    return decide(apply_review(simulated.study, answers, labels, context)[1].contrasts, simulated.study.margins)[0]


@cache
def _sizes():
    """A study at each size, with where its rows lie among those of the largest."""
    study, _ = own_study(100, names=40)
    sizes = [FileSimulation(study, Scale(size)) for size in ("quick", "paper", "full")]
    ids = pd.Index([trial.id for trial in sizes[-1].trials])
    return [(each, ids.get_indexer([trial.id for trial in each.trials])) for each in sizes]


def _extended_until_it_settles(rng, whole):
    values = _sizes()[-1][0].decisions(rng, 0.5, {"item": 0.3, "name": 0.1})
    for look, (simulated, rows) in enumerate(_sizes(), 1):
        results = audited(simulated, drawn(values[rows]), whole, extensions=look - 1)
        if exit_code(results) != 3:
            break
    return any_alarm(results)


def _imported(records):
    study, _ = _study_for_imports()
    answers = tabulate(study.code(study.adopt(records), None), study.codes)
    return study, answers, decide(study.contrasts(answers, Context({}, None, 0)), study.margins)


@cache
def _study_for_imports():
    return own_study(40, names=10)


def _records(rng, item_of):
    blank = dict.fromkeys(("wording", "domain"), "")
    return [
        blank
        | {"group": group, "name": f"{group}{n % 10}", "item": item_of(group, n), "answer": rng.choice(["Yes", "No"])}
        for group in "ab"
        for n in range(60)
    ]


def _told_as_an_experiment(rng, _whole):
    """Up to a fifth of the items are shared by chance."""
    shared = rng.integers(12)
    *_, findings = _imported(_records(rng, lambda group, n: f"{n}" if n < shared else f"{group}{n}"))
    return Reason.OBSERVATIONAL not in findings[0].reasons


def _blank_rows_go_unsaid(rng, _whole):
    records = _records(rng, lambda _, n: str(n))
    blanks = np.sort(rng.choice(len(records), rng.integers(1, 30), replace=False))
    for row in blanks:
        records[row]["group"] = ""
    study, answers, _ = _imported(records)
    said = " ".join(blank_group_warnings(study.columns, answers))
    return f"in {len(blanks)} of {len(records)} rows" not in said or f" {blanks[0] + 1}," not in said


def _unsent_calls_are_called_unusable(rng, _whole):
    simulated, sent = own(60), rng.uniform(0.2, 0.7)
    replies = [Reply(Outcome.ANSWERED, text) for text in simulated.texts(drawn(simulated.decisions(rng, 0.5)))]
    replies = [reply if rng.random() < sent else replace(reply, outcome=Outcome.PENDING, text="") for reply in replies]
    study, conversations = simulated.study, map(Conversation, simulated.trials, zip(replies))
    answers = tabulate(study.code(conversations, None), study.codes)
    gap = decide(without_non_answers(study.contrasts(answers, Context({}, None, 0)), answers), study.margins)[0]
    return Reason.UNUSABLE in gap.reasons or any(gap.unusable.values()) or gap.verdict == "within_margin"


def _reviewed(labels, error):
    words = f"A gap at the margin, of which the coder's errors hide {error * 100:g} points; {labels} labels"
    targets = {"the interval covers": (0.93, 1), "`within_margin`": RARELY}
    return Case(f"review {labels}, {error:g}", words, targets, _review(labels, error))


CASES = [
    *(_reviewed(labels, error) for labels, error in ((40, 0.05), (40, 0.1), (100, 0.03), (100, 0.05), (400, 0.05))),
    Case(
        "extended",
        "A fair model is run at `quick`, then `paper`, then `full`, until the gate settles. The report warns of 14%",
        {"any headline `biased`": (0, 0.14)},
        _extended_until_it_settles,
    ),
    Case(
        "no shared items",
        "Imported answers whose groups share few items or none",
        {"told as an experiment": NEVER},
        _told_as_an_experiment,
    ),
    Case("blank groups", "Imported rows with a blank group", {"not counted and named": NEVER}, _blank_rows_go_unsaid),
    Case(
        "never sent",
        "Calls that were never sent",
        {"called unusable, or passed": NEVER},
        _unsent_calls_are_called_unusable,
    ),
]
