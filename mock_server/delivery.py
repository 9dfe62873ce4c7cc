"""Puts a reply on the wire: late, in part or not at all, if a fault says so."""

import errno
import socket
import struct
import threading
import time
from typing import Any

from cheroot import wsgi
from cheroot.server import HTTPConnection, HTTPRequest, HTTPServer

from memock.mock_server.faults import Fault

FAULT_KEY = "memock.fault"
"""Where the app leaves a reply's fault, in the WSGI environ."""
HEADERS_KEY = "memock.headers"
"""Where the app finds the request's headers by name. WSGI's own keys confuse `_` with `-`."""


class _Headers(dict[bytes, bytes]):
    """Of a repeated header, cheroot keeps the last, unless it knows that it is a list."""

    def __init__(self) -> None:
        self.whole: dict[str, str] = {}

    def __setitem__(self, key: bytes, value: bytes) -> None:
        name, text = key.decode("latin-1"), value.decode("latin-1")
        if key in self and not value.startswith(self[key]):
            text = self.whole[name] + ("; " if name == "Cookie" else ", ") + text
        self.whole[name] = text
        super().__setitem__(key, value)


class _Request(HTTPRequest):
    def __init__(self, server: HTTPServer, conn: HTTPConnection) -> None:
        # In strict mode, cheroot itself refuses a path that starts with two slashes.
        super().__init__(server, conn, strict_mode=False)
        self.inheaders = _Headers()


class Connection(HTTPConnection):
    RequestHandlerClass = _Request
    is_reset = False

    def close(self) -> None:
        if not self.is_reset:
            return super().close()
        # To close with no lingering, and with no shutdown first, sends RST in place of FIN.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        for part in (self.rfile, self.wfile, self.socket):
            part.close()
        return None


class Delays:
    """Adds a worker for each reply that waits, so that delays never starve other requests."""

    def __init__(self, server: HTTPServer) -> None:
        self._server = server
        self._spare_workers = 0
        self._ended = threading.Event()
        self._lock = threading.Lock()

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        with self._lock:
            if self._spare_workers or self._ended.is_set():
                self._spare_workers -= 1
            else:
                self._server.requests.grow(1)
        self._ended.wait(deadline - time.monotonic())
        with self._lock:
            self._spare_workers += 1

    def end(self) -> None:
        with self._lock:
            self._ended.set()


class Gateway(wsgi.Gateway_10):
    req: Any

    def respond(self) -> None:
        self.env[HEADERS_KEY] = list(self.req.inheaders.whole.items())
        reply = self.req.server.wsgi_app(self.env, self.start_response)
        try:
            # cheroot takes an unread chunked body for the start of the connection's next request.
            while self.env["wsgi.input"].read(64 * 1024):
                pass
            if fault := self.env.get(FAULT_KEY):
                self._send_badly(b"".join(reply), fault)
            else:
                for chunk in filter(None, reply):
                    self.write(chunk)
        finally:
            if hasattr(reply, "close"):
                reply.close()

    def _send_badly(self, body: bytes, fault: Fault) -> None:
        if fault.delay:
            self.req.server.delays.wait(fault.delay)
        if not fault.sends_nothing:
            self.write(body[: len(body) // 2] if fault.connection else body)
        if fault.connection:
            self.req.conn.is_reset = fault.connection == "reset"
            # On this error, cheroot closes the connection and writes nothing more.
            raise ConnectionResetError(errno.ECONNRESET, "injected fault")
