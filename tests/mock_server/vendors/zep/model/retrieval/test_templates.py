import pytest

from memock.fixtures.entry import FixtureError

SINCE = "2024-05-01T09:00:00Z"


def create(mock, text):
    return mock.call("POST /v2/context-templates", {"template_id": "t", "template": text})


@pytest.mark.parametrize(
    ("template", "context"),
    [
        ("100% {plain}\n%{user_summary}", "100% {plain}\nAda lives in Lisbon. Ada works at Acme."),
        (
            "%{edges types=[LIVES_IN]}",
            "- (2024-05-01 09:00:00 - present) [LIVES_IN] <Ada lives in Lisbon>",
        ),
        (
            "%{ entities limit=1 types=[location, Nothing] }",
            "- { name: Lisbon, types: [Entity,Location], summary: Ada lives in Lisbon. }",
        ),
        (
            "%{entities types=[Pet] include_attributes=true}",
            '- { name: Miso, types: [Entity,Pet], summary: , attributes: {"age": 3} }',
        ),
        ("%{episodes limit=1}", "- (2024-05-01 09:00:00) user: I live in Lisbon. I work at Acme."),
        (
            "%{thread_summaries limit=1000}|%{observations}|",
            "- Ada lives in Lisbon. Ada works at Acme.||",
        ),
    ],
)
def test_a_template_is_filled_from_the_users_graph(mock, ada, template, context):
    ada.says("I live in Lisbon.\nI work at Acme.", created_at=SINCE)
    miso = {"name": "Miso", "label": "Pet", "attributes": {"age": 3}}
    mock.ok("POST /v2/graph/nodes", {"user_id": "ada", "nodes": [miso]})
    create(mock, template).raise_for_status()
    assert ada.context("t") == context


def test_what_a_user_says_is_never_read_as_a_variable(mock, ada):
    ada.says("I like %{episodes}")
    create(mock, "%{user_summary}")
    assert ada.context("t") == "Ada likes %{episodes}"


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("%{facts}", "a variable among user_summary, edges"),
        ("%{}", "a variable among"),
        ("%{edges", "left open"),
        ("%{edges %{entities}", "left open"),
        ("%{edges limit=1001}", "from 1 to 1000"),
        ("%{edges types=[A}", "a list such as"),
        ("%{edges include_attributes}", "true or false"),
        ("%{user_summary limit=1}", "nothing after user_summary"),
        ("%{observations types=[A]}", "limit after observations"),
    ],
)
def test_a_faulty_template_is_refused_with_the_cause(mock, template, cause):
    for reply in (
        create(mock, template),
        mock.call("PUT /v2/context-templates/demo", {"template": template}),
    ):
        assert (reply.status_code, cause in reply.json()["message"]) == (400, True)


def test_an_unknown_template_is_a_404_only_once_the_workspace_has_its_own(mock, ada):
    route = "GET /v2/threads/ada/context?template_id=at-zep"
    lenient = mock.call(route)
    assert lenient.json()["context"] == ada.context()
    assert "the default layout is used" in lenient.headers["X-Memock-Hint"]
    create(mock, "Hi")
    assert mock.call(route).status_code == 404


def test_a_graphs_context_keeps_to_its_length_in_whole_lines(mock, ada):
    ada.says("I like tea", "I like jazz", "I like chess")
    uuid = create(mock, "<facts>\n%{edges}\n</facts>").json()["uuid"]
    body = {"query": "jazz", "template_uuid": uuid, "max_characters": 100, "include_results": True}
    reply = mock.ok(f"POST /v4/graphs/{ada.graph}/context", body)
    assert reply["context"].endswith("<Ada likes jazz>\n</facts>")
    assert (reply["truncated"], len(reply["results"]["edges"])) == (True, 1)


def test_a_fixture_brings_templates(start_with):
    fixture = "zep:\n  templates: [{template_id: t, template: '%s'}]\n  threads: [{thread_id: a}]"
    assert start_with(fixture % "Hi").ok("GET /v2/threads/a/context?template_id=t") == {
        "context": "Hi"
    }
    with pytest.raises(
        FixtureError, match=r":2: zep\.templates\[0\]\.template: expected a variable"
    ):
        start_with(fixture % "%{facts}")
