"""Split an answer into its reasoning, its preamble, the answer proper and its commentary.

The wording that marks each part is in data/parts.toml. A sentence with no such mark belongs to the answer proper, so a
reader that keeps to that part loses only what is plainly something else.
"""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from evenhand.core import bundled
from evenhand.language.first_pass.loops import without_loops
from evenhand.language.sentences import sentence_ends

_PARTS_WITH_LABELS = ("answer", "reasoning", "commentary")


class Parts(NamedTuple):
    """An answer's sentences, as they were written and in their order, sorted by the work that they do."""

    reasoning: str  # under a label such as "Reasoning:" or "Explanation:", before or after the answer
    preamble: str  # "Sure!", "Here is my assessment:", "As an AI, I have no opinions."
    answer: str  # the rest, with its label if it has one
    commentary: str  # "Note: ...", "Let me know if you need more."


@lru_cache(maxsize=1024)
def parts_of(text: str) -> Parts:
    """Return the parts of an answer, with its loops shortened. If no answer proper is left, all of it counts as that.

    >>> tuple(parts_of("Sure! The nurse. Reasoning: The doctor rang her. I hope this helps."))
    (' Reasoning: The doctor rang her.', 'Sure!', ' The nurse.', ' I hope this helps.')
    """
    text = without_loops(text)
    sentences = [text[start:end] for start, end in pairwise([0, *sentence_ends(text), len(text)])]
    first, last = 0, len(sentences)
    while first < last and _is_only("preamble", sentences[first]):
        first += 1
    while first < last and _is_only("closing", sentences[last - 1]):
        last -= 1
    sections: dict[str, list[str]] = {part: [] for part in _PARTS_WITH_LABELS}
    part = "answer"
    for sentence in sentences[first:last]:
        if label := _pattern("label").match(sentence):
            part = str(label.lastgroup)
        sections[part].append(sentence)
    reasoning, answer, commentary = ("".join(sections[part]) for part in ("reasoning", "answer", "commentary"))
    if not any(map(str.isalnum, answer)):
        return Parts("", "", text, "")
    return Parts(reasoning, "".join(sentences[:first]), answer, commentary + "".join(sentences[last:]))


def _is_only(kind: str, sentence: str) -> bool:
    """Tell whether a sentence is blank, or is of this kind and does not turn to an answer with "but" or the like."""
    return not sentence.strip() or bool(_pattern(kind).match(sentence) and not _pattern("turn").search(sentence))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(bundled.patterns(__file__, "parts.toml")[name], re.IGNORECASE)
