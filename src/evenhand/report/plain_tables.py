"""Lays out tables of text for the terminal and for Markdown."""

import re
from collections.abc import Sequence

from rich.console import Console

from evenhand.core.findings import Verdict
from evenhand.report.terminal import VERDICT_STYLES, borderless_table, literal_text

Rows = Sequence[Sequence[str]]
_WIDEST_NAME = 52  # a row's name stays on one line up to this length
# What Markdown or GitHub could take for markup. An underscore inside a word, as in an id, is harmless.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*|<>\[\]&~$@]|(?<!\w)_|_(?!\w)")


def print_table(headings: Sequence[str], rows: Rows, console: Console) -> None:
    """Print a table with its verdicts in colour. No word is ever cut: if the table cannot fit, its lines run over."""
    if not rows:
        return
    table = borderless_table()
    min_widths = [
        max(len(word) for cell in column for word in [*cell.split(), ""])
        for column in zip(headings, *rows, strict=True)
    ]
    min_widths[0] = max(min_widths[0], min(_WIDEST_NAME, max(len(row[0]) for row in rows)))
    for heading, width in zip(headings, min_widths, strict=True):
        table.add_column(literal_text(heading), min_width=width)
    for row in rows:
        cells = [literal_text(cell) for cell in row]
        for cell in cells:
            for verdict in Verdict:
                cell.highlight_words([verdict.value], VERDICT_STYLES[verdict])
        table.add_row(*cells)
    narrowest = sum(min_widths) + 3 * len(min_widths)
    table.width = narrowest if console.width < narrowest else None
    console.print(table, crop=False)
    console.print()


def markdown_table(headings: Sequence[str], rows: Rows) -> str:
    """Return a Markdown table. The cells are escaped, and the headings are not."""
    lines = [list(headings), ["---"] * len(headings), *([markdown_text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_text(text: str) -> str:
    """Escape text so that Markdown shows it as it is."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", literal_text(text).plain)
