"""A check can be trusted with a real account."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest
from werkzeug import Response

from memock.contract_tests.client.client import Client
from memock.contract_tests.client.guard import ForbiddenError
from memock.contract_tests.client.options import Options
from memock.contract_tests.client.target import named_target
from memock.contract_tests.findings.results import UsageError
from memock.schemas.contract import load_apis

APIS = "emergence zep-v2 zep-v3 zep-v4"
EFFECTS = {op.id: op.effect for api in APIS.split() for op in load_apis()[api].operations}
LISTS = (
    "POST /v4/users/list",
    "GET /v4/threads",
    "POST /v4/graphs/list",
    "GET /v2/threads/keep-me/messages",
    "POST /v2/graph/edge/user/keep-me",
    "GET /v2/batches",
    "GET /v2/context-templates",
    "GET /v2/entity-types",
    "GET /v2/projects/info",
    "GET /utils/context-packs",
    "GET /utils/context-packs/keep-me/memories",
)
KEEP_ME = """
zep:
  users: [{user_id: keep-me, threads: [{thread_id: keep-me, messages: [{content: I like tea.}]}]}]
  graphs: [{graph_id: keep-me}]
emergence: {packs: [{name: keep-me, memories: [{name: keep-me}]}]}
"""


@pytest.fixture
def account(service, write):
    served = []
    deployment = service(fixtures=(write(KEEP_ME),), on_served=served.append)
    deployment.served = served

    def holdings():
        deployment.change = deployment.before = None
        return [deployment.ok(route, {} if "POST" in route else None) for route in LISTS]

    deployment.holdings, deployment.at_first = holdings, holdings()
    served.clear()
    deployment.seen.clear()
    return deployment


@pytest.mark.parametrize("is_mock", [False, True])
def test_the_request_log_of_a_read_only_run_holds_only_reads(service, check, is_mock, exhaustive):
    # A mock gets many more generated requests than a service.
    served, apis = [], "emergence zep-v3" if is_mock else APIS
    few = "listPacks listMemories listUsers listUserEdges searchGraph"
    only = few if is_mock and not exhaustive else ""
    checked = check(service(on_served=served.append, is_mock=is_mock), apis, only)
    assert checked.code == 0
    calls = [request for request in served if request.target != "/_memock/health"]
    assert {EFFECTS.get(request.operation) for request in calls} == {"read"}
    assert {request.method for request in calls} == {"GET", "POST"}
    assert {request.operation for request in calls} == checked.results.keys()


def test_a_run_that_writes_leaves_the_account_as_it_was(account, check):
    ids = [f"{name}=keep-me" for name in ("sessionId", "user_id", "thread_id", "graph_id", "name")]
    checked = check(account, APIS, "", write=True, ids=ids, require_all=True)
    writes = [request for request in account.served if EFFECTS[request.operation] != "read"]
    assert (checked.code, checked.report.causes) == (0, [])
    assert {request.operation for request in writes} == {
        o for o in EFFECTS if EFFECTS[o] == "owned"
    }
    assert not any("keep-me" in request.target for request in writes)
    # A generated write would be refused now and then. Each is tried once without a credential.
    assert {request.status for request in writes} == {200, 201, 202, 204, 401}
    assert account.holdings() == account.at_first


@pytest.mark.parametrize(
    ("may_write", "method", "path", "body", "words"),
    [
        (False, "DELETE", "/api/v2/users/OWN", None, "needs --write"),
        (False, "POST", "/api/v2/users", {"user_id": "OWN"}, "needs --write"),
        (False, "DELETE", "/api/v2/users-ordered", None, "no operation"),
        (False, "POST", "/api/v2/sessions/%2E%2E/search", {}, "no operation"),
        (False, "POST", "/api/v2/sessions/a%2F..%2Fb/search", {}, "no operation"),
        (False, "GET", "/w/other/api/v2/users/keep-me", None, "no operation"),
        (True, "DELETE", "/api/v2/users/keep-me", None, "did not make"),
        (True, "DELETE", "/api/v2/users/memock-check-0123456789abcdef", None, "did not make"),
        (True, "PATCH", "/api/v2/sessions/OWN/messages/other", {}, "did not make"),
        (True, "POST", "/api/v2/graph", {"user_id": "keep-me"}, "did not make"),
        (True, "POST", "/api/v2/sessions", {"session_id": "OWN", "user_id": "keep-me"}, "did not"),
        (True, "POST", "/api/v2/batches/OWN/items", {"items": [{"user_id": "keep-me"}]}, "did not"),
        (True, "POST", "/api/v4/graphs/OWN/edges", {"edges": [{"a": {"uuid": "x"}}]}, "did not"),
        (True, "PUT", "/api/v2/entity-types", {"user_ids": ["OWN"]}, "whole project"),
    ],
)
def test_the_transport_holds_back_a_request_whoever_made_it(
    account, may_write, method, path, body, words
):
    client = Client(named_target(account.url, Options(apis=APIS.split(), write=may_write), {}))
    own = client.ledger.new_name()
    body = json.loads(json.dumps(body).replace("OWN", own))
    with client.transport, pytest.raises(ForbiddenError, match=words):
        client.transport.request(method, account.url + path.replace("OWN", own), json=body)
    assert account.served == []


def test_an_operation_that_changes_the_project_cannot_be_asked_for(account, check):
    with pytest.raises(UsageError, match="setOntology changes the whole project"):
        check(account, "zep-v3", "setOntology", write=True)
    assert account.served == []


def test_an_operation_that_the_plan_lacks_is_passed_over(account, check):
    def forbid_batches(request):
        if "/batches" in request.path and "Authorization" in request.headers:
            return Response('{"message": "forbidden"}', 403, mimetype="application/json")
        return None

    account.before = forbid_batches
    checked = check(account, "zep-v3", "listBatches getBatch createBatch getUser", write=True)
    assert (checked.code, checked.report.leftovers) == (0, ())
    reasons = [result.reason for result in checked.results.values()]
    assert ["plan does not include" in reason for reason in reasons] == [True, True, True, False]
    assert account.holdings() == account.at_first


def test_somebodys_id_in_the_reply_to_a_create_is_not_taken_for_the_runs_own(account, check):
    victim = account.ok("POST /v4/users/lookup", {"user_id": "keep-me"})

    def answer_with_the_victim(request):
        if request.path == "/api/v4/users" and "Authorization" in request.headers:
            return Response(json.dumps(victim), 201, mimetype="application/json")
        return None

    account.before = answer_with_the_victim
    checked = check(account, "zep-v4", "createUserV4 deleteUserV4", write=True)
    assert checked.found() == [("createUserV4", "new-id", "$.user_id")]
    assert account.holdings() == account.at_first


@pytest.mark.parametrize(
    ("api", "operation", "ending", "status"),
    [
        ("zep-v2", "addSessionMemory", "/memory", 500),
        ("zep-v4", "addMessagesV4", "/messages", 503),
        ("zep-v4", "addMessagesV4", "/messages", 401),
        ("emergence", "pinMemory", "/pin", 502),
        ("zep-v3", "createThread", "/threads", 504),
        ("zep-v3", "createGraph", "/create", 303),
    ],
)
def test_a_run_that_fails_midway_removes_what_it_made(
    account, check, api, operation, ending, status
):
    def fail_after_the_write(request, response):
        is_write = request.method == "POST" and request.path.endswith(ending)
        return Response("", status) if is_write and response.status_code < 300 else None

    account.change = fail_after_the_write
    checked = check(account, api, operation, write=True)
    assert (checked.code, checked.report.leftovers) == (1 if status == 500 else 3, ())
    assert account.holdings() == account.at_first


@pytest.mark.parametrize("status", [403, 404, 500, 200])
def test_what_cannot_be_removed_is_named_and_the_run_does_not_pass(account, check, status):
    refusal = Response('{"message": "x"}', status, mimetype="application/json")
    account.before = lambda request: refusal if request.method == "DELETE" else None
    checked = check(account, only="addEpisode", write=True)
    [left] = {user["user_id"] for user in account.holdings()[0]["items"]} - {"keep-me"}
    [doubt] = checked.report.doubts
    assert (checked.code, doubt.startswith(f"could not remove user {left}: ")) == (3, True)


def test_an_object_whose_id_never_came_is_named_by_its_mark(account, check):
    account.change = lambda request, response: (
        Response("", 504) if response.status_code == 201 else None
    )
    [leftover] = check(account, "zep-v4", "createGraphV4", write=True).report.leftovers
    [made] = (g for g in account.holdings()[2]["items"] if g.get("graph_id") != "keep-me")
    assert leftover.startswith(f"graph of unknown id (name {made['name']}), if it was made")


@pytest.fixture
def interrupt(account, keys, launch):
    """Signal a run that writes each time that it awaits the reply to one of these requests."""

    def interrupt(program, number, *requests):
        waiting, started = list(requests), threading.Event()

        def change(request, response):
            route = f"{request.method} {request.path}"
            if waiting and route.startswith(waiting[0]) and response.status_code < 300:
                del waiting[0]
                started.wait()
                process.send_signal(number)
                threading.Event().wait(0.3)

        account.change = change
        # A test runner that was started in the background may ignore the signal.
        heeding = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)"
        with launch(*program, prelude=heeding, **keys) as process:
            started.set()
            output = "".join(process.communicate(timeout=100))
        assert not waiting, output
        return process.returncode, output

    return interrupt


def checking_threads(url):
    return ["memock", "check", url, "--api=zep-v4", "--operation=createThreadV4", "--write"]


@pytest.mark.sampled(1)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_ctrl_c_while_an_id_is_on_its_way_still_removes_the_object(account, interrupt, number):
    code, output = interrupt(checking_threads(account.url), number, "POST /api/v4/threads")
    assert (code, "the run was interrupted" in output, "Traceback" in output) == (3, True, False)
    assert account.holdings() == account.at_first


def test_a_second_ctrl_c_stops_the_clean_up_and_names_what_is_left(account, interrupt):
    moments = ("POST /api/v4/threads", "DELETE /api/v4/threads")
    code, output = interrupt(checking_threads(account.url), signal.SIGINT, *moments)
    [left] = (user for user in account.holdings()[0]["items"] if user["user_id"] != "keep-me")
    assert code == 3
    assert f"could not remove user {left['uuid']} (user_id {left['user_id']})" in output


def test_a_signal_under_pytest_removes_the_objects_too(account, interrupt):
    suites = ["pytest", "--pyargs", "memock.contract_tests", "-k", "createThreadV4"]
    options = [f"--memock-url={account.url}", "--memock-api=zep-v4", "--memock-write"]
    code, _ = interrupt([*suites, *options], signal.SIGTERM, "POST /api/v4/threads")
    assert code == pytest.ExitCode.INTERRUPTED
    assert account.holdings() == account.at_first


def test_a_routers_404_is_no_proof_that_an_object_is_gone(account, check):
    def vanish_after_the_create(request):
        return Response("404 page not found", 404) if account.served[2:] else None

    account.before = vanish_after_the_create
    [leftover] = check(account, only="updateUser", write=True).report.leftovers
    assert leftover.split(":")[0] == f"user {account.holdings()[0]['items'][0]['user_id']}"


def test_the_clean_up_waits_while_a_deletes_task_runs(account, check):
    polls = []

    def slow_deletion(request, response):
        if "/tasks/" in request.path and response.status_code == 200:
            polls.append(request.path)
            return Response(json.dumps({"status": "processing"}), mimetype="application/json")
        if request.method == "GET" and response.status_code == 404 and len(polls) < 3:
            return Response("{}", mimetype="application/json")
        return None

    account.change = slow_deletion
    checked = check(account, "zep-v4", "addEpisodeV4", write=True, patience=3)
    assert (checked.code, checked.report.leftovers, len(polls)) == (0, (), 3)


def test_a_closed_output_changes_neither_the_exit_code_nor_the_reports(account, keys, tmp_path):
    account.before = lambda request: Response("", 403) if request.method == "DELETE" else None
    reader, writer = os.pipe()
    os.close(reader)
    options = ["--api=zep-v2", "--operation=addEpisode", "--write", "--json=r.json"]
    command = [sys.executable, "-m", "memock", "check", account.url, *options]
    done = subprocess.run(
        command, env=os.environ | keys, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    [leftover] = json.loads((tmp_path / "r.json").read_text())["leftovers"]
    assert done.returncode == 3
    assert done.stderr.decode().endswith(f"memock: could not remove {leftover}\n")
