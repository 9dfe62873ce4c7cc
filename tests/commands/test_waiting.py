import sys

import pytest

# The system may give a signal to any thread. This waits for a handler, and then takes one.
SIGNALS_ANOTHER_THREAD = """
import signal, threading, time

def take_a_signal():
    while signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        time.sleep(0.05)
    time.sleep(0.5)
    signal.pthread_kill(threading.get_ident(), signal.SIGTERM)

threading.Thread(target=take_a_signal, daemon=True).start()
"""
COMMANDS = {
    "serve": (["--port=0", "--empty"], 0),
    "proxy": (["--port=0", "http://127.0.0.1:1"], 0),
    "run": (["--empty", sys.executable, "-c", "import time; time.sleep(40)"], 143),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_signal_that_does_not_wake_the_main_thread_still_ends_it(run, command):
    args, code = COMMANDS[command]
    done = run("memock", command, *args, prelude=SIGNALS_ANOTHER_THREAD, timeout=20)
    assert done.returncode == code, done.stderr
