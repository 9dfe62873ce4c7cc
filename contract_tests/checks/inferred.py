"""The plan for a user's OpenAPI file, as far as the file itself implies one."""

from collections.abc import Iterator
from functools import partial

from memock.contract_tests.checks.plan import IdSource, Plan, Story, collection_of
from memock.contract_tests.client.client import Client
from memock.schemas.contract import Api, Operation


def inferred_plan(api: Api, *, is_private: bool) -> Plan:
    """Nothing says how to undo a write, so only a private mock is sent one."""
    reads = [operation for operation in api.operations if operation.effect == "read"]
    writes = [operation for operation in api.operations if operation.effect != "read"]
    lists = {read.path.rstrip("/"): read for read in reads if read.method == "GET"}
    sources = {
        collection: list(_sources(lists[collection], name))
        for read in reads
        for name in read.path_names
        if (collection := collection_of(read, name)) in lists
    }
    stories = [Story(partial(_send_example, write), (write.id,)) for write in writes if is_private]
    return Plan(sources=sources, stories=stories)


def _sources(listing: Operation, name: str) -> Iterator[IdSource]:
    """GET /memories has the ids for /memories/{memory_id}, in a list or in a field that is one."""
    reply = listing.success
    if not reply.json_type:
        return
    body = reply.bodies[reply.json_type]
    for path, schema in {"$": body, **{f"$.{key}": f for key, f in body.fields.items()}}.items():
        fields = [field for branch in schema.branches for field in branch.items.fields]
        if id_field := next((f for f in (name, "id", "uuid", "name") if f in fields), None):
            yield IdSource(listing.id, path, id_field)


def _send_example(operation: Operation, client: Client) -> None:
    client.write(operation.id, operation.subjects)
