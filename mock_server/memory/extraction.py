"""The seam of extraction: an utterance goes in, and statements come out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from memock.schemas.bundle import JsonObject

OWN_WORDS = "IS_SAID"
"""The relation of a statement that no rule understands."""


@dataclass(frozen=True)
class Utterance:
    text: str
    speaker: str | None
    """Who "I" is."""
    is_json: bool = False
    """True if its sender says that it is JSON."""
    is_aside: bool = False
    """True if an assistant, a tool or the system said it."""
    wants_names: bool = False
    """True if the vendor will label the names in it, so that a doubtful one is worth having."""


@dataclass(frozen=True, kw_only=True)
class Statement:
    sentence: str
    subject: str | None
    """None stands for the owner of the graph."""
    subject_label: str | None = None
    relation: str = OWN_WORDS
    target: str | None = None
    target_label: str | None = None
    is_sole: bool = False
    """True if the subject has this relation to one thing at a time."""
    is_aside: bool = False
    attributes: JsonObject = field(default_factory=dict)


class Extractor(Protocol):
    def __call__(self, utterance: Utterance, /) -> Iterable[Statement]: ...


def opposite(relation: str) -> str:
    return relation.removeprefix("NOT_") if relation.startswith("NOT_") else f"NOT_{relation}"
