import json
from datetime import UTC, date, datetime, timedelta

import httpx
import pytest

from memock import Memock, RecordedRequest

ADA = {"zep": {"users": [{"user_id": "ada", "facts": ["Ada is vegetarian"]}]}}


def call(path, body=None):
    url, headers = f"https://api.getzep.com/api/v2{path}", {"Authorization": "Api-Key x"}
    return httpx.request("POST" if body else "GET", url, json=body, headers=headers)


def test_each_mock_is_an_empty_workspace_of_one_server():
    with Memock(fixture=ADA) as first:
        assert call("/users/ada").status_code == 200
        first_url = httpx.URL(first.url)
    with Memock() as second:
        assert [call(f"/users/{name}").status_code for name in ("ada", "demo")] == [404, 404]
        assert httpx.URL(second.url).port == first_url.port
        assert second.now == datetime(2025, 1, 1, tzinfo=UTC)
        assert httpx.get(f"{first_url}/api/v2/users/ada").status_code == 410
        workspaces = httpx.get(f"{second.url}/_memock/workspaces").json()["workspaces"]
        assert {"name": first_url.path.removeprefix("/w/")} not in workspaces


def test_data_is_loaded_from_python_values_and_from_files(write):
    said = {"content": "no", "created_at": date(2024, 3, 1)}
    bond = write("\ufeffzep:\r\n  users:\r\n    - user_id: 007\r\nemergence:\r\n")
    with Memock(fixture=[ADA, str(bond)]) as mock:
        mock.load({"zep": {"threads": [{"thread_id": "t", "messages": (said,)}]}})
        assert [call(f"/users/{name}").json()["user_id"] for name in ("ada", "007")] == [
            "ada",
            "007",
        ]
        [message] = call("/threads/t/messages").json()["messages"]
        assert (message["content"], message["created_at"]) == ("no", "2024-03-01T00:00:00Z")
        mock.reset()
        assert [call(path).status_code for path in ("/users/007", "/sessions/t")] == [200, 404]


def test_a_snapshot_goes_through_a_file(write):
    with Memock(fixture=ADA, seed=3) as mock:
        mock.set_clock("2020-01-01")
        mock.advance(timedelta(days=1))
        assert mock.now == datetime(2020, 1, 2, tzinfo=UTC)
        path = write(json.dumps(mock.state()), "state.json")
        expected = call("/users", {"user_id": "bob"}).content
        mock.restore(path)
        assert call("/users", {"user_id": "bob"}).content == expected
    with Memock(fixture=path):
        assert call("/users", {"user_id": "bob"}).content == expected


def test_the_journal_is_filtered():
    with Memock(generate=True) as mock:
        call("/users/ada")
        call("/sessions/s/memory?lastn=1")
    [read] = mock.requests_for("memory.get")
    assert isinstance(read, RecordedRequest)
    assert (read.query, read.body, len(read.reply["messages"])) == ({"lastn": "1"}, None, 1)


@pytest.mark.parametrize(
    ("path", "body", "reason"),
    [("/userz", None, "the nearest is"), ("/users", {"user_id": 7}, "user_id")],
)
def test_a_violation_fails_a_strict_block_even_after_a_reset(path, body, reason):
    def use(mock):
        with mock:
            call(path, body)
            mock.reset()

    use(Memock(strict=False))
    with pytest.raises(AssertionError, match=reason):
        use(Memock())


def test_a_fault_hides_no_violation():
    with Memock() as mock:
        mock.fail(status=503)
        assert call("/users", {"user_id": 7}).status_code == 503
        with pytest.raises(AssertionError, match="user_id"):
            mock.verify()


def test_a_fault_whose_path_matched_nothing_is_warned_of(recwarn):
    with Memock() as mock:
        mock.fail(path="*/mesages", status=503)
        mock.fail(path="*/messages", status=503, probability=0)
        call("/threads/t/messages")
    [warning] = (caught for caught in recwarn if caught.category is UserWarning)
    assert str(warning.message) == "no call matched the fault for the path */mesages"


def test_a_base_url_without_its_version_is_pointed_out():
    with Memock(strict=False) as mock:
        httpx.post(f"{mock.url}/users", headers={"Authorization": "Api-Key x"})
    assert "does the base URL lack /api/v2 or /api/v4?" in mock.requests[0].hint


def test_a_violation_is_a_note_on_the_blocks_own_error():
    with pytest.raises(KeyError) as caught, Memock():
        call("/users", {"user_id": 7}).json()["uuid"]
    assert "400 POST" in caught.value.__notes__[0]


def test_ordinary_refusals_and_faults_fail_nothing():
    with Memock(fixture=ADA, rate_limit=4) as mock:
        call("/users/bob")
        call("/users", {"user_id": "ada"})
        mock.fail(status=400)
        call("/users/ada")
        mock.clear_faults()
        call("/users/ada")
        call("/users/ada")
    assert [entry.status for entry in mock.requests] == [404, 400, 400, 200, 429]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": "7"}, "seed"),
        ({"rate_limit": 0}, "rate_limit"),
        ({"clock": "noon"}, "clock: expected a time"),
        ({"ingest": "hold"}, "ingest: expected instant, held"),
        ({"redirect": [5]}, "redirect: expected one host"),
        ({"fixture": "missing.yaml"}, "missing.yaml"),
        ({"fixture": 7}, "a dict or a file's path"),
        ({"fixture": {"zep": {"user": []}}}, "did you mean users"),
        ({"redirect": "a.example, b.example"}, "expected one host"),
    ],
)
def test_a_mistaken_option_is_a_value_error(options, cause):
    with pytest.raises(ValueError, match=cause), Memock(**options):
        pass


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda mock: mock.fail(status="503"), "status"),
        (lambda mock: mock.fail(body=object()), "JSON"),
        (lambda mock: mock.advance(float("nan")), "not finite"),
        (lambda mock: mock.requests_for("user.creat"), "did you mean user.create"),
        (lambda mock: mock.restore(ADA), "is no snapshot"),
    ],
)
def test_a_mistaken_argument_is_a_value_error(use, cause):
    with Memock() as mock, pytest.raises(ValueError, match=cause):
        use(mock)


def test_outside_its_block_a_mock_says_so():
    with pytest.raises(RuntimeError, match="not active"):
        Memock().load(ADA)
