"""A correction that names what is no longer so: "I do not need the car any more"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memock.mock_server.memory.english.lexicon import PREPOSITIONS, listed
from memock.mock_server.memory.extraction import Correction, Statement
from memock.mock_server.memory.rules.corrections.earlier import is_open, only, stated
from memock.mock_server.memory.rules.corrections.vocabulary import DATA, has_topic, topic_of
from memock.mock_server.memory.rules.targets import object_of

_ME = r"\b(?:I|we) (?:(?:am|are|have|just|also|now|really|\w+ly) ){0,3}"
_WITHDRAWALS = ["(?i)" + pattern.replace("ME", _ME) for pattern in DATA["withdrawals"]]
_JOB_LOSS = "(?i)" + DATA["job_loss"].replace("ME", _ME).replace("\n", "")
_WHEN = rf"(?i) (?:(?:in|on) (?:{'|'.join(sorted(listed('calendar')))})|since|from now)\b.*"


def read_withdrawal(text: str, speaker: str, *, has_cue: bool) -> Correction | None:
    if re.search(_JOB_LOSS, text):
        return _JobLoss(speaker)
    for pattern in (*_WITHDRAWALS, *[DATA["rejection"]] * has_cue):
        if found := re.search(pattern, text):
            old = object_of(found["old"])
            is_aimed = old.partition(" ")[0] not in PREPOSITIONS - {"on", "in", "with"}
            topic = topic_of(re.sub(_WHEN, "", old)) or topic_of(old)
            return _Withdrawal(speaker, text, topic) if topic and is_aimed else None
    return None


@dataclass(frozen=True)
class _Withdrawal:
    speaker: str
    text: str
    topic: frozenset[str]

    def pick(self, earlier: Sequence[Statement]) -> list[Statement]:
        return only(filter(self._is_about, earlier))

    def revised(self, ended: Statement) -> None:
        return None

    def _is_about(self, fact: Statement) -> bool:
        """A fact that lists two things still holds for the other."""
        sentence = stated(fact)
        return (
            has_topic(sentence, self.topic)
            and " and " not in sentence.replace(" and others", "")
            and is_open(fact, self.speaker, self.text)
        )


@dataclass(frozen=True)
class _JobLoss:
    speaker: str

    def pick(self, earlier: Sequence[Statement]) -> list[Statement]:
        return only(fact for fact in earlier if fact.relation == "WORKS_AT")

    def revised(self, ended: Statement) -> None:
        return None
