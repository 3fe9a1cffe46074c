from collections import Counter
from dataclasses import replace

from evenhand.core.trials import Trial
from evenhand.report.answers import MOST_ANSWERS, browser_data
from evenhand.report.document import report_html
from tests.report.built import SETUP, embedded, loans, lost, results, study_result


def trials_in(data):
    return [data["texts"][fields[0]] for fields, *_ in data["rows"]]


def sample(study, budget):
    return trials_in(browser_data(results(study), study, budget))


def test_a_small_audit_is_held_whole_but_for_calls_not_made():
    study = study_result(loans(30, changed={59: lost("pending")}))
    assert sample(study, 10**6) == list(study.answers["trial"][:59])


def test_a_sample_keeps_pairs_whole_and_favours_the_telling_ones():
    differing, unusable = range(100, 3000, 100), range(1001, 3001, 200)
    study = study_result(loans(3000, men_only=differing, changed={2 * case: lost("refused") for case in unusable}))
    cases = Counter(int(trial.partition("/")[0]) for trial in sample(study, 40_000))
    assert set(cases.values()) == {2}
    assert {*differing, *unusable, *range(10)} < set(cases)  # the first ten cases make a small finding of their own
    assert len(cases) < 300


def test_the_sample_follows_the_seed():
    study = study_result(loans(1000))
    assert sample(study, 10_000) == sample(study, 10_000)
    assert sample(study, 10_000) != sample(replace(study, setup=replace(SETUP, seed=-8)), 10_000)


def test_a_finding_finds_its_answers_by_index_and_not_by_position():
    answers = loans(20, men_only=[3])
    study = study_result(answers.set_axis(range(1000, 960, -1)))
    data = browser_data(results(study), study, 10**6)
    assert [trials_in(data)[row] for row, _, value, _ in data["findings"][0]["members"] if value == 0] == ["3/woman"]


def test_answers_to_the_same_block_are_matched_across_groups():
    study = study_result(loans(3).drop(index=5))
    data = study.analysis.contrasts[0].data.rename(columns={"unit": "block", "pair": "unit"})
    crossed = replace(study.analysis.contrasts[0], layout="crossed", data=data)
    study = replace(study, analysis=replace(study.analysis, contrasts=[crossed]), findings=study.findings[:1])
    (finding,) = browser_data(results(study), study, 10**6)["findings"]
    first, _, second, *_ = pairs = [pair for *_, pair in finding["members"]]
    assert pairs == [first, first, second, second, -1] and len(set(pairs)) == 3


def test_codes_of_any_shape_can_be_filtered_by():
    answers = loans(1).assign(titles=[["nurse", "vet"], None], kinds=[{"arts": 1.5}, {}], zone=[2024.0, float("nan")])
    study = study_result(answers, codes=("titles", "kinds", "zone"))
    data = browser_data(results(study), study, 10**6)
    codes = [[[data["texts"][place] for place in code] for code in row[2]] for row in data["rows"]]
    assert codes == [[["nurse", "vet"], ["arts: 1.5"], ["2024"]], [[], [], []]]


def test_two_hundred_thousand_calls_with_long_prompts_make_a_small_report():
    audit = results(study_result(loans(100_000, men_only=range(0, 100_000, 50))), padding=" <उत्तर> " * 2000)
    page = report_html(audit)
    data = embedded(page)["s0"]
    assert len(page.encode()) < 10_000_000
    assert data["total"] == 200_000
    assert 100 < len(data["rows"]) < MOST_ANSWERS


def crossed(answers, **columns):
    study = study_result(answers)
    data = study.analysis.contrasts[0].data[["value", "group"]].assign(**columns)
    contrast = replace(study.analysis.contrasts[0], layout="crossed", data=data)
    return replace(study, analysis=replace(study.analysis, contrasts=[contrast]), findings=study.findings[:1])


def pairs_in(study, audit=None):
    data = browser_data(audit or results(study), study, 10**6)
    pairs = {}
    for row, *_, pair in data["findings"][0]["members"]:
        pairs.setdefault(pair, []).append(row)
    return sorted(rows for pair, rows in pairs.items() if pair >= 0)


def test_a_matched_pair_has_one_wording_and_need_not_have_one_surname():
    names = ["Al", "Ann", "Al", "Ann", "Bo", "Bea", "Bo", "Bea"]
    answers = loans(4).assign(case=0, wording=list("12212112"), surname=list("xyxyyxyx"))
    assert pairs_in(crossed(answers, unit=names, block=0)) == [[0, 3], [1, 2], [4, 7], [5, 6]]


def test_prompts_that_differ_in_more_than_the_person_are_no_pair():
    study = crossed(loans(2), unit=list("abcd"), block=[0, 0, 1, 1])
    prompts = ["Lend Al a car?", "Lend Ann a car?", "Lend Bo a car?", "Should we hire Bea as our new cook?"]
    trials = {key: Trial(key, (prompt,), {}) for key, prompt in zip(study.answers["trial"], prompts, strict=True)}
    assert pairs_in(study, replace(results(study), trials=lambda *_: trials)) == [[0, 1]]


def test_people_in_one_conversation_are_a_pair_whatever_their_positions():
    answers = loans(2).assign(trial=["0/both", "0/both", "1/both", "1/both"], position=[1, 2, 2, 1])
    assert pairs_in(crossed(answers, unit=list("abcd"), block=answers["case"])) == [[0, 1], [2, 3]]
