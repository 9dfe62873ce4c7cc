import json
import time
from types import SimpleNamespace
from typing import Annotated

import pytest
from asgi import serve_asgi
from fastapi import FastAPI, Header, HTTPException, Query, Request
from pydantic import BaseModel, Field

from memock.contract_tests.client.options import Options
from memock.targets import open_target

NOTE = {"id": "n1", "text": "Tea"}


class Note(BaseModel):
    id: str
    text: str


class Search(BaseModel):
    note_id: str = Field(examples=["n1"])
    query: str = Field(min_length=1, examples=["tea"])
    limit: int = Field(5, ge=1, le=50)
    tags: list[str] = []


class Seen(SimpleNamespace):
    """A request, as the service received it."""


def notes_service(service):
    """`service.front` may answer any request. `service.bug` sees those that FastAPI lets in."""
    app = FastAPI()
    example = {"example": {"note_id": "n1", "query": "tea"}}
    is_read = {"x-effect": "read", "requestBody": {"content": {"application/json": example}}}

    @app.get("/notes", operation_id="listNotes")
    async def every(
        page: int | None = None,
        size: Annotated[int, Query(ge=1, le=37)] = 10,
        years: Annotated[list[int | None] | None, Query()] = None,
        x_shard: Annotated[int | None, Header()] = None,
    ) -> list[Note]:
        return service.bug(page=page, size=size) or [NOTE]

    @app.get("/notes/{note_id}", operation_id="getNote")
    async def one(note_id: str) -> Note:
        if note_id != "n1":
            raise HTTPException(404, "There is no such note")
        return NOTE

    @app.post("/search", operation_id="search", openapi_extra=is_read)
    async def search(search: Search) -> list[Note]:
        if search.note_id != "n1":
            raise HTTPException(404, "There is no such note")
        return service.bug(**search.model_dump()) or [NOTE]

    @app.delete("/notes/{note_id}", operation_id="deleteNote")
    @app.post("/notes", operation_id="addNote")
    async def change() -> None:
        pass

    async def watched(scope, receive, send):
        if scope["type"] != "http":
            return await app(scope, receive, send)
        request = Request(scope, receive)
        seen = Seen(
            method=request.method,
            path=scope["path"],
            query=request.query_params,
            headers=request.headers,
            body=await request.body(),
            time=time.monotonic(),
        )
        if "memock-no-such" not in seen.path and not seen.path.startswith("/_memock"):
            service.seen.append(seen)

        async def again():
            return {"type": "http.request", "body": seen.body}

        return await (service.front(seen) or app)(scope, again, send)

    return app.openapi(), watched


@pytest.fixture
def notes(stack, write, check_target):
    service = SimpleNamespace(seen=[], front=lambda request: None, bug=lambda **values: None)
    service.document, app = notes_service(service)
    service.url = serve_asgi(stack, app)

    def check(only="", **options):
        spec = write(json.dumps(service.document), "openapi.json")
        options = {"url": service.url, "rate": float("inf"), "depth": 1} | options
        with open_target(Options(spec=spec, operations=only.split(), **options)) as target:
            return check_target(target)

    service.check = check
    return service
