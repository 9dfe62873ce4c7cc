"""The changes that a vendor might make, derived from the contracts."""

import gzip
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from proxy import Call, Passage, objects_in, plain_404
from werkzeug import Request, Response

from memock.contract_tests.findings.results import Finding
from memock.schemas.contract import Api, Operation
from memock.schemas.validation import Schema

Change = Callable[[Call], Response]
Edit = Callable[[dict[str, Any], str], object]


@dataclass(frozen=True)
class Mutation:
    kind: str
    api: str
    subject: str
    change: Change = Call.forward
    is_named_by: Callable[[str, Finding], bool] | None = None
    """Whether a finding of this operation points at it. None for a harmless change."""
    data: dict[str, Any] = field(default_factory=dict)
    """Settings of the mock, where its data is to differ from the baseline's."""
    operations: tuple[str, ...] = ()
    """Those that a trial checks. With none, it checks them all."""
    is_of_a_read: bool = True
    """False if, by the contract, it changes the response to no read."""
    before: Change | None = None
    """What the deployment did when the baseline was recorded, if not just what the mock does."""
    no_route: Callable[[Request], Response] = plain_404
    may_be_inconclusive: bool = False
    """True for a breaking change that looks just like a change of the account's data."""

    def __str__(self) -> str:
        return f"{self.kind}: {self.api} {self.subject}"


def breaking(api: Api, traffic: list[Passage]) -> Iterator[Mutation]:
    """`traffic` is that of a clean run. A field that the mock never fills cannot be broken."""
    yield from _of_fields(api, traffic)
    # A check sends no URL an operation that changes the whole project.
    for operation in (operation for operation in api.operations if operation.effect != "project"):
        yield from _of_operation(api, operation, [p for p in traffic if p.operation == operation])


def harmless(api: Api, traffic: list[Passage], fixtures: list[Path]) -> Iterator[Mutation]:
    mutation = partial(Mutation, api=api.name)
    for title in dict.fromkeys(title for title, _, _ in _objects(traffic)):
        added = _editing(title, "brand_new", lambda found, name: found.update({name: {"a": 1}}))
        yield mutation("added field", subject=title, change=added)
    yield mutation("key order", subject="reversed", change=_rewriting(_reverse_keys))
    yield mutation("encoding", subject="indented", change=_rewriting(lambda body: body, indent=2))
    yield mutation("encoding", subject="gzip", change=_gzipped)
    yield mutation("encoding", subject="charset", change=_with_charset)
    yield mutation("encoding", subject="+00:00 for Z", change=_with_offsets)
    few = tuple(operation.id for operation in api.operations[:5])
    yield mutation("slow replies", subject="20 ms each", change=_slowly, operations=few)
    yield mutation("other data", subject="no data", data={"fixtures": (), "empty": True})
    for path in fixtures:
        yield mutation("other data", subject=path.name, data={"fixtures": (path,)})


# Fields


def _of_fields(api: Api, traffic: list[Passage]) -> Iterator[Mutation]:
    """A field changes in its model, and so in every reply that holds the model."""
    filled: dict[tuple[str, str], tuple[Schema, Any]] = {}
    holders_of: dict[str, set[str]] = defaultdict(set)
    for passage in traffic:
        for title, schema, found in _objects([passage]):
            holders_of[title].add(passage.operation.id)
            for name in schema.properties.keys() & found.keys():
                if found[name] is not None:
                    filled.setdefault((title, name), (schema.properties[name].model, found[name]))
    read_models = _models_of_reads(api)
    for (title, name), (schema, example) in sorted(filled.items(), key=lambda pair: pair[0]):
        edits: dict[str, Edit] = {
            "drop a field": lambda found, name: found.pop(name, None),
            "rename a field": _renaming(title, name),
            "retype a field": _mapping(lambda value: 7 if isinstance(value, str) else "7"),
            "null a field": _mapping(lambda value: None),
        }
        if "enum" in schema.keywords:
            edits["new enum value"] = _mapping(lambda value: "brand_new")
        if name.endswith(("_at", "_time", "_accessed")) and isinstance(example, str):
            edits["timestamp format"] = _mapping(_without_zone)
        holders = tuple(o.id for o in api.operations if o.id in holders_of[title])
        for kind, edit in edits.items():
            change, names_it = _editing(title, name, edit), partial(_names_field, holders, name)
            reach = {"operations": holders, "is_of_a_read": title in read_models}
            yield Mutation(kind, api.name, f"{title}.{name}", change, names_it, **reach)


def _models_of_reads(api: Api) -> set[str]:
    reads = (operation for operation in api.operations if operation.effect == "read")
    found = [read.success.bodies["application/json"].model for read in reads]
    for schema in found:
        parts = [schema.items] if "items" in schema.keywords else schema.properties.values()
        found += [part.model for part in parts if part.model not in found]
    return {schema.keywords["title"] for schema in found if schema.properties}


def _objects(traffic: Iterable[Passage]) -> Iterator[tuple[str, Schema, dict[str, Any]]]:
    """Those of successful replies. Errors have their own kind of change."""
    for passage in traffic:
        if passage.status < 300:
            yield from objects_in(
                passage.body, passage.operation.success.bodies["application/json"]
            )


def _names_field(holders: tuple[str, ...], name: str, operation: str, finding: Finding) -> bool:
    return operation in holders and finding.path.endswith(f".{name}")


def _editing(title: str, name: str, edit: Edit) -> Change:
    return each_object(lambda found: edit(found, name), title)


def each_object(edit: Callable[[dict[str, Any]], object], title: str | None = None) -> Change:
    """Edits the objects of a successful reply: all of them, or those of the model named."""

    def change(call: Call) -> Response:
        reply = call.forward()
        if reply.status_code < 300 and reply.is_json:
            body, schema = reply.json, call.operation.success.bodies["application/json"]
            for found in [o for t, _, o in objects_in(body, schema) if title in (None, t)]:
                edit(found)
            reply.data = json.dumps(body)
        return reply

    return change


def _renaming(title: str, name: str) -> Edit:
    """To camelCase, with a suffix, or to something unlike it. The field's name decides which."""
    camel = re.sub("_(.)", lambda match: match[1].upper(), name) if "_" in name else name.title()
    new_name = random.Random(title + name).choice([camel, f"{name}_v2", "payload"])

    def rename(found: dict[str, Any], name: str) -> None:
        if name in found:
            found[new_name] = found.pop(name)

    return rename


def _mapping(convert: Callable[[Any], Any]) -> Edit:
    def edit(found: dict[str, Any], name: str) -> None:
        if found.get(name) is not None:
            found[name] = convert(found[name])

    return edit


def _without_zone(text: str) -> str:
    return f"{datetime.fromisoformat(text):%Y-%m-%d %H:%M:%S}"


# Operations


def _of_operation(api: Api, operation: Operation, traffic: list[Passage]) -> Iterator[Mutation]:
    def mutation(kind: str, change: Change, *checks: str, detail: str = "") -> Mutation:
        def names_it(name: str, finding: Finding) -> bool:
            return name == operation.id and finding.check.startswith(checks)

        subject = f"{operation.id} {detail}".strip()
        reach = {"operations": (operation.id,), "is_of_a_read": operation.effect == "read"}
        return Mutation(kind, api.name, subject, only_in(operation, change), names_it, **reach)

    yield mutation("status", _another_status, "status")
    if operation.success.bodies:
        yield mutation("content type", as_text, "content-type")
    yield mutation("auth not enforced", lambda call: call.forward(authorised=True), "credential")
    yield mutation("route removed", _no_route, "route", "accepts-valid", "listed-id")
    if operation.effect != "read":
        yield mutation("lost write", _lost, "read-after-write")
        return
    if operation.id_names and "404" in operation.responses:
        yield mutation("error shape", _reshaped_error, "error-shape", "required", "vanished")
    lists = {name for p in traffic for name, items in lists_in(p.body) if len(items) > 1}
    # Where the mock returns no list of records, none of its parameters changes a reply.
    for name, parameter in operation.parameters.items() if lists else ():
        if parameter.location == "query" and _offers_a_choice(parameter.schema):
            checks = ("lastn", "minRating", "pag", "order", "filter", "total")
            yield mutation("ignored parameter", partial(_ignoring, name), *checks, detail=name)
    for name in sorted(lists):
        checks = ("lastn", "order", "default-order", "page-order", "paging")
        yield mutation("reversed order", partial(_reversed, name), *checks, detail=name)


def only_in(operation: Operation, change: Change) -> Change:
    return lambda call: change(call) if call.operation.id == operation.id else call.forward()


def _offers_a_choice(schema: Schema) -> bool:
    return "enum" not in schema.keywords or len(schema.keywords["enum"]) > 1


def _another_status(call: Call) -> Response:
    reply = call.forward()
    if reply.status_code < 300:
        reply.status_code = 201 if reply.status_code == 200 else 200
    return reply


def as_text(call: Call) -> Response:
    reply = call.forward()
    if reply.status_code < 300:
        reply.content_type = "text/plain"
    return reply


def _no_route(call: Call) -> Response:
    """What the vendor's router sends for a path that it does not know."""
    call.request.environ["REQUEST_URI"] = call.request.path + "/gone/gone"
    call.request.environ["PATH_INFO"] += "/gone/gone"
    return call.forward()


def _lost(call: Call) -> Response:
    return call.forward(rolled_back=True)


def _reshaped_error(call: Call) -> Response:
    reply = call.forward()
    if reply.status_code == 404:
        reply.data = json.dumps({"detail": "Not Found"})
    return reply


def _ignoring(name: str, call: Call) -> Response:
    kept = [pair for pair in call.request.args.items(multi=True) if pair[0] != name]
    call.request.environ["QUERY_STRING"] = urlencode(kept)
    return call.forward()


def lists_in(body: Any) -> Iterator[tuple[str, list[Any]]]:
    """The lists of records that a reply is, or has at its top."""
    for name, items in body.items() if isinstance(body, dict) else [("", body)]:
        if isinstance(items, list) and all(isinstance(item, dict) for item in items):
            yield name, items


def _reversed(name: str, call: Call) -> Response:
    def reverse(body: Any) -> Any:
        dict(lists_in(body)).get(name, []).reverse()
        return body

    return _rewriting(reverse)(call)


# Harmless changes


def _rewriting(rewrite: Callable[[Any], Any], **layout: Any) -> Change:
    def change(call: Call) -> Response:
        reply = call.forward()
        if reply.is_json:
            reply.data = json.dumps(rewrite(reply.json), **layout)
        return reply

    return change


def _reverse_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _reverse_keys(value[key]) for key in reversed(value)}
    return [_reverse_keys(item) for item in value] if isinstance(value, list) else value


def _gzipped(call: Call) -> Response:
    reply = call.forward()
    reply.data, reply.content_encoding = gzip.compress(reply.data), "gzip"
    return reply


def _with_charset(call: Call) -> Response:
    reply = call.forward()
    reply.content_type = f"{reply.mimetype}; charset=UTF-8"
    return reply


def _with_offsets(call: Call) -> Response:
    reply = call.forward()
    reply.data = re.sub(rb'(?<=\d)Z"', b'+00:00"', reply.data)
    return reply


def _slowly(call: Call) -> Response:
    time.sleep(0.02)
    return call.forward()
