"""A run's calls on disk, with a file for each test, until they are joined into a HAR file.

Any process of the run may add a call. It does so before it replies, so a crash loses none.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_VARIABLE = "_MEMOCK_CALL_LOG"
_LOST = "lost"


@dataclass
class CallLog:
    folder: Path
    test: str = ""
    """The id of the one that is running."""

    def add(self, entry: dict[str, Any]) -> None:
        name = hashlib.sha256(self.test.encode(errors="replace")).hexdigest()
        # The newline comes first, so that a line that was cut short spoils no other.
        line = b"\n" + json.dumps({"_test": self.test} | entry).encode()
        try:
            _append(self.folder / name, line)
        except OSError:
            self.lose()

    def lose(self) -> None:
        """An empty file needs no room on a full disk."""
        with suppress(OSError):
            _append(self.folder / _LOST, b"")

    @property
    def is_whole(self) -> bool:
        return not (self.folder / _LOST).exists()

    def entries(self) -> Iterator[dict[str, Any]]:
        """By the tests' ids, and then as they came. So it is no matter which worker ran which."""
        files = sorted(self.folder.iterdir(), key=lambda f: next(_read(f), {}).get("_test", ""))
        return (entry for file in files for entry in _read(file))


_open: list[CallLog] = []
"""A test may clear the environment, so only a child goes by that."""


def current_log() -> CallLog | None:
    if _open:
        return _open[-1]
    if folder := os.environ.get(_VARIABLE):
        return CallLog(Path(folder), os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0])
    return None


@contextmanager
def logging_to(log: CallLog) -> Iterator[None]:
    from memock.redirect.environment import setting

    _open.append(log)
    try:
        with setting({_VARIABLE: str(log.folder)}):
            yield
    finally:
        _open.pop()


def _append(path: Path, data: bytes) -> None:
    """In one write, which other processes cannot split. A test may have replaced `open`."""
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        if os.write(descriptor, data) < len(data):
            raise OSError("the disk is full")
    finally:
        os.close(descriptor)


def _read(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as lines:
        for line in lines:
            with suppress(ValueError):
                yield json.loads(line)
