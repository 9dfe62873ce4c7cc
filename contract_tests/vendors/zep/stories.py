"""The parts that the stories of Zep's APIs have in common."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from memock.contract_tests.checks.behaviours.lifecycle import (
    OwnObject,
    Resource,
    change,
    create,
    remove,
)
from memock.contract_tests.checks.behaviours.read_back import (
    Wanted,
    Written,
    echoes,
    eventually,
    fields,
    read_back,
)
from memock.contract_tests.checks.behaviours.replies import FIELD_KEPT, keeps_creation_time
from memock.contract_tests.client.client import Client, StopError
from memock.contract_tests.client.guard import ForbiddenError
from memock.contract_tests.findings.exchange import Exchange, Ids, is_id
from memock.contract_tests.findings.observations import Rule
from memock.contract_tests.vendors.zep.reads import MESSAGES, NEWEST, OLDEST_FIRST
from memock.schemas.bundle import JsonObject

LINES = ("I live in Lisbon.", "What do you do there?", "I work at Acme.")
ROLES = ["user", "assistant", "user"]
NAMES = ["Memock", "Assistant", "Memock"]
EPISODE = "Acme is based in Porto."
METADATA = {"made_by": "memock"}
PROFILE = {"first_name": "Memock", "last_name": "Check", "email": "check@example.com"}
GRAPH_DETAILS = {"description": "Made by memock check", "time_zone": "Europe/Lisbon"}
EPISODE_DETAILS: JsonObject = {"source_description": "memock check", "metadata": METADATA}
PERIOD = {"valid_at": "2020-01-01T00:00:00Z", "invalid_at": "2999-01-01T00:00:00Z"}
"""Of a fact. It has not ended, since a list may leave out facts that have."""
UNFINISHED = ("pending", "queued", "processing")
PERSON = {"name": "Person", "description": "A human being."}
KNOWS = {"name": "KNOWS", "description": "One person has met another."}


def resource_before_v4(kind: str, *, create: str) -> Resource:
    """As a rule, the caller chooses its id, and the other names follow from its kind."""
    id_name = f"{kind.lower()}_id"
    return Resource(
        noun=kind.lower(),
        create=create,
        delete=f"delete{kind}",
        read=f"get{kind}",
        id_name=id_name,
        id_field=id_name,
        mark_field=id_name,
    )


USER = resource_before_v4("User", create="addUser")


def id_at(reply: Exchange, path: str) -> str:
    """An id to read by. A missing one is for the schema or the baseline to report."""
    if not is_id(value := reply.value(path)):
        raise StopError(f"{reply.operation.id} gave no id")
    return value


def with_task(client: Client, write: Exchange) -> Written:
    """Before v4. Where there is no task to poll, nothing can say that ingestion is over."""

    def is_finished() -> bool:
        task_id = write.value("$.task_id") or write.value("$[*].task_id")
        return (
            is_id(task_id)
            and "getTask" in client.operations
            and client.call("getTask", {"task_id": task_id}).value("$.status") not in UNFINISHED
        )

    return Written(write, is_finished)


def new_user(client: Client, resource: Resource = USER) -> tuple[OwnObject, Exchange]:
    return create(client, resource, {}, user_id=client.ledger.new_name(), **PROFILE)


def check_user(client: Client, resource: Resource, update: str) -> None:
    given: JsonObject = {**PROFILE, "user_id": client.ledger.new_name(), "metadata": METADATA}
    given |= {"time_zone": "Europe/Lisbon", "disable_default_ontology": True}
    user, made = create(client, resource, {}, **given)
    echoes(client, made, fields(given))
    before = read_back(client, Written(made), user.read, fields(given))
    changes = {"last_name": "Changed", "metadata": {"changed": True}}
    changed = client.write(update, user.ids, **changes)
    echoes(client, changed, fields(changes))
    after = read_back(client, Written(changed), user.read, fields(changes), before)
    keeps_creation_time(client, after, made)
    remove(client, user)


def check_template(
    client: Client,
    resource: Resource,
    update: str,
    listing: tuple[str, str],
    context: Callable[[str], Exchange],
) -> None:
    """`listing` is an operation and the path of its list.

    `context` reads the context of a thread that has a message, in the template of this id.
    """
    assert resource.read
    name = client.ledger.new_name()
    given = {resource.mark_field: name, "template": "%{edges limit=3}"}
    template, made = create(client, resource, {}, **given)
    echoes(client, made, fields(given))
    check_listed(client, made, *listing)
    kept = {} if resource.mark_field == resource.id_name else {resource.mark_field: name}
    change(client, update, resource.read, template.ids, **kept, template=f"# {name}\n%{{edges}}")
    reply, rule = client.require_success(context(str(template.id))), Rule("template", "documented")
    holds = name in str(reply.value("$.context"))
    client.expect(rule, holds, reply, "$.context", "the template's own text", "other text")
    remove(client, template)


def check_listed(client: Client, made: Exchange, operation: str, items: str) -> None:
    """The list has something. The new object itself may be on any page."""
    with suppress(ForbiddenError):
        read = partial(client.call, operation, {})
        reply = eventually(client, Written(made), read, lambda r: bool(r.values(f"{items}[*]")))
        if reply.succeeded:
            holds, expected = bool(reply.values(f"{items}[*]")), "items, since one was just made"
            client.expect(FIELD_KEPT, holds, reply, items, expected, "none")


def process(client: Client, batch: OwnObject, operation: str) -> None:
    """A processed batch cannot be deleted, so this is for a private mock alone."""
    before = batch.read()
    started = client.write(operation, batch.ids)
    client.ledger.objects.remove(batch)
    written = Written(started, lambda: batch.read().value("$.status") not in UNFINISHED)
    wanted = {"$.status": "succeeded", "$.progress.succeeded_items": 1}
    read_back(client, written, batch.read, wanted, before)


def set_and_see(
    client: Client, write: str, read: str, ids: Ids, wanted: Wanted, /, **values: Any
) -> None:
    """For a setting, which can be read before it is written."""
    before = client.ok(read, ids)
    written = Written(client.write(write, ids, **values))
    read_back(client, written, partial(client.call, read, ids), wanted, before)


def set_ontology(client: Client, write: str, read: str, ids: Ids) -> None:
    wanted = {"$.entity_types[*].name": ["Person"], "$.edge_types[*].name": ["KNOWS"]}
    set_and_see(client, write, read, ids, wanted, entity_types=[PERSON], edge_types=[KNOWS])


def set_instructions(client: Client, write: str, read: str, ids: Ids) -> None:
    given = [{"name": "diet", "text": "What does the user eat?"}]
    set_and_see(client, write, read, ids, {"$.instructions[*].name": ["diet"]}, instructions=given)


def set_steering(client: Client, write: str, read: str, ids: Ids) -> None:
    """It is removed again."""
    text, kind = "Attend to promises.", {"name": "promise", "description": "A thing to be done."}
    wanted = {"$.instruction": text, "$.types[*].name": [kind["name"]]}
    set_and_see(client, write, read, ids, wanted, instruction=text, types=[kind])
    client.ok(write, ids)


def conversation(role_key: str, name_key: str) -> tuple[list[dict[str, object]], Wanted]:
    """Messages to add, and what a list of them then holds, by each path's ending."""
    messages: list[dict[str, object]] = [
        {"content": line, role_key: role, name_key: name, "metadata": METADATA}
        for line, role, name in zip(LINES, ROLES, NAMES, strict=True)
    ]
    each = [fields(message, "") for message in messages]
    return messages, {ending: [values[ending] for values in each] for ending in each[0]}


def under(items: str, wanted: Wanted) -> Wanted:
    return {f"{items}[*]{ending}": values for ending, values in wanted.items()}


def check_newest(client: Client, operation: str, ids: Ids) -> None:
    """On the run's own thread, the right answer is known."""
    reply = client.ok(operation, ids, lastn=2)
    if seen := reply.values(f"{MESSAGES}[*].content"):
        is_newest = sorted(seen, key=str) == sorted(LINES[-2:])
        expected = "the 2 newest messages for lastn=2"
        if client.expect(NEWEST, is_newest, reply, MESSAGES, expected, "others"):
            expected, holds = "the oldest message first", seen == list(LINES[-2:])
            client.expect(OLDEST_FIRST, holds, reply, MESSAGES, expected, "the newest first")


def find_episode(client: Client, written: Written, search: Callable[[], Exchange], at: str) -> None:
    """A search gives the best that there is, and the graph has one episode.

    What a model extracts from it is up to the model, so nothing is expected of facts.
    """
    reply = eventually(client, written, search, lambda r: bool(r.values(f"{at}[*]")))
    found, expected = len(client.require_success(reply).values(f"{at}[*]")), "the new episode"
    client.expect(Rule("searchable", "assumed"), bool(found), reply, at, expected, "nothing")


def find_messages(
    client: Client, written: Written, read: Callable[[], Exchange], at: str, **values: list[Any]
) -> None:
    """Each message becomes an episode of its user's graph. A slow day does not end the story."""
    wanted = {f"{at}[*].{name}": each for name, each in values.items()}
    with suppress(StopError):
        read_back(client, replace(written, evidence="assumed"), read, wanted)


def find_messages_by_search(
    client: Client,
    added: Exchange,
    listed: Callable[[], Exchange],
    user: OwnObject,
    **owner: str | None,
) -> None:
    written = Written(added, lambda: all(listed().values(f"{MESSAGES}[*].processed")))
    search = partial(client.call, "searchGraph", user.ids, query=LINES[0], scope="episodes")
    values = {name: [value] * len(LINES) for name, value in owner.items()}
    find_messages(client, written, search, "$.episodes", role=NAMES, role_type=ROLES, **values)
