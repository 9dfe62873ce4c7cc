"""The entity types and edge types that a project or a graph declares."""

from dataclasses import dataclass

from memock.mock_server.vendor_api import Database, JsonObject
from memock.mock_server.vendors.zep.model.configuration import settings
from memock.mock_server.vendors.zep.records import Graph

SETTING = "ontology"

_UNNAMED: JsonObject = {"name": "", "description": ""}


@dataclass(frozen=True)
class Ontology:
    """Its types are as v4 writes them."""

    entity_types: list[JsonObject]
    edge_types: list[JsonObject]
    hierarchy: JsonObject | None


def ontology_of(db: Database, graph: Graph | None) -> Ontology:
    value = settings.in_effect(db, graph, SETTING)
    return Ontology(value.get("entities", []), value.get("edges", []), value.get("hierarchy"))


def declare(db: Database, graph: Graph | None, fields: JsonObject) -> None:
    value = {
        "entities": [_kind(kind) for kind in fields.get("entity_types") or ()],
        "edges": [_kind(kind) for kind in fields.get("edge_types") or ()],
        "hierarchy": fields.get("entity_type_hierarchy"),
    }
    settings.put(db, graph, SETTING, value)


def _kind(given: JsonObject) -> JsonObject:
    """v4 may leave out any field, and the older APIs must send most."""
    kind = _UNNAMED | _without_nulls(given)
    if "properties" in kind:
        fields = (_UNNAMED | _without_nulls(field) for field in kind["properties"])
        kind["properties"] = [f | {"type": f.get("type", "text").lower()} for f in fields]
    if "source_targets" in kind:
        kind["source_targets"] = [_without_nulls(pair) for pair in kind["source_targets"]]
    return kind


def _without_nulls(given: JsonObject) -> JsonObject:
    return {name: value for name, value in given.items() if value is not None}
