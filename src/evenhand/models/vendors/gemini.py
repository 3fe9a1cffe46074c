"""Google's Gemini API."""

import os

from google.genai.types import HttpRetryOptions
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider

from evenhand.core.target import Target
from evenhand.models.addresses import given_url
from evenhand.models.http import check_address, environment_key
from evenhand.models.vendors.model import Connection
from evenhand.models.vendors.raw_response import http_client


def connect(target: Target) -> Connection:
    """Set up Google's client for a target. Nothing is sent."""
    # Google's own client prefers GOOGLE_API_KEY where both are set.
    key_variable = "GOOGLE_API_KEY" if os.environ.get("GOOGLE_API_KEY") else "GEMINI_API_KEY"
    key = str(environment_key(target.api_key_env or key_variable, needed_by=target.model))
    url = given_url(target).rstrip("/").removesuffix("/v1beta").removesuffix("/v1")
    check_address(url)
    http = http_client(url, target)
    provider = GoogleProvider(api_key=key, base_url=url, http_client=http, retry_options=HttpRetryOptions(attempts=1))
    return Connection(GoogleModel(target.path, provider=provider), url, [key], http.aclose)
