"""What Emergence stores."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from memock.mock_server.vendor_api import JsonObject, Record

EVERY = ""
"""The organisation of a fixture's records, and their project if they name none."""

DEFAULT_PROJECT = "default"
"""The project of a request that names none."""


@dataclass(frozen=True, kw_only=True)
class Owned:
    """What belongs to a project of an organisation."""

    organization_id: str
    project_id: str

    @property
    def owner(self) -> dict[str, Any]:
        return {"organization_id": self.organization_id, "project_id": self.project_id}


@dataclass(frozen=True, kw_only=True)
class Pack(Owned, Record):
    table: ClassVar[str] = "emergence_pack"
    id: str
    name: str
    description: str | None
    pack_type: str
    status: str = "active"
    created_by: str
    updated_by: str
    created_at: datetime
    updated_at: datetime
    deleted_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Memory(Owned, Record):
    table: ClassVar[str] = "emergence_memory"
    id: str
    name: str
    context_pack_id: str
    version: int
    content: JsonObject
    memory_type: str
    source: JsonObject
    classification: JsonObject
    meta_data: JsonObject
    quality: JsonObject
    access: JsonObject
    status: str
    pinned: bool
    created_at: datetime
    updated_at: datetime
    asset_fqn: str | None
    content_url: str | None
    search_text: str | None
    superseded_by: str | None = None
    pinned_at: datetime | None = None
    unpinned_at: datetime | None = None
    archived_at: datetime | None = None
    deleted_at: datetime | None = None
    superseded_at: datetime | None = None
    reactivated_at: datetime | None = None
    expires_at: datetime | None = None
