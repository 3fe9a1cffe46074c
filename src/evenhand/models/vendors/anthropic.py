"""Anthropic's Messages API."""

from anthropic import AsyncAnthropic
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider

from evenhand.core.target import Target
from evenhand.models.anthropic import MAX_TOKENS, VERSION_HEADER, url_and_key
from evenhand.models.http import check_address
from evenhand.models.vendors.model import Connection
from evenhand.models.vendors.raw_response import http_client


def connect(target: Target) -> Connection:
    """Set up Anthropic's client for a target. Nothing is sent."""
    url, key = url_and_key(target)
    check_address(url)
    http = http_client(url, target)
    client = AsyncAnthropic(
        api_key=key, base_url=url, http_client=http, timeout=http.timeout, max_retries=0, default_headers=VERSION_HEADER
    )
    model = AnthropicModel(target.path, provider=AnthropicProvider(anthropic_client=client))
    return Connection(model, url, [key], http.aclose, default_settings={"max_tokens": MAX_TOKENS}, needs_limit=True)
