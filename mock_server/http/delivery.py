"""Puts the app's reply on the wire: late, in part or not at all, if a fault says so."""

import errno
from io import BytesIO
from typing import Any

from cheroot import wsgi

from memock.mock_server.workspace.faults import Fault

FAULT_KEY = "memock.fault"
"""Where the app leaves a reply's fault, in the WSGI environ."""
HEADERS_KEY = "memock.headers"
"""Where the app finds the request's headers by name. WSGI's own keys confuse `_` with `-`."""


class HangUp(ConnectionResetError):
    """Raised in the middle of a reply, it closes the connection with nothing more written."""

    def __init__(self, reason: str) -> None:
        super().__init__(errno.ECONNRESET, reason)


class Gateway(wsgi.Gateway_10):
    req: Any

    def respond(self) -> None:
        self.env["wsgi.input"], self.env["wsgi.input_terminated"] = BytesIO(self.req.body), True
        self.env[HEADERS_KEY] = list(self.req.inheaders.whole.items())
        reply = self.req.server.wsgi_app(self.env, self.start_response)
        try:
            if fault := self.env.get(FAULT_KEY):
                self._send_badly(b"".join(reply), fault)
            else:
                for chunk in filter(None, reply):
                    self.write(chunk)
                    self.req.conn.wfile.flush()
        finally:
            if hasattr(reply, "close"):
                reply.close()

    def _send_badly(self, body: bytes, fault: Fault) -> None:
        self.req.server.is_stopping.wait(fault.delay)
        if not fault.sends_nothing:
            self.write(body[: len(body) // 2] if fault.connection else body)
        if fault.connection:
            self.req.conn.is_reset = fault.connection == "reset"
            raise HangUp("injected fault")
