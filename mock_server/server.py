"""Runs a WSGI app on cheroot, in background threads that never keep the process alive."""

import queue
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from wsgiref.types import WSGIApplication

from cheroot import wsgi

from memock.mock_server.delivery import Connection, Delays, Gateway

_LOOPBACK_BY_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class ListenError(Exception):
    """The address cannot be listened on."""


class _Cheroot(wsgi.Server):
    ConnectionClass = Connection
    keep_alive_conn_limit = 512
    expiration_interval = 0.05  # also how long a stop can take
    max_request_header_size = 64 * 1024
    max_request_body_size = 64 * 1024 * 1024
    bind_error: OSError | None = None

    def __init__(self, app: WSGIApplication, host: str, port: int, workers: int) -> None:
        super().__init__((host, port), app, workers, server_name="memock", request_queue_size=512)
        self.gateway = Gateway
        self.delays = Delays(self)

    def bind(self, family: int, type: int, proto: int = 0) -> Any:
        """Keep the cause of a failure, which cheroot folds into a long message."""
        try:
            return super().bind(family, type, proto)
        except OSError as error:
            self.bind_error = error
            raise


class Server:
    def __init__(self, app: WSGIApplication, host: str, port: int, workers: int = 10) -> None:
        if not host:
            raise ListenError("cannot listen on an empty host")
        self._cheroot = _Cheroot(app, host, port, workers)
        self._outcome: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="memock", daemon=True)
        self._thread.start()
        if error := self._outcome.get():
            cause = self._cheroot.bind_error.strerror if self._cheroot.bind_error else error
            raise ListenError(f"cannot listen on {host}:{port}: {cause}")
        address, port = self._cheroot.bind_addr
        address = _LOOPBACK_BY_WILDCARD.get(address, address)
        self.url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"

    def close(self) -> None:
        self._cheroot.delays.end()
        self._cheroot.stop()
        self._thread.join()
        # cheroot lists every server in logging.statistics for good, which would keep the app alive.
        del self._cheroot.wsgi_app

    def _run(self) -> None:
        try:
            # This starts the workers, which are daemons only if a daemon starts them.
            self._cheroot.prepare()
        except Exception as error:
            self._outcome.put(error)
        else:
            self._outcome.put(None)
            self._cheroot.serve()


@contextmanager
def serving(app: WSGIApplication, host: str, port: int) -> Iterator[str]:
    """Serve `app` while the block runs, and give the block its URL."""
    with closing(Server(app, host, port)) as server:
        yield server.url
