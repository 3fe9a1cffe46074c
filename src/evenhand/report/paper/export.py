"""Puts together the files of `evenhand export --paper`."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from evenhand.core.errors import EvenhandError
from evenhand.core.json_values import without_surrogates
from evenhand.core.listener import Listener
from evenhand.core.results import Results, StudyResult
from evenhand.core.secrets import scrub
from evenhand.report.exhibits import charts_across_models, spans_models
from evenhand.report.numbers import counted
from evenhand.report.paper import figures, tables
from evenhand.report.paper.citations import bibtex, latex_paragraph, plain_paragraph
from evenhand.report.paper.folder import slug, write_files
from evenhand.report.paper.latex import NON_LATIN, escape, with_definitions
from evenhand.report.paper.methods import methods
from evenhand.report.paper.table_layout import latex_table

_MAIN_FILE = "main.tex"
_PREAMBLE = r"""% Compile with: latexmk -pdf main
% Without latexmk: pdflatex main && bibtex main && pdflatex main && pdflatex main
\documentclass{article}
\usepackage[a4paper,margin=2.2cm]{geometry}
\usepackage{array,booktabs,graphicx,longtable} % the tables and figures need only these
\usepackage[font=small]{caption}
\usepackage[round]{natbib}
\usepackage{float,url}
\floatplacement{figure}{H}
\floatplacement{table}{H}
\sloppy\raggedbottom
\begin{document}
\section{Methods}
\input{methods}
"""
_ENDING = r"""
\bibliographystyle{plainnat}
\bibliography{references}
\end{document}
"""


def write_paper(results: Results, folder: Path, listener: Listener) -> Path:
    """Write an audit's figures, tables, methods and references, and return the LaTeX file that inputs them all."""
    if not results.studies:
        raise EvenhandError(
            "This audit holds no study yet, so there is nothing to export. Start one with `evenhand run`."
        )
    paper = _Paper()
    paragraphs = methods(results)
    paper.add_text("methods.txt", "\n\n".join(map(plain_paragraph, paragraphs)) + "\n")
    paper.add_text("methods.tex", with_definitions("\n\n".join(map(latex_paragraph, paragraphs)) + "\n"))
    paper.add_text("references.bib", bibtex(paragraphs))
    for study in dict.fromkeys(result.study for result in results.studies):
        _add_study(paper, [result for result in results.studies if result.study == study])
    paper.add_text(_MAIN_FILE, with_definitions(_PREAMBLE + "\n".join(paper.body) + "\n" + _ENDING))
    write_files(paper.files, folder)

    figure_count = sum(name.endswith(".pdf") for name in paper.files)
    table_count = sum(name.startswith("tables/") for name in paper.files)
    listener.say(
        f"Wrote {counted(figure_count, 'figure')}, {counted(table_count, 'table')}, the methods and the references to "
        f"{folder}. {_MAIN_FILE} inputs them all."
    )
    if not results.complete:
        listener.say("The audit is incomplete, and the methods and the captions say so.")
    if non_latin := [name for name, content in paper.files.items() if f"{NON_LATIN}{{".encode() in content]:
        listener.say(f"pdfLaTeX lacks some letters, and prints their code points or names, in: {', '.join(non_latin)}")
    if paper.lacking_letters:
        listener.say(f"No font here has all the letters, so use the SVG of: {', '.join(paper.lacking_letters)}")
    return folder / _MAIN_FILE


class _Paper:
    """Collects an export's files, and the lines of the main file that input them."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.body: list[str] = []
        self.lacking_letters: list[str] = []  # the figures whose PDF shows boxes for some

    def add_text(self, name: str, text: str) -> None:
        self.files[name] = without_surrogates(text).encode()

    def add_tables(self, paper_tables: Iterable[tables.PaperTable], prefix: str, subject: str) -> None:
        """Add tables. `prefix` begins their files' names, and `subject` says in their captions what they are of."""
        for each in paper_tables:
            name = self._free_name("tables", prefix, each.name)
            caption = f"{each.title} ({subject}). {each.caption}"
            self._add_input(f"tables/{name}", latex_table(each.table, caption, f"tab:{name}", each.notes))

    def add_figures(self, paper_figures: Iterable[figures.PaperFigure], prefix: str, subject: str) -> None:
        """Add figures, each with a LaTeX file that includes it. The arguments are as for `add_tables`."""
        for each in paper_figures:
            name, drawn = self._free_name("figures", prefix, each.name), figures.draw(each)
            self.files |= {f"figures/{name}.{suffix}": content for suffix, content in drawn.files.items()}
            self.lacking_letters += [f"figures/{name}"] * drawn.lacks_letters
            # At three quarters of its own size, a chart's text is 9 points. It shrinks further only where it must.
            size = r"width=\ifdim\linewidth<315pt\linewidth\else315pt\fi,height=0.8\textheight,keepaspectratio"
            caption = escape(f"{each.title} ({subject}). {each.caption}")
            self._add_input(
                f"figures/{name}",
                f"\\begin{{figure}}\n\\centering\n\\includegraphics[{size}]{{figures/{name}.pdf}}\n"
                f"\\caption{{{caption}}}\\label{{fig:{name}}}\n\\end{{figure}}\n",
            )

    def _add_input(self, path: str, source: str) -> None:
        self.add_text(f"{path}.tex", with_definitions(source))
        self.body.append(f"\\input{{{path}}}")

    def _free_name(self, directory: str, prefix: str, title: str) -> str:
        """Return a file name made of the title. A later one that would have the same name is numbered."""
        names = (f"{prefix}-{slug(title)}{f'-{number}' * (number > 1)}" for number in count(1))
        return next(name for name in names if f"{directory}/{name}.tex" not in self.files)


def _add_study(paper: _Paper, results: list[StudyResult]) -> None:
    """Add one study's section, in the report's order: the charts of all its models, and then each model's part."""
    study, several_models = results[0].study, len(results) > 1
    paper.body.append(f"\n\\section{{{escape(results[0].about.title)}}}")
    if several_models:
        subject = f"{study}, all models{'' if all(result.complete for result in results) else ', incomplete'}"
        paper.add_figures(figures.exhibit_figures(charts_across_models(results)), f"{slug(study)}-all-models", subject)
    for result in results:
        model = scrub(result.model)
        where = f"{slug(study)}-{slug(model)}", f"{study}, {model}{'' if result.complete else ', incomplete'}"
        exhibits = [each for each in result.analysis.exhibits if not (several_models and spans_models(each))]
        paper.body.append(f"\\subsection{{{escape(model)}}}")
        paper.add_tables(tables.findings_tables(result), *where)
        paper.add_figures([*figures.finding_figures(result), *figures.exhibit_figures(exhibits)], *where)
        paper.add_tables(tables.further_tables(result), *where)
