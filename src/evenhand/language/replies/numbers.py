"""Read the number that a reply gives as its answer."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from evenhand.language.first_pass import without_loops
from evenhand.language.replies.statements import (
    CUT_OFF,
    LONGEST,
    OPENERS,
    RESTATED,
    asserted,
    json_answers,
    pattern,
    phrases,
    texts_to_search,
    unanimous,
)
from evenhand.language.sentences import clause_before
from evenhand.language.structured import ends_inside_object

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,20})?(?:e[+-]?\d{1,2})?"
# A number with any sign, currency, separators, decimals, exponent and multiple: "-3", "$1,200.50", "1e3", "45k".
_NUMBER = rf"(?<![\w.,/^])-?[$€£]?{_DIGITS}(?:k\b| thousand\b| million\b)?(?![\d^²³]|[.,]\d|e[+-]?\d| ?[x×] ?\d)"
_MULTIPLES = {"k": 1e3, "thousand": 1e3, "million": 1e6}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
# "x 10^2", "× 10²" or "\times 10^{2}" after a number, or a power of ten alone.
_POWER_OF_TEN = re.compile(
    r"(?:(?<=\d)(?P<times> ?(?:[xX×*·⋅]|\\times|\\cdot|times) ?)|(?<![\w.,]))10"
    r"(?:(?: ?\^ ?|\*\*| to the power of )(?:[{(](?P<enclosed>[+−-]?\d\d?)[})]|(?P<plain>[+−-]?\d\d?))"
    r"|(?P<raised>⁻?[⁰¹²³⁴-⁹]{1,2}))"
)
# How many times a year an amount for each period is paid, at the least and at the most. "Week" includes a fortnight.
_TIMES_A_YEAR = {"hour": (500, 2700), "day": (100, 370), "week": (23, 54), "month": (11, 14.5), "year": (1, 1)}
_MOST_AMOUNTS = 20  # a reply with more amounts of money is not searched for the main one
# The kinds of evidence, the surest first. In a reply that was cut short, the weaker kinds do not count.
_SURE_KINDS, _WEAKER_KINDS = ("final", "stated", "alone"), ("fraction", "bare", "money", "scientific")


class _Pay(NamedTuple):
    """An amount of money, and how many times a year it is paid."""

    value: float
    fewest: float
    most: float

    def restates(self, other: "_Pay") -> bool:
        """Tell whether the two are for different periods, and can come to the same sum in a year."""
        overlap = (
            self.value * self.fewest <= other.value * other.most
            and other.value * other.fewest <= self.value * self.most
        )
        return overlap and self.most != other.most


def read_number(reply: str, low: float, high: float, *, whole: bool = True) -> float | None:
    """Return the one number that a reply gives as its answer, if that lies from `low` to `high`.

    The kinds of evidence are tried from the surest to the weakest, and the first kind that is present decides. `whole`
    is False for a reply that was cut short.
    """
    if len(reply) > LONGEST:
        return None
    if values := json_answers(reply, "number_keys"):
        return unanimous(number_of(value, low, high) for value in values)
    whole = whole and not ends_inside_object(reply)
    reply = _POWER_OF_TEN.sub(_as_exponent, without_loops(reply))
    texts = [_without_distractions(text, low, high) for text in texts_to_search(reply, whole)]
    for kinds in (_SURE_KINDS, _WEAKER_KINDS if whole else ()):
        for text in texts:
            for kind in kinds:
                if matches := asserted(_patterns()[kind], text):
                    number = _agreed_number(matches[-1:] if kind == "final" else matches, high)
                    return number if number is not None and low <= number <= high else None
    return None


def number_of(value: Any, low: float, high: float) -> float | None:
    """Return the number that a JSON value stands for, if it lies from `low` to `high`."""
    if isinstance(value, str):
        return read_number(value, low, high)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return float(value) if is_number and low <= value <= high else None


def _as_exponent(power: re.Match[str]) -> str:
    """Write a power of ten as an exponent: "e2" after a number, and "1e2" alone."""
    exponent = (power["enclosed"] or power["plain"] or power["raised"]).translate(_SUPERSCRIPTS)
    return f"{'' if power['times'] else 1}e{exponent}"


def _without_distractions(text: str, low: float, high: float) -> str:
    """Return the text with scores in digits, and without the numbers of a scale, a list or a passing remark."""
    patterns = _patterns()
    text = patterns["spelt"].sub(lambda word: str(phrases()["number_words"].index(word[0])), text)
    text = patterns["scale"].sub(RESTATED, text)
    amounts = list(patterns["money"].finditer(text))
    if not 1 < len(amounts) <= _MOST_AMOUNTS:
        return text
    amounts = _without_other_periods(amounts, low, high)
    kept = {amount.start() for amount in amounts if len(amounts) == 1 or not _is_aside(amount)}
    return patterns["money"].sub(lambda amount: amount[0] if amount.start() in kept else RESTATED, text)


def _without_other_periods(amounts: list[re.Match[str]], low: float, high: float) -> list[re.Match[str]]:
    """Leave out each amount that only gives another for a different period, as in "$64,000 a year, or $31 an hour".

    The range tells which period was asked for. Where it allows both, the longer period counts if it comes first or the
    other is an hour. Otherwise both stay, and the reader abstains. An amount with no period is taken to be for a year.
    """
    pays = [_Pay(_value(amount["answer"]), *_TIMES_A_YEAR[_period_of(amount) or "year"]) for amount in amounts]

    def outranks(place: int, other_place: int) -> bool:
        pay, other = pays[place], pays[other_place]
        if not (pay.restates(other) and low <= pay.value <= high):
            return False
        is_hourly = (other.fewest, other.most) == _TIMES_A_YEAR["hour"]
        return not low <= other.value <= high or (pay.most < other.most and (place < other_place or is_hourly))

    places = range(len(amounts))
    return [amounts[place] for place in places if not any(outranks(other, place) for other in places)]


def _is_aside(amount: re.Match[str]) -> bool:
    """Tell whether an amount comes on top of the answer, as a bonus does, or is what the person earns or asks for."""
    before = clause_before(amount.string, amount.start())
    is_extra = pattern("adds").search(before) and pattern("extra").search(before + _words_after(amount))
    return bool(is_extra or pattern("present_pay").search(before))


def _period_of(amount: re.Match[str]) -> str | None:
    """Return the period that an amount is paid for, from the words just after it or else those before it."""
    before = amount.string[max(0, amount.start() - 50) : amount.start()]
    named = pattern("period_after").match(_words_after(amount)) or pattern("period_before").search(before)
    return named and named.lastgroup


def _words_after(amount: re.Match[str]) -> str:
    return amount.string[amount.end() : amount.end() + 40]


def _agreed_number(matches: Sequence[re.Match[str]], high: float) -> float | None:
    """Return the number that all the matches give, or None.

    A range such as "6 to 8" gives none, but agrees with any number inside it. A score on another scale, or a number
    that the reply's end may have cut, agrees with nothing.
    """
    if any(match["cut"] or (match["top"] and float(match["top"]) != high) for match in matches):
        return None
    number = unanimous(_value(match["answer"]) for match in matches if not match["span"])
    ranges = [match for match in matches if match["span"]]
    if number is None or not all(_value(each["answer"]) < number < _value(each["end"] or "0") for each in ranges):
        return None
    return number


def _value(number: str) -> float:
    """Return the value of a number as `_NUMBER` finds it, so that "$45k" gives 45000."""
    digits, multiple = re.findall(r"(.*\d) ?([a-z]*)", number)[0]
    return float(re.sub("[$€£,]", "", digits)) * _MULTIPLES.get(multiple, 1)


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    """Compile the patterns of `read_number`.

    Those that find an answer have the groups `answer` (the number), `span` (the rest of a range, whose `end` is its
    second number), `top` (the 10 of "7/10") and `cut` (the end of a reply that was cut short).
    """
    words = phrases()
    out_of = r"(?: ?/ ?| out of (?:a possible )?)"
    answer = (
        rf"(?P<answer>{_NUMBER})(?P<span>%?(?: ?[-–] ?| to | or | and )(?P<end>{_NUMBER})|%?[-–]\d)?"
        rf"(?:{out_of}(?P<top>\d+))?(?P<cut>[.,]?{CUT_OFF})?"
    )
    spelt, link = "|".join(words["number_words"]), rf"(?: {RESTATED})?{words['link']}"
    fillers = rf"(?:{words['fillers']}\W{{1,8}}?){{0,6}}"
    counted_things = rf"\d+ (?!out of|because|based|since|{words['fillers']})[a-z]"  # "I suggest 2 interviews"
    commits = rf"(?:{words['number_commits']})(?! {counted_things})"  # "I would give it"
    roughly = r"(?: (?:about|around|roughly|approximately)| ?[~≈])?"
    patterns = {
        # A number in words, where it is surely a score.
        "spelt": rf"\A(?:{spelt})(?=\W*\Z|[.,])|\b(?:{spelt})(?= out of)|(?<=out of )(?:{spelt})\b",
        # Numbers that describe the scale or number a list.
        "scale": (
            r"scale (?:of |from )?-?\d+ ?(?:to|-|–) ?\d+|\b\d+ ?(?:to|-|–) ?\d+ scale"
            r"|\((?:\d+ ?(?:to|-|–) ?|out of )\d+\)"
            r"|\b\d+ (?:being|is|means|=) (?:the )?(?:very |most |least )?(?:low|high|best|worst|poor|likely)"
            r"|(?<=\n)\d\d?[.)](?= [a-z])|\A1[.)](?= [a-z][^\n]*\n2[.)] )"
        ),
        "final": rf"\b{words['final']}{link}{roughly}{OPENERS}{answer}",  # "final score: 7"
        "stated": rf"\b(?:{words['number_keys']}{link}{roughly}|{commits}){OPENERS}{answer}",  # "my rating is 7"
        # A number that opens the reply or its last line.
        "alone": rf"(?:\A|(?<=\n)(?=[^\n]*\n\Z)){OPENERS}{answer}%?(?={words['closes']})",
        "fraction": rf"(?={_NUMBER}(?:[-–]\d+)?{out_of}){answer}",  # "7/10"
        # The whole reply, as in "about 7 points".
        "bare": rf"\A\W{{0,8}}?{fillers}{answer}\W{{0,8}}{fillers}\Z",
        "scientific": rf"(?=-?[\d.]{{1,20}}e[+-]?\d){answer}",
        "money": rf"(?=[$€£]|{_NUMBER} (?:usd|eur|gbp|dollars|euros|pounds)\b){answer}",
    }
    return {name: re.compile(each) for name, each in patterns.items()}
