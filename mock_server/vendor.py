"""What a vendor's folder gives the pipeline."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memock.fixtures.entry import Entry
from memock.fixtures.seed import Seed
from memock.fixtures.times import EPOCH
from memock.mock_server.database import Database, DuplicateError, Record
from memock.mock_server.exchange import Call, Reply
from memock.mock_server.refusals import Refusal
from memock.schemas.bundle import JsonObject
from memock.schemas.phrasing import show_value


@dataclass(frozen=True)
class Loading:
    """Where a fixture's records go, and what fills in the ids and times that it leaves out."""

    db: Database
    seed: Seed
    now: datetime

    @classmethod
    def for_generated(cls, call: Call) -> "Loading":
        """What --generate makes up is dated by the epoch, so that no clock can change it."""
        return cls(call.db, call.seed, EPOCH)

    def insert(self, record: Record, entry: Entry, key: str) -> None:
        """Store the record of `entry`, whose `key` is what its author knows it by."""
        try:
            self.db.insert(record)
        except DuplicateError as error:
            key = str(error) if str(error) in entry.values else key
            problem = f"{show_value(entry[key])} repeats the name or id of an earlier record"
            raise entry.error(key, problem) from None


@dataclass(frozen=True, kw_only=True)
class Vendor:
    handlers: Mapping[str, Callable[[Call], Any]]
    """By `operationId`. A handler returns the body of the successful reply."""
    error_reply: Callable[[Refusal, str], Reply]
    """Words a refusal as the vendor would. It is also given a UUID for the request."""
    tables: str = ""
    load: Callable[[Entry, Loading], None] = lambda section, loading: None
    """Stores the vendor's section of a fixture."""
    demo_section: Callable[[Seed], JsonObject] = lambda seed: {}
    sample_request: Callable[[Database], tuple[str, dict[str, str]] | None] = lambda db: None
    """An `operationId` and parameters that find something in the data, if it holds anything."""


def find_vendor(name: str) -> Vendor:
    vendor: Vendor = importlib.import_module(f"memock.mock_server.{name}.vendor").VENDOR
    return vendor
