"""Reads a request's parameters as the contract types them."""

import math
import re
from typing import Any
from urllib.parse import unquote

from flask import Request

from memock.mock_server.refusals import BadParameter
from memock.schemas.contract import Operation, Parameter
from memock.schemas.validation import Schema, Violation

# Python's own int() and float() also take "1_000", "nan" and the digits of other scripts.
_INTEGER = re.compile(r"[-+]?[0-9]{1,400}")
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_BOOLEANS = {"true": True, "false": False}


def read_parameters(operation: Operation, request: Request) -> dict[str, Any]:
    """Parameters that the contract does not name are ignored."""
    return {
        name: _value(parameter, _text(parameter, request))
        for name, parameter in operation.parameters.items()
    }


def canonical(value: Any, schema: Schema) -> Any:
    """One form for a valid value that has several: 5.0 is an integer, and a UUID has no case."""
    if isinstance(value, float) and "integer" in schema.types:
        return int(value)
    return value.lower() if value and schema.keywords.get("format") == "uuid" else value


def _text(parameter: Parameter, request: Request) -> str | None:
    if parameter.location == "header":
        return request.headers.get(parameter.name)
    if parameter.location == "query":
        return request.args.get(parameter.name)
    escaped = (request.view_args or {})[parameter.name]
    try:
        return unquote(escaped, errors="strict")
    except UnicodeDecodeError:
        violation = Violation((), "encoding", "UTF-8 text", escaped)
        raise BadParameter(parameter, escaped, escaped, violation) from None


def _value(parameter: Parameter, text: str | None) -> Any:
    if text is None or (parameter.allows_empty and not text.strip()):
        if parameter.required:
            raise BadParameter(parameter, "", None, Violation((), "required", "a value", "nothing"))
        return parameter.default
    value = _typed(text, parameter.schema.types)
    if violation := parameter.schema.first_violation(value):
        raise BadParameter(parameter, text, value, violation)
    return canonical(value, parameter.schema)


def _typed(text: str, types: list[str]) -> Any:
    """Text that is not of the declared type stays text, for validation to refuse."""
    bare = text.strip()
    if "integer" in types and _INTEGER.fullmatch(bare):
        return int(bare)
    if "number" in types and _NUMBER.fullmatch(bare) and math.isfinite(float(bare)):
        return float(bare)
    return _BOOLEANS.get(bare, text) if "boolean" in types else text
