"""Completes a fixture memory's status, pin, successor and times, and refuses contradictions."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from memock.mock_server.vendor_api import Entry, show_value

_EVENTS = (
    "pinned_at",
    "unpinned_at",
    "archived_at",
    "deleted_at",
    "superseded_at",
    "reactivated_at",
)


def status_of(entry: Entry) -> str:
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


def is_pinned(entry: Entry) -> bool:
    return bool(entry.get("pinned", _still_holds(entry, "pinned_at", undone_by="unpinned_at")))


def _still_holds(entry: Entry, event: str, *, undone_by: str) -> bool:
    done, undone = entry.time(event), entry.time(undone_by)
    return done is not None and (undone is None or undone < done)


def successor_of(entry: Entry, status: str, siblings: Mapping[str, Entry]) -> Entry | None:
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


def created_at_of(entry: Entry, now: datetime) -> datetime:
    return entry.time("created_at") or min([now, *_given_times(entry).values()])


def times_of(
    entry: Entry, status: str, pinned: bool, successor: Entry | None, now: datetime
) -> dict[str, Any]:
    """The times that were given, and those that the status and the pin call for."""
    times, created_at = _given_times(entry), created_at_of(entry, now)
    for key, time in times.items():
        if time < created_at:
            raise entry.error(key, "is earlier than created_at")
    if successor:
        available_at = created_at_of(successor, now)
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
