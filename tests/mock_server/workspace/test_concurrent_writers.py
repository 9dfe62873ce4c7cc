"""32 concurrent writers lose and duplicate nothing."""

import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest
import requests

WRITERS = range(32)


@pytest.fixture
def mock(start):
    """Its starting data takes so long to copy that the first calls to a workspace overlap."""
    users = [{"user_id": "ada"}, {"user_id": "ballast", "metadata": {"text": "x" * 4_000_000}}]
    return start(fixtures=({"zep": {"users": users}, "emergence": {"packs": [{"name": "p"}]}},))


@pytest.fixture
def race(mock, stack):
    """Run `write(client, number)` in each writer at once, on a connection of its own."""
    # Otherwise a short handler would seldom be interrupted, and a missing lock would not show.
    stack.callback(sys.setswitchinterval, sys.getswitchinterval())
    sys.setswitchinterval(1e-5)
    pool, barrier = (
        stack.enter_context(ThreadPoolExecutor(len(WRITERS))),
        threading.Barrier(len(WRITERS)),
    )
    clients = [copy(mock) for _ in WRITERS]
    for client in clients:
        client.session = stack.enter_context(requests.Session())
        client.session.trust_env = False

    def race(write):
        def when_all_are_ready(number):
            barrier.wait(20)
            return write(clients[number], number)

        return list(pool.map(when_all_are_ready, WRITERS))

    return race


def said(*lines):
    return {"messages": [{"role": "user", "content": line} for line in lines]}


def lines_of(mock, thread_id):
    messages = mock.ok(f"GET /v2/threads/{thread_id}/messages?lastn=1000")["messages"]
    assert len({message["uuid"] for message in messages}) == len(messages)
    return [message["content"] for message in messages]


@pytest.fixture
def chat(mock):
    """The uuid of the empty thread `chat`."""
    return mock.ok("POST /v2/threads", {"thread_id": "chat", "user_id": "ada"})["uuid"]


def test_writers_to_one_thread_keep_each_call_whole_and_their_own_order(mock, race, chat):
    routes = [
        "/v2/sessions/chat/memory",
        "/v2/threads/chat/messages",
        f"/v4/threads/{chat}/messages",
    ]

    def write(client, n):
        for turn, route in enumerate(routes):
            client.ok(f"POST {route}", said(f"{n} {turn} first", f"{n} {turn} second"))

    race(write)
    lines = lines_of(mock, "chat")
    assert lines[1::2] == [line.replace("first", "second") for line in lines[::2]]
    by_writer = sorted(lines[::2], key=lambda line: int(line.split()[0]))
    assert by_writer == [f"{n} {turn} first" for n in WRITERS for turn in range(3)]


def test_writers_to_their_own_threads_get_only_their_own_lines(mock, race):
    def write(client, n):
        client.ok("POST /v2/users", {"user_id": f"u{n}"})
        client.ok("POST /v2/threads", {"thread_id": f"t{n}", "user_id": f"u{n}"})
        client.ok(f"POST /v2/threads/t{n}/messages", said(f"I am number {n}"))

    race(write)
    assert [lines_of(mock, f"t{n}") for n in WRITERS] == [[f"I am number {n}"] for n in WRITERS]


@pytest.mark.parametrize(
    ("create", "given", "field", "read", "refusal"),
    [
        ("/v2/users", {"user_id": "one"}, "metadata", "/v2/users/one", 400),
        ("/v2/sessions", {"session_id": "one"}, "metadata", "/v2/sessions/one", 400),
        (
            "/utils/context-packs/p/memories",
            {"name": "one", "memory_type": "fact", "content": {}},
            "meta_data",
            "/utils/context-packs/p/memories/one",
            409,
        ),
    ],
    ids=["user", "session", "memory"],
)
def test_of_writers_that_create_one_id_exactly_one_wins(
    mock, race, create, given, field, read, refusal
):
    replies = race(lambda client, n: client.call(f"POST {create}", given | {field: {"by": n}}))
    assert Counter(reply.ok or reply.status_code for reply in replies) == {True: 1, refusal: 31}
    assert replies[mock.ok(f"GET {read}")[field]["by"]].ok


def test_writers_that_repeat_one_idempotency_key_write_once(mock, race, chat):
    route = f"POST /v4/threads/{chat}/messages"
    replies = race(lambda client, _: client.ok(route, said("Once"), Idempotency_Key="same"))
    assert replies == [replies[0]] * len(WRITERS)
    assert lines_of(mock, "chat") == ["Once"]


def test_writers_that_are_the_first_in_a_workspace_all_land_in_one(mock, race):
    route = "POST /v2/sessions/new/memory"
    for name in "abc":
        race(lambda client, n, name=name: client.workspace(name).ok(route, said(str(n))))
        assert sorted(map(int, lines_of(mock.workspace(name), "new"))) == list(WRITERS)
