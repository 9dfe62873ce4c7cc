"""The one way to a deployment: guarded, paced, with a timeout, and with no redirect or cookie."""

import re
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.client import IncompleteRead
from http.cookiejar import DefaultCookiePolicy
from importlib.metadata import version
from itertools import count
from typing import Any
from urllib.parse import urlsplit

import requests
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

TIMEOUT = 20
_RETRIES = 3
_LONGEST_WAIT = 120
_OUTAGE_BUDGET = 120
"""The seconds that a whole run waits after a 503."""
_DROPS = (ConnectionResetError, BrokenPipeError, IncompleteRead, ssl.SSLEOFError)


class UnavailableError(Exception):
    """The deployment cannot be judged now. That is not drift."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class DroppedError(UnavailableError):
    """The deployment took the connection, and closed it before its reply was whole."""

    def __init__(self, message: str, request: requests.PreparedRequest) -> None:
        super().__init__(message)
        self.silence = requests.Response()
        """Stands for the reply, with the status 0."""
        self.silence.status_code, self.silence.request = 0, request


class Transport(requests.Session):
    def __init__(
        self,
        url: str,
        *,
        admit: Callable[[requests.PreparedRequest], None],
        rate: float | None = None,
        tell: Callable[[str], None] = lambda message: None,
    ) -> None:
        """`admit` raises for a request that must not be sent. `rate` is requests a minute."""
        super().__init__()
        self._admit, self._tell = admit, tell
        self._budget: float = _OUTAGE_BUDGET
        self._latest = requests.PreparedRequest()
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

    def deliver(self, request: dict[str, Any], *, is_read: bool) -> requests.Response:
        """`request` holds arguments for requests. It is sent again if the reply asks for that."""
        for attempt in count():
            reply = self._reconnecting(request) if is_read else self.request(**request)
            wait, is_outage = _wait_asked(reply, default=2**attempt), reply.status_code == 503
            if wait is None or wait > (self._budget if is_outage else _LONGEST_WAIT):
                break
            if is_outage and attempt == _RETRIES:
                # Waiting has not helped this request, so no other is kept waiting.
                self._budget = 0
                break
            self._budget -= wait * is_outage
            self._next_turn = max(self._next_turn, time.monotonic() + wait)
            # After a 503, a write may have been carried out all the same.
            if attempt == _RETRIES or (is_outage and not is_read):
                break
            self._tell(f"the deployment answered {reply.status_code}; waiting {wait:.0f} s")
        return reply

    def _reconnecting(self, request: dict[str, Any]) -> requests.Response:
        """A server may close an idle connection just as a request is sent on it."""
        with suppress(DroppedError):
            return self.request(**request)
        return self.request(**request)

    def request(self, *args: Any, **options: Any) -> requests.Response:
        options["timeout"] = TIMEOUT
        try:
            return super().request(*args, **options)
        except requests.RequestException as error:
            message = f"no reply: {root_cause(error)}"
            if any(isinstance(cause, _DROPS) for cause in _causes(error)):
                raise DroppedError(message, self._latest) from None
            raise UnavailableError(message) from None

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        self._admit(request)
        if (wait := self._next_turn - time.monotonic()) > 0:
            time.sleep(wait)
        self._next_turn, self._latest = time.monotonic() + self._gap, request
        reply = super().send(request, **options)
        if reply.status_code >= 500:
            # uvicorn, for one, closes the connection after a crash, and does not say so.
            self.close()
        return reply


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
    *_, cause = _causes(error)
    return str(getattr(cause, "strerror", None) or cause)


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    if isinstance(cause := error.__cause__ or error.__context__, Exception):
        yield from _causes(cause)
