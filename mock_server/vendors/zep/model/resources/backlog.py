"""What waits for ingestion, while that is delayed or held."""

from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from memock.mock_server.vendor_api import Database, Listing, R, Transaction
from memock.mock_server.vendors.zep.model.extraction.learning import learn
from memock.mock_server.vendors.zep.model.graph.summaries import summarise_thread
from memock.mock_server.vendors.zep.model.resources.tasks import complete
from memock.mock_server.vendors.zep.records import Episode, Message, Task, Thread

_arrival = attrgetter("created_at")


def catch_up(tx: Transaction) -> None:
    """Ingest what is due, one call's input at a time, as instant ingestion would have."""
    done_at = tx.ingestion.done_at
    due: list[Message | Episode] = [
        *_due(tx, Message, "NOT processed"),
        *_due(tx, Episode, "NOT processed"),
    ]
    for arrival, inputs in groupby(sorted(due, key=_arrival), _arrival):
        _ingest(replace(tx, now=done_at(arrival, tx.now)), list(inputs))
    for task in _due(tx, Task, "completed_at IS NULL"):
        complete(tx.db, task, done_at(task.created_at, tx.now))


def _ingest(tx: Transaction, inputs: list[Message | Episode]) -> None:
    done = [tx.db.update(item, processed=True) for item in inputs]
    episodes = (item for item in done if isinstance(item, Episode))
    for _, of_one_graph in groupby(episodes, attrgetter("graph_uuid")):
        learn(tx, list(of_one_graph))
    for uuid in dict.fromkeys(item.thread_uuid for item in done):
        if thread := tx.db.find(Thread, uuid=uuid):
            summarise_thread(tx, thread, tx.now)


def _due(tx: Transaction, kind: type[R], is_waiting: str) -> list[R]:
    clauses = f"WHERE {is_waiting} AND created_at <= ? ORDER BY created_at, position"
    return list(tx.db.select(kind, clauses, tx.ingestion.cutoff(tx.now)))


def count(db: Database) -> int:
    return Listing(db, Episode).where("NOT processed").count()
