"""Zep's rules and queries. The dialects only translate to and from these."""

from memock.fixtures.entry import Entry
from memock.fixtures.zep.demo import made_up_user
from memock.mock_server.database import Database
from memock.mock_server.exchange import Call
from memock.mock_server.refusals import NotFound
from memock.mock_server.vendor import Loading
from memock.mock_server.zep.loading import load_user
from memock.mock_server.zep.records import Fact, Message, Summary, Thread


def find_thread(call: Call, thread_id: str) -> Thread:
    if thread := call.db.first(Thread, "WHERE thread_id = ?", thread_id):
        return thread
    if not call.generate:
        raise NotFound("session", thread_id)
    load_user(Entry(made_up_user(call.seed, thread_id)), Loading.for_generated(call))
    return find_thread(call, thread_id)


def first_thread(db: Database) -> Thread | None:
    return db.first(Thread, "ORDER BY rowid")


def latest_messages(db: Database, thread: Thread, count: int | None) -> list[Message]:
    """The newest `count`, or all, oldest first."""
    clauses = "WHERE thread_uuid = ? ORDER BY position DESC LIMIT ?"
    return db.select(Message, clauses, thread.uuid, count or -1)[::-1]


def relevant_facts(db: Database, thread: Thread, min_rating: float | None) -> list[Fact]:
    """The facts of the thread's user. One with no rating counts as rated 0."""
    clauses = (
        "WHERE graph_uuid = (SELECT graph_uuid FROM zep_user WHERE uuid = ?) ORDER BY position"
    )
    facts = db.select(Fact, clauses, thread.user_uuid)
    return [fact for fact in facts if min_rating is None or (fact.rating or 0) >= min_rating]


def summary_of(db: Database, thread: Thread) -> Summary | None:
    return db.first(Summary, "WHERE thread_uuid = ?", thread.uuid)
