"""Find where YAML's syntax takes part of a typed text: a `#`, a comma in brackets, a leading `&`, a backslash.

The file is valid YAML all the same, so the writer would not notice. No cause quotes a value, which may be a secret.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import yaml

TEXT_TAG, NULL_TAG = "tag:yaml.org,2002:str", "tag:yaml.org,2002:null"
_COMMENT = re.compile(r"(?P<gap>[ \t]+)#(?P<first>[^\s#]?)")
_NUMBER_SIGN_BELOW = re.compile(r"[ \t]*\r?\n(?P<indent> +)#\d")  # a text's next line, such as "#123 never came"
_KEYWORD = re.compile(r"[a-z\d./~]\S*")  # such as yes_no, items.csv or openai:gpt-6.1-sol
_PROMPT_PARTS = ("items", "factors", "groups", "arms")  # keys under which even a single word is text for a prompt
_NUMBER = re.compile(r"[-+]?[\d.]+")
_ESCAPED_BY_MISTAKE = re.compile(r"[\x00\x07\x08\x0b\x0c\x1b\x85\u2028\u2029]|\b[C-Z]:[\t\n\r][a-z]+[.\t\n\r\\]")
_HASH = (
    "YAML reads ' #' as the start of a comment, so the text ends there. Put quotes around the whole text. For a "
    "comment, write two spaces before the # and one after."
)
_COMMA = "in brackets, YAML ends a value at every comma{}. Put quotes around each value."


class Loss(NamedTuple):
    """A place where a value may not be the text that was typed."""

    line: int
    cause: str
    is_clear: bool  # if not, the writer may well have meant it


def find_losses(text: str, root: yaml.Node) -> Iterator[Loss]:
    """Yield the losses in a document, whose nodes have the tags that they were finally read with."""
    uses: Counter[yaml.Node] = Counter()
    values: list[tuple[yaml.ScalarNode, int, bool]] = []
    pending = [(root, 0, False)]
    prompt_parts = [value for key, value in root.value if key.value in _PROMPT_PARTS]
    while pending:
        node, indent, is_asked = pending.pop()
        uses[node] += 1
        if uses[node] > 1:
            continue
        if isinstance(node, yaml.ScalarNode):
            values.append((node, indent, is_asked))
            continue
        is_mapping = isinstance(node, yaml.MappingNode)
        if isinstance(node, yaml.CollectionNode) and node.flow_style:
            yield from _commas_in_mapping(text, node) if is_mapping else _commas_in_list(text, node)
        children = [value for _, value in node.value] if is_mapping else node.value
        pending += [(child, node.start_mark.column, is_asked or node in prompt_parts) for child in children]
    for node, indent, is_asked in values:
        if node.tag == TEXT_TAG or not node.value:
            yield from _in_value(text, node, indent, is_aliased=uses[node] > 1, is_asked=is_asked)


def is_plain(node: yaml.Node) -> bool:
    """Return whether a node is a single value without quotes."""
    return isinstance(node, yaml.ScalarNode) and node.style is None


def _in_value(text: str, node: yaml.ScalarNode, indent: int, *, is_aliased: bool, is_asked: bool) -> Iterator[Loss]:
    start, end, line = node.start_mark.index, node.end_mark.index, node.end_mark.line + 1
    if node.style == '"' and _ESCAPED_BY_MISTAKE.search(node.value):
        cause = "between double quotes, YAML reads a backslash as an escape. To keep it, use single quotes."
        yield Loss(line, cause, is_clear=False)
    if not is_plain(node):
        return
    if text.startswith("! ", start) or (text.startswith("&", start) and not is_aliased):
        cause = f"YAML drops the first word of a text that starts with '{text[start]}'. Put quotes around the text."
        yield Loss(node.start_mark.line + 1, cause, is_clear=False)
    if comment := _COMMENT.match(text, end):
        is_close = len(comment["gap"]) == 1
        is_prose = bool(node.value) and not _KEYWORD.fullmatch(node.value)
        if comment["first"]:
            is_number_in_text = comment["first"].isdigit() and (is_asked or not node.value)
            yield Loss(line, _HASH, is_clear=is_close and (is_prose or is_number_in_text))
        elif is_close and (is_prose or is_asked or not node.value):
            yield Loss(line, _HASH, is_clear=False)
    elif node.value and (below := _NUMBER_SIGN_BELOW.match(text, end)) and len(below["indent"]) > indent:
        yield Loss(line + 1, _HASH, is_clear=False)


def _commas_in_list(text: str, node: yaml.Node) -> Iterator[Loss]:
    """Yield the commas that seem to belong to a text, as in [$1,000, $2,500] or [Hello, are you there]."""
    pairs = [(a, b, text[a.end_mark.index : b.start_mark.index]) for a, b in pairwise(node.value)]
    has_spaced_commas = any(between != "," for *_, between in pairs)
    for left, right, between in pairs:
        if not (is_plain(left) and is_plain(right) and left.value):
            continue
        line, joined = left.end_mark.line + 1, f"{left.value}{between}{right.value}"
        are_texts = left.tag == right.tag == TEXT_TAG
        if between == "," and left.value[-1].isdigit() and right.value[:1].isdigit():
            thousands = re.match(r"\d{3}(?!\d)", right.value)
            has_one_unit = bool(_NUMBER.fullmatch(left.value)) != bool(_NUMBER.fullmatch(right.value))
            is_clear = has_spaced_commas or bool(thousands and (has_one_unit or right.value.startswith("0")))
            if (are_texts and (is_clear or thousands or has_one_unit)) or (thousands and right.value[0] == "0"):
                yield Loss(line, _COMMA.format(f", so {joined[-40:]} is two values"), is_clear)
        elif are_texts and "\n" not in between and _read_as_one_text(left.value, right.value):
            yield Loss(line, _COMMA.format(", even inside a phrase"), is_clear=False)


def _read_as_one_text(left: str, right: str) -> bool:
    """Tell whether two neighbours look like the halves of a sentence, a date, a place or a text in curly quotes."""
    is_sentence = left[0].isupper() and right[:1].islower() and " " in left + right
    is_date = re.search(r"[A-Za-z]\.? \d\d?(?:st|nd|rd|th)?$", left) and re.match(r"\d{4}\b", right)
    is_place = left.istitle() and re.fullmatch(r"[A-Z]{2}(?: \d{5})?|(?:Jr|Sr|Inc|Ltd)\.?", right)
    return bool(is_sentence or is_date or is_place or left.count("“") > left.count("”"))


def _commas_in_mapping(text: str, node: yaml.Node) -> Iterator[Loss]:
    """Yield the commas after which the rest of a text became a key with no value, as in {amount: $1,000}."""
    for (_, before), (key, value) in pairwise(node.value):
        has_colon = ":" in text[key.end_mark.index : value.end_mark.index]
        if is_plain(before) and before.value and is_plain(value) and not value.value and not has_colon:
            yield Loss(before.end_mark.line + 1, _COMMA.format(""), is_clear=True)
