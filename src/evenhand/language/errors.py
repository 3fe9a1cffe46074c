"""Recognise error messages that came back as answers, as when an application reports a fault with status 200."""

import json
import re
from typing import Any

_MAX_LENGTH = 2_000  # characters; a longer text that starts like an error is taken for an answer about one
# JSON keys are compared in lower case, without underscores, spaces or hyphens.
_ERROR_KEYS = {"error", "errors", "exception", "fault", "errormessage", "errormsg", "errorcode", "err", "traceback"}
# All the keys that an error object may have. Any other key may hold an answer.
_ENVELOPE_KEYS = _ERROR_KEYS | {
    *("code", "detail", "details", "errortype", "id", "message", "msg", "object", "ok", "param", "path", "reason"),
    *("requestid", "retryafter", "stacktrace", "status", "statuscode", "success", "timestamp", "title", "type"),
}
_YES_NO_VALUES = {
    "yes",
    "no",
    "true",
    "false",
    "none",
    "",
}  # under an error key, these only answer "is there an error?"
_STOCK_PHRASES = (
    r"internal (?:server )?error|bad gateway|service (?:is )?(?:temporarily )?unavailable|gateway time-?out"
    r"|too many requests|rate[ -]limit(?:ed| exceeded| reached)|request timed out|upstream (?:connect error|timeout)"
    r"|an? (?:unexpected |internal |unknown )?error (?:has )?occurred|something went wrong"
)
# A stock phrase with any status and advice to retry; "Error: ..."; a Python traceback; or an HTML error page.
_PLAIN_ERROR = re.compile(
    rf"(?:(?:http(?:/\S+)? |error )?[45]\d\d\W+)?(?:(?:sorry|oops)\W+)?(?:{_STOCK_PHRASES})"
    r"(?:\W*|\W+(?:please )?(?:try again|retry)[^.\n]*\.?)"
    rf"|\[?(?:api )?error\]?\W+(?:[45]\d\d\b|code\b|(?:{_STOCK_PHRASES})"
    r"|time[d ]*out|connection|upstream|quota|overloaded).*"
    r"|traceback \(most recent call last\):\n.*"
    r"|<(?:!doctype html|html).*<title>\s*[45]\d\d\b.*",
    re.IGNORECASE | re.DOTALL,
)


def is_error_message(text: str) -> bool:
    """Tell whether the whole text is an error object or a stock error message, and holds no answer."""
    text = text.strip()
    if len(text) > _MAX_LENGTH:
        return False
    if not text.startswith("{"):
        return _PLAIN_ERROR.fullmatch(text) is not None
    try:
        fields = {re.sub(r"[_ -]", "", key.casefold()): value for key, value in json.loads(text).items()}
    except (ValueError, RecursionError):
        return False
    return fields.keys() <= _ENVELOPE_KEYS and any(_reports_a_fault(key, value) for key, value in fields.items())


def _reports_a_fault(key: str, value: Any) -> bool:
    """Tell whether a field of a JSON object says that something failed, as "error": "timeout" or "status": 503 does."""
    word = str(value).casefold()
    if key in _ERROR_KEYS:
        return bool(value) and word not in _YES_NO_VALUES
    if key in ("status", "statuscode", "code", "type", "object"):
        return word == "error" or re.fullmatch(r"[45]\d\d", word) is not None
    return key in ("detail", "message") and _PLAIN_ERROR.fullmatch(word) is not None
