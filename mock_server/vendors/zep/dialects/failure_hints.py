"""Gives the cause in the hint, whenever a call names or returns input that taught nothing.

That is what the extractor failed on, and what expired.
"""

from collections.abc import Iterator
from typing import Any

from memock.mock_server.vendor_api import Call, Handler
from memock.mock_server.vendors.zep.model.extraction.learning import failure_hint
from memock.mock_server.vendors.zep.records import BatchItem, Episode, Task

_ID_KEYS = ("uuid", "task_id", "batch_id", "item_id")
_ANY_FAILURE = """SELECT 1 FROM zep_episode WHERE failure NOTNULL
    UNION ALL SELECT 1 FROM zep_task WHERE failure NOTNULL LIMIT 1"""
_SHOWN = "IN (SELECT value FROM json_each(?))"
_FAILED = f"WHERE failure NOTNULL AND uuid {_SHOWN} ORDER BY position"
_FAILED_TASKS = f"""WHERE failure NOTNULL
    AND (uuid {_SHOWN} OR uuid IN (SELECT task_uuid FROM zep_batch WHERE uuid {_SHOWN}))"""


def with_failure_hints(handler: Handler) -> Handler:
    """A message counts as its episode, and a batch as its task."""

    def handle(call: Call) -> Any:
        db, reply = call.db, handler(call)
        if db.execute(_ANY_FAILURE).fetchone():
            shown = [*map(str, call.parameters.values()), *_ids(reply)]
            call.hints.extend(map(failure_hint, db.select(Episode, _FAILED, shown)))
            call.hints.extend(str(item.failure) for item in db.select(BatchItem, _FAILED, shown))
            tasks = db.select(Task, _FAILED_TASKS, shown, shown)
            call.hints.extend(str(task.failure) for task in tasks)
        return reply

    return handle


def _ids(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (value[key] for key in _ID_KEYS if isinstance(value.get(key), str))
        value = list(value.values())
    for part in value if isinstance(value, list) else ():
        yield from _ids(part)
