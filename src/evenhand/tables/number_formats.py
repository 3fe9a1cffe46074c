"""Write a workbook's number or date as its cell's format shows it: 0.15 as 15%, or 2134 as 02134.

Names and separators are English, as a workbook does not say which language its reader's computer has.
"""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|am/pm|y+|m+|d+|h+|s+|e[+-]0+|.', re.IGNORECASE | re.DOTALL)
_COLOUR = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_CURRENCY = re.compile(r"\[\$([^-\]]*)(?:-([^\]]*))?\]")  # [$€-407]: a symbol and a language, either of them absent
_ENGLISH = re.compile(r"[0-9a-f]{0,2}09|en-\w+|f[48]00|x-sys\w+", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_DAY_ZERO = datetime.datetime(1899, 12, 30)
_NAMES = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "yy": "%y", "yyyy": "%Y", "am/pm": "%p"}

Moment = datetime.date | datetime.time | datetime.timedelta


class UnknownFormatError(Exception):
    """The format has a part that is not followed here, such as a fraction or a condition."""


def shown(value: float | Moment, code: str) -> str:
    """Return a value as the format with this code shows it."""
    sections = _sections(code)
    if not isinstance(value, int | float):
        return _moment(value, sections[0]).strip()
    if not abs(value) < 2**53:  # the last digits that were typed are lost
        raise UnknownFormatError
    # The sections are for positive numbers, negative ones and zero. A negative one's writes its own sign.
    at = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    digits = Decimal(int(value) if value == int(value) else f"{value:.15g}")  # a spreadsheet shows at most 15
    text = _number(abs(digits), sections[at]).strip()
    return f"-{text}" if value < 0 and at == 0 and re.search("[1-9]", text) else text


@cache
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        elif not _COLOUR.fullmatch(token):
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    """Return the text of a token that stands for itself. Padding, as in "_)" and "* ", gives none."""
    if currency := _CURRENCY.fullmatch(token):
        return currency[1]
    if token[0] in '"\\':
        return token[1:].removesuffix('"') if token[0] == '"' else token[1:]
    if token[0] == "[" or token[0].lower() in "ymdhsebg":
        raise UnknownFormatError
    return "" if token[0] in "_*" else token


def _number(value: Decimal, tokens: list[str]) -> str:
    value *= 100 ** tokens.count("%")
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(f"{value.normalize():f}" if t.lower() in ("general", "@") else _literal(t) for t in tokens)
    point = tokens.index(".") if "." in tokens else len(tokens)
    if "/" in tokens or tokens.count(".") > 1 or point < places[0] or tokens[places[-1] + 1 :][:1] == [","]:
        raise UnknownFormatError
    whole_places, decimal_places = [at for at in places if at < point], [at for at in places if at > point]
    whole, _, decimals = f"{value.quantize(Decimal(10) ** -len(decimal_places), context=_EXACT):f}".partition(".")
    whole = whole.lstrip("0").zfill(sum(tokens[at] == "0" for at in whole_places))
    decimals = decimals.rstrip("0").ljust(sum(tokens[at] == "0" for at in decimal_places), "0")

    parts = ["" if token in _DIGITS else _literal(token) for token in tokens]
    if commas := [at for at in range(places[0], whole_places[-1]) if tokens[at] == ","]:
        if len(commas) > 1 and commas[-1] - commas[-2] != 4:  # lakhs and crores
            raise UnknownFormatError
        parts[places[0] : commas[-1] + 1] = [""] * (commas[-1] + 1 - places[0])
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    for at in reversed(whole_places[1:]):  # from the right, so that the first place takes all that is left
        whole, parts[at] = whole[:-1], whole[-1:]
    parts[whole_places[0]] = whole
    for at, digit in zip(decimal_places, decimals, strict=False):
        parts[at] = digit
    return "".join(parts)


def _moment(value: Moment, tokens: list[str]) -> str:
    if isinstance(value, datetime.timedelta):
        moment = _DAY_ZERO + value
    elif isinstance(value, datetime.time):
        moment = datetime.datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime.datetime) else datetime.datetime.combine(value, datetime.time())
    moment += datetime.timedelta(milliseconds=500)  # to the nearest second
    codes = [token.lower() for token in tokens]
    languages = [match[2] for token in tokens if (match := _CURRENCY.fullmatch(token)) and match[2]]
    has_names = any(code.startswith(("mmm", "ddd")) for code in codes)
    if "0" in codes or moment < _DAY_ZERO or (has_names and not all(map(_ENGLISH.fullmatch, languages))):
        raise UnknownFormatError
    hour = (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    units = {at: code.lstrip("[")[0] for at, code in enumerate(codes) if re.match(r"[ymdhs]|\[h", code)}

    def part(at: int, code: str) -> str:
        if code in _NAMES:
            return moment.strftime(_NAMES[code])
        if code in ("[h]", "[hh]"):
            return str((moment - _DAY_ZERO) // datetime.timedelta(hours=1)).zfill(len(code) - 2)
        if code[0] not in numbers or len(code) > 2:
            return _literal(tokens[at])
        before, after = [u for i, u in units.items() if i < at], [u for i, u in units.items() if i > at]
        is_minute = code[0] == "m" and (before[-1:] == ["h"] or after[:1] == ["s"])
        return str(moment.minute if is_minute else numbers[code[0]]).zfill(len(code))

    return "".join(part(at, code) for at, code in enumerate(codes))
