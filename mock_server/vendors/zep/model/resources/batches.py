"""Batches: drafts that collect episodes and messages, and are then ingested in their order."""

from collections import Counter
from datetime import datetime

from memock.mock_server.vendor_api import (
    BrokenRule,
    Database,
    JsonObject,
    Listing,
    Refusal,
    Transaction,
)
from memock.mock_server.vendors.zep.model.resources import graphs, tasks, threads
from memock.mock_server.vendors.zep.records import Batch, BatchItem, Graph, Task, Thread

_STATUS = f"""coalesce(
    (SELECT replace({tasks.STATUS}, 'pending', 'queued') FROM zep_task WHERE uuid = task_uuid),
    'draft')"""
_HAS_FAILED = "(is_lost OR failure NOTNULL)"
_MOST_ITEMS = 50_000
_OF_MESSAGE = ("content", "role", "name", "metadata")
_OF_EPISODE = ("data", "data_type", "source_description", "document_id", "metadata")


class NoDraft(Refusal):
    status = 409

    def __init__(self) -> None:
        super().__init__("this batch was processed, and only a draft can change; create another")


def create(tx: Transaction, fields: JsonObject) -> Batch:
    batch = Batch(
        uuid=tx.new_uuid("zep batch"),
        metadata=fields.get("metadata"),
        ignore_roles=fields.get("ignore_roles"),
        is_strict=bool(fields.get("strict_ontology")),
        created_at=tx.now,
        updated_at=tx.now,
    )
    return tx.db.insert(batch)


def check_draft(batch: Batch) -> Batch:
    if batch.task_uuid:
        raise NoDraft
    return batch


def delete(db: Database, batch: Batch) -> None:
    db.delete(check_draft(batch))


def append(
    tx: Transaction, batch: Batch, home: Graph | Thread, fields: JsonObject, time: datetime | None
) -> BatchItem:
    """An item for a thread is a message."""
    db, is_message = tx.db, isinstance(home, Thread)
    last = db.first(BatchItem, "WHERE batch_uuid = ? ORDER BY position DESC", batch.uuid)
    index = last.sequence_index + 1 if last else 0
    if index == _MOST_ITEMS:
        raise BrokenRule(("items",), f"at most {_MOST_ITEMS} in one batch", "more")
    item = BatchItem(
        uuid=tx.new_uuid("zep batch item", batch.uuid),
        batch_uuid=batch.uuid,
        sequence_index=index,
        episode_uuid=tx.new_uuid("zep batch episode", batch.uuid),
        graph_uuid=home.graph_uuid if isinstance(home, Thread) else home.uuid,
        thread_uuid=home.uuid if is_message else None,
        fields={name: fields.get(name) for name in (_OF_MESSAGE if is_message else _OF_EPISODE)},
        reference_time=time,
        created_at=tx.now,
    )
    db.update(batch, updated_at=tx.now)
    return db.insert(item)


def process(tx: Transaction, batch: Batch) -> tuple[Batch, Task]:
    """An item whose graph or thread is gone fails, and does not stop the others."""
    db, task = tx.db, tasks.start(tx, "batch.process", check_draft(batch).uuid)
    waiting = items(db, batch).page()
    lost = [db.update(item, is_lost=True) for item in waiting if not _send(tx, batch, item)]
    task = tasks.count_failures(db, task, len(lost), len(waiting))
    return db.update(batch, task_uuid=task.uuid, updated_at=tx.now), tasks.settle(tx, task)


def _send(tx: Transaction, batch: Batch, item: BatchItem) -> bool:
    options = {"ignore_roles": batch.ignore_roles, "strict_ontology": batch.is_strict}
    given, time, uuid = item.fields, item.reference_time, item.episode_uuid
    if thread := tx.db.find(Thread, uuid=item.thread_uuid):
        message = threads.new_message(tx, thread, given, time, uuid)
        return bool(threads.add_messages(tx, thread, [message], options))
    if not item.thread_uuid and (graph := tx.db.find(Graph, uuid=item.graph_uuid)):
        fields = given | options | {"type": given["data_type"] or "text"}
        return bool(graphs.add_episode(tx, graph, fields, time, uuid=uuid))
    return False


def listing(db: Database, status: str | None) -> Listing[Batch]:
    """Newest first."""
    return Listing(db, Batch, descending=True).having(_STATUS, status)


def status_of(db: Database, batch: Batch) -> str:
    query = f"SELECT {_STATUS} FROM zep_batch WHERE uuid = ?"
    return str(db.execute(query, batch.uuid).fetchone()[0])


def items(db: Database, batch: Batch, status: str | None = None) -> Listing[BatchItem]:
    of_batch = Listing(db, BatchItem).where("batch_uuid = ?", batch.uuid)
    if not status:
        return of_batch
    statuses = item_statuses(db, batch)
    return of_batch.where(
        f"? = CASE WHEN {_HAS_FAILED} THEN ? ELSE ? END", status, statuses[True], statuses[False]
    )


def item_statuses(db: Database, batch: Batch) -> dict[bool, str]:
    """By an item's `has_failed`."""
    waiting = {"draft": "pending", "queued": "queued"}.get(status_of(db, batch))
    return {False: waiting or "succeeded", True: waiting or "failed"}


def progress(db: Database, batch: Batch) -> Counter[str]:
    """How many items have each status."""
    counts = Counter[str]()
    for has_failed, status in item_statuses(db, batch).items():
        counts[status] += items(db, batch).where(f"{_HAS_FAILED} = ?", has_failed).count()
    return counts
