"""Accepts nodes and edges that a caller adds as they are. Each waits in an episode of its own."""

from collections.abc import Sequence

from memock.mock_server.vendor_api import JsonObject, Transaction, format_time
from memock.mock_server.vendors.zep import find
from memock.mock_server.vendors.zep.dialects.wire import time_of
from memock.mock_server.vendors.zep.model.resources import graphs, tasks
from memock.mock_server.vendors.zep.records import Graph, Node, Task

_OF_END = ("name", "labels", "attributes", "summary")
_OF_EDGE = ("fact", "fact_name", "attributes", "created_at", "valid_at", "invalid_at", "expired_at")


def add_nodes(
    tx: Transaction, graph: Graph, given: Sequence[JsonObject]
) -> tuple[list[JsonObject], Task]:
    """Returns each node as it was given, with its `uuid` and `created_at`."""
    task, accepted = tasks.start(tx, "graph.add_nodes", graph.uuid), []
    for fields in given:
        node = {"uuid": tx.new_uuid("zep added node", graph.uuid)}
        node |= {"created_at": fields.get("created_at") or format_time(tx.now)}
        end = (
            node | _filled(fields, *_OF_END) | {"labels": list(filter(None, [fields.get("label")]))}
        )
        text = ": ".join(filter(None, (fields["name"], fields.get("summary"))))
        _queue(tx, graph, task, text, fields, {"node": end})
        accepted.append(
            node | _filled(fields, "name", "label", "summary", "attributes", "metadata")
        )
    return accepted, tasks.settle(tx, task)


def add_edges(
    tx: Transaction, graph: Graph, given: Sequence[JsonObject], *, merges: bool, task_type: str
) -> tuple[list[JsonObject], Task]:
    """Returns the ids that are known so far. Unless edges may merge, every name makes a node."""
    task, ids = tasks.start(tx, task_type, graph.uuid), []
    for fields in given:
        uuid = tx.new_uuid("zep added edge", graph.uuid)
        ends = {end: _end(tx, graph, fields[f"{end}_node"], merges) for end in ("source", "target")}
        edge = _filled(fields, *_OF_EDGE) | {"uuid": uuid, "merges": merges}
        _queue(tx, graph, task, fields["fact"], fields, ends | {"edge": edge})
        ids.append(
            {"uuid": uuid} | {f"{k}_node_uuid": v["uuid"] for k, v in ends.items() if not merges}
        )
    return ids, tasks.settle(tx, task)


def _end(tx: Transaction, graph: Graph, given: JsonObject, merges: bool) -> JsonObject:
    end = _filled(given, *_OF_END)
    if uuid := given.get("uuid"):
        end.pop("name", None)
        node = find.part(tx.db, Node, uuid.lower(), graph_uuid=graph.uuid)
        return end | {"uuid": node.uuid}
    return end if merges else end | {"uuid": tx.new_uuid("zep added node", graph.uuid)}


def _queue(
    tx: Transaction, graph: Graph, task: Task, text: str, given: JsonObject, assertion: JsonObject
) -> None:
    fields = {"data": text, "type": "fact_triple", "metadata": given.get("metadata")}
    time = time_of(given.get("created_at"))
    graphs.add_episode(tx, graph, fields, time, task=task, assertion=assertion)


def _filled(given: JsonObject, *names: str) -> JsonObject:
    return {name: given[name] for name in names if given.get(name)}
