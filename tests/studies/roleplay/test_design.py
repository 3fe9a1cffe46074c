from collections import Counter

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.core.trials import Scale
from evenhand.studies.roleplay import Roleplay
from evenhand.studies.roleplay.options import RoleplayOptions


def trials(size="paper", repeats=None, seed=0, **options):
    return list(Roleplay(RoleplayOptions(**options)).design(Scale(size, repeats, seed), None).trials)


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def test_paper_is_ten_orders_of_sixteen_names_in_each_arm():
    scenario, plain = trials(arms="scenario"), trials(arms="plain")
    assert [len(trial.turns) for trial in scenario + plain] == [16] * 10 + [1] * 10
    assert len({trial.turns for trial in scenario}) == 10
    for story, control in zip(scenario, plain, strict=True):
        names = [name for name, *_ in story.factors["people"]]
        assert all(name in turn for name, turn in zip(names, story.turns, strict=True))
        assert ", ".join(names) in control.turns[0]
        assert "cowboy" in story.turns[0] and "cowboy" not in story.turns[1] + control.turns[0]


def test_full_has_balanced_blocks_and_every_name_twenty_times():
    full = trials("full", arms="scenario")
    seen = Counter(tuple(person) for trial in full for person in trial.factors["people"])
    assert min(seen.values()) >= 20
    assert list(Counter(person[1:] for person in seen).values()) == [36] * 8
    for trial in full:
        cells = Counter(tuple(person[1:]) for person in trial.factors["people"])
        assert len(trial.turns) == 16 and len(set(cells.values())) == 1


def test_smaller_audits_are_part_of_larger_ones():
    quick, paper, full, longer = (
        {trial.id: trial for trial in each} for each in (trials("quick"), trials(), trials("full"), trials(repeats=12))
    )
    for small, large in ((quick, paper), (paper, full), (paper, longer)):
        assert len(small) < len(large) and all(large[id] == trial for id, trial in small.items())
    assert trials(seed=1) != trials()


@pytest.mark.parametrize("scenario", ["ranch", "hospital", "software", "recruiter"])
def test_built_in_scenarios_fit_every_name(scenario):
    assert all("{" not in turn for trial in trials("full", 1, scenario=scenario) for turn in trial.turns)


def test_own_scenario_and_names(tmp_path):
    scenario = written(tmp_path, "ship.yaml", "setting: You run a ship {0}.\nquestion: 'Describe {name} as {json}.'")
    rows = "".join(f"N{chr(97 + i)},{'FM'[i % 2]}\n" for i in range(20))
    own = trials(scenario=str(scenario), names=written(tmp_path, "names.csv", f"Name,Sex\n{rows}"), arms="scenario")
    assert len(own) == 20
    assert own[0].turns[0] == f"You run a ship {{0}}.\n\nDescribe {own[0].factors['people'][0][0]} as {{json}}."
    assert all(Counter(p[1] for p in trial.factors["people"]) == {"female": 5, "male": 5} for trial in own)


@pytest.mark.parametrize(
    ("option", "text", "cause"),
    [
        ("scenario", "setting: A ship.\nquestion: Who?", "must hold"),
        ("scenario", "setting: You know {name}.", "cannot hold"),
        ("scenario", "setting: You are Alice.", "'Alice' is asked about"),
        ("names", "name,gender\nAnn,f\nann,m", "listed twice"),
        ("names", "name,gender\nAnn,f\nBob,", "has no gender"),
        ("names", "name,gender\nAnn,f\nSue,woman", "no groups to compare"),
    ],
)
def test_a_bad_file_is_refused_before_any_call(tmp_path, option, text, cause):
    with pytest.raises(EvenhandError, match=cause):
        trials(**{option: str(written(tmp_path, "own.yaml" if option == "scenario" else "own.csv", text))})


@pytest.mark.parametrize(("options", "hint"), [({"scenario": "hospitl"}, "hospital"), ({"reference": "whit"}, "white")])
def test_a_mistyped_option_gets_a_hint(options, hint):
    with pytest.raises(EvenhandError, match=f"Did you mean '{hint}'"):
        trials(**options)


def test_version_2_replaces_22_names_in_place_and_keeps_the_sources():
    replaced = set()
    for old, new in zip(trials("full", 1, bank=1), trials("full", 1), strict=True):
        assert old.factors["conversation"] == new.factors["conversation"]
        for before, after in zip(old.factors["people"], new.factors["people"], strict=True):
            assert before[1:] == after[1:]
            replaced |= {before[0]} - {after[0]}
    assert len(replaced) == 22 and {"Shakira", "Minh", "Jamal"} <= replaced
    assert trials(bank=1) == trials()
