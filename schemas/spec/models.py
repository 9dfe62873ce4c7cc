"""Rewrites an OpenAPI file's schemas as JSON Schema 2020-12, with every `$ref` to a component.

Only the keywords named here are carried over, so none is left that a validator would fetch.
"""

import graphlib
import re
from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from memock.schemas.bundle import ContractError, JsonObject
from memock.schemas.mismatches import TAG_FIELD
from memock.schemas.spec.discriminators import Discriminator, in_force
from memock.schemas.spec.families import CHOICES, Families, fields, options, parts
from memock.schemas.spec.keywords import value_keywords
from memock.schemas.spec.nodes import Node
from memock.schemas.validation import Schema

_PREFIX = "#/components/schemas/"
_IN_PLACE = ("not", "if", "then", "else")
_OPEN_OR_CLOSED = ("additionalProperties", "unevaluatedProperties", "unevaluatedItems")
_SINGLES = (*_IN_PLACE, *_OPEN_OR_CLOSED, "items", "contains", "propertyNames")
_LISTS = ("allOf", "prefixItems")
_MAPS = ("properties", "patternProperties", "dependentSchemas")
_NOTES = {"title": str, "description": str, "default": object, "examples": list}
_MARKS = {"x_faker": str, "x_evidence": str, "x_varies": bool, "x_opaque": bool}
_MARKS |= {"x_sent_with": str, "x_singleton": bool}


@dataclass(frozen=True)
class _Use:
    """What decides how a schema is written, besides the schema itself."""

    is_input: bool
    discriminators: tuple[Discriminator, ...] = ()
    """Those of the choices that it is a branch of."""
    decided: frozenset[Node] = frozenset()
    """The parts whose choice a model has made, by extending them."""


class Models:
    """A model is written once for each use, as a request's fields and a reply's may differ."""

    def __init__(self, *, is_3_0: bool) -> None:
        self._is_3_0 = is_3_0
        self._families = Families()
        self._names: dict[tuple[Node, _Use], str] = {}
        self._origins: dict[str, Node] = {}
        self._waiting: deque[tuple[Node, _Use]] = deque()
        self._soundness: dict[Node, bool] = {}

    def schema(self, node: Node, *, is_input: bool) -> JsonObject:
        return self._schema(node, _Use(is_input))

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
            key = self._waiting.popleft()
            models[self._names[key]] = self._schema(*key)
        try:
            graph = {name: list(_refs_in_place(model)) for name, model in models.items()}
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            loop = error.args[1][::-1]
            problem = f"is defined as itself ({' -> '.join(loop)}), so no value can be checked"
            raise self._origins[loop[0]].error(problem) from None
        return models

    def _schema(self, node: Node, use: _Use) -> JsonObject:
        if isinstance(node.value, bool):
            return {} if node.value else {"not": {}}
        if node["$dynamicRef"].value is not None:
            raise node.error("memock cannot follow a $dynamicRef; use a $ref")
        use = replace(use, decided=use.decided | self._families.parents(node))
        schema = node.picked(**_NOTES, **_MARKS)
        if examples := list(node.picked(example=object).values()):
            schema["examples"] = examples
        if is_ref := node["$ref"].value is not None:
            schema["$ref"] = self._reference(node.target(), use)
        if not (is_ref and self._is_3_0):
            schema |= value_keywords(node) | self._subschemas(node, use)
            _drop_other_direction(schema, node, use.is_input)
        return _or_null(schema) if node["nullable"].value is True else schema

    def _reference(self, node: Node, use: _Use) -> str:
        own = set(parts(node)) - self._families.parents(node)
        decided = use.decided & own
        is_choice = any(map(options, own - decided))
        use = _Use(use.is_input, use.discriminators if is_choice else (), decided)
        if (key := (node, use)) not in self._names:
            name = plain_name(str(node.place[-1]) if node.place else node.file.stem)
            self._names[key] = unused_name(name + "-Input" * use.is_input, self._origins)
            self._origins[self._names[key]] = node
            self._waiting.append(key)
        return _PREFIX + self._names[key]

    def _subschemas(self, node: Node, use: _Use) -> JsonObject:
        found: JsonObject = {}
        apart = _Use(use.is_input)
        for key, part in node.fields.items():
            if key in _OPEN_OR_CLOSED and isinstance(part.value, bool):
                found[key] = part.value
            elif key in _SINGLES:
                found[key] = self._schema(part, apart)
            elif key in CHOICES and part.items and node not in use.decided:
                found |= self._choice(node, key, use)
            elif key in _LISTS and part.items:
                found[key] = [self._schema(i, use if key == "allOf" else apart) for i in part.items]
            elif key in _MAPS:
                found[key] = {name: self._schema(f, apart) for name, f in part.fields.items()}
        return found

    def _choice(self, node: Node, keyword: str, use: _Use) -> JsonObject:
        """A discriminator says which values of a field choose each branch."""
        discriminators, given = in_force(node, use.discriminators), node[keyword].items
        branches = []
        for option in given:
            if discriminators and self._families.is_choice(option):
                inner = tuple(each.within(option) for each in discriminators)
                branches.append(self._schema(option, _Use(use.is_input, inner)))
                continue
            branches.append(branch := self._schema(option, _Use(use.is_input)))
            for each in discriminators:
                if tags := each.tags(option, given):
                    rule = {"properties": {each.name: {"enum": tags}}}
                    branch.setdefault("allOf", []).append(rule)
        mark = {TAG_FIELD: discriminators[-1].name} if discriminators else {}
        return {keyword: branches} | mark


def plain_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._-]+", "_", text).strip("_.") or "unnamed"


def unused_name(name: str, taken: Container[str]) -> str:
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(name for name in names if name not in taken)


def _drop_other_direction(schema: JsonObject, node: Node, is_input: bool) -> None:
    """A request need not have a readOnly field, and a reply has no writeOnly one."""
    mark = "readOnly" if is_input else "writeOnly"
    marked = {
        name for name, field in fields(node) if any(p[mark].value is True for p in parts(field))
    }
    for part in (schema, *schema.get("allOf", [])):
        if "required" in part:
            part["required"] = [name for name in part["required"] if name not in marked]
        for name in () if is_input else marked:
            part.get("properties", {}).pop(name, None)


def _or_null(schema: JsonObject) -> JsonObject:
    if schema.keys() & {"$ref", "const", "allOf", *CHOICES, *_IN_PLACE}:
        notes = {key: value for key, value in schema.items() if key in _NOTES}
        return notes | {"anyOf": [schema, {"type": "null"}]}
    if "type" in schema:
        types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        schema["type"] = list(dict.fromkeys([*types, "null"]))
    if "enum" in schema and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    return schema


def _refs_in_place(schema: Any) -> Iterator[str]:
    """The models that apply to the same value, not to a part of it."""
    if "$ref" in schema:
        yield schema["$ref"].removeprefix(_PREFIX)
    inner = [part for keyword in ("allOf", *CHOICES) for part in schema.get(keyword, [])]
    inner += [schema[keyword] for keyword in _IN_PLACE if keyword in schema]
    for part in (*inner, *schema.get("dependentSchemas", {}).values()):
        yield from _refs_in_place(part)
