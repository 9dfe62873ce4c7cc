import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests

from memock.schemas.contract import load_apis

ADD_USER = ("POST /v2/users", {"user_id": "ada"})


@pytest.fixture
def fail(mock):
    return lambda **fault: mock.control("POST /faults", fault)


def statuses(mock, count):
    return [mock.zep().status_code for _ in range(count)]


def raw_reply(mock):
    """All that arrives on the socket, until the server ends the connection."""
    url = urlsplit(mock.url)
    head = f"GET {url.path}/api/v2/users/demo HTTP/1.1\r\nHost: x\r\nAuthorization: Api-Key k"
    with socket.create_connection((url.hostname, url.port), timeout=10) as connection:
        connection.sendall(f"{head}\r\n\r\n".encode())
        return b"".join(iter(lambda: connection.recv(65536), b""))


@pytest.mark.parametrize(
    "selector",
    [
        {"path": "/api/v2/sessions/*/memory", "method": "get"},
        {"path": "/api/v2/sessions/demo/memory"},
        {"path": "*/memory"},
        {"operation": "getSessionMemory"},
        {"operation": "memory.get"},
    ],
)
def test_a_fault_hits_its_own_calls_so_many_times(mock, fail, selector):
    fail(**selector, status=503, times=2)
    assert mock.emergence().ok
    assert mock.call("GET /v2/sessions/demo").ok
    assert mock.workspace("other").zep().ok
    assert statuses(mock, 3) == [503, 503, 200]


def test_a_path_is_matched_as_typed(mock, fail):
    fail(path="/api/v2/sessions/zoë [1]/memory", status=503)
    assert [mock.zep(name).status_code for name in ("zoë [1]", "zoë 1")] == [503, 404]


def test_the_oldest_fault_wins_and_the_last_stays_until_cleared(mock, fail):
    fail(status=500, times=1)
    fail(status=502)
    assert statuses(mock, 3) == [500, 502, 502]
    mock.control("DELETE /faults")
    assert statuses(mock, 1) == [200]


def test_a_probability_is_seeded(start):
    def hits(seed):
        mock = start(seed=seed)
        mock.control("POST /faults", {"status": 500, "probability": 0.3})
        return statuses(mock, 60)

    first = hits(1)
    assert 8 <= first.count(500) <= 28
    assert first == hits(1) != hits(2)


@pytest.mark.parametrize("status", [400, 401, 403, 404, 409, 418, 422, 429, 500, 503, 599])
def test_any_status_has_the_shape_that_the_contract_gives_it(mock, fail, status):
    fail(status=status)
    for name in ("emergence", "zep-v2", "zep-v3", "zep-v4"):
        api = load_apis()[name]
        operation = next(o for o in api.operations if o.method == "GET" and "{" in o.path)
        path = operation.path.format_map(operation.example_ids).removeprefix("/api")
        reply = mock.call(f"GET {path}")
        assert reply.status_code == status
        assert reply.headers["X-Memock-Hint"] == f"injected fault: status {status}"
        media_type = reply.headers["Content-Type"].partition(";")[0]
        body = reply.json() if "json" in media_type else reply.text
        if declared := operation.response(status):
            assert declared.bodies[media_type].first_mismatch(body) is None
        if isinstance(body, dict):
            assert ("error" if name in ("zep-v4", "emergence") else "message") in body
        else:
            assert body in ("unauthorized\n", "Rate limit exceeded for FREE plan\n")


@pytest.mark.parametrize(
    ("fault", "header"),
    [({"status": 429}, "1"), ({"status": 429, "retry_after": 0}, "0"), ({"status": 503}, None)],
)
def test_retry_after(mock, fail, fault, header):
    fail(**fault)
    assert mock.zep().headers.get("Retry-After") == header


@pytest.mark.parametrize(
    ("fault", "status", "media_type", "text"),
    [
        ({"body": {"context": 7}}, 200, "application/json", '{"context": 7}'),
        ({"body": ""}, 200, "text/plain; charset=utf-8", ""),
        ({"body": "<b>", "content_type": "text/html", "status": 502}, 502, "text/html", "<b>"),
    ],
)
def test_a_chosen_body_is_sent_as_it_is(mock, fail, fault, status, media_type, text):
    fail(**fault)
    reply = mock.zep()
    seen = (reply.status_code, reply.headers["Content-Type"], reply.text)
    assert seen == (status, media_type, text)


def test_a_closed_connection_ends_cleanly_with_no_reply(mock, fail):
    fail(connection="close", times=1)
    assert raw_reply(mock) == b""
    assert mock.zep().ok


def test_a_reset_is_a_tcp_reset(mock, fail):
    fail(connection="reset", times=1)
    with pytest.raises(ConnectionResetError):
        raw_reply(mock)
    assert mock.zep().ok


def test_a_cut_off_body_is_half_of_what_was_announced(mock, fail):
    whole = mock.call("GET /v2/users/demo").content
    fail(connection="truncate")
    head, body = raw_reply(mock).split(b"\r\n\r\n", 1)
    assert f"Content-Length: {len(whole)}".encode() in head.split(b"\r\n")
    assert body == whole[: len(whole) // 2]


@pytest.mark.parametrize("after_commit", [False, True])
@pytest.mark.parametrize(
    ("fault", "is_kept"),
    [
        ({"status": 500}, False),
        ({"body": "oops"}, False),
        ({"connection": "close"}, False),
        ({"connection": "reset"}, False),
        ({"connection": "truncate"}, True),
        ({"delay": 0.01}, True),
        ({"delay": 0.01, "status": 504}, False),
    ],
)
def test_whether_a_failed_write_is_kept(mock, fail, fault, is_kept, after_commit):
    fail(**fault, after_commit=after_commit, times=1)
    try:
        mock.call(*ADD_USER)
    except requests.RequestException:
        assert "connection" in fault
    assert mock.call("GET /v2/users/ada").ok == (is_kept or after_commit)


def test_a_delay_holds_the_reply_back(mock, fail):
    fail(delay=0.3)
    began = time.monotonic()
    assert mock.zep().ok
    assert time.monotonic() - began >= 0.3


def test_a_hundred_delayed_calls_hold_up_no_other_workspace(start, stack):
    # The delay outlasts the test, so nothing here depends on the machine's speed.
    pool = stack.enter_context(ThreadPoolExecutor(100))
    slow = start().workspace("slow")
    slow.control("POST /faults", {"delay": 600, "times": 100})
    url, headers = f"{slow.url}/api/v2/users/demo", {"Authorization": "Api-Key k"}
    calls = [pool.submit(requests.get, url, headers=headers, timeout=60) for _ in range(100)]
    deadline = time.monotonic() + 30
    while len(slow.control("GET /requests")["requests"]) < 100:
        assert time.monotonic() < deadline
    assert slow.workspace("other").zep().ok
    assert slow.zep().ok
    assert not any(call.done() for call in calls)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({}, "needs a status"),
        ({"status": 99}, "status"),
        ({"stauts": 500}, "stauts"),
        ({"status": 500, "operation": "thread.add_message"}, "did you mean thread.add_messages?"),
        ({"status": 500, "path": "/sessions/*/memory"}, "matches no such route"),
        ({"status": 500, "path": "https://api.getzep.com/api/v2/users"}, "without a host"),
        ({"status": 500, "path": "/api/v2/users/{userId}"}, "* in place of an id"),
        ({"status": 500, "operation": "getSessionMemory", "method": "POST"}, "method POST"),
        ({"status": 500, "connection": "reset"}, "sends nothing"),
        ({"body": "x", "content_type": "a\r\nSet-Cookie: b"}, "printable"),
    ],
)
def test_a_fault_that_cannot_work_is_refused(mock, fault, cause):
    reply = mock.call("POST /_memock/faults", fault)
    assert (reply.status_code, statuses(mock, 1)) == (400, [200])
    assert cause in reply.json()["error"]
