import re

import pytest
from werkzeug import Response


@pytest.fixture
def suites(run, keys):
    def suites(deployment, *args):
        options = (f"--memock-url={deployment.url}", "--memock-rate=1e9", "-rs", *args)
        return run("pytest", "--pyargs", "memock.contract_tests", *options, **keys).stdout

    return suites


def test_drift_fails_and_what_cannot_be_checked_is_skipped(service, editing, suites, write):
    fixture = write("zep: {threads: [{thread_id: t}]}")
    deployment = service(editing(lambda body: body.update(context=5)), fixtures=(fixture,))
    names = ("getSessionMemory", "getUser", "addUser", "listUsers", "setOntology")
    chosen = " or ".join(f"[zep-v2-{name}]" for name in names)
    output = suites(deployment, "--memock-api=zep-v2", "--memock-id=sessionId=t", "-k", chosen)
    assert "1 failed, 1 passed, 3 skipped" in output
    assert "$.context: expected a string or null, got 5" in output
    assert "name some with --memock-id user_id=VALUE" in output
    assert "it writes, so it needs --memock-write" in output
    assert "it changes the whole project" in output


def test_wrong_usage_speaks_of_pytests_options(service, suites):
    assert "name its API with --memock-api" in suites(service(), "-x")


def test_a_baseline_is_held_and_leftovers_are_named(service, editing, check, suites, tmp_path):
    deployment, path = service(), tmp_path / "baseline.json"
    check(deployment, write=True, baseline=path, update_baseline=True)
    deployment.change = editing(lambda body: body.pop("context"))
    deployment.before = lambda request: Response("", 403) if request.method == "DELETE" else None
    options = ("--memock-api=zep-v2", "--memock-write", f"--memock-baseline={path}")
    output = suites(deployment, *options, "-k", "getSessionMemory")
    assert re.search(r"1 failed, \d+ deselected, 1 error", output)
    assert "$.context: expected a string, as in every sample" in output
    assert "could not remove user memock-check-" in output


def test_an_obstacle_after_a_success_fails_the_session(service, suites):
    def fail_after_the_update(request):
        is_updated = any(earlier.method == "PATCH" for earlier in deployment.seen[-2:])
        return Response("", 502) if is_updated and request.method == "GET" else None

    deployment = service(before=fail_after_the_update)
    output = suites(deployment, "--memock-api=zep-v2", "--memock-write", "-k", "zep-v2-updateUser")
    assert re.search(r"1 passed, \d+ deselected, 1 error", output)
    assert "the deployment is unavailable (502)" in output
