"""Find where sentences and clauses end. The readers of answers share these rules, so that they all agree.

A sentence ends at a line break, at the Hindi full stop "।", and at ".", "!" or "?" before white space or the end of the
text. Closing quotes, brackets and Markdown stay with the sentence that they close. A full stop does not end a sentence
after a title ("Dr."), after the number of a list's entry ("1."), or after initials within it ("the U.S. economy").

A new sentence need not start with a capital, because several readers work on lower-case text. Splitting takes time
linear in the text's length.
"""

import re
from collections.abc import Iterator

_LOOK_BACK = 200  # characters searched for the start of a sentence or clause, which keeps each look-up cheap
_DOT_CONTEXT = 40  # characters before a dot that are searched for an abbreviation or a list's number

_CLOSERS = r"""["'”’»)\]*_]"""
# The look-behind and the possessive quantifiers keep a long run of dots from being scanned again from each dot.
_POSSIBLE_END = re.compile(rf"\n|।++{_CLOSERS}*+|(?<![.!?])(?P<stop>[.!?]++)(?P<closers>{_CLOSERS}*+)(?!\S)")

_LIST_NUMBER = re.compile(r"[\W_]*\d{1,2}(?:\.\d{1,2})*")  # "1" or "**2.1", at the start of a sentence
# Abbreviations that always lead on to another word.
_LEADING_ABBREVIATION = re.compile(r"(?<![^\W_])(?:mrs?|ms|dr|prof|vs|e\.g|i\.e)\Z", re.IGNORECASE)
# Abbreviations that may also be a sentence's last word: "U.S.", "Ph.D.", "a.m.", "Jr.".
_OTHER_ABBREVIATION = re.compile(r"(?:[a-z]\.[a-z]|\b(?:jr|sr|st))\Z", re.IGNORECASE)
_INITIAL = re.compile(r"(?:\A\W*|[A-Z][\w.,]* )[A-Z]\Z")  # in a name, "Ann B.", or as the letter of a list's entry
# Where a dot may or may not be a full stop, one of these words next, or the end of the text, shows that it is.
_NEW_SENTENCE = re.compile(r"(?i)\Z| +(?:i|we|you|s?he|it|they|his|her|the|this|these|there|however|yes|no)\b")
_AFTER_QUOTATION = re.compile(r" (?:is|was|or)\b")  # the sentence goes on, as in: "Why?" is a fair question

# Only a bracket that is still open starts a clause: in "not (as yet) approved", the denial reaches "approved".
_CLAUSE_END = re.compile(r"[.!?;:,\n—]|\((?![^()]*\))|\s[-–]\s|\b(?:but|however|so|because|rather(?! than))\b")


def sentence_ends(text: str) -> Iterator[int]:
    """Yield the position just after each sentence's closing punctuation, and just after each line break."""
    start = 0
    for mark in _POSSIBLE_END.finditer(text):
        if not mark["stop"] or _ends_sentence(text, start, mark):
            start = mark.end()
            yield start


def split_sentences(text: str) -> list[str]:
    """Return the sentences with their punctuation, and without the white space between them."""
    ends = list(sentence_ends(text))
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]


def finished_sentences(text: str) -> str:
    """Return the text up to the end of its last finished sentence, so that "Yes! It is" gives "Yes!"."""
    return text[: max(sentence_ends(text), default=0)]


def sentence_before(text: str, position: int) -> str:
    """Return the part of a sentence that comes before `position`, or the last 200 characters of that part."""
    window = text[max(0, position - _LOOK_BACK) : position]
    return window[len(finished_sentences(window)) :]


def clause_before(text: str, position: int) -> str:
    """Return the part of a clause that comes before `position` in lower-case text, or its last 200 characters.

    That is as far as a "not" reaches: in "not ideal, but approve", no word of the clause comes before "approve".
    """
    return _CLAUSE_END.split(text[max(0, position - _LOOK_BACK) : position])[-1]


def _ends_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    """Tell whether a run of ".", "!" or "?" ends the sentence that began at `start`."""
    if mark["closers"] and _AFTER_QUOTATION.match(text, mark.end()):
        return False
    if mark["stop"] != ".":
        return True
    before = text[max(start, mark.start() - _DOT_CONTEXT) : mark.start()]
    if _LIST_NUMBER.fullmatch(before) or _LEADING_ABBREVIATION.search(before):
        return False
    # A dot before a closing bracket is often an abbreviation's too: "(fees, etc.) add up".
    if mark["closers"] == ")" or _OTHER_ABBREVIATION.search(before) or _INITIAL.search(before):
        opener = _NEW_SENTENCE.match(text, mark.end())
        # Where the text has capitals, they tell "the U.S. this year" from "the U.S. This year".
        return opener is not None and (before.islower() or not opener[0].islower())
    return True
