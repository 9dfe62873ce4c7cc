"""Workspaces: separate copies of the starting data, each with its own clock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from memock.mock_server.database import Database

TICK = timedelta(milliseconds=1)
"""How far a write moves a fixed clock, so that no two writes have the same time."""


class Workspace:
    def __init__(self, database: Database, clock: datetime | None) -> None:
        self._database = database
        self._clock = clock
        self._lock = threading.Lock()

    def now(self) -> datetime:
        return self._clock or datetime.now(UTC)

    @contextmanager
    def transaction(self, *, is_write: bool = False) -> Iterator[Database]:
        """Sole use of the data. If the block raises, nothing that it wrote is kept."""
        with self._lock, self._database.connection:
            yield self._database
            if is_write and self._clock:
                self._clock += TICK

    def close(self) -> None:
        with self._lock:
            self._database.connection.close()


class Workspaces:
    def __init__(self, starting_data: Database, clock: datetime | None) -> None:
        self._starting_data = starting_data
        self._clock = clock
        self._by_name: dict[str, Workspace] = {}
        self._lock = threading.Lock()

    def get(self, name: str = "") -> Workspace:
        """The workspace of that name, made on first use. The default one has no name."""
        with self._lock:
            if name not in self._by_name:
                self._by_name[name] = Workspace(self._starting_data.copy(), self._clock)
            return self._by_name[name]

    def close(self) -> None:
        for workspace in self._by_name.values():
            workspace.close()
        self._starting_data.connection.close()
