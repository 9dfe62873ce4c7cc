"""The one project that a workspace stands for."""

from memock.fixtures.times import EPOCH
from memock.mock_server.vendors.zep.model.configuration import settings
from memock.mock_server.workspace.transaction import Store
from memock.schemas.bundle import JsonObject

_SETTING = "project"


def uuid_of(store: Store) -> str:
    return store.seed.uuid("zep project")


def details(store: Store) -> JsonObject:
    fixed = {"uuid": uuid_of(store), "name": "memock", "created_at": EPOCH}
    return fixed | settings.in_effect(store.db, None, _SETTING)


def update(store: Store, changes: JsonObject) -> None:
    """A field that is null is cleared."""
    settings.put(store.db, None, _SETTING, settings.in_effect(store.db, None, _SETTING) | changes)
