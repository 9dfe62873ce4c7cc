import gc
import re
import socket
import time
import weakref
from urllib.parse import urlsplit

import pytest
from werkzeug import Response

from memock.mock_server.http.server import serving
from memock.mock_server.workspace import workspaces

POST = b"POST /api/v2/users HTTP/1.1\r\nAuthorization: Api-Key k\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
HEALTH = b"GET /_memock/health HTTP/1.1\r\n\r\n"
MEBIBYTE = 1024 * 1024


@pytest.fixture
def connect(stack):
    def connect(mock, data):
        address = "127.0.0.1", urlsplit(mock.url).port
        connection = stack.enter_context(socket.create_connection(address, timeout=20))
        connection.sendall(data)
        return connection

    return connect


def last_words(connection):
    """All that the server says, once the client has said all."""
    connection.shutdown(socket.SHUT_WR)
    with connection.makefile("rb") as stream:
        return stream.read().decode()


def statuses(text):
    return [int(status) for status in re.findall(r"HTTP/1\.1 (\d+)", text)]


def test_a_stopped_server_lets_go_of_its_app():
    app = Response()
    alive = weakref.ref(app)
    with serving(app, "127.0.0.1", 0):
        del app
    gc.collect()
    assert alive() is None


def test_idle_and_half_open_connections_starve_nobody(serve, connect):
    # A shell on macOS allows as few files.
    prelude = "from resource import *; setrlimit(RLIMIT_NOFILE, (256, getrlimit(RLIMIT_NOFILE)[1]))"
    mock = serve("--quiet", prelude=prelude)
    starts = (b"", POST[:9], POST, POST + b"Content-Length: 9\r\n\r\n{", CHUNKED + b"5\r\n", HEALTH)
    waiting = [connect(mock, start) for start in starts * 60]
    assert mock.call("POST /v2/users", {"user_id": "ada"}).status_code == 201
    # The first of them has not timed out to make way.
    waiting[0].sendall(HEALTH)
    assert statuses(last_words(waiting[0])) == [200]
    began = time.monotonic()
    mock.process.terminate()
    assert mock.process.communicate()[1] == ""
    assert time.monotonic() - began < 5


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (POST + b"Content-Length: 99\r\n\r\n{}", 400, "Content-Length"),
        (POST + b"Content-Length: -1\r\n\r\n{}", 400, "Content-Length"),
        (POST + b"Content-Length: two\r\n\r\n{}", 400, "Content-Length"),
        (CHUNKED + b"zz\r\n{}\r\n0\r\n\r\n", 400, "chunk sizes"),
        (CHUNKED + b"1\r\n{}\r\n0\r\n\r\n", 400, "chunk sizes"),
        (CHUNKED + b"2\r\n{}\r\n", 400, "chunk sizes"),
        (CHUNKED + b"ffffffffffffffffff\r\n", 413, "64 MiB"),
        (POST + b"Content-Length: 99999999999999999999\r\n\r\n", 413, "64 MiB"),
        (b"GET //[ HTTP/1.1\r\n\r\n", 400, "malformed"),
        (b"GET / HTTP/1.1\r\n indented\r\n\r\n", 400, "malformed"),
        (b"\x16\x03\x01\x02\x00\x01\n", 400, "CRLF"),
        pytest.param(b"GET /" + b"a" * 70_000, 414, "64 KiB", id="long URL"),
        pytest.param(POST + b"Cookie: " + b"a" * 70_000, 413, "64 KiB", id="long header"),
    ],
)
def test_what_is_not_http_or_is_too_large_is_told_so(mock, connect, capfd, data, status, cause):
    said = last_words(connect(mock, data))
    assert (statuses(said), cause in said, "Connection: close" in said) == ([status], True, True)
    assert capfd.readouterr().err == ""


def test_a_client_far_over_the_limit_sees_the_refusal_and_costs_little_memory(serve):
    prelude = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))"
    mock, piece = serve(prelude=prelude), b" " * MEBIBYTE
    for data in (piece * 300, (piece for _ in range(300))):
        reply = mock.request("POST", "/api/v2/users", data=data)
        assert (reply.status_code, "64 MiB" in reply.text) == (413, True)


def test_chunks_trailers_and_pipelined_requests_keep_their_bounds(start, connect):
    chunked = CHUNKED + b'b;note=1\r\n{"user_id":\r\n6\r\n"ada"}\r\n0\r\nChecksum: 0\r\n\r\n'
    ignored = b"GET /api/v2/users/ada HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}"
    assert statuses(last_words(connect(start(), chunked + ignored + HEALTH))) == [201, 401, 200]


def test_a_client_that_waits_for_100_continue_gets_it(start, connect):
    body = b'{"user_id": "ada"}'
    connection = connect(start(), POST + b"Expect: 100-continue\r\nContent-Length: 18\r\n\r\n")
    assert statuses(connection.recv(99).decode()) == [100]
    connection.sendall(body)
    assert statuses(last_words(connection)) == [201]


def test_a_workspace_past_the_limit_is_refused_until_one_is_dropped(start, monkeypatch):
    monkeypatch.setattr(workspaces, "MOST_WORKSPACES", 2)
    mock = start()
    replies = [mock.workspace(name).zep() for name in "abca"]
    assert [reply.status_code for reply in replies] == [200, 200, 507, 200]
    assert "up to 2 workspaces" in replies[2].headers["X-Memock-Hint"]
    mock.control("DELETE /workspaces/a")
    assert mock.workspace("c").zep().ok
