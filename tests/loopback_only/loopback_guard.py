"""Importing this stops the process from connecting to, or looking up, any host but loopback."""

import sys

LOOPBACK = {None, "localhost", "127.0.0.1", "::1"}
SENDING = ("socket.connect", "socket.sendto", "socket.sendmsg")


def refuse_other_hosts(event, args):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = args[0]
    elif event == "socket.getnameinfo":
        host = args[0][0]
    elif event in SENDING and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in LOOPBACK:
        raise RuntimeError(f"the tests may only reach loopback, not {host}")


sys.addaudithook(refuse_other_hosts)
