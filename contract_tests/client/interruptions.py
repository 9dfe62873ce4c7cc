"""The signals that end a run. Each must leave it the chance to remove what it made."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def like_ctrl_c() -> AbstractContextManager[None]:
    """CI cancels a job with SIGTERM, and a closed terminal sends SIGHUP."""
    return _handled_by(signal.default_int_handler)


@contextmanager
def put_off() -> Iterator[None]:
    """A first signal waits until the block ends. A second does not."""
    pending: list[int] = []

    def note(number: int, _: object) -> None:
        if pending:
            raise KeyboardInterrupt
        pending.append(number)

    try:
        with _handled_by(note):
            yield
    finally:
        for number in pending:
            signal.raise_signal(number)


@contextmanager
def _handled_by(handler: Callable[[int, Any], Any]) -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays so."""
    with ExitStack() as stack:
        for number in _SIGNALS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
