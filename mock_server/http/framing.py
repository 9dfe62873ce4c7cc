"""Reads a whole request off the wire, and refuses one that is too large or is not HTTP."""

from collections import deque
from typing import Any, Protocol, runtime_checkable

from cheroot.errors import MaxSizeExceeded
from cheroot.server import ChunkedRFile, HTTPConnection, HTTPRequest, HTTPServer, SizeCheckWrapper

MOST_HEAD_BYTES = 64 * 1024
MOST_BODY_BYTES = 64 * 1024 * 1024

_TOO_LARGE = "413 Request Entity Too Large"
_LIMITS = (
    f"memock takes up to {MOST_HEAD_BYTES >> 10} KiB of URL and headers,"
    f" and {MOST_BODY_BYTES >> 20} MiB of body\n"
)


Headers = list[tuple[str, str]]


@runtime_checkable
class ServesPages(Protocol):
    """An app that lets some web pages read a refusal, even of a request that never reaches it."""

    def refusal_headers(self, target: str, origin: str) -> Headers: ...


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


class WholeRequest(HTTPRequest):
    inheaders: _Headers
    conn: Any
    server: Any
    uri = b""
    body: bytes

    def __init__(self, server: HTTPServer, conn: HTTPConnection) -> None:
        # In strict mode, cheroot itself refuses a path that starts with two slashes.
        super().__init__(server, conn, strict_mode=False)
        self.inheaders = _Headers()

    def parse_request(self) -> None:
        try:
            super().parse_request()
        except (ValueError, UnboundLocalError):
            # cheroot trips over a URL such as //[ and over a first header that is indented.
            self.simple_response("400 Bad Request", "the URL or a header is malformed\n")

    def respond(self) -> None:
        self.conn.wfile.flush()  # the client may be waiting for 100 Continue
        try:
            self.body = self._read_chunks() if self.chunked_read else self._read_whole()
        except MaxSizeExceeded:
            self.simple_response(_TOO_LARGE)
        except ValueError:
            problem = "the body does not match its Content-Length or its chunk sizes\n"
            self.simple_response("400 Bad Request", problem)
        else:
            self.server.gateway(self).respond()
            self.ensure_headers_sent()
            if self.chunked_write:
                self.conn.wfile.write(b"0\r\n\r\n")

    def simple_response(self, status: Any, msg: str = "") -> None:
        """cheroot's own names no limit, and may not tell the client that the connection ends."""
        text = _LIMITS if status[:3] in ("413", "414") else msg
        head = f"Content-Type: text/plain\r\nContent-Length: {len(text)}\r\nConnection: close"
        origin = self.inheaders.whole.get("Origin")
        if origin and isinstance(app := self.server.wsgi_app, ServesPages):
            added = app.refusal_headers(self.uri.decode("latin-1"), origin)
            head += "".join(f"\r\n{name}: {value}" for name, value in added)
        self.conn.wfile.write(f"HTTP/1.1 {status}\r\n{head}\r\n\r\n{text}".encode("latin-1"))
        self.close_connection = True

    def _read_whole(self) -> bytes:
        length = int(self.inheaders.get(b"Content-Length", 0))
        body: bytes = self.conn.rfile.read(max(length, 0))
        if len(body) != length:
            raise ValueError
        return body

    def _read_chunks(self) -> bytes:
        chunks: Any = ChunkedRFile(_Capped(self.conn.rfile, MOST_BODY_BYTES), 0)
        body = bytearray()
        # A read of any other size than one chunk takes cheroot quadratic time.
        while start := chunks.read(1):
            body += start + chunks.read(len(chunks.buffer))
        deque(chunks.read_trailer_lines(), maxlen=0)
        return bytes(body)


class _Capped(SizeCheckWrapper):
    """Refuses a chunk by the size that it announces, before there is room to be found for it."""

    def read(self, size: int | None = None) -> bytes:
        if (size or 0) > MOST_BODY_BYTES:
            raise MaxSizeExceeded
        return bytes(super().read(size))
