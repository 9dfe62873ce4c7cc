"""Runs a command as if nothing stood between it and whoever started memock."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from memock.commands.waiting import wait_for_exit

_PASSED_ON = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2")
_FROM_THE_KEYBOARD = ("SIGINT", "SIGQUIT")


def run_child(command: Sequence[str], variables: Mapping[str, str]) -> int:
    """Returns its exit code, or as a shell does, 128 plus the signal that ended it."""
    child: subprocess.Popen[bytes] | None = None
    early: list[int] = []

    def pass_on(number: int, frame: object) -> None:
        if not child:
            early.append(number)
        # A terminal signals the child too, and many programs quit uncleanly on a second Ctrl-C.
        elif not (signal.Signals(number).name in _FROM_THE_KEYBOARD and _is_in_foreground()):
            child.send_signal(number)

    for known in signal.Signals:
        # The child inherits what is ignored, as under nohup, only if it stays so.
        if known.name in _PASSED_ON and signal.getsignal(known) != signal.SIG_IGN:
            signal.signal(known, pass_on)
    child = subprocess.Popen(command, env=variables, close_fds=False)
    for number in early:
        child.send_signal(number)
    code = wait_for_exit(child)
    return code if code >= 0 else 128 - code


def _is_in_foreground() -> bool:
    if os.name == "nt":
        return True
    try:
        with Path(os.ctermid()).open("rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
