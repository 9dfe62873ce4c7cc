"""The loopback guard refuses any call that the redirect misses, before it looks up a name."""

import asyncio
import http.client
import os
import socket
import subprocess
import sys
import urllib.request

import aiohttp
import httpcore
import httpx
import pytest
import requests
import urllib3
from http_clients import HEADERS, ZEP, by_httpx, by_requests

from memock import Memock


def test_zeps_host_reaches_the_workspace(add_user):
    with Memock() as mock:
        assert [add_user(ZEP), add_user("http://API.getzep.com.:80")] == [201, 400]
    assert [call.body for call in mock.requests] == [{"user_id": "zoë"}] * 2


def test_a_proxy_is_passed_by(add_user, outside_proxy):
    with Memock() as mock:
        bases = (ZEP, ZEP.replace("https", "http"), mock.url)
        assert [*map(add_user, bases), outside_proxy.lines] == [201, 400, 400, []]
        assert add_user("http://other.example") == 418


def test_other_hosts_are_left_alone(add_user, mock):
    with Memock() as other:
        assert add_user(mock.url) == 201
    assert (other.requests, mock.call("GET /v2/users/zoë").status_code) == ([], 200)


def test_a_named_host_is_redirected_only_while_the_block_runs(add_user, mock):
    with Memock(redirect=mock.url) as inside:
        assert add_user(mock.url) == 201
    assert add_user(mock.url) == 201
    assert [len(inside.requests), len(mock.control("GET /requests")["requests"])] == [1, 1]


@pytest.mark.parametrize(
    ("named", "called", "is_redirected"),
    [
        ("memory.example", "https://memory.example:8443", True),
        (" Memory.Example ", "http://memory.example", True),
        ("https://memory.example/zep/api/v2/", "https://memory.example/zep", True),
        ("https://memory.example/zep", "https://memory.example/zeppelin", False),
        ("memory.example:8443", "https://memory.example", False),
        ("memory.example", "https://api.getzep.com.memory2.example", False),
    ],
)
def test_what_a_name_stands_for(named, called, is_redirected):
    with Memock(redirect=named):
        if is_redirected:
            assert by_requests(f"{called}/api/v2/users", {"user_id": "u"}) == 201
        else:
            with pytest.raises(RuntimeError, match="only reach loopback"):
                by_requests(f"{called}/api/v2/users", {"user_id": "u"})


def test_the_host_in_zeps_variable_is_redirected_even_if_it_is_set_late(monkeypatch, mock):
    monkeypatch.setenv("ZEP_API_URL", "https://early.example")
    with Memock() as inside:
        for base in ("https://early.example", "https://late.example/zep", mock.url):
            monkeypatch.setenv("ZEP_API_URL", base)
            assert by_httpx(f"{base}/api/v2/users", {"user_id": base}) == 201
    assert len(inside.requests) == 2


def test_a_send_that_another_library_saved_is_redirected():
    send = requests.adapters.HTTPAdapter.send  # as responses does, to let a call pass
    request = requests.Request("GET", f"{ZEP}/api/v2/users/u", HEADERS).prepare()
    with Memock() as mock, requests.Session() as session:
        send(session.get_adapter(ZEP), request).close()
    assert [call.status for call in mock.requests] == [404]


def test_a_transport_of_the_users_own_still_sees_its_calls():
    class Retrying(httpx.HTTPTransport):
        def handle_request(self, request):
            super().handle_request(request).close()
            return super().handle_request(request)

    own = httpx.MockTransport(lambda request: httpx.Response(418, text=request.url.host))
    with Memock() as mock:
        assert httpx.Client(transport=own).get(ZEP).text == "api.getzep.com"
        httpx.Client(transport=Retrying()).get(f"{ZEP}/api/v2/users/a;b", headers=HEADERS)
    assert [call.path for call in mock.requests] == ["/api/v2/users/a%3Bb"] * 2


def test_urllib3_keeps_its_retries_and_streams():
    retries = urllib3.Retry(2, status_forcelist=[503])
    pool = urllib3.HTTPSConnectionPool("api.getzep.com", headers=HEADERS, retries=retries)
    with Memock() as mock:
        mock.fail(status=503, times=2)
        reply = pool.request("GET", "/api/v2/users-ordered", preload_content=False)
        assert reply.json()["total_count"] == 0
    assert [call.status for call in mock.requests] == [503, 503, 200]


def test_an_async_client_may_outlive_its_event_loop():
    client = httpx.AsyncClient(headers=HEADERS)
    with Memock():
        replies = [asyncio.run(client.get(f"{ZEP}/api/v2/users/u")) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [404, 404]


def test_a_client_that_outlives_one_mock_reaches_the_next(stack):
    clients = [stack.enter_context(kind()) for kind in (httpx.Client, requests.Session)]
    for client in clients * 2:
        with Memock() as mock:
            reply = client.post(f"{ZEP}/api/v2/users?a=1", json={"user_id": "u"}, headers=HEADERS)
        assert (reply.status_code, len(mock.requests)) == (201, 1)
        assert str(reply.url) == f"{ZEP}/api/v2/users?a=1"


def test_the_inner_of_two_mocks_gets_the_calls():
    with Memock() as outer:
        with Memock() as inner:
            by_httpx(f"{ZEP}/api/v2/users", {"user_id": "inner"})
        by_httpx(f"{ZEP}/api/v2/users", {"user_id": "outer"})
        assert os.environ["MEMOCK_URL"] == outer.url
    assert [m.requests[0].body["user_id"] for m in (inner, outer)] == ["inner", "outer"]


def test_everything_is_undone(monkeypatch):
    def patchable():
        owners = [httpcore.Request, httpcore.AsyncHTTPProxy, urllib3.HTTPConnectionPool]
        owners += [urllib.request.AbstractHTTPHandler, http.client.HTTPConnection, socket.socket]
        classes = [dict(vars(owner)) for owner in (*owners, aiohttp.ClientRequest)]
        return *classes, socket.getaddrinfo, list(sys.meta_path), dict(os.environ)

    monkeypatch.setenv("ZEP_API_KEY", "a-real-key")
    before = patchable()
    with Memock() as mock:
        assert all(now != then for now, then in zip(patchable(), before, strict=True))
        assert os.environ["ZEP_API_KEY"] == mock.api_key
    assert patchable() == before


def test_a_python_child_is_redirected_and_keeps_its_own_sitecustomize():
    program = f"""
import sys, httpx
assert "loopback_guard" in sys.modules
httpx.get("{ZEP}/api/v2/users/u", headers={HEADERS})
"""
    with Memock() as mock:
        subprocess.run([sys.executable, "-c", program], check=True)
    assert [call.operation for call in mock.requests] == ["getUser"]
