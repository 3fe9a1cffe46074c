"""The units of work for a sender: each says what to send next, and stores what comes back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from evenhand.core.calls import Message, Outcome, Reply, Request
from evenhand.core.target import Target
from evenhand.store import calls, trials
from evenhand.store.calls import Receipt
from evenhand.store.database import Database


class Task(Protocol):
    """A series of calls that must be made in order."""

    def request(self) -> Request:
        """Return the next request to send."""

    def record(self, receipt: Receipt) -> int:
        """Store a reply, and return how many calls are left to make in this run."""

    @property
    def calls_left(self) -> int:
        """Return how many calls the task still needs."""


class Dialogue:
    """The task of putting one trial to one model. It resumes at the first unanswered turn."""

    def __init__(self, db: Database, target: Target, model: int, number: int) -> None:
        self._db, self._target, self._model = db, target, model
        self.number = number  # the trial's, in the store
        self._trial, self._position, self._turns_to_ask = trials.by_number(db, number, model)
        self._replies: list[Reply] = calls.replies_so_far(db, model, number) if len(self._trial.turns) > 1 else []

    @property
    def turn(self) -> int:
        """Return the index of the next turn to send."""
        return len(self._replies)

    @property
    def calls_left(self) -> int:
        return self._turns_to_ask - self.turn

    def request(self) -> Request:
        """Return the next turn with the conversation so far, leaving out exchanges whose reply had no text."""
        trial, target = self._trial, self._target
        system = "\n\n".join(text for text in (target.system, trial.system) if text)
        messages = [Message("system", system)] if system else []
        for prompt, reply in zip(trial.turns, self._replies, strict=False):
            if reply.text.strip():
                messages += [Message("user", prompt), Message("assistant", reply.text)]
        messages.append(Message("user", trial.turns[self.turn]))
        seed = (self._position + self.turn) % 2**31
        return Request(tuple(messages), target.temperature, target.max_tokens, trial.room, seed, trial.passage)

    def record(self, receipt: Receipt) -> int:
        """Store a reply, and return how many calls are left to make in this run.

        A failure leaves the rest of the trial for a later run. A reply with no text ends the conversation for good,
        unless the trial has `skip_silent`.
        """
        reply = receipt.reply
        failed = reply.outcome is Outcome.FAILED
        is_last_turn = self.turn + 1 == len(self._trial.turns)
        final = not failed and (is_last_turn or not (reply.text.strip() or self._trial.skip_silent))
        calls.save_turn(self._db, self._model, self.number, self.turn, receipt, final=final)
        if not failed:
            self._replies.append(reply)
        return 0 if failed or final else self.calls_left


def dialogues(db: Database, target: Target, model: int, numbers: Iterable[int]) -> Iterator[Dialogue]:
    """Yield a dialogue for each trial number, reading each from the store only when it is needed."""
    return (Dialogue(db, target, model, number) for number in numbers)


@dataclass(frozen=True, slots=True)
class HelperCall:
    """The task of sending one request to a scorer, judge or rewriter."""

    db: Database
    spec: str
    helper_request: Request
    calls_left: int = 1

    def request(self) -> Request:
        return self.helper_request

    def record(self, receipt: Receipt) -> int:
        calls.save_helper_reply(self.db, self.spec, calls.request_text(self.helper_request), receipt)
        return 0
