"""Importing this stops the process from connecting to, or looking up, any host but loopback."""

import sys

LOOPBACK = {None, "localhost", "127.0.0.1", "::1"}


def refuse_other_hosts(event, args):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in LOOPBACK:
        raise RuntimeError(f"the tests may only reach loopback, not {host}")


sys.addaudithook(refuse_other_hosts)
