"""What was said, and the questions about it."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Turn:
    id: str
    text: str
    time: datetime
    role: str = "user"
    speaker: str | None = None


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]
    """The ids of the turns that hold the answer."""


@dataclass(frozen=True)
class Conversation:
    first_name: str
    sessions: list[list[Turn]]
    questions: list[Question]

    @property
    def turns(self) -> list[Turn]:
        return [turn for session in self.sessions for turn in session]
