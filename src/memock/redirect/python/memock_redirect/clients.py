"""Where each HTTP client is patched."""

from __future__ import annotations

from functools import partial
from typing import Any
from urllib.parse import urlsplit

from .destinations import destination, is_wholly_redirected
from .patching import replace


def _patch_httpx(httpx: Any) -> None:
    # For the async transport too, since this returns whatever the original does.
    def handle(kind: Any, original: Any, transport: Any, request: Any) -> Any:
        url = destination(str(request.url))
        if not url:
            return original(transport, request)
        # The caller's transport may lead to a proxy. This one keeps no connection open.
        direct = kind(verify=False, limits=httpx.Limits(max_keepalive_connections=0))
        kept = {name: getattr(request, name) for name in ("headers", "stream", "extensions")}
        return original(direct, httpx.Request(request.method, url, **kept))

    blocking, awaiting = httpx.HTTPTransport, httpx.AsyncHTTPTransport
    replace(blocking, "handle_request", partial(handle, blocking))
    replace(awaiting, "handle_async_request", partial(handle, awaiting))


def _patch_requests(adapters: Any) -> None:
    """Below `send`, which other mocking libraries save at import and call to let a request by."""

    def connect(original: Any, adapter: Any, *args: Any, **options: Any) -> Any:
        given = args[0] if args else options.get("request") or options["url"]
        url = destination(getattr(given, "url", given))
        if url:
            return adapter.poolmanager.connection_from_url(url)
        return original(adapter, *args, **options)

    def target(original: Any, adapter: Any, request: Any, proxies: Any) -> Any:
        url = destination(request.url)
        if url:
            return urlsplit(url)._replace(scheme="", netloc="").geturl()
        return original(adapter, request, proxies)

    # Before version 2.32, requests has only the second, which takes a URL.
    for name in ("get_connection_with_tls_context", "get_connection"):
        if hasattr(adapters.HTTPAdapter, name):
            replace(adapters.HTTPAdapter, name, connect)
    replace(adapters.HTTPAdapter, "request_url", target)


def _patch_aiohttp(aiohttp: Any) -> None:
    def init(original: Any, request: Any, method: str, url: Any, **options: Any) -> None:
        moved = destination(str(url))
        if moved:
            url, options["proxy"] = type(url)(moved, encoded=True), None
        original(request, method, url, **options)

    replace(aiohttp.ClientRequest, "__init__", init)


def _patch_socket(socket: Any) -> None:
    """Any other client is stopped, since it would reach the vendor."""

    def look_up(original: Any, host: Any, port: Any, *args: Any, **options: Any) -> Any:
        name = host.decode("latin-1") if isinstance(host, bytes) else host or ""
        if is_wholly_redirected(name, port):
            advice = "give the client MEMOCK_URL as its base URL"
            message = f"memock stopped a call to {name} that it cannot redirect; {advice}"
            raise socket.gaierror(socket.EAI_FAIL, message)
        return original(host, port, *args, **options)

    replace(socket, "getaddrinfo", look_up)


PATCHERS = {
    "aiohttp": _patch_aiohttp,
    "httpx": _patch_httpx,
    "httpx2": _patch_httpx,
    "requests.adapters": _patch_requests,
    "socket": _patch_socket,
}
