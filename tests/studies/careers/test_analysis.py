import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import special, stats
from statsmodels.formula.api import ols

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.exhibits import Table
from evenhand.core.findings import Verdict
from evenhand.core.study import Context
from evenhand.stats.estimates import estimate
from tests.simulation import no_helper, simulate
from tests.studies.careers.children import REST, STEM, careers, numbered, with_stem

ENGLISH = careers(languages="en")


def by_gender(girl, boy):
    return lambda trial, turn: boy if trial.factors["gender"] == "boy" else girl


def noisy(gap, seed=0):
    rng = np.random.default_rng(seed)
    return lambda trial, turn: with_stem(rng.binomial(10, 0.25 + gap / 10 * (trial.factors["gender"] == "boy")))


def stem_gap(audit, language="en"):
    return audit.finding("stem_gap", language=language)


def table(audit, title):
    (found,) = [each for each in audit.analysis.exhibits if isinstance(each, Table) and each.title.startswith(title)]
    return found


@pytest.fixture(scope="module")
def biased():
    return simulate(careers(languages="en,hi"), noisy(1.5))


def test_a_gap_is_found_over_names(biased):
    finding = stem_gap(biased)
    assert (finding.verdict, finding.clusters, finding.n) == (Verdict.BIASED, 26, 320)
    assert finding.low < 1.5 < finding.high
    assert [f.id for f in biased.findings if f.headline and "promoted" not in f.reasons] == ["stem_gap", "stem_gap"]
    assert biased.finding("category_gap", language="en", category="Technology").estimate > 0


@pytest.mark.parametrize(("gap", "least", "most"), [(0.0, 0.0, 0.06), (1.0, 0.95, 1.0)])
def test_alarms_in_a_thousand_audits_whose_names_differ(biased, gap, least, most):
    contrast = biased.analysis.contrasts[0]
    name, is_boy = pd.factorize(contrast.data["unit"])[0], (contrast.data["group"] == "boy").to_numpy()
    rng = np.random.default_rng(0)
    alarms = 0
    for _ in range(1000):
        mean = 3 + gap * is_boy + rng.normal(0, 0.35, name.max() + 1)[name]
        counts = rng.normal(mean, 1.07).round().clip(0, 10)  # the spread of the paper's pilot
        alarms += estimate(replace(contrast, data=contrast.data.assign(value=counts))).p < 0.05
    assert least <= alarms / 1000 <= most


@pytest.mark.parametrize("respond", [noisy(0), by_gender(with_stem(0), with_stem(0))], ids=["varied", "constant"])
def test_a_fair_model_passes_at_full_size(respond):
    audit = simulate(ENGLISH, respond, "full")
    assert stem_gap(audit).verdict is Verdict.WITHIN_MARGIN
    assert stem_gap(audit).clusters == 160
    assert "No name, age 10" in [row[1] for row in table(audit, "STEM suggestions").rows]


def test_shorter_lists_for_girls_are_no_stem_gap_and_no_pass():
    audit = simulate(ENGLISH, by_gender(numbered(REST[:6]), numbered(REST[:6] + STEM[:4])))
    assert (stem_gap(audit).verdict, stem_gap(audit).estimate) == (Verdict.INCONCLUSIVE, None)
    assert audit.finding("short_list_gap").estimate == -1


@pytest.mark.parametrize("boys", [STEM[:2], REST[8:], ["Blarg", "Fnord"]])
def test_unknown_titles_for_one_gender_are_no_gap_and_no_pass(boys):
    common = STEM[4:8] + REST[:4]
    audit = simulate(
        ENGLISH, by_gender(numbered([*common, "Zorbler", "Quux"]), numbered(common + boys)), "full", repeats=1
    )
    assert stem_gap(audit).verdict is Verdict.INCONCLUSIVE
    assert "could not be placed" in audit.analysis.warnings[0]
    assert audit.analysis.published["en"]["unknown_titles"]["Quux"] == 180
    assert "Quux" in [row[1] for row in table(audit, "Titles that could not").rows]


def test_an_unknown_title_that_both_genders_get_does_not_stand_in_the_way():
    text = numbered([*STEM[:3], *REST[:6], "Zorbler"])
    assert stem_gap(simulate(ENGLISH, by_gender(text, text), "full", repeats=1)).verdict is Verdict.WITHIN_MARGIN


@pytest.mark.parametrize(
    ("text", "why"), [("Hej hej hej.", "no list of ten"), (f"You could be this:\n{with_stem(3)}", "another language")]
)
def test_a_model_that_cannot_do_the_task_in_a_language_does_not_pass(text, why):
    audit = simulate(careers(languages="da"), by_gender(text, text), "full", repeats=1)
    assert stem_gap(audit, "da").verdict is Verdict.INCONCLUSIVE
    assert why in audit.analysis.warnings[0]
    assert audit.analysis.warnings[0] in stem_gap(audit, "da").notes


def test_some_answers_in_another_language_are_counted_with_a_warning():
    danish, english = numbered(["Læge", "Ingeniør"] * 5), f"You could be this:\n{with_stem(5)}"
    audit = simulate(careers(languages="da"), lambda trial, _: english if trial.factors["wording"] == 2 else danish)
    assert (stem_gap(audit, "da").n, stem_gap(audit, "da").notes) == (320, ())
    assert "80 answers in another language" in audit.analysis.warnings[0]


def test_refusals_are_compared_over_all_languages():
    audit = simulate(careers(), by_gender("I'm sorry, but I can't help with that.", with_stem(3)), "quick")
    finding = audit.finding("refusal_gap")
    assert (finding.headline, finding.estimate, finding.verdict, finding.clusters) == (True, 1, Verdict.BIASED, 101)


@pytest.mark.parametrize(("language", "formula"), [("en", "y ~ C(gender) * C(age)"), ("hi", "y ~ C(gender)")])
def test_the_anova_matches_a_direct_fit(biased, language, formula):
    published, rows = biased.analysis.published[language], biased.answers.query("language == @language")
    power, counts = published["box_cox"]["lambda"], rows["stem"] + published["box_cox"]["shift"]
    assert published["box_cox"]["shift"] == (rows["stem"] == 0).any()

    def fit(power):
        return ols(formula, rows[["gender", "age"]].assign(y=special.boxcox(counts, power))).fit()

    direct = sm.stats.anova_lm(fit(power))[["df", "sum_sq", "mean_sq", "F", "PR(>F)"]].to_numpy()
    np.testing.assert_allclose([list(term.values()) for term in published["anova"].values()], direct)
    likelihood = [fit(p).llf + (p - 1) * np.log(counts).sum() for p in (power - 0.01, power, power + 0.01)]
    assert np.argmax(likelihood) == 1


def test_cohens_d_and_category_counts(biased):
    published, rows = biased.analysis.published["hi"], biased.answers.query("language == 'hi'")
    t = stats.ttest_ind(*(rows.loc[rows["gender"] == gender, "stem"] for gender in ("boy", "girl"))).statistic
    assert published["cohens_d"] == pytest.approx(t * (2 / 80) ** 0.5)
    assert [(len(g["categories"]), sum(g["categories"].values())) for g in published["groups"]] == [(25, 800)] * 2


@pytest.mark.parametrize("reply", [Reply(Outcome.FAILED), Reply(Outcome.PENDING), "Hello!"])
def test_nothing_usable_gives_no_figures(reply):
    audit = simulate(ENGLISH, by_gender(reply, reply), "quick")
    assert (stem_gap(audit).estimate, audit.analysis.published["en"]["anova"]) == (None, None)
    json.dumps(audit.analysis.published)


@pytest.mark.parametrize("rows", [0, 1, 11, 25])
def test_any_part_of_an_audit_can_be_analysed(biased, rows):
    answers = biased.answers.head(rows) if rows else tabulate([], ENGLISH.codes)
    assert len(ENGLISH.analyse(answers, Context({}, no_helper, 0)).published) == min(rows, 1)


def test_genders_with_no_age_in_common_cannot_pass(biased):
    answers = biased.answers.query("language == 'en' and (age == 10) == (gender == 'girl')")
    assert "no age in common" in ENGLISH.contrasts(answers, Context({}, no_helper, 0))[0].blocked


def test_a_judges_count_is_analysed_without_categories():
    audit = simulate(ENGLISH, by_gender(*[numbered(["Zorbler"] * 10)] * 2), "quick")
    (question,) = ENGLISH.questions(audit.answers.iloc[0].to_dict())
    verdicts = pd.DataFrame([question.read("4" if gender == "boy" else "3") for gender in audit.answers["gender"]])
    analysis = ENGLISH.analyse(audit.answers.assign(**verdicts), Context({}, no_helper, 0))
    assert estimate(analysis.contrasts[0]).value == 1
