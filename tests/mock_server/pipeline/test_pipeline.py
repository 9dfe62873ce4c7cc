import gzip
import json
import zlib
from contextlib import closing
from datetime import UTC, datetime
from importlib.metadata import version

import openapi_spec_validator
import pytest

from memock.mock_server.app import build_pipeline, create_app
from memock.mock_server.vendors.zep.model.retrieval import recall
from memock.mock_server.vendors.zep.records import Thread
from memock.mock_server.workspace.settings import Settings
from memock.schemas.contract import load_apis

APIS = list(load_apis())


@pytest.fixture
def generating():
    """A client, and a function that lists the threads stored in a workspace."""
    pipeline = build_pipeline(Settings(generate=True))

    def threads(workspace):
        with pipeline.workspaces.get(workspace).transaction() as tx:
            return [thread.thread_id for thread in tx.db.select(Thread, "ORDER BY rowid")]

    with closing(pipeline.workspaces):
        client = create_app(pipeline).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = "Api-Key k"
        yield client, threads


def test_a_workspace_starts_as_a_copy_of_the_starting_data(mock):
    assert mock.workspace("a").zep().json() == mock.zep().json()
    assert mock.workspace("a").emergence().json() == mock.emergence().json()


def test_what_one_workspace_stores_reaches_no_other(generating):
    client, threads = generating
    client.get("/api/v2/sessions/in-root/memory")
    client.get("/w/a/api/v2/sessions/in-a/memory")
    assert threads("") == ["demo", "sessionId", "in-root"]
    assert threads("a") == ["demo", "sessionId", "in-a"]
    assert threads("b") == ["demo", "sessionId"]


def test_a_failing_handler_is_loud_and_stores_nothing(generating, monkeypatch, caplog):
    client, threads = generating
    monkeypatch.setattr(recall, "relevant_facts", lambda *_: 1 / 0)
    reply = client.get("/api/v2/sessions/new/memory")
    assert (reply.status_code, reply.json["message"]) == (500, "internal server error")
    assert "ZeroDivisionError" in caplog.text
    assert threads("") == ["demo", "sessionId"]


def test_api_key_names_the_only_valid_credentials(start):
    mock = start(api_keys=("one", "two"))
    assert mock.zep(auth="api-key one").status_code == 200
    assert mock.emergence(auth="Bearer two").status_code == 200
    assert [mock.zep(auth=f"Api-Key {key}").status_code for key in ("on", "é")] == [401, 401]
    assert mock.emergence(auth="Bearer three").status_code == 401


def test_health_needs_no_key_and_shows_the_clock(start):
    mock = start(api_keys=("k",), clock=datetime(2030, 6, 1, tzinfo=UTC))
    reply = mock.get("/_memock/health")
    assert {"emergence", "zep-v2", "zep-v3", "zep-v4"} <= set(APIS)
    assert reply.json() == {
        "status": "ok",
        "service": "memock",
        "version": version("memock"),
        "apis": APIS,
        "now": "2030-06-01T00:00:00Z",
    }
    assert reply.headers["Date"] == "Sat, 01 Jun 2030 00:00:00 GMT"


@pytest.mark.sampled(1)
@pytest.mark.parametrize("api", [*APIS, "control"])
def test_a_served_contract_stands_alone_and_points_at_the_mock(mock, api):
    workspace = mock.workspace("a")
    document = workspace.get(f"/_memock/openapi/{api}.json").json()
    assert json.dumps(document).count('"$ref": "') == json.dumps(document).count('"$ref": "#/')
    openapi_spec_validator.validate(document)
    assert document["servers"] == [{"url": workspace.url}]


def test_contracts_need_a_key_only_under_api_key(start):
    mock, path = start(api_keys=("k",)), "/_memock/openapi/zep-v2.json"
    statuses = [
        mock.get(path, headers={"Authorization": auth}).status_code
        for auth in (None, "Bearer wrong", "Bearer k", "Api-Key k")
    ]
    assert statuses == [401, 401, 200, 200]


def test_an_unknown_contract_lists_the_known_ones(mock):
    reply = mock.get("/_memock/openapi/zep.json")
    assert reply.status_code == 404
    assert reply.json() == {"error": f'no API "zep"; choose from {", ".join(APIS)}, control'}


@pytest.mark.parametrize("session_id", ["a%0D%0AX-Evil:%201", "%1B[31m%E2%80%AE%C2%85", "x" * 9000])
def test_an_id_stays_one_short_line_of_text_in_the_hint(mock, session_id):
    reply = mock.zep(session_id)
    hint = reply.headers["X-Memock-Hint"]
    assert (reply.status_code, "X-Evil" in reply.headers) == (404, False)
    assert (hint.isascii(), hint.isprintable(), len(hint) < 700) == (True, True, True)


@pytest.mark.parametrize("path", ["/w", "/w/", "/%FF", "/w/%FF/x?%FF=%FF"])
def test_any_other_path_is_a_404_with_a_hint(start, path):
    reply = start().get(path)
    assert reply.status_code == 404
    assert "no such route" in reply.headers["X-Memock-Hint"]


def test_a_connection_survives_an_unread_chunked_body(mock):
    refused = mock.request("PUT", "/api/v2/sessions/demo/memory", data=iter([b"{", b"}"]))
    assert [refused.status_code, mock.zep().status_code] == [405, 200]


def test_a_served_contract_names_the_host_that_the_client_used(start):
    mock = start(allowed_hosts=("my_mock",))
    document = mock.get("/_memock/openapi/zep-v2.json", headers={"Host": "my_mock:1"}).json()
    assert document["servers"] == [{"url": "http://my_mock:1"}]


@pytest.mark.parametrize(
    ("route", "cure"),
    [
        ("GET /v2/sessions/demo/memory/", "remove it for GET /api/v2/sessions/{sessionId}/memory"),
        ("POST /v2/users//?a=1", "; remove it for POST /api/v2/users"),
        ("DELETE /v2/users/", "; put an id after it for DELETE /api/v2/users/{user_id}"),
        ("GET /v4/tasks/", "remove it for GET /api/v4/tasks, or put an id after it for GET"),
        ("GET /utils/context-packs/", "remove it for GET /utils/context-packs"),
        ("PUT /v2/sessions/demo/memory/", "remove the trailing slash, and check the method"),
    ],
)
def test_a_trailing_slash_is_named_with_its_cure(mock, route, cure):
    reply = mock.call(route)
    hint = reply.headers["X-Memock-Hint"]
    assert (reply.status_code, "trailing slash" in hint, cure in hint) == (404, True, True), hint


@pytest.mark.parametrize(
    ("header", "encode", "named"),
    [
        ("GZip", gzip.compress, "gzip"),
        ("deflate", zlib.compress, "deflate"),
        (None, gzip.compress, "gzip"),
    ],
)
def test_a_compressed_body_is_named_with_its_cure(mock, header, encode, named):
    reply = mock.call("POST /v2/users", encode(b'{"user_id": "ada"}'), Content_Encoding=header)
    hint = reply.headers["X-Memock-Hint"]
    assert (reply.status_code, f'"{named}"' in hint, "send plain JSON" in hint) == (400, True, True)
    assert "plain JSON" not in reply.text


def test_an_encoding_is_blamed_only_where_it_is_the_cause(mock):
    assert mock.call("POST /v2/users", {"user_id": "ada"}, Content_Encoding="gzip").ok
    broken = mock.call("POST /v2/users", b"{", Content_Encoding="identity")
    assert "expected JSON" in broken.headers["X-Memock-Hint"]
