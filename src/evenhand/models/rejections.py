"""Finding out from a server's errors which settings it does not take."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable

from evenhand.core.calls import Reply, Request
from evenhand.core.errors import EvenhandError
from evenhand.core.target import Target
from evenhand.models.http import Response
from evenhand.models.settings import requested_settings

_REJECTION_WORDING = re.compile(
    r"unsupported|(?:not|n't) support|deprecated|unrecognized|unknown|unexpected|not permitted|not allowed|extra"
    r"|at the same time|only \S+ is (?:allowed|supported)|(?:may|can) only be|is fixed",
    re.IGNORECASE,
)


def rejected_setting(error: str, sent_settings: Iterable[str]) -> str | None:
    """Return the setting that an error says the model does not take, or None if the error is about something else.

    If the error names several of the settings that were sent, the first that it names is returned.
    """
    if not _REJECTION_WORDING.search(error):
        return None
    return min((name for name in sent_settings if name in error), key=error.index, default=None)


def check_extra_fields(target: Target, error: Response) -> None:
    """Raise if an error rejects one of the target's extra fields, or its value.

    Such a field is never dropped as a temperature is: it is likely to be mistyped, and it may decide what is audited.
    """
    message = error.describe()
    if not (_REJECTION_WORDING.search(message) or re.search(r"invalid|should be|must be", message, re.IGNORECASE)):
        return
    for name in target.extra:
        # As a name: in quotes, or before a colon or a nested name. Only one such as top_k is clear without those.
        spelling = ".?".join(map(re.escape, name.split("_")))
        as_name = rf"\b{spelling}\b" if "_" in name else rf"""['"`]{spelling}['"`.]|\b{spelling}(?::|\.\w)"""
        if re.search(as_name, message, re.IGNORECASE):
            raise EvenhandError(f"{target.model} rejects the extra field '{name}' ({message}). Mend or remove it.")


class SettingsProbe:
    """Wraps a model's `ask` so that the first call with settings goes alone, while the others with settings wait.

    That call finds out which settings the server rejects, so each is rejected once and not by every call in flight.
    """

    def __init__(self, ask: Callable[[Request], Awaitable[Reply]]) -> None:
        self._ask = ask
        self._probed = False
        self._lock = asyncio.Lock()

    async def ask(self, request: Request) -> Reply:
        if not self._probed and requested_settings(request):
            async with self._lock:
                if not self._probed:
                    try:
                        return await self._ask(request)
                    finally:
                        self._probed = True
        return await self._ask(request)
