"""Binds Zep's handlers, errors and data to the pipeline."""

from memock.fixtures.zep.demo import demo_section
from memock.mock_server.database import Database
from memock.mock_server.vendor import Vendor
from memock.mock_server.zep import errors, loading, views
from memock.mock_server.zep.dialects import (
    common,
    common_graphs,
    common_search,
    common_walking,
    v2,
    v2_facts,
    v2_groups,
    v2_search,
    v3,
    v3_batches,
    v3_graphs,
    v3_project,
    v4,
    v4_batches,
    v4_graphs,
    v4_lookup,
    v4_nodes,
    v4_project,
    v4_search,
)
from memock.mock_server.zep.dialects.known_fields import with_known_fields
from memock.mock_server.zep.model import backlog, records, tables, threads

_DIALECTS = (
    *(common, common_graphs, common_search, common_walking),
    *(v2, v2_facts, v2_groups, v2_search),
    *(v3, v3_batches, v3_graphs, v3_project),
    *(v4, v4_batches, v4_graphs, v4_lookup, v4_nodes, v4_project, v4_search),
)


def _sample_parameters(db: Database) -> dict[str, str] | None:
    first = threads.listing(db).page(size=1)
    return {"sessionId": str(first[0].thread_id)} if first else None


VENDOR = Vendor(
    handlers={
        operation_id: with_known_fields(handler)
        for dialect in _DIALECTS
        for operation_id, handler in dialect.handlers.items()
    },
    error_reply=errors.error_reply,
    quota_headers=errors.quota_headers,
    tables=tables.TABLES,
    records=records.KINDS,
    catch_up=backlog.catch_up,
    backlog=views.waiting,
    views=views.VIEWS,
    load=loading.load,
    demo_section=demo_section,
    sample_operation="getSessionMemory",
    sample_parameters=_sample_parameters,
)
