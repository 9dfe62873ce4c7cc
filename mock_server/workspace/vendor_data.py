"""The vendors that a mock serves, and what they do together to one database."""

from collections.abc import Iterable

from memock.fixtures.entry import Entry
from memock.fixtures.seed import Seed
from memock.mock_server import store
from memock.mock_server.database import Database, Record
from memock.mock_server.store import Loading, Store
from memock.mock_server.vendor import Vendor, find_vendor


class Vendors(dict[str, Vendor]):
    """By name."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__({name: find_vendor(name) for name in names})
        db = Database()
        for tables in (store.TABLES, *(vendor.tables for vendor in self.values())):
            db.connection.executescript(tables)
        self._blank = db.connection.serialize()
        db.connection.close()

    @property
    def records(self) -> list[type[Record]]:
        """Each kind comes after those that it refers to."""
        return [*store.RECORDS, *(kind for vendor in self.values() for kind in vendor.records)]

    def blank_database(self) -> Database:
        db = Database()
        db.connection.deserialize(self._blank)
        return db

    def demo_world(self, seed: Seed) -> Entry:
        return Entry({name: vendor.demo_section(seed) for name, vendor in self.items()})

    def load(self, fixture: Entry, loading: Loading) -> None:
        for name, vendor in self.items():
            vendor.load(fixture.section(name), loading)

    def catch_up(self, store: Store) -> None:
        for vendor in self.values():
            vendor.catch_up(store)
