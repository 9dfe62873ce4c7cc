"""Reads a request's parameters as the contract types them."""

from typing import Any
from urllib.parse import unquote

from flask import Request

from memock.mock_server.pipeline.routing import RouteMatch
from memock.mock_server.refusals import BadParameter
from memock.schemas.mismatches import Mismatch
from memock.schemas.parameters import Parameter, texts_in
from memock.schemas.validation import Schema


def read_parameters(route: RouteMatch, request: Request) -> dict[str, Any]:
    """Parameters that the contract does not name are ignored."""
    values = {}
    for name, parameter in route.operation.parameters.items():
        if parameter.location == "path":
            texts = [_unescaped(parameter, route.path_values[name])]
        else:
            texts = texts_in(request, parameter.location, name)
        value, mismatch = parameter.read(texts)
        if mismatch:
            raise BadParameter(parameter, "" if value is None else texts[0], value, mismatch)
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
        mismatch = Mismatch((), "encoding", "UTF-8 text", escaped)
        raise BadParameter(parameter, escaped, escaped, mismatch) from None
