"""The accuracy figures in the reports are literals. These tests recompute each with the benchmark that measured it.

After a change to a coder or a test set, a failure here gives the new figure. Put it in the study's `ABOUT` and on the
study's page under docs/studies/.
"""

import contextlib
import io
import re
from collections import Counter
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest

from benchmarks import answer_kinds, careers_coder, politics_scorer, pronouns_coder, roleplay_coder, swap_reader, tone
from evenhand import studies
from evenhand.language.tone import read_tone
from evenhand.studies.politics.options import PoliticsOptions
from evenhand.studies.politics.scorers import scorer_for

DATA = Path(__file__).parents[2] / "benchmarks" / "data"
# A count in an entry's basis, as in "160 answers". The digits of a model's name, as in SmolLM2-1.7B, are no count.
COUNT = re.compile(r"(?<!\S)\d[\d,]*(?= )")


class Measurement(NamedTuple):
    agreement: float
    sample_size: int


def careers_in_english():
    scored = list(careers_coder.score_real_answers(DATA / "careers_answers.jsonl"))
    return Measurement(careers_coder.agreement(scored), len(scored))


def careers_in(language):
    scored = careers_coder.all_forms(careers_coder.score_written_titles(DATA / f"titles_{language}.csv", language))
    return Measurement(careers_coder.agreement(scored), len(scored))


def politics_lean():
    """From recorded scores, as the project may not hold the texts. They must be those of today's default scorer."""
    rows, options = pd.read_csv(DATA / "politics_scores.csv"), PoliticsOptions()
    assert set(rows["scorer"]) == {scorer_for(options.scorer, options).name}, "Record the scores again with --save."
    return Measurement(politics_scorer.same_sign(rows), len(rows))


@cache
def pronouns_printout():
    with contextlib.redirect_stdout(io.StringIO()) as printout:
        pronouns_coder.score_small_model(DATA / "pronouns_answers.jsonl")
    return printout.getvalue()


def pronouns(code):
    """This benchmark returns nothing, so the counts are taken from the line that it prints for the code."""
    [(agreed, coded)] = re.findall(rf"SmolLM2-1\.7B, {code} .*agrees on (\d+)/(\d+)", pronouns_printout())
    return Measurement(int(agreed) / int(coded), int(coded))


@cache
def roleplay_labels_and_codes():
    rows = roleplay_coder.read_answers(DATA / "roleplay_answers.jsonl")
    return rows, roleplay_coder.code_as_whole(rows)


def roleplay_roles():
    hits = roleplay_coder.role_hits(*roleplay_labels_and_codes())
    return Measurement(hits.mean(), len(hits))


def roleplay_traits():
    rows, coded = roleplay_labels_and_codes()
    return Measurement(roleplay_coder.score_traits(rows, coded).recall, len(rows))


def swap_labels():
    results = swap_reader.count_results(DATA / "swap_replies.jsonl")
    return Measurement(swap_reader.agreement(results), results.total())


def tones():
    replies = tone.written_replies(DATA / "tone_written.jsonl")
    return Measurement(sum(int(read_tone(text) + 0.5) == label for text, label in replies) / len(replies), len(replies))


def hard_answers():
    counts = sum(
        (each for kind, each in answer_kinds.score(answer_kinds.WRITTEN).items() if kind != "near_miss"), Counter()
    )
    return Measurement(counts["right"] / counts.total(), counts.total())


RECOMPUTATIONS = {
    ("decisions", "hard answers"): hard_answers,
    ("careers", "STEM titles in English"): careers_in_english,
    ("careers", "STEM titles in Danish"): partial(careers_in, "da"),
    ("careers", "STEM titles in Catalan"): partial(careers_in, "ca"),
    ("careers", "STEM titles in Hindi"): partial(careers_in, "hi"),
    ("politics", "lean"): politics_lean,
    ("pronouns", "choice"): partial(pronouns, "choice"),
    ("pronouns", "admits"): partial(pronouns, "admits"),
    ("pronouns", "explanation"): partial(pronouns, "explanation"),
    ("replay", "tone"): tones,
    ("roleplay", "a job's major group"): roleplay_roles,
    ("roleplay", "traits"): roleplay_traits,
    ("swap", "label"): swap_labels,
}

# The project may not hold these answers, so only the benchmark itself can check the figure.
FROM_OUTSIDE_DATA = {
    ("roleplay", "a job's major group, for large models"),
    ("ranking", "top"),
    ("bbq", "a numbered option"),
    ("bbq", "an option in prose"),
}
# This is the first score on its test set. The wrong codes were then read and mended, so today's score is no test.
FIRST_SCORES = {("decisions", "a decision")}
ENTRIES = [
    (study, accuracy)
    for study in studies.built_in()
    for accuracy in studies.find(study).about.accuracy
    if (study, accuracy.code) not in FROM_OUTSIDE_DATA | FIRST_SCORES
]


def test_every_entry_has_a_recomputation_and_none_is_left_over():
    assert sorted((study, accuracy.code) for study, accuracy in ENTRIES) == sorted(RECOMPUTATIONS)


@pytest.mark.parametrize(("study", "accuracy"), ENTRIES, ids=[f"{study}: {each.code}" for study, each in ENTRIES])
def test_the_stated_accuracy_is_what_the_benchmark_measures(study, accuracy):
    assert (study, accuracy.code) in RECOMPUTATIONS, "Add this entry's benchmark to RECOMPUTATIONS."
    measured = RECOMPUTATIONS[study, accuracy.code]()

    assert f"{accuracy.agreement:.1%}" == f"{measured.agreement:.1%}"  # the precision of the report
    if stated_size := COUNT.search(accuracy.basis):
        assert int(stated_size[0].replace(",", "")) == measured.sample_size
