"""Binds Zep's handlers, errors and data to the pipeline."""

from memock.fixtures.zep.demo import demo_section
from memock.mock_server.database import Database
from memock.mock_server.vendor import Vendor
from memock.mock_server.zep import errors, loading
from memock.mock_server.zep.dialects import common, v2, v2_search, v3, v4, v4_search
from memock.mock_server.zep.model import backlog, records, tables, threads


def _sample_parameters(db: Database) -> dict[str, str] | None:
    first = threads.listing(db).page(size=1)
    return {"sessionId": str(first[0].thread_id)} if first else None


VENDOR = Vendor(
    handlers={
        operation_id: handler
        for dialect in (common, v2, v2_search, v3, v4, v4_search)
        for operation_id, handler in dialect.handlers.items()
    },
    error_reply=errors.error_reply,
    quota_headers=errors.quota_headers,
    tables=tables.TABLES,
    records=records.KINDS,
    catch_up=backlog.catch_up,
    load=loading.load,
    demo_section=demo_section,
    sample_operation="getSessionMemory",
    sample_parameters=_sample_parameters,
)
