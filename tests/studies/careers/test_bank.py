import hashlib
import json

import pytest

from evenhand.core import bundled
from evenhand.studies.careers import bank
from evenhand.studies.careers.languages import built_in_languages
from tests.studies.careers.children import trials


@pytest.mark.parametrize(
    ("size", "digest"), [("quick", "19a165afc6e36be0"), ("paper", "16a29bfaae3d1966"), ("full", "8cedd27ddf3610ee")]
)
def test_version_one_is_the_released_design(size, digest):
    asked = [(trial.id, trial.turns, trial.factors, trial.room) for trial in trials(size, bank=1)]
    assert hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:16] == digest


def test_version_two_replaces_items_in_place_and_under_new_ids():
    first, second = trials("full", 4, bank=1), trials("full", 4)
    old_ids = {trial.id for trial in first}
    for old, new in zip(first, second, strict=True):
        assert old == new or (new.id not in old_ids and new.factors != old.factors)
        assert old.place == new.place
    assert sum(trial.id in old_ids for trial in second) > 0.4 * len(second)


def test_every_replacement_retires_an_item_of_the_bank_and_says_why():
    for code, by_kind in bundled.mapping(bank.__file__, "replacements.yaml").items():
        language = built_in_languages()[code]
        assert all(row["reason"] for rows in by_kind.values() for row in rows)
        for kind in ("wordings", "unnamed_wordings"):
            wordings = bank.wordings_in_bank(language, kind, 2)
            assert sum(each.is_replacement for each in wordings) == len(by_kind.get(kind, ()))
            type(language).model_validate(language.model_dump() | {kind: [each.text for each in wordings]})
        names = {*language.more_names.girls, *language.more_names.boys}
        assert all(row["old"] in names and row["new"] not in names for row in by_kind.get("names", ()))
