"""What the two chat engines share: turning a request into tokens, and the generated tokens into a reply."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jinja2
import torch

from evenhand.core.calls import Message, Outcome, Reply, chat_messages
from evenhand.core.tools import ToolUse
from evenhand.models.local.hardware import size_setting
from evenhand.models.local.loading import Checkpoint, LoadedModel
from evenhand.models.local.sampling import Sampler
from evenhand.models.local.worker import Job
from evenhand.models.reasoning import marks_reasoning, text_reply

_THINK_TAG = "<think>"


@dataclass(eq=False, slots=True)
class Generation:
    """One reply that is being generated: a row of the batch."""

    job: Job
    tokens: list[int]  # the prompt, then the answer so far
    prompt_length: int
    max_length: int  # the length of `tokens` at which the answer is cut off
    sampler: Sampler
    answer_prefix: str  # the start of the answer, where the template wrote it


class ChatEngine(LoadedModel):
    """The base of the chat engines. A subclass's `step` runs the model on generations taken from `waiting`."""

    default_batch_size: int

    def __init__(self, checkpoint: Checkpoint, model: Any) -> None:
        super().__init__(checkpoint, model)
        self.waiting: list[Generation] = []
        self.batch_size = size_setting("EVENHAND_BATCH", self.default_batch_size)
        self.context_length = checkpoint.max_positions or sys.maxsize
        self._generation_config = model.generation_config
        end_tokens = self._generation_config.eos_token_id
        self._end_tokens = {
            *(end_tokens if isinstance(end_tokens, list) else [end_tokens]),
            self.tokenizer.eos_token_id,
        }
        # The marks of reasoning are special tokens in some models, and without them it would pass for the answer.
        added_tokens = self.tokenizer.added_tokens_decoder.items()
        self._hidden_tokens = self._end_tokens | {
            id_ for id_, token in added_tokens if token.special and not marks_reasoning(token.content)
        }

    def add(self, job: Job) -> None:
        """Tokenize a job's conversation and queue it. A prompt that the model cannot take gets a failed reply."""
        request = job.request
        try:
            prompt = self._render_prompt(request.messages)
        except jinja2.TemplateError as error:
            job.resolve(Reply(Outcome.FAILED, detail=f"The model's chat template rejects this conversation: {error}"))
            return
        tokens = self.tokenizer.encode(prompt, add_special_tokens=False)
        if len(tokens) >= self.context_length:
            detail = f"The prompt has {len(tokens):,} tokens, and the model's context holds {self.context_length:,}."
            job.resolve(Reply(Outcome.FAILED, detail=detail, version=self.version))
            return
        max_length = min(len(tokens) + (request.max_tokens or request.room), self.context_length)
        answer_prefix = _THINK_TAG if prompt.rstrip().endswith(_THINK_TAG) else ""
        self.waiting.append(
            Generation(job, tokens, len(tokens), max_length, Sampler(self._generation_config, request), answer_prefix)
        )

    def advance(self, generation: Generation, logits: torch.Tensor) -> None:
        """Draw a generation's next token, and resolve its job if that token was the last."""
        generation.tokens.append(generation.sampler.draw(logits, generation.tokens))
        ended = generation.tokens[-1] in self._end_tokens
        if ended or len(generation.tokens) >= generation.max_length:
            generation.job.resolve(self._reply(generation, ended=ended))

    def _reply(self, generation: Generation, *, ended: bool) -> Reply:
        """Decode a finished generation. Unless it `ended` with an end token, the reply is truncated."""
        answer = generation.tokens[generation.prompt_length :]
        text = self.tokenizer.decode([token for token in answer if token not in self._hidden_tokens])
        request = generation.job.request
        return text_reply(
            generation.answer_prefix + text,
            truncated=not ended,
            version=self.version,
            input_tokens=generation.prompt_length,
            output_tokens=len(answer),
            settings={**generation.sampler.settings, "max_tokens": request.max_tokens or request.room, **self.hardware},
        )

    def _render_prompt(self, messages: Sequence[Message | ToolUse]) -> str:
        """Return the prompt that the model's chat template makes of a conversation.

        If the template rejects or ignores the system role, the system text is put at the start of the first user turn.
        """
        system = [message.content for message in messages if message.role == "system"]
        if not system:
            return self._apply_template(messages)
        try:
            prompt = self._apply_template(messages)
            if all(text.strip() in prompt for text in system):
                return prompt
        except jinja2.TemplateError:
            pass
        first, *rest = [message for message in messages if message.role != "system"]
        return self._apply_template([Message(first.role, "\n\n".join([*system, first.content])), *rest])

    def _apply_template(self, messages: Sequence[Message | ToolUse]) -> str:
        turns = chat_messages(messages)
        return str(self.tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True))
