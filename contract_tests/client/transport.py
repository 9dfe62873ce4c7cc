"""The one way to a deployment: guarded, paced, with a timeout, and with no redirect or cookie."""

import re
import time
from collections.abc import Callable
from http.cookiejar import DefaultCookiePolicy
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import requests
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

TIMEOUT = 20
_LONGEST_WAIT = 120


class UnavailableError(Exception):
    """The deployment cannot be judged now. That is not drift."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Transport(requests.Session):
    def __init__(
        self,
        url: str,
        *,
        admit: Callable[[requests.PreparedRequest], None],
        rate: float | None = None,
        retries: int = 3,
        tell: Callable[[str], None] = lambda message: None,
    ) -> None:
        """`admit` raises for a request that must not be sent. `rate` is requests a minute."""
        super().__init__()
        self._admit, self._retries, self._tell = admit, retries, tell
        self._gap = 60 / rate if rate else 0
        self._next_turn = 0.0
        self.failures_in_a_row = 0
        """Its user counts them, since only a contract can tell which replies are failures."""
        self.headers["User-Agent"] = f"memock/{version('memock')}"
        # A proxy that is set for the internet cannot reach this machine's loopback.
        self.trust_env = not is_loopback(url)
        # Any auth hook stops requests from swapping our Authorization header for one in ~/.netrc.
        self.auth = lambda request: request
        # A session cookie would let in the request that is meant to have no credential.
        self.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))

    def get_redirect_target(self, resp: requests.Response) -> None:
        return None

    def request(self, *args: Any, **options: Any) -> requests.Response:
        options["timeout"] = TIMEOUT
        try:
            return super().request(*args, **options)
        except requests.RequestException as error:
            raise UnavailableError(f"no reply: {root_cause(error)}") from None

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        self._admit(request)
        attempt = 0
        while True:
            time.sleep(max(self._next_turn - time.monotonic(), 0))
            self._next_turn = time.monotonic() + self._gap
            reply = super().send(request, **options)
            wait = _wait_asked(reply, default=2**attempt)
            if wait is None or wait > _LONGEST_WAIT:
                return reply
            self._next_turn = max(self._next_turn, time.monotonic() + wait)
            # After a 503, a write may have been carried out all the same.
            if attempt == self._retries or (reply.status_code == 503 and request.method != "GET"):
                return reply
            self._tell(f"the deployment answered {reply.status_code}; waiting {wait:.0f} s")
            attempt += 1


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host in ("localhost", "::1") or bool(re.fullmatch(r"127(\.[0-9]+)+", host))


def _wait_asked(reply: requests.Response, default: float) -> float | None:
    """In seconds, if the reply asks for the request to be sent later."""
    if reply.status_code not in (429, 503):
        return None
    try:
        return Retry().parse_retry_after(reply.headers.get("Retry-After", ""))
    except (InvalidHeader, ValueError, OverflowError):
        return default if reply.status_code == 429 else None


def root_cause(error: BaseException) -> str:
    """Without the layers that requests and urllib3 wrap it in."""
    while isinstance(cause := error.__cause__ or error.__context__, Exception):
        error = cause
    return str(getattr(error, "strerror", None) or error)
