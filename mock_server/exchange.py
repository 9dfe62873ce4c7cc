"""What a handler is given, and what goes back to the client."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from memock.mock_server.store import Store
from memock.schemas.bundle import JsonObject
from memock.schemas.contract import Api, Operation


@dataclass(frozen=True, kw_only=True)
class Call(Store):
    """A request that has passed authentication and validation, and the data that it may use."""

    operation: Operation
    parameters: Mapping[str, Any]
    """Typed, under the contract's names. An absent one has the contract's default, or None."""
    body: JsonObject
    """A field that is absent or null has the contract's default, if there is one."""
    credential: str = field(repr=False)
    base_url: str
    apis: Mapping[str, Api]
    hints: list[str] = field(default_factory=list)
    """What the handler has to tell the developer about a reply that is no error."""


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
