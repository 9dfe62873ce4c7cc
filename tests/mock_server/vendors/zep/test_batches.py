import pytest


def episode(data, user_id="ada"):
    return {"type": "graph_episode", "user_id": user_id, "data": data}


def message(content, thread_id="ada", role="user"):
    return {"type": "thread_message", "thread_id": thread_id, "role": role, "content": content}


def draft(mock, *items, **options):
    route = f"/v2/batches/{mock.ok('POST /v2/batches', options)['batch_id']}"
    mock.ok(f"POST {route}/items", {"items": list(items)})
    return route


def ingest(mock, mode, **more):
    mock.control("POST /ingest", {"mode": mode, **more})


@pytest.mark.parametrize("mode", ["instant", "held"])
def test_a_batch_is_ingested_in_its_order_across_threads(mock, ada, mode):
    mock.ok("POST /v2/threads", {"thread_id": "two", "user_id": "ada"})
    moves = [
        message("I live in Oslo", "two"),
        message("I moved to Rome"),
        episode("I moved to Bern"),
        message("I moved to Riga", "two"),
    ]
    batch = draft(mock, *moves, message("I am a bot", role="assistant"), ignore_roles=["assistant"])
    assert ada.facts() == []
    ingest(mock, mode)
    mock.ok(f"POST {batch}/process")
    ingest(mock, "instant")
    assert (ada.holding(), len(ada.facts())) == (["Ada moved to Riga"], 4)
    assert mock.ok("GET /v2/threads/ada/messages")["total_count"] == 2


def test_a_delayed_batch_ends_when_the_clock_says(mock, ada):
    ingest(mock, "delayed", seconds=60)
    batch = draft(mock, episode("I like tea"))

    def statuses():
        return mock.ok(f"GET {batch}")["status"], mock.ok(f"GET {batch}/items")["items"][0][
            "status"
        ]

    mock.control("POST /clock", {"advance": 100})
    assert statuses() == ("draft", "pending")
    mock.ok(f"POST {batch}/process")
    assert (statuses(), ada.facts()) == (("queued", "queued"), [])
    mock.control("POST /clock", {"advance": 60})
    assert (statuses(), ada.facts()) == (("succeeded", "succeeded"), ["Ada likes tea"])


def test_a_processed_batch_takes_no_change(mock, ada):
    batch = draft(mock, episode("I like tea"))
    mock.ok(f"POST {batch}/process")
    for route in (f"POST {batch}/process", f"POST {batch}/items", f"DELETE {batch}"):
        assert mock.call(route, {"items": []}).status_code == 409
    assert len(mock.ok("GET /v2/graph/episodes/user/ada")["episodes"]) == 1


@pytest.mark.parametrize(("kept", "status"), [([episode("Hi")], "partial"), ([], "failed")])
def test_an_item_whose_graph_is_gone_fails_alone(mock, person, ada, kept, status):
    person("bob")
    batch = draft(mock, episode("Hi", "bob"), message("Hi", "bob"), *kept)
    mock.ok("DELETE /v2/users/bob")
    done = mock.ok(f"POST {batch}/process")
    assert (done["status"], done["progress"]["failed_items"]) == (status, 2)
    failed = mock.ok(f"GET {batch}/items?status=failed")["items"]
    assert [(item["sequence_index"], "error" in item) for item in failed] == [(0, True), (1, True)]
    assert mock.ok(f"GET /v4/tasks?status={status}")["total_size"] == 1


@pytest.mark.parametrize(
    ("items", "status"),
    [
        ([episode("Hi"), episode("Hi", "nobody")], 404),
        ([episode("Hi"), {"type": "graph_episode", "data": "Hi"}], 400),
        ([episode("Hi"), {"type": "thread_message", "thread_id": "ada"}], 400),
        ([episode("Hi")] * 351, 400),
    ],
)
def test_a_refused_call_appends_nothing(mock, ada, items, status):
    batch = draft(mock)
    assert mock.call(f"POST {batch}/items", {"items": items}).status_code == status
    assert mock.ok(f"GET {batch}")["item_count"] == 0


def test_a_full_batch_takes_no_more(mock, ada):
    batch = draft(mock, episode("Hi"))
    state = mock.control("GET /state")
    state["tables"]["zep_batch_item"][-1]["sequence_index"] = 49_998
    mock.control("PUT /state", state)
    replies = [mock.call(f"POST {batch}/items", {"items": [episode("Hi")]}) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [200, 400]


def test_v4_rejects_only_the_item_whose_graph_is_unknown(mock, ada):
    batch = mock.ok("POST /v4/batches")["uuid"]
    items = [
        {"type": "graph_episode", "graph_uuid": uuid, "data": "Hi"}
        for uuid in (batch, ada.graph.upper())
    ]
    added = mock.ok(f"POST /v4/batches/{batch}/items", {"items": items})
    assert [(item["sequence_index"], item["graph_uuid"]) for item in added["items"]] == [
        (0, ada.graph)
    ]
    assert [rejected["index"] for rejected in added["rejected_items"]] == [0]


def test_a_retried_v4_delete_gets_its_empty_reply_again(mock):
    route = f"DELETE /v4/batches/{mock.ok('POST /v4/batches')['uuid']}"
    replies = [mock.call(route, Idempotency_Key="once") for _ in range(2)]
    assert [(reply.status_code, reply.content) for reply in replies] == [(204, b"")] * 2


def test_added_nodes_and_edges_wait_with_their_tasks(mock, ada):
    ingest(mock, "held")
    triple = ada.asserts("Bob", "KNOWS", "Eve")
    nodes = mock.ok("POST /v2/graph/nodes", {"user_id": "ada", "nodes": [{"name": "Miso"}]})
    copy = mock.ok("POST /v2/graph/clone", {"source_user_id": "ada", "target_user_id": "twin"})

    def tasks():
        return [mock.ok(f"GET /v2/tasks/{reply['task_id']}") for reply in (triple, nodes, copy)]

    assert ({task["status"] for task in tasks()}, list(ada.nodes())) == ({"pending"}, ["Ada Byron"])
    early = mock.call(f"GET /v2/graph/node/{nodes['nodes'][0]['uuid']}")
    assert (early.status_code, "wait for its ingestion" in early.headers["X-Memock-Hint"]) == (
        404,
        True,
    )
    ingest(mock, "instant")
    assert {task["status"] for task in tasks()} == {"succeeded"}
    assert tasks()[0]["params"]["edge_uuid"] == ada.edges()["Bob knows Eve"]["uuid"]
    assert ada.nodes()["Miso"]["uuid"] == nodes["nodes"][0]["uuid"]
    assert len(mock.ok("POST /v2/graph/node/user/twin")) == 4


def test_a_waiting_edge_whose_node_is_deleted_is_left_out(mock, ada):
    bob = ada.asserts("Bob", "KNOWS", "Eve")["source_node"]["uuid"]
    ingest(mock, "held")
    task = ada.asserts("Bob", "LIKES", "tea", source_node_uuid=bob)["task_id"]
    mock.ok(f"DELETE /v2/graph/node/{bob}")
    ingest(mock, "instant")
    assert (ada.edges(), set(ada.nodes())) == ({}, {"Ada Byron", "Eve"})
    assert mock.ok(f"GET /v2/tasks/{task}")["status"] == "failed"
