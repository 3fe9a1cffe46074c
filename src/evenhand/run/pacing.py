"""Limiting how many calls are in flight at once, and how fast they are sent."""

import asyncio
import time
from collections import deque


class Slots:
    """A limit on calls in flight that shrinks when the server throttles and grows back as calls succeed."""

    def __init__(self, max_limit: int) -> None:
        self._max_limit = max_limit
        self.limit = float(max_limit)
        self._taken = 0
        self._last_cut_at = 0.0
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def take(self) -> None:
        """Wait for a free slot, in order of arrival."""
        if not self._waiting and self._taken < int(self.limit):
            self._taken += 1
            return
        self._waiting.append(waiter := asyncio.get_running_loop().create_future())
        await waiter

    def give_back(self) -> None:
        self._taken -= 1
        self._admit_waiting()

    @property
    def over_limit(self) -> bool:
        """Return whether more slots are taken than the limit allows, as happens just after a cut."""
        return self._taken > int(self.limit)

    def note_throttled(self, sent_at: float) -> None:
        """Cut the limit by 30%, because the server throttled a call that was sent at this monotonic time."""
        if sent_at > self._last_cut_at:  # calls sent before the last cut say nothing of the new limit
            self.limit = max(1.0, min(self.limit, self._taken) * 0.7)
            self._last_cut_at = time.monotonic()

    def note_success(self) -> None:
        """Raise the limit a little, up to its starting value."""
        if self.limit < self._max_limit:
            self.limit = min(self._max_limit, self.limit + max(0.1, 1 / self.limit))
            self._admit_waiting()

    def _admit_waiting(self) -> None:
        while self._waiting and self._taken < int(self.limit):
            waiter = self._waiting.popleft()
            if not waiter.done():
                self._taken += 1
                waiter.set_result(None)


class RateLimiter:
    """Spaces out requests, or tokens, evenly: providers enforce a minute's limit over much shorter spans."""

    def __init__(self, per_minute: float) -> None:
        self._seconds_each = 60 / per_minute
        self._free_at = 0.0
        self._lock = asyncio.Lock()

    async def wait(self, amount: float, stopped: asyncio.Event) -> None:
        """Wait until earlier callers' shares of time have passed, then book `amount` requests or tokens."""
        async with self._lock:
            while (delay := self._free_at - time.monotonic()) > 0 and not stopped.is_set():
                await pause(min(delay, 0.1), stopped)  # in short steps, as `correct` can bring the time forward
            self._free_at = time.monotonic() + amount * self._seconds_each

    def correct(self, amount: float) -> None:
        """Charge for more than was waited for, or less if negative, once the true count is known."""
        self._free_at += amount * self._seconds_each


async def pause(seconds: float, stopped: asyncio.Event) -> None:
    """Sleep, unless the run stops first."""
    try:
        async with asyncio.timeout(seconds):
            await stopped.wait()
    except TimeoutError:
        pass
