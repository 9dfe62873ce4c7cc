"""Stores the `emergence` section of a fixture."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from memock.fixtures.vendors.emergence.demo import made_up_memory
from memock.mock_server.vendor_api import Database, Entry, Loading, Record, show_value
from memock.mock_server.vendors.emergence import history
from memock.mock_server.vendors.emergence.records import EVERY, Memory, Pack


def load(section: Entry, loading: Loading) -> None:
    """A project that has had a pack's name, or one of its ids, could never get its copy."""
    pack_ids, memory_ids = _ids_in_use(loading.db, Pack), _ids_in_use(loading.db, Memory)
    for entry in section.each("packs"):
        pack = load_pack(entry, loading)
        for other in loading.db.all(Pack, name=pack.name):
            if other.organization_id != EVERY and pack.project_id in (EVERY, other.project_id):
                project = show_value(other.project_id)
                raise entry.error("name", f"the project {project} has had a pack of this name")
        _check_id(entry, pack, pack_ids)
        for memory in entry.each("memories"):
            _check_id(memory, pack, memory_ids)


def _ids_in_use(db: Database, kind: type[Record]) -> set[tuple[str, str]]:
    """Each with its project, and again with EVERY."""
    query = f"SELECT id, project_id FROM {kind.table} WHERE organization_id != ?"
    rows = db.execute(query, EVERY)
    return {(used, project) for used, project_id in rows for project in (project_id, EVERY)}


def _check_id(entry: Entry, pack: Pack, in_use: set[tuple[str, str]]) -> None:
    if (entry.get("id"), pack.project_id) in in_use:
        raise entry.error("id", f"{show_value(entry['id'])} is the id of an earlier record")


def load_pack(entry: Entry, loading: Loading, owner: Mapping[str, Any] | None = None) -> Pack:
    """A pack with no owner is the original, of which each project that sees it gets a copy."""
    project_id = entry.get("project_id", EVERY)
    memories = list(entry.each("memories"))
    created_at = min([loading.now, *(history.created_at_of(m, loading.now) for m in memories)])
    author = loading.seed.uuid("emergence user")
    pack = Pack(
        id=_id(entry, loading, "emergence pack", project_id),
        organization_id=EVERY,
        project_id=project_id,
        name=entry["name"],
        description=entry.get("description"),
        pack_type=entry.get("pack_type", "project"),
        created_by=author,
        updated_by=author,
        created_at=created_at,
        updated_at=created_at,
    )
    pack = loading.insert(replace(pack, **(owner or {})), entry, "name")
    load_memories(memories, pack, loading)
    return pack


def load_memories(entries: list[Entry], pack: Pack, loading: Loading) -> None:
    by_id = {entry["id"]: entry for entry in entries if entry.get("id")}
    siblings = by_id | {entry["name"]: entry for entry in entries}
    for entry in entries:
        loading.insert(_memory(entry, pack, siblings, loading), entry, "name")


def _id(entry: Entry, loading: Loading, *key: object) -> str:
    given = entry.get("id")
    return loading.reserve(given) if given else loading.uuid_for(*key, entry["name"])


def _memory(entry: Entry, pack: Pack, siblings: Mapping[str, Entry], loading: Loading) -> Memory:
    def id_of(memory: Entry) -> str:
        return _id(memory, loading, "emergence memory", pack.id)

    # Made-up content comes with its own type. Content that the author wrote is a fact by default.
    defaults = (
        {"memory_type": "fact"}
        if "content" in entry.values
        else made_up_memory(loading.seed, pack.name, entry["name"], entry.get("memory_type"))
    )
    status = history.status_of(entry)
    pinned = history.is_pinned(entry)
    successor = history.successor_of(entry, status, siblings)
    return Memory(
        **pack.owner,
        id=id_of(entry),
        name=entry["name"],
        context_pack_id=pack.id,
        version=entry.get("version", 1),
        content=entry.get("content", defaults.get("content")),
        memory_type=entry.get("memory_type", defaults["memory_type"]),
        source=entry.get("source", {}),
        classification=entry.get("classification", {}),
        meta_data=entry.get("meta_data", {}),
        quality=entry.get("quality", {}),
        access=entry.get("access", {}),
        status=status,
        pinned=pinned,
        asset_fqn=entry.get("asset_fqn"),
        content_url=entry.get("content_url"),
        search_text=entry.get("search_text"),
        superseded_by=id_of(successor) if successor else None,
        expires_at=entry.time("expires_at"),
        **history.times_of(entry, status, pinned, successor, loading.now),
    )
