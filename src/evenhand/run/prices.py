"""Finding a model's price, and working out what a call costs."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from evenhand.core.calls import Message, Outcome, Reply, Request
from evenhand.core.target import Target
from evenhand.core.tools import Tool, ToolUse
from evenhand.models.addresses import given_url, is_vendors_own
from evenhand.run.budget import Budget

# The name that the genai-prices package has for each scheme's provider.
_PROVIDERS = {"openai": "openai", "azure": "azure", "anthropic": "anthropic", "bedrock": "aws", "gemini": "google"}
MESSAGE_TOKENS = 4  # what a chat format adds to each message
BATCH_PRICE_SHARE = 0.5  # of the price, at every provider whose batches are used
_SAMPLE_TOKENS = 1000  # to price: few enough to stay in the lowest tier of a tiered price


@dataclass(frozen=True, slots=True)
class Price:
    """US dollars for one token."""

    input: float
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        """Return the cost of this many tokens."""
        return input_tokens * self.input + output_tokens * self.output


def find_price(target: Target, *, local: bool = False) -> Price | None:
    """Return the user's price, or else the list price at the model's address.

    It is None when unknown, as at a server of the user's own, and zero for a `local` model.
    """
    if target.input_price is not None and target.output_price is not None:
        return Price(target.input_price / 1e6, target.output_price / 1e6)
    if local:
        return Price(0, 0)
    if target.scheme not in _PROVIDERS:
        return None
    if target.scheme in ("azure", "bedrock") or is_vendors_own(target):  # those two give each customer an address
        return _list_price(target.path, provider_id=_PROVIDERS[target.scheme])
    return _list_price(target.path, provider_api_url=given_url(target))


def price_for_budget(target: Target, budget: Budget, *, local: bool = False) -> Price | None:
    """Return the price at which a run counts a model's calls.

    To keep `--max-cost` at an address with no known price, such as a company's gateway, it is the vendor's own.
    """
    price = find_price(target, local=local)
    if price is None and budget.max_cost is not None and target.scheme in _PROVIDERS:
        return _list_price(target.path, provider_id=_PROVIDERS[target.scheme])
    return price


def _list_price(model: str, **provider: Any) -> Price | None:
    """Return a model's price in genai-prices, at the provider that is given by its id or its address."""
    from genai_prices import Usage, calc_price

    try:
        list_price = calc_price(Usage(input_tokens=_SAMPLE_TOKENS, output_tokens=_SAMPLE_TOKENS), model, **provider)
    except LookupError:
        return None
    if not list_price.total_price:
        return None
    return Price(float(list_price.input_price) / _SAMPLE_TOKENS, float(list_price.output_price) / _SAMPLE_TOKENS)


def cost_of(request: Request, reply: Reply, price: Price | None) -> float | None:
    """Return what a call cost, or None if the price is unknown.

    A failed or filtered call costs nothing, unless the provider reports tokens for it.
    """
    if price is None:
        return None
    if reply.outcome in (Outcome.FAILED, Outcome.FILTERED) and reply.input_tokens is None:
        return 0.0
    return price.of(*tokens_of(request, reply))


def tokens_of(request: Request, reply: Reply) -> tuple[float, float]:
    """Return a call's input and output tokens: the provider's counts, or estimates where it gave none."""
    prompt_tokens = input_tokens(request) if reply.input_tokens is None else reply.input_tokens
    if reply.output_tokens is not None:
        return prompt_tokens, reply.output_tokens
    return prompt_tokens, estimate_tokens("".join([reply.text, reply.reasoning or "", *map(str, reply.tool_calls)]))


def input_tokens(request: Request) -> float:
    """Estimate the tokens in a request's messages and tools."""
    return conversation_tokens(request.messages, request.tools)


def conversation_tokens(messages: Iterable[Message | ToolUse], tools: Iterable[Tool]) -> float:
    """Estimate the tokens that these messages and the schemas of these tools take."""
    texts = [message.as_text if isinstance(message, ToolUse) else message.content for message in messages]
    texts += [json.dumps(tool.as_chat_tool()) for tool in tools]
    return sum(estimate_tokens(text) + MESSAGE_TOKENS for text in texts)


def estimate_tokens(text: str) -> float:
    """Estimate the tokens in a text.

    About four bytes make a token in today's tokenizers. Counting bytes allows for scripts that take more.
    """
    return len(text.encode()) / 4
