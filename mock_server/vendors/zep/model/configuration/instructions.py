"""Instructions for users' summaries. They are kept, and no rule follows them."""

from collections.abc import Collection, Iterable

from memock.mock_server.vendor_api import Database, JsonObject
from memock.mock_server.vendors.zep.model.configuration import settings
from memock.mock_server.vendors.zep.records import Graph

SETTING = "instructions"


def in_effect(db: Database, graph: Graph | None) -> list[JsonObject]:
    return list(settings.in_effect(db, graph, SETTING).get("list", []))


def put(db: Database, graph: Graph | None, given: Iterable[JsonObject]) -> None:
    """A later one replaces an earlier one of its name."""
    texts = {instruction["name"]: instruction["text"] for instruction in given}
    kept = [{"name": name, "text": text} for name, text in texts.items()]
    settings.put(db, graph, SETTING, {"list": kept})


def add(db: Database, graph: Graph | None, given: Iterable[JsonObject]) -> None:
    put(db, graph, [*_own(db, graph), *given])


def remove(db: Database, graph: Graph | None, names: Collection[str]) -> None:
    """With no names, all go."""
    put(db, graph, (kept for kept in _own(db, graph) if names and kept["name"] not in names))


def _own(db: Database, graph: Graph | None) -> list[JsonObject]:
    return list((settings.own(db, graph, SETTING) or {}).get("list", []))
