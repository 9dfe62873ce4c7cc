"""Tasks: the records of work that Zep would do after its reply."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID, uuid5

from memock.mock_server.vendor_api import Database, JsonObject, Listing, Transaction
from memock.mock_server.vendors.zep.model.extraction.learning import failure_hint
from memock.mock_server.vendors.zep.model.graph.walking import mentioned
from memock.mock_server.vendors.zep.records import BatchItem, Episode, Fact, Task, Thread

STATUS = "CASE WHEN completed_at NOTNULL THEN outcome ELSE 'pending' END"

_OF_BATCH = "WHERE batch_uuid IN (SELECT uuid FROM zep_batch WHERE task_uuid = ?)"
_OLDER_TYPES = {
    "graph.add": "add_episode",
    "graph.delete": "delete_graph",
    "thread.add_messages": "add_messages",
    "thread.delete": "delete_thread",
    "user.delete": "delete_user",
}
"""Zep's names, and what older snapshots hold in their place."""


def start(tx: Transaction, kind: str, about_uuid: str, result: JsonObject | None = None) -> Task:
    """Store its input next, and then `settle` it."""
    uuid = tx.new_uuid("zep task", kind, about_uuid)
    task = Task(uuid=uuid, type=kind, result=result, created_at=tx.now, completed_at=None)
    return tx.db.insert(task)


def settle(tx: Transaction, task: Task) -> Task:
    """Unless ingestion is instant, it waits in the backlog."""
    return complete(tx.db, task, tx.now) if tx.ingestion.is_instant else task


def complete(db: Database, task: Task, now: datetime) -> Task:
    """The ends of an added edge may not be known until it is stored, and one may be gone."""
    added = db.select(Episode, "WHERE task_uuid = ? AND assertion NOTNULL", task.uuid)
    tried = [episode for episode in added if "edge" in (episode.assertion or {})]
    edges = [
        {"edge_uuid": edge.uuid}
        | {"source_node_uuid": edge.source_node_uuid, "target_node_uuid": edge.target_node_uuid}
        for episode in tried
        for edge in mentioned(db, Fact, episode)
    ]
    task = _note_unread(db, count_failures(db, task, len(tried) - len(edges), len(tried)))
    return db.update(task, completed_at=now, result={"edges": edges} if edges else task.result)


def _note_unread(db: Database, task: Task) -> Task:
    """Count the episodes that the extractor failed on against it, and against a batch's items."""
    if not db.execute("SELECT 1 FROM zep_episode WHERE failure NOTNULL LIMIT 1").fetchone():
        return task
    result, items = task.result or {}, list(db.select(BatchItem, _OF_BATCH, task.uuid))
    uuids = [
        *(item.episode_uuid for item in items),
        *(episode.uuid for episode in db.all(Episode, task_uuid=task.uuid)),
        *filter(None, (part.get("episode_uuid") for part in result.get("episodes", [result]))),
    ]
    failed = "WHERE uuid IN (SELECT value FROM json_each(?)) AND failure NOTNULL ORDER BY position"
    hints = {episode.uuid: failure_hint(episode) for episode in db.select(Episode, failed, uuids)}
    if not hints:
        return task
    for item in items:
        if hint := hints.get(item.episode_uuid):
            db.update(item, failure=hint)
    task = db.update(task, failure=next(iter(hints.values())))
    return count_failures(db, task, len(hints) + sum(item.is_lost for item in items), len(uuids))


def count_failures(db: Database, task: Task, failed: int, total: int) -> Task:
    return db.update(task, outcome="partial" if failed < total else "failed") if failed else task


def record(tx: Transaction, kind: str, about_uuid: str, result: JsonObject | None = None) -> Task:
    return settle(tx, start(tx, kind, about_uuid, result))


def record_deletion(tx: Transaction, kind: str, about_uuid: str) -> Task:
    """A delete is no ingestion, so it never waits."""
    return complete(tx.db, start(tx, kind, about_uuid), tx.now)


def record_messages(tx: Transaction, thread: Thread, uuids: Iterable[str]) -> Task:
    kept = [uuid for uuid in uuids if tx.db.find(Episode, uuid=uuid)]
    result = {"episodes": [{"episode_uuid": uuid} for uuid in kept]}
    return record(tx, "thread.add_messages", thread.uuid, result)


def record_episode(tx: Transaction, episode: Episode) -> Task:
    """For an episode that was learnt from, or that waits.

    Its id follows from the episode's alone, so the demo world's is the same for every seed.
    """
    task = Task(
        uuid=str(uuid5(UUID(episode.uuid), "task")),
        type="graph.add",
        result={"episode_uuid": episode.uuid},
        created_at=episode.created_at,
        completed_at=episode.created_at if episode.processed else None,
    )
    # A task outlives its graph, whose fixture may be loaded again.
    if earlier := tx.db.find(Task, uuid=task.uuid):
        tx.db.delete(earlier)
    return _note_unread(tx.db, tx.db.insert(task))


def type_of(task: Task) -> str:
    return next((name for name, older in _OLDER_TYPES.items() if older == task.type), task.type)


def listing(db: Database, status: str | None, kind: str | None) -> Listing[Task]:
    """Newest first."""
    found = Listing(db, Task, descending=True).having(STATUS, status)
    return found.where("type IN (?, ?)", kind, _OLDER_TYPES.get(kind)) if kind else found
