"""Stores the `emergence` section of a fixture."""

from collections.abc import Mapping
from datetime import datetime

from memock.fixtures.emergence.demo import made_up_memory
from memock.fixtures.entry import Entry
from memock.mock_server.emergence.records import EVERY_PROJECT, Memory, Pack
from memock.mock_server.vendor import Loading
from memock.schemas.phrasing import show_value

_EVENTS = (
    "pinned_at",
    "unpinned_at",
    "archived_at",
    "deleted_at",
    "superseded_at",
    "reactivated_at",
)


def load(section: Entry, loading: Loading) -> None:
    for pack in section.each("packs"):
        load_pack(pack, loading)


def load_pack(entry: Entry, loading: Loading) -> Pack:
    project_id = entry.get("project_id", EVERY_PROJECT)
    pack = Pack(
        id=entry.get("id", loading.seed.uuid("emergence pack", project_id, entry["name"])),
        project_id=project_id,
        name=entry["name"],
        description=entry.get("description"),
    )
    loading.insert(pack, entry, "name")
    load_memories(list(entry.each("memories")), pack, loading)
    return pack


def load_memories(entries: list[Entry], pack: Pack, loading: Loading) -> None:
    by_id = {entry["id"]: entry for entry in entries if entry.get("id")}
    siblings = by_id | {entry["name"]: entry for entry in entries}
    for entry in entries:
        loading.insert(_memory(entry, pack, siblings, loading), entry, "name")


def _memory(entry: Entry, pack: Pack, siblings: Mapping[str, Entry], loading: Loading) -> Memory:
    def id_of(memory: Entry) -> str:
        return str(memory.get("id", loading.seed.uuid("emergence memory", pack.id, memory["name"])))

    # Made-up content comes with its own type. Content that the author wrote is a fact by default.
    defaults = (
        {"memory_type": "fact"}
        if "content" in entry.values
        else made_up_memory(loading.seed, pack.name, entry["name"], entry.get("memory_type"))
    )
    status = _status(entry)
    pinned = entry.get("pinned", _still_holds(entry, "pinned_at", undone_by="unpinned_at"))
    successor = _successor(entry, status, siblings)
    return Memory(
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
        **_times(entry, status, pinned, successor, loading.now),
    )


def _status(entry: Entry) -> str:
    """The status that the other fields imply. One that is given may add to it, but not undo it."""
    if _still_holds(entry, "deleted_at", undone_by="reactivated_at"):
        implied = "deleted"
    elif entry.get("superseded_by") or entry.get("superseded_at"):
        implied = "superseded"
    elif _still_holds(entry, "archived_at", undone_by="reactivated_at"):
        implied = "archived"
    else:
        implied = "active"
    status = str(entry.get("status", implied))
    if status != implied and (status == "active" or implied == "deleted"):
        raise entry.error("status", f"is {status}, but the other fields make it {implied}")
    return status


def _still_holds(entry: Entry, event: str, *, undone_by: str) -> bool:
    done, undone = entry.time(event), entry.time(undone_by)
    return done is not None and (undone is None or undone < done)


def _successor(entry: Entry, status: str, siblings: Mapping[str, Entry]) -> Entry | None:
    name = entry.get("superseded_by")
    if name is None:
        if status == "superseded":
            raise entry.error("superseded_by", "a superseded memory must name its successor")
        return None
    if siblings.get(name, entry) is entry:
        raise entry.error("superseded_by", f"this pack has no other memory {show_value(name)}")
    chain = {entry["name"]}
    later = siblings.get(name)
    while later:
        if later["name"] in chain:
            raise entry.error("superseded_by", "leads round in a circle")
        chain.add(later["name"])
        later = siblings.get(later.get("superseded_by"))
    return siblings[name]


def _given_times(entry: Entry) -> dict[str, datetime]:
    return {key: time for key in (*_EVENTS, "updated_at") if (time := entry.time(key))}


def _created_at(entry: Entry, now: datetime) -> datetime:
    return entry.time("created_at") or min([now, *_given_times(entry).values()])


def _times(
    entry: Entry, status: str, pinned: bool, successor: Entry | None, now: datetime
) -> dict[str, datetime]:
    """The times that were given, and those that the status and the pin call for."""
    times, created_at = _given_times(entry), _created_at(entry, now)
    for key, time in times.items():
        if time < created_at:
            raise entry.error(key, "is earlier than created_at")
    if successor:
        available_at = _created_at(successor, now)
        times.setdefault("superseded_at", max(created_at, available_at))
        if min(times["superseded_at"], times.get("updated_at", available_at)) < available_at:
            problem = (
                "names a memory that was created after this one was superseded or last changed"
            )
            raise entry.error("superseded_by", problem)
    latest = max([created_at, *times.values()])
    if times.setdefault("updated_at", latest) < latest:
        raise entry.error("updated_at", "is earlier than another change to this memory")
    if f"{status}_at" in _EVENTS:
        times.setdefault(f"{status}_at", latest)
    if pinned:
        times.setdefault("pinned_at", latest)
    elif "pinned_at" in times:
        times.setdefault("unpinned_at", latest)
    return times | {"created_at": created_at}
