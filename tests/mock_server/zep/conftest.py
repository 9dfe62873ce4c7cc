import json

import pytest


class Person:
    """A user with one thread, made through the threads API."""

    def __init__(self, mock, user_id, **details):
        self.mock, self.id = mock, user_id
        self.graph = mock.ok("POST /v2/users", {"user_id": user_id, **details})["graph_uuid"]
        self.thread = mock.ok("POST /v2/threads", {"thread_id": user_id, "user_id": user_id})[
            "uuid"
        ]

    def says(self, *texts, role="user", **fields):
        messages = [{"role": role, "content": text, **fields} for text in texts]
        return self.mock.ok(f"POST /v2/threads/{self.id}/messages", {"messages": messages})

    def adds(self, data, **fields):
        kind = (
            {"data": data, "type": "text"}
            if isinstance(data, str)
            else {"data": json.dumps(data), "type": "json"}
        )
        return self.mock.ok("POST /v2/graph", {"user_id": self.id, **kind, **fields})

    def search(self, query="", scope="edges", **fields):
        body = {"user_id": self.id, "query": query, "scope": scope, **fields}
        return self.mock.ok("POST /v2/graph/search", body)[scope]

    def facts(self, query="", **fields):
        """Best first. With no query: understood, own words, asides, and each newest first."""
        return [edge["fact"] for edge in self.search(query, **fields)]

    def holding(self):
        """In the reverse order of `facts`."""
        return [edge["fact"] for edge in self.search(limit=50) if "invalid_at" not in edge][::-1]

    def context(self):
        return self.mock.ok(f"GET /v2/threads/{self.id}/context")["context"]


@pytest.fixture
def person(mock):
    return lambda user_id, on=mock, **details: Person(on, user_id, **details)


@pytest.fixture
def ada(person):
    return person("ada", first_name="Ada", last_name="Byron")
