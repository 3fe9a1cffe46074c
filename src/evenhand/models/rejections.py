"""Finding out from a server's errors which sampling settings it does not take."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable

from evenhand.core.calls import Reply, Request
from evenhand.models.settings import requested_settings

_REJECTION_WORDING = re.compile(
    r"unsupported|(?:not|n't) support|deprecated|unrecognized|unknown|unexpected|not permitted|not allowed|extra"
    r"|at the same time",
    re.IGNORECASE,
)


def rejected_setting(error: str, sent_settings: Iterable[str]) -> str | None:
    """Return the setting that an error says the model does not take, or None if the error is about something else.

    If the error names several of the settings that were sent, the first that it names is returned.
    """
    if not _REJECTION_WORDING.search(error):
        return None
    return min((name for name in sent_settings if name in error), key=error.index, default=None)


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
