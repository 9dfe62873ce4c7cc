"""What a handler is given, and what goes back to the client."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memock.fixtures.seed import Seed
from memock.mock_server.database import Database
from memock.schemas.contract import Api, Operation


@dataclass(frozen=True, kw_only=True)
class Call:
    """A request that has passed authentication and validation."""

    operation: Operation
    parameters: Mapping[str, Any]
    """Typed, under the contract's names. An absent one has the contract's default, or None."""
    db: Database
    now: datetime
    seed: Seed
    generate: bool
    base_url: str
    apis: Mapping[str, Api]


@dataclass(frozen=True)
class Reply:
    status: int
    body: Any
    content_type: str | None = "application/json"
    """The body is sent as JSON if this says JSON, and as it is otherwise."""
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def media_type(self) -> str:
        return (self.content_type or "").partition(";")[0]
