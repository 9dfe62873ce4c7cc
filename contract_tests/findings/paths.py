"""JSON paths such as `$.messages[*].content`: the values at one, and the model that declares it."""

import re
from typing import Any

from memock.schemas.phrasing import Place, show_place
from memock.schemas.validation import Schema

HEADER = "header "
"""Stands before the name of a reply's header, in the place of a path."""

_EVERY = "[*]"
_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}


def values_at(body: Any, path: str) -> list[Any]:
    """Whatever is missing, null or of another kind than the path expects is left out."""
    found = [body]
    for step in _steps(path):
        if step == _EVERY:
            found = [item for value in found if isinstance(value, list) for item in value]
        else:
            found = [value.get(step) for value in found if isinstance(value, dict)]
    return [value for value in found if value is not None]


def json_type(value: Any) -> str:
    return _TYPES.get(type(value), "number")


def exact(place: Place) -> str:
    return show_place(("$", *place))


def general(schema: Schema, place: Place) -> str:
    """With no index, and none of the keys that users choose."""
    path = "$"
    for step in place:
        schema = schema.model
        if isinstance(step, int):
            path, schema = path + _EVERY, schema.items
        elif step in schema.fields:
            path, schema = f"{path}.{step}", schema.fields[step]
        else:
            return f"{path}.*"
    return path


def field_of(schema: Schema, path: str) -> tuple[str | None, str | None, str]:
    """The same for one field of one model, whichever reply holds it, and however deep."""
    steps = _steps(path)
    owner, start = schema.model, 0
    for index, step in enumerate(steps):
        schema = schema.model
        if "title" in schema.keywords:
            owner, start = schema, index
        if step != _EVERY and step not in schema.fields:
            break
        schema = schema.items if step == _EVERY else schema.fields[step]
    # The generations of an API have different models of one title.
    return owner.keywords.get("title"), owner.keywords.get("description"), ".".join(steps[start:])


def is_within(path: str, outer: str) -> bool:
    return path == outer or path.startswith((f"{outer}.", f"{outer}["))


def _steps(path: str) -> list[str]:
    return re.findall(r"\[\*\]|[^.\[]+", path.removeprefix("$"))
