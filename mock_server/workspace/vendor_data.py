"""The vendors that a mock serves, and what they do together to one database."""

from collections.abc import Iterable

from memock.fixtures.entry import Entry
from memock.fixtures.seed import Seed
from memock.mock_server.storage.database import Database, Record
from memock.mock_server.vendor_api.vendor import Vendor, find_vendor
from memock.mock_server.workspace import transaction
from memock.mock_server.workspace.transaction import Loading, Transaction


class Vendors(dict[str, Vendor]):
    """By name."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__({name: find_vendor(name) for name in names})
        db = Database()
        for tables in (transaction.TABLES, *(vendor.tables for vendor in self.values())):
            db.connection.executescript(tables)
        self._blank = db.connection.serialize()
        db.connection.close()

    @property
    def records(self) -> list[type[Record]]:
        """Each kind comes after those that it refers to."""
        return [
            *transaction.RECORDS,
            *(kind for vendor in self.values() for kind in vendor.records),
        ]

    def blank_database(self) -> Database:
        db = Database()
        db.connection.deserialize(self._blank)
        return db

    def demo_world(self, seed: Seed) -> Entry:
        return Entry({name: vendor.demo_section(seed) for name, vendor in self.items()})

    def load(self, fixture: Entry, loading: Loading) -> None:
        for name, vendor in self.items():
            vendor.load(fixture.section(name), loading)

    def catch_up(self, tx: Transaction) -> None:
        for vendor in self.values():
            vendor.catch_up(tx)
