"""Splits a URL into its workspace and its route."""

from collections.abc import Iterable
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Request

from memock.schemas.routes import plain_path


def with_workspace_prefix(app: WSGIApplication) -> WSGIApplication:
    """Move a leading `/w/NAME` to SCRIPT_NAME, and leave PATH_INFO percent-encoded.

    A server decodes PATH_INFO, after which an id that holds `%2F` looks like two segments.
    So the path is taken from REQUEST_URI, and path parameters are decoded after routing.
    """

    def addressed(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        target = environ["REQUEST_URI"].encode("latin-1")
        segments = plain_path(target.partition(b"?")[0]).split("/")
        if len(segments) > 2 and segments[1] == "w" and segments[2]:
            environ["SCRIPT_NAME"] = f"/w/{segments[2]}"
            del segments[1:3]
        environ["PATH_INFO"] = "/".join(segments)
        return app(environ, start_response)

    return addressed


def workspace_name(request: Request) -> str:
    return unquote(request.script_root.removeprefix("/w/"), errors="backslashreplace")


def raw_path(request: Request) -> str:
    """Unlike `request.path`, this keeps extra leading slashes."""
    return str(request.environ["PATH_INFO"])


def base_url(request: Request) -> str:
    # `request.host` is empty for a name with an underscore, which a Compose service may have.
    host = request.headers.get("Host", request.host)
    return f"{request.scheme}://{host}{request.script_root}"
