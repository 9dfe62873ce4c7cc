"""A JSON Schema of a contract: its parts, and whether a value fits it."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import jsonschema_rs

from memock.schemas.bundle import ContractError, JsonObject, follow, resolve
from memock.schemas.mismatches import Mismatch, mismatch_finder
from memock.schemas.phrasing import show_place

_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}
_COMPONENT = re.compile("#/components/([^/]+)/([^/]+)")


class Schema:
    """One schema of a bundled document."""

    def __init__(self, document: JsonObject, node: JsonObject | bool) -> None:
        self._document = document
        self._family: dict[int, Schema] = {id(node): self}
        self.node: JsonObject = node if isinstance(node, dict) else {} if node else {"not": {}}
        self.keywords = resolve(document, self.node)

    def inner(self, node: JsonObject | bool) -> "Schema":
        """The schema of a node beneath this one. Each is made once, and so compiled once."""
        if id(node) not in self._family:
            schema = Schema(self._document, node)
            schema._family = self._family
            self._family[id(node)] = schema
        return self._family[id(node)]

    def listed(self, keyword: str) -> list["Schema"]:
        """Those that the node itself has under a keyword such as `oneOf`."""
        return [self.inner(node) for node in self.node.get(keyword, [])]

    @cached_property
    def bases(self) -> list["Schema"]:
        """Those that a value must fit too, by `$ref` and `allOf`."""
        targets = [follow(self._document, self.node["$ref"])] if "$ref" in self.node else []
        return [*map(self.inner, targets), *self.listed("allOf")]

    @cached_property
    def branches(self) -> list["Schema"]:
        """This, and every schema that it joins or chooses from."""
        found = [self]
        for schema in found:
            joined = (*schema.bases, *schema.listed("anyOf"), *schema.listed("oneOf"))
            found += [branch for branch in joined if branch not in found]
        return found

    @cached_property
    def types(self) -> list[str]:
        declared = self.keywords.get("type", [])
        return [declared] if isinstance(declared, str) else list(declared)

    @cached_property
    def possible_types(self) -> set[str]:
        """Those that any branch declares, or that its `enum` or `const` shows."""
        found = set()
        for branch in self.branches:
            values = branch.node.get("enum", [branch.node.get("const")])
            found |= {*branch.types, *(_JSON_TYPES.get(type(value), "") for value in values)}
        return found - {""}

    @cached_property
    def properties(self) -> dict[str, "Schema"]:
        declared = self.keywords.get("properties", {})
        return {name: self.inner(node) for name, node in declared.items()}

    @cached_property
    def fields(self) -> dict[str, "Schema"]:
        """The properties of every branch."""
        found: dict[str, Schema] = {}
        for branch in self.branches:
            found |= {name: field for name, field in branch.properties.items() if name not in found}
        return found

    @cached_property
    def items(self) -> "Schema":
        return self.inner(self.keywords.get("items", True))

    @cached_property
    def alternatives(self) -> list["Schema"]:
        return [self.inner(node) for node in self.keywords.get("anyOf", [])]

    @cached_property
    def parts(self) -> list["Schema"]:
        """The models that it narrows."""
        return [self.inner(node) for node in self.keywords.get("allOf", []) if "$ref" in node]

    @cached_property
    def model(self) -> "Schema":
        """For a schema that is another or null, that other."""
        others = [option for option in self.alternatives if option.types != ["null"]]
        return others[0] if len(others) == 1 else self

    def accepts(self, value: Any) -> bool:
        try:
            return self._quick_validator.is_valid(value)
        except ValueError:
            # jsonschema-rs cannot take a lone surrogate.
            return not self.mismatches(value)

    def mismatches(self, value: Any) -> list[Mismatch]:
        """Every way in which `value` breaks the schema."""
        return mismatch_finder(self.standalone, is_brief=False)(value)

    def first_mismatch(self, value: Any) -> Mismatch | None:
        """As `mismatches`, but quick enough for every request when the value is valid."""
        if self.accepts(value):
            return None
        return next(iter(self._brief_finder(value)), None)

    def check(self) -> None:
        """Raises now, not at the first value, if the schema itself is faulty."""
        _ = self._quick_validator

    @cached_property
    def standalone(self) -> JsonObject:
        """With all that it refers to."""
        document = self._document
        node = self.node | ({"$defs": document["$defs"]} if "$defs" in document else {})
        return node | {"components": components_reached(document, node)}

    @cached_property
    def _brief_finder(self) -> Callable[[Any], list[Mismatch]]:
        return mismatch_finder(self.standalone, is_brief=True)

    @cached_property
    def _quick_validator(self) -> jsonschema_rs.Draft202012Validator:
        try:
            return jsonschema_rs.Draft202012Validator(self.standalone, validate_formats=True)
        except jsonschema_rs.ValidationError as error:
            place = show_place(tuple(error.instance_path))
            raise ContractError(f"a schema is not valid: {place} {error.message}") from None
        except jsonschema_rs.ReferencingError as error:
            raise ContractError(error.message) from None


def components_reached(document: JsonObject, node: JsonObject) -> JsonObject:
    """The part of the document's `components` that `node` refers to, however indirectly."""
    reached: JsonObject = {}
    waiting: list[Any] = [node]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            waiting += value.values()
        elif isinstance(value, str) and (ref := _COMPONENT.match(value)):
            kind, name = ref.groups()
            declared = document.get("components", {}).get(kind, {})
            if name in declared and name not in reached.setdefault(kind, {}):
                reached[kind][name] = declared[name]
                waiting.append(declared[name])
    return reached
