"""The one server of a process, on which each `Memock` has a workspace."""

import atexit
import itertools
import os
import socket
import threading
from functools import cached_property
from typing import TYPE_CHECKING

from memock.mock_server.app import build_pipeline, create_app
from memock.mock_server.http.server import Server
from memock.mock_server.workspace.journal import RecordedRequest
from memock.mock_server.workspace.settings import Settings
from memock.mock_server.workspace.workspace import Workspace
from memock.testing.call_log import current_log

if TYPE_CHECKING:
    from memock.testing.call_recorder import CallRecorder


class SocketsBlockedError(RuntimeError):
    """Another library keeps this process from reaching the mock."""


class SharedServer:
    def __init__(self) -> None:
        self.pipeline = build_pipeline(Settings(empty=True))
        self._server = Server(create_app(self.pipeline, self._record), "127.0.0.1", 0)
        self.pipeline.workspaces.start_webhooks()
        self._numbers = itertools.count(1)

    def add_workspace(self, settings: Settings) -> tuple[Workspace, str]:
        """The new workspace, and its URL."""
        name = f"memock-{next(self._numbers)}"
        return self.pipeline.workspaces.add(name, settings), f"{self._server.url}/w/{name}"

    def close(self) -> None:
        self._server.close()
        self.pipeline.workspaces.close()

    def _record(self, served: RecordedRequest) -> None:
        if log := current_log():
            self._recorder.record(served, log)

    @cached_property
    def _recorder(self) -> "CallRecorder":
        # Imported late, since most runs record nothing.
        from memock.testing.call_recorder import CallRecorder

        return CallRecorder(self.pipeline.catalog.apis.values())


_by_process: dict[int, SharedServer] = {}
"""A forked child inherits its parent's server, but not the threads that run it."""
_lock = threading.Lock()


def check_sockets() -> None:
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:  # it sends nothing
            probe.bind(("127.0.0.1", 0))
            probe.connect(probe.getsockname())
    except RuntimeError as error:
        raise SocketsBlockedError(
            f"the mock needs sockets on 127.0.0.1, and they are blocked ({type(error).__name__}); "
            "with pytest-socket, pass --allow-hosts=127.0.0.1"
        ) from None


def shared_server() -> SharedServer:
    with _lock:
        if os.getpid() not in _by_process:
            _by_process[os.getpid()] = SharedServer()
        return _by_process[os.getpid()]


@atexit.register
def _close() -> None:
    if server := _by_process.pop(os.getpid(), None):
        server.close()
