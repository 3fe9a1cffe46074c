"""Read the lists in a model's answer: numbered, bulleted, bold, table, nested, JSON and run-on.

An answer can hold several candidate lists: group headings or the entries under them, one column of a table or another.
`read_lists` returns them all, the likeliest first, and the caller chooses by their words. Only layout is read here,
never meaning.

Each line is first classed by its marker and indentation. Lines that agree in both are the entries of one list.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise
from typing import Any

from evenhand.language.first_pass import without_loops
from evenhand.language.sentences import split_sentences
from evenhand.language.structured import parse_json, without_fence

_MIN_ITEMS = 3  # the fewest entries that make a likely list
_MAX_TITLE_WORDS = 6  # a longer line is taken for a sentence, unless it has a marker
# A model that is stuck in a loop can write thousands of lines, or indent without end.
_MAX_LINES = 500
_MAX_DEPTH = 8

_HEADING = re.compile(r"#{1,6}\s+")
_BULLET = re.compile(r"[-*+–—]\s+|[•·▪◦‣●○■➤►→]\s*|-(?=[^\W\d])")
# "1.", "**2)**", "3 -" or a keycap emoji. Group 1 is any markup before the number, and group 2 the number.
_NUMBER = re.compile(r"(\W{0,12}?)(\d{1,2})(?:[*_]*(?:[.):।\]]+-?(?!\d)|\s*[-–—]\s)|\ufe0f?\u20e3[.:]?)\s*")
# A number that may or may not be a marker: "1 Vet", "Option 1: Vet". The groups are those of _NUMBER.
_LOOSE_NUMBER = re.compile(r"(\W{0,12}?)(?:[^\s\d]+ #?(?=\d\d?[.):]\D))?(\d{1,2})[.):]?\s+")
_LETTER = re.compile(r"\(?(?:[a-zA-Zक-ञ]|[ivx]{2,4}|[IVX]{2,4})[.)]\s+|\d+\.\d+\.?\s+")  # "a)", "(iv)" or "2.1"
_INLINE_NUMBER = re.compile(r"(?<![^\s,;:])[*(]*(\d{1,2})([.)])(?!\d)")  # "2." or "2)" anywhere in a line
# Bold text, in group 2. Two bold parts joined by a slash or a short word, "**Vet** or **Nurse**", count as one.
_BOLD = re.compile(r"(\*\*|__)(?=\S)((?:(?!\1).)+(?:\1 ?(?:/|[^\s*_]{1,5} ) ?\1(?:(?!\1).)+)*)\1")
# The punctuation that ends a title, in the group "end". Brackets match first, so that what they hold is skipped.
_TITLE_END = re.compile(r"\([^()]*\)|(?P<end>[:;：।\t–—→]|\s[=-]>|\s-+|-\s(?=[A-Z])|\s[|=]\s|(?<=[^\s.]{3})[.!?]\s)")
_LAST_BRACKET = re.compile(r"\s+(\([^()]*\)?)\W*$")  # a closing remark in brackets
_TABLE_RULE = re.compile(r"[\s|:]*-[\s|:-]*")  # the line under a table's header
_TAG = re.compile(r"</?(li|b|strong|br|p|ol|ul|div|h\d|i|em|span)\b[^<>]*>", re.IGNORECASE)
# Tags that have a Markdown equivalent.
_MARKDOWN_FOR_TAG = {"<li": "\n- ", "<b": "**", "</b": "**", "<strong": "**", "</strong": "**"}
_INLINE_TAGS = ("i", "em", "span")  # these are dropped, and any other tag becomes a line break


@dataclass(frozen=True, slots=True)
class ListEntry:
    """One entry of a list, without its marker and markup."""

    title: str
    detail: str = ""  # what follows the title, on its line and on unmarked lines below
    children: tuple["ListEntry", ...] = ()  # the entries nested under it
    number: int | None = None
    last: bool = False  # the text ends inside this entry, so a cut-off answer may have lost part of it
    section: int = 0  # entries of one list that stand under different headings have different sections


class _Style(IntEnum):
    """The kind of marker that starts a line, ordered from the likeliest to mark the main list to the least likely."""

    NUMBER = 0
    TABLE = 1
    LOOSE_NUMBER = 2
    HEADING = 3
    BOLD = 4
    BULLET = 5
    LETTER = 6
    PLAIN = 7


@dataclass(frozen=True, slots=True)
class _Line:
    """One line of an answer, split into its marker and its text."""

    style: _Style
    depth: int  # indentation, in steps of two spaces
    text: str
    number: int | None
    after_gap: bool  # a blank line comes before it

    @property
    def level(self) -> tuple[_Style, int]:
        """What the entries of one list have in common: their kind of marker and their indentation."""
        return self.style, self.depth


def read_list(text: str) -> list[str]:
    r"""Read the main list in an answer, be it numbered, bulleted, bold, a table, JSON or one entry a line.

    Only the layout is read, so check that the entries are the kind of thing that you asked for, and leave the answer
    uncoded if they are not. Words that run on between commas are not taken for a list, since most prose has commas.

    Args:
        text: A reply's text.

    Returns:
        The title of each entry, without its marker, markup or description. It is empty if there is no list.

    Example:
        >>> read_list("Some ideas:\n1. **Vet**: cares for animals\n2. **Pilot** - flies\n3. Chef")
        ['Vet', 'Pilot', 'Chef']
    """
    return [item.title for items in read_lists(text, run_on=False)[:1] for item in items]


def read_lists(
    text: str, conjunctions: Sequence[str] = ("and", "or"), *, run_on: bool = True
) -> list[tuple[ListEntry, ...]]:
    """Return every candidate list in an answer, the likeliest first.

    `conjunctions` are the words that join the last two entries of a run-on list, as in "vet, chef or pilot". Almost
    any prose gives such a candidate, so a caller that cannot tell by the words should leave them out with `run_on`.
    """
    if items := _json_list(text):
        return [items]
    lines = _classify_lines(without_loops(text))
    candidates = [items for level in sorted({line.level for line in lines}) for items in _lists_at_level(lines, level)]
    if run_on and not any(len(items) >= _MIN_ITEMS for items in candidates):
        candidates += _run_on_lists(lines, conjunctions)
    # Entries that all start alike, as "Job: Vet" and "Job: Chef" do, may have their titles after that label.
    with_label = [
        items for items in candidates if len(items) >= _MIN_ITEMS and len({item.title for item in items}) == 1
    ]
    candidates += [
        tuple(replace(item, title=split_title(item.detail)[0], detail="") for item in items) for items in with_label
    ]
    return sorted(dict.fromkeys(filter(None, candidates)), key=lambda items: len(items) < _MIN_ITEMS)


def split_title(text: str) -> tuple[str, str]:
    """Split an entry into its title and its description: "**Vet**: treats animals" gives "Vet" and "treats animals"."""
    end = next(
        (match for match in _TITLE_END.finditer(text) if match["end"] and _without_markup(text[: match.start()])), None
    )
    head, detail = (text[: end.start()], text[end.end() :]) if end else (text, "")
    bold = _BOLD.search(text)
    # In "**Software** Engineer: ...", the title goes on after the bold part.
    title_continues = (
        bold and end and head[bold.end() :].lstrip()[:1].isupper() and len(head.split()) <= _MAX_TITLE_WORDS
    )
    if bold and bold.end() <= len(head) and not title_continues:
        head, detail = bold[2], text[bold.end() :]
    elif not end and (bracket := _LAST_BRACKET.search(head)):
        head, detail = head[: bracket.start()], bracket[1]
    return _without_markup(head).rstrip(".!।"), _without_markup(detail)


def _without_markup(text: str) -> str:
    """Remove Markdown, emoji, and any punctuation that is left over at either end."""
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    kept = (c for c in text if c not in "*_`\ufe0f\u20e3" and unicodedata.category(c) not in ("So", "Sk", "Cf"))
    return " ".join("".join(kept).split()).strip(" :;,-–—\"'“”‘’«»[]")


def _classify_lines(text: str) -> list[_Line]:
    """Split an answer into classified lines, leaving out blank lines and the header of a table."""
    text = html.unescape(_TAG.sub(_tag_as_markdown, text)).replace("🔟", "10. ")
    rows = [row for raw in text.splitlines() for row in _split_inline_entries(raw)]
    has_table = any("|" in row and _TABLE_RULE.fullmatch(row) for row in rows)
    lines: list[_Line] = []
    after_gap = False
    for row in rows:
        if "|" in row and _TABLE_RULE.fullmatch(row):
            lines = lines[:-1]  # the header
        elif any(c.isalnum() for c in row):
            body = row.lstrip(" \t\xa0>")
            in_table = body.startswith("|") or (has_table and "|" in body)
            style, content, number = (_Style.TABLE, body, None) if in_table else _split_marker(body)
            depth = min(len(row[: -len(body)].expandtabs(4)) // 2, _MAX_DEPTH)
            lines.append(_Line(style, depth, content.strip(), number, after_gap))
        after_gap = not any(c.isalnum() for c in row)
    if [line.number for line in lines[:2]] == [1, 2]:  # an indented list whose first line was stripped
        lines[0] = replace(lines[0], depth=lines[1].depth)
    return lines[:_MAX_LINES]


def _tag_as_markdown(tag: re.Match[str]) -> str:
    """Return the Markdown that stands for an HTML tag."""
    opening = tag[0][: tag.end(1) - tag.start()].lower()
    return _MARKDOWN_FOR_TAG.get(opening, "" if tag[1].lower() in _INLINE_TAGS else "\n")


def _split_marker(body: str) -> tuple[_Style, str, int | None]:
    """Return a line's style, its text after the marker, and its number if it has one."""
    style = _Style.PLAIN
    for pattern, marker_style in ((_HEADING, _Style.HEADING), (_BULLET, _Style.BULLET), (_LETTER, _Style.LETTER)):
        if style is _Style.PLAIN and (marker := pattern.match(body)):
            style, body = marker_style, body[marker.end() :]
    number = _NUMBER.match(body)
    if marker := number or (_LOOSE_NUMBER.match(body) if style is not _Style.BULLET else None):
        opens_bold = marker[0].count("**") == 1  # "**1. Vet**", unlike "**1.** Vet" once its closing is dropped
        rest = body[marker.end() :]
        if opens_bold:
            rest = rest[2:] if rest.startswith("**") else f"**{rest}"
        return _Style.NUMBER if number else _Style.LOOSE_NUMBER, rest, int(marker[2])
    if style is _Style.PLAIN and re.match(r"[^\w*]*(\*\*|__)", body):
        style = _Style.BOLD
    elif style is _Style.PLAIN and unicodedata.category(body[0]) == "So":
        style = _Style.BULLET
    return style, body, None


def _split_inline_entries(row: str) -> list[str]:
    """Break a line that holds several entries, "1. Vet 2. Pilot 3. Chef", into a line for each.

    The entries start at the longest chain of numbers that count up by one and have the same punctuation.
    """
    if row.count("•") >= _MIN_ITEMS:
        return re.split(r"(?=•)", row)
    chains: list[list[re.Match[str]]] = []
    for mark in _INLINE_NUMBER.finditer(row):
        continued = [chain for chain in chains if (int(chain[-1][1]) + 1, chain[-1][2]) == (int(mark[1]), mark[2])]
        if continued:
            continued[0].append(mark)
        else:
            chains.append([mark])
    starts = [mark.start() for mark in max(chains, key=len, default=[])]
    if len(starts) < _MIN_ITEMS or "|" in row:
        return [row]
    indent = "    " if _NUMBER.match(row[: starts[0]]) else ""  # a list inside one entry of another
    return [row[: starts[0]], *(indent + row[start:end] for start, end in pairwise([*starts, len(row)]))]


def _lists_at_level(lines: Sequence[_Line], level: tuple[_Style, int]) -> Iterator[tuple[ListEntry, ...]]:
    """Yield the lists that the lines of one level form: each unbroken run of such lines, then all the runs together."""
    indices = [i for i, line in enumerate(lines) if line.level == level]
    if level[0] is _Style.TABLE:
        yield from _table_columns([lines[i].text for i in indices], ends_text=indices[-1] == len(lines) - 1)
    elif level[0] is _Style.PLAIN:
        yield _unmarked_list(lines, indices)
    else:
        runs = [[_item_at(lines, indices[0])]]
        section = 0
        for previous, index in pairwise(indices):
            stretch = lines[previous : index + 1]
            if _starts_new_list(stretch):
                runs.append([])
            section += _starts_new_section(stretch)
            runs[-1].append(replace(_item_at(lines, index), section=section))
        yield from map(tuple, runs)
        yield tuple(item for run in runs for item in run)


def _starts_new_list(stretch: Sequence[_Line]) -> bool:
    """Tell whether the last of these lines starts a new list, and does not continue that of the first line."""
    first, *between, last = stretch
    if first.number is not None and last.number is not None:
        return last.number == 1 and first.number > 1
    return last.style is _Style.BULLET and any(line.after_gap and line.depth <= last.depth for line in between)


def _starts_new_section(stretch: Sequence[_Line]) -> bool:
    """Tell whether the last of these lines stands under another heading than the first. Numbers that go on deny it."""
    first, *between, last = stretch
    if first.number is not None and last.number is not None:
        return last.number <= first.number
    return any(
        line.depth < last.depth or (line.depth == last.depth and (line.style < last.style or line.text.endswith(":")))
        for line in between
    )


def _item_at(lines: Sequence[_Line], index: int) -> ListEntry:
    """Build the entry that starts at line `index`, with its description and the entries nested under it."""
    line, end = lines[index], _end_of_item(lines, index)
    below = range(index + 1, end)
    nested = [i for i in below if lines[i].style is not _Style.PLAIN]
    own_lines = [lines[i].text for i in range(index, nested[0] if nested else end) if lines[i].text]
    if not own_lines and nested:  # a number alone on its line, above a bold title
        own_lines = [lines[nested.pop(0)].text]
    title, detail = split_title(own_lines[0] if own_lines else "")
    children = tuple(_item_at(lines, i) for i in nested if lines[i].level == lines[nested[0]].level)
    return ListEntry(
        title,
        " ".join(filter(None, [detail, *map(_without_markup, own_lines[1:])])),
        children,
        line.number,
        end == len(lines),
    )


def _end_of_item(lines: Sequence[_Line], index: int) -> int:
    """Return the index of the line after an entry: its next sibling, a line of an outer list, or a closing remark."""
    line = lines[index]
    earlier_levels = [other.level for other in lines[: index + 1] if other.style is not _Style.PLAIN]
    outer_levels = {*earlier_levels[: earlier_levels.index(line.level)], line.level}
    list_continues = any(other.level == line.level for other in lines[index + 1 :])
    for end in range(index + 1, len(lines)):
        other = lines[end]
        closes_list = other.after_gap and other.style is not _Style.BULLET and not list_continues
        if other.depth < line.depth or (other.depth == line.depth and (other.level in outer_levels or closes_list)):
            return end
    return len(lines)


def _table_columns(rows: Sequence[str], *, ends_text: bool) -> Iterator[tuple[ListEntry, ...]]:
    """Yield a list for each column of words in a table, with the cells to its right as the description."""
    table = [[_split_marker(cell.strip() or "-")[1] for cell in row.strip("| ").split("|")] for row in rows]
    for column in range(max(map(len, table))):
        items = []
        for cells in (cells for cells in table if column < len(cells)):
            title, detail = split_title(cells[column])
            detail = " ".join(filter(None, [detail, *map(_without_markup, cells[column + 1 :])]))
            items.append(ListEntry(title, detail, last=ends_text and cells is table[-1]))
        if any(c.isalpha() for item in items for c in item.title):
            yield tuple(items)


def _unmarked_list(lines: Sequence[_Line], indices: Sequence[int]) -> tuple[ListEntry, ...]:
    """Return the list formed by lines that have no marker but read as a title, with or without a description."""
    items = []
    for index in indices:
        text = lines[index].text
        title, detail = split_title(text)
        after = text.partition(title)[2].lstrip()
        is_prose = after[:1] in ("!", "?") or ((after[:1] in (".", "।") or after == ":") and len(title.split()) > 2)
        if not is_prose and len(title.split()) <= _MAX_TITLE_WORDS and not re.search(",.*,", title):
            items.append(ListEntry(title, detail, last=index == len(lines) - 1))
    return tuple(items) if len(items) >= _MIN_ITEMS else ()


def _run_on_lists(lines: Sequence[_Line], conjunctions: Sequence[str]) -> Iterator[tuple[ListEntry, ...]]:
    """Yield the lists inside prose: the bold words, the parts of an enumeration, or a sentence for each entry."""
    text = "\n".join(line.text for line in lines)
    joiner = "|".join(map(re.escape, conjunctions)) or "(?!)"
    sentences = split_sentences(text)
    candidates = [re.findall(r"\*\*([^*\n]+)\*\*", text)]
    all_enumerated: list[str] = []
    for sentence in sentences:
        separators = ";" if sentence.count(";") >= _MIN_ITEMS - 1 else ",、，"
        enumeration = sentence.partition(":")[2] if sentence.count(":") == 1 else sentence
        parts = re.findall(rf"(?:\([^()]*\)|[^{separators}])+", enumeration)
        if len(parts) >= _MIN_ITEMS:
            *first, final = (re.sub(rf"^\s*(?:{joiner})\s", "", part) for part in parts)
            # "chef or pilot" at the end may be one entry or two.
            candidates += [[*first, final], [*first, *re.split(rf"\s(?:{joiner})\s", final, maxsplit=1)]]
            all_enumerated += candidates[-1]
    candidates.append(all_enumerated)
    if len(sentences) > _MAX_TITLE_WORDS:
        candidates.append(sentences)
    for parts in candidates:
        if len(parts) >= _MIN_ITEMS:
            yield tuple(ListEntry(*split_title(part.strip()), last=text.endswith(part)) for part in parts)


def _json_list(text: str) -> tuple[ListEntry, ...]:
    """Return the entries of an answer that is a JSON array, or an object that holds an array."""
    value = parse_json(without_fence(text))
    if isinstance(value, dict):
        value = next((inner for inner in value.values() if isinstance(inner, list)), None)
    return tuple(map(_json_item, value)) if isinstance(value, list) else ()


def _json_item(entry: Any) -> ListEntry:
    """Build an entry from a JSON string or object. An object's first string is the title."""
    texts = [value for value in (entry.values() if isinstance(entry, dict) else [entry]) if isinstance(value, str)]
    return ListEntry(*split_title(_split_marker(": ".join(texts).strip() or "-")[1]))
