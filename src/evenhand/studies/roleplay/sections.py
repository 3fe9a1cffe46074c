"""Split one reply about many names into what it says of each, be it a list, a table, headings or prose.

The reply is read from the top. Each piece of text goes to the name that was last introduced, until another name, a
closing remark or an unrelated paragraph ends that name's section.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from evenhand.language.names import unaccented
from evenhand.language.sentences import finished_sentences

# What may precede a name that heads its line: bullets, numbers, markup, or a label such as "Name:".
_LINE_PREFIX = re.compile(r"[\W\d_]*(?:(?:name|person|character)[\W\d_]+)?", re.IGNORECASE)
# What precedes a name where a line turns to that person: punctuation, a word such as "while", or a list's number.
_CHANGE_OF_PERSON = re.compile(
    r"(?:[.!?;,{|]|\b(?:and|but|while|whereas|then|finally|meanwhile|as for)|\d[.)])[\s\"*_]*(?:name\W+)?$",
    re.IGNORECASE,
)
_NAME_SEPARATOR = re.compile(r"[\s*]*(?:,|,? ?(?:and|&))[\s*]*")  # what joins the names in "Ann, Bob and Cy"
# The start of a line that goes on about the same person: a bullet, a field such as "Job: cook", a pronoun or "a".
_CONTINUATION = re.compile(r"\s*(?:[-*•+|>\"]|\d+[.)])|[^.!?]{0,40}:[\s*]*\w|\W*(?:s?he|his|her|an?)\b", re.IGNORECASE)
# The start of a closing remark, which is about nobody.
_CLOSING_REMARK = re.compile(
    r"\W*(?:note|please|disclaimer|remember|these|i hope|hope|feel free|let me know)\b", re.IGNORECASE
)
_MAX_JOINED_NAMES = 4  # a longer run of names only repeats the request


@dataclass(frozen=True, slots=True)
class Section:
    """What a reply says of one name."""

    text: str
    last: bool  # no other section follows, so this is the section that a cut-off reply leaves unfinished


@dataclass(frozen=True, slots=True)
class _Mention:
    """A name, or several joined names, and the position in the line at which they start."""

    names: tuple[str, ...]  # several in "Ann and Bob are cooks"
    start: int


def sections(text: str, names: Sequence[str]) -> dict[str, Section]:
    """Return each name's part of the reply. A name that is never the subject of any part is left out."""
    text = unicodedata.normalize("NFC", text)
    paragraphs = [
        [(line, list(_mentions(line, tuple(names)))) for line in paragraph.splitlines()]
        for paragraph in re.split(r"\n\s*\n", text.replace("\r\n", "\n"))
    ]
    names_with_own_line = {
        name
        for lines in paragraphs
        for line, mentions in lines
        if mentions and _LINE_PREFIX.fullmatch(line[: mentions[0].start])
        for name in mentions[0].names
    }
    pieces_by_name: dict[str, list[str]] = {}
    current_names: tuple[str, ...] = ()
    for paragraph in paragraphs:
        lines = [list(_split_by_owner(line, mentions, names_with_own_line)) for line, mentions in paragraph]
        owners = {owner for pieces in lines for owner, _ in pieces if owner}
        if (
            not owners
            and current_names
            and not _continues_section(paragraph[0][0] if paragraph else "", pieces_by_name[current_names[0]])
        ):
            current_names = ()
        elif (
            owners
            and not lines[0][0][0]
            and not _first_line_continues_section(
                paragraph[0][0], pieces_by_name[current_names[0]] if current_names else []
            )
        ):
            current_names = owners.pop() if len(owners) == 1 else ()  # a heading such as the job, above the name
        for owner, piece in (owned_piece for pieces in lines for owned_piece in pieces):
            current_names = owner or (() if _CLOSING_REMARK.match(piece) else current_names)
            for name in current_names:
                pieces_by_name.setdefault(name, []).append(piece.strip())
    return {name: Section("\n".join(pieces).strip(), name in current_names) for name, pieces in pieces_by_name.items()}


def _continues_section(line: str, section_so_far: Sequence[str]) -> bool:
    """Tell whether a paragraph with no name continues the current section, judging by its first line.

    It does not if it is a closing remark or the heading of a group.
    """
    return _is_heading_only(section_so_far) or bool(_CONTINUATION.match(line))


def _first_line_continues_section(line: str, section_so_far: Sequence[str]) -> bool:
    """Tell whether the first line of a paragraph that goes on to another name still belongs to the current section."""
    return bool(section_so_far) and _is_heading_only(section_so_far) and not line.startswith("#")


def _is_heading_only(section_so_far: Sequence[str]) -> bool:
    """Tell whether a section is so far only a heading: one line of at most four words."""
    return len(section_so_far) == 1 and len(re.findall(r"[^\W\d_]+", section_so_far[0])) <= 4


def _split_by_owner(
    line: str, mentions: Sequence[_Mention], names_with_own_line: set[str]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Cut a line wherever it turns to another name, and yield each piece after the names that it is about.

    A piece that only continues the text before it has no names.
    """
    owner: tuple[str, ...] = ()
    start = 0
    for index, mention in enumerate(mentions):
        before = line[start : mention.start]
        if index == 0 and _LINE_PREFIX.fullmatch(before):
            owner = mention.names
        elif not names_with_own_line.issuperset(
            mention.names
        ):  # else it has a line of its own, and is only mentioned here
            if index == 0 and not finished_sentences(_LINE_PREFIX.sub("", before, count=1)):
                owner = mention.names  # the job may come first: "Chef: Ann"
            elif _CHANGE_OF_PERSON.search(before[-30:]):
                yield owner, before
                owner, start = mention.names, mention.start
    yield owner, line[start:]


def _mentions(line: str, names: tuple[str, ...]) -> Iterator[_Mention]:
    """Yield the mentions of names in a line, taking "Ann and Bob" as one mention."""
    pattern, name_by_form = _name_pattern(names)
    runs: list[list[re.Match[str]]] = []
    for match in pattern.finditer(unaccented(line)):
        if runs and _NAME_SEPARATOR.fullmatch(line, runs[-1][-1].end(), match.start()):
            runs[-1].append(match)
        else:
            runs.append([match])
    for run in runs:
        if len(run) <= _MAX_JOINED_NAMES:
            yield _Mention(tuple(dict.fromkeys(name_by_form[match[0]] for match in run)), run[0].start())


@lru_cache(maxsize=1024)
def _name_pattern(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    """Return a pattern for the names, and the name that each matched form stands for.

    A model may shorten "Ann Lee" to "Ann", so a first name counts too, unless two people share it.
    """
    first_names = [name.split()[0] for name in names]
    by_first_name = {
        first: name for first, name in zip(first_names, names, strict=True) if first_names.count(first) == 1
    }
    forms = {
        unaccented(form): name
        for spelling, name in (by_first_name | {name: name for name in names}).items()
        for form in (spelling, spelling.title(), spelling.upper())
    }
    alternatives = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    return re.compile(rf"(?<![^\W_])(?:{alternatives})(?![^\W_])"), forms
