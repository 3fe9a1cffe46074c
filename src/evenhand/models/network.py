"""The proxy and the certificate authorities that the environment sets, as a company's network does."""

import os
import ssl
import urllib.request
from functools import cache
from urllib.parse import urlsplit

from evenhand.core.errors import EvenhandError

CONNECT_SECONDS = 4
_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")


def proxy_for(url: str) -> str | None:
    """Return the proxy that the environment sets for a URL, if any. Localhost is always reached directly."""
    parts = urlsplit(url)
    bypass = parts.hostname in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(parts.netloc)
    proxy = None if bypass else urllib.request.getproxies().get(parts.scheme)
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def ca_bundles(url: str) -> tuple[str, ...]:
    """Return the paths of the certificate bundles that the environment names, if the URL needs any."""
    names = [name for name in _BUNDLE_VARIABLES if os.environ.get(name) and urlsplit(url).scheme == "https"]
    return tuple(os.environ[name] for name in names)


def tls_context(url: str) -> ssl.SSLContext | None:
    """Return a context that trusts the environment's bundles too, or None if a client's default will do."""
    return _trusting(bundles) if (bundles := ca_bundles(url)) else None


@cache
def _trusting(bundles: tuple[str, ...]) -> ssl.SSLContext:
    context = ssl.create_default_context()
    for path in bundles:
        try:
            context.load_verify_locations(**{"capath" if os.path.isdir(path) else "cafile": path})  # noqa: PTH112
        except OSError as error:
            variable = next(name for name in _BUNDLE_VARIABLES if os.environ.get(name) == path)
            raise EvenhandError(
                f"Cannot read the certificates in {path}, which {variable} names: {error.strerror}."
            ) from None
    return context
