"""What waits for ingestion, while that is delayed or held."""

from dataclasses import replace
from datetime import datetime
from itertools import groupby

from memock.mock_server.database import R
from memock.mock_server.store import Store
from memock.mock_server.zep.model.learning import learn
from memock.mock_server.zep.model.records import Episode, Message, Task, Thread
from memock.mock_server.zep.model.summaries import summarise_thread


def catch_up(store: Store) -> None:
    """Ingest what is due, one call's input at a time, as instant ingestion would have."""
    db, done_at = store.db, store.ingestion.done_at
    due: list[Message | Episode] = [
        *_due(store, Message, "NOT processed"),
        *_due(store, Episode, "NOT processed"),
    ]
    for (arrival, _, thread_uuid), inputs in groupby(sorted(due, key=_call_of), _call_of):
        then = replace(store, now=done_at(arrival, store.now))
        done = [db.update(item, processed=True) for item in inputs]
        learn(then, [item for item in done if isinstance(item, Episode)])
        if thread := db.find(Thread, uuid=thread_uuid):
            summarise_thread(then, thread, then.now)
    for task in _due(store, Task, "completed_at IS NULL"):
        db.update(task, completed_at=done_at(task.created_at, store.now))


def _due(store: Store, kind: type[R], is_waiting: str) -> list[R]:
    clauses = f"WHERE {is_waiting} AND created_at <= ? ORDER BY created_at, position"
    return list(store.db.select(kind, clauses, store.ingestion.cutoff(store.now)))


def _call_of(item: Message | Episode) -> tuple[datetime, str, str]:
    return item.created_at, item.graph_uuid, item.thread_uuid or ""
