"""Emergence's writes: a pack, and a memory through its whole life."""

from contextlib import suppress
from functools import partial

from memock.contract_tests.checks.behaviours.lifecycle import (
    OwnObject,
    Resource,
    check_gone,
    create,
    remove,
)
from memock.contract_tests.checks.behaviours.read_back import Written, echoes, fields, read_back
from memock.contract_tests.checks.behaviours.replies import keeps_creation_time, stamped
from memock.contract_tests.checks.plan import story
from memock.contract_tests.client.client import Client, StopError
from memock.contract_tests.findings.exchange import Exchange

_PACK = Resource(
    noun="pack",
    create="createPack",
    delete="deletePack",
    read=None,  # The delete is soft, and no source says how a deleted pack reads.
    id_name="name",
    id_field="name",
    mark_field="name",
)
_MEMORY = Resource(
    noun="memory",
    create="addMemory",
    delete="deleteMemory",
    read="getMemoryByName",
    id_name="memory_id",
    id_field="id",
    mark_field="name",
)
_DETAILS = {
    "memory_type": "glossary",
    "content": {"text": "ARR is annual recurring revenue", "type": "text"},
    "source": {"type": "conversation", "turn_index": 1, "actor": "check@example.com"},
    "classification": {"domain": "finance", "tags": ["memock"]},
    "meta_data": {"made_by": "memock"},
    "search_text": "ARR",
}
_PINNING = (
    ("pinMemory", {"$.pinned": True}, "$.pinned_at"),
    ("unpinMemory", {"$.pinned": False}, "$.unpinned_at"),
)
_ARCHIVING = (
    ("archiveMemory", {"$.status": "archived"}, "$.archived_at"),
    ("reactivateMemory", {"$.status": "active"}, "$.reactivated_at"),
)


@story("createPack listMemories deletePack")
def _pack(client: Client) -> None:
    pack, made = _new_pack(client)
    deleted = remove(client, pack)
    echoes(client, deleted, {"$.permanent": False})
    stamped(client, deleted, "$.deleted_at", made)
    check_gone(client, Written(deleted, evidence="assumed"), "listMemories", pack.ids)


@story(
    "addMemory getMemoryByName listMemories pinMemory unpinMemory archiveMemory reactivateMemory "
    "deleteMemory"
)
def _memory(client: Client) -> None:
    (pack, _), name = _new_pack(client), client.ledger.new_name()
    given = _DETAILS | {"name": name}
    memory, made = create(client, _MEMORY, {**pack.ids, "memory_name": name}, **given)
    echoes(client, made, fields(given))
    now = read_back(client, Written(made), memory.read, fields(given))
    listed = partial(client.call, "listMemories", pack.ids)
    read_back(client, Written(made), listed, {"$.data[*].name": [name]})
    for changes in (_PINNING, _ARCHIVING):
        # The paths that undo are assumed, and a wrong guess must not cost the rest their check.
        with suppress(StopError):
            for operation, state, time in changes:
                changed = client.write(operation, memory.ids)
                written = Written(changed, evidence="assumed")
                now = read_back(client, written, memory.read, state, now)
                keeps_creation_time(client, now, made)
                echoes(client, changed, state)
                for reply in (changed, now):
                    stamped(client, reply, time, made)
    deleted = remove(client, memory, "assumed")
    echoes(client, deleted, {"$.permanent": True})
    stamped(client, deleted, "$.deleted_at", made)


def _new_pack(client: Client) -> tuple[OwnObject, Exchange]:
    given = {"name": client.ledger.new_name(), "pack_type": "team", "description": "A test"}
    pack, made = create(client, _PACK, {}, **given)
    echoes(client, made, fields(given))
    read_back(client, Written(made), partial(client.call, "listMemories", pack.ids), {})
    return pack, made


STORIES = [_pack, _memory]
