"""Builds the database that every workspace starts as a copy of."""

from collections.abc import Mapping

from memock.fixtures.entry import Entry
from memock.fixtures.reader import read_fixture
from memock.fixtures.seed import Seed
from memock.fixtures.times import EPOCH
from memock.mock_server import store
from memock.mock_server.database import Database
from memock.mock_server.settings import Settings
from memock.mock_server.store import Loading
from memock.mock_server.vendor import Vendor


def build_starting_data(settings: Settings, vendors: Mapping[str, Vendor]) -> Database:
    seed = Seed(settings.seed)
    fixtures = [read_fixture(path) for path in settings.fixtures]
    if not fixtures and not settings.empty:
        fixtures = [Entry({name: vendor.demo_section(seed) for name, vendor in vendors.items()})]
    db = Database()
    loading = Loading(db=db, seed=seed, now=settings.clock or EPOCH)
    try:
        db.connection.executescript(store.TABLES)
        for name, vendor in vendors.items():
            db.connection.executescript(vendor.tables)
            for fixture in fixtures:
                vendor.load(fixture.section(name), loading)
    except Exception:
        db.connection.close()
        raise
    db.connection.commit()
    return db
