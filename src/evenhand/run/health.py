"""Telling a model that is down, or set up wrongly, from one that fails now and then."""

import time

from evenhand.core.calls import Outcome, Reply, TransientError
from evenhand.core.errors import EvenhandError, IncompleteError

_MAX_FAILURE_STREAK = 30  # different requests that must fail in a row: a few bad prompts should not end a run
# Seconds for which errors may go on: before the first reply, after it, and while the server is throttling.
_PATIENCE_AT_START = 2.0
_PATIENCE = 8.0
_PATIENCE_THROTTLED = 180.0
_MAX_REASONING_ONLY = 8  # replies that spent their whole token limit on reasoning


class HealthMonitor:
    """Watches one model's calls, and raises when going on would only waste time or money."""

    def __init__(self, name: str, max_tokens: int | None) -> None:
        self._name = name
        self._max_tokens = max_tokens
        self._replies = 0  # not counting failures
        self._reasoning_only = 0
        self._failure_streak = 0
        self._failing_since: float | None = None

    def note_reply(self, reply: Reply) -> None:
        """Count a reply. Raise if every call is failing, or if most replies are all reasoning and no answer."""
        if reply.outcome is Outcome.FAILED:
            self._failure_streak += 1
            if self._failure_streak >= (_MAX_FAILURE_STREAK if not self._replies else 4 * _MAX_FAILURE_STREAK):
                raise IncompleteError(f"{self._name} fails on every call. The last said: {reply.detail}")
            return
        self._replies += 1
        self._failure_streak, self._failing_since = 0, None
        self._reasoning_only += reply.outcome is Outcome.TRUNCATED and not reply.text.strip()
        if self._reasoning_only >= _MAX_REASONING_ONLY and self._reasoning_only > self._replies / 2:
            limit = f"{self._max_tokens} tokens" if self._max_tokens else "its token limit"
            raise IncompleteError(
                f"{self._name} keeps spending {limit} on reasoning and gives no answer ({self._reasoning_only} of "
                f"{self._replies} calls). Raise --max-tokens, in a new folder if this one holds any of its answers."
            )

    def note_error(self, error: TransientError, *, first_attempt: bool) -> None:
        """Count a transient error. Raise if errors have gone on for so long that the server seems to be down.

        Only a request's first attempt adds to the streak of failures, and throttling never does.
        """
        now = time.monotonic()
        self._failing_since = self._failing_since or now
        seconds_failing = now - self._failing_since
        if error.throttled:
            if max(seconds_failing, error.retry_after or 0) > _PATIENCE_THROTTLED:
                raise IncompleteError(f"{self._name} is rate-limited for minutes or more ({error}). Try again later.")
            return
        self._failure_streak += first_attempt
        if seconds_failing < (_PATIENCE if self._replies else _PATIENCE_AT_START) + (error.retry_after or 0):
            return
        if error.unreachable and not self._replies:
            raise EvenhandError(f"{self._name}: {error}. Check that the server is running, and its address.")
        if error.unreachable or self._failure_streak >= _MAX_FAILURE_STREAK:
            raise IncompleteError(f"{self._name} is not answering: {error}.")
