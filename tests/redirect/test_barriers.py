import asyncio
import http.client
import socket
from contextlib import closing, contextmanager

import httpx
import pytest
import requests
import responses
import respx
import vcr
from http_clients import ZEP

from memock import Memock
from memock.redirect import environment
from memock.redirect.python import memock_redirect
from memock.schemas.contract import load_apis

HOST = "api.getzep.com"


@contextmanager
def guarded(*hosts):
    """As under memock_guard, outside a test's mock."""
    bases = environment.bases_to_redirect(load_apis(), hosts)
    memock_redirect.start(redirect := environment.redirect_to("", bases, load_apis()))
    try:
        yield
    finally:
        memock_redirect.stop(redirect)


def get(connection, target="/"):
    with closing(connection):
        connection.request("GET", target)
        return connection.getresponse().status


def connect(host, port):
    with socket.socket() as client:
        client.connect((host, port))


UNKNOWN_CLIENTS = {
    "http.client": lambda host, port: get(http.client.HTTPSConnection(host, port)),
    "create_connection": lambda host, port: socket.create_connection((host, str(port))),
    "connect": connect,
    "asyncio": lambda host, port: asyncio.run(asyncio.open_connection(host, port)),
}


@pytest.mark.parametrize("client", UNKNOWN_CLIENTS)
def test_a_client_that_cannot_be_redirected_is_stopped(client, stand_in):
    with Memock(redirect=stand_in.url):
        for host, port in ((HOST, 443), ("127.0.0.1", stand_in.port)):
            with pytest.raises(OSError, match=f"memock stopped a call to {host} that it cannot"):
                UNKNOWN_CLIENTS[client](host, port)
    assert get(http.client.HTTPConnection("127.0.0.1", stand_in.port)) == 418
    assert stand_in.lines == ["GET / HTTP/1.1"]


@pytest.mark.parametrize("name", ["gethostbyname", "gethostbyname_ex"])
def test_the_older_look_ups_are_stopped(name):
    with Memock(), pytest.raises(socket.gaierror, match="memock stopped"):
        getattr(socket, name)(HOST)


@pytest.mark.parametrize("line", ["CONNECT {}:443 HTTP/1.1", "GET http://{}/api HTTP/1.1"])
def test_an_unknown_client_is_stopped_on_its_way_to_a_proxy(line, stand_in):
    with Memock(), socket.create_connection(("127.0.0.1", stand_in.port)) as proxy:
        with pytest.raises(OSError, match="memock stopped"):
            proxy.sendall(line.format(HOST).encode())
        proxy.sendall(line.format("other.example").encode())
        proxy.recv(1)
    assert stand_in.lines == [line.format("other.example")]


def test_only_the_path_of_a_base_url_is_stopped(stand_in):
    with Memock(redirect=f"{stand_in.url}/zep"):
        with pytest.raises(OSError, match="memock stopped"):
            get(http.client.HTTPConnection("127.0.0.1", stand_in.port), "/zep/api")
        assert get(http.client.HTTPConnection("127.0.0.1", stand_in.port), "/zeppelin") == 418


def test_naming_localhost_leaves_its_sockets_open(stand_in):
    with Memock(redirect="localhost"):
        assert get(http.client.HTTPConnection("localhost", stand_in.port)) == 418


@pytest.mark.parametrize("is_proxied", [False, True])
def test_with_no_mock_a_call_is_stopped(add_user, stand_in, is_proxied, request):
    proxy = request.getfixturevalue("outside_proxy") if is_proxied else stand_in
    with guarded(stand_in.url, "http://shared.example/zep"):
        for base in (ZEP, stand_in.url, *["http://shared.example/zep"] * is_proxied):
            with pytest.raises(Exception, match=r"memock stopped a call to .* no mock is active"):
                add_user(base)
        with Memock():
            assert add_user(ZEP) == 201
    assert stand_in.lines + proxy.lines == []


def test_a_connection_that_is_open_is_stopped_and_stays_usable(mock):
    with httpx.Client(base_url=mock.url, limits=httpx.Limits(max_connections=1)) as client:
        client.get("/_memock/health")
        with guarded(f"{mock.url}/api"), pytest.raises(OSError, match="memock stopped"):
            client.get("/api/v2/users/demo")
        assert client.get("/_memock/requests").json()["requests"] == []


def test_with_no_mock_other_libraries_may_still_answer(stand_in, tmp_path):
    def statuses():
        return [client.get(stand_in.url).status_code for client in (httpx, requests)]

    with vcr.use_cassette(tmp_path / "c.yaml", record_mode="all"):
        statuses()
    with guarded(stand_in.url):
        with vcr.use_cassette(tmp_path / "c.yaml"):
            assert statuses() == [418, 418]
        with respx.mock() as router, responses.RequestsMock() as stubs:
            router.get(stand_in.url).respond(204)
            stubs.get(stand_in.url, status=204)
            assert statuses() == [204, 204]
    assert len(stand_in.lines) == 2
