"""Long waits that a signal can end.

Python runs a signal's handler only when the main thread wakes. A signal does not wake it if it
comes just before a wait, or goes to another thread. So each wait here is a row of short ones.
"""

import subprocess
import time
from contextlib import suppress
from typing import NoReturn

_SECONDS = 0.2


def wait_for_interrupt() -> NoReturn:
    while True:
        time.sleep(_SECONDS)


def wait_for_exit(child: subprocess.Popen[bytes]) -> int:
    while True:
        with suppress(subprocess.TimeoutExpired):
            return child.wait(_SECONDS)
