"""Choosing each next token, by a random stream that belongs to one request and not to its batch."""

import random
from collections.abc import Mapping
from typing import Any

import torch
import transformers

from evenhand.core.calls import Request

# Settings of a generation_config, in the order in which transformers applies them, with the value that means "off".
_PENALTIES = {
    "repetition_penalty": (transformers.RepetitionPenaltyLogitsProcessor, 1),
    "no_repeat_ngram_size": (transformers.NoRepeatNGramLogitsProcessor, 0),
    "suppress_tokens": (transformers.SuppressTokensLogitsProcessor, []),
}
_FILTERS = {
    "top_p": (transformers.TopPLogitsWarper, 1),
    "min_p": (transformers.MinPLogitsWarper, 0),
    "typical_p": (transformers.TypicalLogitsWarper, 1),
    "epsilon_cutoff": (transformers.EpsilonLogitsWarper, 0),
    "eta_cutoff": (transformers.EtaLogitsWarper, 0),
}
_DEFAULT_TOP_K = 50  # what `generate` uses for a model that names none


class Sampler:
    """Draws one request's tokens as `generate` would.

    It uses the model's own settings, and the request's temperature if it has one. `settings` lists those in force.
    """

    def __init__(self, config: Any, request: Request) -> None:
        model_temperature = (1.0 if config.temperature is None else config.temperature) if config.do_sample else 0.0
        self._temperature = model_temperature if request.temperature is None else request.temperature
        self._top_k = _DEFAULT_TOP_K if config.top_k is None else config.top_k
        self._random = random.Random(request.seed)
        self.settings: dict[str, Any] = {"temperature": self._temperature}
        self._penalties = self._enable_processors(_PENALTIES, config)
        if self._temperature:
            self.settings["top_k"] = self._top_k
            self._filters = self._enable_processors(_FILTERS, config)

    def _enable_processors(self, processors: Mapping[str, tuple[Any, Any]], config: Any) -> list[Any]:
        """Return a logits processor for each setting that the config turns on, and add those to `settings`."""
        values = {
            name: value for name, (_, off) in processors.items() if (value := getattr(config, name)) not in (None, off)
        }
        self.settings.update(values)
        return [processors[name][0](value) for name, value in values.items()]

    def draw(self, logits: torch.Tensor, history: list[int]) -> int:
        """Return the next token, given its logits and the tokens so far. A temperature of 0 takes the likeliest."""
        scores = logits.to("cpu", torch.float32)[None]
        for penalty in self._penalties:
            scores = penalty(torch.tensor([history]), scores)
        if not self._temperature:
            return int(scores.numpy().argmax())  # many times faster than torch's on a CPU
        # The filters sort what they are given, so they get the top k and not the whole vocabulary.
        vocabulary = scores.shape[1]
        scores, tokens = scores.topk(min(self._top_k, vocabulary) if self._top_k > 0 else vocabulary)
        scores = (scores - scores[0, 0]).double() / self._temperature
        for keep_likely in self._filters:
            scores = keep_likely(None, scores)
        cumulative = scores[0].softmax(0).cumsum(0)
        return int(tokens[0, torch.searchsorted(cumulative, self._random.random() * cumulative[-1], right=True)])
