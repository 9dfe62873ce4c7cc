"""Binds Zep's handlers, errors and data to the pipeline."""

from memock.fixtures.zep.demo import demo_section
from memock.mock_server.database import Database
from memock.mock_server.vendor import Vendor
from memock.mock_server.zep import errors, loading, model, records, v2


def _sample_request(db: Database) -> tuple[str, dict[str, str]] | None:
    thread = model.first_thread(db)
    return ("getSessionMemory", {"sessionId": thread.thread_id}) if thread else None


VENDOR = Vendor(
    handlers={"getSessionMemory": v2.get_session_memory},
    error_reply=errors.error_reply,
    tables=records.TABLES,
    load=loading.load,
    demo_section=demo_section,
    sample_request=_sample_request,
)
