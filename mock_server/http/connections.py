"""A thread for each connection, so that an idle, slow or delayed one keeps no other waiting."""

import socket
import struct
import threading
import time
from contextlib import suppress
from typing import Any

from cheroot.server import HTTPConnection, HTTPServer

from memock.mock_server.http.framing import WholeRequest

_DRAIN_SECONDS = 2


class Connection(HTTPConnection):
    RequestHandlerClass = WholeRequest
    is_reset = False
    rfile: Any
    wfile: Any

    def __init__(self, server: HTTPServer, sock: socket.socket, makefile: object = None) -> None:
        # cheroot's own streams are written in Python, and send a head apart from its body.
        super().__init__(server, sock, lambda _, mode, size: sock.makefile(mode, 16 * 1024))

    def serve(self) -> None:
        with suppress(OSError):
            # Left to wait in `communicate`, an idle client would get a 408 that it never asked for.
            while self.rfile.peek(1) and self.communicate():  # type: ignore[no-untyped-call]
                self.wfile.flush()
        with suppress(OSError):
            self._hang_up()
        for part in (self.rfile, self.wfile, self.socket):
            with suppress(OSError):
                part.close()

    def _hang_up(self) -> None:
        self.socket.settimeout(_DRAIN_SECONDS)
        self.wfile.flush()
        if self.is_reset:
            # To close with no lingering, and with no shutdown first, sends RST in place of FIN.
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            return
        # A client that is still sending would see a broken pipe, and not why it was refused.
        self.socket.shutdown(socket.SHUT_WR)
        deadline = time.monotonic() + _DRAIN_SECONDS
        while self.socket.recv(64 * 1024) and time.monotonic() < deadline:
            pass


class Threads:
    """Takes the place of cheroot's pool, all of whose workers a few silent clients can hold."""

    def __init__(self) -> None:
        self._running: dict[Connection, threading.Thread] = {}

    def start(self) -> None:
        pass

    def put(self, connection: Connection) -> None:
        thread = threading.Thread(target=self._serve, args=[connection], daemon=True)
        self._running[connection] = thread
        try:
            thread.start()
        except RuntimeError:
            del self._running[connection]
            connection.close()
            raise OSError("the system allows no more threads") from None

    def stop(self, timeout: float) -> None:
        """A request that has arrived still gets its reply."""
        running, deadline = self._running.copy(), time.monotonic() + timeout
        for connection in running:
            with suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RD)
        for thread in running.values():
            thread.join(deadline - time.monotonic())

    def _serve(self, connection: Connection) -> None:
        try:
            connection.serve()
        finally:
            del self._running[connection]
