"""A run that has judged less than its baseline did does not pass."""

import json
from pathlib import Path

import pytest
from werkzeug import Response

from memock.contract_tests.findings.results import Level

VERSION_1 = Path(__file__).parents[2] / "released/baseline-version-1.json"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "baseline.json"


@pytest.fixture
def recorded(service, check, path):
    def recorded(*args, settings={}, **options):  # noqa: B006
        deployment = service(**settings)
        assert check(deployment, *args, baseline=path, update_baseline=True, **options).code == 0
        return deployment

    return recorded


def marks(checked):
    gaps = (gap for gap in checked.report.gaps if gap.level is Level.DRIFT)
    return {f"{name}: {m}" for gap in gaps for name, each in gap.marks.items() for m in each}


def as_format_1(path):
    operations = json.loads(path.read_text())["operations"]
    for record in operations.values():
        del record["judged"]
    path.write_text(json.dumps({"version": 1, "operations": operations}))


@pytest.mark.parametrize("is_format_1", [False, True])
def test_an_emptied_account_is_inconclusive_until_the_baseline_is_updated(
    recorded, service, check, path, is_format_1
):
    only = ("zep-v2", "listUsers getUser")
    full, empty = recorded(*only), service(empty=True)
    if is_format_1:
        as_format_1(path)
    checked = check(empty, *only, baseline=path)
    assert (checked.code, checked.found()) == (3, [])
    assert marks(checked) >= {"getUser: not exercised", "listUsers: no items in $.users"}
    assert "listUsers: unchecked paging" in marks(checked) or is_format_1
    update = check(empty, *only, baseline=path, update_baseline=True)
    assert (update.code, update.report.gaps[0].level) == (0, Level.ACCEPTED)
    assert json.loads(path.read_text())["version"] == 2
    assert [check(each, *only, baseline=path).code for each in (empty, full)] == [0, 0]


def test_a_run_with_no_credential_to_leave_out_is_inconclusive(recorded, check, path, keys):
    def let_in(request):
        request.environ["HTTP_AUTHORIZATION"] = "Api-Key k"

    deployment = recorded()
    deployment.before = let_in
    checked = check(deployment, baseline=path, env={})
    assert (checked.code, marks(checked)) == (3, {"getSessionMemory: not sent no credential"})


def test_a_write_whose_ingestion_never_ends_is_inconclusive(recorded, check, path):
    deployment = recorded("zep-v3", "addTriple", write=True)
    deployment.control("POST /ingest", {"mode": "held"})
    checked = check(deployment, "zep-v3", "addTriple", write=True, baseline=path)
    assert (checked.code, marks(checked)) == (3, {"addTriple: unchecked read-after-write"})


@pytest.mark.parametrize("is_format_1", [False, True])
def test_a_baseline_of_writes_needs_write(recorded, check, path, is_format_1):
    deployment = recorded("emergence", "", write=True)
    if is_format_1:
        as_format_1(path)
    checked = check(deployment, "emergence", "", baseline=path)
    assert checked.code == (0 if is_format_1 else 3)
    assert ("createPack: needs --write" in marks(checked)) != is_format_1
    assert check(deployment, "emergence", "listPacks", baseline=path).code == 0
    check(deployment, "emergence", "", baseline=path, update_baseline=True)
    checked = check(deployment, "emergence", "", baseline=path)
    remark = "Not compared: 9 operations of the baseline that this run leaves out"
    assert (checked.code, checked.report.remarks) == (0, (remark,))


def test_a_baseline_of_another_api_is_inconclusive(service, check):
    checked = check(service(), "zep-v4", "getUserV4", baseline=VERSION_1)
    assert (checked.code, "nothing was compared" in checked.report.doubts[0]) == (3, True)


def test_an_operation_that_the_plan_has_lost_is_inconclusive(recorded, check, path):
    only = ("zep-v3", "listBatches getUser")
    deployment, refusal = recorded(*only), Response("{}", 403, mimetype="application/json")
    deployment.before = lambda request: refusal if "/batches" in request.path else None
    assert marks(check(deployment, *only, baseline=path)) == {"listBatches: not exercised"}


def test_a_missing_route_of_weak_evidence_is_drift_if_the_baseline_had_it(recorded, check, path):
    deployment = recorded("emergence", "listMemories")
    deployment.before = lambda r: Response("", 405) if r.path.endswith("/memories") else None
    checked = check(deployment, "emergence", "listMemories", baseline=path)
    assert (checked.found(), checked.report.gaps) == ([("listMemories", "route", "")], ())


def test_an_error_that_is_no_longer_json_behind_an_accepted_label_is_drift(service, check, path):
    def relabel(request, response):
        response.content_type = "text/plain"
        response.data = b"<html>" if is_broken and response.status_code == 404 else response.data

    is_broken, deployment = False, service(relabel)
    check(deployment, baseline=path, update_baseline=True)
    is_broken = True
    assert check(deployment, baseline=path).found() == [("getSessionMemory", "json", "$")]


@pytest.mark.parametrize("how", ["reset", "truncate"])
def test_a_read_that_drops_its_connection_is_drift_if_the_baseline_had_it(mock, check, path, how):
    check(mock, baseline=path, update_baseline=True)
    fault = {"operation": "getSessionMemory", "connection": how}
    mock.control("POST /faults", fault | {"times": 1})
    assert check(mock, baseline=path).code == 0
    mock.control("POST /faults", fault | {"times": 100})
    assert check(mock).code == 3
    assert check(mock, baseline=path).found() == [("getSessionMemory", "answers", "")]


def test_a_gap_fails_under_pytest_too(recorded, service, run, path, keys):
    recorded("emergence", "getMemoryByName")
    options = [f"--memock-url={service(empty=True).url}", f"--memock-baseline={path}"]
    options += ["--memock-api=emergence", "--memock-rate=1e9", "-k", "getMemoryByName"]
    done = run("pytest", "--pyargs", "memock.contract_tests", *options, **keys)
    assert (done.returncode, "this run did not: getMemoryByName" in done.stdout) == (1, True)


def test_data_that_changes_between_two_reads_is_read_again(recorded, check, path):
    def add_a_user(request):
        if request.args.get("pageSize") == "2" and not added:
            added.append(1)
            deployment.ok("POST /v2/users", {"user_id": "new"})

    added, deployment = [], recorded("zep-v2", "listUsers")
    deployment.before = add_a_user
    assert (check(deployment, "zep-v2", "listUsers", baseline=path).code, added) == (0, [1])


@pytest.mark.sampled(0)
@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize("api", ["emergence", "zep-v2", "zep-v3", "zep-v4"])
def test_no_operation_has_a_gap_when_it_is_checked_alone(service, check, path, api, write):
    deployment = service()
    whole = check(deployment, api, "", write=write, baseline=path, update_baseline=True)
    for name in whole.results:
        checked = check(deployment, api, name, write=write, baseline=path)
        assert (name, marks(checked), checked.found()) == (name, set(), [])


def test_more_objects_are_read_before_a_gap_is_reported(service, check, write, tmp_path):
    def account(*sizes):
        threads = [
            {"thread_id": f"t{n}", "messages": [{"content": f"m{i}"} for i in range(size)]}
            for n, size in enumerate(sizes)
        ]
        return service(fixtures=(write(json.dumps({"zep": {"threads": threads}})),))

    options = {"only": "listSessionMessages", "baseline": tmp_path / "baseline.json"}
    check(account(6), update_baseline=True, **options)
    assert check(account(*[1] * 5, 6, *[1] * 5), **options).code == 0
    assert check(account(*[1] * 11), **options).code == 3
