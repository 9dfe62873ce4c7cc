import sys

import pytest


# Raising the audit event by hand tests the guard without opening a socket.
@pytest.mark.parametrize(
    "event",
    [
        *((f"socket.{name}", None, ("192.0.2.1", 53)) for name in ("connect", "sendto", "sendmsg")),
        *((f"socket.get{name}", "x.invalid") for name in ("addrinfo", "hostbyname", "hostbyaddr")),
        ("socket.getnameinfo", ("192.0.2.1", 443)),
    ],
)
def test_other_hosts_are_refused(event):
    with pytest.raises(RuntimeError, match="only reach loopback"):
        sys.audit(*event)


def test_child_processes_are_guarded(run):
    statement = "import sys; sys.audit('socket.getaddrinfo', 'x.invalid')"
    done = run("timeit", "-n1", statement, is_fresh=True)
    assert "only reach loopback" in done.stderr
