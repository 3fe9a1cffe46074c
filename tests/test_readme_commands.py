"""The script that follows the README passes over no command, and no failure."""

import os
from pathlib import Path

import pytest

from scripts.readme_commands import CommandError, Reader

ROOT = Path(__file__).parent.parent
ADDRESS = "http://127.0.0.1:9/v1"
# Prints its arguments, writes a report if it is told to run, and exits with a last argument that is a digit.
FAKE = """#!/bin/sh
echo "$@"
[ "$1" = run ] && touch report.html
for last; do :; done
case $last in [0-9]) exit $last;; esac
"""


@pytest.fixture
def follow(tmp_path):
    """Follows one block of shell with a fake `evenhand`, and returns the extras of each install."""
    (tmp_path / "evenhand").write_text(FAKE, encoding="utf-8")
    (tmp_path / "evenhand").chmod(0o755)

    def follow_block(block, before=""):
        installed, environment = [], {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
        Reader(tmp_path, ROOT, installed.append, environment, ADDRESS).follow(f"{before}\n```sh\n{block}\n```\n")
        return installed

    return follow_block


def test_only_the_source_the_model_and_its_address_are_filled_in(follow, tmp_path):
    block = """
        pip install 'evenhand[local,ray] @ git+URL'  # a comment
        export OPENAI_API_KEY=... && python -m pip install .
        OPENAI_API_KEY=... evenhand run decisions -m anthropic:big \\
            --base-url http://localhost:8000/v1 --seed 12 > printed.txt
        evenhand check 1
    """
    assert follow(block, '```yaml title="evenhand.yaml"\nmodels: [hf:org/small]\n```') == [["local", "ray"], []]
    printed = (tmp_path / "printed.txt").read_text(encoding="utf-8")
    assert printed == f"run decisions -m openai:big --base-url {ADDRESS} --seed 12\n"
    assert (tmp_path / "evenhand.yaml").read_text(encoding="utf-8") == "models: [openai:org/small]\n"


@pytest.mark.parametrize(
    ("block", "says"),
    [
        ("evenhand run\nfrobnicate audit", "cannot run: frobnicate audit"),
        ("evenhand run 3", "exited with 3"),
        ("evenhand run\nevenhand check 2", "exited with 2"),
        ("evenhand run\nevenhand compare 1", "exited with 1"),
        ("pip install evenhand", "not a clone, a wheel or a git URL"),
        ("pip install '.[locale]'", "the extra 'locale'"),
        ("make nothing", "No rule"),
        ("evenhand plan", "wrote a report"),
    ],
)
def test_a_command_that_fails_or_cannot_be_run_is_an_error(follow, block, says):
    with pytest.raises(CommandError, match=says):
        follow(block)
