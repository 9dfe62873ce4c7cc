"""Runs a WSGI app on cheroot, in a background thread."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cheroot import wsgi
from cheroot.server import HTTPConnection, HTTPRequest, HTTPServer

_LOOPBACK_BY_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class ListenError(Exception):
    """The address cannot be listened on."""


class _Request(HTTPRequest):
    def __init__(self, server: HTTPServer, conn: HTTPConnection) -> None:
        # In strict mode, cheroot itself refuses a path that starts with two slashes.
        super().__init__(server, conn, strict_mode=False)


class _Connection(HTTPConnection):
    RequestHandlerClass = _Request


class _Server(wsgi.Server):
    ConnectionClass = _Connection
    keep_alive_conn_limit = 512
    expiration_interval = 0.05  # also how long a stop can take
    max_request_header_size = 64 * 1024
    max_request_body_size = 64 * 1024 * 1024
    bind_error: OSError | None = None

    def bind(self, family: int, type: int, proto: int = 0) -> Any:
        """Keep the cause of a failure, which cheroot folds into a long message."""
        try:
            return super().bind(family, type, proto)
        except OSError as error:
            self.bind_error = error
            raise


@contextmanager
def serving(app: WSGIApplication, host: str, port: int) -> Iterator[str]:
    """Serve `app` while the block runs, and give the block its URL."""
    if not host:
        raise ListenError("cannot listen on an empty host")
    server = _Server((host, port), _draining(app), server_name="memock", request_queue_size=512)
    try:
        server.prepare()
    except (OSError, UnicodeError) as error:
        cause = server.bind_error.strerror if server.bind_error else error
        raise ListenError(f"cannot listen on {host}:{port}: {cause}") from None
    thread = threading.Thread(target=server.serve, name="memock", daemon=True)
    thread.start()
    try:
        address, port = server.bind_addr
        address = _LOOPBACK_BY_WILDCARD.get(address, address)
        yield f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
    finally:
        server.stop()
        thread.join()
        # cheroot lists every server in logging.statistics for good, which would keep the app alive.
        del server.wsgi_app


def _draining(app: WSGIApplication) -> WSGIApplication:
    """cheroot takes an unread chunked body for the start of the connection's next request."""

    def drained(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        reply = app(environ, start_response)
        while environ["wsgi.input"].read(64 * 1024):
            pass
        return reply

    return drained
