"""Binds Emergence's handlers, errors and data to the pipeline."""

from memock.fixtures.emergence.demo import demo_section
from memock.mock_server.database import Database
from memock.mock_server.emergence import errors, handlers, loading, model, records
from memock.mock_server.vendor import Vendor


def _sample_request(db: Database) -> tuple[str, dict[str, str]] | None:
    if not (found := model.first_memory(db)):
        return None
    pack, memory = found
    project = {"X-Project-ID": pack.project_id} if pack.project_id else {}
    return "getMemoryByName", {"name": pack.name, "memory_name": memory.name} | project


VENDOR = Vendor(
    handlers={"getMemoryByName": handlers.get_memory_by_name},
    error_reply=errors.error_reply,
    tables=records.TABLES,
    load=loading.load,
    demo_section=demo_section,
    sample_request=_sample_request,
)
