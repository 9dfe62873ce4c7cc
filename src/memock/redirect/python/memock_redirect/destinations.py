"""Which URLs are redirected, and where to."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Base(NamedTuple):
    """The start of the URLs to redirect."""

    host: str
    port: int | None
    """None is any."""
    prefix: str

    def is_at(self, host: str, port: object) -> bool:
        return self.host == host.lower().rstrip(".") and self.port in (None, port)


class Redirect(NamedTuple):
    url: str
    bases: Sequence[Base]
    variables: Sequence[str]
    """Those that hold a base URL. They are read at each call too, since an app may load a .env."""


active: list[Redirect] = []


def destination(url: str) -> str | None:
    """None for a call to leave alone. A call to the mock itself is kept away from proxies too."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port or DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return None
    if _is_a_mock(host, port):
        return url
    for redirect, base in _bases():
        if base.is_at(host, port) and f"{parts.path}/".startswith(f"{base.prefix}/"):
            query = f"?{parts.query}" if parts.query else ""
            return redirect.url + parts.path[len(base.prefix) :] + query
    return None


def is_wholly_redirected(host: str, port: object) -> bool:
    is_named = any(base.is_at(host, port) and not base.prefix for _, base in _bases())
    return is_named and host not in _LOOPBACK and not _is_a_mock(host, port)


def _is_a_mock(host: str, port: object) -> bool:
    mocks = (urlsplit(redirect.url) for redirect in active[:])
    return any((mock.hostname, mock.port) == (host, port) for mock in mocks)


def _bases() -> Iterator[tuple[Redirect, Base]]:
    for redirect in active[::-1]:
        yield from ((redirect, base) for base in redirect.bases)
        for name in redirect.variables:
            with suppress(ValueError):
                parts = urlsplit(os.environ.get(name, "").strip())
                # A test that points the variable at a server of its own means it.
                if parts.hostname and parts.hostname not in _LOOPBACK:
                    yield redirect, Base(parts.hostname, parts.port, parts.path.rstrip("/"))
