"""Reads a request's parameters as the contract types them."""

from typing import Any
from urllib.parse import unquote

from flask import Request

from memock.mock_server.pipeline.routing import Route
from memock.mock_server.refusals import BadParameter
from memock.schemas.parameters import Parameter, texts_in
from memock.schemas.validation import Schema
from memock.schemas.violations import Violation


def read_parameters(route: Route, request: Request) -> dict[str, Any]:
    """Parameters that the contract does not name are ignored."""
    values = {}
    for name, parameter in route.operation.parameters.items():
        if parameter.location == "path":
            texts = [_unescaped(parameter, route.path_values[name])]
        else:
            texts = texts_in(request, parameter.location, name)
        value, violation = parameter.read(texts)
        if violation:
            raise BadParameter(parameter, "" if value is None else texts[0], value, violation)
        values[name] = canonical(value, parameter.schema)
    return values


def canonical(value: Any, schema: Schema) -> Any:
    """One form for a valid value that has several: 5.0 is an integer, and a UUID has no case."""
    if isinstance(value, float) and value.is_integer() and "integer" in schema.types:
        return int(value)
    is_uuid = isinstance(value, str) and schema.keywords.get("format") == "uuid"
    return value.lower() if is_uuid else value


def _unescaped(parameter: Parameter, escaped: str) -> str:
    try:
        return unquote(escaped, errors="strict")
    except UnicodeDecodeError:
        violation = Violation((), "encoding", "UTF-8 text", escaped)
        raise BadParameter(parameter, escaped, escaped, violation) from None
