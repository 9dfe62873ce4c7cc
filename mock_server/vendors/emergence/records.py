"""What Emergence stores."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from memock.mock_server.storage.database import Record
from memock.schemas.bundle import JsonObject

EVERY = ""
"""The organisation of a fixture's records, and their project if they name none."""

DEFAULT_PROJECT = "default"
"""The project of a request that names none."""

TABLES = """
CREATE TABLE emergence_pack (
    position INTEGER PRIMARY KEY, organization_id TEXT NOT NULL, project_id TEXT NOT NULL,
    id TEXT NOT NULL, name TEXT NOT NULL, description TEXT, pack_type TEXT NOT NULL,
    status TEXT NOT NULL, created_by TEXT NOT NULL, updated_by TEXT NOT NULL,
    created_at TEXT NOT NULL, updated_at TEXT NOT NULL, deleted_at TEXT,
    UNIQUE (organization_id, project_id, id)
);
CREATE UNIQUE INDEX emergence_pack_by_name ON emergence_pack (organization_id, project_id, name)
    WHERE status != 'deleted';
CREATE TABLE emergence_memory (
    position INTEGER PRIMARY KEY, organization_id TEXT NOT NULL, project_id TEXT NOT NULL,
    id TEXT NOT NULL, context_pack_id TEXT NOT NULL, name TEXT NOT NULL,
    version INTEGER NOT NULL, content TEXT NOT NULL, memory_type TEXT NOT NULL,
    source TEXT NOT NULL, classification TEXT NOT NULL, meta_data TEXT NOT NULL,
    quality TEXT NOT NULL, access TEXT NOT NULL, status TEXT NOT NULL, pinned INTEGER NOT NULL,
    created_at TEXT NOT NULL, updated_at TEXT NOT NULL, asset_fqn TEXT, content_url TEXT,
    search_text TEXT, superseded_by TEXT, pinned_at TEXT, unpinned_at TEXT, archived_at TEXT,
    deleted_at TEXT, superseded_at TEXT, reactivated_at TEXT, expires_at TEXT,
    UNIQUE (organization_id, project_id, context_pack_id, name),
    UNIQUE (organization_id, project_id, id)
);
-- Or two originals with one id could meet in a project.
CREATE UNIQUE INDEX emergence_original_pack ON emergence_pack (id) WHERE organization_id = '';
CREATE UNIQUE INDEX emergence_original_memory ON emergence_memory (id) WHERE organization_id = '';
"""


@dataclass(frozen=True, kw_only=True)
class Owned(Record):
    organization_id: str
    project_id: str

    @property
    def owner(self) -> dict[str, Any]:
        return {"organization_id": self.organization_id, "project_id": self.project_id}


@dataclass(frozen=True, kw_only=True)
class Pack(Owned):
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
class Memory(Owned):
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
