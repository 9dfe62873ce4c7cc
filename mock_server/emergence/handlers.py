"""Emergence's operations."""

from datetime import datetime
from typing import Any

from memock.fixtures.times import format_time
from memock.mock_server.emergence import model
from memock.mock_server.emergence.records import DEFAULT_PROJECT
from memock.mock_server.exchange import Call
from memock.schemas.validation import Schema


def get_memory_by_name(call: Call) -> Any:
    project_id = call.parameters["X-Project-ID"] or DEFAULT_PROJECT
    pack = model.find_pack(call, project_id, call.parameters["name"])
    memory = model.find_memory(call, pack, call.parameters["memory_name"])
    owner = {"organization_id": call.seed.uuid("emergence organisation"), "project_id": project_id}
    return _wire(vars(memory) | owner, call.operation.success.bodies["application/json"])


def _wire(value: Any, schema: Schema) -> Any:
    """A field of the contract that has no value is sent as its default, or as null."""
    if isinstance(value, datetime):
        return format_time(value)
    if not (schema.properties and isinstance(value, dict)):
        return value
    return {
        name: _wire(value.get(name, field.keywords.get("default")), field)
        for name, field in schema.properties.items()
        if name in value or "null" in field.types
    }
