"""A new user of Zep's v3 API, whose search results are traced back to turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import requests
from recall.conversation import Turn

_MESSAGES_A_REQUEST = 30
_ALL_FACTS = 1_000_000  # memock accepts any page size


@dataclass(frozen=True)
class Fact:
    uuid: str
    text: str
    turns: list[Turn]
    is_ended: bool


class ZepUser:
    def __init__(self, url: str, first_name: str) -> None:
        self._url = url
        self._id = uuid4().hex
        self._turns: dict[str, Turn] = {}
        self._post("/users", user_id=self._id, first_name=first_name)

    def add(self, thread: str, turns: Sequence[Turn]) -> None:
        for start in range(0, len(turns), _MESSAGES_A_REQUEST):
            batch = turns[start : start + _MESSAGES_A_REQUEST]
            reply = self._post(f"/threads/{thread}/messages", messages=list(map(_message, batch)))
            # A message's episode has the message's id.
            self._turns.update(zip(reply["message_uuids"], batch, strict=True))

    def new_thread(self) -> str:
        thread = uuid4().hex
        self._post("/threads", thread_id=thread, user_id=self._id)
        return thread

    def facts(self) -> list[Fact]:
        return list(map(self._fact, self._post(f"/graph/edge/user/{self._id}", limit=_ALL_FACTS)))

    def search_facts(self, query: str, limit: int) -> list[Fact]:
        return list(map(self._fact, self._search("edges", query, limit)))

    def search_episodes(self, query: str, limit: int) -> list[Turn]:
        return [self._turns[found["uuid"]] for found in self._search("episodes", query, limit)]

    def _search(self, scope: str, query: str, limit: int) -> list[dict[str, Any]]:
        reply = self._post("/graph/search", user_id=self._id, scope=scope, query=query, limit=limit)
        return reply.get(scope, [])

    def _fact(self, edge: dict[str, Any]) -> Fact:
        turns = [self._turns[episode] for episode in edge["episodes"]]
        return Fact(edge["uuid"], edge["fact"], turns, bool(edge.get("invalid_at")))

    def _post(self, path: str, **body: Any) -> Any:
        headers = {"Authorization": "Api-Key benchmark"}
        reply = requests.post(f"{self._url}/api/v2{path}", json=body, headers=headers, timeout=300)
        reply.raise_for_status()
        return reply.json()


def _message(turn: Turn) -> dict[str, str]:
    message = {"role": turn.role, "content": turn.text, "created_at": turn.time.isoformat()}
    return message | ({"name": turn.speaker} if turn.speaker else {})
