"""Lets pages on loopback, and on the origins that the user named, call the vendors' routes."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response

from memock.mock_server.http.framing import Headers
from memock.mock_server.pipeline.addressing import name_in, split_target
from memock.mock_server.pipeline.origins import is_loopback, parse_origin
from memock.mock_server.pipeline.pipeline import Pipeline
from memock.mock_server.vendor_api.calls import HINT_HEADER
from memock.schemas.phrasing import one_line

_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)

_logger = logging.getLogger(__name__)


class Cors:
    """It stands before the app, so a preflight meets no step of the pipeline and no workspace."""

    def __init__(self, app: WSGIApplication, pipeline: Pipeline) -> None:
        self._app, self._pipeline = app, pipeline

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        origin = environ.get("HTTP_ORIGIN")
        if origin is None:
            return self._app(environ, start_response)
        prefix, path = split_target(environ["REQUEST_URI"])
        if _is_closed(path):
            return self._app(environ, start_response)
        if self._allows(origin, prefix):
            app = _preflight(environ) if _is_preflight(environ) else self._app

            def start_shared(status: str, headers: Headers, *error: Any) -> Any:
                return start_response(status, headers + _sharing(origin, headers), *error)

            return app(environ, start_shared)
        # A browser sends a page's own origin too, and lets it read the reply.
        if origin.partition("://")[2] != environ.get("HTTP_HOST"):
            _logger.warning("memock: %s", advice := _advice(origin))
            if _is_preflight(environ):
                refusal = Response(f"{advice}\n", "403 Forbidden", {HINT_HEADER: advice})
                refusal.mimetype = "text/plain"
                return refusal(environ, start_response)
        return self._app(environ, start_response)

    def refusal_headers(self, target: str, origin: str) -> Headers:
        prefix, path = split_target(target)
        return _sharing(origin, []) if not _is_closed(path) and self._allows(origin, prefix) else []

    def _allows(self, origin: str, prefix: str) -> bool:
        if is_loopback(origin):
            return True
        # That of a `Memock` has settings of its own.
        workspace = self._pipeline.workspaces.find(name_in(prefix))
        return origin in (workspace or self._pipeline.settings).allowed_origins


def _is_closed(path: str) -> bool:
    """The control API and the dashboard are for no other origin."""
    return path.lstrip("/").partition("/")[0] == "_memock"


def _is_preflight(environ: WSGIEnvironment) -> bool:
    """Any other OPTIONS request may be for an operation."""
    is_options: bool = environ["REQUEST_METHOD"] == "OPTIONS"
    return is_options and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ


def _preflight(environ: WSGIEnvironment) -> Response:
    """It grants all that is asked, so that the page gets to read why a wrong request is wrong."""

    def asked(name: str) -> str:
        return ", ".join(_TOKEN.findall(environ.get(f"HTTP_ACCESS_CONTROL_REQUEST_{name}", "")))

    granted = {
        "Access-Control-Allow-Methods": asked("METHOD"),
        "Access-Control-Allow-Headers": asked("HEADERS"),
        "Access-Control-Allow-Private-Network": asked("PRIVATE_NETWORK"),
    }
    response = Response(None, "204 No Content", {k: v for k, v in granted.items() if v})
    del response.headers["Content-Type"]
    return response


def _sharing(origin: str, headers: Headers) -> Headers:
    """Each is named, because a wildcard does not count for a request with credentials."""
    exposed = dict.fromkeys([*(name for name, _ in headers), "Date", "Server"])
    return [
        ("Access-Control-Allow-Origin", origin),
        ("Access-Control-Allow-Credentials", "true"),
        ("Access-Control-Expose-Headers", ", ".join(exposed)),
        ("Vary", "Origin"),
    ]


def _advice(origin: str) -> str:
    with suppress(ValueError):
        if parse_origin(origin) == origin:
            flag = f"--allow-origin {origin} (in a test, allow_origin=)"
            return one_line(f"a page on {origin} cannot read replies; to let it, use {flag}")
    return (
        "a page with no origin, such as a file or a sandboxed frame, cannot read replies;"
        " serve it on localhost, or on an origin that you give to --allow-origin"
    )
