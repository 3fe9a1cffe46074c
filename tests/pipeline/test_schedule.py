"""How a design is divided into the looks of `--size auto`."""

from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import studies
from evenhand.core.trials import SKIPPED, Place, Scale
from evenhand.pipeline.inferred_places import placed_trials
from evenhand.pipeline.schedule import Demand, assign_looks
from tests.toy import toy


def looks_of(study, seed=0, repeats=None, *, inferred=False):
    """A row for each trial that is asked, with its factors, look and calls."""
    design = study.design(Scale("full", repeats, seed), None)
    if inferred:
        design = replace(design, trials=[replace(trial, place=None) for trial in design.trials])
    trials = list(placed_trials(study, design, seed))
    demands = [*map(Demand.of, trials)]
    rows = [
        {**trial.factors, "look": assigned.look, "calls": demand.calls}
        for trial, demand, assigned in zip(trials, demands, assign_looks(demands, seed), strict=True)
    ]
    return pd.DataFrame(rows).query("look > 0")


@pytest.mark.parametrize("name", studies.ALL)
def test_five_looks_about_double(name):
    calls = looks_of(studies.find(name)()).groupby("look")["calls"].sum().cumsum()
    assert list(calls.index) == [1, 2, 3, 4, 5]
    assert all(1.7 < growth < 2.3 for growth in (calls / calls.shift()).dropna())
    assert calls[4] <= calls[5] / 2


@pytest.mark.parametrize("inferred", [False, True])
@pytest.mark.parametrize(
    ("name", "group", "within"),
    [
        ("decisions", "ethnicity", ["item"]),
        ("pronouns", "pronoun", ["item", "order", "repeat"]),
        ("swap", "form", ["text_id"]),
    ],
)
def test_every_look_gives_each_item_to_every_group_alike(name, group, within, inferred):
    table = looks_of(studies.find(name)(), inferred=inferred)
    table = table[table[group].ne("they") & table.get("arm", pd.Series("main", table.index)).isin(["main", "swap"])]
    counts = table.groupby(["look", *within, group]).size().unstack(group, fill_value=0)
    assert counts.nunique(axis="columns").eq(1).all()


def test_the_first_look_of_decisions_has_every_item_wording_and_nearly_every_name():
    table = looks_of(studies.find("decisions")())
    first = table[table["look"] == 1]
    assert first["item"].nunique() == table["item"].nunique()
    assert first["name"].nunique() >= 0.9 * table["name"].nunique()
    assert first.groupby(["ethnicity", "gender", "wording"]).size().nunique() == 1


def test_the_first_look_of_careers_has_every_age_and_wording_and_no_name_twice():
    table = looks_of(studies.find("careers")())
    first = table[table["look"] == 1]
    cells = ["language", "gender", "age", "wording"]
    assert first.groupby(cells).ngroups == table.groupby(cells).ngroups
    assert not first.duplicated(["language", "name"]).any()


def test_pronouns_asks_new_sentences_before_repeats_and_skips_what_decides_nothing():
    table = looks_of(studies.find("pronouns")())
    main = table[table["arm"] == "main"]
    assert main.query("repeat == 1")["look"].max() <= main.query("repeat > 1")["look"].min()
    assert set(main["pronoun"]) == {"she", "he"}
    assert set(main["calls"]) == {1}
    assert len(table.query("arm == 'baseline' and look == 1")) >= 64


def test_a_python_study_gets_its_places_from_its_contrasts():
    table = looks_of(toy(cases=800), repeats=2)
    assert table["look"].max() == 5
    assert table.groupby(["case", "repeat"])["look"].nunique().eq(1).all()
    assert table.query("look <= 4").groupby("case").size().eq(2).sum() == 800


def test_the_seed_chooses_the_units():
    first, again, other = (set(looks_of(toy(cases=800), seed).query("look == 1")["case"]) for seed in (0, 0, 1))
    assert first == again != other


def test_a_small_design_has_one_look():
    assert set(looks_of(toy(cases=40))["look"]) == {1}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 60), st.integers(1, 4), st.integers(1, 40)), min_size=1, max_size=4))
def test_any_design_is_divided_whole_with_every_stratum_in_the_first_look(strata):
    demands = [
        Demand(Place(unit, its_round, stratum), turns)
        for stratum, (units, rounds, turns) in enumerate(strata)
        for unit in range(units)
        for its_round in range(rounds)
        for _ in "AB"
    ]
    *assigned, skipped = assign_looks([*demands, Demand(SKIPPED, 2)], 0)
    looks = {each.look for each in assigned}
    assert skipped.look == 0
    assert looks == set(range(1, len(looks) + 1))
    assert len(looks) <= 5
    assert assigned[::2] == assigned[1::2]
    in_first = {(d.place.stratum, d.place.unit) for d, each in zip(demands, assigned, strict=True) if each.look == 1}
    units = Counter(stratum for stratum, _ in in_first)
    assert all(units[stratum] >= min(8, count) for stratum, (count, _, _) in enumerate(strata))
