"""An in-memory SQLite database whose rows are dataclass records."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import Field, fields
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, ClassVar, Protocol, TypeVar, get_args, get_origin


class Record(Protocol):
    """A dataclass whose fields are the columns of `table`."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    table: ClassVar[str]


R = TypeVar("R", bound=Record)


class DuplicateError(Exception):
    """A record repeats the unique columns of another. The message is the last one's name."""


_DECODERS: dict[type, Callable[[Any], Any]] = {
    bool: bool,
    datetime: datetime.fromisoformat,
    dict: json.loads,
    list: json.loads,
}


class Database:
    """Not thread-safe: its workspace holds the lock."""

    def __init__(self) -> None:
        self.connection = sqlite3.connect(":memory:", check_same_thread=False)

    def copy(self) -> "Database":
        twin = Database()
        self.connection.backup(twin.connection)
        return twin

    def insert(self, record: Record) -> None:
        names = _columns(type(record))
        marks = ", ".join("?" * len(names))
        values = [_encode(getattr(record, name)) for name in names]
        try:
            self.connection.execute(
                f"INSERT INTO {record.table} ({', '.join(names)}) VALUES ({marks})", values
            )
        except sqlite3.IntegrityError as error:
            if error.sqlite_errorname == "SQLITE_CONSTRAINT_UNIQUE":
                raise DuplicateError(str(error).rpartition(".")[2]) from None
            raise

    def select(self, kind: type[R], clauses: str, *values: object) -> list[R]:
        columns = _columns(kind)
        query = f"SELECT {', '.join(columns)} FROM {kind.table} {clauses}"
        return [
            kind(
                **{
                    name: decode(cell) if decode and cell is not None else cell
                    for (name, decode), cell in zip(columns.items(), row, strict=True)
                }
            )
            for row in self.connection.execute(query, values)
        ]

    def first(self, kind: type[R], clauses: str, *values: object) -> R | None:
        return next(iter(self.select(kind, f"{clauses} LIMIT 1", *values)), None)


@cache
def _columns(kind: Any) -> dict[str, Callable[[Any], Any] | None]:
    """Each column's name, and how to turn a cell back into the field's type."""

    def decoder(annotation: Any) -> Callable[[Any], Any] | None:
        if isinstance(annotation, UnionType):
            annotation = get_args(annotation)[0]
        return _DECODERS.get(get_origin(annotation) or annotation)

    return {field.name: decoder(field.type) for field in fields(kind)}


def _encode(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="microseconds")
    return json.dumps(value) if isinstance(value, dict | list) else value
