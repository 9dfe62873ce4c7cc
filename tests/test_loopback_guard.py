import sys

import pytest


# Raising the audit event by hand tests the guard without opening a socket.
@pytest.mark.parametrize(
    "event", [("socket.connect", None, ("192.0.2.1", 443)), ("socket.getaddrinfo", "x.invalid")]
)
def test_other_hosts_are_refused(event):
    with pytest.raises(RuntimeError, match="only reach loopback"):
        sys.audit(*event)


def test_child_processes_are_guarded(run):
    done = run("timeit", "-n1", "import sys; sys.audit('socket.getaddrinfo', 'x.invalid')")
    assert "only reach loopback" in done.stderr
