import json

import pytest

from memock.schemas.documents import read_data
from memock.schemas.recordings.reading import calls_in

KEY = "z_1dWlkIjoiYSByZWFsIGtleSJ9"
PRELUDE = f"""
import os, subprocess, sys, unittest
import pytest, requests
from memock import Memock

KEY = {KEY!r}

def add_user(user_id, **fields):
    return requests.post(
        "https://api.getzep.com/api/v2/users",
        json={{"user_id": user_id, **fields}},
        headers={{"Authorization": f"Api-Key {{KEY}}", "Cookie": "sid=the-cookie-of-a-session"}},
    )
"""
EVERY_MOCK = """
def test_z_fails(memock):
    add_user("failing")
    assert False

@pytest.mark.memock
class TestA(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        add_user("class")

    def test_marked(self):
        add_user("marked")

def test_b_reset(memock, monkeypatch, tmp_path):
    monkeypatch.setattr("memock.mock_server.workspace.journal._MOST_ENTRIES", 1)
    monkeypatch.delenv("_MEMOCK_CALL_LOG")
    os.chdir(tmp_path)
    add_user("dropped")
    add_user("cleared")
    memock.reset()
    requests.get(f"{memock.url}/_memock/requests").raise_for_status()

@pytest.fixture(scope="session")
def own():
    with Memock() as mock:
        yield mock

def test_c_own(own):
    add_user("own")

def test_d_children(memock):
    program = (
        "from urllib.request import *; urlopen(Request('https://api.getzep.com/api/v2/users',"
        "b'{\\"user_id\\": \\"child\\"}', {'Authorization': 'Api-Key k'}))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    add_user("parent")
"""


@pytest.fixture
def har(tmp_path):
    return tmp_path / "cwd" / "out" / "calls.har"


@pytest.fixture
def record(run, write):
    def record(source, *args, to="out/calls.har"):
        return run("pytest", f"--memock-record={to}", write(PRELUDE + source, "test_it.py"), *args)

    return record


def calls(har):
    return [call for _, call in calls_in(read_data(har), har)]


def users(har):
    return [json.loads(call.request.body)["user_id"] for call in calls(har)]


@pytest.mark.parametrize("workers", ["-n2", pytest.param("-n0", marks=pytest.mark.sampled(0))])
def test_every_mocks_calls_replace_the_file_in_the_order_of_the_tests_ids(
    audit, record, har, workers
):
    har.parent.mkdir(parents=True)
    har.write_text('{"log": {"entries": [{"stale": true}]}}')
    done = record(EVERY_MOCK, workers)
    assert " 1 failed, 4 passed" in done.stdout
    assert f"memock wrote 8 calls to {har}" in done.stdout
    expected = "class marked dropped cleared own child parent failing"
    assert users(har) == expected.split()
    assert audit(har).exit_code == 0
    assert list(har.parent.iterdir()) == [har]


@pytest.mark.parametrize(
    ("end", "args"),
    [
        pytest.param("os._exit(1)", ["-n1"], marks=pytest.mark.sampled(0)),
        ("raise KeyboardInterrupt", []),
    ],
)
def test_the_calls_before_a_crash_or_an_interrupt_are_kept(record, har, end, args):
    done = record(f"def test_it(memock):\n    add_user('last')\n    {end}", *args)
    assert (done.returncode > 0, users(har)) == (True, ["last"])


@pytest.mark.sampled(0)
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_childs_own_mock_is_recorded(record, har, method):
    source = f"""
def child():
    with Memock():
        add_user("child")

def test_it():
    import multiprocessing
    process = multiprocessing.get_context({method!r}).Process(target=child)
    process.start()
    process.join()
"""
    record(source)
    assert users(har) == ["child"]
    assert read_data(har)["log"]["entries"][0]["_test"].endswith("::test_it")


def test_faults_and_violations_are_marked_and_secrets_hidden(audit, record, har):
    source = """
@pytest.mark.memock(strict=False)
def test_it(memock):
    add_user("a", first_name=KEY, metadata={"password": "hunter2", "s": "whsec_c2VjcmV0"})
    for fault in ({"status": 500}, {"connection": "truncate"}, {"connection": "close"}):
        memock.fail(times=1, **fault)
        try:
            add_user(str(fault))
        except requests.RequestException:
            pass
    add_user(7)
    requests.get(f"{memock.url}/api/v2/users/a?door=the-key-in-a-query")
"""
    assert record(source).returncode == 0
    for secret in (KEY[:12], KEY[-12:], "hunter2", "c2VjcmV0", "the-cookie", "the-key-in"):
        assert secret not in har.read_text()
    assert [(call.status, call.is_fault, call.is_violation) for call in calls(har)] == [
        (201, False, False),
        *((status, True, False) for status in (500, 201, 0)),
        *((status, False, True) for status in (400, 401)),
    ]
    comments = [entry.get("comment", "") for entry in read_data(har)["log"]["entries"]]
    kinds = ["", *["injected fault"] * 3, *["violation"] * 2]
    assert [comment.partition(":")[0] for comment in comments] == kinds
    report = audit(har)
    assert [cause.finding.path for cause in report.causes] == ["request body $.user_id"]


@pytest.mark.parametrize(
    ("to", "problem"),
    [
        ("../test_it.py", "is no HAR file"),
        (".", "is no HAR file"),
        ("../test_it.py/a", "Not a dir"),
    ],
)
def test_a_file_that_cannot_be_replaced_is_refused_before_the_tests(record, to, problem):
    done = record("def test_it(): pass", to=to)
    assert (done.returncode, done.stdout) == (4, "")
    assert problem in done.stderr


@pytest.mark.parametrize("option", ["--collect-only", "--setup-plan", "--fixtures"])
@pytest.mark.sampled(1)
def test_a_run_of_no_test_leaves_the_file_alone(record, har, option):
    assert record("def test_it(memock): pass", option).returncode == 0
    assert not har.exists()


def test_a_lost_call_fails_the_run_and_not_the_test(record, har):
    source = """
def test_it(memock, monkeypatch):
    write = os.write
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda file, data: write(file, data[:10]))
        assert add_user("a").ok
"""
    done = record(source)
    assert (done.returncode, " 1 passed" in done.stdout, har.exists()) == (3, True, False)
    assert "some calls could not be kept" in done.stdout
