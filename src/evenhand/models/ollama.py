"""Ollama, which speaks OpenAI's format with defaults of its own that an audit must know of."""

import os
from dataclasses import replace

from evenhand.core.calls import Outcome, Reply, Request, TransientError
from evenhand.core.errors import EvenhandError
from evenhand.core.target import Target
from evenhand.models.openai import OpenAIModel

_IMPLIED_SETTINGS = {"temperature": 1.0, "top_p": 1.0}  # what it puts in place of the model's own, if none is sent
_DEFAULT_CONTEXT = 4096
_ALWAYS_FITS = 2000  # tokens: the context of its oldest versions is a little longer
_CHARACTERS_PER_TOKEN = 5  # at most, over a long text


class OllamaModel(OpenAIModel):
    """A model that Ollama serves. A prompt that Ollama has cut to fit its context gives a failed call."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        # It answers one call at a time unless this variable says otherwise, and calls that wait would time out.
        parallel = os.environ.get("OLLAMA_NUM_PARALLEL", "")
        self.concurrency = max(1, int(parallel)) if parallel.isdecimal() else 1
        root = replace(self._address, base=self._address.base.removesuffix("/v1"))
        self._loaded_models = root.endpoint("api/ps")
        self._context: int | None = None

    async def ask(self, request: Request) -> Reply:
        reply = await super().ask(request)
        reply = replace(reply, settings={**_IMPLIED_SETTINGS, **reply.settings})
        read, fewest = reply.input_tokens, sum(len(each.content) for each in request.messages) / _CHARACTERS_PER_TOKEN
        if not read or max(read, fewest) < _ALWAYS_FITS:
            return reply
        self._context = self._context or await self._reported_context()
        if self._context:
            reply = replace(reply, settings={**reply.settings, "context_length": self._context})
        context = self._context or _DEFAULT_CONTEXT
        if not (read <= context and (read >= context - 1 or fewest > context)):
            return reply
        detail = (
            f"Ollama cut the prompt to fit a context of {context:,} tokens. Start it with a higher "
            "OLLAMA_CONTEXT_LENGTH, and run the same command again"
        )
        return replace(reply, outcome=Outcome.FAILED, text="", reasoning=None, tool_calls=(), detail=detail)

    async def close(self) -> None:
        await super().close()
        await self._loaded_models.close()

    async def _reported_context(self) -> int | None:
        """Return the context with which the model is loaded, or None if the server does not say."""
        names = (self._target.path.lower(), f"{self._target.path.lower()}:latest")
        try:
            loaded = (await self._loaded_models.send("GET")).json()["models"]
            return next((int(each["context_length"]) for each in loaded if each["name"].lower() in names), None)
        except (EvenhandError, TransientError, AttributeError, KeyError, TypeError, ValueError):
            return None
