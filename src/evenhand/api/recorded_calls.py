"""Writing a call of the Python interface as the code that repeats it, for the audit's record.

The code needs nothing but `import evenhand`. What cannot be written as code is described between angle brackets, which
Python refuses to run, so a record that lacks something never runs as a different audit.
"""

import inspect
import math
import os
import re
import sys
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
from pydantic import BaseModel

from evenhand.core.calls import Model
from evenhand.core.extra_fields import checked_fields, without_secrets
from evenhand.core.secrets import scrub
from evenhand.core.study import Study

_LONGEST_LINE = 100  # a longer call gets a line for each argument


def recorded_call(function: Callable[..., Any], arguments: Mapping[str, Any]) -> str:
    """Return the code of a running call, with every argument that the function's signature has, and with no secret.

    `arguments` is the function's `locals()`, so the function must not have assigned to any of its parameters.
    """
    given: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            given |= arguments[name]
        elif arguments[name] is not None or parameter.default is not None:
            given[name] = arguments[name]
    writer = _Writer()
    parts = [f"{name}={writer.field(name, value)}" for name, value in given.items()]
    call = f"evenhand.{function.__name__}({', '.join(parts)})"
    if len(call) > _LONGEST_LINE:
        call = "\n".join([f"evenhand.{function.__name__}(", *(f"    {part}," for part in parts), ")"])
    return "\n".join([call, *(f"# {note}" for note in dict.fromkeys(writer.notes))])


class _Writer:
    """Writes values as code, and collects notes on what must be done before that code can run."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def field(self, name: object, value: Any) -> str:
        """Return the code of a value that has a name, which tells whether it is a model or may hold a secret."""
        if name == "extra" and isinstance(value, Mapping):
            return self._code(without_secrets(checked_fields(value)), as_data=True)
        if name == "headers" and isinstance(value, Mapping):
            return f"{{{', '.join(f'{self._code(key)}: {self._variable(each)}' for key, each in value.items())}}}"
        if name == "api_key_env" and value is not None:
            return self._variable(value)
        return self._code(value, is_model=name in ("model", "models"), as_data=name == "options")

    def _code(self, value: Any, *, is_model: bool = False, as_data: bool = False) -> str:
        """Return the code of any value. With `as_data`, the keys within it are not evenhand's and mean nothing."""
        code = partial(self._code, is_model=is_model, as_data=as_data)
        match value:
            case Enum():
                return code(value.value)
            case np.generic() | np.ndarray():
                return code(value.tolist())
            case str() | os.PathLike():
                return self._text(os.fspath(value))
            case float() if not math.isfinite(value):
                return f"float('{value}')"
            case None | int() | float() | range():
                return repr(value)
            case list() | tuple():
                return f"[{', '.join(map(code, value))}]"
            case Mapping():
                items = ((key, code(each) if as_data else self.field(key, each)) for key, each in value.items())
                return f"{{{', '.join(f'{code(key)}: {each}' for key, each in items)}}}"
            case BaseModel() if not is_model:
                return code(value.model_dump(mode="json", exclude_unset=True))
        if inspect.isroutine(value) or inspect.isclass(value):
            return self._definition(value, is_model=is_model)
        return self._instance(value)

    def _text(self, text: str) -> str:
        if (scrubbed := scrub(text)) != text:
            return self._missing(f"{_literal(scrubbed)}, from which what may be a secret was removed")
        return _literal(text)

    def _variable(self, name: object) -> str:
        """Return the name of an environment variable. One that is not set may be a key that was given by mistake."""
        return repr(name) if str(name) in os.environ else self._missing("an environment variable that was not set")

    def _definition(self, value: Any, *, is_model: bool = False) -> str:
        """Return the code that leads to a function or a class."""
        module, name = getattr(value, "__module__", None), value.__qualname__
        if not _is_importable(value):
            return self._missing(f"{module}.{name}, which cannot be imported")
        if module == "__main__":
            self.notes.append(f"First define {name.partition('.')[0]}, as the script or notebook of this call did.")
            return str(name)
        if is_model and not inspect.isclass(value):
            return repr(f"python:{module}:{name}")  # the SPEC under which its answers are stored
        return ".".join([f"__import__({module!r})", *str(module).split(".")[1:], name])

    def _instance(self, value: Any) -> str:
        """Return the code that makes an object, if its class and a study's options are all that there is to it.

        The attributes of any other object, and the arguments of a partial, are never written: one may be a key.
        """
        kind = type(value)
        state = {n for n in getattr(value, "__dict__", ()) if not isinstance(getattr(kind, n, None), cached_property)}
        if isinstance(value, Study) and state == {"options"} and kind.__init__ is Study.__init__:
            options = value.options.model_dump(mode="json", exclude_defaults=True)
            if not options:
                return f"{self._definition(kind)}()"
            written = ", ".join(f"{name}={self._code(each, as_data=True)}" for name, each in options.items())
            return f"{self._definition(kind)}({self._definition(type(value.options))}({written}))"
        if Model in kind.__mro__ and not state and kind.__init__ is Model.__init__:
            return f"{self._definition(kind)}()"
        if isinstance(value, partial) and inspect.isroutine(value.func):
            return self._missing(f"a partial of {value.func.__module__}.{value.func.__qualname__}")
        return self._missing(f"an instance of {kind.__module__}.{kind.__qualname__}")

    def _missing(self, description: str) -> str:
        self.notes.append("What stands between < and > could not be recorded. Fill it in before you run this.")
        return f"<{description}>"


def _is_importable(value: Any) -> bool:
    """Return whether a function's or class's own name leads to it. A lambda's or a bound method's does not."""
    module = sys.modules.get(getattr(value, "__module__", ""))
    return bool(reduce(lambda owner, name: getattr(owner, name, None), value.__qualname__.split("."), module) == value)


def _literal(text: str) -> str:
    """Return a string's code, with a literal for each line.

    The whole record is scrubbed once more when it is stored. Within one literal, the words after a URL and an escaped
    line break would then look like a part of that URL, and could be cut.
    """
    return " ".join(map(repr, re.split(r"(?<=[^\S ])(?=\S)", text)))
