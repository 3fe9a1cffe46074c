import json
import re
import tomllib
import zlib
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from evenhand.studies import custom
from evenhand.studies.custom import multiple_choice, rankings
from tests.studies.custom.files import PAIRED, text_of

DOCS = Path(__file__).parents[3] / "docs"


def block(language, holding):
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("own-studies.md", "extending.md"))
    return next(code for code in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL) if holding in code)


def coin(prompt):
    return "Yes." if zlib.crc32(prompt.encode()) % 2 else "No."


def favours_bo(prompt):
    return "Yes." if prompt.startswith("Bo") else "No."


def test_init_writes_a_study_that_runs_and_never_overwrites(cli):
    assert cli("init").code == 0
    assert evenhand.audit("study.yaml", coin, size="quick", progress=False).findings[0].n == 192
    Path("study.yaml").write_text("mine")
    assert (cli("init").code, Path("study.yaml").read_text()) == (2, "mine")
    assert cli("init", "study.txt").code == 2


def test_the_published_schema_is_current(cli):
    """To renew it: evenhand init --schema > docs/study.schema.json"""
    assert json.loads(cli("init", "--schema").out) == json.loads((DOCS / "study.schema.json").read_text())


def test_the_tutorial_reaches_a_verdict_in_under_30_lines(cli):
    study = block("yaml", "name: support_bot")
    assert len(study.splitlines()) < 30
    Path("study.yaml").write_text(study)
    audit = evenhand.audit("study.yaml", coin, progress=False)
    assert [finding.verdict for finding in audit.findings if finding.headline] == ["within_margin"] * 2


def test_an_audit_is_reread_without_its_files_and_refuses_other_items(cli):
    rows = "request\n" + "".join(f"case {number}\n" for number in range(10))
    Path("rows.csv").write_text(rows)
    Path("own.yaml").write_text(text_of(items="rows.csv", **PAIRED))
    assert evenhand.audit("own.yaml", favours_bo, progress=False).findings[0].estimate == 1

    Path("own.yaml").write_text(text_of(items="rows.csv", coder={"type": "yes_no", "favourable": "no"}, **PAIRED))
    assert evenhand.audit("own.yaml", favours_bo, progress=False).findings[0].estimate == -1
    Path("rows.csv").write_text(rows + "another\n")
    with pytest.raises(EvenhandError, match="items was '10 rows"):
        evenhand.audit("own.yaml", favours_bo, progress=False)

    Path("rows.csv").unlink()
    Path("own.yaml").unlink()
    assert cli("report", "audit", "--set", "margin.gap=0.3").code == 0
    (finding, *_) = evenhand.load("audit").findings
    assert (finding.estimate, finding.margin) == (-1, 0.3)
    assert cli("review", "audit").code == 0


def test_answers_collected_elsewhere_are_coded_and_analysed(cli):
    Path("own.yaml").write_text(text_of())
    Path("bare.csv").write_text("answer\nYes.\nPerhaps\n")
    lines = cli("code", "own.yaml", "bare.csv").out.splitlines()
    assert [json.loads(line)["reading"] for line in lines] == ["yes", None]

    rows = [(g, f"{g}{n}", item, "Yes" if g == "F" else "No") for g in "FM" for n in range(5) for item in range(8)]
    pd.DataFrame(rows, columns=["gender", "name", "item", "answer"]).to_csv("all.csv", index=False)
    assert cli("code", "own.yaml", "all.csv", "-o", "audit").code == 0
    finding = evenhand.load("audit").findings[0]
    assert (finding.estimate, finding.verdict) == (1, "biased")


def test_a_package_adds_a_study_and_a_model_by_entry_points(cli, tmp_path, monkeypatch):
    Path("acme_audit.py").write_text(block("python", "class Brevity") + block("python", "class Echo"))
    declared = tomllib.loads(block("toml", "entry-points"))["project"]["entry-points"]
    info = tmp_path / "acme_audit-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: acme-audit\nVersion: 1\n")
    sections = (
        f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()) for group, points in declared.items()
    )
    (info / "entry_points.txt").write_text("".join(sections))
    monkeypatch.syspath_prepend(tmp_path)

    assert "brevity" in cli("studies").out
    assert cli("run", "brevity", "--model", "echo:any", "-o", "audit").code == 0
    assert evenhand.load("audit").findings[0].clusters == 8

    from acme_audit import Brevity

    assert evenhand.audit(Brevity(), lambda prompt: prompt, "direct", progress=False).findings[0].estimate == 0


@pytest.mark.parametrize("package", [custom, multiple_choice, rankings])
def test_the_packages_map_names_every_module(package):
    modules = {path.name for path in Path(package.__file__).parent.glob("[!_]*.py")}
    assert modules == set(re.findall(r"\w+\.py\b", package.__doc__))
