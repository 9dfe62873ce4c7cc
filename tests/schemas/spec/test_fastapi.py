"""A small memory service in FastAPI, and the OpenAPI file that FastAPI writes for it."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from uuid import UUID, uuid4

import pytest
import requests
from asgi import serve_asgi
from fastapi import Depends, FastAPI, Header, HTTPException, Query, UploadFile
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

KEY = "the-key-of-the-service"


class Chat(BaseModel):
    kind: Literal["chat"]
    thread: int = Field(gt=0)


class Document(BaseModel):
    kind: Literal["document"]
    code: str = Field(pattern=r"^DOC-\d{4}$")


class NewMemory(BaseModel):
    user_id: str
    text: str = Field(min_length=1, max_length=500)
    tags: list[str] = []
    origin: Annotated[Chat | Document, Field(discriminator="kind")] | None = None
    metadata: dict[str, Any] | None = None


class Memory(NewMemory):
    id: UUID
    created_at: datetime
    replaces: "Memory | None" = None


class Search(BaseModel):
    query: str
    limit: int = Field(5, ge=1, le=50)


def authorised(given: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]):
    if given.credentials != KEY:
        raise HTTPException(401)


def memory_service(seen):
    app, guarded, memories = FastAPI(), {"dependencies": [Depends(authorised)]}, {}

    @app.middleware("http")
    async def watch(request, call_next):
        seen.append(f"{request.method} {request.url.path}")
        return await call_next(request)

    @app.get("/health")
    def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.post("/memories", status_code=201, **guarded)
    def add(memory: NewMemory) -> Memory:
        made = Memory(**memory.model_dump(), id=uuid4(), created_at=datetime.now(UTC))
        return memories.setdefault(made.id, made)

    @app.get("/memories", **guarded)
    def every(
        limit: Annotated[int | None, Query(ge=1)] = None,
        tag: Annotated[list[str] | None, Query()] = None,
        pinned: bool = False,
        x_tenant: Annotated[str | None, Header()] = None,
    ) -> list[Memory]:
        return list(memories.values())[:limit]

    @app.get("/memories/{memory_id}", **guarded)
    def one(memory_id: UUID) -> Memory:
        if memory_id not in memories:
            raise HTTPException(404)
        return memories[memory_id] if app.state.is_faithful else JSONResponse({"id": 7})

    @app.delete("/memories/{memory_id}", status_code=204, **guarded)
    def forget(memory_id: UUID) -> None:
        memories.pop(memory_id, None)

    @app.post("/search", openapi_extra={"x-effect": "read"}, **guarded)
    def search(search: Search) -> list[Memory]:
        return [memory for memory in memories.values() if search.query in memory.text]

    @app.get("/users/{user_id}/summary", **guarded)
    def summary(user_id: int, words: int, style: Literal["short", "long"] = "short"):
        return {"summary": style}

    @app.post("/imports", **guarded)
    def upload(file: UploadFile) -> int:
        return 0

    app.state.is_faithful = True
    return app


@pytest.fixture
def service(stack, write):
    seen = []
    app = memory_service(seen)
    app.url = serve_asgi(stack, app)
    app.spec = write(requests.get(f"{app.url}/openapi.json").content, "openapi.json")
    memory = {"user_id": "ada", "text": "Ada is vegetarian"}
    headers = {"Authorization": f"Bearer {KEY}"}
    requests.post(f"{app.url}/memories", json=memory, headers=headers).raise_for_status()
    seen.clear()
    app.seen = seen
    return app


@pytest.mark.sampled(0)
def test_the_check_passes_against_the_mock_and_against_the_app(service, serve, run, tmp_path):
    def check(*args, **env):
        options = ["--spec", service.spec, "--rate=1e9", "--require-all", "--json", tmp_path / "r"]
        done = run("memock", "check", *args, *options, **env)
        assert done.returncode == 0, done.stdout + done.stderr
        report = json.loads((tmp_path / "r").read_text())
        assert report["findings"] == []
        assert [result["unchecked"] for result in report["operations"] if result["unchecked"]] == []
        return report["counts"]["conforms"]

    assert check() == 8
    assert check(serve("--spec", service.spec, "--quiet").url) == 5
    assert check(service.url, "--write", MEMOCK_SPEC_KEY=KEY) == 5
    assert {call for call in service.seen if not call.startswith("GET")} == {"POST /search"}


def test_a_reply_that_leaves_the_apps_own_file_is_drift(service, check, monkeypatch):
    monkeypatch.setenv("MEMOCK_SPEC_KEY", KEY)
    service.state.is_faithful = False
    report = check(service.spec, service.url, operations=["one_memories__memory_id__get"])
    found = {(cause.finding.path, cause.finding.seen) for cause in report.causes}
    assert report.exit_code == 1
    assert found >= {("$.id", "7"), ("$.text", "nothing")}
    assert '-H "Authorization: Bearer $MEMOCK_SPEC_KEY"' in report.causes[0].finding.curl


def test_without_a_key_the_check_says_which_variable_to_set(service, check):
    report = check(service.spec, service.url)
    assert (report.exit_code, "set MEMOCK_SPEC_KEY" in report.doubts[0]) == (3, True)


def test_a_boolean_may_be_spelt_as_requests_spells_it(service, serving):
    mock = serving(service.spec)
    assert [mock.call(f"GET /memories?pinned={word}").ok for word in (True, "x")] == [True, False]


def test_the_mocks_replies_pass_the_apps_own_models(service, serving):
    mock = serving(service.spec)
    for number in range(20):
        made = Memory(**mock.ok("POST /memories", {"user_id": "ada", "text": f"No. {number}"}))
        assert (made.user_id, made.text) == ("ada", f"No. {number}")
        assert Memory(**mock.ok(f"GET /memories/{made.id}")).id == made.id


@pytest.mark.parametrize(
    ("route", "body", "hint"),
    [
        ("GET /memories?limit=0", None, "limit: expected at least 1"),
        ("GET /memories?limit=many", None, "limit: expected an integer or null"),
        ("GET /memories/7", None, "memory_id: expected the format uuid"),
        ("GET /users/7/summary", None, "words: expected a value"),
        ("POST /memories", {"user_id": "ada"}, "text: expected a value"),
        (
            "POST /memories",
            {"user_id": "ada", "text": "x", "origin": {"kind": "document", "code": "7"}},
            "origin.code: expected text that matches",
        ),
    ],
)
def test_the_mock_refuses_what_the_app_refuses(service, serving, route, body, hint):
    mock = serving(service.spec)
    ours = mock.call(route, body)
    mock.url = service.url
    theirs = mock.call(route, body, auth=f"Bearer {KEY}")
    assert ours.status_code == theirs.status_code == 422
    assert hint in ours.headers["X-Memock-Hint"]
    assert hint in ours.json()["detail"][0]["msg"]
