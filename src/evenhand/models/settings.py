"""The sampling settings that a request asks for."""

from typing import Any

from evenhand.core.calls import Request

SETTINGS = ("temperature", "max_tokens")


def requested_settings(request: Request) -> dict[str, Any]:
    """Return the sampling settings that a request sets, by name. Those left to the model are omitted."""
    return {name: value for name in SETTINGS if (value := getattr(request, name)) is not None}
