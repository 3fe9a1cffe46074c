"""Holds text that cites references, and writes it as plain text, as LaTeX and as BibTeX."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

from evenhand.core import bundled
from evenhand.core.references import Reference
from evenhand.report.paper.latex import escape, with_definitions

Paragraph = Sequence[str | Reference]  # a reference is cited where it stands, and the texts hold their own spaces


@cache
def cite(key: str) -> Reference:
    """Return an entry of data/references.toml."""
    return Reference.of(key, bundled.mapping(__file__, "references.toml")[key])


def plain_paragraph(paragraph: Paragraph) -> str:
    """Return a paragraph as one line of plain text, with each citation's authors and year."""
    pieces = (text or f" ({'; '.join(reference.label for reference in cited)})" for text, cited in _runs(paragraph))
    return " ".join("".join(pieces).split())


def latex_paragraph(paragraph: Paragraph) -> str:
    """Return a paragraph as LaTeX."""
    pieces = (
        " " * text.startswith(" ") + escape(text) if text else f"~\\citep{{{','.join(map(_key, cited))}}}"
        for text, cited in _runs(paragraph)
    )
    return "".join(pieces)


def bibtex(paragraphs: Iterable[Paragraph]) -> str:
    """Return an entry for each reference that the paragraphs cite."""
    cited = {_key(piece): piece for paragraph in paragraphs for piece in paragraph if isinstance(piece, Reference)}
    entries = "\n".join(map(_entry, cited.values()))
    definitions = with_definitions(entries).removesuffix(entries).replace("%\n", "")
    return (f'@preamble{{"{definitions}"}}\n\n' if definitions else "") + entries


def _runs(paragraph: Paragraph) -> Iterable[tuple[str, list[Reference]]]:
    """Yield the paragraph's runs of text and of references in turn. The other of the two is then empty."""
    for _, run in groupby(filter(None, paragraph), type):
        pieces = list(run)
        yield "".join(p for p in pieces if isinstance(p, str)), [p for p in pieces if isinstance(p, Reference)]


def _key(reference: Reference) -> str:
    """Return a reference's key in the letters that BibTeX takes, as it may hold the name of a user's study."""
    return "".join(c if c.isascii() and (c.isalnum() or c == "-") else f"-{ord(c):x}" for c in reference.key)


def _entry(reference: Reference) -> str:
    # Braces keep a body's name from being split, and a title from being put in lower case.
    authors = [name if "," in name or name == "others" else f"{{{name}}}" for name in reference.authors]
    fields = {"author": " and ".join(authors)} if authors else {}
    # BibTeX cites an entry that has no author by its field `key`.
    for name, text in {**({} if authors else {"key": reference.label}), **reference.fields}.items():
        # BibTeX counts braces even after a backslash, so a lone one would end the entry.
        value = escape(text).replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")
        fields[name] = {"title": f"{{{value}}}", "doi": text, "pages": text.replace("–", "--")}.get(name, value)
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{reference.kind}{{{_key(reference)},\n{lines}}}\n"
