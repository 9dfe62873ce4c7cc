"""The rule that turns a JSON episode into statements: one for each field or record."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memock.mock_server.memory.extraction import Statement

_NAMING_KEYS = ("name", "title", "key", "id")
_IDENTIFYING_KEY = re.compile(
    r"(?!user|customer|account|member|client|patient|employee|contact|profile|session)"
    r"(?:(?i:sku|isbn|slug|\w+_id)|\w+Id)"
)
"""The id of a person is left out, since such an object most likely describes the user."""
_NAMING_FIELDS = 3
"""So many fields name the node of a record that has no identifying one."""
_LONGEST_NAME = 60
_LONGEST_PATH = 200
"""Every item of a list repeats the keys above it. Of more, the nearest are kept."""


def read_json(
    value: Any, subject: str | None, path: tuple[str, ...] = (), *, is_sole: bool = False
) -> Iterator[Statement]:
    """An object that has a name is a subject. The fields of any other belong to `subject`."""
    match value:
        case dict() if not path and _is_record(value) and any(map(_identifies, value)):
            yield from _read_record(value, subject, path)
        case dict():
            if naming_key := _naming_key(value):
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
                if isinstance(item, list) and len(item) > 1 and not _holds_objects(item):
                    yield _field(subject, path or ("data",), item, is_sole=False)  # a table's row
                else:
                    read = _read_record if _is_record(item) else read_json
                    yield from read(item, subject, path)
        case str() | int() | float() if value != "":
            yield _field(subject, path or ("data",), value, is_sole)


def _read_record(record: Any, owner: str | None, path: tuple[str, ...]) -> Iterator[Statement]:
    """One statement has all its plain fields, since no name could tell it from the next record."""
    fields = dict(_fields(record))
    plain = {keys: value for keys, value in fields.items() if not _holds_objects(value)}
    told = {keys: f"{_words(keys)} {_text(value)}" for keys, value in plain.items()}
    names = [text for keys, text in told.items() if _identifies(keys[0])]
    name = ", ".join(names or list(told.values())[:_NAMING_FIELDS])[:_LONGEST_NAME].strip()
    if name:
        opening = f"{owner} has" if owner else "There is"
        place = f" in {_words(path)}" if path else ""
        yield Statement(
            f"{opening} a record{place} with {', '.join(told.values())}",
            subject=name,
            relation="BELONGS_TO",
            target=owner,
            attributes={"_".join(keys): value for keys, value in plain.items()},
        )
    for keys in (keys for keys in fields if keys not in plain):
        yield from read_json(fields[keys], name or owner, keys)


def _fields(record: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """With those of the nameless objects in it."""
    for key, value in record.items():
        if isinstance(value, dict) and not _naming_key(value):
            yield from _fields(value, (*path, key))
        elif value not in (None, "", []):
            yield (*path, key), value


def _holds_objects(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return any(isinstance(item, dict | list) for item in items)


def _is_record(value: Any) -> bool:
    return isinstance(value, dict) and len(value) > 1 and not _naming_key(value)


def _identifies(key: str) -> bool:
    return bool(_IDENTIFYING_KEY.fullmatch(key))


def _naming_key(value: dict[str, Any]) -> str | None:
    return next((key for key in _NAMING_KEYS if _is_name(value.get(key))), None)


def _words(path: tuple[str, ...]) -> str:
    return " ".join(path)[-_LONGEST_PATH:].replace("_", " ")


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _is_name(value: Any) -> bool:
    return type(value) in (str, int) and 0 < len(str(value).strip()) <= _LONGEST_NAME


def _field(subject: str | None, path: tuple[str, ...], value: Any, is_sole: bool) -> Statement:
    words, text = _words(path), _text(value)
    return Statement(
        sentence=f"{subject}'s {words} is {text}" if subject else f"The {words} is {text}",
        subject=subject,
        relation="HAS_" + re.sub(r"\W+", "_", words).upper(),
        target=value if isinstance(value, str) and _is_name(value) else None,
        is_sole=is_sole,
        attributes={"_".join(path): value},
    )
