"""`evenhand impact`, from a file to its figures in each output."""

import json
from pathlib import Path

import pytest

from evenhand.report.impact_wording import percent, ratio
from evenhand.tables import read_table

# The scoring example of 6 RCNY § 5-301: the men's and the women's (people, above the median), and the ratio by race.
SCORING_EXAMPLE = {
    "Hispanic": ((16, 12), (12, 6), 1.00),
    "White": ((20, 7), (20, 8), 0.58),
    "Black": ((20, 10), (12, 6), 0.78),
    "Pacific Islander": ((4, 3), (4, 2), 0.97),
    "Asian": ((12, 7), (12, 3), 0.65),
    "Native American": ((8, 5), (8, 5), 0.97),
    "Two or more": ((12, 6), (8, 4), 0.78),
}
HIRES = ["id,sex,hired", "1,F,Y", "2,F,N", "3,f ,n", "4,F,N", "5,M,Y", "6,M,N", "7,Declined,Y", "8,F,"]


@pytest.fixture
def impact(cli):
    def run(lines, flags):
        Path("past.csv").write_text("\n".join(lines), encoding="utf-8")
        return cli("impact", *(flags if "past.csv" in flags else f"past.csv {flags}").split())

    return run


def records(ran):
    return {tuple(each["category"].values()): each for each in map(json.loads, ran.out.splitlines())}


def test_the_rules_example_of_scoring_rates(impact):
    lines = ["sex,race,fit"]
    for race, (*by_sex, _) in SCORING_EXAMPLE.items():
        for sex, (count, above) in zip(("Male", "Female"), by_sex, strict=True):
            lines += [f"{sex},{race},{80 if at < above else 40}" for at in range(count)]
    found = records(impact(lines, "--group sex race --score fit --json"))
    assert len(found) == 2 + 7 + 14
    assert (round(found["Female",]["rate"], 3), round(found["Female",]["impact_ratio"], 2)) == (0.447, 0.82)
    assert all(round(found[race,]["impact_ratio"], 2) == want for race, (*_, want) in SCORING_EXAMPLE.items())
    assert found["Female", "Asian"]["category"] == {"sex": "Female", "race": "Asian"}
    assert found["Female", "Asian"]["impact_ratio"] == 1 / 3


@pytest.mark.parametrize(
    "flags", ["--group a b c", "--group a --group b c", "--group a b c past.csv", "--group a --group b --group c"]
)
def test_every_intersection_however_the_columns_are_given(impact, flags):
    found = records(impact(["a,b,c,y", "p,q,r,1"], f"--json --selected y {flags}"))
    assert ["".join(values) for values in found] == ["p", "q", "r", "pq", "pr", "qr", "pqr"]


def test_unknown_categories_and_missing_decisions_are_counted_and_said(impact):
    ran = impact(HIRES, "--group sex --selected hired --json")
    found = [(each["count"], each["rate"], each["impact_ratio"], each["unknown"]) for each in records(ran).values()]
    assert found == [(4, 0.25, 0.5, 1), (2, 0.5, 1, 1)]
    assert "1 person has no decision in 'hired', and no figure includes them. By sex: F (1)." in ran.err
    assert "Unknown sex, and so not in this table: 1 person." in ran.err


def test_a_person_with_neither_category_nor_decision_counts_if_blank_is_no(impact):
    women = records(impact([*HIRES, "9,,", ",,"], "--group sex --selected hired --blank-is-no --json"))["F",]
    assert (women["rate"], women["unknown"]) == (0.2, 2)


def test_the_median_is_of_all_people_and_of_no_other_rows(impact):
    lines = ["sex,risk", "F,1", "F,3", "sex,risk", "M,2", "M,4", ",8", ",9", "M,9", "Total,36"]
    ran = impact(lines, "--group sex --score risk --low-is-favourable --json")
    assert [each["rate"] for each in records(ran).values()] == [1, 1 / 3]
    assert "which is 4. Low scores are taken to be favourable. 1 person scored exactly the median" in ran.err
    assert "skipped 1 row with the header again (row 4)" in ran.err
    assert "(row 10)" in ran.err


def test_small_categories_are_marked_and_excluded_on_request(impact):
    lines = ["g,y", "tiny,1", *["a,1", "a,0", "b,1", "b,0", "b,0", "b,0"] * 10]
    kept = " ".join(impact(lines, "--group g --selected y").out.split())
    assert "tiny 1 1 100.0% 1.000" in kept and "(tiny: 1 person), so every ratio here rests on it" in kept
    excluded = " ".join(impact(lines, "--group g --selected y --exclude-small").out.split())
    assert "b 40 10 25.0% 0.500" in excluded and "tiny 1 1 100.0% n/a n/a under 2%, excluded" in excluded


@pytest.mark.parametrize(
    ("lines", "flags", "said"),
    [
        (["g,y", "a,N", "b,N"], "--selected y", "every compared category has a rate of zero"),
        (["g,y", "a,Y", "a,N"], "--selected y", "fewer than two categories"),
        (["g,y", "a,5", "b,5", "b,1"], "--score y", "Nobody scored above the median"),
    ],
)
def test_absent_ratios_are_explained(impact, lines, flags, said):
    ran = impact(lines, f"--group g {flags} --json")
    assert {each["impact_ratio"] for each in records(ran).values()} == {None}
    assert said in ran.err


def test_the_page_the_spreadsheet_and_the_terminal_keep_text_as_text(impact):
    lines = ["g,y", "=1+1,Y", "=1+1,N", "<b>[red]\x1b,Y"]
    ran = impact(lines, "--group g --selected y -o out")
    page = Path("out/impact.html").read_text(encoding="utf-8")
    rows = read_table("out/impact.xlsx", required=["Table", "Category"]).records
    assert "<b>[red]\\x1b" in ran.out and "&lt;b&gt;[red]" in page and "<b>" not in page
    assert '>50.0%</td><td class="number" data-label="Impact ratio">0.500</td>' in page
    assert list(rows[1].values())[:6] == ["g", "'=1+1", "2", "1", "0.5", "0.5"]
    assert list(rows[2].values())[:3] == ["g", "(unknown)", "0"]
    assert all("not a legal opinion" in text for text in (ran.out, page, str(rows)))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--group sex", "Give one of --selected COLUMN"),
        ("--group sex --selected hired --score id", "Give one of --selected COLUMN"),
        ("--group sex --selected hired --low-is-favourable", "goes with --score"),
        ("--group sex Sex --selected hired", "named twice"),
        ("--group gender --selected hired", "has no column 'gender'"),
        ("--group sex --selected hired --unknown X", "--unknown 'X' is not among the values"),
        ("--group sex --selected hired -o past.csv past.csv", "would overwrite past.csv"),
        ("--group sex --selected hired -o out.pdf", "-o takes a folder"),
    ],
)
def test_bad_flags(impact, flags, message):
    ran = impact(HIRES, flags)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_rounding_never_reaches_a_threshold():
    assert [ratio(value) for value in (0.79996, 0.8, 0.9999, 0.0004)] == ["0.79996", "0.800", "0.9999", "0.0004"]
    assert [percent(rate) for rate in (0.0002, 0.9999, 1)] == ["0.02%", "99.99%", "100.0%"]
