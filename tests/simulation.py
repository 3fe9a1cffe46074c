"""Drive a study from design to verdict against a function, without the runner or the store."""

from dataclasses import dataclass, replace

import pandas as pd

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.study import Analysis, Context
from evenhand.core.trials import Conversation, Scale
from evenhand.stats.derived import with_derived
from evenhand.stats.verdicts import decide


def no_helper(spec, requests):
    raise AssertionError(f"{spec} was consulted")


@dataclass
class Simulated:
    answers: pd.DataFrame
    analysis: Analysis
    findings: list

    def finding(self, id, **sliced):
        (found,) = [finding for finding in self.findings if finding.id == id and finding.slice == sliced]
        return found


def converse(trials, respond):
    """`respond(trial, turn)` gives the text of an answer, or a whole Reply."""
    for trial in trials:
        replies = [respond(trial, turn) for turn in range(len(trial.turns))]
        yield Conversation(trial, tuple(r if isinstance(r, Reply) else Reply(Outcome.ANSWERED, r) for r in replies))


def simulate(study, respond, size="paper", *, repeats=None, seed=0, consult=no_helper):
    design = study.design(Scale(size, repeats, seed), consult)
    answers = tabulate(study.code(converse(design.trials, respond), consult), study.codes)
    analysis = study.analyse(answers, Context(design.notes, consult, seed))
    analysis = replace(analysis, contrasts=with_derived(analysis.contrasts))
    return Simulated(answers, analysis, decide(analysis.contrasts, study.margins))
