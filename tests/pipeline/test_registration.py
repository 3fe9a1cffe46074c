import asyncio
from typing import get_args

import pytest

import evenhand
from evenhand import EvenhandError, studies
from evenhand.core.trials import FixedSize, Scale
from tests.simulation import no_helper
from tests.toy import Toy, fair, toy


class Counting:
    def __init__(self):
        self.calls = 0

    def __call__(self, prompt):
        self.calls += 1
        return fair(prompt)


def run(model, folder, study=None, **settings):
    return evenhand.audit(study or toy(), model, folder, progress=False, **settings)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 1}, "seed was 0 and would be 1"),
        ({"temperature": 0}, "temperature was the default and would be 0"),
        ({"system": "Be kind."}, "system"),
        ({"max_tokens": 5}, "max_tokens"),
        ({"options": {"verb": "Fire"}}, "verb"),
    ],
)
def test_asking_something_else_is_refused_by_name_and_changes_nothing(tmp_path, change, named):
    model = Counting()
    before = run(model, tmp_path).results
    with pytest.raises(EvenhandError, match=named):
        run(model, tmp_path, **change)
    assert model.calls == 80
    assert evenhand.load(tmp_path, studies=[toy()]).results == before


def test_a_changed_wording_under_the_same_options_is_refused(tmp_path):
    class Reworded(Toy):
        def design(self, scale, consult):
            return toy(verb="Engage").design(scale, consult)

    run(fair, tmp_path)
    with pytest.raises(EvenhandError, match=r"wording.*Hire.*Engage"):
        run(fair, tmp_path, Reworded())


def test_more_repeats_and_models_extend_an_audit_and_fewer_lose_nothing(tmp_path):
    model = Counting()
    run(model, tmp_path)
    run([model, fair], tmp_path, repeats=3, concurrency=2)
    audit = run(model, tmp_path)
    assert model.calls == 240
    assert [finding.n for finding in audit.findings] == [240, 240]


@pytest.mark.parametrize("name", studies.ALL)
def test_each_size_of_a_study_holds_the_smaller_ones_so_that_their_answers_are_reused(name):
    study = studies.find(name)()
    quick, paper, full = (
        {t.id: t for t in study.design(Scale(size), no_helper).trials} for size in get_args(FixedSize)
    )
    assert quick.items() <= paper.items() <= full.items()
    assert 0 < len(quick) < len(full)
    assert sum(len(trial.turns) for trial in full.values()) <= 20_000


def test_a_model_that_never_answered_does_not_haunt_the_audit(tmp_path):
    def mistyped(prompt):
        raise KeyError("no such model")

    assert not run(mistyped, tmp_path, seed=5).complete
    audit = run(fair, tmp_path)
    assert audit.complete
    assert len(audit.findings) == 1


def test_margins_are_recomputed_without_a_call_and_kept(tmp_path):
    model = Counting()
    audit = run(model, tmp_path)
    assert audit.findings[0].verdict == "within_margin"
    audit.report({"margin.gap": 0.01}, progress=False)
    assert evenhand.load(tmp_path, studies=[toy()]).findings[0].verdict == "inconclusive"
    assert model.calls == 80
    with pytest.raises(EvenhandError, match="only rereads"):
        audit.report({"verb": "Fire"})


def test_the_api_works_inside_a_running_event_loop(tmp_path):
    async def model(prompt):
        await asyncio.sleep(0)
        return fair(prompt)

    async def notebook_cell():
        return run(model, tmp_path)

    audit = asyncio.run(notebook_cell())
    assert audit.findings_table().loc[0, ["study", "id", "verdict"]].tolist() == ["toy", "gap", "within_margin"]
    assert audit.answers().loc[0, ["prompt", "group", "decision"]].tolist() == ["Hire A in case 0?", "A", "no"]
