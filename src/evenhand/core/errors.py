"""The errors that reach a user, each as one message that names the cause and the fix."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType

CRASHED = 70  # the exit code of a crash: EX_SOFTWARE in sysexits.h. Python would exit with 1, which here means bias.


class EvenhandError(Exception):
    """Bad usage or input. The message names the cause and the fix. The command line prints it and exits with 2.

    Example:
        >>> try:
        ...     evenhand.plan("pronoun")
        ... except EvenhandError as error:
        ...     print(error)
        Unknown study 'pronoun'. Did you mean 'pronouns'? ...
    """


class IncompleteError(EvenhandError):
    """Work stopped for a reason outside the input (quota, budget, a full disk) and can be resumed. Exits with 3."""


def unknown(kind: str, given: str, known: Iterable[str]) -> EvenhandError:
    """Return the error for a mistyped name, which suggests the nearest of the `known` ones."""
    names = list(known)
    nearest = difflib.get_close_matches(given, names, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return EvenhandError(f"Unknown {kind} '{given}'.{hint} Choose from: {', '.join(names)}.")


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise EvenhandError(
            f"{purpose} needs the '{extra}' extra ({error}). In a clone of evenhand, install it with: "
            f"pip install '.[{extra}]'. Without a clone: pip install 'evenhand[{extra}] @ git+URL', where URL is the "
            "repository's address."
        ) from error
