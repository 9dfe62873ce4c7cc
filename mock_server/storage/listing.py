"""Sorted lists of records, read a page at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Generic

from memock.mock_server.storage.database import Database, R

Mark = tuple[str, int]
"""Where a record stands in a list: its sort key and its position."""


@dataclass(frozen=True)
class Listing(Generic[R]):
    """The SQL in it comes from code and from the contracts' enums, never from a request."""

    db: Database
    kind: type[R]
    condition: str = "TRUE"
    values: tuple[object, ...] = ()
    key: str = "''"
    """What it is sorted by. Records that tie are in the order of their arrival."""
    descending: bool = False
    keep: Callable[[R], bool] | None = None
    """A test that SQL cannot make. `count` and `page` do not apply it."""

    def where(self, condition: str, *values: object) -> "Listing[R]":
        condition = f"{self.condition} AND ({condition})"
        return replace(self, condition=condition, values=self.values + values)

    def having(self, key: str, value: str | None) -> "Listing[R]":
        """With no value, keep all."""
        return self.where(f"{key} = ?", value) if value else self

    def holding(self, text: str | None, *columns: str) -> "Listing[R]":
        """Keep the records that have `text` in one of the columns, in any case."""
        tests = " OR ".join(f"instr(casefold({column}), casefold(?))" for column in columns)
        return self.where(tests, *[text] * len(columns)) if text else self

    def by(self, key: str, *, descending: bool) -> "Listing[R]":
        # A null would compare as neither before nor after a mark. A bare key can use an index.
        key = key if key == "position" or key.endswith("_at") else f"coalesce({key}, '')"
        return replace(self, key=key, descending=descending)

    def __iter__(self) -> Iterator[R]:
        return filter(self.keep, self._select())

    def count(self) -> int:
        query = f"SELECT count(*) FROM {self.kind.table} WHERE {self.condition}"
        return int(self.db.execute(query, *self.values).fetchone()[0])

    def page(self, number: int = 1, size: int | None = None) -> list[R]:
        """Pages count from 1. With no size, the first holds everything."""
        size = size or 2**62
        skipped = min((max(number, 1) - 1) * size, 2**62)
        return list(self._select("LIMIT ? OFFSET ?", size, skipped))

    def after(self, mark: Mark | None, size: int) -> tuple[list[R], Mark | None]:
        """A page, and the mark of its end if more follows. No write can shift a mark."""
        beyond = f"({self.key}, position) {'<' if self.descending else '>'} (?, ?)"
        rest = self.where(beyond, *mark) if mark else self
        records = list(islice(rest, min(size, 2**62) + 1))
        return records[:size], self.mark_of(records[size - 1]) if len(records) > size else None

    def mark_of(self, record: R) -> Mark:
        query = f"SELECT {self.key}, position FROM {self.kind.table} WHERE position = ?"
        key, position = self.db.execute(query, record.position).fetchone()
        return key, position

    def _select(self, limit: str = "", *values: int) -> Iterator[R]:
        way = "DESC" if self.descending else "ASC"
        clauses = f"WHERE {self.condition} ORDER BY {self.key} {way}, position {way} {limit}"
        return self.db.select(self.kind, clauses, *self.values, *values)
