"""A correction of the name that was just given: "I meant Globex"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memock.mock_server.memory.english.names import name_at
from memock.mock_server.memory.extraction import SAID, Correction, Statement


def read_slip(text: str, speaker: str) -> Correction | None:
    name = text.removeprefix("I meant ")
    return _Slip(speaker, name) if name != text and name_at(name) == name else None


@dataclass(frozen=True)
class _Slip:
    speaker: str
    name: str

    def pick(self, earlier: Sequence[Statement]) -> list[Statement]:
        return [
            fact
            for fact in earlier[:1]
            if fact.relation != SAID and name_at(fact.target or "") not in ("", self.name)
        ]

    def revised(self, ended: Statement) -> Statement:
        sentence = ended.sentence.replace(ended.target or "", self.name)
        return replace(ended, sentence=sentence, target=self.name)
