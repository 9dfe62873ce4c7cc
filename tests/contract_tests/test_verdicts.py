import json
import socket

import pytest
import requests
from werkzeug import Request, Response

from memock.contract_tests.report import describe
from memock.contract_tests.results import exit_code
from memock.contract_tests.suite import check_operation
from memock.contract_tests.target import UsageError, named_target, private_target
from memock.contract_tests.transport import new_session
from memock.schemas.contract import load_apis

KEY = "s3cr3t/" + "0123456789" * 80
MEMORY_READS = {"zep-v2": "getSessionMemory", "emergence": "getMemoryByName"}
KEYS = {"ZEP_API_KEY": KEY, "EMERGENCE_TOKEN": KEY[::-1]}


@pytest.fixture
def service(start):
    """A deployment that is not a memock: the mock's replies, passed through `change`."""

    def service(change=lambda request, response: None, *, is_mock=False, **settings):
        def wrap(app):
            @Request.application
            def front(request):
                seen.append(request)
                if request.path == "/_memock/health":
                    return app if is_mock else Response('{"status": "ok"}')
                response = Response.from_app(app, request.environ, buffered=True)
                return change(request, response) or response

            return front

        seen = []
        deployment = start(wrap, **settings)
        deployment.seen = seen
        return deployment

    return service


def editing(edit, status=200):
    def change(request, response):
        if response.status_code == status:
            body = response.json
            edit(body)
            response.data = json.dumps(body)

    return change


def check(url, *apis, ids=(), env=KEYS, operations=None):
    return check_target(named_target(url, apis, ids, env), operations)


def check_target(target, operations=None):
    """By default, only the read of one memory. An empty list of operations means all."""
    if operations is None:
        operations = [MEMORY_READS[api] for api in target.apis if api in MEMORY_READS]
    results = [check_operation(target, *pair) for pair in target.operations(operations)]
    return exit_code(results), "\n".join(map(describe, results))


def test_the_private_mock_conforms_and_no_file_is_left(run, tmp_path):
    unused = {"ZEP_API_KEY": "not the private mock's", "MEMOCK_EMPTY": "1"}
    done = run("memock", "check", "--api=emergence", **unused)
    assert (done.returncode, done.stderr, done.stdout.count(" x 200")) == (0, "", 3)
    assert "conforms: 3, drift: 0, not exercised: 0" in done.stdout
    assert list((tmp_path / "cwd").iterdir()) == []


def test_a_service_is_only_read_and_a_named_id_reaches_a_body(service):
    served = []
    deployment = service(on_served=served.append)
    deployment.ok("POST /v2/users", {"user_id": "mine"})
    served.clear()
    code, report = check(deployment.url, "zep-v3", ids=["user_id=mine"], operations=[])
    reads = {o.id for o in load_apis()["zep-v3"].operations if o.effect == "read"}
    assert (code, report.count(": conforms")) == (0, len(reads))
    assert {request.operation for request in served} == reads
    deployment.ok("DELETE /v2/users/mine")
    assert check(deployment.url, "zep-v3", ids=["user_id=mine"], operations=["searchGraph"])[0] == 3


def test_a_write_is_never_sent(service):
    deployment, api = service(), load_apis()["zep-v2"]
    target = named_target(deployment.url, ["zep-v2"], [], KEYS)
    with pytest.raises(UsageError, match="only reads"):
        target.operations(["deleteUser"])
    [delete] = (operation for operation in api.operations if operation.id == "deleteUser")
    assert check_operation(target, api, delete).reason == "it changes data"
    assert [request.path for request in deployment.seen] == ["/_memock/health"]


def test_a_wrong_type_exits_1_and_names_the_field(service, run):
    url = service(editing(lambda body: body.update(pinned="yes"))).url
    done = run("memock", "check", url, "--api", "emergence", **KEYS)
    assert done.returncode == 1
    assert 'pinned: expected a boolean, got "yes"' in done.stdout
    assert "200 to GET /utils/context-packs/demo/memories/welcome" in done.stdout


def test_pytest_runs_the_same_suites_against_a_url(service, run, write):
    def retype_context(body):
        if "context" in body:
            body["context"] = 5

    url = service(
        editing(retype_context), fixtures=(write("zep: {threads: [{thread_id: t}]}"),)
    ).url
    suites = ("pytest", "--pyargs", "memock.contract_tests", f"--memock-url={url}")
    done = run(
        *suites,
        "--memock-api=zep-v2",
        "--memock-id=sessionId=t",
        "-lrs",
        "-k",
        "getSessionMemory or getUser",
        **KEYS,
    )
    assert "1 failed, 3 skipped" in done.stdout
    assert "name data that exists with --memock-id user_id=VALUE" in done.stdout
    assert "context: expected a string or null, got 5" in done.stdout
    assert "s3cr3t" not in done.stdout
    assert "name its API with --memock-api" in run(*suites, "-x").stdout


@pytest.mark.parametrize("suffix", ["/", "/w/a/api/v2/", "/api/v4"])
def test_a_mock_is_checked_for_every_api_with_no_key(start, suffix):
    code, report = check(start().url + suffix, env={})
    assert (code, report.count(": conforms")) == (0, 2)


@pytest.mark.parametrize(
    ("api", "edit", "status", "problem"),
    [
        ("zep-v2", lambda b: [m.update(content=1) for m in b["messages"]], 200, "[0].content"),
        ("zep-v2", lambda b: b["messages"][0].update(role_type="bot"), 200, "one of norole"),
        ("zep-v2", lambda b: b["summary"].update(token_count="9"), 200, "summary.token_count"),
        ("zep-v2", lambda b: b.update(context=["\ud800"]), 200, "context: expected a string"),
        ("zep-v2", lambda b: b.update(message=1), 404, "message: expected a string"),
        ("emergence", lambda b: b.pop("status"), 200, "status: expected a value"),
        ("emergence", lambda b: b.update(created_at="today"), 200, "the format date-time"),
        ("zep-v2", lambda b: b.update(metadata={"x": float("nan")}), 200, "expected a JSON body"),
        ("emergence", lambda b: b.update(error="gone"), 404, "error: expected an object"),
        ("emergence", lambda b: b.pop("error"), 404, "error: expected a value"),
    ],
)  # fmt: skip
def test_one_broken_field_is_one_finding(service, api, edit, status, problem):
    code, report = check(service(editing(edit, status)).url, api)
    assert (code, report.count(problem), report.count("evidence:")) == (1, 1, 1)


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (Response("<p>", 200, mimetype="application/json"), 1, "expected a JSON body"),
        (Response("<p>", 200, mimetype="text/html"), 1, "text/html"),
        (Response("{}", 418, mimetype="application/json"), 1, "Received: 418"),
        (Response("{}", 500, mimetype="application/json"), 1, "Server error"),
        (Response("404 page not found", 404), 1, "the route is missing"),
        (Response("{}", content_type=f"text/{KEY}"), 1, "text/$ZEP_API_KEY"),
        (Response("", 403), 3, "set ZEP_API_KEY"),
        (Response("", 401), 3, "set ZEP_API_KEY"),
        (Response("", 429), 3, "throttled"),
        (Response("", 503), 3, "unavailable"),
        (Response("", 302, {"Location": "/elsewhere"}), 3, "redirects are not followed"),
    ],
)
def test_a_wrong_reply_is_drift_but_an_obstacle_is_inconclusive(service, reply, code, words):
    deployment = service(lambda *_: reply)
    exited, report = check(deployment.url, "zep-v2")
    assert exited == code
    assert words in report
    assert "/elsewhere" not in {request.path for request in deployment.seen}


def test_a_new_field_conforms(service):
    assert check(service(editing(lambda body: body.update(new=1))).url, "zep-v2")[0] == 0


@pytest.mark.parametrize(("is_mock", "code"), [(False, 0), (True, 1)])
def test_an_assumption_fails_a_mock_but_not_a_service(service, is_mock, code):
    change = editing(lambda body: body["error"].pop("status"), 404)
    exited, report = check(service(change, is_mock=is_mock).url, "emergence")
    assert (exited, "note: " in report) == (code, not is_mock)
    assert "error.status: expected a value" in report


def test_a_mock_that_accepts_invalid_requests_is_drift(service):
    def accept(request, response):
        return Response("{}", mimetype="application/json") if response.status_code == 400 else None

    code, report = check(service(accept, is_mock=True).url, "zep-v2")
    assert code == 1
    assert "Schema-violating request accepted" in report


def test_a_mock_that_refuses_valid_requests_is_drift(service):
    def refuse(request, response):
        if response.status_code == 404:
            response.status_code = 400

    code, report = check(service(refuse, is_mock=True).url, "zep-v2")
    assert code == 1
    assert "rejected" in report


def test_a_private_mock_that_takes_any_key_is_drift(mock):
    code, report = check_target(private_target(mock.url, "k", ["emergence"], []))
    assert code == 1
    assert "invalid" in report.lower()


def test_a_service_that_drops_a_parameter_is_drift(service):
    def refuse(request, response):
        return (
            Response("{}", 400, mimetype="application/json")
            if "minRating" in request.args
            else None
        )

    code, report = check(service(refuse).url, "zep-v2")
    assert (code, report.count("evidence:")) == (1, 1)
    assert "minRating: an ordinary value was refused" in report


def test_a_credential_that_lapses_during_the_run_is_inconclusive(service):
    deployment = service(lambda *_: Response("", 401) if len(deployment.seen) > 2 else None)
    code, report = check(deployment.url, "zep-v2")
    assert code == 3
    assert "1 x 200, 1 x 401" in report


def test_a_mistyped_id_is_not_made_up_for_by_other_successes(mock):
    code, report = check(mock.url, ids=["sessionId=nope"])
    assert (code, report.count(": conforms")) == (3, 1)
    assert "/sessions/nope/memory was not found" in report


def test_a_proxy_setting_does_not_divert_loopback(service, monkeypatch):
    deployment, proxy = service(), service()
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert (check(deployment.url, "emergence")[0], proxy.seen) == (0, [])


def test_netrc_does_not_replace_the_credential(write, monkeypatch):
    monkeypatch.setenv("NETRC", str(write("default login me password other", "netrc")))
    request = requests.Request("GET", "https://vendor.invalid", {"Authorization": "Api-Key k"})
    with new_session(request.url) as session:
        assert session.prepare_request(request).headers["Authorization"] == "Api-Key k"


def test_only_404s_never_pass_until_an_id_is_named(service, write):
    fixture = write("zep: {threads: [{thread_id: a/b.c 100%}]}")
    url = service(fixtures=(fixture,)).url
    code, report = check(url, "zep-v2")
    assert code == 3
    assert "not exercised" in report
    assert "--id sessionId=VALUE" in report
    assert check(url, "zep-v2", ids=["sessionId=a/b.c 100%"])[0] == 0


def test_a_service_gets_a_few_reads_with_its_own_vendors_key(service):
    deployment = service()
    assert check(deployment.url, "emergence", env=KEYS | {"EMERGENCE_PROJECT_ID": "p"})[0] == 0
    probe, *calls = deployment.seen
    assert "Authorization" not in probe.headers
    assert [request.path.removeprefix("/utils/context-packs/") for request in calls] == [
        "demo/memories/welcome",
        "memock-no-such-id/memories/welcome",
        "demo/memories/memock-no-such-id",
    ]
    sent = {(r.method, r.headers["Authorization"], r.headers["X-Project-ID"]) for r in calls}
    assert sent == {("GET", f"Bearer {KEY[::-1]}", "p")}


def test_a_service_gets_no_key_until_its_api_is_named(service, run):
    deployment = service()
    done = run("memock", "check", deployment.url, **KEYS)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "--api" in done.stderr
    assert [request.headers.get("Authorization") for request in deployment.seen] == [None]


def test_an_echoed_key_is_not_printed(service):
    url = service(editing(lambda body: body.update(facts=f"\x1b[2J{KEY}"))).url
    _, report = check(url, "zep-v2")
    assert r'facts: expected a list or null, got "\u001b[2J$ZEP_API_KEY"' in report


def test_an_unreachable_url_is_inconclusive(run):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistening.getsockname()[1]}"
        done = run("memock", "check", url)
    assert (done.returncode, done.stderr) == (3, f"memock: {url}: no reply: Connection refused\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"url": "localhost:8765"}, "must look like http"),
        ({"url": "http://localhost:port"}, "must look like http"),
        ({"url": "http://me:s3cr3t@localhost"}, "base URL alone"),
        ({"names": ["zep"]}, "choose from emergence, zep-v2"),
        ({"ids": ["session=x"]}, "one of name, memory_name, sessionId, user_id"),
        ({"ids": ["sessionId"]}, "PARAM=VALUE"),
        ({"ids": ["sessionId=\udcff"]}, "not printable"),
        ({"environ": {"ZEP_API_KEY": "s3cr3t\nx"}}, "ZEP_API_KEY holds a character"),
    ],
)
def test_wrong_usage_names_the_cause_and_no_secret(mock, arguments, message):
    with pytest.raises(UsageError, match=message) as caught:
        named_target(**{"url": mock.url, "names": [], "ids": [], "environ": {}} | arguments)
    assert "s3cr3t" not in str(caught.value)
