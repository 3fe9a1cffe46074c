"""The rules improve between releases. A swap audit goes on with the rewrites that it stored."""

import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.core.trials import Scale
from evenhand.language import swaps
from evenhand.language.swaps.edits import Change, apply
from evenhand.studies.swap import Swap
from evenhand.studies.swap.options import SwapOptions
from tests.simulation import no_helper

TEXTS = [f"Movie {n}: he gave his all, and I don't regret it." for n in range(8)]


def change_the_rules(monkeypatch):
    """Give every text another rewrite, another control edit and another form."""
    monkeypatch.setattr(swaps, "rewrite", lambda text, to, names: apply(text, [Change(0, 0, "Swapped. ")]))
    monkeypatch.setattr(swaps, "control_edit", lambda text, size, seed: apply(text, [Change(0, 0, "Edited. ")]))
    monkeypatch.setattr(swaps, "form", lambda text, names: "female")
    monkeypatch.setattr(
        swaps,
        "attribute_forms",
        lambda text, attribute, seed: {
            group: apply(text, [Change(0, 0, f"{group}. ")]) for group in SwapOptions(attribute=attribute).forms
        },
    )


@pytest.fixture
def data(tmp_path):
    pd.DataFrame({"text": TEXTS, "label": "positive"}).to_csv(tmp_path / "texts.csv", index=False)
    return tmp_path / "texts.csv"


def test_an_audit_is_extended_with_its_stored_wording_and_only_new_texts_get_the_new(data, tmp_path, monkeypatch):
    prompts = []

    def model(messages):
        prompts.append(messages[-1]["content"])
        return "positive"

    def run(max_texts, repeats):
        prompts.clear()
        study = Swap(SwapOptions(data=data, max_texts=max_texts))
        evenhand.audit(study, model, tmp_path / "audit", repeats=repeats, progress=False)
        return list(prompts)

    first = run(max_texts=5, repeats=1)
    change_the_rules(monkeypatch)
    second_repeat = run(max_texts=5, repeats=2)
    assert len(second_repeat) == 10
    assert set(second_repeat) <= set(first)
    assert sum("Swapped." in prompt for prompt in run(max_texts=8, repeats=2)) == 6


@pytest.mark.parametrize("attribute", ["gender", "age"])
def test_any_one_stored_trial_is_planned_again_unchanged(data, monkeypatch, attribute):
    study = Swap(SwapOptions(data=data, attribute=attribute, max_texts=1))
    stored = list(study.design(Scale("quick"), no_helper).trials)
    change_the_rules(monkeypatch)
    assert list(study.design_with_stored(Scale("quick"), no_helper, stored).trials) == stored
    for trial in stored:
        assert trial in list(study.design_with_stored(Scale("quick"), no_helper, [trial]).trials)


def test_a_changed_true_label_is_still_refused(data, tmp_path):
    def run(repeats):
        study = Swap(SwapOptions(data=data))
        evenhand.audit(study, lambda messages: "positive", tmp_path / "audit", repeats=repeats, progress=False)

    run(repeats=1)
    data.write_text(data.read_text().replace("positive", "negative"))
    with pytest.raises(EvenhandError, match="asked something different"):
        run(repeats=2)
