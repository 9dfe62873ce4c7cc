"""Tasks: the records of work that Zep would do after its reply."""

import uuid
from collections.abc import Sequence

from memock.mock_server.store import Store
from memock.mock_server.zep.model.records import Episode, Message, Task, Thread
from memock.schemas.bundle import JsonObject


def record(store: Store, kind: str, about_uuid: str, result: JsonObject | None = None) -> Task:
    task_uuid = store.new_uuid("zep task", kind, about_uuid)
    return store.db.insert(Task(uuid=task_uuid, type=kind, result=result, created_at=store.now))


def record_messages(store: Store, thread: Thread, messages: Sequence[Message]) -> Task:
    kept = [message for message in messages if store.db.find(Episode, uuid=message.uuid)]
    result = {"episodes": [{"episode_uuid": message.uuid} for message in kept]}
    return record(store, "add_messages", thread.uuid, result)


def record_episode(store: Store, episode: Episode) -> Task:
    """Its id follows from the episode's alone, so the demo world's is the same for every seed."""
    task = Task(
        uuid=str(uuid.uuid5(uuid.UUID(episode.uuid), "task")),
        type="add_episode",
        result={"episode_uuid": episode.uuid},
        created_at=episode.created_at,
    )
    return store.db.insert(task)
