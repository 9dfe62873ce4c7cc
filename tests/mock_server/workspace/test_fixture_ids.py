"""Ids come from the seed, so one that is copied into a fixture is one that the mock will reach."""

import pytest

PACKS = "/utils/context-packs"


def user(mock):
    return mock.ok("POST /v4/users", {})["uuid"]


def graph_of_user(mock):
    return mock.ok("POST /v4/users", {})["graph_uuid"]


def thread(mock):
    return mock.ok("POST /v4/threads", {"user_uuid": user(mock)})["uuid"]


def message(mock):
    mock.ok("POST /v2/users", {"user_id": "ada"})
    mock.ok("POST /v2/threads", {"thread_id": "t", "user_id": "ada"})
    body = {"messages": [{"role": "user", "content": "I like tea"}]}
    return mock.ok("POST /v2/threads/t/messages", body)["message_uuids"][0]


def learnt_fact(mock):
    message(mock)
    return mock.ok("POST /v2/graph/edge/user/ada", {})[0]["uuid"]


def cloned_fact(mock):
    message(mock)
    mock.ok("POST /v2/graph/clone", {"source_user_id": "ada", "target_user_id": "twin"})
    return mock.ok("POST /v2/graph/edge/user/twin", {})[0]["uuid"]


def batched_message(mock):
    message(mock)
    batch = mock.ok("POST /v2/batches")["batch_id"]
    item = {"type": "thread_message", "thread_id": "t", "role": "user", "content": "Hello"}
    return mock.ok(f"POST /v2/batches/{batch}/items", {"items": [item]})[0]["episode_uuid"]


def waiting_edge(mock):
    route = f"POST /v4/graphs/{graph_of_user(mock)}/edges"
    mock.control("POST /ingest", {"mode": "held"})
    edge = {"fact": "A knows B", "fact_name": "KNOWS"}
    ends = {"source_node": {"name": "A"}, "target_node": {"name": "B"}}
    return mock.ok(route, {"edges": [edge | ends]})["edges"][0]["uuid"]


def made_up_user(mock):
    return mock.ok("GET /v2/users/nobody")["uuid"]


def pack(mock):
    return mock.ok(f"POST {PACKS}", {"name": "a", "pack_type": "team"})["id"]


def memory(mock):
    pack(mock)
    body = {"name": "m", "content": {}, "memory_type": "fact"}
    return mock.ok(f"POST {PACKS}/a/memories", body)["id"]


def made_up_memory(mock):
    return mock.emergence("m", "unknown").json()["id"]


def holding(kind, uuid):
    """A fixture in which a record of this kind has the id."""
    pinned = {"uuid": uuid.upper()}
    zep = {
        "user": {"users": [{"user_id": "x"} | pinned]},
        "graph": {"graphs": [{"graph_id": "x"} | pinned]},
        "thread": {"threads": [{"thread_id": "x"} | pinned]},
        "message": {"threads": [{"thread_id": "x", "messages": [{"content": "Hi"} | pinned]}]},
        "fact": {"graphs": [{"graph_id": "x", "facts": [{"fact": "It rains"} | pinned]}]},
    }
    packs = {"pack": {"id": uuid}, "memory": {"memories": [{"name": "x", "id": uuid}]}}
    if kind in zep:
        return {"zep": zep[kind]}
    return {"emergence": {"packs": [{"name": "x"} | packs[kind]]}}


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        ("user", user),
        ("user", made_up_user),
        ("graph", graph_of_user),
        ("thread", thread),
        ("message", message),
        ("message", batched_message),
        ("fact", waiting_edge),
        ("fact", learnt_fact),
        ("fact", cloned_fact),
        ("pack", pack),
        ("memory", memory),
        ("memory", made_up_memory),
    ],
)
class TestAnIdThatACallAndAFixtureBothWant:
    @pytest.fixture
    def mock(self, start, make):
        return start(empty=True, generate=make in (made_up_user, made_up_memory))

    def test_a_later_call_gets_another(self, mock, kind, make):
        uuid = make(mock.workspace("earlier"))
        assert make(mock.workspace("again")) == uuid
        mock.control("POST /fixtures", holding(kind, uuid))
        assert make(mock) != uuid

    def test_a_later_fixture_is_refused_and_nothing_changes(self, mock, kind, make):
        uuid = make(mock)
        before = mock.control("GET /state")["tables"]
        reply = mock.call("POST /_memock/fixtures", holding(kind, uuid))
        assert reply.status_code == 400
        assert uuid in reply.json()["error"].lower()
        assert mock.control("GET /state")["tables"] == before


def test_a_fixture_for_one_project_may_have_an_id_of_another(mock):
    packs = [{"name": "x", "project_id": "other", "id": (uuid := pack(mock))}]
    mock.control("POST /fixtures", {"emergence": {"packs": packs}})
    assert uuid in mock.call(f"GET {PACKS}", X_Project_ID="other").text
