"""The Flask app. It has no routes of its own, since the contracts decide them."""

from collections.abc import Callable

import flask
from flask import Flask, Request, Response

from memock.mock_server.control.contract import is_control
from memock.mock_server.control.origins import objection
from memock.mock_server.dashboard.blueprint import PAGE, dashboard_response, is_dashboard
from memock.mock_server.http.delivery import FAULT_KEY
from memock.mock_server.pipeline.addressing import raw_path, with_workspace_prefix, workspace_name
from memock.mock_server.pipeline.journaling import journal_entry, key_starts
from memock.mock_server.pipeline.passage import Passage, Pipeline
from memock.mock_server.pipeline.routing import Route
from memock.mock_server.refusals import Refusal, phrase_of
from memock.mock_server.vendor_api.calls import Reply
from memock.mock_server.workspace.journal import RecordedRequest
from memock.mock_server.workspace.workspace import Workspace

OnServed = Callable[[RecordedRequest], object]

_LEADS_TO_PAGE = ("", "/", PAGE.rstrip("/"))


def create_app(pipeline: Pipeline, on_served: OnServed | None = None) -> Flask:
    app = _App(pipeline, on_served)
    app.wsgi_app = with_workspace_prefix(app.wsgi_app)  # type: ignore[method-assign, assignment]
    return app


class _App(Flask):
    def __init__(self, pipeline: Pipeline, on_served: OnServed | None) -> None:
        super().__init__(__name__, static_folder=None)
        self._pipeline, self._on_served = pipeline, on_served

    def create_url_adapter(self, request: Request | None) -> None:
        """Werkzeug's router would take a tenth of the launch to compile the contracts' routes."""

    def dispatch_request(self, *_: object) -> Response:
        # Each use of Flask's proxy is a lookup.
        request: Request = flask.request._get_current_object()  # type: ignore[attr-defined]
        pipeline, path = self._pipeline, raw_path(request)
        if is_control(request.path) and (hint := objection(request, pipeline.settings)):
            return _own_error(403, hint)
        if is_dashboard(path):
            return dashboard_response(pipeline, request)
        authorization = request.headers.get("Authorization", "")
        route = pipeline.router.route(request.method, path, authorization)
        if route.refusal and path in _LEADS_TO_PAGE and request.method in ("GET", "HEAD"):
            return Response(status=302, headers={"Location": request.script_root + PAGE})
        try:
            workspace = pipeline.workspaces.get(workspace_name(request))
        except Refusal as failure:
            return _own_error(failure.status, failure.hint)
        return self._answer(request, route, workspace)

    def _answer(self, request: Request, route: Route, workspace: Workspace) -> Response:
        pipeline = self._pipeline
        if request.method != "GET" or not is_control(request.path):
            pipeline.workspaces.latest = workspace.name
        arrival = workspace.now()
        reply = Passage(pipeline, workspace, route, request).answer()
        response = _response(reply)
        response.date = workspace.now()
        request.environ[FAULT_KEY] = reply.fault
        starts = key_starts(request, route.operation)
        entry = journal_entry(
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
        if self._on_served:
            self._on_served(entry)
        return response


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
