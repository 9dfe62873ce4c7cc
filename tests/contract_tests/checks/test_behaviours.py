"""What no schema can express. The mutation test covers more, with a baseline."""

import json
import re
from urllib.parse import urlencode

import pytest
from werkzeug import Response

from memock.contract_tests.findings.results import Level


def with_query(**changes):
    """Change or, given None, drop query parameters that a request has."""

    def before(request):
        query = {k: changes[k](v) if changes.get(k) else v for k, v in request.args.items()}
        kept = {name: value for name, value in query.items() if changes.get(name, True)}
        request.environ["QUERY_STRING"] = urlencode(kept)

    return before


@pytest.mark.parametrize(
    ("api", "operation", "before", "name", "path"),
    [
        ("zep-v2", "getSessionMemory", with_query(lastn=None), "lastn", "$.messages"),
        (
            "zep-v2",
            "getSessionMemory",
            with_query(lastn=lambda n: "1" if n == "2" else n),
            "lastn",
            "$.messages",
        ),
        ("zep-v3", "listThreadMessages", with_query(lastn=None), "lastn", "$.messages"),
        ("zep-v2", "getSessionMemory", with_query(minRating=None), "minRating", "$.relevant_facts"),
        (
            "zep-v2",
            "getSessionMemory",
            with_query(minRating=lambda _: 5),
            "minRating",
            "$.relevant_facts",
        ),
        ("zep-v2", "listUsers", with_query(pageSize=None), "page-size", "$.users"),
        ("zep-v2", "listUsers", with_query(pageNumber=None), "paging", "$.users"),
        ("zep-v2", "listUsers", with_query(asc=None), "order-by-created_at", "$.users"),
        ("zep-v4", "listMessagesV4", with_query(cursor=None), "paging", "$.items"),
        ("zep-v4", "listThreadsV4", with_query(user_uuid=None), "filter-user_uuid", "$.items"),
        ("emergence", "listPacks", with_query(status=None), "filter-status", "$.data"),
    ],
)
def test_a_parameter_that_does_not_do_its_job_is_drift(
    service, check, api, operation, before, name, path
):
    assert check(service(before=before), api, operation).found() == [(operation, name, path)]


def test_the_oldest_messages_in_place_of_the_newest_are_drift(service, check):
    def oldest(request, response):
        if request.path.endswith("/memory") and response.status_code == 200:
            body = response.json | {"messages": messages[: int(request.args.get("lastn") or 6)]}
            response.data = json.dumps(body)

    deployment = service()
    messages = deployment.ok("GET /v2/sessions/demo/messages")["messages"]
    deployment.change = oldest
    assert check(deployment).finding.seen == "older ones"


@pytest.mark.parametrize(("is_mock", "level"), [(False, Level.NOTE), (True, Level.DRIFT)])
def test_the_order_of_lastn_is_known_only_from_the_open_source_server(
    service, editing, check, is_mock, level
):
    checked = check(service(editing(lambda body: body["messages"].reverse()), is_mock=is_mock))
    assert checked.found(level) == [("getSessionMemory", "lastn-order", "$.messages")]
    assert checked.code == is_mock


@pytest.mark.parametrize(
    ("edit", "path", "seen"),
    [
        (
            lambda body: len(body["items"]) == 2 and body["items"].pop(),
            "$.items",
            "0 repeated and 3 dropped",
        ),
        (lambda body: body.pop("next_cursor", None), "$.next_cursor", "none"),
    ],
)
def test_paging_must_not_drop_an_item(service, editing, check, edit, path, seen):
    finding = check(service(editing(edit, ending="/messages")), "zep-v4", "listMessagesV4").finding
    assert (finding.check, finding.path, finding.seen) == ("paging", path, seen)


def test_data_that_changes_during_the_run_raises_no_alarm(service, check):
    def keep_talking(request):
        if request.method == "GET":
            message = {"role": "user", "content": f"Line {len(deployment.seen)}"}
            deployment.ok("POST /v2/threads/demo/messages", {"messages": [message]})
            deployment.ok("POST /v2/threads", {"thread_id": message["content"], "user_id": "demo"})

    deployment = service(before=keep_talking)
    checked = check(deployment, only="getSessionMemory listSessions", ids=["sessionId=demo"])
    assert (checked.code, checked.report.causes) == (0, [])
    assert checked.results["listSessions"].unchecked == ("paging",)
    assert "lastn-order" not in checked.results["getSessionMemory"].held


def test_backdated_messages_raise_no_alarm(service, check):
    deployment = service()
    years = (2030, 2001, 2020, 2000)
    late = [{"role": "user", "content": "Hi", "created_at": f"{y}-01-01T00:00:00Z"} for y in years]
    deployment.ok("POST /v2/threads/demo/messages", {"messages": late})
    checked = check(
        deployment, "zep-v2 zep-v4", "getSessionMemory listSessionMessages listMessagesV4"
    )
    assert (checked.code, checked.report.causes) == (0, [])


def test_a_behaviour_is_not_said_to_hold_without_data_that_shows_it(service, write, check):
    few = service(fixtures=(write("zep: {threads: [{thread_id: t, messages: [{content: Hi}]}]}"),))
    result = check(few).results["getSessionMemory"]
    assert (result.verdict, result.unchecked) == ("conforms", ("lastn", "minRating"))
    assert {"lastn", "minRating"} <= set(check(service()).results["getSessionMemory"].held)


def test_a_reply_about_another_id_is_drift(service, editing, check):
    other = editing(lambda body: body.update(name="other"))
    assert check(service(other), "emergence").found() == [("getMemoryByName", "same-id", "$.name")]


def test_a_users_uuid_may_stand_for_their_graph(service, check):
    deployment = service()
    uuid = deployment.ok("POST /v4/users", {})["uuid"]
    assert check(deployment, "zep-v4", "getGraphV4", ids=[f"graph_uuid={uuid.upper()}"]).code == 0


@pytest.mark.parametrize("operation", ["getUser", "updateUser"])
def test_a_missing_credential_must_be_refused(service, check, operation):
    def let_in(request):
        request.environ["HTTP_AUTHORIZATION"] = "Api-Key k"

    finding = check(service(before=let_in), only=operation, write=True).finding
    assert (finding.check, finding.evidence) == ("credential", "observed")
    assert "Authorization" not in finding.curl


def test_a_session_cookie_does_not_pass_for_a_credential(service, check):
    deployment = service(lambda request, response: response.set_cookie("session", "1"))
    assert check(deployment).code == 0
    assert not any(request.cookies for request in deployment.seen)


@pytest.mark.parametrize(
    ("edit", "path"),
    [
        (lambda body: body.update(updated_at="1999-01-01T00:00:00Z"), "$.updated_at"),
        (lambda body: body.update(status="archived"), "$.archived_at"),
    ],
)
def test_a_memorys_times_must_fit_its_life(service, editing, check, edit, path):
    checked = check(service(editing(edit), is_mock=True), "emergence")
    assert checked.found() == [("getMemoryByName", "timestamps", path)]


def test_a_pin_must_leave_its_time(service, editing, check):
    unstamped = editing(lambda body: body.update(pinned_at=None), ending="/pin")
    checked = check(service(unstamped), "emergence", "pinMemory", write=True)
    assert checked.found(Level.NOTE) == [("pinMemory", "timestamps", "$.pinned_at")]


def test_a_lost_write_is_blamed_on_the_write(service, check):
    def swallow(request):
        if (
            request.method == "POST"
            and request.path.endswith("/messages")
            and "Authorization" in request.headers
        ):
            return Response("{}", mimetype="application/json")
        return None

    write_and_readers = "addThreadMessages listThreadMessages getThreadContext searchGraph"
    checked = check(service(before=swallow), "zep-v3", write_and_readers, write=True)
    assert checked.found() == [("addThreadMessages", "read-after-write", "")]


def ingesting(polls):
    """v4 episodes take so many polls of their task to become searchable."""

    def change(request, response):
        nonlocal polls
        if "/tasks/" in request.path and response.status_code == 200 and polls > 0:
            polls -= 1
            response.data = json.dumps(response.json | {"status": "processing"})
        if request.path.endswith("/search/episodes") and response.status_code == 200 and polls > 0:
            response.data = '{"items": []}'

    return change


def test_a_read_after_a_write_waits_for_its_ingestion(service, check):
    deployment = service(ingesting(polls=2))
    checked = check(deployment, "zep-v4", "searchEpisodesV4", write=True, patience=30)
    assert (checked.code, checked.report.causes) == (0, [])
    assert "searchable" in checked.results["searchEpisodesV4"].held
    assert sum(bool(re.search("/tasks/", request.path)) for request in deployment.seen) == 2


def test_ingestion_that_outlasts_the_wait_is_a_note_even_on_a_mock(service, check):
    deployment = service(ingesting(polls=1000), is_mock=True)
    checked = check(deployment, "zep-v4", "addEpisodeV4", write=True, patience=0.1)
    assert (checked.code, checked.found(Level.NOTE)) == (
        0,
        [("addEpisodeV4", "read-after-write", "")],
    )


@pytest.mark.parametrize(("users", "is_failed"), [("a", False), ("ab", True)])
def test_two_backdated_facts_are_no_reversal_unless_others_have_them(
    service, check, write, users, is_failed
):
    facts = [{"fact": f"Fact {day}", "created_at": f"2020-01-0{day}T00:00:00Z"} for day in "21"]
    fixture = {"zep": {"users": [{"user_id": name, "facts": facts} for name in users]}}
    checked = check(service(fixtures=(write(json.dumps(fixture)),)), only="getUserFacts")
    result = checked.results["getUserFacts"]
    assert [finding.check for finding in result.findings] == ["default-order"] * is_failed
    assert ("default-order" in result.unchecked) != is_failed
