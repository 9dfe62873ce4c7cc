"""What Emergence stores."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from memock.schemas.bundle import JsonObject

EVERY_PROJECT = ""
"""The `project_id` of a pack that every project has."""

DEFAULT_PROJECT = "default"
"""The project of a request that names none."""

TABLES = """
CREATE TABLE emergence_pack (
    id TEXT NOT NULL UNIQUE, project_id TEXT NOT NULL, name TEXT NOT NULL, description TEXT,
    UNIQUE (project_id, name)
);
CREATE TABLE emergence_memory (
    id TEXT NOT NULL UNIQUE, context_pack_id TEXT NOT NULL, name TEXT NOT NULL,
    version INTEGER NOT NULL, content TEXT NOT NULL, memory_type TEXT NOT NULL,
    source TEXT NOT NULL, classification TEXT NOT NULL, meta_data TEXT NOT NULL,
    quality TEXT NOT NULL, access TEXT NOT NULL, status TEXT NOT NULL, pinned INTEGER NOT NULL,
    created_at TEXT NOT NULL, updated_at TEXT NOT NULL, asset_fqn TEXT, content_url TEXT,
    search_text TEXT, superseded_by TEXT, pinned_at TEXT, unpinned_at TEXT, archived_at TEXT,
    deleted_at TEXT, superseded_at TEXT, reactivated_at TEXT, expires_at TEXT,
    UNIQUE (context_pack_id, name)
);
"""


@dataclass(frozen=True, kw_only=True)
class Pack:
    table: ClassVar[str] = "emergence_pack"
    id: str
    project_id: str
    name: str
    description: str | None


@dataclass(frozen=True, kw_only=True)
class Memory:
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
    superseded_by: str | None
    pinned_at: datetime | None = None
    unpinned_at: datetime | None = None
    archived_at: datetime | None = None
    deleted_at: datetime | None = None
    superseded_at: datetime | None = None
    reactivated_at: datetime | None = None
    expires_at: datetime | None = None
