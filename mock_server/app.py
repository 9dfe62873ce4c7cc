"""The Flask app: one route for each operation of the contracts."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from urllib.parse import quote

from flask import Flask, Response, request
from werkzeug.exceptions import MethodNotAllowed, NotFound

from memock.mock_server.addressing import with_workspace_prefix
from memock.mock_server.exchange import Reply
from memock.mock_server.nearest import nearest_route
from memock.mock_server.pipeline import HINT_HEADER, Pipeline
from memock.mock_server.refusals import Refusal, UnknownRoute, WrongMethod
from memock.schemas.contract import Api, Operation


@dataclass(frozen=True)
class Served:
    """An answered request, free of credentials."""

    method: str
    target: str
    operation: str | None
    status: int
    hint: str | None


def create_app(pipeline: Pipeline, on_served: Callable[[Served], None] | None = None) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    app.wsgi_app = with_workspace_prefix(app.wsgi_app)  # type: ignore[method-assign, assignment]

    def send(reply: Reply, operation: Operation, *, routed: bool = False) -> Response:
        response = _response(reply)
        response.date = pipeline.workspaces.get(request.script_root).now()
        if on_served:
            name, hint = operation.id if routed else None, reply.headers.get(HINT_HEADER)
            on_served(Served(request.method, _target(operation), name, reply.status, hint))
        return response

    def answer(api: Api, operation: Operation, /, **_: str) -> Response:
        return send(pipeline.answer(api, operation, request), operation, routed=True)

    def refuse_route(error: NotFound | MethodNotAllowed) -> Response:
        authorization = request.headers.get("Authorization", "")
        api, operation = nearest_route(
            pipeline.apis.values(), request.method, request.path, authorization
        )
        refusal: Refusal
        if isinstance(error, MethodNotAllowed):
            refusal = WrongMethod(request.method, sorted(error.valid_methods or ()))
        else:
            remark = " (note the doubled slash)" if "//" in _path() else ""
            nearest = f"{operation.method} {operation.path}"
            refusal = UnknownRoute(f"memock has no such route{remark}; the nearest is {nearest}")
        if is_unserved():
            refusal.hint = f"{api.vendor.title()} has this route, but memock does not serve it"
        return send(pipeline.refuse(api, refusal, request), operation)

    def is_unserved() -> bool:
        route = f"{request.method} {_path()}"
        return any(api.unserved.fullmatch(route) for api in pipeline.apis.values())

    @app.before_request
    def refuse_false_matches() -> None:
        # Flask would forgive leading slashes, and so hide a base URL that a vendor may not
        # forgive. It would also take the unserved /graph/list-all for /graph/{graph_id}.
        if _path().startswith("//") or (request.url_rule and is_unserved()):
            raise NotFound

    routes = {
        (operation.method, operation.path): (api, operation)
        for api in pipeline.apis.values()
        for operation in api.operations
    }
    for (method, path), (api, operation) in routes.items():
        app.add_url_rule(
            path.replace("{", "<").replace("}", ">"),
            endpoint=f"{api.name} {operation.id}",
            view_func=partial(answer, api, operation),
            methods=[method],
            provide_automatic_options=False,
        )
    app.register_error_handler(NotFound, refuse_route)
    app.register_error_handler(MethodNotAllowed, refuse_route)
    return app


def _path() -> str:
    """Unlike `request.path`, this keeps extra leading slashes."""
    return str(request.environ["PATH_INFO"])


def _response(reply: Reply) -> Response:
    body = reply.body
    if reply.media_type == "application/json":
        body = json.dumps(body, ensure_ascii=False, separators=(",", ":")) + "\n"
    # Given a bare number, werkzeug writes the reason in capitals.
    status = f"{reply.status} {HTTPStatus(reply.status).phrase}"
    response = Response(body, status, dict(reply.headers), content_type=reply.content_type)
    if reply.content_type is None:
        del response.headers["Content-Type"]
    return response


def _target(operation: Operation) -> str:
    """The path and query. A value that the contract does not name could be a key, so is hidden."""
    query = "&".join(
        f"{quote(name)}={quote(value) if name in operation.parameters else '...'}"
        for name, value in request.args.items(multi=True)
    )
    return request.script_root + _path() + (f"?{query}" if query else "")
