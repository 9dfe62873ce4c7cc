"""What Zep stores. A thread is what the sessions API calls a session."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from memock.schemas.bundle import JsonObject

TABLES = """
CREATE TABLE zep_user (
    uuid TEXT NOT NULL UNIQUE, user_id TEXT UNIQUE, graph_uuid TEXT NOT NULL,
    first_name TEXT, last_name TEXT, email TEXT, metadata TEXT
);
CREATE TABLE zep_graph (
    uuid TEXT NOT NULL UNIQUE, graph_id TEXT UNIQUE, name TEXT, description TEXT
);
CREATE TABLE zep_thread (
    uuid TEXT NOT NULL UNIQUE, thread_id TEXT UNIQUE, user_uuid TEXT, metadata TEXT
);
CREATE TABLE zep_message (
    position INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, thread_uuid TEXT NOT NULL,
    role TEXT NOT NULL, name TEXT, content TEXT NOT NULL, metadata TEXT, created_at TEXT NOT NULL
);
CREATE INDEX zep_message_by_thread ON zep_message (thread_uuid);
CREATE TABLE zep_summary (
    uuid TEXT NOT NULL UNIQUE, thread_uuid TEXT NOT NULL UNIQUE, content TEXT NOT NULL,
    message_uuids TEXT NOT NULL, created_at TEXT NOT NULL
);
CREATE TABLE zep_fact (
    position INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, graph_uuid TEXT NOT NULL,
    content TEXT NOT NULL, name TEXT, rating REAL, source_node_name TEXT, target_node_name TEXT,
    created_at TEXT NOT NULL, valid_at TEXT NOT NULL, invalid_at TEXT, expired_at TEXT
);
CREATE INDEX zep_fact_by_graph ON zep_fact (graph_uuid);
"""


@dataclass(frozen=True, kw_only=True)
class User:
    table: ClassVar[str] = "zep_user"
    uuid: str
    user_id: str
    graph_uuid: str
    first_name: str | None
    last_name: str | None
    email: str | None
    metadata: JsonObject | None


@dataclass(frozen=True, kw_only=True)
class Graph:
    """A graph that belongs to no user."""

    table: ClassVar[str] = "zep_graph"
    uuid: str
    graph_id: str
    name: str | None
    description: str | None


@dataclass(frozen=True, kw_only=True)
class Thread:
    table: ClassVar[str] = "zep_thread"
    uuid: str
    thread_id: str
    user_uuid: str | None
    metadata: JsonObject | None


@dataclass(frozen=True, kw_only=True)
class Message:
    table: ClassVar[str] = "zep_message"
    uuid: str
    thread_uuid: str
    role: str
    name: str | None
    content: str
    metadata: JsonObject | None
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class Summary:
    table: ClassVar[str] = "zep_summary"
    uuid: str
    thread_uuid: str
    content: str
    message_uuids: list[str]
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class Fact:
    table: ClassVar[str] = "zep_fact"
    uuid: str
    graph_uuid: str
    content: str
    name: str | None
    rating: float | None
    source_node_name: str | None
    target_node_name: str | None
    created_at: datetime
    valid_at: datetime
    invalid_at: datetime | None
    expired_at: datetime | None
