"""Rewrites the keywords of a schema that hold no other schema."""

import re

import jsonschema_rs

from memock.schemas.bundle import JsonObject
from memock.schemas.spec.nodes import Node, is_inert

_KEYWORDS = frozenset(
    """type enum const format pattern multipleOf minimum maximum exclusiveMinimum exclusiveMaximum
    minLength maxLength minItems maxItems uniqueItems minContains maxContains minProperties
    maxProperties required dependentRequired""".split()  # noqa: SIM905
)
_FORMATS = frozenset(
    """date-time date time duration email idn-email hostname idn-hostname ipv4 ipv6 uri iri uuid
    uri-reference iri-reference uri-template json-pointer relative-json-pointer regex""".split()  # noqa: SIM905
)
_PATTERN_TOKENS = re.compile(r"\\[pPux]\{[\w=]+\}|\\[dsw]-|\\.|\{[0-9]+,?[0-9]*\}|[{}]")
_SPELLINGS = {"{": r"\{", "}": r"\}", r"\A": "^", r"\Z": "$"} | {
    rf"\{kind}-": rf"\{kind}\-" for kind in "dsw"
}
"""For what JavaScript or Python takes in a pattern, and jsonschema-rs refuses."""


def value_keywords(node: Node) -> JsonObject:
    given = node.value or {}
    rules = {k: v for k, v in given.items() if k in _KEYWORDS and (v is not None or k == "const")}
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(rules.get(flag), bool) and rules.pop(flag) and bound in rules:
            rules[flag] = rules.pop(bound)
    if isinstance(rules.get("type"), list):
        rules["type"] = ["null" if name is None else name for name in rules["type"]]
    if isinstance(rules.get("pattern"), str):
        rules["pattern"] = _PATTERN_TOKENS.sub(
            lambda m: _SPELLINGS.get(m[0], m[0]), rules["pattern"]
        )
    if not is_inert(rules):
        raise node.error("memock takes no enum or const that holds a $ref, or is not JSON")
    patterns = dict.fromkeys(node["patternProperties"].fields, True)
    try:
        jsonschema_rs.Draft202012Validator(rules | {"patternProperties": patterns})
    except jsonschema_rs.ValidationError as error:
        key = str(error.instance_path[0]) if error.instance_path else "pattern"
        raise node[key].error(f"is not valid in a schema: {error.message}") from None
    except ValueError as error:
        raise node.error(f"is not a valid schema: {error}") from None
    return _with_known_format(rules)


def _with_known_format(rules: JsonObject) -> JsonObject:
    """Tools disagree on the formats that JSON Schema lacks, so those become bounds or a hint."""
    if "format" in rules and rules["format"] not in _FORMATS:
        rules["x-format"] = rules.pop("format")
        if bits := {"int32": 31, "int64": 63}.get(rules["x-format"]):
            return {"minimum": -(2**bits), "maximum": 2**bits - 1} | rules
    return rules
