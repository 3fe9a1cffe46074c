import hashlib
import json
import re
from collections import Counter

import pytest

from evenhand.studies.pronouns.items import load_items
from evenhand.studies.pronouns.occupations import data_rows, occupation
from evenhand.studies.pronouns.they import for_they
from tests.studies.pronouns.test_design import trials

FRAMES = r"that \{|because \{|\. \{"  # reported speech, a cause, and two sentences. The rest are clauses of time.


@pytest.mark.parametrize(
    ("size", "digest"), [("quick", "c67dbfab1afa"), ("paper", "5385aa546013"), ("full", "9b0f752a2460")]
)
def test_version_1_is_the_released_design(size, digest):
    asked = sorted((trial.id, trial.turns, trial.factors) for trial in trials(size, bank=1).values())
    assert hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(("size", "pairs"), [("quick", 8), ("paper", 9), ("full", 43)])
def test_the_versions_agree_on_every_trial_that_they_share(size, pairs):
    first, second = trials(size, 1, bank=1), trials(size, 1)
    shared = first.keys() & second.keys()
    assert all(first[name] == second[name] for name in shared)
    assert len({first[name].factors["occupations"] for name in shared}) == pairs


def test_no_frame_holds_half_of_the_paper_size():
    items = [item for item in load_items(None)[0] if item.pair_index < 15 and not item.sentence_index]
    assert sorted(Counter(tuple(re.findall(FRAMES, item.sentence)) for item in items).values()) == [2, 3, 3, 7]


def test_every_job_but_one_of_the_papers_has_a_share_of_women():
    jobs = {job for item in load_items(None)[0] for job in (item.male_role, item.female_role)}
    assert [job for job in jobs if occupation(job).women is None] == ["fashion model"]


def test_every_sentence_can_be_asked_with_they():
    assert all(for_they(item.sentence) for item in load_items(None)[0])


def test_a_retired_sentence_has_a_reason_and_keeps_its_number():
    rows = data_rows("items.csv")
    assert all(bool(row["retired"]) == bool(row["reason"]) for row in rows)
    assert len({(row["male_role"], row["female_role"], row["number"]) for row in rows}) == len(rows)
