"""Puts spools behind standard output and error, so that a server never waits for its console.

The streams themselves are replaced, because logging, warnings, cheroot and a user's extractor all
write to them. The descriptors stay as they are, for a child to inherit.
"""

import io
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from memock.commands.spool import Spool
from memock.contract_tests.client.interruptions import like_ctrl_c

LONGEST_WAIT = 10
"""The seconds that a slow reader gets to catch up."""


class _Inlet(io.RawIOBase):
    def __init__(self, spool: Spool, descriptor: int) -> None:
        self._spool, self.name = spool, descriptor

    def write(self, data: Any) -> int:
        self._spool.add(data := bytes(data))
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.name

    def isatty(self) -> bool:
        return os.isatty(self.name)


@contextmanager
def spooled_output() -> Iterator[Callable[[], bool]]:
    """The block gets a function that waits for the readers, for as long as they read."""
    originals = {name: getattr(sys, name) for name in ("stdout", "stderr")}
    spools: dict[tuple[int, int], Spool] = {}
    for name, stream in originals.items():
        if not (place := _place_of(stream)):
            continue
        stream.flush()
        if place not in spools:  # two streams on one pipe keep their order
            spools[place] = Spool(getattr(stream.buffer, "raw", stream.buffer))
        inlet = _Inlet(spools[place], stream.fileno())
        text = io.TextIOWrapper(inlet, stream.encoding, stream.errors, write_through=True)
        setattr(sys, name, text)

    def catch_up() -> bool:
        now = time.monotonic()
        behind = [spool for spool in spools.values() if not spool.wait(now, now + LONGEST_WAIT)]
        return not behind

    try:
        yield catch_up
    finally:
        # For a reader who is behind, the spools stay, so that no later line holds up the exit.
        with suppress(KeyboardInterrupt), like_ctrl_c():
            if catch_up():
                vars(sys).update(originals)


def _place_of(stream: Any) -> tuple[int, int] | None:
    """None where there is no reader to wait for, as with a file."""
    try:
        status = os.fstat(stream.fileno())
    except (AttributeError, OSError, ValueError):
        return None
    if stat.S_ISREG(status.st_mode):
        return None
    return status.st_dev, status.st_ino or -stream.fileno()  # Windows numbers no pipe
