import pytest

NEXT = "Zep-Next-Cursor"


@pytest.fixture
def crowd(ada):
    """Twelve people, who tie in every order but that of their UUIDs."""
    ada.adds(" ".join(f"Guest{n} works at Firm{n % 3}." for n in range(12)))
    return ada


def walk(mock, route, between=lambda page: None, **body):
    items, cursor = [], None
    while True:
        reply = mock.call(route, body | {"limit": 5, "cursor": cursor})
        items += reply.json()
        between(reply.json())
        if not (cursor := reply.headers.get(NEXT)):
            return items


@pytest.mark.parametrize("direction", ["asc", "desc"])
@pytest.mark.parametrize(
    ("kind", "order_by"),
    [
        ("node", "uuid"),
        ("node", "created_at"),
        ("node", "degree"),
        ("edge", "valid_at"),
        ("edge", "uuid"),
    ],
)
def test_small_pages_hold_what_one_large_page_does(mock, crowd, kind, order_by, direction):
    route, order = f"POST /v2/graph/{kind}/user/ada", {"order_by": order_by, "direction": direction}
    whole = mock.ok(route, order)
    assert (len(whole), walk(mock, route, **order)) == ({"node": 16, "edge": 12}[kind], whole)
    rest = mock.ok(route, order | {"uuid_cursor": whole[4]["uuid"]})
    assert rest == whole[5:]
    if not order_by.endswith("_at"):
        keys = [item[order_by] for item in whole]
        assert keys == sorted(keys, reverse=direction == "desc")


def test_deleting_each_page_drops_nothing_from_the_next(mock, crowd):
    def delete(page):
        for edge in page:
            mock.ok(f"DELETE /v2/graph/edge/{edge['uuid']}")

    route = "POST /v2/graph/edge/user/ada"
    first = mock.ok(route, {"limit": 2})
    delete(first)
    assert len(mock.ok(route, {"uuid_cursor": first[-1]["uuid"]})) == 10
    assert (len(walk(mock, route, delete)), crowd.edges()) == (10, {})


def test_a_cursor_belongs_to_one_list_in_one_order(mock, crowd):
    cursor = mock.call("POST /v2/graph/node/user/ada", {"limit": 1}).headers[NEXT]
    for route, body in (
        ("edge/user/ada", {"cursor": cursor}),
        ("node/user/demo", {"cursor": cursor}),
        ("node/user/ada", {"cursor": cursor, "direction": "asc"}),
        ("node/user/ada", {"cursor": "\N{TEACUP WITHOUT HANDLE}"}),
        ("node/user/ada", {"uuid_cursor": "gone", "order_by": "degree"}),
    ):
        assert mock.call(f"POST /v2/graph/{route}", body).status_code == 400


def test_a_limit_on_episodes_is_clamped_below_the_default(mock, ada):
    episodes = [{"type": "text", "data": "Hi"}] * 20
    for _ in range(6):
        mock.ok("POST /v2/graph-batch", {"user_id": "ada", "episodes": episodes})
    sizes = [
        len(mock.ok("POST /v2/graph/episodes/user/ada", {"limit": n})) for n in (None, 0, 7, 99)
    ]
    assert sizes == [100, 100, 7, 50]
    assert len(mock.ok("GET /v2/graph/episodes/user/ada")["episodes"]) == 120


def test_lists_take_the_filters_of_a_search(mock, ada):
    ada.says("I live in Lisbon", "I work at Acme")
    assert set(ada.edges(filters={"edge_types": ["WORKS_AT"]})) == {"Ada works at Acme"}
    assert set(ada.nodes(filters={"node_labels": ["Location"]})) == {"Lisbon"}
    assert set(ada.nodes(filters={"edge_types": ["WORKS_AT"]})) == {"Ada Byron", "Acme"}
    ends = {"filters": {"source_node_uuids": ["x"]}}
    assert mock.call("POST /v2/graph/node/user/ada", ends).status_code == 400
    refused = mock.call(f"POST /v4/graphs/{ada.graph}/nodes/list", ends).json()["error"]
    assert refused["code"] == "unsupported_filter"


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ({}, {"Acme": 2, "Eve": 1, "Oslo": 1}),
        ({"direction": "out"}, {"Acme": 1, "Oslo": 1}),
        ({"direction": "in"}, {"Acme": 1, "Eve": 1}),
        ({"filters": {"edge_types": ["PAYS"]}}, {"Acme": 1}),
        ({"filters": {"node_labels": ["Location"]}}, {"Oslo": 1}),
    ],
)
def test_neighbours_come_once_with_their_edges(mock, ada, body, found):
    ada.adds("Bob works at Acme. Bob lives in Oslo.")
    for triple in (("Acme", "PAYS", "Bob"), ("Eve", "KNOWS", "Bob"), ("Bob", "TRUSTS", "Bob")):
        ada.asserts(*triple)
    bob = ada.nodes()["Bob"]["uuid"]
    older = mock.ok(f"POST /v2/graph/node/{bob}/neighbors", body)
    newer = mock.ok(f"POST /v4/graphs/{ada.graph}/nodes/{bob}/neighbors", body)["items"]
    for entries in (older, newer):
        assert {entry["node"]["name"]: len(entry["edges"]) for entry in entries} == found


def test_v4_finds_a_node_only_in_its_own_graph(mock, person, ada):
    node, other = ada.nodes()["Ada Byron"]["uuid"], person("bob").graph
    edge = {
        "fact": "x",
        "fact_name": "X",
        "source_node": {"uuid": node},
        "target_node": {"name": "y"},
    }
    assert mock.call(f"GET /v4/graphs/{other}/nodes/{node}").status_code == 404
    assert mock.call(f"POST /v4/graphs/{other}/edges", {"edges": [edge]}).status_code == 404


def test_episodes_are_sorted_by_the_time_that_they_show(mock, ada):
    for year in (2022, 2020, 2021):
        ada.adds(str(year), created_at=f"{year}-01-01T00:00:00Z")
    listed = mock.ok(
        "POST /v2/graph/episodes/user/ada", {"order_by": "created_at", "direction": "asc"}
    )
    assert [episode["content"] for episode in listed] == ["2020", "2021", "2022"]
    assert mock.ok("GET /v2/graph/episodes/user/ada?lastn=2")["episodes"] == listed[1:]


@pytest.mark.parametrize(("operator", "count"), [(">", 1), ("<", 0)])
def test_a_node_with_no_edge_is_filtered_by_its_own_date(ada, operator, count):
    since = [[{"comparison_operator": operator, "date": "2000-01-01T00:00:00Z"}]]
    assert len(ada.nodes(filters={"created_at": since, "exclude_edge_types": ["IS"]})) == count
