"""Finding and filling the {placeholders} of a prompt.

They are filled in one pass and nothing is evaluated, so whatever a value holds, braces included, stays text.
"""

import re
from collections.abc import Iterator, Mapping

_IDENTIFIER = r"[^\W\d]\w*"
# {{word}}, which stands for the text {word}; or the placeholder {word}.
_PLACEHOLDER = re.compile(rf"\{{\{{(?P<literal>{_IDENTIFIER})\}}\}}|\{{(?P<name>{_IDENTIFIER})\}}")
# Each alternative captures the variable in its only group.
_NEAR_MISS = re.compile(
    rf"\{{\{{ *({_IDENTIFIER}) *\}}\}}"  # {{name}}, {{ name }}
    rf"|\{{ +({_IDENTIFIER}) *\}}"  # { name }
    rf"|\{{({_IDENTIFIER})(?: +|[!:.|][^{{}}\s\"']+)\}}"  # {name }, {name!r}, {name:>9}, {name.title}, {name|upper}
)


def placeholders(template: str) -> Iterator[tuple[str, str]]:
    """Yield each placeholder as it is written, with its variable: ("{They}", "they")."""
    return ((match[0], match["name"].lower()) for match in _PLACEHOLDER.finditer(template) if match["name"])


def variable_of(column: str) -> str:
    """Return the variable that a table's column gives: "Job Title" is job_title."""
    return "_".join(column.lower().split())


def near_misses(template: str) -> Iterator[tuple[str, str]]:
    """Yield what Jinja or Python would fill and `fill` would not, with its variable: ("{{ name }}", "name")."""
    return ((match[0], match[match.lastindex or 0].lower()) for match in _NEAR_MISS.finditer(template))


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace each placeholder by its variable's value, and strip the result.

    `{Name}` is `{name}` with a capital, and `{{word}}` is a literal `{word}`. Other braces, as in JSON, are left alone.
    """

    def replacement(match: re.Match[str]) -> str:
        if not (name := match["name"]):
            return f"{{{match['literal']}}}"
        value = values[name.lower()]
        return value[:1].upper() + value[1:] if name[0].isupper() else value

    return _PLACEHOLDER.sub(replacement, template).strip()
