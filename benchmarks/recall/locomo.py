"""Read a file in the layout of LoCoMo's locomo10.json.

LoCoMo's conversations, questions and evidence are the work of Maharana, Lee, Tulyakov, Bansal,
Barbieri and Fang: "Evaluating Very Long-Term Conversational Memory of LLM Agents", ACL 2024,
github.com/snap-research/locomo. The data is for non-commercial use, so memock includes none of it.
"""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from recall.conversation import Conversation, Question, Turn

_UNANSWERABLE = 5
# The published file has entries such as "D1:2; D3:4", "D:1:2" and "D1:02".
_TURN_ID = re.compile(r"D:?(\d+):0*(\d+)")


def read(path: Path) -> list[Conversation]:
    try:
        conversations = [_conversation(sample) for sample in json.loads(path.read_bytes())]
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError):
        conversations = []
    if not any(conversation.questions for conversation in conversations):
        raise ValueError(
            f"{path} is not a LoCoMo file; use locomo10.json from github.com/snap-research/locomo"
        )
    return conversations


def _conversation(sample: dict[str, Any]) -> Conversation:
    talk = sample["conversation"]
    numbers = sorted(int(found[1]) for key in talk if (found := re.match(r"session_(\d+)$", key)))
    sessions = [_session(talk[f"session_{n}"], talk[f"session_{n}_date_time"]) for n in numbers]
    questions = [
        Question(qa["question"], _turn_ids(qa["evidence"]))
        for qa in sample["qa"]
        if qa["category"] != _UNANSWERABLE and qa["evidence"]
    ]
    return Conversation(talk["speaker_a"], sessions, questions)


def _session(turns: list[dict[str, Any]], date_time: str) -> list[Turn]:
    time = datetime.strptime(date_time, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
    return [Turn(turn["dia_id"], turn["text"], time, speaker=turn["speaker"]) for turn in turns]


def _turn_ids(evidence: list[str]) -> frozenset[str]:
    return frozenset(f"D{session}:{turn}" for session, turn in _TURN_ID.findall(" ".join(evidence)))
