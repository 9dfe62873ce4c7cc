"""A mock behind a proxy that can change anything, and that hides that it is a memock."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any
from wsgiref.types import WSGIApplication

from werkzeug import Request, Response

from memock.mock_server.app import build_pipeline, create_app
from memock.mock_server.http.delivery import FAULT_KEY
from memock.mock_server.http.server import serving
from memock.mock_server.workspace.faults import Fault
from memock.mock_server.workspace.settings import Settings
from memock.mock_server.workspace.workspace import Workspace
from memock.schemas.contract import Api, Operation
from memock.schemas.routes import Routes
from memock.schemas.validation import Schema

KEY = "the-key-of-the-benchmark"


@dataclass(frozen=True)
class Passage:
    operation: Operation
    status: int
    body: Any


@dataclass(frozen=True)
class Call:
    operation: Operation
    request: Request
    mock: WSGIApplication
    workspace: Workspace

    def forward(self, *, authorised: bool = False, rolled_back: bool = False) -> Response:
        if authorised:
            self.request.environ["HTTP_AUTHORIZATION"] = f"{self.operation.auth[0].word} {KEY}"
        if not rolled_back:
            return Response.from_app(self.mock, self.request.environ, buffered=True)
        with self.workspace.transaction() as tx:
            saved = tx.db.copy().connection
        reply = self.forward()
        with self.workspace.transaction() as tx, closing(saved):
            saved.backup(tx.db.connection)  # after a deserialize, a cached statement can segfault
        return reply

    def hang_up(self) -> Response:
        self.request.environ[FAULT_KEY] = Fault(connection="close")
        return Response()


def plain_404(request: Request) -> Response:
    return Response("404 page not found", 404)


@contextmanager
def proxied_mock(
    api: Api,
    change: Callable[[Call], Response],
    no_route: Callable[[Request], Response] = plain_404,
    **settings: Any,
) -> Iterator[tuple[str, list[Passage]]]:
    """Gives its URL, and the list that its unencoded JSON replies are added to."""
    pipeline = build_pipeline(Settings(api_keys=(KEY,), **settings))
    mock, traffic = create_app(pipeline), []
    routes = Routes(api.operations)

    @Request.application
    def proxy(request: Request) -> Response:
        if not (match := routes.match(request.method, request.path)):
            return no_route(request)
        reply = change(Call(match[0], request, mock, pipeline.workspaces.get()))
        if reply.is_json and not reply.content_encoding:
            traffic.append(Passage(match[0], reply.status_code, reply.json))
        return reply

    with closing(pipeline.workspaces), serving(proxy, "127.0.0.1", 0) as url:
        yield url, traffic


def objects_in(value: Any, schema: Schema) -> Iterator[tuple[str, Schema, dict[str, Any]]]:
    """Each object in a reply that is of a named model, with the model's title."""
    schema = schema.model
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item, schema.items)
    elif isinstance(value, dict) and schema.properties:
        yield schema.keywords["title"], schema, value
        for name, field in schema.properties.items():
            yield from objects_in(value.get(name), field)
