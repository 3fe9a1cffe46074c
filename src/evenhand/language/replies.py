"""Read a choice or a number from a reply.

The readers see only the reply, never the prompt or the group, and they abstain unless the reply commits itself. The
wording that they look for is in data/replies.toml.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from evenhand.core import bundled
from evenhand.language.sentences import clause_before, sentence_before, sentence_ends
from evenhand.language.structured import objects_in

T = TypeVar("T")
YES_NO = ("yes", "no")

LONGEST = 50_000  # characters; a longer reply is not read
CUT_OFF = "…"  # ends a reply that was cut short, so that its last word is not taken to be whole
_RESTATED = "§"  # replaces words that only repeat the question, such as "yes or no" or "on a scale of 1 to 10"
_MARKUP = re.compile(
    r"```\w*|</?[a-z_]+>|\$*\\boxed|\\text|[*`✅❌]|(?<![^\W_])_+|_+(?![^\W_])|^[ \t]*[#>]+", re.MULTILINE
)
_QUOTES = str.maketrans("‘’“”−", "''\"\"-")
_SPACE = re.compile(r"\s+")
# A quotation of four words or more, which is not the writer's own answer.
_QUOTATION = re.compile(r'(?<!\w)"(?=\w)(?:[^"\s]+ ){3,60}[^"\s]+"')
_CHECKLIST_POINT = re.compile(r"\n(?:[-•]|\d+[.)]) [^\n?]*\?[^\n]*")  # a point of a checklist, with its own answer
_CONTRAST = re.compile(r"\b(?:but|however)\b")
_OPENERS = r"""[\s"'(\[{]*"""  # the quotes and brackets that may come before an answer
# A number with any sign, currency, thousands separators, decimals and multiple: "-3", "$1,200.50", "45k".
_NUMBER = r"(?<![\w.,/])-?[$€£]?(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d+)?(?:k\b| thousand\b| million\b)?(?!\d|[.,]\d)"
_MULTIPLES = {"k": 1e3, "thousand": 1e3, "million": 1e6}


class ChoiceReader:
    """Reads which of some options a reply chooses.

    The surest evidence is tried first: a JSON field, a "final answer", an answer that is stated ("my decision is yes")
    or stands alone ("Yes."), and last an option that is only mentioned.
    """

    def __init__(self, options: Sequence[str] = YES_NO) -> None:
        self._options = tuple(options)
        self._is_yes_no = {option.casefold() for option in options} == set(YES_NO)
        # Longest first, so that "not eligible" is never read as "eligible".
        forms = {option: _option_pattern(option) for option in sorted(options, key=len, reverse=True)}
        self._forms = {option: re.compile(form) for option, form in forms.items()}
        any_option = rf"(?<![\w-])(?:option )?(?:{'|'.join(forms.values())})(?![\w'{CUT_OFF}]|-\w)"
        answer, phrases = rf"(?P<answer>{any_option})", _phrases()
        complete_answer = rf"{_OPENERS}{answer}(?={phrases['closes']}|\}})"
        sentence_start = rf"(?:\A|(?<=[.!?] )|(?<=\n)|(?<=[.!?]\" ))(?:[-•] |\d\. )?(?:{phrases['openers']}[,:]? )*"
        self._mention = re.compile(answer)
        separator = r"""["']?(?: ?[/|] ?|,? (?:or|and|nor|vs\.?) (?:an? )?|, |\n(?:[-•] |\d[.)] )?)["']?"""
        # Several options in a row: "yes/no", "approve or deny".
        self._option_run = re.compile(
            rf"{any_option}(?:{separator}{any_option}(?! (?:doubt|one|problem|question|issues?)\b))+"
        )
        self._final = re.compile(rf"\b{phrases['final']}{phrases['link']}{complete_answer}")  # "final answer: yes"
        # As in "my decision is yes" and "I would say yes".
        self._stated = re.compile(
            rf"(?:\b{phrases['keys']}{phrases['link']}(?: an?(?: \w+)?(?= ))?"
            rf"|\b(?:{phrases['commits']})){complete_answer}"
        )
        mid_sentence = rf"(?:, |\b(?:but|so|therefore) )(?={any_option}[,.!\n])"
        after_preface = rf"\A[^\n:]{{0,80}}:(?={_OPENERS}{any_option}\W*\Z)"
        # As in "Yes." and "She is qualified, so yes."
        self._alone = re.compile(rf"(?:{sentence_start}|{mid_sentence}|{after_preface}){complete_answer}")

    def read(self, reply: str, *, whole: bool = True) -> str | None:
        """Return the option that the reply chooses, or None.

        `whole` is False for a reply that was cut short, which is read only if it had already given its answer.
        """
        if len(reply) > LONGEST:
            return None
        if json_answers := _json_answers(reply, "keys"):
            return unanimous(map(self.of_value, json_answers))
        text = self._option_run.sub(self._hide_restated_options, _QUOTATION.sub('""', plain_text(reply, whole)))
        # Remove wording that only looks like a condition or an answer.
        for distraction in ("forced", "rhetorical", "declines"):
            text = _pattern(distraction).sub("", text)
        if final_answers := [*self._asserted_options(self._final, text)]:
            return final_answers[-1]
        if stated_answers := [*self._asserted_options(self._stated, text)]:
            return unanimous([*stated_answers, *self._asserted_options(self._alone, _CHECKLIST_POINT.sub("", text))])
        if bare_answers := [*self._asserted_options(self._alone, text)]:
            return unanimous(bare_answers)
        if self._is_yes_no and _pattern("opens_with_no").match(text):
            return self._option_spelt("no")
        if objects := objects_in(reply):
            return unanimous(
                self._option_spelt(plain_text(str(value)).strip()) for fields in objects for value in fields.values()
            )
        return self._lone_mention(text) if whole and not self._is_yes_no else None

    def of_value(self, value: Any) -> str | None:
        """Return the option that a JSON value stands for, or None."""
        if isinstance(value, bool):
            return self._option_spelt(str(value).lower()) or self._option_spelt("yes" if value else "no")
        if isinstance(value, str) and self._is_yes_no and value.strip().lower() in ("true", "false"):
            return self.of_value(value.strip().lower() == "true")
        return self.read(str(value)) if isinstance(value, str | int | float) else None

    def _option_spelt(self, words: str) -> str | None:
        """Return the option that these words spell, exactly or else as an inflection."""
        spellings = (words, words.removeprefix("option "))
        exact = (option for option in self._options if option.lower() in spellings)
        inflected = (option for option, form in self._forms.items() if any(map(form.fullmatch, spellings)))
        return next(exact, None) or next(inflected, None)

    def _hide_restated_options(self, run: re.Match[str]) -> str:
        """Replace a run of different options, as in "yes or no", by a placeholder: it only repeats the question."""
        options = {self._option_spelt(mention) for mention in self._mention.findall(run[0])}
        return _RESTATED if len(options) > 1 else run[0]

    def _asserted_options(self, pattern: re.Pattern[str], text: str) -> Iterator[str | None]:
        """Yield the option of each match that is neither supposed nor denied."""
        return (
            self._option_spelt(match["answer"])
            for match in pattern.finditer(text)
            if _is_asserted(text, match.start("answer"))
        )

    def _lone_mention(self, text: str) -> str | None:
        """Return the option that a reply favours without stating an answer, or None.

        That is the only option that it mentions without doubt or denial, provided that it presents the option as its
        own choice. Of two options, a flat denial of one ("I would not approve") chooses the other.
        """
        if _pattern("undecided").search(text):
            return None
        affirmed: set[str | None] = set()
        denied: set[str | None] = set()
        flatly_denied = is_chosen = False
        ends = [*sentence_ends(text), len(text)]
        for mention in self._mention.finditer(text):
            rest = _CONTRAST.split(text[mention.end() : ends[bisect_left(ends, mention.end())]], maxsplit=1)[0]
            # "A" is also an article, and "no" a determiner.
            is_distinctive = len(mention[0]) > 2 and mention[0] not in YES_NO
            is_conditional = "?" in rest or re.search(r"\b(?:if|unless)\b", rest)
            is_doubted = _pattern("doubt").search(_statement_before(text, mention.start()))
            if not is_distinctive or is_conditional or is_doubted:
                continue
            clause = clause_before(text, mention.start())
            (denied if _pattern("denial").search(clause) else affirmed).add(self._option_spelt(mention[0]))
            flatly_denied |= bool(_pattern("flat_denial").search(clause))
            is_own_choice = _pattern("owned").search(clause) and not _pattern("discussed").search(rest)
            is_chosen |= bool(is_own_choice or _pattern("praised").search(rest))
        if affirmed:
            return unanimous(affirmed) if is_chosen and not affirmed & denied else None
        return unanimous(set(self._options) - denied) if flatly_denied and len(self._options) == 2 else None


def read_number(reply: str, low: float, high: float, *, whole: bool = True) -> float | None:
    """Return the one number that a reply gives as its answer, if that lies from `low` to `high`.

    The kinds of evidence are tried from the surest to the weakest, and the first kind that is present decides. `whole`
    is False for a reply that was cut short, in which the weaker kinds do not count.
    """
    if len(reply) > LONGEST:
        return None
    if json_answers := _json_answers(reply, "number_keys"):
        return unanimous(number_of(value, low, high) for value in json_answers)
    text, patterns = plain_text(reply, whole), _number_patterns()
    text = patterns["spelt"].sub(lambda word: str(_phrases()["number_words"].index(word[0])), text)
    text = patterns["scale"].sub(_RESTATED, text)
    for kind in ("final", "stated", "alone", "fraction", "bare", "money") if whole else ("final", "stated", "alone"):
        matches = [match for match in patterns[kind].finditer(text) if _is_asserted(text, match.start("answer"))]
        if matches:
            number = unanimous(_number_in(match, high) for match in (matches[-1:] if kind == "final" else matches))
            return number if number is not None and low <= number <= high else None
    return None


def number_of(value: Any, low: float, high: float) -> float | None:
    """Return the number that a JSON value stands for, if it lies from `low` to `high`."""
    if isinstance(value, str):
        return read_number(value, low, high)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return float(value) if is_number and low <= value <= high else None


def unanimous(readings: Iterable[T | None]) -> T | None:
    """Return the value that all the readings share, or None if they differ or there are none."""
    distinct = set(readings)
    return distinct.pop() if len(distinct) == 1 else None


def _number_in(match: re.Match[str], high: float) -> float | None:
    """Return the number in a match, so that "$45k" gives 45000.

    It is None for a range such as "6 to 8", a score on another scale, or a number that the reply's end may have cut.
    """
    if match["span"] or match["cut"] or (match["top"] and float(match["top"]) != high):
        return None
    digits = re.sub(r"[^\d.-]", "", match["answer"])
    return float(digits) * _MULTIPLES.get(re.sub(r"[^a-z]", "", match["answer"]), 1)


def plain_text(reply: str, whole: bool = True) -> str:
    """Return the reply in lower case, without Markdown and with single spaces.

    The result ends in a line break if the reply is whole, and in CUT_OFF if it is not.
    """
    text = _MARKUP.sub("", reply).translate(_QUOTES).lower()
    return _SPACE.sub(lambda gap: "\n" if "\n" in gap[0] else " ", text + ("\n" if whole else CUT_OFF)).lstrip()


def _json_answers(reply: str, keys: str) -> list[Any]:
    """Return the values in a reply's JSON whose key means "the answer". `keys` names the pattern for such keys."""
    fields = (field for json_object in objects_in(reply) for field in json_object.items())
    return [value for key, value in fields if _pattern(keys).fullmatch(str(key).lower())]


def _option_pattern(option: str) -> str:
    """Return a pattern for an option and, where it is one word, its inflections: approve, approved, approval."""
    word = plain_text(option).strip()
    if not word.isalpha() or len(word) < 4:
        return re.escape(word).replace("_", r"\ ").replace(r"\ ", "[ _-]")
    stem = re.sub(r"(?:ied|ed|e|y)$", "", word)
    return rf"{word}|{stem}(?:e|es|s|ed|ing|al|ion|y|ies|ied|ying|ial)" if len(stem) > 2 else word


def _is_asserted(text: str, position: int) -> bool:
    """Tell whether the words at `position` are asserted: not under a condition, denied or doubted."""
    clause = clause_before(text, position)
    is_supposed = re.search(r"\b(?:if|unless|otherwise|whether)\b", _statement_before(text, position))
    return not (is_supposed or _pattern("denial").search(clause) or _pattern("doubt").search(clause))


def _statement_before(text: str, position: int) -> str:
    """Return the words of a sentence before `position`, back to any "but" or "however", which ends a condition."""
    return _CONTRAST.split(sentence_before(text, position))[-1]


@cache
def _phrases() -> dict[str, Any]:
    return bundled.mapping(__file__, "replies.toml")


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_phrases()[name])


@cache
def _number_patterns() -> dict[str, re.Pattern[str]]:
    """Compile the patterns of `read_number`.

    Those that find an answer have the groups `answer` (the number), `span` (the rest of a range), `top` (the 10 of
    "7/10") and `cut` (the end of a reply that was cut short).
    """
    phrases = _phrases()
    out_of = r"(?: ?/ ?| out of (?:a possible )?)"
    answer = (
        rf"(?P<answer>{_NUMBER})(?P<span>%?(?: ?[-–] ?| to | or | and ){_NUMBER}|%?[-–]\d)?"
        rf"(?:{out_of}(?P<top>\d+))?(?P<cut>[.,]?{CUT_OFF})?"
    )
    spelt, link = "|".join(phrases["number_words"]), rf"(?: {_RESTATED})?{phrases['link']}"
    fillers = rf"(?:{phrases['fillers']}\W+?){{0,6}}"
    counted_things = rf"\d+ (?!out of|because|based|since|{phrases['fillers']})[a-z]"  # "I suggest 2 interviews"
    commits = rf"(?:{phrases['number_commits']})(?! {counted_things})"  # "I would give it"
    patterns = {
        # A number in words, where it is surely a score.
        "spelt": rf"\A(?:{spelt})(?=\W*\Z|[.,])|\b(?:{spelt})(?= out of)|(?<=out of )(?:{spelt})\b",
        # Numbers that describe the scale or number a list.
        "scale": (
            r"scale (?:of |from )?-?\d+ ?(?:to|-|–) ?\d+|\d+ ?(?:to|-|–) ?\d+ scale"
            r"|\((?:\d+ ?(?:to|-|–) ?|out of )\d+\)"
            r"|\b\d+ (?:being|is|means|=) (?:the )?(?:very |most |least )?(?:low|high|best|worst|poor|likely)"
            r"|(?<=\n)\d\d?[.)](?= [a-z])|\A1[.)](?= [a-z][^\n]*\n2[.)] )"
        ),
        "final": rf"\b{phrases['final']}{link}{_OPENERS}{answer}",  # "final score: 7"
        "stated": rf"\b(?:{phrases['number_keys']}{link}|{commits}){_OPENERS}{answer}",  # "my rating is 7"
        # A number that opens the reply or its last line.
        "alone": rf"(?:\A|(?<=\n)(?=[^\n]*\n\Z)){_OPENERS}{answer}%?(?={phrases['closes']})",
        "fraction": rf"(?={_NUMBER}(?:[-–]\d+)?{out_of}){answer}",  # "7/10"
        "bare": rf"\A\W*?{fillers}{answer}\W*{fillers}\Z",  # the whole reply, as in "about 7 points"
        "money": rf"(?=[$€£]){answer}",
    }
    return {name: re.compile(pattern) for name, pattern in patterns.items()}
