"""What waits for ingestion, while that is delayed or held."""

from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from memock.mock_server.storage.database import R
from memock.mock_server.vendors.zep.model.extraction.learning import learn
from memock.mock_server.vendors.zep.model.graph.summaries import summarise_thread
from memock.mock_server.vendors.zep.model.resources.tasks import complete
from memock.mock_server.vendors.zep.records import Episode, Message, Task, Thread
from memock.mock_server.workspace.transaction import Store

_arrival = attrgetter("created_at")


def catch_up(store: Store) -> None:
    """Ingest what is due, one call's input at a time, as instant ingestion would have."""
    done_at = store.ingestion.done_at
    due: list[Message | Episode] = [
        *_due(store, Message, "NOT processed"),
        *_due(store, Episode, "NOT processed"),
    ]
    for arrival, inputs in groupby(sorted(due, key=_arrival), _arrival):
        _ingest(replace(store, now=done_at(arrival, store.now)), list(inputs))
    for task in _due(store, Task, "completed_at IS NULL"):
        complete(store.db, task, done_at(task.created_at, store.now))


def _ingest(store: Store, inputs: list[Message | Episode]) -> None:
    done = [store.db.update(item, processed=True) for item in inputs]
    episodes = (item for item in done if isinstance(item, Episode))
    for _, of_one_graph in groupby(episodes, attrgetter("graph_uuid")):
        learn(store, list(of_one_graph))
    for uuid in dict.fromkeys(item.thread_uuid for item in done):
        if thread := store.db.find(Thread, uuid=uuid):
            summarise_thread(store, thread, store.now)


def _due(store: Store, kind: type[R], is_waiting: str) -> list[R]:
    clauses = f"WHERE {is_waiting} AND created_at <= ? ORDER BY created_at, position"
    return list(store.db.select(kind, clauses, store.ingestion.cutoff(store.now)))
