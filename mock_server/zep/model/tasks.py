"""Tasks: the records of work that Zep would do after its reply."""

import uuid
from collections.abc import Sequence

from memock.mock_server.store import Store
from memock.mock_server.zep.model.records import Episode, Message, Task, Thread
from memock.schemas.bundle import JsonObject


def record_deletion(store: Store, kind: str, about_uuid: str) -> Task:
    return _record(store, kind, about_uuid, None, is_done=True)


def record_messages(store: Store, thread: Thread, messages: Sequence[Message]) -> Task:
    kept = [message for message in messages if store.db.find(Episode, uuid=message.uuid)]
    result = {"episodes": [{"episode_uuid": message.uuid} for message in kept]}
    return _record(store, "add_messages", thread.uuid, result, is_done=store.ingestion.is_instant)


def record_episode(store: Store, episode: Episode) -> Task:
    """Its id follows from the episode's alone, so the demo world's is the same for every seed."""
    task = Task(
        uuid=str(uuid.uuid5(uuid.UUID(episode.uuid), "task")),
        type="add_episode",
        result={"episode_uuid": episode.uuid},
        created_at=episode.created_at,
        completed_at=episode.created_at if episode.processed else None,
    )
    # A task outlives its graph, whose fixture may be loaded again.
    if earlier := store.db.find(Task, uuid=task.uuid):
        store.db.delete(earlier)
    return store.db.insert(task)


def _record(
    store: Store, kind: str, about_uuid: str, result: JsonObject | None, *, is_done: bool
) -> Task:
    task = Task(
        uuid=store.new_uuid("zep task", kind, about_uuid),
        type=kind,
        result=result,
        created_at=store.now,
        completed_at=store.now if is_done else None,
    )
    return store.db.insert(task)
