"""Holds the attributes of nodes and edges that a caller adds against the declared types."""

from collections.abc import Sequence

from memock.mock_server.vendor_api import BrokenRule, JsonObject, Place, Transaction, show_value
from memock.mock_server.vendors.zep.model.configuration.ontology import ontology_of
from memock.mock_server.vendors.zep.model.graph.nodes import Nodes
from memock.mock_server.vendors.zep.records import Graph, Node

_VALUES: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "int": (int,),
    "float": (int, float),
    "boolean": (bool,),
}


def check_nodes(tx: Transaction, graph: Graph, nodes: Sequence[JsonObject]) -> None:
    kinds = ontology_of(tx.db, graph).entity_types
    for index, node in enumerate(nodes):
        _check(kinds, [node.get("label", "Entity")], node, ("nodes", index))


def check_edges(
    tx: Transaction, graph: Graph, edges: Sequence[JsonObject], *, merges: bool
) -> None:
    """An end that is given no labels has those of the node that it stands for."""
    declared, nodes = ontology_of(tx.db, graph), Nodes(tx, graph.uuid)
    for index, edge in enumerate(edges):
        _check(declared.edge_types, [edge["fact_name"]], edge, ("edges", index))
        for key in ("source_node", "target_node"):
            end = edge[key]
            if uuid := end.get("uuid"):
                stored = tx.db.find(Node, uuid=uuid.lower())
            else:
                stored = nodes.find(end["name"]) if merges else None
            labels = end.get("labels") or (stored.labels if stored else ["Entity"])
            _check(declared.entity_types, labels, end, ("edges", index, key))


def _check(kinds: list[JsonObject], names: list[str], given: JsonObject, place: Place) -> None:
    """Each must be a property of a kind that has one of the names, with a value of its type."""
    declared = {
        field["name"]: field["type"]
        for kind in kinds
        if kind["name"] in names
        for field in kind.get("properties", [])
    }
    for key, value in given.get("attributes", {}).items():
        if key not in declared:
            owner = " or ".join(map(show_value, names))
            expected = f"a property that the ontology declares for {owner}"
            raise BrokenRule((*place, "attributes", key), expected, "another")
        if value is not None and type(value) not in _VALUES[declared[key]]:
            expected = f"a value of the type {declared[key]}"
            raise BrokenRule((*place, "attributes", key), expected, show_value(value))
