"""Threads and their messages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from memock.mock_server.database import Database
from memock.mock_server.listing import Listing
from memock.mock_server.refusals import AlreadyExists
from memock.mock_server.store import Store
from memock.mock_server.zep.model.learning import learn
from memock.mock_server.zep.model.metadata import merged
from memock.mock_server.zep.model.records import Episode, Graph, Message, Thread, User
from memock.mock_server.zep.model.summaries import summarise_thread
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


def delete(store: Store, thread: Thread) -> None:
    """What its user's graph learnt from it stays."""
    store.db.delete(thread if thread.user_uuid else store.db.get(Graph, uuid=thread.graph_uuid))
    for name in (thread.thread_id, thread.uuid):
        store.bury("zep", "thread", name)


def listing(db: Database, user: User | None = None, *, for_v4: bool = False) -> Listing[Thread]:
    threads = Listing(db, Thread) if for_v4 else Listing(db, Thread, "thread_id NOTNULL")
    return threads.where("graph_uuid = ?", user.graph_uuid) if user else threads


def sort_key(field: str) -> str:
    return _SORT_KEYS.get(field, field)


def user_of(db: Database, thread: Thread) -> User | None:
    return db.find(User, uuid=thread.user_uuid)


def messages(db: Database, thread: Thread) -> Listing[Message]:
    return Listing(db, Message).where("thread_uuid = ?", thread.uuid)


def latest_messages(db: Database, thread: Thread, count: int) -> list[Message]:
    """The newest `count`, oldest first."""
    return messages(db, thread).by("position", descending=True).page(size=count)[::-1]


def add_messages(
    store: Store, thread: Thread, drafts: Sequence[Draft], ignore_roles: Collection[str]
) -> list[Message]:
    added = [
        store.db.insert(
            Message(
                uuid=store.new_uuid("zep message", thread.uuid),
                graph_uuid=thread.graph_uuid,
                thread_uuid=thread.uuid,
                created_at=store.now,
                updated_at=store.now,
                processed=store.ingestion.is_instant,
                **vars(draft),
            )
        )
        for draft in drafts
    ]
    episodes = [store.db.insert(episode_of(m)) for m in added if m.role not in ignore_roles]
    if store.ingestion.is_instant:
        learn(store, episodes)
        summarise_thread(store, thread, store.now)
    store.db.update(thread, updated_at=store.now)
    return added


def episode_of(message: Message) -> Episode:
    shared = {name: value for name, value in vars(message).items() if name != "updated_at"}
    return Episode(source="message", **shared)


def update_message(store: Store, message: Message, changes: JsonObject) -> Message:
    metadata = merged(message.metadata, changes)
    if episode := store.db.find(Episode, uuid=message.uuid):
        store.db.update(episode, metadata=metadata)
    return store.db.update(message, metadata=metadata, updated_at=store.now)
