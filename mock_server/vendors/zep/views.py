"""What the dashboard shows of Zep's data."""

from memock.mock_server.vendor_api import (
    JsonObject,
    Listing,
    Query,
    Transaction,
    View,
    first_of,
    picked,
)
from memock.mock_server.vendors.zep.model.resources import threads
from memock.mock_server.vendors.zep.model.retrieval import context, recall
from memock.mock_server.vendors.zep.records import Episode, Fact, Graph, Message, Node, Thread, User

_MOST_EDGES = 30
_OWNER = """(SELECT coalesce(user_id, '') || ' ' || coalesce(first_name, '') || ' '
    || coalesce(last_name, '') || ' ' || uuid FROM zep_user WHERE uuid = user_uuid)"""
_THREADS = "(SELECT group_concat(thread_id) FROM zep_thread WHERE graph_uuid = zep_graph.uuid)"
_LAST_INPUT = "(SELECT max(position) FROM zep_episode WHERE graph_uuid = zep_graph.uuid)"
_LAST_MESSAGE = "(SELECT max(position) FROM zep_message WHERE thread_uuid = zep_thread.uuid)"


def _graphs(tx: Transaction, query: Query) -> JsonObject:
    """Users, standalone graphs and sessions with no user. Users first, by their latest input."""

    def row(graph: Graph) -> JsonObject:
        name, known_as = graph.name, graph.graph_id
        if graph.user_uuid:
            user = tx.db.get(User, uuid=graph.user_uuid)
            name = " ".join(filter(None, (user.first_name, user.last_name)))
            known_as = user.user_id or user.uuid
        elif graph.kind == "session" and (thread := tx.db.find(Thread, graph_uuid=graph.uuid)):
            known_as = thread.thread_id
        return picked(graph, "uuid kind") | {"name": name, "id": known_as or graph.uuid}

    found = Listing(tx.db, Graph).holding(
        query["text"], _OWNER, _THREADS, "graph_id", "name", "uuid"
    )
    order = f"(kind != 'standard') * 1e15 + coalesce({_LAST_INPUT}, 0)"
    return first_of(found.by(order, descending=True), query, row)


def _threads(tx: Transaction, query: Query) -> JsonObject:
    found = Listing(tx.db, Thread).where("graph_uuid = ?", query["graph"])
    found = found.by(f"coalesce({_LAST_MESSAGE}, 0)", descending=True)
    return first_of(found, query, lambda thread: picked(thread, "uuid thread_id"))


def _messages(tx: Transaction, query: Query) -> JsonObject:
    """Newest first. With no thread, the data that was added to the graph itself."""
    names = "role name content processed happened_at"
    if query["thread"]:
        found = Listing(tx.db, Message, descending=True).where("thread_uuid = ?", query["thread"])
        return first_of(found, query, lambda message: picked(message, names))
    added = Listing(tx.db, Episode, descending=True)
    added = added.where("graph_uuid = ? AND thread_uuid IS NULL", query["graph"])
    return first_of(added, query, lambda episode: picked(episode, f"{names} source"))


def _context(tx: Transaction, query: Query) -> JsonObject:
    if not (thread := tx.db.find(Thread, uuid=query["thread"])):
        return {}
    text = recall.for_thread(tx, thread)
    return {
        "v4": text if threads.latest_messages(tx.db, thread, 1) else "",
        "v3": text,
        "v2": context.of_session(recall.relevant_facts(tx, thread)),
    }


def _facts(tx: Transaction, query: Query) -> JsonObject:
    thread = tx.db.find(Thread, uuid=query["thread"])
    recalled = {fact.uuid for fact in recall.relevant_facts(tx, thread)} if thread else set()

    def row(fact: Fact) -> JsonObject:
        shown = picked(fact, "content name rating valid_at invalid_at is_aside")
        return shown | {"is_recalled": fact.uuid in recalled}

    found = Listing(tx.db, Fact, descending=True).where("graph_uuid = ?", query["graph"])
    return first_of(found.holding(query["text"], "content", "name"), query, row)


def _picture(tx: Transaction, query: Query) -> JsonObject:
    """The latest facts that join two nodes."""
    found = Listing(tx.db, Fact, descending=True).holding(query["text"], "content", "name")
    found = found.where("graph_uuid = ? AND source_node_uuid != target_node_uuid", query["graph"])
    edges = found.page(size=_MOST_EDGES)[::-1]
    ends = dict.fromkeys(uuid for e in edges for uuid in (e.source_node_uuid, e.target_node_uuid))
    names = "name content source_node_uuid target_node_uuid invalid_at"
    return {
        "nodes": [picked(tx.db.get(Node, uuid=uuid), "uuid name labels is_user") for uuid in ends],
        "edges": [picked(edge, names) for edge in edges],
        "total": found.count(),
    }


VIEWS: dict[str, View] = {
    "graphs": _graphs,
    "threads": _threads,
    "messages": _messages,
    "context": _context,
    "facts": _facts,
    "picture": _picture,
}
