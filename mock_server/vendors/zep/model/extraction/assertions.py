"""Stores the nodes and edges that a caller added as they are, when their episode is ingested.

An assertion is `{"node": END}` or `{"edge": ..., "source": END, "target": END}`. An END has the
`uuid` of a node or a `name` to match, or both if the node is to be made. It may have `labels`,
`attributes`, `summary` and `created_at`.
"""

from memock.mock_server.vendor_api import JsonObject, Transaction, nearest_time
from memock.mock_server.vendors.zep.model.graph.nodes import Nodes
from memock.mock_server.vendors.zep.records import Fact, Node

_RATING = 0.8


def carry_out(tx: Transaction, nodes: Nodes, assertion: JsonObject) -> list[str]:
    """Returns the ids of what it mentions. An edge whose node was deleted meanwhile is left out."""
    ends = [assertion[key] for key in ("node", "source", "target") if key in assertion]
    if not all(_is_there(tx, end) for end in ends):
        return []
    found = [_node(tx, nodes, end) for end in ends]
    edges = [_edge(tx, assertion["edge"], *found)] if "edge" in assertion else []
    for node, end in zip(found, ends, strict=True):
        if end.get("summary"):
            nodes.write_summary(node, end["summary"])
    return [item.uuid for item in (*edges, *found)]


def _is_there(tx: Transaction, end: JsonObject) -> bool:
    return "name" in end or "uuid" not in end or bool(tx.db.find(Node, uuid=end["uuid"]))


def _node(tx: Transaction, nodes: Nodes, end: JsonObject) -> Node:
    if "uuid" not in end:
        node = nodes.named(end.get("name"))
    elif "name" in end:
        created_at = nearest_time(end["created_at"]) if "created_at" in end else tx.now
        node = nodes.add(end["uuid"], end["name"], created_at)
    else:
        node = tx.db.get(Node, uuid=end["uuid"])
    nodes.touch(node.uuid)
    is_relabelled = end.get("labels") and not node.is_user
    labels = list(dict.fromkeys(["Entity", *end["labels"]])) if is_relabelled else node.labels
    attributes = node.attributes | end.get("attributes", {})
    return tx.db.update(node, labels=labels, attributes=attributes)


def _edge(tx: Transaction, given: JsonObject, source: Node, target: Node) -> Fact:
    """It ends no other fact. If it may merge, it joins one that says the same and still holds."""
    same = {"source_node_uuid": source.uuid, "target_node_uuid": target.uuid}
    same |= {"name": given["fact_name"], "content": given["fact"]}
    attributes = given.get("attributes", {})
    times = {
        name: nearest_time(given[name])
        for name in ("created_at", "valid_at", "invalid_at", "expired_at")
        if name in given
    }
    twins = tx.db.all(Fact, **same) if given["merges"] and "invalid_at" not in times else []
    if twin := next((fact for fact in twins if not fact.invalid_at), None):
        return tx.db.update(twin, attributes=twin.attributes | attributes)
    created_at = times.get("created_at", tx.now)
    fact = Fact(
        uuid=given["uuid"],
        graph_uuid=source.graph_uuid,
        content=given["fact"],
        name=given["fact_name"],
        rating=_RATING,
        attributes=attributes,
        source_node_uuid=source.uuid,
        target_node_uuid=target.uuid,
        source_node_name=source.name,
        target_node_name=target.name,
        created_at=created_at,
        valid_at=times.get("valid_at") or min(created_at, times.get("invalid_at", created_at)),
        invalid_at=times.get("invalid_at"),
        expired_at=times.get("expired_at"),
    )
    return tx.db.insert(fact)
