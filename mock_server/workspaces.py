"""The workspaces of one server, by name. The default one has no name."""

import threading

from memock.mock_server.refusals import NotFound
from memock.mock_server.settings import Settings
from memock.mock_server.starting_data import build_starting_state
from memock.mock_server.vendors import Vendors
from memock.mock_server.workspace import Workspace


class Workspaces:
    def __init__(self, settings: Settings, vendors: Vendors) -> None:
        self._settings, self._vendors = settings, vendors
        self._start = build_starting_state(settings, vendors)
        self._by_name: dict[str, Workspace] = {}
        self.latest: str | None = None
        """The name of the one that was last called or changed."""
        self._added: set[str] = set()
        self._lock = threading.Lock()

    def get(self, name: str = "") -> Workspace:
        """One that is not there yet is made, as the server's settings say."""
        with self._lock:
            if name not in self._by_name:
                self._by_name[name] = Workspace(name, self._start, self._settings, self._vendors)
            return self._by_name[name]

    def find(self, name: str) -> Workspace | None:
        """As `get`, but no named one is made."""
        return self._by_name.get(name) if name else self.get()

    def add(self, name: str, settings: Settings) -> Workspace:
        """A new workspace with settings of its own."""
        start = build_starting_state(settings, self._vendors)
        workspace = Workspace(name, start, settings, self._vendors)
        with self._lock:
            self._by_name[name] = workspace
            self._added.add(name)
        return workspace

    def has_ended(self, name: str) -> bool:
        """Whether it was added and then dropped. Such a one must not be made again."""
        return name in self._added and name not in self._by_name

    def names(self) -> list[str]:
        with self._lock:
            return list(self._by_name)

    def drop(self, name: str) -> None:
        with self._lock:
            workspace = self._by_name.pop(name, None)
            self.latest = None if self.latest == name else self.latest
        if not workspace:
            raise NotFound("workspace", name, "GET /_memock/workspaces lists them")
        workspace.close()
        if workspace.start is not self._start:
            workspace.start.close()

    def close(self) -> None:
        for name in self.names():
            self.drop(name)
        self._start.close()
