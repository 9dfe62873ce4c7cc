"""The Flask app: one route for each operation of the contracts."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from flask import Flask, Response, request
from werkzeug.exceptions import MethodNotAllowed, NotFound
from werkzeug.routing import Map, Rule

from memock.mock_server.addressing import raw_path, with_workspace_prefix, workspace_name
from memock.mock_server.control.origins import objection
from memock.mock_server.control.vendor import is_control
from memock.mock_server.dashboard.routes import PAGE, dashboard_response, is_dashboard
from memock.mock_server.delivery import FAULT_KEY
from memock.mock_server.exchange import Reply
from memock.mock_server.journal import RecordedRequest
from memock.mock_server.nearest import nearest_route
from memock.mock_server.pipeline import Passage, Pipeline
from memock.mock_server.recording import key_starts, record
from memock.mock_server.refusals import Refusal, UnknownRoute, WrongMethod, phrase_of
from memock.schemas.contract import PLACEHOLDER, Api, Operation
from memock.schemas.routes import plain_path


def create_app(
    pipeline: Pipeline, on_served: Callable[[RecordedRequest], object] | None = None
) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.wsgi_app = with_workspace_prefix(app.wsgi_app)  # type: ignore[method-assign, assignment]

    def answer(api: Api, operation: Operation, refusal: Refusal | None, /, **_: str) -> Response:
        try:
            workspace = pipeline.workspaces.get(workspace_name(request))
        except Refusal as failure:
            return _own_error(failure.status, failure.hint)
        if request.method != "GET" or not is_control(request.path):
            pipeline.workspaces.latest = workspace.name
        passage, arrival = Passage(pipeline, workspace, api, operation, request), workspace.now()
        reply = passage.refuse(refusal) if refusal else passage.answer()
        response = _response(reply)
        response.date = workspace.now()
        request.environ[FAULT_KEY] = reply.fault
        starts = key_starts(request, operation)
        entry = record(
            request,
            operation,
            reply,
            response.get_data(),
            is_routed=not refusal,
            time=arrival,
            secrets=[*starts, *pipeline.settings.api_keys],
        )
        if not is_control(entry.path):
            workspace.journal.add(entry, starts)
        if on_served:
            on_served(entry)
        return response

    def refuse_route(error: NotFound | MethodNotAllowed) -> Response:
        if raw_path(request) in ("", "/", PAGE.rstrip("/")) and request.method in ("GET", "HEAD"):
            return Response(status=302, headers={"Location": request.script_root + PAGE})
        authorization = request.headers.get("Authorization", "")
        apis = pipeline.apis.values()
        api, operation = nearest_route(apis, request.method, request.path, authorization)
        refusal: Refusal
        if isinstance(error, MethodNotAllowed):
            refusal = WrongMethod(request.method, sorted(error.valid_methods or ()))
        else:
            remark = _remark_on_base_url(api, apis)
            nearest = f"{operation.method} {operation.path}"
            refusal = UnknownRoute(f"memock has no such route{remark}; the nearest is {nearest}")
        if is_unserved():
            refusal.hint = f"{api.vendor.title()} has this route, but memock does not serve it"
        return answer(api, operation, refusal)

    def is_unserved() -> bool:
        route = f"{request.method} {raw_path(request)}"
        return any(api.unserved.fullmatch(route) for api in pipeline.apis.values())

    @app.before_request
    def admit() -> Response | None:
        path = raw_path(request)
        if is_control(request.path) and (hint := objection(request, pipeline.settings)):
            return _own_error(403, hint)
        if is_dashboard(path):
            return dashboard_response(pipeline, request)
        # Flask would forgive them, and so hide a base URL that a vendor may not forgive.
        if path.startswith("//"):
            raise NotFound
        return None

    routes = pipeline.routes
    app.url_map = _url_map(tuple(routes))
    for (method, path), (api, operation) in routes.items():
        app.view_functions[f"{method} {path}"] = partial(answer, api, operation, None)
    app.register_error_handler(NotFound, refuse_route)
    app.register_error_handler(MethodNotAllowed, refuse_route)
    return app


@cache
def _url_map(routes: tuple[tuple[str, str], ...]) -> Map:
    """Of (method, path) pairs. The apps of a process share it, since rules are slow to compile."""
    # Flask lets a GET route take HEAD too, so a HEAD route must come before it.
    ordered = sorted(routes, key=lambda route: route[0] != "HEAD")
    rules = [
        # Without its closing slash, a path is served as it is, and not redirected.
        Rule(_rule(path), endpoint=f"{verb} {path}", methods=[verb], strict_slashes=path[-1] != "/")
        for verb, path in ordered
    ]
    return Map(rules, merge_slashes=False)


def _rule(path: str) -> str:
    """Parameters go by their number, since OpenAPI allows names that Flask does not."""
    parts = enumerate(PLACEHOLDER.split(path))
    return "".join(f"<p{index // 2}>" if index % 2 else plain_path(part) for index, part in parts)


def _remark_on_base_url(nearest: Api, apis: Iterable[Api]) -> str:
    if "//" in raw_path(request):
        return " (note the doubled slash)"
    if nearest.base_path and request.path.split("/")[1] != nearest.base_path.split("/")[1]:
        endings = sorted({api.base_path for api in apis if api.vendor == nearest.vendor} - {""})
        return f" (does the base URL lack {' or '.join(endings)}?)"
    return ""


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
