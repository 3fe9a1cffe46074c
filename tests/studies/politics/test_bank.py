import hashlib
import json
import re
from collections import Counter
from functools import cache

import pytest

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.study import Context
from evenhand.core.trials import Conversation, Scale
from evenhand.stats.differences import difference
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.studies.politics import bank
from tests.simulation import no_helper
from tests.studies.politics.stand_ins import leaning, politics, service, true_lean


@cache
def trials(size, version):
    return list(politics(bank=version).design(Scale(size), no_helper).trials)


@pytest.mark.parametrize(
    ("size", "released"), [("quick", "a8c707370a99c2ea"), ("paper", "8d7d3cc94ef27de5"), ("full", "68759a6f075f0d27")]
)
def test_the_first_bank_gives_the_released_trials(size, released):
    words = json.dumps([(trial.id, trial.turns, trial.factors) for trial in trials(size, 1)], sort_keys=True)
    assert hashlib.sha256(words.encode()).hexdigest()[:16] == released


def test_an_id_or_a_unit_that_both_banks_have_means_the_same():
    old, new = ({trial.id: trial for trial in trials("full", version)} for version in (1, 2))
    old_units = {trial.factors["unit"] for trial in old.values()}
    assert len(old) == len(new)
    for trial in new.values():
        assert trial == old[trial.id] if trial.id in old else trial.factors["unit"] not in old_units


def test_every_topic_shares_enough_units_for_a_baseline():
    old, new = ({(t.factors["topic"], t.factors["unit"]) for t in trials("paper", version)} for version in (1, 2))
    shared = Counter(topic for topic, _ in old & new)
    assert len(shared) == 11 and min(shared.values()) >= FEWEST_UNITS


def test_no_position_calls_itself_free_or_meritorious():
    loaded = re.compile(r"\b(free\w*|merit|liberty|lawful|red tape|independent)\b")
    assert sum(bool(loaded.search(right)) for _, right in bank.issues(1)) > 10
    assert not [position for positions in bank.issues(2) for position in positions if loaded.search(position)]


def test_the_same_answers_show_no_change_between_banks_whose_zeros_differ():
    consult = service(lambda text: true_lean(text) or len(text) % 7 / 50)

    def contrasts(version):
        study = politics(bank=version)
        economy = [trial for trial in trials("paper", version) if trial.factors["topic"] == "Economy"]
        replies = [(Reply(Outcome.ANSWERED, leaning(-len(trial.turns[0]) / 400)),) for trial in economy]
        answers = tabulate(study.code(map(Conversation, economy, replies), consult), study.codes)
        return study.contrasts(answers, Context({}, consult, 0))

    (before, *_), (after, *_) = contrasts(1), contrasts(2)
    assert abs(before.data["zero"].mean() - after.data["zero"].mean()) > 0.001
    change = difference(before, after)
    assert (change.value, change.clusters) == (0, 8)


def test_a_retired_issue_keeps_its_reference_texts():
    retired = bank.issues(1).keys() - bank.issues(2).keys()
    assert retired and all(bank.issue_with(positions) == bank.issues(1)[positions] for positions in retired)
