"""Holds output for a reader who may be slow, stalled or gone, so that no writer waits."""

import io
import os
import select
import threading
import time

MOST_BYTES = 16 * 1024 * 1024
MOST_UNREAD_BYTES = 1024 * 1024
"""For a reader who has stopped."""
PATIENCE = 2
"""The seconds for which a reader may take nothing, and still count as reading."""

_LAST_BYTES = 16 * 1024
_LEAST_CHUNK, _MOST_CHUNK = 4096, 64 * 1024


class Spool:
    """When it is full, its oldest lines go. So the reader gets the latest, and any summary."""

    def __init__(self, file: io.RawIOBase) -> None:
        """`file` has no buffer, whose lock a blocked thread would hold against Python's exit."""
        self._file = file
        self._waiting = bytearray()
        self._dropped = 0
        self._is_writing = self._is_in_line = self._is_gone = False
        self._moved_at = 0.0
        self._changed = threading.Condition()
        self._process = os.getpid()
        threading.Thread(target=self._pour, name="memock-output", daemon=True).start()

    def add(self, data: bytes) -> None:
        if os.getpid() != self._process:  # a user's extractor has forked, and a fork has no thread
            self._write(data)
            return
        with self._changed:
            has_stopped = self._is_writing and time.monotonic() - self._moved_at > PATIENCE
            self._keep_last(MOST_UNREAD_BYTES if has_stopped else MOST_BYTES)
            self._waiting += data
            self._changed.notify_all()

    def wait(self, since: float, deadline: float) -> bool:
        """Whether the reader took it all. One who still reads at the deadline gets only the end."""
        with self._changed:
            while self._waiting or self._dropped or self._is_writing:
                now = time.monotonic()
                if (left := max(since, self._moved_at) + PATIENCE - now) <= 0:
                    return False
                if now > deadline:
                    self._keep_last(_LAST_BYTES)
                self._changed.wait(left)
        return True

    def _keep_last(self, size: int) -> None:
        if (excess := len(self._waiting) - size) > 0:
            end = self._waiting.find(b"\n", excess - 1) + 1 or len(self._waiting)
            self._dropped += self._waiting.count(b"\n", 0, end)
            del self._waiting[:end]

    def _pour(self) -> None:
        size = _LEAST_CHUNK
        while True:
            self._write(chunk := self._take(size))
            # Large chunks keep up with many writers. Small ones show that a slow reader is alive.
            is_quick = time.monotonic() - self._moved_at < PATIENCE / 8
            size = min(max(2 * len(chunk), _LEAST_CHUNK), _MOST_CHUNK) if is_quick else _LEAST_CHUNK

    def _take(self, size: int) -> bytes:
        """Whole lines if they fit, since a child may write to the same pipe between two chunks."""
        with self._changed:
            self._is_writing = False
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting or self._dropped)
            self._is_writing, self._moved_at = True, time.monotonic()
            end = self._waiting.rfind(b"\n", 0, size) + 1 or size
            chunk = self._notice() + self._waiting[:end]
            del self._waiting[:end]
            self._dropped, self._is_in_line = 0, not chunk.endswith(b"\n")
            return chunk

    def _notice(self) -> bytes:
        if not self._dropped:
            return b""
        lines = f"{self._dropped} line{'s' * (self._dropped > 1)}"
        notice = f"memock dropped {lines} here, because its output was not being read{os.linesep}"
        return (os.linesep * self._is_in_line + notice).encode()

    def _write(self, data: bytes) -> None:
        try:
            while data and not self._is_gone:
                # A child, such as Node, may have made the descriptor that it shares non-blocking.
                if (count := self._file.write(data)) is None:
                    select.select([], [self._file], [])
                data = data[count:]
        except (OSError, ValueError):
            self._is_gone = True
