"""Kinds of change that the frozen set lacks. They are reported apart from it."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from mutations import Change, Mutation, as_text, each_object, lists_in, only_in
from proxy import Call, Passage
from werkzeug import Response

from memock.contract_tests.findings.results import Finding
from memock.schemas.contract import Api, Operation

_NEW_FIELDS = {
    "region": "eu",
    "touched_at": "2030-01-01T00:00:00Z",
    "shard_uuid": "6f1c2a9e-0d5b-4c1e-9a57-3b8e7d2f4a10",
    "weight": 1,
    "extras": {"a": 1},
    "links": [],
}


def breaking(api: Api, traffic: list[Passage]) -> Iterator[Mutation]:
    """`traffic` is that of a clean run without `--write`."""
    for operation in api.operations:
        if passages := [p for p in traffic if p.operation == operation and p.status < 300]:
            yield from _of_read(api, operation, passages)


def harmless(api: Api, accounts: list[Path], known: list[Path]) -> Iterator[Mutation]:
    """What the rules on missing fields and on orders could take for drift.

    `known` has the accounts that the frozen set already tries by themselves.
    """
    for path in accounts + known:
        mutation = partial(Mutation, api=api.name, subject=path.name, data={"fixtures": (path,)})
        if path in accounts:
            yield mutation("more other data")
        yield mutation("other data and new fields", change=each_object(_add_fields))
    few = tuple(operation.id for operation in api.operations if operation.effect == "read")[:5]
    mutation = partial(Mutation, "mended", api.name, operations=few)
    yield mutation("content type", before=as_text)
    yield mutation("type of created_at", before=each_object(_number_for_time))


def _of_read(api: Api, operation: Operation, traffic: list[Passage]) -> Iterator[Mutation]:
    def mutation(kind: str, change: Change, *checks: str, **more: Any) -> Mutation:
        def names_it(name: str, finding: Finding) -> bool:
            return name == operation.id and finding.check.startswith(checks or "")

        subject, only = operation.id, (operation.id,)
        return Mutation(
            kind, api.name, subject, only_in(operation, change), names_it, operations=only, **more
        )

    mislabelled = only_in(operation, as_text)
    yield mutation("garbage behind an accepted label", _garbage, "json", before=mislabelled)
    yield mutation("dropped connection", Call.hang_up, "answers")
    yield mutation("route gone behind a JSON 404", _json_404, "route", no_route=_json_404)
    if any(items for passage in traffic for _, items in lists_in(passage.body)):
        yield mutation("list always empty", _emptied, may_be_inconclusive=True)


def _garbage(call: Call) -> Response:
    reply = as_text(call)
    if reply.status_code < 300:
        reply.data = b"<<garbage>>"
    return reply


def _json_404(_: object) -> Response:
    """As FastAPI's router sends it."""
    return Response('{"detail":"Not Found"}', 404, content_type="application/json")


def _emptied(call: Call) -> Response:
    reply = call.forward()
    if reply.status_code < 300:
        body = reply.json
        for _, items in lists_in(body):
            items.clear()
        reply.data = json.dumps(body)
    return reply


def _add_fields(found: dict[str, Any]) -> None:
    found.update(_NEW_FIELDS)


def _number_for_time(found: dict[str, Any]) -> None:
    if "created_at" in found:
        found["created_at"] = 1
