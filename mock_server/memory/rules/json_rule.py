"""The rule that turns a JSON episode into statements: one for each field."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memock.mock_server.memory.extraction import Statement

_NAMING_KEYS = ("name", "title", "key", "id")
_LONGEST_NAME = 60
_LONGEST_PATH = 200
"""Every item of a list repeats the keys above it. Of more, the nearest are kept."""


def read_json(
    value: Any, subject: str | None, path: tuple[str, ...] = (), *, is_sole: bool = False
) -> Iterator[Statement]:
    """An object that has a name is a subject. The fields of any other belong to `subject`."""
    match value:
        case dict():
            naming_key = next((key for key in _NAMING_KEYS if _is_name(value.get(key))), None)
            if naming_key:
                name = str(value[naming_key])
                if path and name.isdecimal():
                    name = f"{path[-1][-_LONGEST_PATH:]} {name}"  # customer 1 is not order 1
                if path or len(value) == 1:
                    yield _field(subject, path or (naming_key,), name, is_sole)
                subject, path, is_sole = name, (), True
            for key, item in value.items():
                if key != naming_key:
                    yield from read_json(item, subject, (*path, key), is_sole=is_sole)
        case list():
            for item in value:
                yield from read_json(item, subject, path)
        case str() | int() | float() if value != "":
            yield _field(subject, path or ("data",), value, is_sole)


def _is_name(value: Any) -> bool:
    return type(value) in (str, int) and 0 < len(str(value).strip()) <= _LONGEST_NAME


def _field(subject: str | None, path: tuple[str, ...], value: Any, is_sole: bool) -> Statement:
    words = " ".join(path)[-_LONGEST_PATH:].replace("_", " ")
    text = value if isinstance(value, str) else json.dumps(value)
    return Statement(
        sentence=f"{subject}'s {words} is {text}" if subject else f"The {words} is {text}",
        subject=subject,
        relation="HAS_" + re.sub(r"\W+", "_", words).upper(),
        target=value if isinstance(value, str) and _is_name(value) else None,
        is_sole=is_sole,
        attributes={"_".join(path): value},
    )
