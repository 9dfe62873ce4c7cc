"""The dashboard's views of why a result ranked where it did, and why a sentence gave no fact."""

import json
from pathlib import Path
from urllib.parse import urlencode

import pytest

from memock import Memock

VIEW = "/_memock/dashboard/zep"


def rows(mock, view, **query):
    return mock.ok(f"GET {VIEW}/{view}?{urlencode(query)}")["rows"]


def skipped(mock, **query):
    """The reasons by text."""
    return {s["text"]: s["reason"] for r in rows(mock, "learning", **query) for s in r["skipped"]}


@pytest.mark.parametrize("scope", ["edges", "episodes", "nodes"])
def test_a_search_has_the_vendors_results_and_their_reasons(mock, ada, scope):
    ada.says(
        "I live in Lisbon.", "I like tea.", "I moved to Oslo.", *map("I own {}".format, "ABCDEFGH")
    )
    ada.says("Lisbon is sunny.", role="assistant")
    for query in ("Lisbon", "where does Ada live?", "", 'tea" OR (\0'):
        found = rows(mock, "search", user_id="ada", query=query, scope=scope)
        expected = [(item["uuid"], item["score"]) for item in ada.search(query.strip("\0"), scope)]
        assert [(row["uuid"], row["score"]) for row in found] == expected
        assert all(row["reasons"] for row in found)
    [best] = rows(mock, "search", graph=ada.graph, query="tea", scope=scope, limit=1)
    assert "tea" in " ".join(best["reasons"])


def test_a_standalone_graph_is_named_by_its_id(mock):
    mock.ok("GET /v2/graph/demo")  # a workspace is made on its first call
    assert rows(mock, "search", graph_id="demo", query="returns")
    assert [bool(row["facts"]) for row in rows(mock, "learning", graph_id="demo")] == [True] * 3


@pytest.mark.parametrize(
    ("target", "status", "error"),
    [
        ("search?query=a", 400, "exactly one of the parameters graph, user_id, graph_id"),
        ("search?query=a&user_id=demo&graph_id=demo", 400, "exactly one"),
        ("search?user_id=demo", 400, "give the parameter query"),
        (f"search?user_id=demo&query={'a' * 401}", 400, "at most 400"),
        ("search?user_id=demo&query=a&scope=auto", 400, "edges, episodes, nodes"),
        ("search?user_id=demo&query=a&limit=-1", 400, "limit must be"),
        ("search?graph=%00%FF'&query=a", 404, "no graph"),
        ("learning", 400, "thread_id"),
        ("learning?thread_id=demo&limit=²", 400, "limit must be"),
        ("learning?user_id=nobody", 404, 'no user "nobody"'),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistake_gets_its_cause(mock, target, status, error):
    mock.zep()
    reply = mock.get(f"{VIEW}/{target}")
    assert (reply.status_code, error in reply.json()["error"]) == (status, True)


def test_a_message_has_its_facts_and_a_reason_for_the_rest(mock, ada):
    ada.says("Thanks! I live in Lisbon. What should I cook?", "")
    said = {"messages": [{"role": "assistant", "content": "Try soup."}]}
    mock.ok("POST /v2/threads/ada/messages", said | {"ignore_roles": ["assistant"]})
    mock.control("POST /ingest", {"mode": "held"})
    ada.says("I like tea.")
    of_episodes = {
        "Thanks!": "small talk",
        "What should I cook?": "a question",
        "": "the extractor found no fact",
        "I like tea.": "not yet ingested",
    }
    assert skipped(mock, user_id="ada") == of_episodes
    assert skipped(mock, thread_id="ada") == of_episodes | {"Try soup.": "an ignored role"}
    [row] = rows(mock, "learning", thread=ada.thread, text="lisbon")
    assert [fact["content"] for fact in row["facts"]] == ada.facts() != []


def test_what_was_deleted_is_told_from_what_was_never_learnt(mock, ada):
    _, gone = ada.says("I live in Lisbon. I like tea. I work at Acme.", "I own a bike.")[
        "message_uuids"
    ]
    edges = {edge["target_node_name"]: edge for edge in ada.edges().values()}
    mock.ok(f"DELETE /v2/graph/edge/{edges['Lisbon']['uuid']}")
    mock.ok(f"DELETE /v2/graph/node/{edges['Acme']['target_node_uuid']}")
    mock.ok(f"DELETE /v2/graph/episodes/{gone}")
    deleted = {edges[name]["fact"]: "the fact was deleted" for name in ("Lisbon", "Acme")}
    assert skipped(mock, thread_id="ada") == deleted | {"I own a bike.": "its episode was deleted"}


def test_a_node_or_an_edge_that_was_added_as_it_is_has_a_reason(mock, ada):
    [node] = mock.ok(f"POST /v4/graphs/{ada.graph}/nodes", {"nodes": [{"name": "Oslo"}]})["nodes"]
    mock.control("POST /ingest", {"mode": "held"})
    ada.asserts("Ada", "SAW", "Oslo", target_node_uuid=node["uuid"])
    mock.ok(f"DELETE /v2/graph/node/{node['uuid']}")
    mock.control("POST /ingest", {"mode": "instant"})
    assert skipped(mock, user_id="ada") == {
        "Oslo": "it adds a node, and no fact",
        "Ada saw Oslo": "its edge, or a node of that, was deleted",
    }


def test_an_extractors_silence_and_failure_are_reasons(mock):
    unread = {"thread_id": "t", "extract_facts": False, "messages": [{"content": "unread"}]}
    user = {"user_id": "ada", "episodes": ["none", "bad"], "threads": [unread]}
    options = {"extractor": lambda said: {"none": []}.get(said.text)}
    with Memock(fixture={"zep": {"users": [user]}}, **options) as own:
        assert skipped(type(mock)(own.url, mock.session), user_id="ada") == {
            "none": "the extractor found no fact",
            "bad": "the extractor returned None; return a list of facts, which may be empty",
            "unread": "extract_facts is false",
        }


@pytest.mark.parametrize("emptied", [["zep_mention"], ["zep_mention", "zep_episode"]])
def test_an_earlier_release_kept_no_reason_for_no_fact_or_no_episode(mock, emptied):
    path = Path(__file__).parents[3] / "released/1e2afac/snapshot.json"
    snapshot = json.loads(path.read_text())
    snapshot["tables"] |= dict.fromkeys(emptied, ())
    mock.control("PUT /state", snapshot)
    first = snapshot["tables"]["zep_message"][0]
    assert "an earlier release" in skipped(mock, thread=first["thread_uuid"])[first["content"]]
