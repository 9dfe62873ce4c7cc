"""Rewrites the headers of a response. Files are often careless here, so no flaw is an error."""

import re
from contextlib import suppress

from memock.schemas.bundle import ContractError, JsonObject
from memock.schemas.spec.models import Models
from memock.schemas.spec.nodes import Node

_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def rewrite_headers(node: Node, models: Models) -> JsonObject:
    """Of two names that differ only in case, the first is kept."""
    found: JsonObject = {}
    for name, given in node.fields.items() if isinstance(node.value, dict) else ():
        if _NAME.fullmatch(name) and name.lower() not in map(str.lower, found):
            with suppress(ContractError):
                found[name] = _header(given.resolved(), models)
    return found


def _header(node: Node, models: Models) -> JsonObject:
    header = node.picked(required=bool) | node.example
    with suppress(ContractError):
        for media_type, body in node["content"].fields.items():
            return header | {"content": {media_type: {"schema": _schema(body, models)}}}
    return header | {"schema": _schema(node, models)}


def _schema(owner: Node, models: Models) -> JsonObject:
    node = owner["schema"]
    return models.schema(node, is_input=False) if models.is_sound(node) else {}
