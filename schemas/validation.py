"""Holds a value against a JSON Schema, and says where and how it differs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import jsonschema_rs

from memock.schemas.bundle import ContractError, JsonObject, resolve
from memock.schemas.phrasing import Place, show_place, show_value

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPE_NAMES = {"array": "a list", "integer": "an integer", "null": "null", "object": "an object"}
_EXPECTATIONS = {
    "format": "the format {}",
    "minimum": "at least {}",
    "maximum": "at most {}",
    "minLength": "a length of at least {}",
    "maxLength": "a length of at most {}",
    "minItems": "at least {} items",
    "maxItems": "at most {} items",
    "maxProperties": "at most {} keys",
    "pattern": "text that matches {}",
}
_SIZE_RULES = ("maxLength", "minItems", "maxItems", "maxProperties")
_COMPONENT = re.compile("#/components/([^/]+)/([^/]+)")


@dataclass(frozen=True)
class Violation:
    place: Place
    keyword: str
    expected: str
    seen: str
    evidence: str | None = None
    """The `x-evidence` of the broken rule, where the rule has a mark of its own."""
    code: str | None = None
    """Its `x-error-code`, where the vendor has a name for breaking it."""
    message: str | None = None
    """Its `x-error-message`, where the vendor's words for that are known."""

    @property
    def problem(self) -> str:
        return f"expected {self.expected}, got {self.seen}"

    def __str__(self) -> str:
        return f"{show_place(self.place)}: {self.problem}" if self.place else self.problem


class Schema:
    """One schema of a bundled document."""

    def __init__(self, document: JsonObject, node: JsonObject) -> None:
        self._document = document
        self.node = node
        self.keywords = resolve(document, node)

    @cached_property
    def types(self) -> list[str]:
        declared = self.keywords.get("type", [])
        return [declared] if isinstance(declared, str) else list(declared)

    @cached_property
    def properties(self) -> dict[str, "Schema"]:
        declared = self.keywords.get("properties", {})
        return {name: Schema(self._document, node) for name, node in declared.items()}

    @cached_property
    def items(self) -> "Schema":
        return Schema(self._document, self.keywords.get("items", {}))

    @cached_property
    def alternatives(self) -> list["Schema"]:
        return [Schema(self._document, node) for node in self.keywords.get("anyOf", [])]

    @cached_property
    def parts(self) -> list["Schema"]:
        """The models that it narrows."""
        nodes = self.keywords.get("allOf", [])
        return [Schema(self._document, node) for node in nodes if "$ref" in node]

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
            return not self.violations(value)

    def violations(self, value: Any) -> list[Violation]:
        """Every way in which `value` breaks the schema."""
        # Imported late: a server that meets only valid data starts faster without it.
        from jsonschema import Draft202012Validator as Validator

        validator = Validator(self._standalone, format_checker=Validator.FORMAT_CHECKER)
        return list(dict.fromkeys(_explain(validator.iter_errors(value))))

    def first_violation(self, value: Any) -> Violation | None:
        """As `violations`, but quick enough for every request when the value is valid."""
        if self.accepts(value):
            return None
        return next(iter(self.violations(value)), None)

    def check(self) -> None:
        """Raises now, not at the first value, if the schema itself is faulty."""
        try:
            _ = self._quick_validator
        except jsonschema_rs.ValidationError as error:
            place = show_place(tuple(error.instance_path))
            raise ContractError(f"a schema is not valid: {place} {error.message}") from None
        except jsonschema_rs.ReferencingError as error:
            raise ContractError(error.message) from None

    @cached_property
    def _standalone(self) -> JsonObject:
        document = self._document
        node = self.node | ({"$defs": document["$defs"]} if "$defs" in document else {})
        return node | {"components": components_reached(document, node)}

    @cached_property
    def _quick_validator(self) -> jsonschema_rs.Draft202012Validator:
        return jsonschema_rs.Draft202012Validator(self._standalone, validate_formats=True)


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


def name_types(types: Iterable[str]) -> str:
    """Write ["string", "null"] as `a string or null`."""
    return " or ".join(_TYPE_NAMES.get(name, f"a {name}") for name in types)


def _explain(errors: Iterable["ValidationError"]) -> Iterator[Violation]:
    for error in errors:
        place = tuple(error.absolute_path)
        keyword = str(error.validator)
        rule: Any = error.validator_value
        value: Any = error.instance
        marks = error.schema if isinstance(error.schema, dict) else {}
        evidence, code = marks.get("x-evidence"), marks.get("x-error-code")
        if keyword == "required":
            for name in rule:
                if name not in value:
                    yield Violation((*place, name), keyword, "a value", "nothing", evidence)
        elif keyword == "additionalProperties":
            for name in value:
                if name not in marks.get("properties", {}):
                    yield Violation((*place, name), keyword, "no such field", "one", evidence, code)
        elif inner := _causes(error):
            yield from _explain(inner)
        else:
            seen = str(len(value)) if keyword in _SIZE_RULES else show_value(value)
            message = marks.get("x-error-message") if keyword == "pattern" else None
            yield Violation(place, keyword, _expectation(error), seen, evidence, code, message)


def _causes(error: "ValidationError") -> list["ValidationError"]:
    """A nullable model fails as a whole, but the cause lies in the model's own rules."""
    causes = [cause for cause in error.context if cause.relative_path or cause.validator != "type"]
    return causes if len({cause.relative_schema_path[0] for cause in causes}) == 1 else []


def _expectation(error: "ValidationError") -> str:
    rule: Any = error.validator_value
    if error.validator in ("anyOf", "oneOf") and all("required" in option for option in rule):
        names = ", ".join(" with ".join(option["required"]) for option in rule)
        return f"a value for {'exactly ' if error.validator == 'oneOf' else ''}one of {names}"
    if error.context:
        return " or ".join(_expectation(cause) for cause in error.context)
    if error.validator == "type":
        return name_types([rule] if isinstance(rule, str) else rule)
    if error.validator == "const":
        return show_value(rule)
    if error.validator == "not" and "enum" in rule:
        return "none of " + ", ".join(map(str, rule["enum"]))
    if error.validator == "enum":
        return "one of " + ", ".join(str(option) for option in rule if option is not None)
    return _EXPECTATIONS.get(str(error.validator), f"{error.validator} {{}}").format(rule)
