"""The Flask app. It has one view, since the contracts decide the routes."""

from collections.abc import Callable

import flask
from flask import Flask, Request, Response
from werkzeug.routing import Rule

from memock.mock_server.addressing import raw_path, with_workspace_prefix, workspace_name
from memock.mock_server.control.origins import objection
from memock.mock_server.control.vendor import is_control
from memock.mock_server.dashboard.routes import PAGE, dashboard_response, is_dashboard
from memock.mock_server.delivery import FAULT_KEY
from memock.mock_server.exchange import Reply
from memock.mock_server.journal import RecordedRequest
from memock.mock_server.pipeline import Passage, Pipeline
from memock.mock_server.recording import key_starts, record
from memock.mock_server.refusals import Refusal, phrase_of
from memock.mock_server.routing import Route

_LEADS_TO_PAGE = ("", "/", PAGE.rstrip("/"))


def create_app(
    pipeline: Pipeline, on_served: Callable[[RecordedRequest], object] | None = None
) -> Flask:
    def view(*_: object, **__: object) -> Response:
        # Each use of Flask's proxy is a lookup.
        request: Request = flask.request._get_current_object()  # type: ignore[attr-defined]
        path = raw_path(request)
        if is_control(request.path) and (hint := objection(request, pipeline.settings)):
            return _own_error(403, hint)
        if is_dashboard(path):
            return dashboard_response(pipeline, request)
        route = pipeline.router.route(
            request.method, path, request.headers.get("Authorization", "")
        )
        if route.refusal and path in _LEADS_TO_PAGE and request.method in ("GET", "HEAD"):
            return Response(status=302, headers={"Location": request.script_root + PAGE})
        return answer(request, route)

    def answer(request: Request, route: Route) -> Response:
        try:
            workspace = pipeline.workspaces.get(workspace_name(request))
        except Refusal as failure:
            return _own_error(failure.status, failure.hint)
        if request.method != "GET" or not is_control(request.path):
            pipeline.workspaces.latest = workspace.name
        arrival = workspace.now()
        reply = Passage(pipeline, workspace, route, request).answer()
        response = _response(reply)
        response.date = workspace.now()
        request.environ[FAULT_KEY] = reply.fault
        starts = key_starts(request, route.operation)
        entry = record(
            request,
            route.operation,
            reply,
            response.get_data(),
            is_routed=not route.refusal,
            time=arrival,
            secrets=[*starts, *pipeline.settings.api_keys],
        )
        if not is_control(entry.path):
            workspace.journal.add(entry, starts)
        if on_served:
            on_served(entry)
        return response

    app = Flask(__name__, static_folder=None)
    app.wsgi_app = with_workspace_prefix(app.wsgi_app)  # type: ignore[method-assign, assignment]
    app.url_map.add(Rule("/<path:_>", endpoint="view", merge_slashes=False))
    app.view_functions["view"] = view
    app.register_error_handler(404, view)  # the rule leaves out the root
    return app


def _own_error(status: int, hint: str) -> Response:
    """For a request that reaches no workspace, and so no vendor."""
    return _response(Reply(status, {"error": hint}).with_hint(hint))


def _response(reply: Reply) -> Response:
    # Given a bare number, werkzeug writes the reason in capitals.
    status = f"{reply.status} {phrase_of(reply.status)}"
    response = Response(
        reply.encode(), status, dict(reply.headers), content_type=reply.content_type
    )
    if reply.content_type is None:
        del response.headers["Content-Type"]
    return response
