"""Fields that a body's schema allows and does not name.

To draw them afresh for every object takes schemathesis longer than all the named fields do. So the
objects are closed while they are drawn, and then get unknown fields from one draw that all share.
"""

import json
from collections.abc import Sequence
from itertools import filterfalse, islice
from random import Random
from typing import Any

from memock.schemas.bodies import JSON
from memock.schemas.bundle import JsonObject
from memock.schemas.validation import Schema

_ANY_OBJECT = {"required": True, "content": {JSON: {"schema": {"type": "object"}}}}
DOCUMENT = json.dumps({"openapi": "3.1.0", "paths": {"/": {"post": {"requestBody": _ANY_OBJECT}}}})
"""For the shared draw."""

_EVERY_DEPTH = 100
_ABOUT_OTHER_FIELDS = {
    "additionalProperties",
    "unevaluatedProperties",
    "patternProperties",
    "propertyNames",
    "minProperties",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "not",
    "enum",
    "const",
}


def close(top: Schema) -> None:
    """Changes the nodes, so that they allow some of what they did, and nothing new."""
    values = [top]
    for value in values:
        inner = (s for b in value.branches for s in (*b.properties.values(), *_items(b)))
        values += [schema for schema in dict.fromkeys(inner) if schema not in values]
    branches = {branch for value in values for branch in value.branches}
    if any("oneOf" in branch.node for branch in branches):
        # A value that fitted two of its branches, and so was invalid, might then fit one.
        return
    # A model that another extends must let the other's fields in.
    extending = (b for b in branches if b.node.keys() & {"properties", "allOf", "required"})
    parts = {part for branch in extending for part in branch.branches[1:]}
    models = [b for b in branches - parts if "properties" in b.node and _is_plain(b)]
    for model, names in [(model, _names(model)) for model in models]:
        model.node["properties"] |= {n: {} for n in names if n not in model.node["properties"]}
        model.node["additionalProperties"] = False


class Pool:
    def __init__(self, cases: Sequence[JsonObject], schema: Schema, seed: str) -> None:
        self._objects = [case["body"] for case in cases]
        self._schema, self._random = schema, Random(seed)

    def widened(self, body: Any) -> Any:
        """With unknown fields, if that leaves it as valid or invalid as it was."""
        if not isinstance(body, dict | list):
            return body
        was_valid = self._schema.accepts(body)
        tries = (self._added(body, depth) for depth in (_EVERY_DEPTH, 1))
        return next((wider for wider in tries if self._schema.accepts(wider) == was_valid), body)

    def spoiled(self, valid: Sequence[Any]) -> list[Any]:
        """One of them that unknown fields make invalid, if there is one."""
        tries = (self._added(body, _EVERY_DEPTH) for body in valid if isinstance(body, dict | list))
        return list(islice(filterfalse(self._schema.accepts, tries), 1))

    def _added(self, value: Any, depth: int) -> Any:
        if depth and isinstance(value, list):
            return [self._added(item, depth) for item in value]
        if not (depth and isinstance(value, dict)):
            return value
        own = {name: self._added(item, depth - 1) for name, item in value.items()}
        return self._random.choice(self._objects) | own


def _items(schema: Schema) -> list[Schema]:
    return [schema.items] if isinstance(schema.node.get("items"), dict) else []


def _is_plain(model: Schema) -> bool:
    conditions = {"if"} if _conditions_are_named(model) else set()
    return not any(b.node.keys() & (_ABOUT_OTHER_FIELDS - conditions) for b in model.branches)


def _conditions_are_named(model: Schema) -> bool:
    clauses = (b.node.get(key) for b in model.branches for key in ("if", "then", "else"))
    return all(
        isinstance(clause, dict)
        and clause.keys() <= {"required", "properties", "description"}
        and set(clause.get("required", ())) <= model.fields.keys()
        for clause in clauses
        if clause is not None
    )


def _names(model: Schema) -> list[str]:
    return [*model.fields, *(name for b in model.branches for name in b.node.get("required", ()))]
