"""Stops a call that would reach a vendor: one by an unknown client, or one made with no mock.

The barriers lie below the redirect and below other libraries' mocks, so a call that those answer
never meets one.
"""

from __future__ import annotations

import re
from typing import Any

from .clients import httpcore_url
from .destinations import Call, reason_to_stop, url_of
from .patching import replace

_TO_A_PROXY = re.compile(rb"CONNECT (\S+) HTTP/|[A-Z]+ https?://(\S+) HTTP/")


def _check(call: Call) -> None:
    reason = reason_to_stop(call)
    if reason:
        raise ConnectionError(reason)


def _call_at(host: Any, port: Any = None) -> Call:
    name = host.decode("latin-1") if isinstance(host, bytes) else str(host or "")
    return Call(name, int(port) if isinstance(port, (str, bytes)) and port.isdigit() else port)


def _patch_socket(socket: Any) -> None:
    def check_name(host: Any, port: Any = None) -> None:
        reason = reason_to_stop(_call_at(host, port))
        if reason:
            raise socket.gaierror(socket.EAI_FAIL, reason)

    def getaddrinfo(original: Any, host: Any, port: Any, *args: Any, **options: Any) -> Any:
        flags = args[3] if len(args) > 3 else options.get("flags", 0)
        if not flags & socket.AI_PASSIVE:  # which a server sets, to listen there
            check_name(host, port)
        return original(host, port, *args, **options)

    def gethostbyname(original: Any, host: Any) -> Any:
        check_name(host)
        return original(host)

    def connect(original: Any, sock: Any, address: Any) -> Any:
        if isinstance(address, tuple):
            _check(_call_at(*address[:2]))
        return original(sock, address)

    def send(original: Any, sock: Any, data: Any, *args: Any) -> Any:
        """Behind a proxy, the host is named only in the first line that is sent."""
        line = _TO_A_PROXY.match(data) if isinstance(data, (bytes, bytearray)) else None
        if line:
            _check(Call.to("http://" + (line[1] or line[2]).decode("latin-1")))
        return original(sock, data, *args)

    replace(socket, "getaddrinfo", getaddrinfo)
    for name in ("gethostbyname", "gethostbyname_ex"):
        replace(socket, name, gethostbyname)
    for name in ("connect", "connect_ex"):
        replace(socket.socket, name, connect)
    for name in ("send", "sendall"):
        replace(socket.socket, name, send)


# A socket does not see the path that a base URL may have, and uvloop has sockets of its own.


def _patch_http_client(client: Any) -> None:
    def putrequest(
        original: Any, connection: Any, method: str, url: str, *args: Any, **options: Any
    ) -> Any:
        host = connection._tunnel_host or connection.host
        port = connection._tunnel_port or connection.port
        _check(Call.to(url_of(host, port, url)))
        return original(connection, method, url, *args, **options)

    # Inside a cassette the name is that of vcrpy's stub, which keeps the real class.
    kind = getattr(client.HTTPConnection, "_baseclass", client.HTTPConnection)
    replace(kind, "putrequest", putrequest)


def _patch_httpcore(httpcore: Any) -> None:
    def init(original: Any, request: Any, *args: Any, **options: Any) -> None:
        original(request, *args, **options)
        reason = reason_to_stop(Call.to(httpcore_url(request.url)))
        if not reason:
            return

        def stop(*event: Any) -> None:
            """httpcore calls a trace before it connects or sends, and so only if respx let it."""
            del request.extensions["trace"]  # its clean-up is traced too
            raise ConnectionError(reason)

        request.extensions = {**request.extensions, "trace": stop}

    replace(httpcore.Request, "__init__", init)


def _patch_aiohttp(aiohttp: Any) -> None:
    def connect(original: Any, connector: Any, req: Any, *args: Any, **options: Any) -> Any:
        _check(Call.to(str(req.url)))
        return original(connector, req, *args, **options)

    replace(aiohttp.BaseConnector, "connect", connect)


PATCHERS = {
    "aiohttp": _patch_aiohttp,
    "http.client": _patch_http_client,
    "httpcore": _patch_httpcore,
    "httpcore2": _patch_httpcore,
    "socket": _patch_socket,
}
