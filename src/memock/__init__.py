"""A local mock and contract checks for hosted agent-memory APIs.

The public surface is the names below, the `memock` command, the HTTP routes, the formats of its
files, and the pytest fixture, marker and options. Every module below this one is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memock.mock_server.memory.extraction import Statement, Utterance
    from memock.mock_server.workspace.journal import RecordedRequest
    from memock.testing.kit import Memock

__all__ = ["Memock", "RecordedRequest", "Statement", "Utterance"]


def __getattr__(name: str) -> Any:
    """pytest imports this package in every run, so the server is loaded only when asked for."""
    if name not in __all__:
        raise AttributeError(f"module 'memock' has no attribute {name!r}")
    module = (
        "mock_server.memory.extraction" if name in ("Statement", "Utterance") else "testing.kit"
    )
    return getattr(import_module(f"memock.{module}"), name)
