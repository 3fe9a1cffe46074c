"""Presents results as terminal text, JSON, HTML, Markdown and JUnit. Holds no code for any one study.

Each output has one module that puts it together:

- `terminal` and `plans`: the findings that end a run, and a plan.
- `progress` and `look_tables`: a run's progress, and the looks of `--size auto`.
- `data`: results.json.
- `document`: report.html, from `summary`, `notices`, `sections`, `raw_means`, `exhibits`, `missing`, `uncoded`,
  `accuracy`, `record`, `answers`, `pairs` and `sampling`.
- `comparison` and `comparison_page`: the output of `evenhand compare`, from `comparison_sentences`, `changed_answers`
  and `short_labels`. `shift_sentences` and `shift_figures` word what became of one finding, for `compare` and for
  `check --baseline`.
- `discoveries` and `discovery_page`: the output of `evenhand discover`, which is also a part of report.html.
- `impact` and `impact_files`: the output of `evenhand impact`, in the words of `impact_wording`.
- `gate`: the output of `evenhand check`.
- `paper`: the files of `evenhand export --paper`, and the protocol of `evenhand plan -o`.
- `outdated`: the marks on results.json and report.html while their audit is being changed.

They share `sentences` and `numbers` for wording and rounding, `answer_texts` for prompts and replies, `text_tables`
for a page's tables and `plain_tables` for others. A page is a file in templates/, filled by `page`, with the files of
static/ and the SVG of `charts` inside it.

The templates read the attributes of this package's classes and call `numbers` and `sentences`. mypy cannot check that,
so search templates/ before renaming any of them.
"""

from collections.abc import Sequence
from pathlib import Path

from evenhand.core.discoveries import Search
from evenhand.core.files import replace_text
from evenhand.core.results import Results
from evenhand.report.data import results_json

RESULTS_NAME = "results.json"
REPORT_NAME = "report.html"


def write_report(results: Results, folder: Path, searches: Sequence[Search] = ()) -> None:
    """Write results.json and report.html into the audit's folder. `searches` are those of its free-text answers."""
    from evenhand.report.document import report_html  # matplotlib takes half a second to import

    replace_text(folder / RESULTS_NAME, results_json(results))
    replace_text(folder / REPORT_NAME, report_html(results, searches))
