"""Rewrites an OpenAPI file's schemas as JSON Schema 2020-12, with every `$ref` to a component.

Only the keywords named here are carried over, so none is left that a validator would fetch.
"""

import graphlib
import json
import re
from collections import deque
from collections.abc import Container, Iterator
from itertools import count
from typing import Any

from memock.schemas.bundle import ContractError, JsonObject
from memock.schemas.spec.keywords import value_keywords
from memock.schemas.spec.nodes import Node
from memock.schemas.validation import Schema

_PREFIX = "#/components/schemas/"
_CHOICES = ("anyOf", "oneOf")
_IN_PLACE = ("not", "if", "then", "else")
_OPEN_OR_CLOSED = ("additionalProperties", "unevaluatedProperties", "unevaluatedItems")
_SINGLES = (*_IN_PLACE, *_OPEN_OR_CLOSED, "items", "contains", "propertyNames")
_LISTS = (*_CHOICES, "allOf", "prefixItems")
_MAPS = ("properties", "patternProperties", "dependentSchemas")
_NOTES = {"title": str, "description": str, "default": object, "examples": list}
_MARKS = {"x_faker": str, "x_evidence": str, "x_varies": bool, "x_opaque": bool}
_MARKS |= {"x_sent_with": str, "x_singleton": bool}


class Models:
    """A model is written twice if requests and replies both use it, as their fields may differ."""

    def __init__(self, *, is_3_0: bool) -> None:
        self._is_3_0 = is_3_0
        self._names: dict[tuple[Node, bool], str] = {}
        self._origins: dict[str, Node] = {}
        self._waiting: deque[tuple[Node, bool]] = deque()
        self._soundness: dict[Node, bool] = {}

    def schema(self, node: Node, *, is_input: bool) -> JsonObject:
        if isinstance(node.value, bool):
            return {} if node.value else {"not": {}}
        if node["$dynamicRef"].value is not None:
            raise node.error("memock cannot follow a $dynamicRef; use a $ref")
        schema = node.picked(**_NOTES, **_MARKS)
        if examples := list(node.picked(example=object).values()):
            schema["examples"] = examples
        if is_ref := node["$ref"].value is not None:
            schema["$ref"] = self._reference(node.target(), is_input)
        if not (is_ref and self._is_3_0):
            schema |= value_keywords(node) | self._subschemas(node, is_input)
            _drop_other_direction(schema, node, is_input)
            _bind_tags(schema, node)
        return _or_null(schema) if node["nullable"].value is True else schema

    def is_sound(self, node: Node) -> bool:
        """Tries a reply's schema apart, since a flaw in a model shows only in `components`."""
        if node not in self._soundness:
            trial = Models(is_3_0=self._is_3_0)
            try:
                schema = trial.schema(node, is_input=False)
                Schema({"components": {"schemas": trial.components()}}, schema).check()
                self._soundness[node] = True
            except (ContractError, ValueError, RecursionError):
                self._soundness[node] = False
        return self._soundness[node]

    def components(self) -> JsonObject:
        """All the models that the schemas so far refer to, however indirectly."""
        models: JsonObject = {}
        while self._waiting:
            node, is_input = key = self._waiting.popleft()
            models[self._names[key]] = self.schema(node, is_input=is_input)
        _cut_inheritance_loops(models)
        try:
            graph = {name: list(_refs_in_place(model)) for name, model in models.items()}
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            loop = error.args[1][::-1]
            problem = f"is defined as itself ({' -> '.join(loop)}), so no value can be checked"
            raise self._origins[loop[0]].error(problem) from None
        return models

    def _reference(self, node: Node, is_input: bool) -> str:
        if (key := (node, is_input)) not in self._names:
            name = plain_name(str(node.place[-1]) if node.place else node.file.stem)
            self._names[key] = unused_name(name + "-Input" * is_input, self._origins)
            self._origins[self._names[key]] = node
            self._waiting.append(key)
        return _PREFIX + self._names[key]

    def _subschemas(self, node: Node, is_input: bool) -> JsonObject:
        found: JsonObject = {}
        for key, part in node.fields.items():
            if key in _OPEN_OR_CLOSED and isinstance(part.value, bool):
                found[key] = part.value
            elif key in _SINGLES:
                found[key] = self.schema(part, is_input=is_input)
            elif key in _LISTS and part.items:
                found[key] = [self.schema(item, is_input=is_input) for item in part.items]
            elif key in _MAPS:
                found[key] = {n: self.schema(f, is_input=is_input) for n, f in part.fields.items()}
        return found


def plain_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._-]+", "_", text).strip("_.") or "unnamed"


def unused_name(name: str, taken: Container[str]) -> str:
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(name for name in names if name not in taken)


def _drop_other_direction(schema: JsonObject, node: Node, is_input: bool) -> None:
    """A request need not have a readOnly field, and a reply has no writeOnly one."""
    mark = "readOnly" if is_input else "writeOnly"
    marked = {
        name for name, field in _fields(node) if any(p[mark].value is True for p in _parts(field))
    }
    for part in (schema, *schema.get("allOf", [])):
        if "required" in part:
            part["required"] = [name for name in part["required"] if name not in marked]
        for name in () if is_input else marked:
            part.get("properties", {}).pop(name, None)


def _bind_tags(schema: JsonObject, node: Node) -> None:
    """A discriminator says which values of a field choose each alternative."""
    if not isinstance(node["discriminator"].value, dict):
        return
    name, mapping = node["discriminator"]["propertyName"].text, node["discriminator"]["mapping"]
    for keyword in _CHOICES:
        for option, given in zip(schema.get(keyword, []), node[keyword].items, strict=True):
            if "$ref" in option and (tags := _tags(given, name, mapping)):
                option.setdefault("allOf", []).append({"properties": {name: {"enum": tags}}})


def _tags(option: Node, name: str, mapping: Node) -> list[Any]:
    """By default the model's name, unless the model's own `enum` or `const` rules that out."""
    ref = option["$ref"].text
    model = ref.rpartition("/")[2]
    if tags := [tag for tag, to in mapping.fields.items() if to.value in (ref, model)]:
        # A key is always text, but the field may be a number or a boolean.
        return [
            *tags,
            *(json.loads(t) for t in tags if re.fullmatch("true|false|0|[1-9][0-9]*", t)),
        ]
    rules = (part.value for key, field in _fields(option) if key == name for part in _parts(field))
    return (
        [model] if all(model in (r.get("enum") or [r.get("const", model)]) for r in rules) else []
    )


def _parts(node: Node) -> list[Node]:
    """The schema, and those that it takes in by `$ref` and `allOf`."""
    found = [node] if isinstance(node.value, dict) else []
    for part in found:
        bases = [*([part.target()] if part["$ref"].value else []), *part["allOf"].items]
        found += [base for base in bases if isinstance(base.value, dict) and base not in found]
    return found


def _fields(node: Node) -> Iterator[tuple[str, Node]]:
    return (pair for part in _parts(node) for pair in part["properties"].fields.items())


def _or_null(schema: JsonObject) -> JsonObject:
    if schema.keys() & {"$ref", "const", "allOf", *_CHOICES, *_IN_PLACE}:
        notes = {key: value for key, value in schema.items() if key in _NOTES}
        return notes | {"anyOf": [schema, {"type": "null"}]}
    if "type" in schema:
        types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        schema["type"] = list(dict.fromkeys([*types, "null"]))
    if "enum" in schema and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    return schema


def _cut_inheritance_loops(models: JsonObject) -> None:
    """Pet is one of Cat and Dog, and Cat is all of Pet. Then Cat takes only Pet's own rules."""
    for name, model in models.items():
        for index, part in enumerate(model.get("allOf", [])):
            parent = models.get(part.get("$ref", "").removeprefix(_PREFIX), {})
            options = (option for keyword in _CHOICES for option in parent.get(keyword, []))
            if any(option.get("$ref") == _PREFIX + name for option in options):
                model["allOf"][index] = {k: v for k, v in parent.items() if k not in _CHOICES}


def _refs_in_place(schema: Any) -> Iterator[str]:
    """The models that apply to the same value, not to a part of it."""
    if "$ref" in schema:
        yield schema["$ref"].removeprefix(_PREFIX)
    parts = [part for keyword in ("allOf", *_CHOICES) for part in schema.get(keyword, [])]
    parts += [schema[keyword] for keyword in _IN_PLACE if keyword in schema]
    for part in (*parts, *schema.get("dependentSchemas", {}).values()):
        yield from _refs_in_place(part)
