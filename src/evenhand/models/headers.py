"""The headers that a user adds to every request with `--header`, and the secrets that a target's requests carry."""

import json
import os
import re
from collections.abc import Mapping

from evenhand.core.errors import EvenhandError
from evenhand.core.extra_fields import secrets_in
from evenhand.core.target import Target


def with_user_headers(headers: Mapping[str, str], target: Target) -> dict[str, str]:
    """Return the headers with the target's own, which take the place of any with the same name."""
    replaced = {name.lower() for name in target.headers}
    kept = {name: value for name, value in headers.items() if name.lower() not in replaced}
    return kept | {name: _value_of(name, variable) for name, variable in target.headers.items()}


def user_secrets(target: Target) -> list[str]:
    """Return the values of a target's headers and secret extra fields, in each form in which a server may echo them."""
    values = [*with_user_headers({}, target).values(), *secrets_in(target.extra)]
    values += [value.partition(" ")[2] for value in values if value.lower().startswith(("bearer ", "basic "))]
    in_json = [json.dumps(value)[1:-1] for value in values]
    return list(dict.fromkeys([*values, *in_json, *(value.replace("/", r"\/") for value in in_json)]))


def _value_of(header: str, variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    # A name that is not made of words may be the value itself, given by mistake, and so is not shown.
    is_words = re.fullmatch(r"[A-Z]{1,12}(?:_[A-Z]{1,12})*(?:_?\d)?", variable)
    source = f"the environment variable {variable}" if is_words else "its environment variable"
    if not value:
        raise EvenhandError(
            f"The header {header} takes its value from {source}, which is not set. --header takes NAME=ENV_VAR, and "
            "never the value itself."
        )
    if not (value.isascii() and value.isprintable()):
        raise EvenhandError(f"The header {header} holds a line break or another stray character. Check {source}.")
    return value
