"""Keeping keys out of the store, logs and errors."""

import hashlib
import os
import re
from collections.abc import Iterable

HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_USERINFO = re.compile(r"(?<=://)[^/\s]*@")  # "user:password@" in a URL
_QUERY = re.compile(r"(://[^\s?'\"]*)\?[^\s'\"]*")  # a URL and its query string, which may hold a key
_SHORTEST = 8  # a shorter "key" is a placeholder such as EMPTY, and hiding it would damage ordinary words


def hide(text: str, secrets: Iterable[str], *, is_error: bool = False) -> str:
    """Remove these secrets from a reply.

    A placeholder key such as "anything" stays, as answers may use the word, unless the reply is an error.
    """
    return _replace_secrets(
        text, (secret for secret in secrets if is_error or len(secret) >= 2 * _SHORTEST or not secret.isalpha())
    )


def scrub(text: str, secrets: Iterable[str] = ()) -> str:
    """Remove secrets from a message or a command line: those given, the environment's, and any that a URL carries."""
    from_environment = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    return _QUERY.sub(r"\1", _USERINFO.sub("", _replace_secrets(text, [*secrets, *from_environment])))


def quotable(text: str) -> str:
    """Scrub a prompt or a setting for publication. If that cuts it, say so, with a hash that tells such texts apart."""
    scrubbed = scrub(text)
    if scrubbed == text:
        return text
    return f"{scrubbed} [a part is hidden; sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:6]}]"


def _replace_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST:
            text = text.replace(secret, HIDDEN)
    return text
