"""Providers' batch APIs, which take many requests at once and answer within a day."""

from evenhand.core.errors import EvenhandError
from evenhand.core.target import Target
from evenhand.models.batches.anthropic import AnthropicBatches
from evenhand.models.batches.openai import OpenAIBatches
from evenhand.models.batches.service import BatchService

_SERVICES: dict[str, type[OpenAIBatches | AnthropicBatches]] = {
    "openai": OpenAIBatches,
    "azure": OpenAIBatches,
    "anthropic": AnthropicBatches,
}


def open_batches(target: Target) -> BatchService:
    """Return the batch service of the target's provider, or raise if it has none. Nothing is sent."""
    if target.scheme not in _SERVICES:
        raise EvenhandError(
            f"--batch works with openai:, azure: and anthropic: models, and not with {target.model}. Run that model "
            "in a command of its own, which may use the same folder."
        )
    return _SERVICES[target.scheme](target)
