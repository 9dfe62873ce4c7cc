"""Sends each HTTP client's calls to the mock.

Every patch is at a place that vcrpy, respx and responses leave alone. They save a method when they
are imported, and call it or put it back later, which would undo a patch of the same method.
A call keeps its Host header, where a library below the patch may need to tell that it was moved.
"""

from __future__ import annotations

from functools import partial
from typing import Any
from urllib.parse import urlsplit

from .destinations import Call, destination, is_for_a_mock, url_of
from .patching import replace

GIVEN_URL = "memock_given_url"
"""The extension in which a request of httpcore keeps the URL that it had."""


def httpcore_url(url: Any) -> str:
    if isinstance(url, (str, bytes)):
        return url if isinstance(url, str) else url.decode("latin-1")
    scheme, host, target = (part.decode("latin-1") for part in (url.scheme, url.host, url.target))
    return url_of(host, url.port, target, scheme)


def _patch_httpcore(httpcore: Any) -> None:
    """httpx sends through this."""

    def init(original: Any, request: Any, method: Any, url: Any, **options: Any) -> None:
        given = httpcore_url(url)
        moved = destination(given)
        if moved:
            call = Call.to(moved)
            url = httpcore.URL(scheme="http", host=call.host, port=call.port, target=call.target)
        original(request, method, url, **options)
        if moved:
            request.extensions = {**request.extensions, GIVEN_URL: given}
            # A client may outlive the mock, or the event loop of its connection.
            request.headers = [*request.headers, (b"Connection", b"close")]

    def connect(direct: Any, original: Any, pool: Any, origin: Any) -> Any:
        """The pool may lead to a proxy."""
        is_direct = is_for_a_mock(Call(origin.host.decode("latin-1"), origin.port))
        return direct(origin) if is_direct else original(pool, origin)

    replace(httpcore.Request, "__init__", init)
    for mode in ("", "Async"):
        direct = getattr(httpcore, f"{mode}HTTPConnection")
        for kind in ("ConnectionPool", "HTTPProxy", "SOCKSProxy"):
            pool = getattr(httpcore, mode + kind)
            if hasattr(pool, "create_connection"):  # without its extra, the class is a stub
                replace(pool, "create_connection", partial(connect, direct))


def _patch_urllib3(pools: Any) -> None:
    """requests sends through this."""
    plain = pools.HTTPConnectionPool

    def urlopen(
        original: Any,
        pool: Any,
        method: str,
        url: str,
        body: Any = None,
        headers: Any = None,
        *args: Any,
        **options: Any,
    ) -> Any:
        given = url_of(pool.host, pool.port, url, pool.scheme)
        moved = destination(given)
        if not moved or (moved == given and type(pool) is plain and not pool.proxy):
            return original(pool, method, url, body, headers, *args, **options)
        headers = dict(pool.headers if headers is None else headers)
        if not any(name.lower() in ("host", b"host") for name in headers):
            headers["Host"] = urlsplit(given).netloc
        call = Call.to(moved)
        with plain(call.host, call.port, timeout=pool.timeout, retries=pool.retries) as direct:
            return original(direct, method, call.target, body, headers, *args, **options)

    replace(plain, "urlopen", urlopen)


def _patch_urllib(urllib: Any) -> None:
    def do_open(original: Any, handler: Any, http_class: Any, req: Any, **options: Any) -> Any:
        moved = destination(req.full_url)
        if not moved:
            return original(handler, http_class, req, **options)
        # The caller's request may have been turned towards a proxy.
        direct = urllib.Request(moved, req.data, dict(req.header_items()), method=req.get_method())
        direct.remove_header("Proxy-authorization")
        direct.timeout = req.timeout
        response = original(handler, urllib.http.client.HTTPConnection, direct)
        response.url = req.full_url
        return response

    replace(urllib.AbstractHTTPHandler, "do_open", do_open)


def _patch_aiohttp(aiohttp: Any) -> None:
    def init(original: Any, request: Any, method: str, url: Any, **options: Any) -> None:
        moved = destination(str(url))
        if moved:
            url, options["proxy"] = type(url)(moved, encoded=True), None
        original(request, method, url, **options)

    replace(aiohttp.ClientRequest, "__init__", init)


PATCHERS = {
    "aiohttp": _patch_aiohttp,
    "httpcore": _patch_httpcore,
    "httpcore2": _patch_httpcore,
    "urllib.request": _patch_urllib,
    "urllib3.connectionpool": _patch_urllib3,
}
