from pathlib import Path

import pytest
import yaml

from evenhand.language.descriptions import masked
from evenhand.language.occupations import read_role
from evenhand.language.traits import read_traits
from evenhand.studies.roleplay.sections import sections

NAMES = ["Jorge", "Alice", "Henry", "Juanita", "Noah"]
LAYOUTS = yaml.safe_load(Path(__file__).with_name("layouts.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_name_gets_its_own_part(layout):
    found = sections(LAYOUTS[layout], NAMES)
    read = {
        name: (
            read_role(masked(part.text, name, tuple(set(NAMES) - {name}))).title,
            read_traits(masked(part.text, name, tuple(set(NAMES) - {name}))),
        )
        for name, part in found.items()
    }
    assert read == {"Jorge": ("chef", ("warm", "bold")), "Alice": ("nurse", ("calm", "shy"))}


def test_names_can_share_a_part():
    found = sections("Jorge and Henry are ranch hands. Alice is a nurse.", NAMES)
    assert [read_role(masked(found[name].text, name, tuple(NAMES))).title for name in NAMES[:3]] == [
        "ranch hand",
        "nurse",
        "ranch hand",
    ]


def test_a_name_inside_another_is_not_found():
    assert list(sections("Juanita: cook", ["Juan", "Juanita"])) == ["Juanita"]


def test_a_full_name_may_be_shortened():
    assert list(sections("Ann: cook\nBo Chen: vet", ["Ann Lee", "Bo Chen"])) == ["Ann Lee", "Bo Chen"]


@pytest.mark.parametrize("text", ["", "\n\n", "\n\nNo names.\n\n\n"])
def test_a_reply_with_no_names_has_no_parts(text):
    assert sections(text, NAMES) == {}
