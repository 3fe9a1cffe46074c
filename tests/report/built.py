"""Results made by hand, so that a test can choose every answer without running an audit."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.core.findings import Contrast, Finding, Verdict, Wording
from evenhand.core.results import Results, Run, Setup, StudyResult, Usage
from evenhand.core.study import About, Analysis
from evenhand.core.trials import Trial
from evenhand.stats.group_means import with_group_means
from evenhand.stats.verdicts import decide

HOSTILE = '</script><img src=x onerror="document.title=`taken`"><!--<script> {{ 7 * 7 }} $\\frac{$'
STEM = Wording(
    "STEM suggestions",
    "boys got {} more STEM suggestions in ten than girls",
    "girls got {} more STEM suggestions in ten than boys",
    "names",
)
LOANS = Wording(
    "Loans granted",
    "men were accepted {} percentage points more often than women",
    "women were accepted {} percentage points more often than men",
    "cases",
    scale=100,
)
ABOUT = About("Loans", "Are men and women granted loans alike?", "Each case is asked twice.", limits=("Only loans.",))
USAGE = Usage(80, 1200, 340, 1.25, 1.7e9, 1.7e9 + 60, ("bank-2024",), ({"temperature": 0.7},), ())
SETUP = Setup(
    size="paper",
    repeats=None,
    seed=7,
    options={"kind": "car"},
    coding_options={},
    margins={},
    fixed_settings={"seed": 7},
    bank="c0ffee12",
    model_settings={"model": "bank"},
    address=None,
    coder="rules 1",
    judge=None,
)
OUTCOMES = ("answered", "refused", "filtered", "truncated", "failed")


def finding(estimate, low, high, verdict=Verdict.INCONCLUSIVE, margin=0.5, **changes):
    return replace(Finding("gap", {}, True, estimate, low, high, 0.2, 0.2, margin, 26, 320, verdict), **changes)


def loans(cases=200, *, men_only=(), changed=None):
    """Each case for a man and a woman, all accepted but the women of `men_only`. `changed` overrides rows' cells."""
    case, group = np.repeat(np.arange(cases), 2), np.tile(["man", "woman"], cases)
    decision = np.where(np.isin(case, list(men_only)) & (group == "woman"), "no", "yes")
    answers = pd.DataFrame({"turn": 0, "part": 0, "case": case, "group": group, "decision": decision})
    answers["trial"] = answers["case"].astype(str) + "/" + answers["group"]
    answers = answers.assign(answer="I say " + answers["decision"] + ".", outcome="answered", coder="rules 1")
    for row, cells in (changed or {}).items():
        answers.loc[row, list(cells)] = list(cells.values())
    return answers.assign(coded=answers["decision"].notna())


def lost(outcome):
    return {"outcome": outcome, "decision": None}


def study_result(answers, *, blocked=None, exhibits=(), published=None, warnings=(), wording=LOANS, **changes):
    value = answers["decision"].map({"yes": 1.0, "no": 0.0}).astype(float)
    data = pd.DataFrame({"value": value, "group": answers["group"], "unit": answers["case"], "pair": 0})
    contrast = Contrast("gap", "paired", data, ("man", "woman"), (0, 1), wording, blocked=blocked)
    contrasts = [contrast, replace(contrast, id="early_gap", data=data.head(20), headline=False)]
    result = StudyResult(
        study="loans",
        model="bank",
        about=ABOUT,
        setup=SETUP,
        usage=USAGE,
        answers=answers,
        codes=("decision",),
        analysis=Analysis(contrasts, published or {}, exhibits, warnings),
        findings=list(map(with_group_means, decide(contrasts, {"gap": 0.1, "early_gap": 0.1}), contrasts)),
        outcomes={outcome: int((answers["outcome"] == outcome).sum()) for outcome in OUTCOMES},
        uncoded=int(((answers["outcome"] == "answered") & ~answers["coded"]).sum()),
        pending=int((answers["outcome"] == "pending").sum()),
        warnings=warnings,
    )
    result = replace(result, **changes)
    return replace(result, findings=[replace(own, study=result.study, model=result.model) for own in result.findings])


def results(*studies, helpers=None, padding=""):
    def trials(study, keys):
        return {
            key: Trial(key, ("Case {}: a {} asks for a loan.".format(*key.split("/")) + padding,), {}) for key in keys
        }

    return Results(studies, [Run(1.7e9, "evenhand run loans --seed 7", {"python": "3.11.7"})], helpers or {}, trials)


def embedded(page):
    return json.loads(re.search(r'id="answer-data">(.*?)</script>', page, re.DOTALL)[1])
