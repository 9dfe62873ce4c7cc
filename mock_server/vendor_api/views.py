"""What the dashboard's views share: the question that the page asks, and a list cut to length."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from memock.mock_server.storage.database import R
from memock.mock_server.storage.listing import Listing
from memock.mock_server.workspace.transaction import Transaction
from memock.schemas.bundle import JsonObject

_USUAL_LENGTH = 100


@dataclass(frozen=True)
class Query:
    values: Mapping[str, str]

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def number(self, name: str) -> int:
        """0 for anything else."""
        text = self[name]
        return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0

    @property
    def limit(self) -> int:
        return self.number("limit") or _USUAL_LENGTH


View = Callable[[Transaction, Query], JsonObject]
"""It must change nothing."""


def first_of(listing: Listing[R], query: Query, row: Callable[[R], JsonObject]) -> JsonObject:
    """The record at the position `keep` is there too, since somebody is reading it."""
    records = [
        *listing.page(size=query.limit),
        *listing.where("position = ?", query.number("keep")),
    ]
    rows = [{"key": key} | row(record) for key, record in {r.position: r for r in records}.items()]
    return {"rows": rows, "total": listing.count()}


def picked(record: object, names: str) -> JsonObject:
    return {name: getattr(record, name) for name in names.split()}
