"""Serves the page, its files, and the views that it polls. None is journaled or printed."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from flask import Request, Response

from memock.fixtures.times import format_time
from memock.mock_server.control.contract import CONTROL
from memock.mock_server.dashboard import views
from memock.mock_server.pipeline.addressing import base_url
from memock.mock_server.pipeline.auth import authenticate
from memock.mock_server.pipeline.journaling import hider
from memock.mock_server.pipeline.passage import Pipeline
from memock.mock_server.refusals import NotFound, Refusal, Unauthorized, WrongMethod
from memock.mock_server.vendor_api.views import Query

PAGE = "/_memock/"

_FOLDER = f"{PAGE}dashboard/"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_SHORTEST_KEY = 8


def is_dashboard(path: str) -> bool:
    return path == PAGE or path.startswith(_FOLDER)


def dashboard_response(pipeline: Pipeline, request: Request) -> Response:
    name = "index.html" if request.path == PAGE else request.path.removeprefix(_FOLDER)
    try:
        if request.method not in ("GET", "HEAD"):
            raise WrongMethod(request.method, ["GET", "HEAD"])
        if name in _files() and request.path != PAGE:
            return _file(name, 200)
        _authenticate(pipeline, request)
        return _file(name, 200) if name in _files() else _json(_view(pipeline, request, name), 200)
    except Refusal as refusal:
        if isinstance(refusal, Unauthorized) and request.path == PAGE:
            # The page holds no data, and asks for the key.
            return _file(name, refusal.status)
        response = _json({"error": refusal.hint}, refusal.status)
        response.headers.update(refusal.headers)
        return response


def _authenticate(pipeline: Pipeline, request: Request) -> None:
    operation = next(o for o in pipeline.apis[CONTROL].operations if o.auth)
    authenticate(operation, request, pipeline.settings.api_keys)


def _view(pipeline: Pipeline, request: Request, name: str) -> Any:
    query = Query(request.args)
    if name == "status":
        return views.status(pipeline, query)
    if name == "operations":
        return views.operations(pipeline)
    if not (workspace := pipeline.workspaces.find(query["workspace"])):
        raise NotFound("workspace", query["workspace"], "it is made on its first call")
    vendor, _, part = name.partition("/")
    if name == "requests":
        shown = views.requests(workspace, query)
    elif name == "request":
        origin = base_url(request).removesuffix(request.script_root)
        shown = views.request(pipeline, workspace, query, origin)
    elif view := vendor in pipeline.vendors and pipeline.vendors[vendor].views.get(part):
        with workspace.transaction() as tx:
            shown = view(tx, query)
    else:
        raise NotFound("part of the dashboard", name, f"it starts at {PAGE}")
    keys = [*pipeline.settings.api_keys, *workspace.journal.key_starts]
    return _each_text(shown, hider(keys, _SHORTEST_KEY))


def _each_text(value: Any, edit: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, edit) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, edit) for item in value]
    return edit(value) if isinstance(value, str) else value


@cache
def _files() -> dict[str, Path]:
    paths = Path(__file__).with_name("static").iterdir()
    return {path.name: path for path in paths if path.suffix in _TYPES}


def _file(name: str, status: int) -> Response:
    path = _files()[name]
    return Response(path.read_bytes(), status, _HEADERS, _TYPES[path.suffix])


def _json(body: Any, status: int) -> Response:
    return Response(json.dumps(body, default=format_time), status, _HEADERS, "application/json")
