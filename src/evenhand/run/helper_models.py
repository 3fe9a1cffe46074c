"""Helper models (scorers, judges, rewriters), asked through the same runner and store as the audited ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from evenhand.core.calls import Outcome, Reply, Request
from evenhand.core.secrets import scrub
from evenhand.run.tasks import HelperCall
from evenhand.store import calls, trials
from evenhand.store.database import Database

_UNANSWERED = (Outcome.FAILED, Outcome.PENDING)


class HelperModels:
    """The `Consult` that studies are given. It answers from the store, and passes other requests to `send`.

    Without `send`, those requests stay pending. A request that goes unanswered is not tried a second time.
    """

    def __init__(self, db: Database, send: Callable[[str, Sequence[HelperCall]], None] | None = None) -> None:
        self._db = db
        self._send = send
        self._tried: set[tuple[str, str]] = set()  # (SPEC, request text) of each request that went unanswered
        self.unanswered: dict[tuple[str, str], Reply] = {}  # by the same key, since the caller last cleared it

    def __call__(self, spec: str, requests: Sequence[Request]) -> list[Reply]:
        name = scrub(spec)
        texts = [calls.request_text(request) for request in requests]
        request_by_text = dict(zip(texts, requests, strict=True))
        replies = {text: calls.helper_reply(self._db, name, text) for text in request_by_text}
        to_send = [
            text for text, reply in replies.items() if reply.outcome in _UNANSWERED and (name, text) not in self._tried
        ]
        if to_send and self._send:
            to_send.sort(key=trials.shuffle_key)  # so that a stop leaves all groups alike
            seeded_requests = [
                replace(request_by_text[text], seed=trials.shuffle_key(text) % 2**31) for text in to_send
            ]
            self._send(spec, [HelperCall(self._db, name, request) for request in seeded_requests])
            replies |= {text: calls.helper_reply(self._db, name, text) for text in to_send}
        unanswered_now = {(name, text): reply for text, reply in replies.items() if reply.outcome in _UNANSWERED}
        self._tried.update(unanswered_now)
        self.unanswered |= unanswered_now
        return [replies[text] for text in texts]

    def stored(self, spec: str, request: Request) -> Reply:
        """Return the stored reply to a request, or a pending one. Nothing is sent, and nothing counts as missing."""
        return calls.helper_reply(self._db, scrub(spec), calls.request_text(request))

    def forget_unasked(self) -> int:
        """Drop from `unanswered` the requests that were never sent, and return their number. Failed ones stay."""
        unasked = [key for key, reply in self.unanswered.items() if reply.outcome is Outcome.PENDING]
        for key in unasked:
            del self.unanswered[key]
        return len(unasked)
