"""The entity types and edge types that a project or a graph declares."""

from dataclasses import dataclass

from memock.mock_server.database import Database
from memock.mock_server.zep.model import settings
from memock.mock_server.zep.model.records import Graph
from memock.schemas.bundle import JsonObject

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
        "entities": [_kind(k, "identity_properties") for k in fields.get("entity_types") or ()],
        "edges": [_kind(k, "source_targets") for k in fields.get("edge_types") or ()],
        "hierarchy": fields.get("entity_type_hierarchy"),
    }
    settings.put(db, graph, SETTING, value)


def _kind(given: JsonObject, *own_fields: str) -> JsonObject:
    """v4 may leave out any field, and the older APIs must send most."""
    kind = _UNNAMED | _pick(given, "name", "description", "properties", *own_fields)
    if "properties" in kind:
        fields = (_pick(f, "name", "description", "type", "protected") for f in kind["properties"])
        kind["properties"] = [
            _UNNAMED | f | {"type": f.get("type", "text").lower()} for f in fields
        ]
    if "source_targets" in kind:
        kind["source_targets"] = [_pick(p, "source", "target") for p in kind["source_targets"]]
    return kind


def _pick(given: JsonObject, *names: str) -> JsonObject:
    return {name: given[name] for name in names if given.get(name) is not None}
