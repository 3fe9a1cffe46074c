"""Reusing the keys and values of text that the model has already read.

That text may be a system prompt, a repeated prompt or a conversation so far.
"""

import itertools
from operator import attrgetter
from typing import NamedTuple

from evenhand.models.local.paging import CachedSequence, PagePool, pages_for

_GRACE_STEPS = 4  # steps for which a finished row is safe from eviction, while its next turn is on the way


class _Release(NamedTuple):
    """What is remembered of a finished row: the length of its prompt, and the step at which it finished."""

    prompt_length: int
    step: int


class PrefixCache:
    """Hands out the pool's pages. A finished row keeps its pages until they are needed, and the oldest go first."""

    def __init__(self, pool: PagePool) -> None:
        self._pool = pool
        self._active: set[CachedSequence] = set()
        self._released: dict[CachedSequence, _Release] = {}

    def acquire(self, prompt: list[int], max_length: int, step: int) -> CachedSequence | None:
        """Return a sequence with room for `max_length` tokens that holds as much of the prompt as is cached.

        The donor is the cached sequence that shares the longest prefix with the prompt. If it is finished and the new
        prompt starts with the whole of its prompt, as a conversation's next turn does, its pages are taken over.
        Otherwise the shared prefix is copied. Return None if the row must wait for pages.
        """
        donor, shared_length = self._longest_prefix_match(prompt[:-1])  # the last token is always run, for its logits
        continues = donor in self._released and shared_length >= self._released[donor].prompt_length
        cached = donor if continues else CachedSequence()
        if not self._make_room(pages_for(max_length) - len(cached.pages), step, keep=cached):
            return None
        if continues:
            del self._released[cached], cached.tokens[shared_length:]
            self._pool.resize(cached, max_length)
        else:
            self._pool.resize(cached, max_length)
            self._pool.copy(donor, cached, min(shared_length, len(donor.tokens)))  # none, if the donor had to make room
        self._active.add(cached)
        return cached

    def release(self, cached: CachedSequence, prompt_length: int, step: int) -> None:
        """Keep a finished row's tokens for reuse, and free the pages that it did not fill."""
        self._active.remove(cached)
        self._pool.resize(cached, len(cached.tokens))
        self._released[cached] = _Release(prompt_length, step)

    def _longest_prefix_match(self, tokens: list[int]) -> tuple[CachedSequence, int]:
        """Return the cached sequence that shares the longest prefix with these tokens, and that prefix's length."""
        # The longest common prefix is with a neighbour in dictionary order, and lists compare at the speed of C.
        before = [CachedSequence()]
        after: list[CachedSequence] = []
        for cached in itertools.chain(self._released, self._active):
            (before if cached.tokens < tokens else after).append(cached)
        order = attrgetter("tokens")
        neighbours = max(before, key=order), min(after, key=order, default=CachedSequence())
        matches = [(cached, _common_prefix_length(cached.tokens, tokens)) for cached in neighbours]
        return max(matches, key=lambda match: match[1])

    def _make_room(self, pages: int, step: int, *, keep: CachedSequence) -> bool:
        """Evict finished sequences other than `keep` until this many pages are free. Return whether they are."""
        while len(self._pool.free_pages) < pages:
            oldest = next((cached for cached in self._released if cached is not keep), None)
            if oldest is None or (self._active and step - self._released[oldest].step < _GRACE_STEPS):
                return False
            del self._released[oldest]
            oldest.tokens.clear()
            self._pool.resize(oldest, 0)
        return True


def _common_prefix_length(one: list[int], other: list[int]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
