"""Says where and how a value differs from a JSON Schema."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

import jsonschema_rs

from memock.schemas.bundle import JsonObject
from memock.schemas.phrasing import Place, show_place, show_value

if TYPE_CHECKING:
    from jsonschema import ValidationError

TAG_FIELD = "x-tag-field"
"""Beside a `oneOf` or an `anyOf`, it names the field that tells the branches apart."""

_TYPE_NAMES = {"array": "a list", "integer": "an integer", "null": "null", "object": "an object"}
_EXPECTATIONS = {
    "format": "the format {}",
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "multipleOf": "a multiple of {}",
    "minLength": "a length of at least {}",
    "maxLength": "a length of at most {}",
    "minItems": "at least {} items",
    "maxItems": "at most {} items",
    "uniqueItems": "no item twice",
    "minProperties": "at least {} keys",
    "maxProperties": "at most {} keys",
    "pattern": "text that matches {}",
}
_LONG_LIST = 100
_SIZE_RULES = ("maxLength", "minItems", "maxItems", "minProperties", "maxProperties")


@dataclass(frozen=True)
class Mismatch:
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


def mismatch_finder(schema: JsonObject, *, is_brief: bool) -> Callable[[Any], list[Mismatch]]:
    """`schema` refers to nothing outside itself. If brief, a long list gives one faulty item."""
    validator_class = _brief_class(schema) if is_brief else _validator_class()
    return partial(_find_mismatches, validator_class(schema))


def _find_mismatches(validator: Any, value: Any) -> list[Mismatch]:
    try:
        return list(dict.fromkeys(_explain(validator.iter_errors(value))))
    except (RecursionError, re.error):
        # Python's regular expressions lack some of JSON Schema's, as in `patternProperties`.
        return [Mismatch((), "schema", "a value that fits the schema", show_value(value))]


@cache
def _validator_class() -> Any:
    """jsonschema finds the place. Where it and jsonschema-rs could disagree, the latter decides."""
    # Imported late: a server that meets only valid data starts faster without it.
    from jsonschema import Draft202012Validator, ValidationError, validators

    def check(keyword: str, validator: Any, rule: Any, value: Any, _: Any) -> Iterator[Exception]:
        if isinstance(value, str | int | float) and not fits_rule(keyword, rule, value):
            yield ValidationError(keyword)

    keywords = {name: partial(check, name) for name in ("format", "pattern", "multipleOf")}
    return validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]


def _brief_class(root: JsonObject) -> Any:
    """jsonschema takes a minute over a million items, so jsonschema-rs picks the one to explain."""
    from jsonschema import validators

    usual = _validator_class()

    def check(keyword: str, validator: Any, rule: Any, value: Any, schema: Any) -> Iterator[Any]:
        if len(parts := _parts(keyword, value, schema)) <= _LONG_LIST or not isinstance(rule, dict):
            yield from usual.VALIDATORS[keyword](validator, rule, value, schema)
            return
        alone = {key: root[key] for key in ("$defs", "components") if key in root}
        quick = jsonschema_rs.Draft202012Validator(alone | {"allOf": [rule]}, validate_formats=True)
        for step in parts:
            with suppress(ValueError):  # a lone surrogate
                if quick.is_valid(value[step]):
                    continue
            if errors := list(validator.descend(value[step], rule, path=step)):
                yield from errors
                return

    keywords = {name: partial(check, name) for name in ("items", "additionalProperties")}
    return validators.extend(usual, keywords)  # type: ignore[no-untyped-call]


def _parts(keyword: str, value: Any, schema: JsonObject) -> Sequence[Any]:
    """The indexes or keys that the keyword is about."""
    if keyword == "items":
        is_list = isinstance(value, list)
        return range(len(value))[len(schema.get("prefixItems", ())) :] if is_list else ()
    is_plain = isinstance(value, dict) and "patternProperties" not in schema
    return [key for key in value if key not in schema.get("properties", {})] if is_plain else []


def fits_rule(keyword: str, rule: str | float, value: str | float) -> bool:
    # jsonschema-rs cannot take a lone surrogate.
    value = value.encode(errors="replace").decode() if isinstance(value, str) else value
    return _rule(keyword, rule).is_valid(value)


@lru_cache(maxsize=1024)
def _rule(keyword: str, rule: str | float) -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator({keyword: rule}, validate_formats=True)


def name_types(types: Iterable[str]) -> str:
    """Write ["string", "null"] as `a string or null`."""
    return " or ".join(_TYPE_NAMES.get(name, f"a {name}") for name in types)


def _explain(errors: Iterable["ValidationError"]) -> Iterator[Mismatch]:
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
                    yield Mismatch((*place, name), keyword, "a value", "nothing", evidence)
        elif keyword == "additionalProperties":
            patterns = marks.get("patternProperties", {})
            for name in value:
                is_matched = any(fits_rule("pattern", pattern, name) for pattern in patterns)
                if name not in marks.get("properties", {}) and not is_matched:
                    yield Mismatch((*place, name), keyword, "no such field", "one", evidence, code)
        elif keyword in ("anyOf", "oneOf") and (by_tag := _explain_by_tag(error)):
            yield from by_tag
        elif inner := _causes(error):
            yield from _explain(inner)
        else:
            seen = str(len(value)) if keyword in _SIZE_RULES else show_value(value)
            message = marks.get("x-error-message") if keyword == "pattern" else None
            yield Mismatch(place, keyword, _expectation(error), seen, evidence, code, message)


def _explain_by_tag(error: "ValidationError") -> list[Mismatch]:
    """The fault lies in the branch that the tag names, or else in the tag."""
    marks: Any = error.schema
    name, value = marks.get(TAG_FIELD), error.instance
    if name is None or not isinstance(value, dict):
        return []
    place = (*error.absolute_path, name)
    if name not in value:
        # A model may give its tag a default. If none requires it, the fault is elsewhere.
        is_needed = all(_requires(causes, name) for causes in _branches(error))
        return [Mismatch(place, "required", "a value", "nothing")] if is_needed else []
    wanted = [(causes, _other_tags(causes, name)) for causes in _branches(error)]
    if meant := [causes for causes, tags in wanted if tags is None]:
        return list(_explain(meant[0])) if len(meant) == 1 else []
    known = dict.fromkeys(str(tag) for _, tags in wanted for tag in tags or ())
    expected = f"one of {', '.join(known)}"
    return [Mismatch(place, "enum", expected, show_value(value[name]))] if known else []


def _branches(error: "ValidationError") -> list[list["ValidationError"]]:
    """Why each branch of a choice fails. It is empty if too many fit."""
    found: dict[object, list[ValidationError]] = {}
    for cause in error.context:
        found.setdefault(cause.relative_schema_path[0], []).append(cause)
    return list(found.values())


def _requires(causes: list["ValidationError"], name: str) -> bool:
    def does(cause: Any) -> bool:
        if cause.context:
            return all(_requires(inner, name) for inner in _branches(cause))
        return cause.validator == "required" and name in cause.validator_value

    return any(does(cause) for cause in causes if not cause.relative_path)


def _other_tags(causes: list["ValidationError"], name: str) -> list[Any] | None:
    """The tags that a branch wants in place of the value's. None if it takes the value's."""
    wanted: list[list[Any]] = []
    for cause in causes:
        rule: Any = cause.validator_value
        if list(cause.relative_path) == [name] and cause.validator in ("const", "enum"):
            wanted.append(rule if cause.validator == "enum" else [rule])
        elif not cause.relative_path and cause.validator == "type":
            wanted.append([])
        elif not cause.relative_path and cause.context:
            inner = [_other_tags(branch, name) for branch in _branches(cause)]
            wanted += [] if None in inner else [[tag for tags in inner for tag in tags or ()]]
    return min(wanted, key=len, default=None)


def _causes(error: "ValidationError") -> list["ValidationError"]:
    """A choice of schemas fails as a whole, but the cause lies in the one that was meant.

    That is the only one of the value's type, or else the only one whose tag the value has.
    """
    causes = error.context
    for rules, depth in ((("type",), 0), (("const", "enum"), 1)):
        misfits = (c for c in causes if c.validator in rules and len(c.relative_path) == depth)
        others = {cause.relative_schema_path[0] for cause in misfits}
        causes = [cause for cause in causes if cause.relative_schema_path[0] not in others]
        if len({cause.relative_schema_path[0] for cause in causes}) == 1:
            return causes
    return []


def _expectation(error: "ValidationError") -> str:
    rule: Any = error.validator_value
    is_choice = error.validator in ("anyOf", "oneOf")
    if is_choice and all(_only_requires(option) for option in rule):
        names = ", ".join(" with ".join(option["required"]) for option in rule)
        return f"a value for {'exactly ' if error.validator == 'oneOf' else ''}one of {names}"
    if is_choice and not error.context:
        return "a value that fits only one schema of its oneOf"
    if any(cause.relative_path or cause.validator == "required" for cause in error.context):
        return f"a value that fits one of the {len(rule)} schemas of its {error.validator}"
    if error.context:
        return " or ".join(dict.fromkeys(map(_expectation, error.context)))
    if error.validator is None or (error.validator == "not" and rule in (True, {})):
        return "no value"
    if error.validator == "type":
        return name_types([rule] if isinstance(rule, str) else rule)
    if error.validator == "const":
        return show_value(rule)
    if error.validator == "not" and "enum" in rule:
        return "none of " + ", ".join(map(str, rule["enum"]))
    if error.validator == "enum":
        return "one of " + ", ".join(str(option) for option in rule if option is not None)
    return _EXPECTATIONS.get(str(error.validator), f"{error.validator} {{}}").format(rule)


def _only_requires(option: object) -> bool:
    return isinstance(option, dict) and "required" in option and "type" not in option
