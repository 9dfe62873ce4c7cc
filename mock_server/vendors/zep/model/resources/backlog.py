"""What waits while ingestion is delayed or held: messages, episodes and tasks.

All that one call brought has the same `created_at`, its arrival, and takes its turn together.
"""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import groupby
from operator import attrgetter

from memock.mock_server.vendor_api import Database, Listing, R, Transaction
from memock.mock_server.vendors.zep.model.graph.summaries import summarise_thread
from memock.mock_server.vendors.zep.model.resources import deletions, intake, tasks
from memock.mock_server.vendors.zep.records import Episode, Message, Task, Thread
from memock.mock_server.vendors.zep.tables import WAITING

_OVERDUE_AFTER = timedelta(hours=24)
_EXPIRED = f"it expired after waiting {intake.LONGEST_WAIT.days} days for ingestion; add it again"
_END = datetime.max.replace(tzinfo=UTC)
_PENDING = "completed_at IS NULL"
_BACKLOG = f"""SELECT created_at, expires_at FROM zep_message WHERE {WAITING} AND {{test}}
    UNION ALL SELECT created_at, expires_at FROM zep_episode WHERE {WAITING} AND {{test}}
    UNION ALL SELECT created_at, expires_at FROM zep_task WHERE {_PENDING} AND {{test}}
    ORDER BY created_at"""
# The time is given once for each table, since Python 3.12.1 warns of a numbered `?`.
_DUE = _BACKLOG.format(test="created_at <= ?")
_MAY_EXPIRE = _BACKLOG.format(test="created_at <= ? AND expires_at NOTNULL")


def catch_up(tx: Transaction) -> None:
    """Do what is due, in the order of its arrival, as instant ingestion would have."""
    if not tx.ingestion.is_instant:
        _note_lateness(tx)
    for arrival, _ in _turns(tx.db, _DUE, tx.ingestion.cutoff(tx.now)):
        _take_turn(replace(tx, now=tx.ingestion.done_at(arrival, tx.now)), arrival)


def next_turn(tx: Transaction) -> datetime | None:
    """When `catch_up` next has work that can send a webhook, by the workspace's clock."""
    times = []
    if tx.ingestion.seconds and (first := _first(tx.db, _DUE)):
        times.append(tx.ingestion.done_at(datetime.fromisoformat(first[0]), tx.now))
    if first := _first(tx.db, _MAY_EXPIRE):
        times.append(datetime.fromisoformat(first[1]))
    return min(times, default=None)


def count(db: Database) -> int:
    return Listing(db, Episode, WAITING).count()


def wait_status(db: Database, episode: Episode) -> str | None:
    """Zep says why an episode waits only once it is overdue."""
    if episode.lateness != "overdue":
        return None
    earlier = f"WHERE graph_uuid = ? AND position < ? AND {WAITING}"
    is_behind = db.first(Episode, earlier, episode.graph_uuid, episode.position)
    return "waiting_for_earlier_episodes" if is_behind else "processing_delayed"


def _take_turn(tx: Transaction, arrival: datetime) -> None:
    done = [tx.db.update(item, processed=True, lateness=None) for item in _input(tx.db, arrival)]
    episodes = (item for item in done if isinstance(item, Episode))
    for _, of_one_graph in groupby(episodes, attrgetter("graph_uuid")):
        intake.ingest(tx, list(of_one_graph))
    for uuid in dict.fromkeys(item.thread_uuid for item in done):
        if thread := tx.db.find(Thread, uuid=uuid):
            summarise_thread(tx, thread, tx.now)
    for task in _arrived(tx.db, Task, _PENDING, arrival):
        if task.target_uuid:
            deletions.carry_out(tx, task)
        tasks.complete(tx, task)


def _note_lateness(tx: Transaction) -> None:
    """What a delay lets through in time does not expire, however late somebody looks."""
    for arrival, expires_at in _turns(tx.db, _MAY_EXPIRE, tx.now - intake.LONGEST_WAIT):
        assert expires_at
        if not tx.ingestion.seconds or tx.ingestion.done_at(arrival, tx.now) > expires_at:
            _expire(replace(tx, now=expires_at), arrival)
    newly = f"WHERE {WAITING} AND created_at <= ? AND lateness IS NULL"
    for episode in list(tx.db.select(Episode, newly, tx.now - _OVERDUE_AFTER)):
        tx.db.update(episode, lateness="overdue")


def _expire(tx: Transaction, arrival: datetime) -> None:
    for item in _input(tx.db, arrival):
        failure = {"failure": _EXPIRED} if isinstance(item, Episode) else {}
        tx.db.update(item, lateness="expired", **failure)
        unfinished = "episode_uuid = ? AND cause IS NULL"
        tx.db.execute(f"UPDATE zep_batch_item SET cause = 'expired' WHERE {unfinished}", item.uuid)
    for task in _arrived(tx.db, Task, f"{_PENDING} AND expires_at NOTNULL", arrival):
        tasks.complete(tx, task)


def _first(db: Database, query: str) -> tuple[str, ...]:
    return tuple(db.execute(f"{query} LIMIT 1", _END, _END, _END).fetchone() or ())


def _turns(db: Database, query: str, until: datetime) -> list[tuple[datetime, datetime | None]]:
    """A plain UNION would drop the repeats, but reads them all to find the first turn."""
    rows = dict.fromkeys(map(tuple, db.execute(query, until, until, until)))
    return [(datetime.fromisoformat(at), end and datetime.fromisoformat(end)) for at, end in rows]


def _input(db: Database, arrival: datetime) -> list[Message | Episode]:
    return [*_arrived(db, Message, WAITING, arrival), *_arrived(db, Episode, WAITING, arrival)]


def _arrived(db: Database, kind: type[R], is_waiting: str, arrival: datetime) -> list[R]:
    clauses = f"WHERE {is_waiting} AND created_at = ? ORDER BY position"
    return list(db.select(kind, clauses, arrival))
