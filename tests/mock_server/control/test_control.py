import time
from datetime import UTC, datetime, timedelta

import pytest

from memock.fixtures.times import parse_time
from memock.mock_server.control.contract import load_control_api

NOON = datetime(2030, 5, 1, 12, tzinfo=UTC)
U1 = {"user_id": "u1"}


def created_at(mock, user_id):
    return parse_time(mock.ok("POST /v2/users", {"user_id": user_id})["created_at"])


def test_a_reset_leaves_other_workspaces_alone(mock):
    a, b = mock.workspace("a"), mock.workspace("b")
    for workspace in (a, b):
        workspace.ok("POST /v2/users", U1)
    a.control("POST /reset")
    assert [w.call("GET /v2/users/u1").status_code for w in (a, b)] == [404, 200]


def test_a_reset_undoes_everything(start):
    mock = start(clock=NOON)
    before = mock.control("GET /state")
    mock.ok("DELETE /v2/users/demo")
    mock.control("POST /clock", {"advance": 5})
    mock.control("POST /ingest", {"mode": "held"})
    mock.control("POST /faults", {"status": 500})
    mock.control("POST /rate-limit", {"per_minute": 1})
    mock.control("POST /reset")
    assert mock.control("GET /state") == before
    assert mock.control("GET /requests")["requests"] == []
    assert [mock.zep().status_code for _ in range(2)] == [200, 200]


def test_workspaces_are_listed_and_dropped(start):
    mock = start()
    mock.workspace("zoë").ok("POST /v2/users", U1)
    assert mock.control("GET /workspaces") == {"workspaces": [{"name": "zoë"}]}
    mock.control("DELETE /workspaces/zoë")
    assert mock.call("DELETE /_memock/workspaces/zoë").status_code == 404
    assert mock.workspace("zoë").call("GET /v2/users/u1").status_code == 404


def added(mock, **options):
    return mock.workspace(mock.control("POST /workspaces", options)["name"])


def test_a_tests_workspace_is_empty_with_a_fixed_clock_and_ends_for_good(start):
    mock = start(clock=NOON, generate=True, rate_limit=1)
    first, second = added(mock), added(mock)
    assert first.url != second.url
    assert first.zep().status_code == 404
    assert created_at(first, "a") == created_at(second, "a") == datetime(2025, 1, 1, tzinfo=UTC)
    mock.control(f"DELETE /workspaces/{first.url.rpartition('/')[2]}")
    assert first.zep().status_code == 410
    assert created_at(added(mock, clock=None), "a") > datetime.now(UTC) - timedelta(minutes=1)


def test_a_reset_returns_a_tests_workspace_to_its_own_options(start):
    options = {"seed": 7, "clock": NOON.isoformat(), "ingest": {"mode": "held"}, "rate_limit": 1}
    own = added(start(empty=True), fixtures=[{"zep": {"users": [U1]}}], **options)
    own.ok("DELETE /v2/users/u1")
    own.control("POST /reset")
    state = own.control("GET /state")
    assert (state["seed"], state["ingest"]) == (7, {"mode": "held"})
    assert parse_time(own.ok("GET /v2/users/u1")["created_at"]) <= NOON
    assert own.call("GET /v2/users/u1").status_code == 429


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"sead": 1}, "sead"),
        ({"clock": "noon"}, "clock: expected a time"),
        ({"fixtures": [{"file": "a.yaml", "text": "zep:\n  userz: []"}]}, "a.yaml:2: zep.userz"),
        ({"fixtures": [{"file": "a.json", "text": "{"}]}, "a.json:1: JSON"),
        ({"webhook": {"url": "http://a.test", "secret": "whsec_AAAA"}}, "not on loopback"),
    ],
)
def test_a_mistaken_workspace_is_not_made(mock, body, cause):
    before = mock.control("GET /workspaces")
    reply = mock.call("POST /_memock/workspaces", body)
    assert (reply.status_code, mock.control("GET /workspaces")) == (400, before)
    assert cause in reply.json()["error"]


def test_violations_outlast_a_reset_and_only_the_latest_are_kept(mock):
    mock.zep("nobody")
    for number in range(101):
        mock.call(f"GET /v2/userz{number}")
    mock.control("POST /reset")
    found = mock.control("GET /violations")
    assert found["count"] == 101
    assert [v["path"] for v in found["violations"]] == [f"/api/v2/userz{n}" for n in range(1, 101)]


def test_a_fixture_is_added_to_what_is_there(mock):
    mock.control("POST /fixtures", {"zep": {"users": [U1]}})
    assert mock.ok("GET /v2/users/u1")["user_id"] == "u1"
    assert mock.zep().ok


@pytest.mark.parametrize(
    ("second", "cause"),
    [({"user_id": "demo"}, "repeats"), ({"user_id": "u2", "fact": []}, "did you mean facts?")],
)
def test_a_refused_fixture_adds_nothing(mock, second, cause):
    reply = mock.call("POST /_memock/fixtures", {"zep": {"users": [U1, second]}})
    assert (reply.status_code, mock.call("GET /v2/users/u1").status_code) == (400, 404)
    assert "zep.users[1]" in reply.json()["error"]
    assert cause in reply.json()["error"]


def test_a_clock_that_is_set_moves_by_writes_and_when_told_to(mock):
    mock.control("POST /clock", {"set": "2030-05-01T14:00:00+02:00"})
    assert mock.zep().headers["Date"] == "Wed, 01 May 2030 12:00:00 GMT"
    assert created_at(mock, "a") == NOON
    assert mock.control("POST /clock", {"advance": 1.5}) == {"now": "2030-05-01T12:00:01.501Z"}
    assert created_at(mock, "b") == NOON + timedelta(seconds=1.501)


def test_the_wall_clock_can_be_advanced_for_one_workspace(mock):
    began = datetime.now(UTC)
    mock.control("POST /clock", {"advance": 24 * 3600})
    assert [(created_at(w, "a") - began).days for w in (mock, mock.workspace("b"))] == [1, 0]


def test_the_sixth_call_of_five_a_minute_is_zeps_429(start):
    mock = start(rate_limit=5, clock=NOON + timedelta(seconds=20))
    replies = [mock.zep() for _ in range(6)]
    assert [reply.status_code for reply in replies] == [200] * 5 + [429]
    assert [int(r.headers["X-RateLimit-Remaining"]) for r in replies] == [4, 3, 2, 1, 0, -1]
    assert replies[5].text == "Rate limit exceeded for FREE plan\n"
    expected = {
        "Content-Type": "text/plain; charset=utf-8",
        "Retry-After": "60",
        "X-RateLimit-Limit": "5",
        "X-RateLimit-Increment": "1",
        "X-RateLimit-Reset": str(int(NOON.timestamp()) + 60),
    }
    assert {name: replies[5].headers[name] for name in expected} == expected
    assert mock.emergence().ok
    assert mock.workspace("other").zep().ok
    mock.control("POST /clock", {"advance": 60})
    assert mock.zep().ok


def test_with_no_rate_limit_zeps_headers_show_room_and_make_no_retry_wait(mock):
    def reported(reply):
        return [int(reply.headers[f"X-RateLimit-{n}"]) for n in ("Limit", "Remaining", "Reset")]

    mock.control("POST /clock", {"set": NOON.isoformat()})
    assert reported(mock.zep()) == reported(mock.zep()) == [10_000, 9_999, NOON.timestamp() + 60]
    mock.control("POST /faults", {"status": 503})
    assert reported(mock.zep())[2] < time.time()
    assert "X-RateLimit-Limit" not in mock.emergence().headers


def test_a_throttled_write_is_not_kept(start):
    mock = start(clock=NOON)
    mock.control("POST /rate-limit", {"per_minute": 1})
    assert [mock.zep().status_code, mock.call("POST /v2/users", U1).status_code] == [200, 429]
    assert mock.emergence().ok
    assert mock.emergence().json()["error"]["code"] == "RATE_LIMIT_EXCEEDED"
    mock.control("POST /rate-limit", {"per_minute": None})
    assert mock.call("GET /v2/users/u1").status_code == 404


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("clock", {}, "advance"),
        ("clock", {"advance": 1, "set": "2030-01-01"}, "advance"),
        ("clock", {"advance": -1}, "advance"),
        ("clock", {"advance": 1e300}, "past the year"),
        ("clock", {"set": "noon"}, "expected a time"),
        ("clock", {"set": "0001-01-01"}, "expected a time"),
        ("clock", {"set": "9999-12-31T23:59:59.999Z"}, "expected a time"),
        ("ingest", {"mode": "hold"}, "held"),
        ("ingest", {"mode": "delayed"}, "needs seconds"),
        ("ingest", {"mode": "delayed", "seconds": 1e30}, "seconds from 0"),
        ("rate-limit", {"per_minute": 0}, "per_minute"),
    ],
)
def test_a_mistaken_command_is_refused_with_its_cause(start, route, body, cause):
    mock = start(clock=NOON, empty=True)
    before = mock.control("GET /state")
    reply = mock.call(f"POST /_memock/{route}", body)
    assert (reply.status_code, mock.control("GET /state")) == (400, before)
    assert cause in reply.json()["error"]


def test_under_api_key_every_route_but_health_needs_it(start):
    mock = start(api_keys=("right",))
    open_routes = [
        operation.path
        for operation in load_control_api().operations
        if mock.call(f"{operation.method} {operation.path}", auth="Bearer no").status_code != 401
    ]
    assert open_routes == ["/_memock/health"]
