"""A loopback server in the place of a vendor or a proxy, which shows what reached it."""

import socketserver
import threading
from contextlib import contextmanager, suppress


class _Teapot(socketserver.BaseRequestHandler):
    def handle(self):
        if first := self.request.recv(65536):
            self.server.lines.append(first.splitlines()[0].decode("latin-1"))
            self.request.sendall(b"HTTP/1.1 418 \r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            # Closing on an unread body would reset the connection.
            with suppress(ConnectionResetError):
                while self.request.recv(65536):
                    pass


@contextmanager
def standing_in():
    """It answers 418, and keeps the first line of each request in `lines`."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Teapot) as server:
        server.daemon_threads, server.lines = True, []
        server.port = server.server_address[1]
        server.url = f"http://127.0.0.1:{server.port}"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        try:
            yield server
        finally:
            server.shutdown()
