"""The record of an audit, as a reader copies it from the page."""

import sys
from pathlib import Path

import pytest

import evenhand
from tests.toy import Toy, favours_a, toy

pytestmark = pytest.mark.browser


def test_the_command_on_the_page_repeats_an_audit_that_was_run_from_python(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    settings = {"seed": 7, "temperature": 0.3, "system": "Be <b>brief</b>  &amp; fair.\nIt's a test."}
    first = evenhand.audit(toy(cases=12), favours_a, "first", options={"margin.gap": 0.05}, progress=False, **settings)

    command = visit(first.report_path.read_text(encoding="utf-8")).locator("#record .run pre").text_content()
    for argument in ("seed=7", "temperature=0.3", "options={'margin.gap': 0.05}", "python:tests.toy:favours_a"):
        assert argument in command

    exec(command.replace("'first'", "'second'"), {"evenhand": evenhand})
    second = evenhand.load(Path("second"), studies=Toy)
    assert second.findings == first.findings
    assert second.results["studies"][0]["seed"] == 7
    assert visit(second.report_path.read_text(encoding="utf-8")).locator("#record .run pre").text_content() == (
        command.replace("'first'", "'second'")
    )
