"""The one project that a workspace stands for."""

from memock.mock_server.vendor_api import EPOCH, JsonObject, Transaction
from memock.mock_server.vendors.zep.model.configuration import settings

_SETTING = "project"


def uuid_of(tx: Transaction) -> str:
    return tx.seed.uuid("zep project")


def details(tx: Transaction) -> JsonObject:
    fixed = {"uuid": uuid_of(tx), "name": "memock", "created_at": EPOCH}
    return fixed | settings.in_effect(tx.db, None, _SETTING)


def update(tx: Transaction, changes: JsonObject) -> None:
    """A field that is null is cleared."""
    settings.put(tx.db, None, _SETTING, settings.in_effect(tx.db, None, _SETTING) | changes)
