"""Where a check finds objects to read."""

import json

import pytest
from werkzeug import Response

MINE = """
zep:
  users:
    - user_id: a/b.c 100%
      email: a+b@example.com
      facts: [{fact: Low, rating: 0.1}, {fact: High, rating: 0.9}]
      threads: [{thread_id: "t?#1", messages: [{content: I live in Porto.}]}]
  graphs: [{graph_id: mine, episodes: [Acme is based in Porto.], draft_batch: {episodes: [Hi]}}]
  templates: [{template_id: my/own, template: Hi}]
emergence: {packs: [{name: empty}, {name: ünï/code, memories: [{name: a b}]}]}
"""


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    ("api", "unlisted"),
    [("emergence", []), ("zep-v2", []), ("zep-v3", ["getTask"]), ("zep-v4", [])],
)
def test_ids_come_from_the_deployments_lists(service, write, check, api, unlisted):
    deployment = service(fixtures=(write(MINE),))
    episode = {"type": "text", "data": "Acme is based in Oslo.", "document_id": "my/own doc"}
    deployment.ok("POST /v2/graph", {"graph_id": "mine"} | episode)  # no fixture holds a document
    checked = check(deployment, api, "")
    assert checked.code == 0
    assert [name for name, result in checked.results.items() if result.reason] == unlisted


def test_a_task_is_found_through_an_episode_that_names_it(service, check):
    deployment = service(empty=True)
    deployment.ok("POST /v2/graph/create", {"graph_id": "mine"})
    batch = {"graph_id": "mine", "episodes": [{"type": "text", "data": "Acme is in Oslo."}]}
    deployment.ok("POST /v2/graph-batch", batch)
    assert check(deployment, "zep-v3", "getTask").results["getTask"].verdict == "conforms"


def test_a_fact_is_found_in_a_memory_where_the_list_of_facts_is_missing(service, write, check):
    def lacking(request):
        return Response("404 page not found", 404) if request.path.endswith("/facts") else None

    checked = check(service(before=lacking, fixtures=(write(MINE),)), only="getFact")
    assert (checked.code, checked.results["getFact"].verdict) == (0, "conforms")


@pytest.mark.parametrize(
    ("operation", "rule"), [("getSessionMemory", "lastn"), ("listUserEdges", "paging")]
)
def test_objects_with_data_are_preferred_to_newer_empty_ones(
    service, write, check, operation, rule
):
    lines = [{"content": f"I live in {city}."} for city in ("Porto", "Faro", "Oslo")]
    user = {"user_id": "full", "threads": [{"thread_id": "full", "messages": lines}]}
    deployment = service(fixtures=(write(json.dumps({"zep": {"users": [user]}})),))
    for number in range(12):
        deployment.ok("POST /v2/users", {"user_id": f"u{number}"})
        deployment.ok("POST /v2/sessions", {"session_id": f"s{number}", "user_id": f"u{number}"})
    assert rule in check(deployment, only=operation).results[operation].held


def test_a_run_that_finds_nothing_never_passes_and_says_what_to_name(service, check):
    checked = check(service(empty=True))
    assert (checked.code, checked.report.doubts) == (3, ["no operation was exercised"])
    assert "--id sessionId=VALUE" in checked.results["getSessionMemory"].reason


@pytest.mark.parametrize(
    ("options", "code"),
    [({}, 0), ({"require_all": True}, 3), ({"require_all": True, "write": True}, 0)],
)
def test_require_all_wants_every_selected_operation_exercised(service, check, options, code):
    assert check(service(empty=True), "emergence", "", **options).code == code


def test_require_all_does_not_count_the_writes_that_were_left_out(service, check):
    checked = check(service(), "emergence", "", require_all=True)
    assert (checked.code, len(checked.report.left_out)) == (0, 9)


def test_a_named_id_is_the_only_one_that_is_read(service, check):
    deployment = service()
    assert check(deployment, ids=["sessionId=sessionId"]).code == 0
    sessions = {request.path.split("/")[4] for request in deployment.seen[1:]}
    assert sessions == {"sessionId", "memock-no-such-id"}


def test_a_named_id_reaches_a_body(service, check):
    deployment = service()
    deployment.ok("POST /v2/users", {"user_id": "mine"})
    assert check(deployment, only="searchGraph", ids=["user_id=mine"]).code == 0
    deployment.ok("DELETE /v2/users/mine")
    assert check(deployment, only="searchGraph", ids=["user_id=mine"]).code == 3


@pytest.mark.parametrize("write", [False, True])
def test_a_mistyped_id_is_not_made_up_for_by_other_successes(service, check, write):
    checked = check(service(), only="getSessionMemory getUser", ids=["sessionId=nope"], write=write)
    assert (checked.code, checked.results["getUser"].verdict) == (3, "conforms")
    assert checked.results["getSessionMemory"].reason == "--id sessionId=nope was not found"


def test_what_another_run_has_made_is_not_read(service, check):
    deployment = service()
    deployment.ok("POST /v2/users", {"user_id": "memock-check-of-another-run"})
    assert check(deployment, only="getUser").code == 0
    assert not any("another-run" in request.path for request in deployment.seen)
