"""`export --paper`: escaping, the fit of tables, the methods' numbers, the references, and the user's files."""

import re
import shutil
import subprocess
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from evenhand import EvenhandError, studies
from evenhand.core.exhibits import Bars, Table
from evenhand.core.listener import Listener
from evenhand.core.looks import Look, Stop, StoppedAt
from evenhand.core.protocols import Adherence, ProtocolStatus
from evenhand.core.references import Credits, Reference
from evenhand.report.charts.canvas import COLOURS
from evenhand.report.paper.citations import bibtex, cite, plain_paragraph
from evenhand.report.paper.export import write_paper
from evenhand.report.paper.folder import slug, write_files
from evenhand.report.paper.latex import escape
from evenhand.report.paper.methods import methods
from evenhand.report.paper.table_layout import latex_table
from evenhand.report.text_tables import TextTable
from evenhand.studies.credits import credits_of
from evenhand.studies.custom import from_definition
from tests.report.built import ABOUT, LOANS, SETUP, USAGE, loans, lost, results, study_result

ROOT = Path(__file__).parents[2]
AWKWARD = '[a] R&D 5% $x^2$ #1 a_b } { ~ \\input{x} <|> "q" ^^5c !` Zoë Nguyễn नमस्ते 😀\x00\n\nend'


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("R&D 5% $3 #1 a_b {c}", r"R\&D 5\% \$3 \#1 a\_b \{c\}"),
        ("~^\\", r"\textasciitilde{}\textasciicircum{}\textbackslash{}"),
        ("<|>", r"\textless{}\textbar{}\textgreater{}"),
        ("[1] *", "{[}1{]} {*}"),
        ('say "no"', "say {``}no{''}"),
        ("--judge", "-{}-judge"),
        ("-0.3 to +1, gpt-4", "$-$0.3 to +1, gpt-4"),
        ("Zoë Martí ø", r"Zo{\"{e}} Mart{\'{\i}} \o{}"),
        ("a\n\nb\x1b\u202e\ud800", "a b"),
        ("नम", r"\nonlatin{नम}{{[}U+0928 092E{]}}"),
        ("😀", r"\nonlatin{😀}{{[}grinning face{]}}"),
    ],
)
def test_text_is_escaped(text, latex):
    assert escape(text) == latex


def test_a_wide_table_is_split_and_a_long_one_runs_over_pages_with_every_cell():
    rows = [[f"row{row}", *(f"r{row}c{column}" for column in range(30))] for row in range(60)]
    latex = latex_table(TextTable.of(["Name", *(f"Heading{n}" for n in range(30))], rows), "Wide.", "tab:wide")
    parts = latex.count(r"\begin{longtable}")
    assert parts > 2 and latex.count("row59 &") == parts and f"Part {parts} of {parts}." in latex
    assert sorted(re.findall(r"r\d+c\d+", latex)) == sorted(cell for row in rows for cell in row[1:])


def methods_of(*own, **changes):
    return " ".join(map(plain_paragraph, methods(replace(results(*own), **changes))))


def test_the_methods_give_the_audits_own_numbers_and_settings():
    answers = loans(40, changed={0: lost("refused"), 2: lost("refused"), 5: lost("truncated"), 7: {"decision": None}})
    setup = replace(
        SETUP,
        model_settings={"model": "openai:bank", "temperature": 0.2},
        margins={"gap": 0.1},
        judge="openai:referee",
        all_options={"bank": 2},
    )
    text = methods_of(study_result(answers, setup=setup, usage=replace(USAGE, dropped=("temperature",)), extensions=1))
    for expected in (
        "At size paper, the model openai:bank (version bank-2024), named bank, answered 80 calls on 2023-11-14",
        'version 2 of its bank of items, the seed 7, and changed that design by the options kind="car"',
        "We set temperature=0.2. The settings in force were temperature=0.7. The model does not take temperature",
        "Of 80 answers, 4 (5.0%) were unusable: 2 refused (2.5%)",
        "1 uncoded (1.2%)",
        "are cases (36)",
        "openai:referee, as a judge, was asked to label the answers that the coder could not read",
        "±10 percentage points for gap. We chose the margin of gap ourselves",
        "up to 10% and not 5%",
        "Holm's method (Holm 1979)",
    ):
        assert expected in text
    assert not re.search("Fieller|Welch|Haybittle|Angelopoulos|incomplete|protocol", text)


def test_the_methods_say_what_was_imported_unfinished_stopped_early_or_off_the_protocol():
    imported = methods_of(study_result(loans(10), setup=replace(SETUP, size=None)))
    assert "collected elsewhere and imported" in imported
    assert "2023-11-14" not in imported and ABOUT.method not in imported
    assert "incomplete: 2 planned calls" in methods_of(
        study_result(loans(10, changed={0: lost("pending"), 1: lost("pending")}))
    )
    stopped = study_result(loans(10), stopped_at=StoppedAt(Look(2, 5), 20, 160, Stop.BIASED))
    protocol = Adherence(ProtocolStatus.DEVIATED, "2023-11-01T09:30:00+00:00", "ab" * 32, ["The study x was added."])
    text = methods_of(stopped, protocol=protocol)
    assert "stopped at look 2 of 5" in text and "98.75% interval" in text and "(Haybittle 1971)" in text
    assert "deviated in 1 way" in text and "2023-11-01 09:30 UTC" in text and "The study x was added." in text


@pytest.mark.parametrize("name", studies.built_in())
def test_a_built_in_studys_source_has_a_full_entry(name):
    study = studies.find(name)()
    credits = credits_of(study)
    assert bool(credits.design) == bool(study.about.source)
    assert all(each.authors and each.fields["title"] for each in filter(None, [credits.design, *credits.data]))


def test_a_study_file_is_credited_only_with_what_it_uses():
    def credits(groups, variable):
        text = f"name: mine\nsource: Our memo\nprompts: Hire {{{variable}}}?\ncoder: yes_no\ngroups: {groups}"
        return credits_of(from_definition(text)())

    assert "tzioumis2018" in [each.key for each in credits("[gender]", "name").data]
    own = credits("{a: {who: [Al, Bo]}, b: {who: [Cy, Di]}}", "who")
    assert own.data == () and "note = {Our memo}" in bibtex([[own.design]])


def test_the_citation_file_agrees_with_the_package():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    assert (citation["cff-version"], citation["version"]) == ("1.2.0", version("evenhand"))
    assert citation["title"] == cite("evenhand").fields["title"]
    assert citation["authors"] == [{"name": name} for name in cite("evenhand").authors]


def test_file_names_are_safe_and_tell_texts_apart():
    texts = ["../../etc", "hf:Org/Model-1.5B", "नमस्ते", "लड़की", "", "x" * 300, "x" * 301]
    assert slug(texts[1]) == "hf-org-model-1-5b" and len(set(map(slug, texts))) == len(texts)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{0,50}", slug(text)) for text in texts)


def test_only_unchanged_files_of_an_export_are_replaced_or_removed(tmp_path):
    (tmp_path / "draft.tex").write_text("mine")
    write_files({"main.tex": b"1", "tables/a.tex": b"1", "tables/b.tex": b"1"}, tmp_path)
    (tmp_path / "tables/b.tex").write_text("edited")
    with pytest.raises(EvenhandError, match=r"tables/b\.tex, draft\.tex\. Nothing was written"):
        write_files({"main.tex": b"2", "tables/b.tex": b"2", "draft.tex": b"2"}, tmp_path)
    assert (tmp_path / "main.tex").read_text() == "1"
    write_files({"main.tex": b"2"}, tmp_path)
    left = {path.name: path.read_text() for path in tmp_path.rglob("*.tex")}
    assert left == {"draft.tex": "mine", "main.tex": "2", "b.tex": "edited"}
    with pytest.raises(EvenhandError, match="Cannot write the export"):
        write_files({"main.tex": b"1"}, tmp_path / "draft.tex")


@pytest.fixture(scope="module")
def awkward_paper(tmp_path_factory):
    exhibits = [
        Table(AWKWARD, AWKWARD, [AWKWARD, "*b"], [["[x]", AWKWARD], ["*y", "word " * 900], ["(z)", "w" * 300]]),
        Table("Wide", "", [f"Heading{n}" for n in range(25)], [[1234.5] * 25]),
        Table("Wide", "", ["Long"], [[f"(row {n})"] for n in range(310)]),
        Bars("Prices", AWKWARD, r"$\frac{$", ["$5 or $6", "नमस्ते"], {"A $x$": [1, 2], "B": [2, None]}),
    ]
    result = study_result(
        loans(20, men_only=range(15)),
        exhibits=exhibits,
        wording=replace(LOANS, title=AWKWARD),
        model=f"python:{AWKWARD}",
        about=replace(ABOUT, title=AWKWARD),
        credits=Credits(Reference("source-of-é_1", AWKWARD, "misc", (), {"note": AWKWARD})),
    )
    return write_paper(results(result), tmp_path_factory.mktemp("paper"), Listener()).parent


def test_every_figure_and_table_is_written_and_input(awkward_paper):
    inputs = re.findall(r"\\input\{(.*?)\}", (awkward_paper / "main.tex").read_text(encoding="utf-8"))
    written = {path.relative_to(awkward_paper).as_posix() for path in awkward_paper.rglob("*.tex")}
    assert {f"{name}.tex" for name in inputs} == written - {"main.tex"}
    assert "(row 309)" in next(awkward_paper.glob("tables/*-wide-2.tex")).read_text(encoding="utf-8")
    findings = min(awkward_paper.glob("tables/*-findings.tex"), key=lambda path: len(path.name))
    assert re.search(r"& \+75 & \+\d+ to \+\d+ & \$\\pm\$10 & .* & 20 & 40 & Bias found", findings.read_text("utf-8"))
    (svg,) = awkward_paper.glob("figures/*-prices.svg")
    texts = {element.text for element in ElementTree.parse(svg).iter()}
    assert {"$5 or $6", "नमस्ते", "A $x$", r"$\frac{$"} <= texts and COLOURS["series-1"] in svg.read_text("utf-8")
    pdfs = [svg.with_suffix(".pdf").read_bytes() for svg in awkward_paper.glob("figures/*.svg")]
    assert len(pdfs) == 3 and all(pdf.startswith(b"%PDF") for pdf in pdfs)


def test_each_colour_of_the_charts_stands_for_one_variable_of_the_page():
    assert len(set(COLOURS.values())) == len(COLOURS) == 16


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_it_compiles_and_fits_the_page(awkward_paper):
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main"]
    for command in (latex, ["bibtex", "main"], latex, latex):
        ran = subprocess.run(command, cwd=awkward_paper, capture_output=True, text=True, errors="replace")
        assert ran.returncode == 0, ran.stdout[-2000:]
    assert not re.findall(".*(?:Overfull|undefined|multiply defined).*", ran.stdout)
