"""Finding where a hosted model is, from its target or else from its provider's usual environment variables."""

import os
from urllib.parse import urlsplit

from evenhand.core.target import Target

# For each kind, the variables that may hold its address, and the address if none does.
_ADDRESSES = {
    "openai": (("OPENAI_BASE_URL",), "https://api.openai.com/v1"),
    "azure": (("AZURE_OPENAI_ENDPOINT",), ""),
    "ollama": (("OLLAMA_BASE_URL", "OLLAMA_HOST"), "localhost"),
    "anthropic": (("ANTHROPIC_BASE_URL",), "https://api.anthropic.com"),
    "gemini": (("GOOGLE_GEMINI_BASE_URL",), "https://generativelanguage.googleapis.com"),
}


def given_url(target: Target) -> str:
    """Return a model's address as the user wrote it, or its provider's. It is empty if neither is known."""
    variables, default = _ADDRESSES.get(target.scheme, ((), ""))
    return (target.base_url or next(filter(None, map(os.environ.get, variables)), default)).strip()


def is_vendors_own(target: Target) -> bool:
    """Return whether a model is reached at the vendor that its kind names, at a regional address too."""
    try:
        host, own = (urlsplit(url).hostname for url in (given_url(target), _ADDRESSES[target.scheme][1]))
    except (KeyError, ValueError):
        return False
    return bool(own) and f".{host}".endswith(f".{own}")


def asks_for_responses(target: Target) -> bool:
    """Return whether the user chose OpenAI's Responses API, with `api` or with an address that ends in /responses."""
    return target.api == "responses" or (not target.api and _path_of(given_url(target)).endswith("/responses"))


def without_operation(url: str) -> str:
    """Return an address without its query, and without the operation that ends it if it was pasted whole."""
    return _path_of(url).removesuffix("/chat/completions").removesuffix("/responses")


def _path_of(url: str) -> str:
    return url.partition("?")[0].rstrip("/")
