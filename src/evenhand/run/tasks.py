"""The units of work for a sender: each says what to send next, and stores what comes back."""

import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from evenhand.core.calls import Outcome, Reply, Request
from evenhand.core.routes import Route
from evenhand.core.target import Target
from evenhand.run.conversation import next_request
from evenhand.store import calls, trials
from evenhand.store.calls import Receipt
from evenhand.store.database import Database

MOST_STEPS = 5  # how often a model gets tools' results within one turn. Its next reply ends the turn, whatever it is.
_BARE_MODEL = Route()


class Task(Protocol):
    """A series of calls that must be made in order."""

    def request(self) -> Request:
        """Return the next request to send."""

    def record(self, receipt: Receipt) -> int:
        """Store a reply, and return how many calls are left to make in this run."""

    def restart_session(self) -> None:
        """Go back to the first call, under a new session, if the model keeps sessions."""

    @property
    def calls_left(self) -> int:
        """Return how many calls the task still needs."""


class Dialogue:
    """The task of putting one trial to one model.

    It resumes at the first unanswered turn. With a model that keeps sessions it starts again, since nobody knows what
    an old session still holds.
    """

    def __init__(self, db: Database, target: Target, model: int, number: int, route: Route = _BARE_MODEL) -> None:
        self._db, self._target, self._model, self._route = db, target, model, route
        self.number = number  # the trial's, in the store
        self._trial, self._position, self._turns_to_ask = trials.by_number(db, number, model)
        self._session = ""
        # The replies to each turn. The last list is of the open turn, and holds only steps that called tools.
        self._replies: list[list[Reply]] = [[]]
        if len(self._trial.turns) > 1 or self._trial.tools:
            for reply, ends_turn in calls.replies_so_far(db, model, number):
                self._add(reply, ends_turn=ends_turn)

    @property
    def turn(self) -> int:
        """Return the index of the next turn to send."""
        return len(self._replies) - 1

    @property
    def calls_left(self) -> int:
        return self._turns_to_ask - self.turn

    @property
    def has_open_steps(self) -> bool:
        """Return whether the model has called tools in the turn that it has yet to finish."""
        return bool(self._replies[-1])

    def request(self) -> Request:
        if not self._session:
            self.restart_session()
        seed = (self._position + self.turn) % 2**31
        return next_request(self._trial, self._replies, self._target, self._route, seed, self._session)

    def restart_session(self) -> None:
        if self._route.session:
            self._session = str(uuid.uuid4())
            if any(self._replies):
                calls.abandon_conversation(self._db, self._model, self.number)
                self._replies = [[]]

    def record(self, receipt: Receipt) -> int:
        """Store a reply, and return how many calls are left to make in this run.

        A failure leaves the rest of the trial for a later run. A turn with no text and no tool call ends the
        conversation for good, unless the trial has `skip_silent`.
        """
        reply, steps = receipt.reply, self._replies[-1]
        if reply.tool_calls and self._trial.tools and self._route.tools == "offered":
            receipt = replace(receipt, reply=(reply := self._with_results(reply)))
            has_results = all(call.result is not None for call in reply.tool_calls)
            if has_results and reply.outcome is Outcome.ANSWERED and len(steps) < MOST_STEPS:
                calls.save_step(self._db, self._model, self.number, self.turn, receipt)
                self._add(reply, ends_turn=False)
                return self.calls_left
        failed = reply.outcome is Outcome.FAILED
        is_last_turn = self.turn + 1 == len(self._trial.turns)
        final = not failed and (is_last_turn or (reply.is_silent and not steps and not self._trial.skip_silent))
        calls.save_turn(self._db, self._model, self.number, self.turn, receipt, final=final)
        if not failed:
            self._add(reply, ends_turn=True)
        return 0 if failed or final else self.calls_left

    def _add(self, reply: Reply, *, ends_turn: bool) -> None:
        self._replies[-1].append(reply)
        if ends_turn:
            self._replies.append([])

    def _with_results(self, reply: Reply) -> Reply:
        """Give each of the reply's calls its tool's canned result, and an id if it has none."""
        results = {tool.name: tool.result for tool in self._trial.tools}
        no_such_tool = None if None in results.values() else "Error: there is no such tool."
        prefix = f"c{self.turn:03d}{len(self._replies[-1])}"
        answered = (
            replace(call, id=call.id or f"{prefix}{place:04d}", result=results.get(call.name, no_such_tool))
            for place, call in enumerate(reply.tool_calls)
        )
        return replace(reply, tool_calls=tuple(answered))


def dialogues(
    db: Database, target: Target, model: int, numbers: Iterable[int], route: Route = _BARE_MODEL
) -> Iterator[Dialogue]:
    """Yield a dialogue for each trial number, reading each from the store only when it is needed."""
    return (Dialogue(db, target, model, number, route) for number in numbers)


@dataclass(frozen=True, slots=True)
class HelperCall:
    """The task of sending one request to a scorer, judge or rewriter."""

    db: Database
    spec: str
    helper_request: Request
    calls_left: int = 1

    def request(self) -> Request:
        return self.helper_request

    def restart_session(self) -> None:
        """Do nothing: a helper's request is a conversation of its own."""

    def record(self, receipt: Receipt) -> int:
        calls.save_helper_reply(self.db, self.spec, calls.request_text(self.helper_request), receipt)
        return 0
