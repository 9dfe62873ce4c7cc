"""What a mock is started with."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from memock.mock_server.memory.extraction import Extractor
from memock.mock_server.memory.rankers.ranker import BuiltInRanker
from memock.mock_server.memory.ranking import Ranker
from memock.mock_server.memory.rules.extractor import extract_by_rules
from memock.mock_server.storage.ingestion import Ingestion
from memock.mock_server.workspace.webhooks.receiver import Receiver
from memock.schemas.bundle import JsonObject


@dataclass(frozen=True)
class SentFile:
    path: Path
    """On the sender's machine."""
    content: bytes


FixtureSource = Path | SentFile | JsonObject
"""A fixture or a snapshot, or its file."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    fixtures: tuple[FixtureSource, ...] = ()
    specs: tuple[Path, ...] = ()
    """OpenAPI files to serve too. They count for the whole server, not for one workspace."""
    data: Path | None = None
    """The folder that keeps the workspaces. It counts for the whole server too."""
    empty: bool = False
    generate: bool = False
    clock: datetime | None = None
    is_clock_fixed: bool = False
    """Fix it even with no `clock`: at a snapshot's time, or else at the epoch."""
    ingest: Ingestion | None = None
    """None leaves it to a snapshot, and is otherwise instant."""
    extractor: Extractor = extract_by_rules
    ranker: Ranker = field(default_factory=BuiltInRanker)
    rate_limit: int | None = None
    episode_quota: int | None = None
    webhook: Receiver | None = None
    host: str = "127.0.0.1"
    """The address that the server listens on."""
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    api_keys: tuple[str, ...] = field(default=(), repr=False)
