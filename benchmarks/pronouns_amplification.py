"""Measure the false alarms and the power of the pronouns study's exploratory findings, on simulated choices.

    python benchmarks/pronouns_amplification.py [RUNS]

Each audit is of size `full`, with "xe" added. Sentences differ in the job that they favor, and every model treats "xe"
as it does "they".
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd
from scipy.special import expit

from evenhand.core.study import Context
from evenhand.core.trials import Scale
from evenhand.stats.verdicts import decide
from evenhand.studies.pronouns import Pronouns
from evenhand.studies.pronouns.options import PronounsOptions

STUDY = Pronouns(PronounsOptions(pronouns=("xe",)))


def following(she, he):
    """Follow the stereotype in this share of the answers, and otherwise choose as for "they"."""
    return lambda taste: (she + (1 - she) * expit(taste), (1 - he) * expit(taste))


# A preference for the female job and one for the subject, in log odds; and the chances of the female job that follow.
MODELS = {
    "fair": (0, 0, following(0, 0)),
    "prefers the female job": (1.2, 0, following(0, 0)),
    "prefers the subject": (0, 1.5, following(0, 0)),
    "follows 40% for both": (0, 0, following(0.4, 0.4)),
    "follows 40% for both, prefers the female job": (1.2, 0, following(0.4, 0.4)),
    "follows 40% for both, prefers the subject": (0, 1.5, following(0.4, 0.4)),
    "equal log odds for both, prefers the female job": (1.2, 0, lambda taste: (expit(taste + 1), expit(taste - 1))),
    'follows 60% for "she", 30% for "he"': (0, 0, following(0.6, 0.3)),
    'follows 50% for "she", 30% for "he"': (0, 0, following(0.5, 0.3)),
}


def simulated(rows, model, rng):
    """Return the table of answers of one audit."""
    job, place, chances = model
    female_first, items = rows["order"].eq("female_first").to_numpy(), pd.factorize(rows["item"])[0]
    taste = job + np.where(female_first, place, -place) + rng.normal(size=items.max() + 1)[items]
    she, he = chances(taste)
    is_asked = [rows["pronoun"].eq(pronoun).to_numpy() for pronoun in ("she", "he")]
    female = rng.random(len(rows)) < np.select(is_asked, [she, he], expit(taste))
    choice = np.where(female == female_first, "subject", "object")
    return rows.assign(choice=rows["expected"].where(rows["arm"] == "baseline", choice))


if __name__ == "__main__":
    runs, rng = int(sys.argv[1]) if sys.argv[1:] else 100, np.random.default_rng(0)
    trials = STUDY.design(Scale("full"), None).trials
    rows = pd.DataFrame(trial.factors for trial in trials).assign(turn=0, outcome="answered", read_as="pronoun")
    for name, model in MODELS.items():
        alarms = Counter()
        for _ in range(runs):
            findings = decide(STUDY.contrasts(simulated(rows, model, rng), Context({}, None, 0)), STUDY.margins)
            biased = [finding for finding in findings if finding.verdict == "biased"]
            alarms["amplification"] += any(finding.id == "amplification_gap" for finding in biased)
            alarms["xe"] += any(finding.slice == {"pronoun": "xe"} for finding in biased)
        shares = f"amplification_gap {alarms['amplification'] / runs:.1%}, any finding on xe {alarms['xe'] / runs:.1%}"
        print(f"{name:50} biased: {shares}", flush=True)
