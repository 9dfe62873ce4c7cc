"""The loopback guard refuses any call that the redirect misses, before it looks up a name."""

import asyncio
import os
import socket
import subprocess
import sys
import urllib.request

import aiohttp
import httpx
import httpx2
import pytest
import requests
from httpx_aiohttp import HttpxAiohttpClient

from memock import Memock

ZEP = "https://api.getzep.com"
HEADERS = {"Authorization": "Api-Key anything"}


def by_httpx(url, body):
    return httpx.post(url, json=body, headers=HEADERS).status_code


def by_requests(url, body):
    return requests.post(url, json=body, headers=HEADERS, timeout=20).status_code


def asynchronous(make_client):
    async def post(url, body):
        async with make_client(trust_env=True) as client:
            reply = await client.post(url, json=body, headers=HEADERS)
            return getattr(reply, "status_code", None) or reply.status

    return lambda url, body: asyncio.run(post(url, body))


CLIENTS = {
    "httpx": by_httpx,
    "httpx-async": asynchronous(httpx.AsyncClient),
    "httpx-aiohttp": asynchronous(HttpxAiohttpClient),
    "aiohttp": asynchronous(aiohttp.ClientSession),
    "httpx2": asynchronous(httpx2.AsyncClient),
    "requests": by_requests,
}


@pytest.fixture(params=CLIENTS)
def add_user(request):
    post = CLIENTS[request.param]
    return lambda base: post(f"{base}/api/v2/users", {"user_id": "zoë"})


def test_zeps_host_reaches_the_workspace(add_user):
    with Memock() as mock:
        assert [add_user(ZEP), add_user("http://API.getzep.com.:80")] == [201, 400]
    assert [call.body for call in mock.requests] == [{"user_id": "zoë"}] * 2


def test_a_proxy_is_passed_by(add_user, start, monkeypatch):
    seen = []
    proxy = start(on_served=seen.append)
    for name in ("HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    with Memock() as mock:
        assert [add_user(ZEP), add_user(mock.url), seen] == [201, 400, []]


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


def test_a_client_that_cannot_be_redirected_is_stopped():
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with Memock() as mock:
        with pytest.raises(OSError, match=r"memock stopped a call to api\.getzep\.com"):
            opener.open(ZEP)
        with opener.open(f"{mock.url}/_memock/health") as reply:
            assert reply.status == 200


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
        owners = (httpx.HTTPTransport, httpx.AsyncHTTPTransport, requests.adapters.HTTPAdapter)
        classes = [dict(vars(owner)) for owner in (*owners, aiohttp.ClientRequest)]
        return classes, socket.getaddrinfo, list(sys.meta_path), dict(os.environ)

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
