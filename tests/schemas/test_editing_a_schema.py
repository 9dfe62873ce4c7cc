"""Each test edits a copy of the installed package."""

import json
from contextlib import contextmanager

import pytest

PATHS, ROUTE = "zep/v2/paths/sessions.json", "sessions-by-id-memory"


@pytest.fixture
def edit(package):
    @contextmanager
    def edit(name):
        path = package / "schemas" / name
        document = json.loads(path.read_text())
        yield document
        path.write_text(json.dumps(document))

    return edit


def test_a_parameters_bounds_and_default_change_the_server(edit, serve, mock):
    with edit(PATHS) as paths:
        paths[ROUTE]["get"]["parameters"][1]["schema"] |= {"maximum": 3, "default": 2}
    edited = serve()
    assert mock.zep(query="lastn=4").status_code == 200
    refused = edited.zep(query="lastn=4")
    assert refused.status_code == 400
    assert "lastn: expected at most 3, got 4" in refused.headers["X-Memock-Hint"]
    assert len(edited.zep().json()["messages"]) == 2


def test_a_fields_type_changes_the_servers_validation_and_the_verdict(edit, serve, run, mock):
    assert run("memock", "check", mock.url, "--operation", "getSessionMemory").returncode == 0
    with edit("zep/v2/message.json") as document:
        document["properties"]["token_count"]["type"] = "string"
    problem = "messages[0].token_count: expected a string"

    checked = run("memock", "check", mock.url, "--operation", "getSessionMemory")
    assert checked.returncode == 1
    assert problem in checked.stdout

    edited = serve("--quiet")
    reply = edited.zep()
    assert reply.status_code == 500
    assert problem in reply.headers["X-Memock-Hint"]
    assert problem in edited.process.stderr.readline()


def test_a_new_operation_is_served_from_its_schema(edit, serve):
    session = {
        "type": "object",
        "properties": {"session_id": {"type": "string"}, "last": {"$ref": "message.json"}},
    }
    content = {"application/json": {"schema": session}}
    operation = {
        "operationId": "getDigest",
        "parameters": [{"$ref": "#/components/parameters/sessionId"}],
        "responses": {"200": {"description": "", "content": content}},
    }
    with edit("zep/v2/openapi.json") as document:
        document["paths"]["/api/v2/digests/{sessionId}"] = {"get": operation}
    edited = serve()

    def get(name, auth="Api-Key k"):
        return edited.get(f"/api/v2/digests/{name}", headers={"Authorization": auth})

    reply = get("abc")
    assert reply.headers["X-Memock-Source"] == "generated"
    assert reply.json()["session_id"] == "abc"
    assert reply.json()["last"]["created_at"].endswith("Z")
    assert reply.json()["last"] != get("xyz").json()["last"]
    assert reply.content == get("abc").content
    assert get("abc", auth=None).status_code == 401
    assert "X-Memock-Source" not in edited.zep().headers


def test_a_contract_that_does_not_parse_gets_one_line(package, run):
    (package / "schemas/zep/v2/fact.json").write_text("{")
    for command in (["serve", "--port", "0"], ["check"]):
        done = run("memock", *command)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert "fact.json" in done.stderr
