"""How the suites connect to a deployment."""

from urllib.parse import urlsplit

import requests

TIMEOUT = 20


class UnavailableError(Exception):
    """The deployment cannot be judged now. That is not drift."""


def new_session(url: str) -> requests.Session:
    session = requests.Session()
    host = urlsplit(url).hostname or ""
    # A proxy that is set for the internet cannot reach this machine's loopback.
    session.trust_env = not (host in ("localhost", "::1") or host.startswith("127."))
    # Any auth hook stops requests from swapping our Authorization header for one in ~/.netrc.
    session.auth = lambda request: request
    return session


def unreachable(error: BaseException) -> str:
    """The root cause, without the layers that requests and urllib3 wrap it in."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return f"no reply: {getattr(error, 'strerror', None) or error}"
