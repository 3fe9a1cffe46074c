"""Making values fit for JSON, and for the UTF-8 in which it is stored."""

import math
from collections.abc import Mapping
from typing import Any


def json_safe(value: Any) -> Any:
    """Convert a value to the types that JSON has. A missing or infinite value becomes None."""
    match value:
        case None | str() | bool() | int():
            return value
        case float():
            return float(value) if math.isfinite(value) else None
        case Mapping():
            return {str(key): json_safe(item) for key, item in value.items()}
        case list() | tuple():
            return [json_safe(item) for item in value]
        case set() | frozenset():
            return json_safe(sorted(value, key=str))
    import pandas as pd

    if value is pd.NA or value is pd.NaT:
        return None
    return json_safe(value.tolist()) if hasattr(value, "tolist") else str(value)


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, which JSON can carry but UTF-8, and so the store, cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
