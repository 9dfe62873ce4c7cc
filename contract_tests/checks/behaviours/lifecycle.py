"""Makes and removes the run's own objects, and keeps the ledger true while it does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from memock.contract_tests.checks.behaviours.read_back import (
    Written,
    echoes,
    eventually,
    fields,
    read_back,
)
from memock.contract_tests.checks.behaviours.replies import FIELD_KEPT, keeps_creation_time, show
from memock.contract_tests.client import interruptions
from memock.contract_tests.client.client import Client, StopError
from memock.contract_tests.client.guard import ForbiddenError
from memock.contract_tests.client.transport import UnavailableError
from memock.contract_tests.findings.exchange import Exchange, Ids, Purpose, is_id
from memock.contract_tests.findings.observations import Rule
from memock.contract_tests.findings.paths import values_at


@dataclass(frozen=True, kw_only=True)
class Resource:
    """A kind of object that a run can make, by the ids of its operations."""

    noun: str
    create: str
    delete: str
    read: str | None
    """It answers 404 once the object is gone."""
    id_name: str
    """What the other operations call its id."""
    id_field: str
    """Where the reply to `create` has the id. If the request has it too, the caller chooses it."""
    mark_field: str
    """The path of a field of both request and reply, whose value no object had before this run."""
    is_finished: Callable[[Client, Exchange], bool] = lambda client, deletion: True
    """Asks the deployment whether a delete is over, where it has a way to say."""


@dataclass(eq=False)
class OwnObject:
    client: Client
    resource: Resource
    mark: str
    ids: Ids
    """Its own id, once that is known, and those of what it belongs to."""
    is_confirmed: bool = False
    """False while the request that makes it has had no reply."""
    trouble: str = "the run was interrupted"

    @property
    def id(self) -> str | None:
        return self.ids.get(self.resource.id_name)

    def __str__(self) -> str:
        mark = f"{self.resource.mark_field} {self.mark}"
        name = self.mark if self.id == self.mark else f"{self.id or 'of unknown id'} ({mark})"
        doubt = "" if self.is_confirmed else ", if it was made"
        return f"{self.resource.noun} {name}{doubt}: {self.trouble}"

    def read(self) -> Exchange:
        assert self.resource.read
        return self.client.call(self.resource.read, self.ids)

    def discard(self) -> None:
        client, resource = self.client, self.resource
        if not self.id:
            raise StopError(f"{resource.create} gave no id that is surely its own")
        reply = client.call(resource.delete, self.ids, Purpose.DELETED_ID)
        if not resource.read:
            is_gone = reply.succeeded or (reply.finds_no_object and not self.is_confirmed)
        elif reply.succeeded:
            deletion = Written(reply, partial(resource.is_finished, client, reply))
            is_gone = _is_gone(client, deletion, resource.read, self.ids)
        else:
            # It may have gone with its owner, or never have been made.
            read = client.call(resource.read, self.ids, Purpose.DELETED_ID)
            is_gone = read.finds_no_object or (reply.finds_no_object and not read.succeeded)
        if not is_gone:
            raise StopError(f"{resource.delete} answered {reply.status}, and it may still be there")


def create(
    client: Client, resource: Resource, ids: Ids, /, **values: Any
) -> tuple[OwnObject, Exchange]:
    """It enters the ledger before the request, so a lost reply cannot hide an object."""
    for name in filter(None, (resource.delete, resource.read)):
        client.require_included(client.operations[name])
    chosen = {resource.id_name: values[resource.id_field]} if resource.id_field in values else {}
    [mark] = values_at({**ids, **values}, resource.mark_field)
    own = OwnObject(client, resource, mark, {**ids, **chosen})
    with interruptions.put_off():
        client.ledger.objects.append(own)
        try:
            reply = client.try_write(resource.create, ids, **values)
        except UnavailableError as error:
            _settle(client, own, error.status)
            raise
        except ForbiddenError:
            client.ledger.objects.remove(own)
            raise
        _settle(client, own, reply.status)
        client.require_success(reply)
        if not chosen:
            _take_id(client, own, reply)
    if resource.read:
        # What follows needs the object, which may take a moment to reach every replica.
        read_back(client, Written(reply), own.read, {})
    return own, reply


def _settle(client: Client, own: OwnObject, status: int | None) -> None:
    """After a redirect, a server error or no reply, the object may exist or not."""
    if status and 400 <= status < 500:
        client.ledger.objects.remove(own)
    own.is_confirmed = bool(status and status < 300)


def _take_id(client: Client, own: OwnObject, reply: Exchange) -> None:
    """A faulty deployment could answer with somebody's object, which must not become ours."""
    resource, rule = own.resource, Rule("new-id", reply.operation.evidence)
    id_path, mark_path = f"$.{resource.id_field}", f"$.{resource.mark_field}"
    returned, mark = reply.value(id_path), reply.value(mark_path)
    if not client.expect(
        rule, is_id(returned), reply, id_path, "the new object's id", show(returned)
    ):
        raise StopError(f"{resource.create} gave no id")
    expected = f"the new object's own, {show(own.mark)}"
    if not (
        client.expect(FIELD_KEPT, mark is not None, reply, mark_path, expected, "nothing")
        and client.expect(rule, mark == own.mark, reply, mark_path, expected, show(mark))
    ):
        raise StopError(f"the reply to {resource.create} does not prove that its id is ours")
    client.ledger.adopt(returned)
    own.ids = {**own.ids, resource.id_name: returned}


def change(
    client: Client, write: str, read: str, ids: Ids, /, *, at: str = "$", **values: Any
) -> tuple[Exchange, Exchange]:
    """Change an object, and find the new values at `at`. Returns the reads before and after."""
    before, wanted = client.ok(read, ids), fields(values, at)
    changed = client.write(write, ids, **values)
    echoes(client, changed, wanted)
    after = read_back(client, Written(changed), partial(client.call, read, ids), wanted, before)
    keeps_creation_time(client, after, before)
    return before, after


def adopt(client: Client, reply: Exchange, items: str, field: str, mark: str) -> str:
    """The `uuid` of an item that is surely the run's, since `field` holds its random name."""
    for item in reply.values(items):
        if isinstance(item, dict) and is_id(item.get("uuid")) and mark in str(item.get(field)):
            client.ledger.adopt(item["uuid"])
            return str(item["uuid"])
    raise StopError(f"{reply.operation.id} gave no id of an object that is surely the run's")


def remove(client: Client, own: OwnObject, evidence: str | None = None) -> Exchange:
    """Delete an object, and check that it is gone."""
    resource = own.resource
    reply = client.write(resource.delete, own.ids)
    if resource.read:
        deletion = Written(reply, partial(resource.is_finished, client, reply), evidence)
        check_gone(client, deletion, resource.read, own.ids)
    client.ledger.objects.remove(own)
    return reply


def remove_part(client: Client, delete: str, read: str, ids: Ids) -> None:
    """As `remove`, for what is not in the ledger, since it goes with its owner."""
    check_gone(client, Written(client.write(delete, ids)), read, ids)


def check_gone(client: Client, deletion: Written, read: str, ids: Ids) -> None:
    is_gone, expected = _is_gone(client, deletion, read, ids), f"404 from {read} afterwards"
    if not client.expect(deletion.rule, is_gone, deletion.reply, "", expected, "success"):
        raise StopError(f"{deletion.reply.operation.id} had no effect")


def clean_up(client: Client) -> None:
    """Remove whatever is in the ledger, newest first. What will not go stays there."""
    for own in client.ledger.objects[::-1]:
        try:
            own.discard()
        except (StopError, UnavailableError, ForbiddenError) as error:
            own.trouble = str(error)
        else:
            client.ledger.objects.remove(own)


def _is_gone(client: Client, deletion: Written, read: str, ids: Ids) -> bool:
    again = partial(client.call, read, ids, Purpose.DELETED_ID)
    last = eventually(client, deletion, again, lambda reply: not reply.succeeded)
    if not (last.succeeded or last.finds_no_object):
        raise StopError(f"{read} answered {last.status}, and not that the object is gone")
    return not last.succeeded
