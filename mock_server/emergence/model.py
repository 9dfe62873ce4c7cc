"""Emergence's rules and queries."""

from memock.fixtures.emergence.demo import made_up_memory
from memock.fixtures.entry import Entry
from memock.mock_server.database import Database
from memock.mock_server.emergence.loading import load_memories, load_pack
from memock.mock_server.emergence.records import DEFAULT_PROJECT, EVERY_PROJECT, Memory, Pack
from memock.mock_server.exchange import Call
from memock.mock_server.refusals import NotFound
from memock.mock_server.vendor import Loading
from memock.schemas.phrasing import show_value


def find_pack(call: Call, project_id: str, name: str) -> Pack:
    """A project's own pack hides one of the same name that every project has."""
    clauses = "WHERE name = ? AND project_id IN (?, ?) ORDER BY project_id DESC"
    if pack := call.db.first(Pack, clauses, name, project_id, EVERY_PROJECT):
        return pack
    if call.generate:
        return load_pack(Entry({"name": name}), Loading.for_generated(call))
    if elsewhere := call.db.first(Pack, "WHERE name = ?", name):
        advice = f"the project {show_value(elsewhere.project_id)} has one, so check X-Project-ID"
        raise NotFound("context_pack", name, advice)
    raise NotFound("context_pack", name)


def find_memory(call: Call, pack: Pack, name: str) -> Memory:
    if memory := call.db.first(Memory, "WHERE context_pack_id = ? AND name = ?", pack.id, name):
        if memory.status == "deleted":
            raise NotFound("memory", name, "its status is deleted")
        return memory
    if not call.generate:
        raise NotFound("memory", name)
    entry = Entry(made_up_memory(call.seed, pack.name, name))
    load_memories([entry], pack, Loading.for_generated(call))
    return find_memory(call, pack, name)


def first_memory(db: Database) -> tuple[Pack, Memory] | None:
    """A memory that can be read, a pinned one if its pack has any."""
    packs = db.select(Pack, "ORDER BY rowid")
    hidden = {(EVERY_PROJECT, pack.name) for pack in packs if pack.project_id == DEFAULT_PROJECT}
    clauses = "WHERE context_pack_id = ? AND status != 'deleted' ORDER BY pinned DESC, rowid"
    for pack in packs:
        memory = db.first(Memory, clauses, pack.id)
        if memory and (pack.project_id, pack.name) not in hidden:
            return pack, memory
    return None
