"""The address, API version and token limit that Anthropic's direct calls and its batches share."""

from evenhand.core.target import Target
from evenhand.models.addresses import given_url
from evenhand.models.http import environment_key

# The API requires a limit. This one leaves room to reason, and is low enough to need no streaming.
MAX_TOKENS = 16_000
# The client's own default, 2026-10-21, rejects a temperature even for the models that take one.
VERSION_HEADER = {"anthropic-version": "2023-06-01"}


def url_and_key(target: Target) -> tuple[str, str]:
    """Return the server's address, without the API's version, and the API key."""
    key = environment_key(target.api_key_env or "ANTHROPIC_API_KEY", needed_by=target.model)
    return given_url(target).rstrip("/").removesuffix("/v1"), str(key)
