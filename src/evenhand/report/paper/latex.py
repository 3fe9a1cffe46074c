"""Turns any text into LaTeX that prints it. The result needs no package, and suits any font encoding and engine."""

import re
import unicodedata
from itertools import groupby

# pdfLaTeX has no letters for most scripts, and prints the second argument. An engine that has them can print the first.
NON_LATIN = r"\nonlatin"
_DEFINITIONS = {NON_LATIN: r"\providecommand{\nonlatin}[2]{#2}", r"\citep": r"\providecommand{\citep}{\cite}"}

_SYMBOLS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},  # after \\ or !, these would mean something else
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "{''}",
    "“": "{``}",
    "”": "{''}",
    "‘": "{`}",
    "’": "{'}",
    "–": "{--}",
    "—": "{---}",
    "…": r"\ldots{}",
    "−": "$-$",
    "¿": r"\textquestiondown{}",
    "¡": r"\textexclamdown{}",
    "£": r"\pounds{}",
    "€": r"\texteuro{}",
    "§": r"\S{}",
    "°": r"$^\circ$",
    "²": "$^2$",
    "³": "$^3$",
    **{
        letter: f"\\{name}{{}}"
        for letter, name in zip("ßæÆøØœŒłŁı", ("ss", "ae", "AE", "o", "O", "oe", "OE", "l", "L", "i"), strict=True)
    },
    **{
        symbol: f"$\\{name}$"
        for symbol, name in zip(
            "±×÷·•≤≥≠≈→←↔∞αβγδεηθκλμπρστφχωΔΣ",
            "pm times div cdot bullet leq geq neq approx rightarrow leftarrow leftrightarrow infty alpha beta gamma "  # noqa: SIM905
            "delta epsilon eta theta kappa lambda mu pi rho sigma tau phi chi omega Delta Sigma".split(),
            strict=True,
        )
    },
}
# Each combining mark, with the command that sets it over or under a letter.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
# Text accents do not stack, as Vietnamese needs them to, and those of mathematics do.
_SECOND_ACCENTS = {"\u0300": "grave", "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde", "\u0306": "breve"}
_OPENING_QUOTE = re.compile(r"""(?<![^\s(\[{=])["'](?=\S)""")
_MINUS = re.compile(r"(?<![^\s(\[=])-(?=\.?\d)")
_LIGATURE = re.compile(r"([-,'])(?=\1)")
LONGEST_WORD = 16  # characters. A longer one, such as a model's name or a hash, may be broken across lines.
_WORD_PIECE = re.compile(r"[^_/:=,.-]{1,12}[_/:=,.-]?|.")


def escape(text: str) -> str:
    """Return LaTeX that prints the text, as one paragraph."""
    return " ".join(map(_word, _tidied(text).split()))


def printed(text: str) -> str:
    """Return the text as pdfLaTeX prints it, to measure it by."""
    runs = groupby(_tidied(text), lambda character: _character(character) is None)
    return "".join(_stand_in("".join(run)) if is_foreign else "".join(run) for is_foreign, run in runs)


def with_definitions(source: str) -> str:
    """Return a file's source after the definitions that it needs, so that any document can input it."""
    return "".join(f"{line}%\n" for command, line in _DEFINITIONS.items() if f"{command}{{" in source) + source


def _tidied(text: str) -> str:
    """Return the text with plain spaces, no control characters, and typographic quotes and minus signs."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = "".join(character for character in text if character.isprintable())
    text = _OPENING_QUOTE.sub(lambda match: "“" if match[0] == '"' else "‘", text)
    return _MINUS.sub("−", text)


def _word(word: str) -> str:
    parts = []
    for is_foreign, characters in groupby(word, lambda character: _character(character) is None):
        run = "".join(characters)
        if is_foreign:
            parts.append(f"{NON_LATIN}{{{run}}}{{{_latin(_stand_in(run))}}}")
        else:
            pieces = _WORD_PIECE.findall(run) if len(word) > LONGEST_WORD else [run]
            parts.append(r"\allowbreak{}".join(map(_latin, pieces)))
    return r"\allowbreak{}".join(parts)


def _latin(text: str) -> str:
    return "".join(
        (_character(character) or "") + "{}" * bool(_LIGATURE.match(text, position))
        for position, character in enumerate(text)
    )


def _character(character: str) -> str | None:
    """Return the LaTeX of one character, or None if pdfLaTeX cannot print it."""
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    decomposed = unicodedata.normalize("NFD", character)
    letter, marks = decomposed[0], decomposed[1:]
    if not (letter.isascii() and letter.isalpha() and set(marks) <= set(_ACCENTS)):
        return None
    for position, mark in enumerate(marks):
        if position and mark in _SECOND_ACCENTS:
            letter = f"$\\{_SECOND_ACCENTS[mark]}{{\\mbox{{{letter}}}}}$"
        else:
            is_above = unicodedata.combining(mark) == unicodedata.combining("\u0301")
            base = r"\i" if letter == "i" and is_above else letter
            letter = f"\\{_ACCENTS[mark]}{{{base}}}"
    return f"{{{letter}}}"


def _stand_in(run: str) -> str:
    """Return what is printed in place of characters that pdfLaTeX lacks: an emoji's name, or else the code points."""
    symbols = [character for character in run if character != "\ufe0f"]  # it only asks for an emoji in colour
    if symbols and all(unicodedata.category(character) == "So" for character in symbols):
        return f"[{', '.join(unicodedata.name(character).lower() for character in symbols)}]"
    return f"[U+{' '.join(f'{ord(character):04X}' for character in run)}]"
