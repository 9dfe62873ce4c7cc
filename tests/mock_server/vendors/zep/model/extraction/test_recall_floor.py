"""The short chats of benchmarks/recall. docs/explanation/recall.md has the figures."""

import pytest
from recall import chat, chat_score

FLOORS = {"help_desk": (12, 3), "meals": (13, 3), "shop": (13, 4), "travel": (12, 4)}
"""Of each, the questions answered and the corrections carried out."""


@pytest.mark.sampled(2)
@pytest.mark.parametrize("path", sorted(chat.FOLDER.glob("*.yaml")), ids=lambda path: path.stem)
def test_recall_in_a_chat_stays_above_its_floor(memock, path):
    score = chat_score.score(memock.url, chat.read(path))
    answered, corrected = FLOORS[path.stem]
    assert score.answered >= answered
    assert score.corrected >= corrected
    assert (score.misread, score.wrongly_ended) == (0, 0)
