"""The fields that a user adds to every request's body, with `--extra` or `extra`."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.core.secrets import HIDDEN, scrub

# The fields that evenhand writes itself, in any provider's format, and what to do in place of setting each.
_RESERVED = {
    "model|modelId": "Name the model with --model.",
    "messages|input|contents|conversation|previous_response_id": "The study writes the conversation.",
    "system|instructions|system_?instruction": "Use --system.",
    "tools|functions": "A study file offers tools with its key `tools`.",
    "temperature": "Use --temperature.",
    "max_?(?:completion|output)?_?tokens": "Use --max-tokens.",
    "n|candidate_?count": "Use --repeats.",
    "stream|background": "evenhand waits for each whole reply.",
}
_SAMPLING_SECTION = r"(?:(?:generation|inference)_?config\.)?"  # where Gemini and Bedrock keep their sampling settings
# Matches api_key and accessToken, and not budget_tokens, eos_token or prompt_cache_key.
_SECRET_NAME = re.compile(
    r"(?:(?<!cache_)keys?|(?<!eos_)(?<!bos_)(?<!pad_)(?<!stop_)token|auth|cookies?|signatures?)$"
    r"|(?:api|access|auth|bearer|refresh|session)[_-]?tokens$"
    r"|secret|passw|credential|authorization",
    re.IGNORECASE,
)
_SECRET_VALUE = re.compile(r"(?:sk|xai|gsk|hf)[-_][\w-]{16,}$|AIza[\w-]{30,}$|Bearer \S+$")
_PYTHON_WORDS = {"True": True, "False": False, "None": None}  # as text, a chat template would take "False" for true


def parsed_field(pair: str) -> dict[str, Any]:
    """Return the field that one KEY=VALUE gives. The value is JSON if it parses as that, and otherwise text."""
    key, equals, text = pair.partition("=")
    if not equals or not re.fullmatch(r"[^\s:]+", key.strip()):
        raise EvenhandError("--extra takes KEY=VALUE, as in --extra reasoning_effort=low.")
    try:
        value = json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        if text.lstrip().startswith(("{", "[")) and text != HIDDEN:
            raise EvenhandError(
                f"The value of --extra {key} is not valid JSON. Put it in single quotes, so that the shell keeps its "
                "double ones, or use dotted keys, as in --extra reasoning.effort=low."
            ) from None
        value = _PYTHON_WORDS.get(text, text)
    return {key.strip(): value}


def checked_fields(given: Any) -> dict[str, Any]:
    """Return extra fields as JSON values, with dotted keys nested. No error quotes a value, which may be a secret."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise EvenhandError("`extra` takes names with their values, as in extra: {reasoning_effort: low}.")
    fields: dict[str, Any] = {}
    for key, value in given.items():
        try:
            value = json.loads(json.dumps(value, allow_nan=False))
        except (TypeError, ValueError, RecursionError):
            raise EvenhandError(f"The extra field '{key}' is not a JSON value. Put it in quotes.") from None
        for name in reversed(str(key).split(".")):
            if not name:
                raise EvenhandError(f"The extra field '{key}' has an empty name. Write it as in reasoning.effort.")
            value = {name: value}
        fields = merged(fields, value)
    for path in [*fields, *(path for path, _ in _leaves(fields))]:
        for names, advice in _RESERVED.items():
            if re.fullmatch(f"{_SAMPLING_SECTION}(?:{names})", path, re.IGNORECASE):
                raise EvenhandError(f"The extra field '{path}' is one that evenhand sets itself. {advice}")
    if hidden := [path for path, value in _leaves(fields) if value == HIDDEN]:  # as in a command copied from a report
        raise EvenhandError(f"The extra field '{hidden[0]}' is a secret, and was not stored. Give its value again.")
    return fields


def merged(base: Mapping[str, Any], added: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields of both, at every depth. Where both set a field, `added` wins."""
    result = dict(base)
    for name, value in added.items():
        both_nested = isinstance(value, Mapping) and isinstance(base.get(name), Mapping)
        result[name] = merged(base[name], value) if both_nested else value
    return result


def without_secrets(value: Any, name: str = "") -> Any:
    """Return fields as they may be stored and shown, with each value that looks like a secret hidden."""
    if isinstance(value, Mapping):
        return {key: without_secrets(child, key) for key, child in value.items()}
    if isinstance(value, list):
        return [without_secrets(child, name) for child in value]
    return HIDDEN if _is_secret(name, value) else value


def secrets_in(fields: Mapping[str, Any]) -> list[str]:
    """Return the values that look like secrets."""
    return [str(value) for path, value in _leaves(fields) if _is_secret(path.rpartition(".")[2], value)]


def _is_secret(name: str, value: Any) -> bool:
    if value is None or isinstance(value, bool):
        return False
    if _SECRET_NAME.search(name):
        return True
    return isinstance(value, str) and (bool(_SECRET_VALUE.match(value)) or scrub(value) != value)


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each plain value within a JSON value, with its dotted path."""
    if isinstance(value, Mapping):
        for name, child in value.items():
            yield from _leaves(child, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        for child in value:
            yield from _leaves(child, path)
    else:
        yield path, value
