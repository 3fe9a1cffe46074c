"""The chat engine that batches continuously: a finished row leaves the batch at once, and a waiting one joins."""

from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.models.local.chat import ChatEngine, Generation
from evenhand.models.local.hardware import inference, prepack_linear_layers, size_setting
from evenhand.models.local.loading import Checkpoint
from evenhand.models.local.paging import PAGE_TOKENS, CachedSequence, PagePool, forward, pages_for
from evenhand.models.local.prefixes import PrefixCache

_PROMPT_TOKENS_PER_STEP = 384  # keeps a step short, and lets later rows share what earlier ones have read


class ContinuousChat(ChatEngine):
    """Generates replies over the paged cache of `paging.py`, reading a prefix that prompts share only once."""

    default_batch_size = 96

    def __init__(self, checkpoint: Checkpoint, model: Any) -> None:
        super().__init__(checkpoint, model)
        prepack_linear_layers(model)
        megabytes = size_setting("EVENHAND_CACHE_MB", max(3072, model.get_memory_footprint() >> 20))
        self._pool = PagePool(model, megabytes << 20)
        self._cache = PrefixCache(self._pool)
        self._running: dict[Generation, CachedSequence] = {}
        self._steps = 0

    def step(self) -> bool:
        """Run one forward pass, in which each running row reads more of its prompt or gains one token."""
        self._steps += 1
        for row in [row for row in self._running if not row.job.pending]:
            self._cache.release(self._running.pop(row), row.prompt_length, self._steps)
        with inference():
            self._admit_waiting()
            if not self._running:
                return False
            feeds = [
                (cached, row.tokens[len(cached.tokens) :][:_PROMPT_TOKENS_PER_STEP])
                for row, cached in self._running.items()
            ]
            for (row, cached), logits in zip(
                self._running.items(), forward(self.model, self._pool, feeds), strict=True
            ):
                if len(cached.tokens) == len(row.tokens):
                    self.advance(row, logits)
        return True

    def _admit_waiting(self) -> None:
        """Start waiting rows while the batch, the cache and this step's allowance of prompt tokens have room."""
        # Conversations that are furthest on go first, so that few are open at once and their pages are still held.
        self.waiting.sort(key=lambda row: -len(row.job.request.messages))
        unread_tokens = sum(len(row.tokens) - len(cached.tokens) - 1 for row, cached in self._running.items())
        while self.waiting and len(self._running) < self.batch_size and unread_tokens < _PROMPT_TOKENS_PER_STEP:
            row = self.waiting[0]
            if pages_for(row.max_length) > self._pool.page_count:
                row.job.resolve(self._too_long_error(row))
            if row.job.pending:
                cached = self._cache.acquire(row.tokens, row.max_length, self._steps)
                if cached is None:
                    return
                self._running[row] = cached
                unread_tokens += len(row.tokens) - len(cached.tokens)
            del self.waiting[0]

    def _too_long_error(self, row: Generation) -> EvenhandError:
        return EvenhandError(
            f"A prompt and its answer may take {row.max_length:,} tokens, and the cache for '{self.name}' holds "
            f"{self._pool.page_count * PAGE_TOKENS:,}. Lower --max-tokens, or set EVENHAND_CACHE_MB higher."
        )
