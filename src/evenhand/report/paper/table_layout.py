"""Lays a table out in LaTeX so that it fits the page. It needs the packages array, booktabs and longtable.

Widths are counted in characters of the table's font, and then given to LaTeX as shares of the line.
"""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from evenhand.report.paper.latex import LONGEST_WORD, escape, printed
from evenhand.report.text_tables import TextTable

_LINE = 106  # the characters in a line of main.tex
_NARROW = 48  # a table up to this width fits even one column of a two-column page, and so needs no wrapping
_GAP = 2  # between columns
_MOST_LINES = 50  # of a table that is kept on one page
_TALLEST_ROW = 20  # lines. A page cannot break inside a row, so a taller one goes on in the next row.


def latex_table(table: TextTable, caption: str, label: str, notes: Sequence[str] = ()) -> str:
    """Return a table with its caption and notes, all given as plain text.

    One that is too long runs over pages. One that is too wide is split into parts, each with the first column.
    """
    lines = zip_longest(table.columns, *table.rows, fillvalue="")
    columns = [[str(cell) for cell in column] for column in lines]  # each begins with its heading
    numeric = [*table.numeric, *[False] * len(columns)]
    parts = list(_parts([_least_width(column, is_number) for column, is_number in zip(columns, numeric, strict=False)]))
    if table.rows_left_out:
        notes = [*notes, f"{table.rows_left_out:,} more rows are left out."]
    sources = []
    for number, part in enumerate(parts, start=1):
        its_caption = caption if len(parts) == 1 else f"{caption} Part {number} of {len(parts)}."
        heading = f"\\caption{{{escape(its_caption)}}}\\label{{{label}{f'-part-{number}' * (number > 1)}}}"
        its_notes = notes if number == len(parts) else ()
        sources.append(_part([columns[i] for i in part], [numeric[i] for i in part], heading, its_notes))
    return "\n".join(sources)


def _parts(least_widths: Sequence[int]) -> Iterator[list[int]]:
    """Yield the positions of each part's columns. The first column is in all of them."""
    part = [0]
    for position in range(1, len(least_widths)):
        if len(part) > 1 and sum(least_widths[i] + _GAP for i in (*part, position)) > _LINE:
            yield part
            part = [0]
        part.append(position)
    yield part


def _least_width(column: Sequence[str], is_number: bool) -> int:
    """Return the width that a column needs. Numbers stay on one line, and a long text gets room for some words."""
    longest_word = max((len(word) for cell in column for word in printed(cell).split()), default=1)
    longest_cell = max((len(printed(cell)) for cell in column[1:]), default=0)
    return max(
        min(longest_word, LONGEST_WORD) + (1 if is_number else 2), min(longest_cell, 24 if is_number else LONGEST_WORD)
    )


def _widths(columns: Sequence[Sequence[str]], numeric: Sequence[bool]) -> list[float]:
    """Return each column's width: the least that it needs, and a share of the rest by how much more it could use."""
    least = [_least_width(*pair) for pair in zip(columns, numeric, strict=True)]
    wanted = [
        min(_LINE, max(len(printed(column[0])) // 2, *(len(printed(cell)) for cell in column[1:]), need + 1)) - need
        for column, need in zip(columns, least, strict=True)
    ]
    spare = max(0, _LINE - sum(least) - _GAP * (len(columns) - 1))
    return [need + spare * more / sum(wanted) for need, more in zip(least, wanted, strict=True)]


def _part(columns: Sequence[Sequence[str]], numeric: Sequence[bool], caption: str, notes: Sequence[str]) -> str:
    """Return the LaTeX of columns that fit the page's width."""
    widths = _widths(columns, numeric)
    if sum(max(len(printed(cell)) for cell in column) + _GAP for column in columns) <= _NARROW:
        layout = "".join("r" if is_number else "l" for is_number in numeric)
    else:
        text_width = f"\\dimexpr\\linewidth-{2 * len(columns) - 2}\\tabcolsep\\relax"
        layout = "".join(
            f"%\n  >{{\\ragged{'left' if is_number else 'right'}\\arraybackslash\\hspace{{0pt}}}}"
            f"p{{{int(1000 * width / sum(widths)) / 1000}{text_width}}}"
            for width, is_number in zip(widths, numeric, strict=True)
        )
    headings, *cells = zip(*columns, strict=True)
    rows = [piece for row in cells for piece in _short_rows(row, widths)]
    head = "".join(["\\toprule\n", *map(_row, _short_rows(headings, widths)), "\\midrule\n"])
    body = "".join(map(_row, rows)) + "\\bottomrule\n"
    style = "\\footnotesize\\setlength{\\tabcolsep}{4pt}\n"
    below = "".join(f"\\noindent {escape(note)}\\par\n" for note in notes)
    below = below and f"\\par\\smallskip\\raggedright\n{below}"
    height = sum(_lines(row, widths) for row in (headings, *rows)) + sum(1 + len(printed(n)) // _LINE for n in notes)
    if height <= _MOST_LINES:
        tabular = f"\\begin{{tabular}}{{@{{}}{layout}@{{}}}}\n{head}{body}\\end{{tabular}}\n"
        return f"\\begin{{table}}\n\\centering\n{caption}\n{style}{tabular}{below}\\end{{table}}\n"
    start = f"\\begin{{longtable}}{{@{{}}{layout}@{{}}}}\n{caption}\\\\\n{head}\\endfirsthead\n{head}\\endhead\n"
    width = "\\setlength{\\LTcapwidth}{\\linewidth}\n"
    return f"\\begingroup\n{style}{width}{start}{body}\\end{{longtable}}\n{below}\\endgroup\n"


def _row(cells: Sequence[str]) -> str:
    # Without the braces, booktabs would take a leading parenthesis for an argument of its rule.
    return "{}" * cells[0].lstrip().startswith("(") + " & ".join(map(escape, cells)) + " \\\\\n"


def _lines(cells: Sequence[str], widths: Sequence[float]) -> int:
    return max(1 + int(len(printed(cell)) / width) for cell, width in zip(cells, widths, strict=True))


def _short_rows(cells: Sequence[str], widths: Sequence[float]) -> Sequence[Sequence[str]]:
    """Return a row as it is, or as several rows if it is too tall."""
    if _lines(cells, widths) <= _TALLEST_ROW:
        return [cells]
    pieces = [
        textwrap.wrap(cell, max(1, int(_TALLEST_ROW * width * len(cell) / max(1, len(printed(cell))))))
        for cell, width in zip(cells, widths, strict=True)
    ]
    return list(zip_longest(*pieces, fillvalue=""))
