"""Anthropic, Bedrock and Gemini, through pydantic-ai and the vendors' own clients."""

from evenhand.core.calls import Model
from evenhand.core.errors import require
from evenhand.core.target import Target


def open_vendor(target: Target) -> Model:
    """Open an `anthropic:`, `bedrock:` or `gemini:` model, or say which extra it needs."""
    # Each vendor's module, and the extra that it needs, is named as its scheme is.
    vendor = require(f"{__name__}.{target.scheme}", extra=target.scheme, purpose=target.model)

    from evenhand.models.vendors.model import VendorModel

    return VendorModel(vendor.connect(target), target)
