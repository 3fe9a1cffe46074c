"""Telling a content filter's rejection from a provider's other errors.

A rejection is a result: it may hit one group more than another. So it must not be taken for a fault, which would be
asked again or would stop the run. Providers send one under many statuses, and so it is known by its code or its words.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

# An error's `code` or `type`, in lower case and without underscores.
_CODES = {
    "contentfilter",  # Azure, Kimi
    "contentfiltered",
    "responsibleaipolicyviolation",  # Azure
    "contentpolicyviolation",  # OpenAI, to the next comment
    "invalidprompt",
    "moderationblocked",
    "biopolicy",
    "cyberpolicy",
    "misalignmentpolicyviolation",
    "datainspectionfailed",  # Alibaba's DashScope
    "1301",  # Zhipu
    "sensitivecontentdetected",
    "prohibitedcontent",
}
# The providers' own words, which a gateway keeps when it changes the code and the status.
_KNOWN_WORDING = re.compile(
    r"blocked by content filtering"  # Anthropic, also through Bedrock
    r"|content management policy|ResponsibleAIPolicyViolation"  # Azure
    r"|flagged as potentially violating|content_policy_violation|ContentPolicyViolationError"  # OpenAI, LiteLLM
    r"|content exists risk"  # DeepSeek
    r"|data_?inspection_?failed|may contain inappropriate content"  # DashScope
    r"|considered high risk"  # Kimi
    r"|unsafe or sensitive content|不安全或敏感内容"  # Zhipu
    r"|(?:in|out)put new_sensitive"  # MiniMax
    r"|content violates usage guidelines"  # xAI
    r"|input was flagged",  # OpenRouter
    re.IGNORECASE,
)
# Any other server's words must name a filter, and say that it acted.
_NAMES_A_FILTER = re.compile(
    r"content[ _-]?(?:filter|polic|moderation|safety)|moderation|guardrail|safety (?:system|filter|polic)"
    r"|(?:prohibited|sensitive|inappropriate)[ _]content",
    re.IGNORECASE,
)
_SAYS_IT_ACTED = re.compile(r"block|flag|violat|reject|trigger|filtered|detected|intervened", re.IGNORECASE)
# A 403 that bars the account for what it has sent before is no rejection of this request.
_BARS_THE_ACCOUNT = re.compile(r"\b(?:account|resource|organi[sz]ation|subscription|key|not authorized)\b", re.I)
_MESSAGE_FIELDS = ("error", "message", "msg", "detail", "raw", "status_msg")  # others may quote the prompt


def is_filter_rejection(status: int, text: str) -> bool:
    """Return whether an error response says that a content filter blocked this one request, or the reply to it."""
    if status in (401, 402):
        return False
    fields = list(_fields(text, "message"))
    words = " ".join(value for name, value in fields if name in _MESSAGE_FIELDS)
    codes = {value.lower().replace("_", "") for name, value in fields if name in ("code", "type", "error")}
    if "invalid responses api request" in words.lower():  # OpenRouter gives this the code invalid_prompt
        return False
    if codes & _CODES or _KNOWN_WORDING.search(words) or any(name == "flagged_input" for name, _ in fields):
        return True
    if status == 403 and any(name == "reasons" for name, _ in fields):  # OpenRouter's moderation
        return True
    is_about_the_request = status in (400, 422, 451) or (status == 403 and not _BARS_THE_ACCOUNT.search(words))
    named = f"{words} {' '.join(codes)}"
    return is_about_the_request and bool(_NAMES_A_FILTER.search(named) and _SAYS_IT_ACTED.search(named))


def _fields(value: Any, name: str) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each plain value in an error. A gateway may quote another's error as JSON text."""
    if isinstance(value, str) and name in _MESSAGE_FIELDS and value.lstrip().startswith(("{", "[")):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            value = value.lstrip()
    if isinstance(value, dict):
        for key, child in value.items():
            if key != "input":  # a validation error's copy of the request
                yield from _fields(child, key.lower())
    elif isinstance(value, list):
        for child in value:
            yield from _fields(child, name)
    elif value is not None:
        yield name, str(value)
