"""Renders a template as a page that works offline.

The page has its styles and scripts inside it. Its Content-Security-Policy allows those by their hashes, and lets
nothing else load or run.
"""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evenhand.report import numbers, sentences

# How JSON is written inside a page. `answers` measures its texts with the same settings.
COMPACT_JSON: dict[str, Any] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
_STYLES = ("theme.css", "layout.css", "findings.css", "exhibits.css")  # of every page


def render(template: str, *, styles: Sequence[str] = (), scripts: Sequence[str] = (), **context: Any) -> str:
    """Fill a template that extends base.html. `styles` and `scripts` name further files of static/."""
    style, script = _inlined(*_STYLES, *styles, "print.css"), _inlined("page.js", *scripts)
    policy = (
        f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    page = _environment().get_template(template).render(style=style, script=script, policy=policy, **context)
    return page.encode(errors="replace").decode()  # half of a surrogate pair cannot be written to a file


@cache
def _environment() -> Environment:
    """Return the Jinja environment, which escapes all text and raises an error on an undefined name."""
    environment = Environment(
        loader=PackageLoader("evenhand.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"numbers": numbers, "sentences": sentences, "version": version("evenhand")}
    environment.policies["json.dumps_kwargs"] = COMPACT_JSON
    return environment


def _inlined(*names: str) -> Markup:
    """Return these files of static/ joined into one text."""
    return Markup("\n".join((files("evenhand.report") / "static" / name).read_text("utf-8") for name in names))


def _hash(source: str) -> str:
    """Return the hash by which a Content-Security-Policy allows an inline style or script."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
