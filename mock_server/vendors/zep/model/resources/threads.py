"""Threads and their messages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from memock.mock_server.refusals import AlreadyExists, NotFound
from memock.mock_server.storage.database import Database
from memock.mock_server.storage.listing import Listing
from memock.mock_server.vendors.zep.model.extraction.learning import learn
from memock.mock_server.vendors.zep.model.graph.forgetting import delete_episode
from memock.mock_server.vendors.zep.model.graph.metadata import merged, merged_within_limit
from memock.mock_server.vendors.zep.model.graph.summaries import summarise_thread
from memock.mock_server.vendors.zep.records import Episode, Graph, Message, Summary, Thread, User
from memock.mock_server.workspace.transaction import Store
from memock.schemas.bundle import JsonObject

_SORT_KEYS = {
    "session_id": "thread_id",
    "user_id": "(SELECT user_id FROM zep_user WHERE uuid = user_uuid)",
}


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A message as its sender gave it."""

    role: str
    name: str | None
    content: str
    metadata: JsonObject | None
    reference_time: datetime | None
    uuid: str | None = None
    """The id that a batch promised for it."""

    @classmethod
    def of(cls, given: JsonObject, time: datetime | None, uuid: str | None = None) -> "Draft":
        return cls(
            role=given.get("role") or "norole",
            name=given.get("name"),
            content=given.get("content") or "",
            metadata=given.get("metadata"),
            reference_time=time,
            uuid=uuid,
        )


def graph_for(store: Store, user: User | None, thread_uuid: str) -> str:
    """The graph that a new thread will feed."""
    if user:
        return user.graph_uuid
    uuid = store.new_uuid("zep graph of", thread_uuid)
    return store.db.insert(Graph(uuid=uuid, kind="session", created_at=store.now)).uuid


def create(store: Store, user: User | None, thread_id: str | None, fields: JsonObject) -> Thread:
    if thread_id and store.db.find(Thread, thread_id=thread_id):
        raise AlreadyExists("session", thread_id)
    uuid = store.new_uuid("zep thread", thread_id, user and user.uuid)
    thread = Thread(
        uuid=uuid,
        thread_id=thread_id,
        user_uuid=user.uuid if user else None,
        graph_uuid=graph_for(store, user, uuid),
        metadata=fields.get("metadata"),
        fact_rating_instruction=fields.get("fact_rating_instruction"),
        created_at=store.now,
        updated_at=store.now,
    )
    return store.db.insert(thread)


def find_or_create(store: Store, thread_id: str) -> Thread:
    """One that is created so has no user."""
    return store.db.find(Thread, thread_id=thread_id) or create(store, None, thread_id, {})


def update(store: Store, thread: Thread, fields: JsonObject) -> Thread:
    return store.db.update(
        thread,
        metadata=merged(thread.metadata, fields["metadata"]),
        fact_rating_instruction=fields.get("fact_rating_instruction")
        or thread.fact_rating_instruction,
        updated_at=store.now,
    )


def delete(store: Store, thread: Thread, *, with_episodes: bool = False) -> None:
    for episode in store.db.all(Episode, thread_uuid=thread.uuid) if with_episodes else ():
        delete_episode(store.db, episode)
    store.db.delete(thread if thread.user_uuid else store.db.get(Graph, uuid=thread.graph_uuid))
    for name in (thread.thread_id, thread.uuid):
        store.bury("zep", "thread", name)


def listing(db: Database, user: User | None = None, *, for_v4: bool = False) -> Listing[Thread]:
    threads = Listing(db, Thread) if for_v4 else Listing(db, Thread, "thread_id NOTNULL")
    return threads.where("graph_uuid = ?", user.graph_uuid) if user else threads


def sort_key(field: str) -> str:
    return _SORT_KEYS.get(field, field)


def summary_of(db: Database, thread: Thread) -> Summary:
    if summary := db.find(Summary, thread_uuid=thread.uuid):
        return summary
    advice = "a thread has none until a fact is learnt from its messages"
    raise NotFound("summary", thread.thread_id or thread.uuid, advice)


def user_of(db: Database, thread: Thread) -> User | None:
    return db.find(User, uuid=thread.user_uuid)


def messages(db: Database, thread: Thread) -> Listing[Message]:
    return Listing(db, Message).where("thread_uuid = ?", thread.uuid)


def latest_messages(db: Database, thread: Thread, count: int) -> list[Message]:
    """The newest `count`, oldest first."""
    return messages(db, thread).by("position", descending=True).page(size=count)[::-1]


def add_messages(
    store: Store, thread: Thread, drafts: Sequence[Draft], options: JsonObject
) -> list[Message]:
    """`options` may hold `ignore_roles` and `strict_ontology`."""
    ignored, is_strict = options.get("ignore_roles") or (), bool(options.get("strict_ontology"))
    new_uuid = partial(store.new_uuid, "zep message", thread.uuid)
    added = [
        store.db.insert(
            Message(
                graph_uuid=thread.graph_uuid,
                thread_uuid=thread.uuid,
                created_at=store.now,
                updated_at=store.now,
                processed=store.ingestion.is_instant,
                **vars(replace(draft, uuid=draft.uuid or new_uuid())),
            )
        )
        for draft in drafts
    ]
    episodes = [store.db.insert(episode_of(m, is_strict)) for m in added if m.role not in ignored]
    if store.ingestion.is_instant:
        learn(store, episodes)
        summarise_thread(store, thread, store.now)
    store.db.update(thread, updated_at=store.now)
    return added


def episode_of(message: Message, is_strict: bool = False) -> Episode:
    shared = {name: value for name, value in vars(message).items() if name != "updated_at"}
    return Episode(source="message", is_strict=is_strict, **shared)


def update_message(
    store: Store, message: Message, changes: JsonObject, *, for_v4: bool = False
) -> Message:
    merge = merged_within_limit if for_v4 else merged
    if episode := store.db.find(Episode, uuid=message.uuid):
        store.db.update(episode, metadata=merged(episode.metadata, changes, null_removes=for_v4))
    return store.db.update(message, metadata=merge(message.metadata, changes), updated_at=store.now)
