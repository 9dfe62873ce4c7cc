"""Drops the fields that an operation's contract does not name, as Zep's JSON decoder does.

The generations share a model, so a field of one must not reach it, unvalidated, through another.
"""

from dataclasses import replace
from typing import Any

from memock.mock_server.vendor_api import Call, Handler, Schema


def with_known_fields(handler: Handler) -> Handler:
    def handle(call: Call) -> Any:
        body = call.operation.body
        return handler(replace(call, body=_known(call.body, body.schema)) if body else call)

    return handle


def _known(value: Any, schema: Schema) -> Any:
    model = schema.model
    if isinstance(value, list):
        return [_known(item, model.items) for item in value]
    fields = model.properties
    for part in model.parts:
        fields = fields | part.properties
    if isinstance(value, dict) and "title" in model.keywords and fields:
        return {name: _known(item, fields[name]) for name, item in value.items() if name in fields}
    return value
