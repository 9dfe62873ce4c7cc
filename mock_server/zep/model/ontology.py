"""The entity types and edge types that a project or a graph declares."""

from dataclasses import dataclass

from memock.mock_server.database import Database
from memock.mock_server.refusals import BrokenRule
from memock.mock_server.zep.model import settings
from memock.mock_server.zep.model.records import Graph
from memock.schemas.bundle import JsonObject
from memock.schemas.phrasing import Place, show_value

SETTING = "ontology"

_UNNAMED: JsonObject = {"name": "", "description": ""}
_VALUES: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "int": (int,),
    "float": (int, float),
    "boolean": (bool,),
}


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


def check_attributes(
    kinds: list[JsonObject], names: list[str], given: JsonObject, place: Place
) -> None:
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
