"""Read a short chat between a user and an assistant, with its labels.

first_name: Ada
turns:                  # in order; an id starts with u for the user, a for the assistant
  u1: i live in leeds with my cat
  a1: Noted.
  u2: make that york. might give the cat away
questions:              # each with the turns that hold its answer
  home town: [u2]
corrections:            # `by` must end the fact from `turn` that has `word`
  - {turn: u1, word: leeds, by: u2}
near_corrections:       # `by` must not end it
  - {turn: u1, word: cat, by: u2}
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import yaml
from recall.conversation import Question, Turn

FOLDER = Path(__file__).with_name("chats")
_START = datetime(2024, 12, 2, 9, tzinfo=UTC)
_ROLES = {"u": "user", "a": "assistant"}


@dataclass(frozen=True)
class Correction:
    turn: str
    word: str
    by: str

    def is_about(self, text: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(self.word)}(?!\w)", text, re.IGNORECASE))


@dataclass(frozen=True)
class Chat:
    name: str
    first_name: str
    turns: list[Turn]
    questions: list[Question]
    corrections: list[Correction]
    near_corrections: list[Correction]


def read_all(folder: Path = FOLDER) -> list[Chat]:
    if not (paths := sorted(folder.glob("*.yaml"))):
        raise ValueError(f"there are no chats in {folder}; name a folder of .yaml files")
    return list(map(read, paths))


def read(path: Path) -> Chat:
    try:
        chat = _chat(path.stem, yaml.safe_load(path.read_bytes()))
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
    except KeyError as error:
        raise ValueError(
            f"{path}: {error} is missing or unknown; {__file__} shows the format"
        ) from None
    except (AttributeError, LookupError, TypeError):
        raise ValueError(f"{path} is not a chat; {__file__} shows the format") from None
    texts = {turn.id: turn.text for turn in chat.turns}
    labels = chat.corrections + chat.near_corrections
    cited = {id for question in chat.questions for id in question.evidence}
    cited |= {id for label in labels for id in (label.turn, label.by)}
    if unknown := cited - texts.keys():
        raise ValueError(f"{path}: there is no turn {min(map(str, unknown))}")
    for label in labels:
        if not label.is_about(texts[label.turn]):
            raise ValueError(f"{path}: turn {label.turn} does not have the word {label.word!r}")
    return chat


def _chat(name: str, data: dict[str, Any]) -> Chat:
    turns = [
        Turn(id, str(text), _START + timedelta(minutes=number), _ROLES[id[0]])
        for number, (id, text) in enumerate(data["turns"].items())
    ]
    questions = [Question(str(text), frozenset(ids)) for text, ids in data["questions"].items()]
    corrections, near_corrections = (
        [Correction(label["turn"], str(label["word"]), label["by"]) for label in data[key]]
        for key in ("corrections", "near_corrections")
    )
    return Chat(name, data["first_name"], turns, questions, corrections, near_corrections)
