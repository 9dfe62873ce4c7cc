"""Stores the `zep` section of a fixture."""

from itertools import pairwise

from memock.fixtures.entry import Entry
from memock.fixtures.times import fill_times
from memock.mock_server.vendor import Loading
from memock.mock_server.zep.records import Fact, Graph, Message, Summary, Thread, User

_SUMMARISED_MESSAGES = 20


def load(section: Entry, loading: Loading) -> None:
    for user in section.each("users"):
        load_user(user, loading)
    for thread in section.each("threads"):
        _load_thread(thread, None, loading)
    for graph in section.each("graphs"):
        _load_graph(graph, loading)


def load_user(entry: Entry, loading: Loading) -> None:
    user = User(
        uuid=entry.get("uuid", loading.seed.uuid("zep user", entry["user_id"])),
        user_id=entry["user_id"],
        graph_uuid=loading.seed.uuid("zep graph of", entry["user_id"]),
        first_name=entry.get("first_name"),
        last_name=entry.get("last_name"),
        email=entry.get("email"),
        metadata=entry.get("metadata"),
    )
    loading.insert(user, entry, "user_id")
    _load_facts(entry, user.graph_uuid, loading)
    for thread in entry.each("threads"):
        _load_thread(thread, user.uuid, loading)


def _load_graph(entry: Entry, loading: Loading) -> None:
    graph = Graph(
        uuid=entry.get("uuid", loading.seed.uuid("zep graph", entry["graph_id"])),
        graph_id=entry["graph_id"],
        name=entry.get("name"),
        description=entry.get("description"),
    )
    loading.insert(graph, entry, "graph_id")
    _load_facts(entry, graph.uuid, loading)


def _load_thread(entry: Entry, user_uuid: str | None, loading: Loading) -> None:
    thread = Thread(
        uuid=entry.get("uuid", loading.seed.uuid("zep thread", entry["thread_id"])),
        thread_id=entry["thread_id"],
        user_uuid=user_uuid,
        metadata=entry.get("metadata"),
    )
    loading.insert(thread, entry, "thread_id")
    messages = _load_messages(list(entry.each("messages")), thread, loading)
    if entry.get("summary"):
        summary = Summary(
            uuid=loading.seed.uuid("zep summary", thread.uuid),
            thread_uuid=thread.uuid,
            content=entry["summary"],
            message_uuids=[message.uuid for message in messages[-_SUMMARISED_MESSAGES:]],
            created_at=messages[-1].created_at if messages else loading.now,
        )
        loading.insert(summary, entry, "summary")


def _load_messages(entries: list[Entry], thread: Thread, loading: Loading) -> list[Message]:
    given = [entry.time("created_at") for entry in entries]
    dated = [(time, entry) for time, entry in zip(given, entries, strict=True) if time]
    for (before, _), (time, entry) in pairwise(dated):
        if time < before:
            raise entry.error("created_at", "is earlier than a message above; list oldest first")
    messages = []
    for index, (entry, time) in enumerate(
        zip(entries, fill_times(given, loading.now), strict=True)
    ):
        message = Message(
            uuid=entry.get("uuid", loading.seed.uuid("zep message", thread.uuid, index)),
            thread_uuid=thread.uuid,
            role=entry.get("role", "user"),
            name=entry.get("name"),
            content=entry["content"],
            metadata=entry.get("metadata"),
            created_at=time,
        )
        loading.insert(message, entry, "content")
        messages.append(message)
    return messages


def _load_facts(owner: Entry, graph_uuid: str, loading: Loading) -> None:
    for index, entry in enumerate(owner.each("facts", short_for="fact")):
        invalid_at, expired_at = entry.time("invalid_at"), entry.time("expired_at")
        created_at = (
            entry.time("created_at")
            or entry.time("valid_at")
            or min(filter(None, (invalid_at, expired_at, loading.now)))
        )
        valid_at = entry.time("valid_at") or min(created_at, invalid_at or created_at)
        if invalid_at and invalid_at < valid_at:
            raise entry.error("invalid_at", "is earlier than valid_at")
        if expired_at and expired_at < created_at:
            raise entry.error("expired_at", "is earlier than the fact itself")
        fact = Fact(
            uuid=entry.get("uuid", loading.seed.uuid("zep fact", graph_uuid, index)),
            graph_uuid=graph_uuid,
            content=entry["fact"],
            name=entry.get("name"),
            rating=float(entry["rating"]) if "rating" in entry.values else None,
            source_node_name=entry.get("source_node_name"),
            target_node_name=entry.get("target_node_name"),
            created_at=created_at,
            valid_at=valid_at,
            invalid_at=invalid_at,
            expired_at=expired_at or (invalid_at and max(invalid_at, created_at)),
        )
        loading.insert(fact, entry, "fact")
