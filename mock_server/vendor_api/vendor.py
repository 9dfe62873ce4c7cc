"""What a vendor's folder gives the pipeline."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar

from memock.fixtures.entry import Entry
from memock.fixtures.seed import Seed
from memock.mock_server.refusals import Refusal
from memock.mock_server.replies.made_up import made_up_error
from memock.mock_server.storage.database import Database, Record
from memock.mock_server.vendor_api.calls import Call, Reply
from memock.mock_server.vendor_api.views import View
from memock.mock_server.workspace.throttle import Quota
from memock.mock_server.workspace.transaction import Loading, Transaction
from memock.schemas.bundle import JsonObject
from memock.schemas.contract import Api, Operation

Handler = Callable[[Call], Any]
"""Returns the body of the successful reply."""
H = TypeVar("H", bound=Handler)


class Handlers(dict[str, Handler]):
    """By `operationId`."""

    def of(self, operation_id: str) -> Callable[[H], H]:
        def bind(handler: H) -> H:
            self[operation_id] = handler
            return handler

        return bind


@dataclass(frozen=True, kw_only=True)
class Vendor:
    handlers: Mapping[str, Handler] = field(default_factory=dict)
    error_reply: Callable[[Api, Operation, Refusal, str], Reply] = made_up_error
    """Words a refusal as that API would. It is also given a UUID for the request."""
    quota_headers: Callable[[Quota], Mapping[str, str]] = lambda quota: {}
    """What every reply says of the rate limit, while there is one."""
    tables: str = ""
    records: Sequence[type[Record]] = ()
    """The kind of each table's rows, after the kinds that it refers to."""
    catch_up: Callable[[Transaction], None] = lambda tx: None
    """Does the ingestion that is due."""
    backlog: Callable[[Database], int] = lambda db: 0
    """Counts what waits to be ingested."""
    views: Mapping[str, View] = field(default_factory=dict)
    """What its part of the dashboard reads, by name."""
    load: Callable[[Entry, Loading], None] = lambda section, loading: None
    """Stores the vendor's section of a fixture."""
    demo_section: Callable[[Seed], JsonObject] = lambda seed: {}
    sample_operation: str = ""
    """The `operationId` of the curl that `memock serve` prints."""
    sample_parameters: Callable[[Database], dict[str, str] | None] = lambda db: None
    """Parameters with which it finds something, if the data holds anything."""


def find_vendor(name: str) -> Vendor:
    """One with no folder has every reply made up."""
    package = f"memock.mock_server.vendors.{name}"
    return import_module(f"{package}.vendor").VENDOR if find_spec(package) else Vendor()
