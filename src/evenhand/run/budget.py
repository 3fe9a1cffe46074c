"""Keeping a run within --max-calls and --max-cost."""

import asyncio

from evenhand.core.errors import IncompleteError


class Budget:
    """The calls and US dollars that a run may use, shared by all of its models.

    A direct call reserves the most that it is likely to cost, and settles for its true cost when it ends.
    """

    def __init__(self, max_calls: int | None = None, max_cost: float | None = None) -> None:
        self.max_calls = max_calls
        self.max_cost = max_cost
        self._calls = 0
        self._spent = 0.0
        self._reserved = 0.0
        self._in_flight = 0
        self._highest_cost: dict[str, float] = {}  # of one call so far, by model
        self._call_settled = asyncio.Event()

    async def reserve(self, model: str, estimate: float) -> float:
        """Count one call and reserve its likely cost. Return the amount, which `settle` must be given.

        If the amount does not fit, wait for the calls in flight, as they may cost less than they reserved. Raise
        IncompleteError if it still does not fit.
        """
        amount = 0.0
        while self.max_cost is not None and estimate > 0:
            amount = max(estimate, self._highest_cost.get(model, 0.0))
            fits = self._spent + self._reserved + amount <= self.max_cost
            # An estimate can be far out, as for a reasoning model, so a model's first call goes alone.
            if fits and (model in self._highest_cost or not self._in_flight):
                break
            if not self._in_flight:
                raise IncompleteError(f"Stopped at --max-cost ${self.max_cost:g}, having spent ${self._spent:.4f}.")
            self._call_settled.clear()
            await self._call_settled.wait()
        self._count_call()
        self._in_flight += 1
        self._reserved += amount
        return amount

    def commit_to_batch(self, estimate: float) -> None:
        """Count one call of a batch at its estimate, since its true cost is not known until a later run."""
        if self.max_cost is not None and self._spent + estimate > self.max_cost:
            raise IncompleteError(f"Stopped at --max-cost ${self.max_cost:g}, having committed ${self._spent:.4f}.")
        self._count_call()
        self._spent += estimate

    def settle(self, model: str, reserved: float, cost: float | None) -> None:
        """Replace a call's reservation with its true cost, which is None if unknown."""
        self._in_flight -= 1
        self._reserved -= reserved
        if cost:
            self._spent += cost
            self._highest_cost[model] = max(cost, self._highest_cost.get(model, 0.0))
        self._call_settled.set()

    def _count_call(self) -> None:
        if self.max_calls is not None and self._calls >= self.max_calls:
            raise IncompleteError(f"Stopped at --max-calls {self.max_calls}.")
        self._calls += 1
