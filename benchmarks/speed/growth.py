"""What grows with use: the time of a call as messages pile up, and memory as reads do."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from figures import Figure
from servers import MEMOCK, MEMORY, Client, running

from memock.fixtures.seed import Seed
from memock.fixtures.vendors.zep.demo import made_up_user

_FEW, _MANY = 10_000, 100_000
_A_USER, _A_CALL, _ROUNDS = 100, 25, 200
_QUESTIONS = (
    "Where does the customer live?",
    "late order refund",
    "What is she allergic to?",
    "What does Ada like?",  # common words, whose facts are repeated most
    "quantum zeppelin",  # no match
)
_SEARCH = "/api/v2/graph/search"


def figures() -> Iterator[Figure]:
    yield from _times(f"{_A_USER} a user", _A_USER)
    yield from _times("all in one thread", _MANY)
    with running(MEMOCK) as server:
        client, sizes = Client(server.port), []
        for number in range(1, _MANY + 1):
            client.call(MEMORY)
            if number in (_FEW, _MANY):
                sizes.append(server.resident_megabytes())
    name = f"Resident memory after {_MANY:,} reads"
    yield Figure(name, "MiB", sizes[1:], f"after {_FEW:,}", sizes[:1])


def _times(shape: str, a_user: int) -> Iterator[Figure]:
    taken: dict[tuple[str, int], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        ports = {size: stack.enter_context(running(MEMOCK)).port for size in (_FEW, _MANY)}
        for size, port in ports.items():
            _fill(Client(port), size, a_user)
        clients = {size: Client(port) for size, port in ports.items()}
        for number, message in enumerate(itertools.islice(_messages("new"), _ROUNDS)):
            for size, client in clients.items():
                user = f"u{number * a_user % _FEW // a_user}"
                question = {"user_id": user, "query": _QUESTIONS[number % len(_QUESTIONS)]}
                in_session = {"text": question["query"], "search_scope": "facts"}
                calls = {
                    "Read memory": (f"/api/v2/sessions/{user}/memory", None),
                    "Get a context": (f"/api/v2/threads/{user}/context", None),
                    "Search facts": (_SEARCH, question),
                    "Search episodes": (_SEARCH, question | {"scope": "episodes"}),
                    "Search nodes": (_SEARCH, question | {"scope": "nodes"}),
                    "Search a session": (f"/api/v2/sessions/{user}/search?limit=10", in_session),
                    "Write a message": (f"/api/v2/sessions/{user}/memory", {"messages": [message]}),
                }
                for name, call in calls.items():
                    taken[name, size].append(client.seconds(*call) * 1000)
    for name in calls:
        title = f"{name}, {_MANY:,} messages, {shape}"
        yield Figure(title, "ms", taken[name, _MANY], f"{_FEW:,}", taken[name, _FEW])


def _fill(client: Client, size: int, a_user: int) -> None:
    messages = _messages("old")
    for count in range(0, size, _A_CALL):
        user = f"u{count // a_user}"
        if count % a_user == 0:
            client.call("/api/v2/users", {"user_id": user, "first_name": "Ada"})
            client.call("/api/v2/sessions", {"session_id": user, "user_id": user})
        body = {"messages": list(itertools.islice(messages, _A_CALL))}
        client.call(f"/api/v2/sessions/{user}/memory", body)


def _messages(series: str) -> Iterator[dict[str, Any]]:
    """The demo world's conversations, each time with other names, places and numbers."""
    for number in itertools.count():
        [thread] = made_up_user(Seed(0), f"{series} {number}")["threads"]
        yield from ({"role_type": m["role"], "content": m["content"]} for m in thread["messages"])
