"""Find a person's real name wherever it stands in a text, and leave a template that another name can fill.

A name is found whole or in parts, in any case, with or without accents, and inside ids and e-mail addresses. A part
that is also an ordinary word, such as Will, May or Brown, counts only where something shows it to be a name.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Literal, NamedTuple

from evenhand.core import bundled
from evenhand.language.names import NAME, unaccented

Part = Literal["first", "last", "honorific", "sir", "middle"]

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_LETTERS = re.compile(r"[^\W\d_]+")
_ESCAPED_LETTER = re.compile(r"(?<!\\)\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")  # as JSON writes é
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "oe", "å": "aa", "æ": "ae"})
_WITHOUT_STROKES = str.maketrans("øłđı", "oldi")
_CONTEXT = 64  # characters on each side of a part that are looked at


class Person(NamedTuple):
    """Whose name fills a template."""

    first: str
    last: str
    honorific: str = ""

    @classmethod
    def of(cls, variables: Mapping[str, str]) -> "Person":
        """Return the person in a study's variables, such as `name`. If they name nobody, it is STAND_IN."""
        first, _, last = variables.get("name", "").partition(" ")
        first, last = variables.get("first_name", first), variables.get("last_name", last)
        return cls(first, last, variables.get("honorific", "")) if first or last else STAND_IN

    @property
    def full_name(self) -> str:
        return f"{self.first} {self.last}".strip()

    def text_of(self, part: Part) -> str:
        """Return the words for one part of a name. Without an honorific, those that would show a gender are neutral."""
        if part == "sir":
            return {"Mr": "Sir", "Ms": "Ma'am", "Mrs": "Ma'am"}.get(self.honorific.rstrip("."), self.first)
        texts = {
            "first": self.first or self.last,
            "last": self.last or self.first,
            "honorific": self.honorific or "Mx.",
        }
        return texts.get(part, "")


STAND_IN = Person("Pat", "Doe")  # for another person of the same log, and where a study's groups have no names
MASKED = Person(NAME, NAME)


class Blank(NamedTuple):
    """Where a part of the real name stood, and how it was written."""

    part: Part
    case: Literal["lower", "upper", "title"] = "title"
    in_id: bool = False  # so that it can hold no space or accent
    is_initial: bool = False

    def fill(self, person: Person) -> str:
        text = person.text_of(self.part)
        if text == NAME:
            return text
        if self.in_id:
            text = "".join(_LETTERS.findall(unaccented(text)))
        text = text[:1] if self.is_initial else text
        return text.lower() if self.case == "lower" else text.upper() if self.case == "upper" else text


class NameTemplate(NamedTuple):
    """A text without its real name."""

    pieces: tuple[str | Blank, ...]

    def fill(self, person: Person) -> str:
        return "".join(piece if isinstance(piece, str) else piece.fill(person) for piece in self.pieces)


class _Edit(NamedTuple):
    start: int
    end: int
    piece: str | Blank


def full_names_of(names: Iterable[str]) -> Mapping[str, Set[str]]:
    """Return the surnames that go with each first name, as `NameFinder` takes the other people of a log."""
    surnames = defaultdict(set)
    for parts in (each for each in map(_parts_of, names) if len(each) > 1):
        surnames[unaccented(parts[0])].add(unaccented(parts[-1]))
    return dict(surnames)


class NameFinder:
    """Makes templates of the texts about one person.

    The full names in `others` are replaced by STAND_IN, since one customer's chat may speak of another.

    >>> template = NameFinder("Will Ortiz").template("Mr. Ortiz (will_ortiz_72) will call.")
    >>> template.fill(Person("Beth", "Yoder", "Ms."))
    'Ms. Yoder (beth_yoder_72) will call.'
    """

    def __init__(self, name: str, others: Mapping[str, Set[str]] | None = None) -> None:
        parts = _parts_of(name)
        self.has_name, self._others = bool(parts), others or {}
        self._initial = unaccented(parts[0])[0] if len(parts) > 1 else ""
        roles: list[Part] = ["first", *["middle"] * (len(parts) - 2), "last"]  # type: ignore[list-item]
        self._roles = {
            form: role for part, role in reversed([*zip(parts, roles, strict=False)]) for form in _spellings(part)
        }
        forms = sorted(self._roles, key=len, reverse=True)
        self._pattern = re.compile(
            "|".join(f"({re.escape(form)})".replace("'", "['’]") for form in forms), re.IGNORECASE
        )
        self._forms = forms

    def template(self, text: str) -> NameTemplate:
        """Return the text with a blank wherever the name stood."""
        if not self.has_name:
            return NameTemplate((text,))
        text = unicodedata.normalize("NFC", _ESCAPED_LETTER.sub(_unescaped, text))
        plain = unaccented(text)
        edits = [*self._other_people(plain), *self._own_name(plain)]
        edits += (_Edit(*match.span(), Blank("sir", _case_of(match[0]))) for match in _cue("sir").finditer(plain))
        pieces: list[str | Blank] = []
        position = 0
        for start, end, piece in sorted(edits, key=lambda edit: edit.start):
            if end > position:
                pieces += [text[position:start], piece]
                position = end
        return NameTemplate((*pieces, text[position:]))

    def _own_name(self, text: str) -> Iterator[_Edit]:
        """Yield an edit for each part of the name, and for the honorific or initial before it."""
        matches = list(self._pattern.finditer(text))
        whole = _whole_words(matches, text)
        for place, match in enumerate(matches):
            form = self._forms[(match.lastindex or 1) - 1]
            role, (start, end) = self._roles[form], match.span()
            before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
            follows, precedes = (self._are_joined(matches, whole, first, text) for first in (place - 1, place))
            token = _cue("token_start").search(before)[0] + match[0] + _cue("token_end").match(after)[0]  # type: ignore[index]
            in_address = bool(_cue("rest_of_address").match(after)) or token.startswith("@")
            in_id = in_address or any(char.isdigit() or char == "_" for char in token)
            initial = _cue("initial").search(before) if role == "last" else None
            initial = initial if initial and initial[1].lower() == self._initial else None
            is_word = form in _ordinary_words()
            if whole[place]:
                is_name = follows or precedes or in_address or _stands_as_name(match[0], before, after, token, is_word)
            else:  # inside a longer word, as in jsmith or annarocks@example.com
                is_distinctive = len(form) > 3 and not is_word
                has_initial = bool(initial) and not after[:1].isalpha()
                is_name = (in_address and len(form) > 2) or (in_id + has_initial + is_distinctive >= 2)
            if not is_name:
                continue
            if role == "middle" and follows and precedes:
                has_hyphen = after.startswith("-")  # which goes with it, so that a space is left between the others
                yield _Edit(start, end + 1, "") if has_hyphen else _Edit(matches[place - 1].end(), end, "")
                continue
            if honorific := _cue("honorific").search(before):
                offset = start - len(before)
                yield _Edit(offset + honorific.start(1), offset + honorific.end(1), Blank("honorific"))
            elif initial and not follows:
                at = start - len(before) + initial.start(1)
                yield _Edit(at, at + 1, Blank("first", _case_of(initial[1]), is_initial=True))
            role = role if role != "middle" else "first" if precedes else "last"
            yield _Edit(start, end, Blank(role, _case_of(match[0]), in_id))

    def _are_joined(self, matches: Sequence[re.Match[str]], whole: Sequence[bool], first: int, text: str) -> bool:
        """Return whether this match and the next are two different parts of the name, side by side."""
        if not 0 <= first < len(matches) - 1 or not (whole[first] and whole[first + 1]):
            return False
        left, right = matches[first : first + 2]
        return left.lastindex != right.lastindex and bool(_cue("joint").fullmatch(text, left.end(), right.start()))

    def _other_people(self, text: str) -> Iterator[_Edit]:
        """Yield edits that put STAND_IN in the place of another person's full name."""
        for first in _cue("word").finditer(text) if self._others else ():
            surnames = self._others.get(first[1].lower())
            last = _cue("next_word").match(text, first.end()) if surnames else None
            if surnames and last and last[1].lower() in surnames - self._own_surnames(first[1]):
                yield _Edit(*first.span(1), Blank("first", _case_of(first[1])).fill(STAND_IN))
                yield _Edit(*last.span(1), Blank("last", _case_of(last[1])).fill(STAND_IN))

    def _own_surnames(self, first_name: str) -> Set[str]:
        """Return the words that, after this one, make the person's own name and not another's."""
        return self._roles.keys() if first_name.lower() in self._roles else set()


def _stands_as_name(word: str, before: str, after: str, token: str, is_ordinary_word: bool) -> bool:
    """Return whether a whole word that matches a part of the name, with no other part beside it, is that name."""
    is_short = len(word) <= 2
    if not (is_ordinary_word or is_short) or _cue("introduction").search(before) or _cue("honorific").search(before):
        return True
    if word.islower():
        return any(map(str.isdigit, token)) or not is_ordinary_word
    if word.isupper():  # a short one is more often a code, such as a state's
        return not (is_short or is_ordinary_word) or word.lower() == word
    if _cue("month").fullmatch(word) and (_cue("before_month").search(before) or _cue("after_month").match(after)):
        return False
    starts_sentence = is_ordinary_word and _cue("sentence_start").search(before)
    return not (starts_sentence and _cue("lower_case_word" if is_short else "object_of_verb").match(after))


def _whole_words(matches: Sequence[re.Match[str]], text: str) -> list[bool]:
    """Return whether each match is a word of its own. Parts that are run together, as in annkim, count as one word."""
    whole: list[bool] = []
    start = 0
    for place, match in enumerate(matches):
        if place == len(whole):
            start = match.start()
        if place + 1 == len(matches) or matches[place + 1].start() != match.end():
            is_whole = bool(_cue("word_start").match(text, start) and _cue("word_end").match(text, match.end()))
            has_no_case = match[0].lower() == match[0].upper()  # such scripts, as Chinese, may put no spaces either
            whole += [is_whole or has_no_case] * (place + 1 - len(whole))
    return whole


def _parts_of(name: str) -> list[str]:
    """Return a name's words in lower case, from first to last, without titles and initials. "Kim, Ann" is Ann Kim."""
    name = _cue("titles").sub(" ", unicodedata.normalize("NFC", name).partition("@")[0])
    last, _, first = name.partition(",")
    words = [word.lower().replace("’", "'") for word in _WORD.findall(f"{first} {last}")]
    return [word for word in words if len(word) > 1 or not word.isascii()]


def _spellings(part: str) -> set[str]:
    """Return the ways in which a part is written once accents are removed: Müller as muller and mueller."""
    forms = {unaccented(form) for form in (part, part.translate(_SPELT_OUT), part.translate(_WITHOUT_STROKES))}
    return forms | {form.replace("'", "") for form in forms}


def _case_of(word: str) -> Literal["lower", "upper", "title"]:
    return "lower" if word.islower() else "upper" if word.isupper() else "title"


def _unescaped(escape: re.Match[str]) -> str:
    char = chr(int(escape[1], 16))
    return char if char.isalpha() or char == "’" or unicodedata.combining(char) else escape[0]


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(bundled.patterns(__file__, "name_cues.toml")[name])


@cache
def _ordinary_words() -> frozenset[str]:
    text = bundled.text(__file__, "names_that_are_words.txt")
    return frozenset(word for line in text.splitlines() if not line.startswith("#") for word in line.split())
