import json
import re

import pytest

RATED = """
zep:
  users:
    - user_id: ada
      facts:
        - {fact: Ada likes tea, rating: 0.3, source_node_name: Ada, target_node_name: tea}
        - {fact: Ada is a pilot, rating: 0.7, source_node_name: Ada, valid_at: 2024-01-24 02:11:54}
        - Ada has a cat
      threads: [{thread_id: t}]
    - user_id: bob
      facts: [{fact: Bob skis, rating: 1}]
"""


def test_the_documented_curl_works_with_only_the_host_changed(mock, shell):
    output = shell(
        f"curl {mock.url}/api/v2/sessions/sessionId/memory \\\n"
        '     -H "Authorization: Api-Key <apiKey>"'
    )
    fields = {"context", "facts", "messages", "metadata", "relevant_facts", "summary"}
    assert json.loads(output).keys() == fields


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("", 6),
        ("lastn=0", 6),
        ("lastn=&minRating=", 6),
        ("lastn=1", 1),
        ("lastn=7&memoryType=perpetual", 7),
        ("lastn=2&lastn=3", 2),
        (f"lastn={2**63 - 1}", 12),
    ],
)
def test_lastn_gives_the_newest_messages_oldest_first(mock, query, count):
    everything = mock.zep(query="lastn=100").json()["messages"]
    assert len(everything) == 12
    assert mock.zep(query=query).json()["messages"] == everything[-count:]


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("", ["Ada likes tea", "Ada is a pilot", "Ada has a cat"]),
        ("minRating=0", ["Ada likes tea", "Ada is a pilot", "Ada has a cat"]),
        ("minRating=0.3", ["Ada likes tea", "Ada is a pilot"]),
        ("minRating=7e-1", ["Ada is a pilot"]),
        ("minRating=0.71", []),
    ],
)
def test_min_rating_filters_facts_everywhere_they_appear(start_with, query, kept):
    reply = start_with(RATED).zep("t", query)
    memory = reply.json()
    assert [fact["content"] for fact in memory["relevant_facts"]] == memory["facts"] == kept
    assert re.findall(r"  - (.*) \(\d{4}-", memory["context"]) == kept
    assert ("tea" in reply.text) == ("Ada likes tea" in kept)


def test_context_has_zeps_tags_and_line_shapes(start_with):
    context = start_with(RATED).zep("t", "minRating=0.7").json()["context"]
    assert "<FACTS>\n  - Ada is a pilot (2024-01-24 02:11:54 - present)\n</FACTS>" in context
    assert (
        "<ENTITIES>\n  - Ada: Ada is a pilot.\n  - pilot: Ada is a pilot.\n</ENTITIES>" in context
    )


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("lastn=-1", "lastn cannot be negative"),
        ("lastn=abc", 'strconv.ParseInt: parsing "abc": invalid syntax'),
        ("lastn=1.0", 'strconv.ParseInt: parsing "1.0": invalid syntax'),
        ("lastn=1_0", 'strconv.ParseInt: parsing "1_0": invalid syntax'),
        (f"lastn={2**63}", f'strconv.ParseInt: parsing "{2**63}": value out of range'),
        ("minRating=high", 'strconv.ParseFloat: parsing "high": invalid syntax'),
        ("minRating=nan", 'strconv.ParseFloat: parsing "nan": invalid syntax'),
    ],
)
def test_a_bad_parameter_gets_zeps_400_and_a_hint(mock, query, message):
    reply = mock.zep(query=query)
    assert (reply.status_code, reply.json()["message"]) == (400, message)
    assert f"query parameter {query.partition('=')[0]}: expected" in reply.headers["X-Memock-Hint"]


@pytest.mark.parametrize("auth", [None, "Api-Key", "Api-Key  ", "Bearer k", "k"])
def test_a_missing_credential_gets_zeps_plain_401_and_a_hint(mock, auth):
    reply = mock.zep("nobody", "lastn=-1", auth=auth)
    assert (reply.status_code, reply.text) == (401, "unauthorized\n")
    assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert "Authorization: Api-Key KEY" in reply.headers["X-Memock-Hint"]


def test_an_unknown_session_gets_zeps_json_404_and_a_hint(mock):
    reply = mock.zep("nobody")
    assert (reply.status_code, reply.reason) == (404, "Not Found")
    assert reply.json().keys() == {"message", "request_id"}
    assert re.match(r'no session "nobody".*--fixture.*--generate', reply.headers["X-Memock-Hint"])


@pytest.mark.parametrize(
    ("path", "auth"),
    [
        ("/api/v2/session/demo/memory", None),
        ("/api/v2/sessions/demo/memory/", "Bearer k"),
        ("/api/v2/sessions//memory", None),
        ("//api/v2/sessions/demo/memory", "Api-Key k"),
        ("/sessions/demo/memory", None),
    ],
)
def test_an_unknown_route_gets_zeps_plain_404_and_the_nearest_route(mock, path, auth):
    reply = mock.get(path, headers={"Authorization": auth})
    assert (reply.status_code, reply.text) == (404, "404 page not found\n")
    assert ("doubled slash" in reply.headers["X-Memock-Hint"]) == ("//" in path)
    assert reply.headers["X-Memock-Hint"].endswith("GET /api/v2/sessions/{sessionId}/memory")


def test_another_method_gets_an_empty_405(mock):
    reply = mock.request("PUT", "/api/v2/sessions/demo/memory", json={})
    assert (reply.status_code, reply.text, reply.headers["Allow"]) == (
        405,
        "",
        "DELETE, GET, HEAD, POST",
    )
    assert "not PUT" in reply.headers["X-Memock-Hint"]


def test_a_fact_is_one_line_of_the_context(start_with):
    memory = start_with(RATED.replace("Ada has a cat", r'"Ada has\na cat"')).zep("t").json()
    assert memory["facts"][-1] == "Ada has\na cat"
    assert "\n  - Ada has a cat (" in memory["context"]
