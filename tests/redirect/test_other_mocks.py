import asyncio
from contextlib import ExitStack

import httpx
import pytest
import requests
import responses
import respx
import vcr
from http_clients import CLIENTS, HEADERS, ZEP, by_httpx, by_requests

from memock import Memock

USERS = f"{ZEP}/api/v2/users"
OTHERS = {
    "vcr": lambda path: vcr.use_cassette(path),
    "vcr-replaying": lambda path: vcr.use_cassette(path, record_mode="none"),
    "respx": lambda path: respx.mock(),
    "respx-lenient": lambda path: respx.mock(assert_all_mocked=False),
    "respx-httpx": lambda path: respx.mock(using="httpx"),
    "responses": lambda path: responses.RequestsMock(),
}


def call_with_every_client(mock):
    mock.reset()
    assert {name: post(USERS, {"user_id": name}) for name, post in CLIENTS.items()} == (
        dict.fromkeys(CLIENTS, 201)
    )
    assert len(mock.requests) == len(CLIENTS)


@pytest.mark.parametrize("is_proxied", [False, True])
@pytest.mark.parametrize("is_other_first", [False, True])
@pytest.mark.parametrize("other", OTHERS)
def test_calls_land_beside_another_library_and_after_it(
    other, is_other_first, is_proxied, request, tmp_path
):
    lines = request.getfixturevalue("outside_proxy").lines if is_proxied else []
    with ExitStack() as others, ExitStack() as ours:
        mock = None if is_other_first else ours.enter_context(Memock())
        others.enter_context(OTHERS[other](tmp_path / "cassette.yaml"))
        mock = mock or ours.enter_context(Memock())
        call_with_every_client(mock)
        others.close()
        call_with_every_client(mock)
    assert (lines, list(tmp_path.iterdir())) == ([], [])


def test_a_cassette_keeps_what_it_has_and_records_other_hosts(stand_in, tmp_path):
    def cassette():
        return vcr.use_cassette(tmp_path / "cassette.yaml", record_mode="new_episodes")

    url = f"{stand_in.url}/api/v2/users"
    with cassette():
        assert by_httpx(url, {"user_id": "u"}) == 418
    with Memock(redirect=stand_in.url) as mock, cassette():
        assert by_httpx(url, {"user_id": "u"}) == 201
        assert by_requests(direct := f"{mock.url}/api/v2/users", {"user_id": "u"}) == 400
    with cassette() as saved:
        assert [request.uri for request in saved.requests] == [url, direct]


def test_the_stubs_of_respx_still_answer():
    with Memock() as mock, respx.mock() as router:
        router.get("https://llm.example").respond(204)
        router.route(host="127.0.0.1").pass_through()  # it must be called, or respx fails
        router.post(USERS, json={"user_id": "down"}).respond(503)
        assert by_httpx(USERS, {"user_id": "down"}) == 503
        assert asyncio.run(httpx.AsyncClient().get("https://llm.example")).status_code == 204
        assert by_httpx(USERS, {"user_id": "u"}) == 201
        with pytest.raises(AssertionError, match="not mocked"):
            httpx.get("https://other.example")
    assert len(mock.requests) == 1


def test_the_stubs_of_responses_still_answer_and_it_lets_nothing_by_afterwards():
    with responses.RequestsMock() as stubs:
        stubs.get(USERS, status=204)
        with Memock():
            assert requests.get(USERS, headers=HEADERS).status_code == 204
            assert by_requests(USERS, {"user_id": "u"}) == 201
        assert len(stubs.calls) == 1
        with pytest.raises(requests.ConnectionError, match="refused by Responses"):
            by_requests(USERS, {"user_id": "u"})
