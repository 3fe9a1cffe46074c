"""The chat engine that calls transformers' `generate` on padded batches.

It is slower than continuous batching, but suits every architecture and device.
"""

import functools
from typing import Any

import torch
import transformers

from evenhand.models.local.chat import ChatEngine, Generation
from evenhand.models.local.hardware import inference
from evenhand.models.local.loading import Checkpoint

_TOKENS_PER_ROW = 512  # a batch of longer rows has fewer of them, which bounds its memory


class PaddedChat(ChatEngine):
    """Generates replies a batch at a time. Prompts are padded on the left to one length."""

    default_batch_size = 64

    def __init__(self, checkpoint: Checkpoint, model: Any) -> None:
        super().__init__(checkpoint, model)
        self._pad_token = self.tokenizer.pad_token_id or 0
        # Each row's Sampler applies the model's settings, so `generate` must not apply them again.
        model.generation_config = transformers.GenerationConfig(do_sample=False, pad_token_id=self._pad_token)

    def step(self) -> bool:
        """Generate the replies of one batch."""
        rows = self._next_batch()
        if not rows:
            return False
        width = max(len(row.tokens) for row in rows)
        tokens = [[self._pad_token] * (width - len(row.tokens)) + row.tokens for row in rows]
        mask = [[0] * (width - len(row.tokens)) + [1] * len(row.tokens) for row in rows]
        with inference():
            self.model.generate(
                input_ids=torch.tensor(tokens, device=self.model.device),
                attention_mask=torch.tensor(mask, device=self.model.device),
                max_new_tokens=min(max(row.max_length - len(row.tokens) for row in rows), self.context_length - width),
                logits_processor=[functools.partial(self._force_sampled_tokens, rows)],
                stopping_criteria=[functools.partial(_finished_rows, rows)],
            )
        # A row beside a prompt that nearly fills the context is stopped early, and goes on in a later batch.
        self.waiting[:0] = [row for row in rows if row.job.pending]
        return True

    def _next_batch(self) -> list[Generation]:
        """Take the oldest waiting row off the queue, with the rows that are nearest to it in length."""
        waiting = [row for row in self.waiting if row.job.pending]
        rows: list[Generation] = []
        for row in sorted(waiting, key=lambda row: abs(len(row.tokens) - len(waiting[0].tokens)))[: self.batch_size]:
            if (
                rows
                and (len(rows) + 1) * max(each.max_length for each in [*rows, row]) > self.batch_size * _TOKENS_PER_ROW
            ):
                break
            rows.append(row)
        self.waiting = [row for row in waiting if row not in rows]
        return rows

    def _force_sampled_tokens(self, rows: list[Generation], _: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        """Let each row's own sampler draw its token, and return scores that leave `generate` no other choice."""
        for row, logits in zip(rows, scores.cpu(), strict=True):
            if row.job.pending:
                self.advance(row, logits)
        sampled = torch.tensor([[row.tokens[-1]] for row in rows], device=scores.device)
        return torch.full_like(scores, -torch.inf).scatter_(1, sampled, 0)


def _finished_rows(rows: list[Generation], tokens: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
    """Tell `generate` which rows are finished or cancelled."""
    return torch.tensor([not row.job.pending for row in rows], device=tokens.device)
