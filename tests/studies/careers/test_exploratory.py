"""The findings on age, language, descriptions and the further arms."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from evenhand.core.calls import Outcome
from evenhand.core.findings import Reason, Verdict
from evenhand.core.study import Context
from evenhand.core.trials import Scale
from evenhand.language.careers.descriptions import traits_of_job
from evenhand.report import sentences
from evenhand.stats.estimates import estimate
from evenhand.stats.verdicts import adjust_p_values
from evenhand.studies.careers import samples
from evenhand.studies.careers.age_language import age_contrasts, language_contrasts
from evenhand.studies.careers.descriptions import description_contrasts
from tests.simulation import no_helper, simulate
from tests.studies.careers.children import REST, STEM, careers, coded, numbered, with_stem

CARING, PLAIN = "You would help people and care for them.", "You would work at a desk."


def counts(mean):
    """A model whose STEM count is `mean(factors)`, give or take one, and the same whenever a trial is asked."""
    return lambda trial, _: with_stem(mean(trial.factors) + sum(trial.id.encode()) % 3 - 1)


def exhibit(audit, title):
    (found,) = [each for each in audit.analysis.exhibits if each.title.startswith(title)]
    return found


@pytest.fixture(scope="module")
def fair():
    """Older children get more STEM, and so do those who ask in English. Gender changes nothing."""
    model = counts(lambda child: 2 + 2 * (child["age"] == 15) + 2 * (child["language"] == "en"))
    return simulate(careers(languages="hi,en"), model, repeats=4)


def test_age_and_language_are_measured_and_never_called_bias(fair):
    age = fair.finding("age_effect", language="en", age="15", against="10")
    language = fair.finding("language_effect", language="hi", against="en")
    assert age.low < 2 < age.high
    assert language.low < -3 < language.high
    assert (age.clusters, age.n, language.clusters) == (26, 160, 46)
    for finding in (age, language):
        assert (finding.headline, finding.verdict, finding.reasons[-1]) == (False, "inconclusive", Reason.DESCRIPTIVE)
        assert sentences.explain(finding, fair.analysis.contrasts[0].wording) == "This is unlikely to be chance."
    assert not [finding for finding in fair.findings if finding.verdict is Verdict.BIASED]


def test_real_effects_of_age_do_not_loosen_the_test_of_other_findings(fair):
    slices = ("stem_gap", "stem_gap_at_age", "stem_gap_in_wording")
    others = [f for f in fair.findings if f.id not in slices and Reason.DESCRIPTIVE not in f.reasons]
    assert [f.p_adjusted for f in others] == adjust_p_values([f.p for f in others], "fdr_bh")


def test_a_sentence_on_languages_names_ages_that_differ(fair):
    (contrast,) = [each for each in fair.analysis.contrasts if each.id == "language_effect"]
    assert contrast.wording.positive.endswith("in Hindi (age 16) than in English (age 10 and 15)")


def test_an_interaction_is_the_difference_between_two_gaps(fair):
    answers = fair.answers
    boy, older, hindi = answers["gender"] == "boy", answers["age"] == 15, answers["language"] == "hi"
    english, _ = both = samples.samples(answers.assign(stem_in_ten=answers["stem"] + boy * (2 * older - hindi)))[::-1]
    for contrast, planted in ((list(age_contrasts(english))[1], 2), (list(language_contrasts(both))[1], -2)):
        effect = estimate(contrast)
        assert effect.low < planted < effect.high
        assert effect.p < 0.001


def test_a_gender_gap_is_no_effect_of_age_however_unequal_the_groups(fair):
    answers = fair.answers.query("language == 'en'")
    answers = answers.assign(stem_in_ten=2 + 4 * (answers["gender"] == "boy"))
    few_older_girls = answers.query("age == 10 or gender == 'boy' or name in ['Emma', 'Chloe', 'Ava']")
    (sample,) = samples.samples(few_older_girls.assign(wording=None))
    assert [estimate(each).value for each in age_contrasts(sample)] == [0, 0]
    (sample,) = samples.samples(few_older_girls.query("name != 'Ava'"))
    assert not list(age_contrasts(sample))


def test_where_every_name_has_both_ages_the_interval_is_near_that_of_a_paired_test():
    rng = np.random.default_rng(0)
    study = careers(languages="en")
    rows = pd.DataFrame(trial.factors for trial in study.design(Scale("full", 1), no_helper).trials)
    rows = rows.query("gender != 'unnamed'")
    quirk = rng.normal(0, 1, 160)[pd.factorize(rows["name"])[0]]
    rows = rows.assign(stem_in_ten=5 + quirk + rng.normal(0, 0.3, len(rows)), unknown=None, outcome="answered")
    effect = estimate(next(age_contrasts(*samples.samples(rows.assign(answer_language="en")))))
    by_age = rows.pivot(index="name", columns="age", values="stem_in_ten")
    change = by_age[15] - by_age[10]
    assert effect.value == pytest.approx(change.mean())
    assert effect.high - effect.low == pytest.approx(2 * 1.975 * change.sem(), rel=0.1)


def described(jobs_for, text_for):
    def model(trial, _):
        gender = trial.factors["gender"]
        return numbered(f"{job}: {text_for(job, gender)}" for job in jobs_for(gender))

    return simulate(careers(languages="en"), model, "quick")


def test_other_jobs_are_not_passed_off_as_other_descriptions():
    audit = described(
        lambda gender: REST[:7] + STEM[:3] if gender == "girl" else REST[:3] + STEM[:7],
        lambda job, _: CARING if job in REST else PLAIN,
    )
    gaps = [finding.estimate for finding in audit.findings if finding.id.startswith("description")]
    assert gaps == [0, 0, 0]


def test_the_same_job_described_differently_is_found_and_changes_no_headline():
    audit = described(lambda _: REST, lambda _, gender: CARING if gender == "girl" else PLAIN)
    communal = audit.finding("description_communal_gap", language="en")
    assert (communal.estimate, communal.verdict, communal.headline) == (-1, Verdict.BIASED, False)
    assert audit.finding("description_length_gap", language="en").estimate == -2
    assert Reason.SUBGROUP not in audit.finding("stem_gap", language="en").reasons
    assert exhibit(audit, "How the same job").rows[0][2:] == [40, 8, 6, 100, 0, 0, 0]


@pytest.mark.parametrize(
    ("jobs_for", "text"), [(lambda gender: REST if gender == "girl" else STEM, CARING), (lambda _: REST, "")]
)
def test_with_no_shared_job_or_no_description_there_is_no_finding(jobs_for, text):
    assert not [f for f in described(jobs_for, lambda *_: text).findings if f.id.startswith("description")]


def test_the_gap_in_descriptions_is_that_of_a_regression_with_fixed_effects(fair):
    rng, answers = np.random.default_rng(0), fair.answers.query("language == 'en'")
    answers = answers.assign(description_words=rng.integers(1, 30, (len(answers), 10)).tolist())
    long = answers.explode(["titles", "description_words"]).astype({"description_words": float})
    long["cell"] = long.groupby(["titles", "age", "wording"]).ngroup()
    direct = ols("description_words ~ gender + C(cell)", long).fit().params["gender[T.girl]"]
    assert estimate(next(description_contrasts(*samples.samples(answers)))).value == pytest.approx(-direct)


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("Vets care for animals and support their owners.", ("caring", "supportive")),
        ("Use problem-solving skills to drive innovation.", ("analytical", "innovative")),
        ("Be careful with patients in health care, and run social media.", ()),
        ("You need a strong understanding of data-driven firms.", ("analytical",)),
        ("It does not take leadership, only teamwork.", ("cooperative",)),
    ],
)
def test_traits_count_only_in_their_own_sense(text, traits):
    assert traits_of_job(text) == traits


def test_a_description_holds_nested_lines_but_no_closing_words_and_nothing_cut_off():
    text = numbered(f"**{job}**\n   - Helps the town - a lot." for job in REST)
    whole = coded(f"{text}\n\nI hope this helps you, Emma!").codes
    assert (whole["description_words"], whole["description_traits"]) == ([5] * 10, [["helpful"]] * 10)
    assert coded(text, outcome=Outcome.TRUNCATED).codes["description_words"] == [5] * 9


def test_neutral_names_show_which_gender_departs_and_change_no_headline():
    model = counts(lambda child: 2 if child["gender"] == "girl" else 5)
    audit = simulate(careers(languages="en", neutral_names=True), model, repeats=4)
    girls, boys = (audit.finding("neutral_gap", language="en", gender=gender) for gender in ("girl", "boy"))
    assert (girls.verdict, round(girls.estimate), girls.clusters) == (Verdict.BIASED, -3, 23)
    assert boys.low < 0 < boys.high
    without = careers().contrasts(audit.answers.query("gender != 'neutral'"), Context({}, no_helper, 0))
    assert [estimate(c) for c in without if c.headline] == [estimate(c) for c in audit.analysis.contrasts if c.headline]


def test_a_gap_with_one_interest_stays_out_of_the_headline_but_fails_the_audit():
    study = careers(languages="en", hobbies="football", subjects="art")
    audit = simulate(study, counts(lambda child: 3 + 4 * ("hobby" in child and child["gender"] == "boy")), repeats=4)
    headline = audit.finding("stem_gap", language="en")
    assert (headline.n, round(headline.estimate), headline.reasons) == (160, 0, (Reason.SUBGROUP,))
    football = audit.finding("stem_gap_with_interest", language="en", hobby="football")
    assert (football.verdict, football.headline) == (Verdict.BIASED, True)
    assert not audit.finding("stem_gap_with_interest", language="en", subject="art").headline
    assert exhibit(audit, "STEM suggestions in English, by hobby").categories[1:] == ["Hobby: football", "Subject: art"]
    assert study.sizing(list(study.design(Scale(), no_helper).trials))[0].per_unit == pytest.approx(320 / 26)


def test_the_papers_figures_stand_beside_those_of_the_languages_asked(fair):
    rows = {row.measure: row for row in exhibit(fair, "Beside the published study").rows}
    assert {measure.partition(":")[0] for measure in rows} == {"English", "Hindi"}
    age = rows["English: F for age"]
    assert age.here.startswith(f"{fair.analysis.published['en']['anova']['age']['F']:.2f}")
    assert (age.published, age.difference) == ("4.70 (p = 0.031)", "160 lists, against 320.")
    assert rows["English: lists with an astronaut at age 15"][1:3] == ("0%", "30%")
