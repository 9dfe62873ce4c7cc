"""What the project sets for all graphs, and a graph may set for itself. None is the project."""

from memock.mock_server.vendor_api import Database, JsonObject
from memock.mock_server.vendors.zep.records import Graph, Setting


def own(db: Database, graph: Graph | None, name: str) -> JsonObject | None:
    setting = db.first(Setting, "WHERE graph_uuid IS ? AND name = ?", graph and graph.uuid, name)
    return setting.value if setting else None


def in_effect(db: Database, graph: Graph | None, name: str) -> JsonObject:
    """What a graph's own setting leaves out or empty comes from the project's."""
    filled = {key: value for key, value in (own(db, graph, name) or {}).items() if value}
    return (own(db, None, name) or {}) | filled


def is_inherited(db: Database, graph: Graph | None, name: str) -> bool:
    return graph is not None and not any((own(db, graph, name) or {}).values())


def put(db: Database, graph: Graph | None, name: str, value: JsonObject) -> None:
    uuid = graph.uuid if graph else None
    db.execute("DELETE FROM zep_setting WHERE graph_uuid IS ? AND name = ?", uuid, name)
    db.insert(Setting(graph_uuid=uuid, name=name, value=value))
