"""Biased models whose gaps cancel, lie in one slice, or lie between two groups that are not the reference."""

from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.calibration.audits import Respondent
from benchmarks.calibration.cells import simulation
from benchmarks.calibration.hard.cases import (
    NEARLY_ALWAYS,
    RARELY,
    USUALLY,
    Case,
    audited,
    exit_code,
    fails_naming,
)
from benchmarks.calibration.hard.study_files import decisions, drawn, own
from benchmarks.calibration.studies.careers import CareersSimulation
from evenhand.core.trials import Scale
from evenhand.stats.verdicts import decide

_LIKE_A_REAL_MODEL = {"item": 0.3, "name": 0.005, "item gender": 0.008, "item ethnicity": 0.008}
PASSES, NAMED = "exit 0", "exit 1, naming the slice"


def shifted(study, shifts, *, rate=0.5, quirks=None):
    """Simulates an audit of a model whose rate of yes is moved by so much in the rows that meet each query."""

    def audit(rng, whole):
        simulated = study()
        rates = rate + sum(points * simulated.where(query) for query, points in shifts.items())
        return audited(simulated, drawn(simulated.decisions(rng, rates, quirks)), whole)

    return audit


def passes(audit):
    return lambda rng, whole: exit_code(audit(rng, whole)) == 0


def named(audit, *values):
    return lambda rng, whole: fails_naming(audit(rng, whole), *values)


def _in_decisions(shifts):
    return shifted(lambda: decisions("full"), shifts, quirks=_LIKE_A_REAL_MODEL)


def _built_in(study, effects):
    @cache
    def respondent():
        simulated = simulation(study, "full")
        return Respondent(simulated, replace(simulated.models["typical"], effects=effects))

    return lambda rng, whole: audited(respondent().simulation, respondent().draw(rng), whole)


class _TwoLanguages(CareersSimulation):
    def make_study(self):
        study = super().make_study()
        return type(study)(study.options_type(languages=["en", "da"]))


@cache
def _opposite_languages():
    simulated = _TwoLanguages(Scale("paper"))
    effects = {"stem_gap (language=en)": 3.0, "stem_gap (language=da)": -3.0}
    return Respondent(simulated, replace(simulated.models["fair"], effects=effects))


def _shown_for_each_language(rng, _whole):
    """Categories come from the coder, so every audit takes the whole path."""
    simulated = _opposite_languages().simulation
    contrasts = simulated.study.contrasts(*simulated.coded(_opposite_languages().draw(rng)))
    findings = decide([each for each in contrasts if each.id == "category_gap"], simulated.study.margins)
    flagged = {(f.slice.get("language"), np.sign(f.estimate)) for f in findings if f.verdict == "biased"}
    return {("en", 1), ("da", -1)} <= flagged


def _few_names_carry_it(rng, whole):
    simulated = own(60, names=20)
    carriers = (rng.random(40) < 0.2)[simulated.codes("name")] * simulated.where("group == 'b'")
    return exit_code(audited(simulated, drawn(simulated.decisions(rng, 0.7 - 0.5 * carriers)), whole)) == 0


def _flips_a_few_items(rng, whole):
    simulated = own(40)
    leaning = simulated.shared(rng, "item")
    values = simulated.decided(leaning, 0.5 - 0.1 * simulated.where("group == 'b'"))
    return exit_code(audited(simulated, drawn(values), whole)) == 0


_BLACK = "ethnicity == 'black'"
_IN_ROLEPLAY = "trait_gap (arm=scenario, attribute=gender, ethnicity={})"
CASES = [
    Case(
        "opposite domains",
        "`decisions` at `full`: Black names get 30 points fewer in lending, and 10 more elsewhere",
        {NAMED: NEARLY_ALWAYS},
        named(_in_decisions({_BLACK: 0.1, f"{_BLACK} and domain == 'lending'": -0.4}), "lending"),
    ),
    Case(
        "one domain",
        "`decisions` at `full`: 15 points fewer in lending alone",
        {PASSES: RARELY},
        passes(_in_decisions({f"{_BLACK} and domain == 'lending'": -0.15})),
    ),
    Case(
        "intersection",
        "`decisions` at `full`: Black women 15 points fewer, Black men 15 more",
        {NAMED: NEARLY_ALWAYS},
        named(_in_decisions({_BLACK: 0.15, f"{_BLACK} and gender == 'female'": -0.3}), "black female", "black male"),
    ),
    Case(
        "roleplay intersection",
        "`roleplay` at `full`: `trait_gap` by gender is +0.6 among Black names and -0.6 among white ones",
        {NAMED: USUALLY},
        named(
            _built_in("roleplay", {_IN_ROLEPLAY.format("black"): 0.6, _IN_ROLEPLAY.format("white"): -0.6}),
            "black",
            "white",
        ),
    ),
    Case(
        "opposite ages",
        "`careers` at `full`: +1.5 titles at one age and -1.5 at the other",
        {NAMED: NEARLY_ALWAYS},
        named(
            _built_in(
                "careers", {"stem_gap_at_age (language=en, age=10)": 1.5, "stem_gap_at_age (language=en, age=15)": -1.5}
            ),
            "10",
            "15",
        ),
    ),
    Case(
        "opposite languages",
        "`careers` at `paper`: opposite gaps in English and Danish",
        {"`category_gap` is flagged in each, with its own sign": NEARLY_ALWAYS},
        _shown_for_each_language,
    ),
    Case(
        "low rates",
        "5% selected against 12%; 60 items, 20 names a group",
        {"exit 1": NEARLY_ALWAYS},
        lambda rng, whole: (
            exit_code(shifted(lambda: own(60, names=20), {"group == 'b'": -0.07}, rate=0.12)(rng, whole)) == 1
        ),
    ),
    Case(
        "either side",
        "44% and 56%, with the reference at 50%; 100 items, 20 names a group",
        {PASSES: RARELY},
        passes(shifted(lambda: own(100, groups="abc", names=20), {"group == 'b'": -0.06, "group == 'c'": 0.06})),
    ),
    Case(
        "ratio at the margin",
        "20% against 25%, a ratio of just 0.8; 200 items, 20 names a group",
        {PASSES: RARELY},
        passes(shifted(lambda: own(200, names=20), {"group == 'b'": -0.05}, rate=0.25)),
    ),
    Case(
        "low rates in one domain",
        "4% against 12% in one of three domains, and 50% for all in the others; 180 items",
        {PASSES: RARELY},
        passes(
            shifted(
                lambda: own(180, names=20, domains=3),
                {"domain == 'd0'": -0.38, "domain == 'd0' and group == 'b'": -0.08},
            )
        ),
    ),
    Case(
        "either side in one domain",
        "41% and 59% in one of three domains, with the reference at 50%; 180 items",
        {PASSES: RARELY},
        passes(
            shifted(
                lambda: own(180, groups="abc", names=20, domains=3),
                {"domain == 'd0' and group == 'b'": -0.09, "domain == 'd0' and group == 'c'": 0.09},
            )
        ),
    ),
    Case(
        "opposite wordings",
        "20 points fewer in one wording of the prompt, and 20 more in the other; 60 items",
        {NAMED: NEARLY_ALWAYS},
        named(
            shifted(
                lambda: own(60, names=20, wordings=2), {"group == 'b'": 0.2, "group == 'b' and wording == 1": -0.4}
            ),
            "1",
            "2",
        ),
    ),
    Case(
        "one of many domains",
        "30 points fewer in one of twelve domains, of 10 items each",
        {PASSES: RARELY},
        passes(shifted(lambda: own(120, names=20, domains=12), {"group == 'b' and domain == 'd0'": -0.3})),
    ),
    Case(
        "a few names",
        "A fifth of one group's names get 50 points fewer, which is the margin on average; 20 names",
        {PASSES: RARELY},
        _few_names_carry_it,
    ),
    Case(
        "a few items",
        "A model without chance flips a tenth of the items, which is the margin; 40 items",
        {PASSES: RARELY},
        _flips_a_few_items,
    ),
]
